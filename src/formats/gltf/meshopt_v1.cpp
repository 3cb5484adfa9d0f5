// The stream is a header byte, blocks of elements, and a tail with the first element and a mode for every four bytes.
// A block stores each byte of its elements as a plane of differences from the element before, packed in groups of 16.

#include "formats/gltf/meshopt_v1.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace bunshin::gltf {
namespace {

constexpr std::size_t group_size = 16, largest_block = 256, block_bytes = 8192, shortest_tail = 24;

using Plane = std::array<std::uint8_t, largest_block>;

/// Reads zeros past its end, and remembers that it did.
class Stream {
public:
    explicit Stream(std::span<const std::byte> bytes) : bytes_(bytes) {}

    /// Passes over `count` bytes and gives the place of the first.
    std::size_t take(std::size_t count) { return (next_ += count) - count; }
    unsigned at(std::size_t place) const { return place < bytes_.size() ? static_cast<unsigned>(bytes_[place]) : 0; }
    /// One of the two-bit fields that start at `place`.
    unsigned field(std::size_t place, std::size_t index) const { return at(place + index / 4) >> index % 4 * 2 & 3; }
    bool exactly_spent() const { return next_ == bytes_.size(); }

private:
    std::span<const std::byte> bytes_;
    std::size_t next_ = 0;
};

/// A packed value with all its bits set stands for a whole byte that follows the group.
void read_group(Stream& stream, unsigned bits, std::uint8_t* out) {
    const std::size_t start = stream.take(group_size * bits / 8);
    const unsigned all_set = (1u << bits) - 1;
    for (std::size_t index = 0; index < group_size; ++index) {
        const std::size_t bit = index * bits;
        const std::size_t shift = bits == 1 ? bit % 8 : 8 - bits - bit % 8;
        const unsigned value = stream.at(start + bit / 8) >> shift & all_set;
        const bool escaped = value == all_set && bits != 0 && bits != 8;
        out[index] = static_cast<std::uint8_t>(escaped ? stream.at(stream.take(1)) : value);
    }
}

Plane read_plane(Stream& stream, unsigned control, std::size_t count) {
    constexpr unsigned widths[] = {0, 1, 2, 4, 8};
    constexpr unsigned all_zero = 2, literal = 3;
    Plane plane{};
    if (control == literal) {
        for (std::size_t index = 0; index < count; ++index) plane[index] = stream.at(stream.take(1));
    } else if (control != all_zero) {
        const std::size_t groups = (count + group_size - 1) / group_size;
        const std::size_t header = stream.take((groups + 3) / 4);
        for (std::size_t group = 0; group < groups; ++group) {
            read_group(stream, widths[control + stream.field(header, group)], &plane[group * group_size]);
        }
    }
    return plane;
}

/// Modes 0 and 1 add zigzag differences of 8 and 16 bits; mode 2 is a rotated exclusive-or.
std::uint32_t apply_difference(std::uint32_t previous, std::uint32_t difference, unsigned mode) {
    if ((mode & 3) == 2) return previous ^ std::rotr(difference, static_cast<int>(mode >> 4));
    const unsigned bits = (mode & 3) == 0 ? 8 : 16, mask = (1u << bits) - 1;
    std::uint32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const std::uint32_t zigzag = difference >> shift & mask;
        sum |= (((previous >> shift) + ((zigzag >> 1) ^ (0u - (zigzag & 1)))) & mask) << shift;
    }
    return sum;
}

}  // namespace

bool is_meshopt_v1(std::span<const std::byte> compressed) {
    return !compressed.empty() && compressed[0] == std::byte{0xA1};
}

bool decode_meshopt_v1(std::span<const std::byte> compressed, std::size_t stride, std::span<std::byte> out) {
    const std::size_t words = stride / 4, tail = std::max(stride + words, shortest_tail);
    if (compressed.size() < 1 + tail) return false;
    const std::span<const std::byte> modes = compressed.last(words);
    if (std::ranges::any_of(modes, [](std::byte mode) { return (static_cast<unsigned>(mode) & 3) == 3; })) return false;
    std::array<std::uint32_t, 64> previous{};
    std::memcpy(previous.data(), compressed.last(stride + words).data(), stride);

    Stream stream(compressed.subspan(1, compressed.size() - 1 - tail));
    const std::size_t block = std::min(block_bytes / stride / group_size * group_size, largest_block);
    for (std::size_t first = 0, total = out.size() / stride; first < total; first += block) {
        const std::size_t count = std::min(block, total - first), controls = stream.take(words);
        for (std::size_t word = 0; word < words; ++word) {
            std::array<std::uint32_t, largest_block> differences{};
            for (std::size_t byte = 0; byte < 4; ++byte) {
                const Plane plane = read_plane(stream, stream.field(controls + word, byte), count);
                for (std::size_t index = 0; index < count; ++index) {
                    differences[index] |= std::uint32_t{plane[index]} << 8 * byte;
                }
            }
            for (std::size_t index = 0; index < count; ++index) {
                previous[word] =
                    apply_difference(previous[word], differences[index], static_cast<unsigned>(modes[word]));
                std::memcpy(&out[(first + index) * stride + 4 * word], &previous[word], 4);
            }
        }
    }
    return stream.exactly_spent();
}

}  // namespace bunshin::gltf
