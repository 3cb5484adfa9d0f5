#include "library/dds.h"

#include <array>

#include "bunshin/library.h"
#include "scene/source.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

using Pixel = std::array<int, 4>;

std::string little(std::uint64_t value, int bytes) {
    std::string out;
    for (int i = 0; i < bytes; ++i) out += static_cast<char>(value >> (8 * i));
    return out;
}

struct Dds {
    std::uint32_t width = 4, height = 4, levels = 0;
    std::string four_cc{};
    std::uint32_t flags = 0x4, bits = 0;
    std::array<std::uint32_t, 4> masks{};
    std::uint32_t caps = 0;

    std::string with(const std::string& data) const {
        std::string out = "DDS " + little(124, 4) + little(0x1007, 4) + little(height, 4) + little(width, 4) +
                          little(0, 8) + little(levels, 4) + std::string(44, '\0') + little(32, 4) + little(flags, 4) +
                          (four_cc.empty() ? little(0, 4) : four_cc) + little(bits, 4);
        for (const std::uint32_t mask : masks) out += little(mask, 4);
        return out + little(0x1000, 4) + little(caps, 4) + std::string(12, '\0') + data;
    }
};

std::string dx10(std::uint32_t format, std::uint32_t flags = 0) {
    return little(format, 4) + little(3, 4) + little(flags, 4) + little(1, 4) + little(0, 4);
}

/// Each row takes the four colours of the palette in order.
std::string color_block(std::uint16_t first, std::uint16_t second) {
    return little(first, 2) + little(second, 2) + little(0xE4E4E4E4, 4);
}

constexpr std::uint16_t red_565 = 0xF800, blue_565 = 0x001F;

Pixel pixel(const Texture& texture, std::size_t x, std::size_t y = 0) {
    const std::size_t at = 4 * (y * texture.width + x);
    return {texture.pixels.at(at), texture.pixels.at(at + 1), texture.pixels.at(at + 2), texture.pixels.at(at + 3)};
}

Texture decode(const std::string& file) { return library::decode_dds(bytes_of(file), 1 << 20).at(0); }

Status status_of(const std::string& file, std::size_t max_bytes = 1 << 20) {
    try {
        library::decode_dds(bytes_of(file), max_bytes);
        return {};
    } catch (const scene::ImportError& error) {
        return Error{error.code(), error.what()};
    }
}

/// Two levels a face; the larger one is as red as the face's number.
std::string cube_file() {
    std::string data;
    for (std::uint32_t face = 0; face < 6; ++face) {
        for (int i = 0; i < 4; ++i) data += little(face, 3);
        data += little(0xFFFFFF, 3);
    }
    return Dds{2, 2, 2, "", 0x40, 24, {0xFF, 0xFF00, 0xFF0000, 0}, 0xFE00}.with(data);
}

TEST(Dds, Dxt1HasFourColoursOrThreeAndAHole) {
    const Texture four = decode(Dds{.four_cc = "DXT1"}.with(color_block(red_565, blue_565)));
    EXPECT_EQ(pixel(four, 0), (Pixel{255, 0, 0, 255}));
    EXPECT_EQ(pixel(four, 1), (Pixel{0, 0, 255, 255}));
    EXPECT_EQ(pixel(four, 2), (Pixel{170, 0, 85, 255}));
    EXPECT_EQ(pixel(four, 3, 3), (Pixel{85, 0, 170, 255}));
    const Texture three = decode(Dds{.four_cc = "DXT1"}.with(color_block(blue_565, red_565)));
    EXPECT_EQ(pixel(three, 2), (Pixel{128, 0, 128, 255}));
    EXPECT_EQ(pixel(three, 3), (Pixel{0, 0, 0, 0}));
}

TEST(Dds, Dxt3HasAnAlphaForEachPixel) {
    const std::string block = little(0xFEDCBA9876543210, 8) + color_block(blue_565, red_565);
    const Texture texture = decode(Dds{.four_cc = "DXT3"}.with(block));
    EXPECT_EQ(pixel(texture, 3, 0), (Pixel{170, 0, 85, 51}));
    EXPECT_EQ(pixel(texture, 0, 2), (Pixel{0, 0, 255, 136}));
    EXPECT_EQ(pixel(decode(Dds{.four_cc = "DXT2"}.with(block)), 3, 2), (Pixel{232, 0, 116, 187}));
    EXPECT_EQ(decode(Dds{.four_cc = "DX10"}.with(dx10(74) + block)).pixels, texture.pixels);
}

TEST(Dds, Dxt5HasTwoKindsOfRamp) {
    const auto alphas = [](int first, int second) {
        const Texture texture = decode(Dds{.four_cc = "DXT5"}.with(little(first, 1) + little(second, 1) +
                                                                   little(076543210, 6) + color_block(0, 0)));
        std::vector<int> out(8);
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = pixel(texture, i)[3];
        return out;
    };
    EXPECT_EQ(alphas(70, 0), (std::vector{70, 0, 60, 50, 40, 30, 20, 10}));
    EXPECT_EQ(alphas(10, 60), (std::vector{10, 60, 20, 30, 40, 50, 0, 255}));
}

TEST(Dds, BlocksAreCutAtTheEdges) {
    const std::string black = color_block(0, 0);
    const Texture texture = decode(Dds{5, 6, 0, "DXT1"}.with(black + black + black + color_block(red_565, blue_565)));
    EXPECT_EQ(texture.pixels.size(), 5u * 6 * 4);
    EXPECT_EQ(pixel(texture, 4, 3), (Pixel{0, 0, 0, 255}));
    EXPECT_EQ(pixel(texture, 4, 5), (Pixel{255, 0, 0, 255}));
}

TEST(Dds, MasksPlaceTheChannels) {
    const auto one = [](std::uint32_t flags, int bits, std::array<std::uint32_t, 4> masks, std::uint32_t value) {
        return pixel(
            decode(Dds{1, 1, 0, "", flags, static_cast<std::uint32_t>(bits), masks}.with(little(value, bits / 8))), 0);
    };
    EXPECT_EQ(one(0x41, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}, 0x04010203), (Pixel{1, 2, 3, 4}));
    EXPECT_EQ(one(0x40, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}, 0x04010203), (Pixel{1, 2, 3, 255}));
    EXPECT_EQ(one(0x40, 16, {0xF800, 0x7E0, 0x1F, 0}, 0x07E1), (Pixel{0, 255, 8, 255}));
    EXPECT_EQ(one(0x20001, 16, {0xFF, 0, 0, 0xFF00}, 0x0907), (Pixel{7, 7, 7, 9}));
    EXPECT_EQ(pixel(decode(Dds{1, 1, 0, "DX10"}.with(dx10(28) + little(0x04030201, 4))), 0), (Pixel{1, 2, 3, 4}));
}

TEST(Dds, TheLibraryGivesACubesSixFaces) {
    const TempFolder folder;
    Library library;
    const auto faces = value_of(library.load_cube(folder.write("sky.dds", cube_file())));
    for (int face = 0; face < 6; ++face) EXPECT_EQ(pixel(*faces[face], 1, 1), (Pixel{face, 0, 0, 255}));
    EXPECT_EQ(value_of(library.load_cube(folder.path() / "sky.dds")), faces) << "each texture is kept once";

    const auto flat = folder.write("flat.dds", Dds{.four_cc = "DXT1"}.with(color_block(red_565, blue_565)));
    EXPECT_EQ(pixel(*value_of(library.load_texture(flat)), 1), (Pixel{0, 0, 255, 255}));
    EXPECT_TRUE(fails_with(library.load_cube(flat), "not a cube map"));
    EXPECT_EQ(library::decode_dds(bytes_of(Dds{1, 1, 0, "DX10"}.with(dx10(28, 4) + std::string(24, 'a'))), 24).size(),
              6u);
}

TEST(Dds, WidePixelsAreNarrowed) {
    const std::string shorts = little(0xFFFF, 2) + little(0x8080, 2) + little(0, 2) + little(0x4040, 2);
    EXPECT_EQ(pixel(decode(Dds{1, 1, 0, little(36, 4)}.with(shorts)), 0), (Pixel{255, 128, 0, 64}));
    EXPECT_EQ(pixel(decode(Dds{1, 1, 0, "DX10"}.with(dx10(11) + shorts)), 0), (Pixel{255, 128, 0, 64}));
    // 2, 0.5, NaN and 0.25, as light.
    const std::string halves = little(0x4000, 2) + little(0x3800, 2) + little(0x7E00, 2) + little(0x3400, 2);
    EXPECT_EQ(pixel(decode(Dds{1, 1, 0, little(113, 4)}.with(halves)), 0), (Pixel{255, 188, 0, 64}));
    EXPECT_EQ(pixel(decode(Dds{1, 1, 0, "DX10"}.with(dx10(10) + halves)), 0), (Pixel{255, 188, 0, 64}));
    const std::string floats = little(0x3F000000, 4) + little(0, 8) + little(0x3F800000, 4);
    EXPECT_EQ(pixel(decode(Dds{1, 1, 0, little(116, 4)}.with(floats)), 0), (Pixel{188, 0, 0, 255}));
    EXPECT_TRUE(fails_with(status_of(Dds{2, 1, 0, little(36, 4)}.with(shorts)), "cut short"));
}

TEST(Dds, BadFilesAreRefusedWithTheCause) {
    EXPECT_TRUE(fails_with(status_of(Dds{.four_cc = "ATI2"}.with("")), "format 'ATI2' is not supported"));
    EXPECT_TRUE(fails_with(status_of(Dds{.four_cc = "DX10"}.with(dx10(98))), "DXGI format 98"));
    EXPECT_TRUE(fails_with(status_of(Dds{0, 4, 0, "DXT1"}.with("")), "cannot be 0 by 4"));
    EXPECT_TRUE(fails_with(status_of(Dds{16384, 16384, 0, "DXT1"}.with("")), "cut short"));
    EXPECT_TRUE(fails_with(status_of(Dds{.four_cc = "DXT1", .caps = 0x600}.with("")), "lacks a face"));
    EXPECT_TRUE(fails_with(status_of(cube_file(), 95), "expanded_bytes"));
    const std::string cube = cube_file();
    for (std::size_t size = 0; size < cube.size() - 3; ++size)
        EXPECT_TRUE(fails_with(status_of(cube.substr(0, size)), "byte "));
}

}  // namespace
}  // namespace bunshin::test
