#ifndef BUNSHIN_WITHOUT_WEBP
#include <webp/encode.h>
#endif
#include <zlib.h>

#include "bunshin/library.h"
#include "library/images.h"
#include "library/png_encoder.h"
#include "library/textures.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/gltf_file.h"

namespace bunshin::test {
namespace {

namespace fs = std::filesystem;

constexpr int plain = -1;

/// The model is in model/, and each image has its own shade of red.
class SideFiles : public testing::Test {
protected:
    int red_of(const std::string& uri, const LoadOptions& options = {}) {
        const Result<ModelPtr> model = Library().load(folder.write("model/hero.gltf", sliding_triangle(uri)), options);
        warnings.clear();
        for (const std::string& warning : model.warnings()) warnings += warning;
        const Texture* texture = value_of(model)->materials()[0].texture.get();
        return texture != nullptr ? texture->pixels[0] : plain;
    }

    bool warned(std::string_view words) const { return warnings.find(words) != std::string::npos; }

    TempFolder folder;
    fs::path outside = folder.write("model-private/secret.tga", plain_tga(66));
    std::string warnings;
};

TEST_F(SideFiles, AreFoundDespiteCaseBackslashesAndTheAuthorsFolders) {
    folder.write("model/Skin.TGA", plain_tga(1));
    folder.write("model/Maps/Hair/skin.tga", plain_tga(2));
    folder.write("model/Textures/eyes.tga", plain_tga(3));
    folder.write("model/hero.fbm/teeth.tga", plain_tga(4));
    EXPECT_EQ(red_of("skin.tga"), 1);
    EXPECT_EQ(red_of(R"(C:\\Users\\art\\SKIN.tga)"), 1);
    EXPECT_EQ(red_of(R"(\\\\studio\\share\\skin.tga)"), 1);
    EXPECT_EQ(red_of("../../gone/skin.tga"), 1);
    EXPECT_EQ(red_of(R"(.\\maps\\hair\\Skin.tga)"), 2);
    EXPECT_EQ(red_of("/gone/project/maps/hair/skin.tga"), 2);
    EXPECT_EQ(red_of("D:/eyes.tga"), 3);
    EXPECT_EQ(red_of("teeth.tga"), 4);
    EXPECT_EQ(warnings, "");
}

TEST_F(SideFiles, PreferTheExactSpelling) {
    folder.write("model/SKIN.tga", plain_tga(1));
    folder.write("model/skin.tga", plain_tga(2));
    EXPECT_EQ(red_of("skin.tga"), 2);
}

TEST_F(SideFiles, AreNeverReadOutsideTheAllowedFolders) {
    fs::create_directory(folder.path() / "model");
    std::vector<std::string> allowed = {"../model-private/secret.tga", "Secret.tga"};
#ifndef _WIN32  // a link takes a privilege there
    fs::create_symlink(outside, folder.path() / "model/link.tga");
    fs::create_directory_symlink(outside.parent_path(), folder.path() / "model/textures");
    allowed.emplace_back("link.tga");
#endif
    for (const std::string& uri : std::vector<std::string>{
             "../model-private/secret.tga", R"(..\\model-private\\secret.tga)", "%2e%2e%2fmodel-private%2fsecret.tga",
             outside.generic_string(), "file://" + outside.generic_string(), "link.tga", "LINK.tga",
             "textures/secret.tga", "secret.tga", "textures/../model-private/secret.tga",
             "../model-private/secret.tga%00.png", "..", "."}) {
        EXPECT_EQ(red_of(uri), plain) << uri;
        EXPECT_TRUE(warned("--search")) << warnings;
    }
    for (const std::string& uri : allowed) {
        EXPECT_EQ(red_of(uri, {.search_folders = {outside.parent_path()}}), 66) << uri;
    }
}

TEST_F(SideFiles, WarnWhenANamesakeStandsInForOneOutside) {
    folder.write("model/secret.tga", plain_tga(1));
    EXPECT_EQ(red_of("../model-private/secret.tga"), 1);
    EXPECT_TRUE(warned("--search")) << warnings;
}

TEST_F(SideFiles, ABufferOutsideIsAnErrorThatNamesTheOption) {
    const GltfFile file = triangle_file();
    folder.write("hero.bin", file.buffer());
    const fs::path model = folder.write(
        "model/hero.gltf",
        file.text(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])", "../hero.bin"));
    EXPECT_TRUE(fails_with(Library().load(model), "--search"));
    EXPECT_TRUE(succeeds(Library().load(model, {.search_folders = {folder.path()}})));
    folder.write("hero.bin", file.buffer().substr(1));
    EXPECT_TRUE(fails_with(Library().load(model, {.search_folders = {folder.path()}}), "'../hero.bin' has 35"));
}

TEST_F(SideFiles, AnImageThatCannotBeUsedIsAWarningAndAPlainColour) {
    std::string huge = plain_tga(1);
    huge[13] = huge[15] = 0x3F;
    const std::pair<std::string, std::string> cases[] = {
        {"", "empty"}, {"hello", "not PNG"}, {"\xABKTX 20\xBB\r\n\x1A\n", "KTX"}, {huge, "cannot hold"}};
    for (const auto& [bytes, cause] : cases) {
        folder.write("model/skin.png", bytes);
        EXPECT_EQ(red_of("skin.png"), plain);
        EXPECT_TRUE(warned("'skin.png'") && warned(cause)) << warnings;
    }
    EXPECT_EQ(red_of("skin.png", {.limits = {.expanded_bytes = 1 << 20}}), plain);
    EXPECT_TRUE(warned("expanded_bytes")) << warnings;
    EXPECT_EQ(red_of("skin.png", {.search_folders = {folder.path() / "typo"}}), plain);
    EXPECT_TRUE(warned("does not exist")) << warnings;
}

const Texture stripes{"", 1, 3, {255, 0, 0, 255, 0, 255, 0, 128, 0, 0, 255, 255}};

#ifdef BUNSHIN_WITHOUT_WEBP
std::vector<std::string> files_of_stripes() { return {raw(library::encode_png(stripes))}; }

TEST_F(SideFiles, AWebpImageThatWasLeftOutIsAWarningThatNamesTheOption) {
    folder.write("model/skin.webp", "RIFF....WEBPVP8L");
    EXPECT_EQ(red_of("skin.webp"), plain);
    EXPECT_TRUE(warned("BUNSHIN_WEBP")) << warnings;
}
#else
std::vector<std::string> files_of_stripes() {
    std::uint8_t* data = nullptr;
    const std::size_t size = WebPEncodeLosslessRGBA(stripes.pixels.data(), 1, 3, 4, &data);
    const std::string webp(reinterpret_cast<const char*>(data), size);
    WebPFree(data);
    return {raw(library::encode_png(stripes)), webp};
}
#endif

TEST(Images, ComeOutTopRowFirstOrAreRefusedWhenCut) {
    for (const std::string& file : files_of_stripes()) {
        EXPECT_EQ(library::decode_image(bytes_of(file), 12).pixels, stripes.pixels);
        EXPECT_THROW(library::decode_image(bytes_of(file), 11), scene::ImportError);
        for (std::size_t size = 0; size + 12 < file.size(); ++size) {
            EXPECT_THROW(library::decode_image(bytes_of(file).first(size), 12), scene::ImportError) << size;
        }
    }
}

TEST(Images, ReadABmpStoredEitherWayUp) {
    for (const std::int32_t height : {2, -2}) {
        const std::string file = "BM" + raw<std::int32_t>({62, 0, 54, 40, 1, height, 1 | 24 << 16, 0, 8, 0, 0, 0, 0}) +
                                 raw<std::uint32_t>({0xFF0000, 0x0000FF});
        EXPECT_EQ(library::decode_image(bytes_of(file), 8).pixels.at(0), height > 0 ? 0 : 255);
    }
}

TEST(Images, APngThatInflatesFarBeyondItsPixelsIsRefused) {
    const std::vector<Bytef> zeros(4 << 20);
    std::vector<Bytef> packed(1 << 16);
    uLongf size = packed.size();
    ASSERT_EQ(compress(packed.data(), &size, zeros.data(), zeros.size()), Z_OK);
    const std::string png = raw(library::encode_png(stripes));
    const std::string length =
        raw<std::uint8_t>({0, 0, static_cast<std::uint8_t>(size >> 8), static_cast<std::uint8_t>(size)});
    const std::string bomb =
        png.substr(0, 33) + length + "IDAT" + raw(packed).substr(0, size + 4) + png.substr(png.size() - 12);
    EXPECT_THROW(library::decode_image(bytes_of(bomb), 12), scene::ImportError);
}

TEST(Images, DecideTheAlphaModeWhereTheFormatDoesNot) {
    const auto mode_for = [](std::uint8_t first, std::uint8_t rest) {
        std::string tga = plain_tga(9, 9, 9, rest);
        tga.back() = static_cast<char>(first);
        scene::Scene scene{.surfaces = {{.image = 0, .alpha_from_image = true}},
                           .images = {{.bytes = {bytes_of(tga).begin(), bytes_of(tga).end()}}}};
        scene::Source source;
        library::TextureCache cache;
        library::load_textures(scene, source, cache);
        return scene.surfaces[0].material.alpha_mode;
    };
    EXPECT_EQ(mode_for(255, 255), AlphaMode::opaque);
    EXPECT_EQ(mode_for(0, 0), AlphaMode::opaque);
    EXPECT_EQ(mode_for(0, 255), AlphaMode::mask);
    EXPECT_EQ(mode_for(128, 255), AlphaMode::blend);
}

}  // namespace
}  // namespace bunshin::test
