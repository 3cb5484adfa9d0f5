#pragma once

// What stands before the FlatBuffer in a .bunshin file; see docs/formats/bunshin.md.

#include <array>
#include <bit>
#include <cstdint>

namespace bunshin::detail {

static_assert(std::endian::native == std::endian::little, "files are read and written by copying memory");

inline constexpr std::array<char, 8> file_magic = {'B', 'U', 'N', 'S', 'H', 'I', 'N', '\x1A'};
/// The newest that this build reads. A model is written in the oldest version that holds all of it.
inline constexpr std::uint32_t file_version = 2;

struct FileHeader {
    std::array<char, 8> magic = file_magic;
    std::uint32_t version = file_version;
    std::uint32_t body_size = 0;
    std::uint64_t checksum = 0;  ///< XXH3 of the body, with the version as its seed.
};

}  // namespace bunshin::detail
