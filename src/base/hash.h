#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace bunshin::detail {

/// XXH3: the same on every platform. Chain calls by passing one's result as the next one's seed.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

/// For contiguous values that have no padding.
template <class Range>
std::uint64_t hash_values(const Range& values, std::uint64_t seed = 0) {
    return hash_bytes(std::as_bytes(std::span(values)), seed);
}

}  // namespace bunshin::detail
