// Materials and an author's data, from each format that has them to the model, .bunshin and .glb.

#include <cmath>

#include "base/model_parts.h"
#include "gltf/reading.h"
#include "gltf/seeds.h"

namespace bunshin::test {
namespace {

/// Where a texture is read at the vertex (1, 0, 0).
Vec3 texel_of(const Model& model, TextureSlot slot) {
    const Mesh& mesh = model.meshes()[0];
    const TextureSampling sampling = model.materials()[0].sampling(slot);
    const Vec2 uv = detail::transform_uv(sampling.transform, mesh.uv_sets.at(sampling.uv_set).at(1));
    return {uv.x, uv.y, 0};
}

void expect_painted_material(const Model& model) {
    const Material& iron = model.materials()[0];
    EXPECT_EQ(std::tie(iron.metallic, iron.normal_scale, iron.occlusion_strength, iron.emissive_strength),
              std::tuple(0.75f, 0.5f, 0.25f, 4.0f));
    EXPECT_EQ(iron.roughness, 0.1f);
    EXPECT_EQ(iron.emissive, (Color{2, 1, 0, 1}));
    ASSERT_TRUE(iron.map(TextureSlot::metallic_roughness) && iron.map(TextureSlot::occlusion));
    EXPECT_EQ(iron.metallic_roughness_texture->pixels[2], 255);
    EXPECT_EQ(iron.occlusion_texture->pixels[0], 200);
    EXPECT_EQ(iron.sampling(TextureSlot::diffuse),
              (TextureSampling{0, TextureWrap::clamp, TextureWrap::mirror, false, MinFilter::nearest_mipmap_nearest}));
    EXPECT_EQ(iron.sampling(TextureSlot::metallic_roughness), TextureSampling{.uv_set = 1});
    EXPECT_TRUE(near(texel_of(model, TextureSlot::diffuse), {2.25f, 0, 0}, 1e-5f));
    EXPECT_TRUE(near(texel_of(model, TextureSlot::normal), {4 * std::cos(0.5f), -4 * std::sin(0.5f), 0}, 1e-5f));
    EXPECT_TRUE(near(texel_of(model, TextureSlot::occlusion), {1, 0.5f, 0}, 0));
}

void expect_painted_data(const Model& model) {
    const Mesh& mesh = model.meshes()[0];
    ASSERT_EQ(mesh.attributes.size(), 2u);
    EXPECT_EQ(mesh.attributes[0].name + mesh.attributes[1].name, "COLOR_1_WIND");
    EXPECT_EQ(mesh.attributes[0].values, (std::vector<float>{1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1}));
    EXPECT_EQ(mesh.attributes[1].values, (std::vector<float>{7, 8, 9}));
    EXPECT_EQ(model.copyright(), "CC0");
    EXPECT_EQ(model.extras(), R"({"asset":{"author":"Bunshin"},"file":{"game":1},"scene":{"level":2}})");
    EXPECT_EQ(model.joints()[value_of(model.find_joint("holder"))].extras, R"({"socket":"hand"})");
    EXPECT_EQ(mesh.extras + model.materials()[0].extras + model.clips()[0].extras,
              R"({"cloth":true}{"sound":"clang"}{"loop":true})");
    EXPECT_EQ(model.morphs()[0].name + model.morphs()[1].name, "flapfurl");
}

TEST(Materials, AllOfAGltfSurvivesEveryWayThrough) {
    const std::string source = seed("gltf/painted.gltf");
    const Converted baked = converted(source, ".bunshin"), direct = converted(source, ".glb");
    const Converted twice = converted(baked.file, ".glb");
    EXPECT_EQ(baked.warnings + direct.warnings + twice.warnings, "");
    for (const std::string& file : {source, baked.file, direct.file, twice.file}) {
        const ModelPtr model = value_of(load_text(file));
        expect_painted_material(*model);
        expect_painted_data(*model);
    }
    EXPECT_TRUE(has(direct.file, R"("roughnessFactor":0.1})"));
    EXPECT_TRUE(has(direct.file, R"({"offset":[0.25,0.0],"rotation":0.0,"scale":[2.0,2.0]})"));
}

TEST(Materials, AFlattenedFirstTextureLeavesTheOthersTheirUvs) {
    const ModelPtr model = value_of(load_text(replaced(seed("gltf/painted.gltf"), "[2,2]", "[0,0]")));
    EXPECT_TRUE(near(texel_of(*model, TextureSlot::diffuse), {0.25f, 0, 0}, 0));
    EXPECT_TRUE(near(texel_of(*model, TextureSlot::normal), {4 * std::cos(0.5f), -4 * std::sin(0.5f), 0}, 1e-5f));
}

TEST(Materials, WhatAConversionDropsIsAWarning) {
    const std::string source = seed("gltf/painted.gltf"), warnings = converted(source, ".x").warnings;
    for (const char* lost : {"metal and roughness;", "metal and roughness textures", "occlusion", "extras", "copyright",
                             "custom attributes", "keyed visibility", "texture filters"}) {
        EXPECT_TRUE(has(warnings, lost));
    }
    EXPECT_TRUE(has(converted(replaced(source, R"("source":0,)", R"("source":0,"extras":[1],)"), ".glb").warnings,
                    "the extras of 'textures' are left out"));
    EXPECT_TRUE(has(converted(replaced(source, "_WIND", "WIND"), ".glb").warnings, "attribute 'WIND' is left out"));
    EXPECT_TRUE(has(converted(replaced(source, "0.75", "1.5"), ".glb").warnings, "clamped"));
    EXPECT_TRUE(
        has(converted(converted(replaced(source, R"("offset":[0.25,0])", R"("rotation":1)"), ".bunshin").file, ".glb")
                .warnings,
            "shear"));
}

TEST(Materials, ADamagedOcclusionTextureCostsOnlyItself) {
    const Result<ModelPtr> model =
        load_text(replaced(seed("gltf/painted.gltf"), R"("index":0,"texCoord":1)", R"("index":9,"texCoord":1)"));
    EXPECT_TRUE(has(all_warnings(model), "materials[0].occlusionTexture.index is 9"));
    EXPECT_EQ(value_of(model)->materials()[0].occlusion_texture, nullptr);
}

TEST(Materials, FbxAndMayaGiveTheirPhysicalOnes) {
    for (const char* name : {"fbx_ascii/physical.fbx", "maya/physical.ma"}) {
        SCOPED_TRACE(name);
        const ModelPtr model = value_of(load_text(seed(name)));
        const Material& iron = model->materials()[0];
        EXPECT_EQ(iron.diffuse, (Color{0.5f, 0.25f, 0, 1}));
        EXPECT_EQ(iron.emissive, (Color{0, 0, 2, 1}));
        EXPECT_EQ(std::tie(iron.metallic, iron.emissive_strength), std::tuple(0.75f, 2.0f));
        EXPECT_EQ(iron.roughness, 1);
        ASSERT_TRUE(iron.metallic_roughness_texture);
        EXPECT_EQ(iron.metallic_roughness_texture->pixels[1], 100);
        EXPECT_EQ(iron.metallic_roughness_texture->pixels[2], 255);
        EXPECT_EQ(iron.sampling(TextureSlot::metallic_roughness).transform, (UvTransform{{2, 0}, {0, 4}, {0.25f, -3}}));
        const ModelPtr written = value_of(load_text(converted(seed(name), ".glb").file));
        EXPECT_EQ(written->materials()[0].metallic, 0.75f);
        EXPECT_EQ(written->materials()[0].metallic_roughness_texture->pixels, iron.metallic_roughness_texture->pixels);
    }
}

TEST(Materials, EachToolsFbxPropertiesAreKnown) {
    const std::string plain = replaced(seed("fbx_ascii/physical.fbx"), R"(C: "OP",5,4, "Maya|specularRoughness")", "");
    const auto factors = [&](const char* metal, const char* rough, const std::string& more = "") {
        const std::string text = replaced(replaced(plain, "Maya|metalness", metal), "Maya|specularRoughness", rough);
        const ModelPtr model = value_of(
            load_text(replaced(text, "\"\",0.5\n\t\t\tP: \"Maya|emission\"", "\"\",0.25\n\t\t\tP: \"x\"") + more));
        return std::pair(model->materials()[0].metallic, model->materials()[0].roughness.value_or(-1));
    };
    EXPECT_EQ(factors("Maya|metallic", "Maya|roughness"), std::pair(0.75f, 0.25f));
    EXPECT_EQ(factors("Maya|baseMetalness", "Maya|specularRoughness"), std::pair(0.75f, 0.25f));
    EXPECT_EQ(factors("3dsMax|Parameters|metalness", "3dsMax|Parameters|roughness"), std::pair(0.75f, 0.25f));
    EXPECT_EQ(factors("ReflectionFactor", "Shininess", "Creator: \"Blender (stable FBX IO)\""),
              std::pair(0.75f, 0.95f));
    EXPECT_EQ(factors("ReflectionFactor", "Shininess"), std::pair(0.0f, -1.0f));
}

TEST(Extras, UserPropertiesAndFurtherColoursComeFromEachFormat) {
    const std::pair<const char*, const char*> cases[] = {
        {"fbx_ascii/physical.fbx", R"({"health":5,"socket":"hand","solid":true,"tint":[1.0,0.5,0.0]})"},
        {"maya/physical.ma", R"({"health":5.0,"socket":"hand","solid":true})"},
        {"xsi/blinking.xsi", R"({"game.health":5.0,"game.socket":"hand","game.solid":true})"}};
    for (const auto& [name, extras] : cases) {
        for (const std::string& file : {seed(name), converted(seed(name), ".glb").file}) {
            const ModelPtr model = value_of(load_text(file));
            EXPECT_EQ(model->joints()[0].extras, extras);
            EXPECT_EQ(model->meshes()[0].colors.at(0), (Color{1, 0, 0, 1})) << name;
            EXPECT_EQ(model->meshes()[0].attributes.at(0).name, "COLOR_1");
            EXPECT_EQ(model->meshes()[0].attributes.at(0).values.at(1), 1);
        }
    }
    EXPECT_EQ(value_of(load_text(seed("maya/physical.ma")))->copyright(), "CC0");
}

}  // namespace
}  // namespace bunshin::test
