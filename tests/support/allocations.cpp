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

/// Of `runs_out_of_memory`: the allocations until the one that fails, that one included.
thread_local std::size_t countdown = 0;

/// A call that runs out of memory may leak its temporaries. On this list, LeakSanitizer takes them to be in use.
struct Excused {
    const void* memory;
    Excused* next;
};
std::atomic<Excused*> excused = nullptr;

void* allocate_or_throw(std::size_t bytes, std::size_t alignment = alignof(std::max_align_t)) {
    void* const memory = countdown != 0 && --countdown == 0 ? nullptr : try_allocate(bytes, alignment);
    if (memory == nullptr) throw std::bad_alloc();
    if (void* const note = countdown != 0 ? std::malloc(sizeof(Excused)) : nullptr)
        excused = new (note) Excused{memory, excused};
    return memory;
}

}  // namespace

bunshin::test::Allocations bunshin::test::allocations() {
    return {total_count, total_bytes, total_count - freed_count, largest_bytes.exchange(0)};
}

bool bunshin::test::runs_out_of_memory(std::size_t after, const std::function<void()>& call) {
    countdown = after + 1;
    try {
        call();
    } catch (const std::bad_alloc&) {
        return true;
    }
    countdown = 0;
    return false;
}

void* operator new(std::size_t bytes) { return allocate_or_throw(bytes); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return try_allocate(bytes); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return allocate_or_throw(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept { release(memory); }
