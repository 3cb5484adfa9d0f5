#include <cstring>

#include "bunshin/library.h"
#include "c/fixture.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

#ifdef BUNSHIN_HAS_IMPORT

class Loading : public testing::Test {
protected:
    Loading() { EXPECT_TRUE(ok(bunshin_library_create(&library))); }
    ~Loading() override {
        EXPECT_TRUE(ok(bunshin_model_destroy(model)));
        EXPECT_TRUE(ok(bunshin_library_destroy(library)));
    }

    static std::string asset(const char* name) { return (project_file("assets") / name).string(); }
    static bunshin_model_info about(const bunshin_model* which) {
        bunshin_model_info info{};
        EXPECT_TRUE(ok(bunshin_model_get(which, &info, sizeof info)));
        return info;
    }

    bunshin_library* library = nullptr;
    bunshin_model* model = nullptr;
    bunshin_load_def def = bunshin_default_load_def();
};

TEST_F(Loading, RetargetsAsCppDoes) {
    const std::string motion = asset("ninja_thrust.glb");
    const char* files[] = {motion.c_str()};
    const char* mirrored[] = {""};
    def.retarget_files = {files, 1};
    def.mirrored_clips = {mirrored, 1};
    def.convention = {0.01, true, BUNSHIN_PLUS_Z, BUNSHIN_PLUS_X};
    def.compact = true;
    ASSERT_TRUE(ok(bunshin_library_load(library, asset("toadstool.glb").c_str(), &def, &model, nullptr)));
    const LoadOptions options{.convention = {Handedness::left, Axis::plus_z, Axis::plus_x, 0.01},
                              .bake = {.compact = true},
                              .retarget = {.files = {motion}},
                              .mirrors = {ClipMirror{}}};
    const ModelPtr want = value_of(Library().load(asset("toadstool.glb"), options));
    EXPECT_EQ(about(model).clip_count, 2u);
    EXPECT_EQ(about(model).fingerprint, want->fingerprint());

    bunshin_texture_info texture;
    ASSERT_TRUE(ok(bunshin_model_get_texture(model, 0, BUNSHIN_SLOT_DIFFUSE, &texture, sizeof texture)));
    const std::vector<std::uint8_t>& pixels = want->materials()[0].texture->pixels;
    ASSERT_EQ(texture.width * texture.height * 4, pixels.size());
    EXPECT_EQ(std::memcmp(texture.pixels, pixels.data(), pixels.size()), 0);
    ASSERT_TRUE(ok(bunshin_model_get_texture(model, 0, BUNSHIN_SLOT_OCCLUSION, &texture, sizeof texture)));
    EXPECT_EQ(texture.pixels, nullptr);
    bunshin_material_info material;
    ASSERT_TRUE(ok(bunshin_model_get_material(model, 0, &material, sizeof material)));
    EXPECT_STREQ(material.name, "flesh");
    EXPECT_EQ(material.roughness, want->materials()[0].roughness.value_or(-1));
}

TEST_F(Loading, ConvertsToAClipSetAndJoinsIt) {
    const TempFolder folder;
    const std::string path = (folder.path() / "set.bunshin").string();
    def.clips_only = true;
    ASSERT_TRUE(ok(bunshin_convert(asset("moth.glb").c_str(), path.c_str(), &def, nullptr)));
    const std::string bytes = read_file(path);
    bunshin_model *set = nullptr, *moth = nullptr;
    ASSERT_TRUE(ok(bunshin_model_read(bytes.data(), bytes.size(), nullptr, &set)));
    bunshin_buffer* again = nullptr;
    ASSERT_TRUE(ok(bunshin_model_write(set, &again)));
    EXPECT_EQ(spend(again), bytes);
    ASSERT_TRUE(ok(bunshin_library_load(library, asset("moth.glb").c_str(), nullptr, &moth, nullptr)));
    EXPECT_TRUE(ok(bunshin_model_with_clips(moth, set, nullptr, &model, nullptr)));
    EXPECT_EQ(about(model).clip_count, 2u);
    EXPECT_TRUE(ok(bunshin_model_destroy(set)));
    EXPECT_TRUE(ok(bunshin_model_destroy(moth)));
}

TEST_F(Loading, AsksForSideFilesAndGivesWarningsAndErrors) {
    const std::string file = R"(xof 0303txt 0032
        Mesh { 3; 0;0;0;, 1;0;0;, 0;1;0;; 1; 3;0,1,2;;
               MeshMaterialList { 1; 1; 0;; Material { 1;1;1;1;; 8; 0;0;0;; 0;0;0;; TextureFilename { "skin.tga"; } } } })";
    const auto load = [&](bunshin_buffer** warnings) {
        EXPECT_TRUE(ok(bunshin_model_destroy(std::exchange(model, nullptr))));
        return bunshin_library_load_memory(library, file.data(), file.size(), "hero.x", &def, &model, warnings);
    };
    bunshin_buffer* warnings = nullptr;
    ASSERT_TRUE(ok(load(&warnings)));
    EXPECT_TRUE(has(spend(warnings), "skin.tga"));

    def.read_side_file = [](void*, const char* path, const void** bytes, std::size_t* size) -> bunshin_bool {
        static constexpr std::uint8_t one_pixel[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 30, 20, 10};
        *bytes = one_pixel;
        *size = sizeof one_pixel;
        return std::string_view(path) == "skin.tga";
    };
    ASSERT_TRUE(ok(load(nullptr)));
    bunshin_texture_info texture;
    ASSERT_TRUE(ok(bunshin_model_get_texture(model, 0, BUNSHIN_SLOT_DIFFUSE, &texture, sizeof texture)));
    ASSERT_EQ(texture.width, 1u);
    EXPECT_EQ(texture.pixels[0], 10);

    def.read_side_file = [](void*, const char*, const void**, std::size_t*) -> bunshin_bool { throw 1; };
    EXPECT_TRUE(refused(load(nullptr), BUNSHIN_SYSTEM, "exception"));
    bunshin_limits_def limits = bunshin_default_limits_def();
    limits.file_bytes = 10;
    def.limits = &limits;
    EXPECT_TRUE(refused(load(nullptr), BUNSHIN_LIMIT_EXCEEDED, "hero.x: "));
    EXPECT_EQ(model, nullptr);
}

#else

TEST(Loading, SaysThatThereIsNoImporter) {
    bunshin_library* library = nullptr;
    EXPECT_FALSE(bunshin_has_importer());
    EXPECT_TRUE(refused(bunshin_library_create(&library), BUNSHIN_UNSUPPORTED, "no importer"));
}

#endif

}  // namespace
}  // namespace bunshin::test
