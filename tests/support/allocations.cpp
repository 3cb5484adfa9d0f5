#include "support/allocations.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> total_count = 0, total_bytes = 0, freed_count = 0, largest_bytes = 0;

void* try_allocate(std::size_t bytes, std::size_t alignment = alignof(std::max_align_t)) {
    total_count.fetch_add(1, std::memory_order_relaxed);
    total_bytes.fetch_add(bytes, std::memory_order_relaxed);
    if (bytes > largest_bytes) largest_bytes = bytes;
#ifdef _WIN32
    return _aligned_malloc(bytes, alignment);
#else
    void* memory = nullptr;
    return posix_memalign(&memory, std::max(alignment, sizeof memory), bytes) == 0 ? memory : nullptr;
#endif
}

void release(void* memory) {
    if (memory != nullptr) freed_count.fetch_add(1, std::memory_order_relaxed);
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}

void* or_throw(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

bunshin::test::Allocations bunshin::test::allocations() {
    return {total_count, total_bytes, total_count - freed_count, largest_bytes.exchange(0)};
}

void* operator new(std::size_t bytes) { return or_throw(try_allocate(bytes)); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return try_allocate(bytes); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return or_throw(try_allocate(bytes, static_cast<std::size_t>(alignment)));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept { release(memory); }
