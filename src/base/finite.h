#pragma once

#include <bit>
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

/// Whether every float of the values is a number of at most that size. It is one pass over their bits, with no branch.
template <class Value>
bool all_within(std::span<const Value> values, float most) {
    const std::span<const std::byte> bytes = std::as_bytes(values);
    constexpr std::size_t block = 16;
    std::uint32_t beyond[block] = {};
    const auto note = [&](std::size_t at, std::size_t lane) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, bytes.data() + at, sizeof bits);
        beyond[lane] |= std::bit_cast<std::uint32_t>(most) - (bits & 0x7FFFFFFF);  // borrows if it is larger, or NaN
    };
    std::size_t at = 0;
    for (; at + 4 * block <= bytes.size(); at += 4 * block) {
        for (std::size_t lane = 0; lane < block; ++lane) note(at + 4 * lane, lane);
    }
    for (; at < bytes.size(); at += 4) note(at, 0);
    for (std::size_t lane = 1; bytes.size() >= 4 * block && lane < block; ++lane) beyond[0] |= beyond[lane];
    return beyond[0] >> 31 == 0;
}

}  // namespace bunshin::detail
