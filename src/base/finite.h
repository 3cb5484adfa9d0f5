#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace bunshin::detail {

/// For contiguous values that consist of nothing but floats: whether none is infinite or NaN.
template <class Range>
bool all_finite(const Range& values) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    std::uint32_t overflow = 0;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(float)) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, &bytes[at], sizeof bits);
        overflow |= (bits & 0x7F800000) + 0x00800000;  // an exponent of all ones carries into the top bit
    }
    return overflow >> 31 == 0;
}

/// Likewise for one value, such as a Vec3 or a Transform.
template <class T>
bool is_finite(const T& value) {
    return all_finite(std::span(&value, 1));
}

}  // namespace bunshin::detail
