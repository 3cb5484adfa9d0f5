// meshoptimizer asserts on its arguments, so each is checked here first.

#include "formats/gltf/meshopt.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/text.h"
#include "formats/gltf/meshopt_v1.h"

namespace bunshin::gltf {
namespace {

/// A block of 256 vertices that repeat the one before takes a byte for every four of their bytes.
constexpr std::size_t best_ratio = 1024;

/// Luma, two chromas and an alpha whose top set bit gives the precision of all four, to RGBA.
template <class Unsigned>
void unfilter_colors(std::span<std::byte> data) {
    constexpr int sign = 1 << (8 * sizeof(Unsigned) - 1);
    constexpr float full = std::numeric_limits<Unsigned>::max();
    for (std::size_t offset = 0; offset < data.size(); offset += 4 * sizeof(Unsigned)) {
        Unsigned color[4];
        std::memcpy(color, &data[offset], sizeof color);
        const int top = static_cast<int>((1u << std::bit_width(color[3] | 1u)) - 1);
        const int luma = color[0];
        const int orange = (color[1] ^ sign) - sign, green = (color[2] ^ sign) - sign;
        const int rgba[4] = {luma + orange - green, luma + green, luma - orange - green,
                             ((color[3] << 1) & top) | (color[3] & 1)};
        for (int channel = 0; channel < 4; ++channel) {
            color[channel] = static_cast<Unsigned>(std::lround(std::clamp(rgba[channel], 0, top) * full / top));
        }
        std::memcpy(&data[offset], color, sizeof color);
    }
}

void unfilter(const Value& extension, std::span<std::byte> data, std::size_t count, std::size_t stride) {
    const std::string filter = extension["filter"].text("NONE");
    if (filter == "OCTAHEDRAL" && stride <= 8) {
        meshopt_decodeFilterOct(data.data(), count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(data.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(data.data(), count, stride);
    } else if (filter == "COLOR" && stride == 4) {
        unfilter_colors<std::uint8_t>(data);
    } else if (filter == "COLOR" && stride == 8) {
        unfilter_colors<std::uint16_t>(data);
    } else if (filter != "NONE") {
        extension.fail(detail::concat("has no filter ", detail::quote(filter), " for a stride of ", stride));
    }
}

}  // namespace

std::vector<std::byte> decode_meshopt(const Value& extension, std::span<const std::byte> compressed,
                                      scene::Source& source) {
    const std::size_t count = extension["count"].whole(), stride = extension["byteStride"].whole();
    const std::string& mode = extension["mode"].text();
    const bool attributes = mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256;
    const bool triangles = mode == "TRIANGLES" && count % 3 == 0;
    if (!attributes && !((triangles || mode == "INDICES") && (stride == 2 || stride == 4))) {
        extension.fail(detail::concat("has no mode ", detail::quote(mode), " for ", count, " x ", stride, " bytes"));
    }
    if (count == 0 || count * stride > compressed.size() * best_ratio) {
        extension.fail(detail::concat("cannot hold ", count, " elements in ", compressed.size(), " bytes"));
    }
    source.expand(count, stride);

    std::vector<std::byte> data(count * stride);
    const auto* input = reinterpret_cast<const unsigned char*>(compressed.data());
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = meshopt_decodeIndexSequence;
    if (triangles) decode = meshopt_decodeIndexBuffer;
    if (attributes) decode = meshopt_decodeVertexBuffer;
    const bool decoded = attributes && is_meshopt_v1(compressed)
                             ? decode_meshopt_v1(compressed, stride, data)
                             : decode(data.data(), count, stride, input, compressed.size()) == 0;
    if (!decoded) extension.fail("has damaged data");
    if (attributes) unfilter(extension, data, count, stride);
    return data;
}

}  // namespace bunshin::gltf
