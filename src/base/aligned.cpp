#include "base/aligned.h"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace bunshin::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

std::align_val_t alignment_for(std::size_t bytes) {
    return std::align_val_t{bytes >= huge_page ? huge_page : cache_line};
}

}  // namespace

void* allocate_aligned(std::size_t bytes) {
    void* memory = ::operator new(bytes, alignment_for(bytes));
#ifdef __linux__
    if (bytes >= huge_page) madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
    return memory;
}

void free_aligned(void* memory, std::size_t bytes) { ::operator delete(memory, alignment_for(bytes)); }

}  // namespace bunshin::detail
