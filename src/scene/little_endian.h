#pragma once

#include <concepts>
#include <cstddef>

namespace bunshin::scene {

/// The integer in the `size` bytes at `bytes`, lowest first, whatever the alignment and the machine's own order.
template <std::unsigned_integral T>
T little_endian(const void* bytes, std::size_t size = sizeof(T)) {
    T value = 0;
    for (std::size_t i = 0; i < size; ++i) {
        value |= static_cast<T>(static_cast<T>(static_cast<const unsigned char*>(bytes)[i]) << (8 * i));
    }
    return value;
}

}  // namespace bunshin::scene
