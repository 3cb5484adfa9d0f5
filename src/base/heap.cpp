#include "base/heap.h"

#include "base/aligned.h"
#include "base/float_mode.h"

namespace bunshin::detail {
namespace {

constinit thread_local Allocator scope_heap;

bool is_set(const Allocator& heap) { return heap.allocate != nullptr && heap.release != nullptr; }

/// What lies a cache line before an OwnedObject.
struct ObjectHeader {
    Allocator heap;
    std::size_t bytes = 0;
};

}  // namespace

void* allocate_from(const Allocator& heap, std::size_t bytes) {
    // If this throws, nothing ends the scope or the mode of the call that it is in. So they are left now.
    const HeapScope no_scope({});
    const HostFloats host_floats;
    if (!is_set(heap)) return allocate_aligned(bytes);
    void* const memory = heap.allocate(heap.user, std::max<std::size_t>(bytes, 1), cache_line);
    if (memory == nullptr) BUNSHIN_THROW_BAD_ALLOC();
    return memory;
}

void release_to(const Allocator& heap, void* memory, std::size_t bytes) {
    if (!is_set(heap)) return free_aligned(memory, bytes);
    const HostFloats host_floats;
    heap.release(heap.user, memory, std::max<std::size_t>(bytes, 1), cache_line);
}

HeapScope::HeapScope(const Allocator& heap) : outer_(std::exchange(scope_heap, heap)) {}
HeapScope::~HeapScope() { scope_heap = outer_; }
Allocator HeapScope::current() { return scope_heap; }

void* OwnedObject::operator new(std::size_t bytes) {
    const ObjectHeader header{scope_heap, cache_line + bytes};
    auto* const block = static_cast<std::byte*>(allocate_from(header.heap, header.bytes));
    ::new (block) ObjectHeader(header);
    return block + cache_line;
}

void OwnedObject::operator delete(void* object) {
    if (object == nullptr) return;
    void* const block = static_cast<std::byte*>(object) - cache_line;
    const ObjectHeader header = *static_cast<const ObjectHeader*>(block);
    release_to(header.heap, block, header.bytes);
}

}  // namespace bunshin::detail
