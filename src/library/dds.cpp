#include "library/dds.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <string_view>

#include "base/text.h"
#include "scene/colors.h"
#include "scene/encoding.h"
#include "scene/little_endian.h"
#include "scene/source.h"

namespace bunshin::library {
namespace {

using detail::concat;
using scene::ImportError;
using scene::little_endian;

using Pixel = std::array<std::uint8_t, 4>;
using Block = std::array<Pixel, 16>;

enum class Coding : std::uint8_t { masks, shorts, halves, floats, dxt1, dxt3, dxt5 };

struct PixelFormat {
    Coding coding = Coding::masks;
    std::uint32_t bits = 0;                ///< Of a pixel, unless they are in blocks.
    std::array<std::uint32_t, 4> masks{};  ///< Red, green, blue, alpha.
    bool premultiplied = false;
};

struct Header {
    std::uint32_t width = 0, height = 0, levels = 1, faces = 1;
    PixelFormat format;
    std::size_t size = 0;
};

/// Byte offsets in the file.
namespace field {
constexpr std::size_t height = 12, width = 16, levels = 28, pixel_flags = 80, four_cc = 84, bits = 88, masks = 92,
                      caps2 = 112, end = 128, dxgi_format = 128, dx10_flags = 136, dx10_alpha = 144, dx10_end = 148;
}

constexpr std::uint32_t has_alpha = 0x1, alpha_only = 0x2, has_four_cc = 0x4, has_rgb = 0x40, luminance = 0x20000;
constexpr std::uint32_t cube_map = 0x200, all_faces = 0xFC00, volume = 0x200000, dx10_cube_map = 0x4;
constexpr std::uint32_t dx10_premultiplied = 2;
constexpr std::uint32_t largest_side = 16384;

std::uint32_t dword(std::span<const std::byte> bytes, std::size_t offset) {
    if (offset + 4 > bytes.size()) throw ImportError(concat("byte ", bytes.size(), ": the DDS header is cut short"));
    return little_endian<std::uint32_t>(&bytes[offset]);
}

[[noreturn]] void refuse(std::size_t offset, std::string_view what) {
    throw ImportError(
        concat("byte ", offset, ": ", what, " is not supported; save it as DXT1, DXT3, DXT5 or 32-bit RGBA"),
        ErrorCode::unsupported);
}

/// Each DXGI format comes as typeless, plain and sRGB, which store the same bits.
PixelFormat dxgi_format(std::uint32_t number) {
    if (number >= 70 && number <= 72) return {Coding::dxt1};
    if (number >= 73 && number <= 75) return {Coding::dxt3};
    if (number >= 76 && number <= 78) return {Coding::dxt5};
    if (number >= 27 && number <= 29) return {Coding::masks, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}};
    if (number == 87 || number == 90 || number == 91) return {Coding::masks, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};
    if (number == 88 || number == 92 || number == 93) return {Coding::masks, 32, {0xFF0000, 0xFF00, 0xFF, 0}};
    if (number == 9 || number == 11) return {Coding::shorts, 64};
    if (number == 10) return {Coding::halves, 64};
    if (number == 2) return {Coding::floats, 128};
    if (number == 24) return {Coding::masks, 32, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}};
    if (number == 85) return {Coding::masks, 16, {0xF800, 0x7E0, 0x1F, 0}};
    if (number == 86) return {Coding::masks, 16, {0x7C00, 0x3E0, 0x1F, 0x8000}};
    if (number == 115) return {Coding::masks, 16, {0xF00, 0xF0, 0xF, 0xF000}};
    if (number == 61) return {Coding::masks, 8, {0xFF, 0xFF, 0xFF, 0}};
    if (number == 65) return {Coding::masks, 8, {0, 0, 0, 0xFF}};
    refuse(field::dxgi_format, concat("a DDS of DXGI format ", number));
}

PixelFormat four_cc_format(std::string_view code) {
    if (code == "DXT1") return {Coding::dxt1};
    if (code == "DXT2" || code == "DXT3") return {.coding = Coding::dxt3, .premultiplied = code == "DXT2"};
    if (code == "DXT4" || code == "DXT5") return {.coding = Coding::dxt5, .premultiplied = code == "DXT4"};
    // Formats that have no letters put their D3DFORMAT number here.
    const std::uint32_t number = little_endian<std::uint32_t>(code.data());
    if (number == 36) return {Coding::shorts, 64};
    if (number == 113) return {Coding::halves, 64};
    if (number == 116) return {Coding::floats, 128};
    refuse(field::four_cc, "a DDS of format " + (number < 256 ? concat(number) : detail::quote(scene::to_utf8(code))));
}

PixelFormat mask_format(std::span<const std::byte> bytes, std::uint32_t flags) {
    PixelFormat format{.bits = dword(bytes, field::bits)};
    if (!(flags & (has_rgb | luminance | alpha_only)))
        refuse(field::pixel_flags, "a DDS of paletted, YUV or signed pixels");
    if (format.bits == 0 || format.bits > 32 || format.bits % 8 != 0) {
        refuse(field::bits, concat("a DDS of ", format.bits, " bits a pixel"));
    }
    for (std::size_t channel = 0; channel < 3 && (flags & (has_rgb | luminance)); ++channel) {
        format.masks[channel] = dword(bytes, field::masks + (flags & luminance ? 0 : 4 * channel));
    }
    if (flags & (has_alpha | alpha_only)) format.masks[3] = dword(bytes, field::masks + 12);
    return format;
}

Header read_header(std::span<const std::byte> bytes) {
    const std::uint32_t caps = dword(bytes, field::caps2), flags = dword(bytes, field::pixel_flags);
    Header header;
    header.width = dword(bytes, field::width);
    header.height = dword(bytes, field::height);
    header.levels = std::clamp(dword(bytes, field::levels), 1u, 32u);
    header.size = field::end;
    if (std::min(header.width, header.height) == 0 || std::max(header.width, header.height) > largest_side) {
        throw ImportError(concat("byte ", field::height, ": a DDS cannot be ", header.width, " by ", header.height));
    }
    if (caps & volume) refuse(field::caps2, "a DDS volume texture");
    if (caps & cube_map) {
        if ((caps & all_faces) != all_faces)
            throw ImportError(concat("byte ", field::caps2, ": the cube map lacks a face"));
        header.faces = 6;
    }
    const std::string_view code(reinterpret_cast<const char*>(&bytes[field::four_cc]), 4);
    if (!(flags & has_four_cc)) {
        header.format = mask_format(bytes, flags);
    } else if (code != "DX10") {
        header.format = four_cc_format(code);
    } else {
        header.format = dxgi_format(dword(bytes, field::dxgi_format));
        header.format.premultiplied = (dword(bytes, field::dx10_alpha) & 7) == dx10_premultiplied;
        if (dword(bytes, field::dx10_flags) & dx10_cube_map) header.faces = 6;
        header.size = field::dx10_end;
    }
    return header;
}

std::size_t block_size(Coding coding) { return coding == Coding::dxt1 ? 8 : 16; }

std::uint64_t level_size(const Header& header, std::uint32_t level) {
    const std::uint64_t width = std::max(header.width >> level, 1u), height = std::max(header.height >> level, 1u);
    if (header.format.coding < Coding::dxt1) return width * height * (header.format.bits / 8);
    return ((width + 3) / 4) * ((height + 3) / 4) * block_size(header.format.coding);
}

/// The bits under `mask`, stretched to 0-255.
std::uint8_t extract(std::uint32_t bits, std::uint32_t mask) {
    const int shift = std::countr_zero(mask);
    const std::uint64_t value = (bits & mask) >> shift, largest = mask >> shift;
    return static_cast<std::uint8_t>(largest == 255 ? value : (value * 255 + largest / 2) / largest);
}

Pixel unpack(std::uint32_t bits, const std::array<std::uint32_t, 4>& masks) {
    Pixel pixel{0, 0, 0, 255};
    for (std::size_t channel = 0; channel < 4; ++channel) {
        if (masks[channel] != 0) pixel[channel] = extract(bits, masks[channel]);
    }
    return pixel;
}

/// `step` of `steps` on the way from `a` to `b`.
std::uint8_t mix(unsigned a, unsigned b, unsigned step, unsigned steps) {
    return static_cast<std::uint8_t>((a * (steps - step) + b * step + steps / 2) / steps);
}

Block decode_colors(const std::byte* data, bool may_be_transparent) {
    constexpr std::array<std::uint32_t, 4> rgb565 = {0xF800, 0x7E0, 0x1F, 0};
    const auto first = little_endian<std::uint16_t>(data), second = little_endian<std::uint16_t>(data + 2);
    const bool three_colors = may_be_transparent && first <= second;
    std::array<Pixel, 4> palette = {unpack(first, rgb565), unpack(second, rgb565)};
    for (std::size_t channel = 0; channel < 4; ++channel) {
        const unsigned a = palette[0][channel], b = palette[1][channel];
        palette[2][channel] = mix(a, b, 1, three_colors ? 2 : 3);
        palette[3][channel] = three_colors ? 0 : mix(a, b, 2, 3);
    }
    const auto choices = little_endian<std::uint32_t>(data + 4);
    Block block;
    for (std::size_t i = 0; i < block.size(); ++i) block[i] = palette[choices >> (2 * i) & 3];
    return block;
}

void decode_graded_alpha(const std::byte* data, Block& block) {
    const auto first = std::to_integer<std::uint8_t>(data[0]), second = std::to_integer<std::uint8_t>(data[1]);
    std::array<std::uint8_t, 8> palette = {first, second, 0, 0, 0, 0, 0, 255};
    const unsigned steps = first > second ? 7 : 5;
    for (unsigned step = 1; step < steps; ++step) palette[step + 1] = mix(first, second, step, steps);
    const auto choices = little_endian<std::uint64_t>(data + 2, 6);
    for (std::size_t i = 0; i < block.size(); ++i) block[i][3] = palette[choices >> (3 * i) & 7];
}

Block decode_block(const std::byte* data, Coding coding) {
    if (coding == Coding::dxt1) return decode_colors(data, true);
    Block block = decode_colors(data + 8, false);
    if (coding == Coding::dxt5) {
        decode_graded_alpha(data, block);
    } else {
        const auto alphas = little_endian<std::uint64_t>(data);
        for (std::size_t i = 0; i < block.size(); ++i)
            block[i][3] = static_cast<std::uint8_t>(17 * (alphas >> (4 * i) & 15));
    }
    return block;
}

void decode_blocks(const std::byte* data, Coding coding, Texture& out) {
    const std::size_t width = out.width, height = out.height;
    for (std::size_t top = 0; top < height; top += 4) {
        for (std::size_t left = 0; left < width; left += 4, data += block_size(coding)) {
            const Block block = decode_block(data, coding);
            for (std::size_t row = 0; row < 4 && top + row < height; ++row) {
                std::memcpy(&out.pixels[4 * ((top + row) * width + left)], &block[4 * row],
                            4 * std::min<std::size_t>(4, width - left));
            }
        }
    }
}

/// One number of a wide pixel. Floats hold linear light, which is encoded here and clipped at 1.
std::uint8_t narrow_channel(const std::byte* data, Coding coding, bool alpha) {
    if (coding == Coding::shorts) return extract(little_endian<std::uint16_t>(data), 0xFFFF);
    const float value = coding == Coding::halves ? glm::unpackHalf1x16(little_endian<std::uint16_t>(data))
                                                 : std::bit_cast<float>(little_endian<std::uint32_t>(data));
    const float light = value > 0 ? std::min(value, 1.0f) : 0;
    return static_cast<std::uint8_t>(std::lround(255 * (alpha ? light : scene::linear_to_srgb(light))));
}

void divide_by_alpha(Texture& texture) {
    for (std::size_t at = 0; at < texture.pixels.size(); at += 4) {
        const unsigned alpha = texture.pixels[at + 3];
        for (std::size_t i = at; i < at + 3 && alpha > 0; ++i) {
            texture.pixels[i] =
                static_cast<std::uint8_t>(std::min((texture.pixels[i] * 255u + alpha / 2) / alpha, 255u));
        }
    }
}

Texture decode_face(const std::byte* data, const Header& header) {
    const PixelFormat& format = header.format;
    Texture texture;
    texture.width = header.width;
    texture.height = header.height;
    texture.pixels.resize(std::size_t{4} * header.width * header.height);
    if (format.coding == Coding::masks) {
        for (std::size_t at = 0; at < texture.pixels.size(); at += 4, data += format.bits / 8) {
            const Pixel pixel = unpack(little_endian<std::uint32_t>(data, format.bits / 8), format.masks);
            std::memcpy(&texture.pixels[at], pixel.data(), pixel.size());
        }
    } else if (format.coding < Coding::dxt1) {
        for (std::size_t at = 0; at < texture.pixels.size(); ++at, data += format.bits / 32) {
            texture.pixels[at] = narrow_channel(data, format.coding, at % 4 == 3);
        }
    } else {
        decode_blocks(data, format.coding, texture);
    }
    if (format.premultiplied) divide_by_alpha(texture);
    return texture;
}

}  // namespace

bool is_dds(std::span<const std::byte> bytes) { return bytes.size() >= 4 && std::memcmp(bytes.data(), "DDS ", 4) == 0; }

std::vector<Texture> decode_dds(std::span<const std::byte> bytes, std::size_t max_bytes) {
    if (!is_dds(bytes)) throw ImportError("byte 0: a DDS file starts with 'DDS '");
    const Header header = read_header(bytes);
    std::uint64_t face_size = 0;
    for (std::uint32_t level = 0; level < header.levels; ++level) face_size += level_size(header, level);
    // The smaller levels of the last face are not read, so they may be missing.
    const std::uint64_t needed = header.size + face_size * (header.faces - 1) + level_size(header, 0);
    if (needed > bytes.size()) {
        throw ImportError(concat("byte ", bytes.size(), ": the DDS is cut short; its pixels end at byte ", needed));
    }
    const std::uint64_t decoded = std::uint64_t{4} * header.width * header.height * header.faces;
    if (decoded > max_bytes) {
        throw ImportError(
            concat("the image takes ", decoded, " bytes once decoded, which passes the limit expanded_bytes"),
            ErrorCode::limit_exceeded);
    }
    std::vector<Texture> faces;
    faces.reserve(header.faces);
    for (std::uint32_t face = 0; face < header.faces; ++face) {
        faces.push_back(decode_face(&bytes[header.size + face * face_size], header));
    }
    return faces;
}

}  // namespace bunshin::library
