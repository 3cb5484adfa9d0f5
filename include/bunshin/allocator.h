#pragma once

#include <cstddef>

namespace bunshin {

/// The hook through which Bunshin uses your memory. Unless both functions are set, it uses `operator new`.
struct Allocator {
    /// `bytes` is never 0, and `alignment` is a power of two up to 64. Out of memory, it may return null or throw;
    /// null becomes std::bad_alloc.
    void* (*allocate)(void* user, std::size_t bytes, std::size_t alignment) = nullptr;
    /// Gets the size and the alignment that the block was asked for with.
    void (*release)(void* user, void* memory, std::size_t bytes, std::size_t alignment) = nullptr;
    void* user = nullptr;

    bool operator==(const Allocator&) const = default;
};

}  // namespace bunshin
