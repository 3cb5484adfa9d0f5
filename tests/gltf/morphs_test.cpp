#include <numeric>

#include "base/text.h"
#include "formats/gltf/reader.h"
#include "gltf/reading.h"
#include "gltf/seeds.h"

namespace bunshin::test {
namespace {

using detail::concat;

TEST(GltfMorphs, APointerMovesOneWeight) {
    const std::string source = seed("gltf/painted.gltf");
    for (const std::string& file : {source, replaced(source, "/nodes/1/weights", "/meshes/0/weights")}) {
        const scene::Scene scene = read_gltf(file);
        const std::vector<double> weights = evaluate(scene, scene.takes.at(0), 0.5).morph_weights;
        EXPECT_EQ(std::pair(weights.at(0), weights.at(1)), std::pair(0.0, 0.5));
    }
    EXPECT_TRUE(has(all_warnings(load_text(replaced(source, "weights/1", "weights/2"))), "are left out"));
}

/// A mesh of 3,000 vertices whose targets all are accessor 1, which has `more` as well.
std::string many_targets(int targets, const std::string& more) {
    GltfFile file;
    std::vector<float> points(9000);
    std::iota(points.begin(), points.end(), 1.0f);
    file.floats(points, "VEC3");
    file.view(raw<std::uint16_t>({2999, 7}));
    file.view(raw<float>({0, 0, 1, 0, 2, 0}));
    file.view(raw(std::vector<float>(9000)));
    std::string list;
    for (int target = 0; target < targets; ++target) {
        const int accessor = file.accessor(R"("componentType":5126,"type":"VEC3","count":3000,)" + more);
        list += concat(target > 0 ? "," : "", R"({"POSITION":)", accessor, '}');
    }
    return file.glb(
        R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0},"targets":[)" + list +
        "]}]}]");
}

TEST(GltfMorphs, SparseOnesCostWhatTheyHold) {
    const std::string sparse =
        R"("sparse":{"count":2,"indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":2}})";
    for (const std::string& members : {sparse, R"("bufferView":3,)" + sparse}) {
        const std::string file = many_targets(200, members);
        scene::Source source{.bytes = bytes_of(file)};
        const scene::Scene scene = gltf::read(source);
        EXPECT_LT(source.expanded_bytes, 800'000u);  // as dense arrays the targets would take 7,200,000
        const MorphTarget& last = scene.geometries.at(0).morph_targets.at(199);
        EXPECT_EQ(last.vertices, (std::vector<std::uint32_t>{7, 2999}));
        EXPECT_EQ(last.positions, (std::vector<Vec3>{{0, 2, 0}, {0, 0, 1}}));
    }
}

TEST(GltfMorphs, ManyThatShareOneViewPassTheLimit) {
    EXPECT_TRUE(refused(many_targets(200, R"("bufferView":0)"), "expanded_bytes", {.expanded_bytes = 4 << 20}));
}

TEST(GltfSkin, AVertexWithNoWeightTravelsWithItsCharacter) {
    // It lists the moving joint, or a still one that carries nothing.
    for (const std::uint8_t listed : {std::uint8_t{1}, std::uint8_t{0}}) {
        GltfFile file = triangle_file();
        file.integers(raw<std::uint8_t>({listed, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}), 5121, "VEC4");
        file.floats({0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
        std::vector<std::string> warnings;
        const scene::Scene scene =
            read_gltf(file.text(R"("nodes":[{"children":[1]},{"translation":[5,0,0]},{"mesh":0,"skin":0}],
            "skins":[{"joints":[0,1]}],"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}])"),
                      &warnings);
        EXPECT_TRUE(all_near(vertices_at(scene), {{5, 0, 0}, {6, 0, 0}, {5, 1, 0}}));
        EXPECT_TRUE(has(warnings.at(0), "1 vertices have no skin weight"));
    }
}

}  // namespace
}  // namespace bunshin::test
