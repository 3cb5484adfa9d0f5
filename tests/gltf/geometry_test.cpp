#include "base/text.h"
#include "gltf/reading.h"

namespace bunshin::test {
namespace {

using detail::concat;

const std::vector<Vec3> triangle = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

std::string with_primitives(std::string_view primitives) {
    return concat(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[)", primitives, "]}]");
}

TEST(GltfData, IsTheSameFromAGlbAndFromADataUri) {
    EXPECT_EQ(vertices_at(read_gltf(triangle_file().text(one_mesh))), triangle);
    EXPECT_EQ(vertices_at(read_gltf(triangle_file().glb(one_mesh))), triangle);
    EXPECT_EQ(vertices_at(read_gltf("\xEF\xBB\xBF\r\n " + triangle_file().text(one_mesh))), triangle);
}

TEST(GltfData, HonoursOffsetAndStride) {
    GltfFile file;
    file.view(raw<float>({9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0}), R"("byteStride":16)");
    file.accessor(R"("bufferView":0,"byteOffset":4,"componentType":5126,"type":"VEC3","count":3)");
    EXPECT_EQ(vertices_at(read_gltf(file.text(one_mesh))), triangle);
}

TEST(GltfData, ScalesOnlyNormalisedIntegersAndStopsAtMinusOne) {
    const std::string numbers = raw<std::int16_t>({-32768, 0, 0, 32767, 0, 0, 0, 2, 0});
    GltfFile plain, normalised;
    plain.integers(numbers, 5122, "VEC3");
    normalised.integers(numbers, 5122, "VEC3", R"("normalized":true)");
    EXPECT_TRUE(all_near(vertices_at(read_gltf(plain.text(one_mesh))), {{-32768, 0, 0}, {32767, 0, 0}, {0, 2, 0}}));
    EXPECT_TRUE(
        all_near(vertices_at(read_gltf(normalised.text(one_mesh))), {{-1, 0, 0}, {1, 0, 0}, {0, 2 / 32767.0f, 0}}));
}

TEST(GltfData, SparseElementsReplaceAViewOrZeros) {
    for (const bool has_view : {true, false}) {
        GltfFile file;
        file.view(raw(std::vector<float>(9, 1)));
        file.view(raw<std::uint16_t>({2}));
        file.view(raw<float>({7, 8, 9}));
        file.accessor(concat(has_view ? R"("bufferView":0,)" : "", R"("componentType":5126,"type":"VEC3","count":3,
            "sparse":{"count":1,"indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":2}})"));
        const Vec3 base = has_view ? Vec3{1, 1, 1} : Vec3{};
        EXPECT_TRUE(all_near(vertices_at(read_gltf(file.text(one_mesh))), {base, base, {7, 8, 9}}));
    }
}

TEST(GltfMeshes, StripsAndFansKeepTheirWindingAndGetFlatNormals) {
    GltfFile file;
    file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0}, "VEC3");
    file.integers(raw<std::uint32_t>({0, 1, 3, 2}), 5125, "SCALAR");
    const scene::Scene scene = read_gltf(file.text(with_primitives(
        R"({"attributes":{"POSITION":0},"mode":5},{"attributes":{"POSITION":0},"mode":6,"indices":1})")));
    const scene::Geometry& geometry = scene.geometries.at(0);
    EXPECT_EQ(geometry.parts.at(0).index_count, 9u);
    EXPECT_EQ(geometry.parts.at(1).index_count, 6u);
    EXPECT_EQ(geometry.normals, std::vector<Vec3>(15, {0, 0, 1}));
}

TEST(GltfMeshes, PointsAndLinesAreAWarning) {
    std::vector<std::string> warnings;
    const auto file = triangle_file().text(with_primitives(R"({"attributes":{"POSITION":0},"mode":1})"));
    EXPECT_TRUE(read_gltf(file, &warnings).instances.empty());
    EXPECT_EQ(warnings, std::vector<std::string>{"points and lines are left out"});
}

TEST(GltfMeshes, PrimitivesKeepOnlyTheirOwnVerticesAndGetDefaults) {
    GltfFile file;
    file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 5, 5}, "VEC3");
    file.integers(raw<std::uint8_t>({0, 1, 2}), 5121, "SCALAR");
    file.integers(raw<std::uint8_t>({3, 2, 1}), 5121, "SCALAR");
    file.integers(raw<std::uint8_t>({255, 0, 0, 255, 0, 0, 255, 0, 0, 0, 51, 0}), 5121, "VEC3", R"("normalized":true)");
    const scene::Scene scene = read_gltf(file.text(with_primitives(R"(
        {"attributes":{"POSITION":0,"NORMAL":0},"indices":1},
        {"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":3},"indices":2})")));
    const scene::Geometry& geometry = scene.geometries.at(0);
    EXPECT_EQ(geometry.indices, (std::vector<std::uint32_t>{0, 1, 2, 5, 4, 3}));
    EXPECT_EQ(geometry.positions.at(5), (Vec3{5, 5, 5}));
    EXPECT_EQ(geometry.colors.at(0), Color{});
    EXPECT_EQ(geometry.colors.at(5), (Color{0, 0.2f, 0, 1}));
}

TEST(GltfNodes, ChildrenMayComeFirstAndMatricesMayMirrorOrShear) {
    const scene::Scene scene = read_gltf(triangle_file().text(R"(
        "nodes":[{"mesh":0,"translation":[0,0,1]},{"children":[0],"matrix":[-2,0,0,0, 1,1,0,0, 0,0,1,0, 5,0,0,1]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])"));
    EXPECT_TRUE(all_near(vertices_at(scene), {{5, 0, 1}, {3, 0, 1}, {6, 1, 1}}));
}

TEST(GltfNodes, OnlyTheDefaultSceneIsShownButEveryNodeStays) {
    std::vector<std::string> warnings;
    const scene::Scene scene = read_gltf(triangle_file().text(R"("scene":1,"scenes":[{"nodes":[0]},{"nodes":[1]}],
        "nodes":[{"name":"other","mesh":0},{"name":"shown","mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])"),
                                         &warnings);
    ASSERT_EQ(scene.instances.size(), 1u);
    EXPECT_EQ(scene.instances[0].name, "shown");
    EXPECT_EQ(scene.nodes.at(1).name, "other");
    EXPECT_EQ(warnings.size(), 1u);
}

TEST(GltfNodes, VisibilityIsInheritedAndGpuInstancesAreCopies) {
    GltfFile file = triangle_file();
    file.floats({0, 0, 1, 0, 0, 2}, "VEC3");
    const scene::Scene scene = read_gltf(file.text(R"(
        "nodes":[{"children":[1],"extensions":{"KHR_node_visibility":{"visible":false}}},
                 {"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])"));
    ASSERT_EQ(scene.instances.size(), 2u);
    EXPECT_FALSE(scene.instances[0].visible);
    EXPECT_TRUE(near(vertices_at(scene, 0, 1)[1], {1, 0, 2}, 1e-6f));
}

TEST(GltfMaterials, AreReadWithTheirSamplerAndOnlyTheImagesInUse) {
    const scene::Scene scene = read_gltf(triangle_file().text(one_mesh + R"(,
        "materials":[{"name":"skin","alphaMode":"MASK","alphaCutoff":0.25,"doubleSided":true,"emissiveFactor":[1,0.5,0],
            "pbrMetallicRoughness":{"baseColorFactor":[0.5,0.25,1,0.75],"baseColorTexture":{"index":0}},
            "extensions":{"KHR_materials_unlit":{},"KHR_materials_emissive_strength":{"emissiveStrength":4}}}],
        "textures":[{"source":0,"sampler":0,"extensions":{"EXT_texture_webp":{"source":1}}}],
        "samplers":[{"wrapS":33071,"wrapT":33648,"magFilter":9728}],
        "images":[{"uri":"fallback.png"},{"uri":"my%20sk%C3%AFn.webp"}])"));
    const Material& material = scene.surfaces.at(0).material;
    EXPECT_EQ(material.diffuse, (Color{0.5f, 0.25f, 1, 0.75f}));
    EXPECT_EQ(material.emissive, (Color{4, 2, 0, 1}));
    EXPECT_EQ(material.alpha_mode, AlphaMode::mask);
    EXPECT_EQ(material.alpha_cutoff, 0.25f);
    EXPECT_EQ(material.wrap_u, TextureWrap::clamp);
    EXPECT_EQ(material.wrap_v, TextureWrap::mirror);
    EXPECT_TRUE(material.double_sided && material.unlit && !material.smooth);
    ASSERT_EQ(scene.images.size(), 1u);
#ifdef BUNSHIN_WITHOUT_WEBP
    EXPECT_EQ(scene.images[0].path, "fallback.png");
#else
    EXPECT_EQ(scene.images[0].path, "my sk\xC3\xAFn.webp");
#endif
}

TEST(GltfMaterials, ATextureTransformScalesThenTurnsThenMovesItsOwnSet) {
    GltfFile file = triangle_file();
    file.floats({0, 0, 1, 0, 0, 1}, "VEC2");
    const scene::Scene scene = read_gltf(
        file.text(with_primitives(R"({"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_1":1},"material":0})") + R"(,
        "materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":
            {"offset":[10,20],"rotation":1.5707963267949,"scale":[2,3],"texCoord":1}}}}}],
        "textures":[{"source":0}],"images":[{"uri":"a.png"}])"));
    const std::vector<std::vector<Vec2>>& sets = scene.geometries.at(0).uv_sets;
    EXPECT_EQ(scene.surfaces.at(0).material.uv_set, 1u);
    EXPECT_EQ(sets.at(0), (std::vector<Vec2>{{0, 0}, {1, 0}, {0, 1}}));
    EXPECT_EQ(sets.at(1), (std::vector<Vec2>{{10, 20}, {10, 18}, {13, 20}}));
}

}  // namespace
}  // namespace bunshin::test
