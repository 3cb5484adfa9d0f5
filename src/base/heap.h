#pragma once

// Memory from a game's Allocator. Whatever a world holds is an OwnedVector or lies in one, at any depth: the elements
// of one are constructed under its allocator, so their own OwnedVectors take it too. One that is made anywhere else,
// such as a local variable, uses `operator new`.
//
// No destructor runs here when std::bad_alloc passes through. So a call first makes room, and then changes things.

#include <algorithm>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/compiler.h"
#include "bunshin/allocator.h"

namespace bunshin::detail {

/// Starts on a cache line.
void* allocate_from(const Allocator& heap, std::size_t bytes);
void release_to(const Allocator& heap, void* memory, std::size_t bytes);

/// While it lasts, the OwnedVectors and OwnedObjects that this thread constructs take that allocator.
class HeapScope {
public:
    explicit HeapScope(const Allocator& heap);
    HeapScope(const HeapScope&) = delete;
    ~HeapScope();

    static Allocator current();

private:
    Allocator outer_;
};

template <class T>
struct HeapAllocator {
    using value_type = T;
    using propagate_on_container_swap = std::true_type;

    HeapAllocator() : heap(HeapScope::current()) {}
    HeapAllocator(const Allocator& source) : heap(source) {}
    template <class U>
    HeapAllocator(const HeapAllocator<U>& other) : heap(other.heap) {}

    T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_from(heap, count * sizeof(std::type_identity_t<T>)));
    }
    void deallocate(T* memory, std::size_t count) {
        release_to(heap, static_cast<void*>(memory), count * sizeof(std::type_identity_t<T>));
    }

    template <class U, class... Arguments>
    requires(!std::is_trivially_destructible_v<U>) void construct(U* place, Arguments&&... arguments) {
        const HeapScope scope(heap);
        ::new (static_cast<void*>(place)) U(std::forward<Arguments>(arguments)...);
    }

    template <class U>
    bool operator==(const HeapAllocator<U>& other) const {
        return heap == other.heap;
    }

    Allocator heap;
};

template <class T>
using OwnedVector = std::vector<T, HeapAllocator<T>>;

template <class T>
Allocator heap_of(const OwnedVector<T>& values) {
    return values.get_allocator().heap;
}

/// The base of a struct that `new` takes from the allocator of the HeapScope.
struct OwnedObject {
    static void* operator new(std::size_t bytes);
    static void operator delete(void* object);
};

template <class Values>
BUNSHIN_NOINLINE void grow_capacity(Values& values, std::size_t size) {
    values.reserve(std::max(size, 2 * values.capacity()));
}

/// So that it can grow to that size without allocating.
template <class Values>
void make_room_for(Values& values, std::size_t size) {
    if (values.capacity() < size) [[unlikely]]
        grow_capacity(values, size);
}

/// The same for that many more.
template <class Values>
void make_room(Values& values, std::size_t more) {
    make_room_for(values, values.size() + more);
}

/// So that `to = from` allocates nothing.
template <class Values>
void make_room_to_copy(const Values& from, Values& to) {
    if (to.capacity() < from.size()) [[unlikely]]
        to.reserve(from.size());
}

}  // namespace bunshin::detail
