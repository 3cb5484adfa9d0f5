#include "bunshin/gpu_mesh.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "bunshin/model_file.h"
#include "bunshin/skin.h"
#include "bunshin/world.h"
#include "model/model_data.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin {
namespace {

using test::fails_with;
using test::near;
using test::value_of;

ModelPtr character(std::uint64_t seed, std::uint32_t influences) {
    test::Rig rig = test::random_rig(seed, {.joints = 60, .scaled = seed % 2 == 0, .sparse = true});
    Mesh mesh = test::random_mesh(seed, 90, 60, influences);
    test::Random random(seed);
    for (int corner = 0; corner < 150; ++corner) mesh.indices.push_back(random.below(90));
    mesh.parts.push_back({90, 150, 1});
    rig.meshes = {mesh};
    rig.materials.resize(2);
    return test::build(rig);
}

std::vector<Mat3x4> palette_at(const ModelPtr& model, std::uint32_t clip, double time) {
    World world;
    const CloneId clone = value_of(world.spawn({.model = model, .clip = clip, .start = time}));
    world.pose();
    const std::span<const Mat3x4> palette = value_of(world.palette(clone));
    return {palette.begin(), palette.end()};
}

/// What a vertex shader would do, for each index of the draws.
std::vector<Vec3> draw(const Mesh& mesh, const GpuMesh& gpu, std::span<const Mat3x4> palette, bool bytes) {
    std::vector<Vec3> corners;
    for (const GpuDraw& call : gpu.draws) {
        for (const std::uint32_t vertex : std::span(gpu.indices).subspan(call.first_index, call.index_count)) {
            EXPECT_LT(vertex - call.first_vertex, call.vertex_count);
            const auto [a, b, c, d] = gpu.weights[vertex];
            const float weights[] = {a, b, c, d};
            Vec3 sum;
            for (int i = 0; i < 4; ++i) {
                const Mat3x4& matrix = palette[call.entries.at(gpu.joints[vertex] >> 8 * i & 255)];
                const float weight =
                    bytes ? static_cast<float>(gpu.byte_weights[vertex] >> 8 * i & 255) / 255 : weights[i];
                sum = sum + transform_point(matrix, mesh.positions[gpu.sources[vertex]]) * weight;
            }
            corners.push_back(sum);
        }
    }
    return corners;
}

std::vector<Vec3> skinned_positions(const Model& model, std::span<const Mat3x4> palette) {
    std::vector<Vec3> positions(model.meshes()[0].positions.size());
    EXPECT_TRUE(test::succeeds(skin(model, 0, palette, {positions})));
    return positions;
}

using Triangle = std::array<std::uint32_t, 4>;  // the material, then the corners

std::vector<Triangle> triangles_of(const GpuMesh& gpu) {
    std::vector<Triangle> all;
    for (const GpuDraw& call : gpu.draws) {
        for (std::uint32_t i = call.first_index; i < call.first_index + call.index_count; i += 3) {
            all.push_back({call.material, gpu.sources[gpu.indices[i]], gpu.sources[gpu.indices[i + 1]],
                           gpu.sources[gpu.indices[i + 2]]});
        }
    }
    std::sort(all.begin(), all.end());
    return all;
}

std::vector<Triangle> reversed_triangles_of(const Mesh& mesh) {
    std::vector<Triangle> all;
    for (std::uint32_t i = 0; i < mesh.indices.size(); i += 3)
        all.push_back({i < 90 ? 0u : 1u, mesh.indices[i], mesh.indices[i + 2], mesh.indices[i + 1]});
    std::sort(all.begin(), all.end());
    return all;
}

TEST(GpuMesh, ASplitPackedLeftHandedMeshSkinsToTheMirrorImage) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const ModelPtr original = character(seed, 4);
        const ModelPtr left =
            value_of(read_model(value_of(write_model(*value_of(in_convention(original, direct3d_convention))))));
        ASSERT_EQ(left->convention(), direct3d_convention);
        EXPECT_EQ(left->data().binding.rigid, original->data().binding.rigid);
        const std::uint32_t room = seed % 3 == 0 ? 12 : 26;
        const GpuMesh gpu = value_of(make_gpu_mesh(*left, 0, {.max_palette = room}));
        EXPECT_GT(gpu.draws.size(), 2u);
        for (const GpuDraw& call : gpu.draws) EXPECT_LE(call.entries.size(), room);
        EXPECT_EQ(triangles_of(gpu), reversed_triangles_of(original->meshes()[0]));

        const std::vector<Vec3> wanted = skinned_positions(*original, palette_at(original, 1, 0.3));
        const std::vector<Vec3> corners = draw(left->meshes()[0], gpu, palette_at(left, 1, 0.3), false);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Vec3 point = wanted[gpu.sources[gpu.indices[i]]];
            ASSERT_TRUE(near(corners[i], {point.x, point.y, -point.z}, 1e-5f));
        }
    }
}

TEST(GpuMesh, CuttingInfluencesKeepsTheHeaviestSumsExactlyAndReportsItsError) {
    const ModelPtr model = character(5, 8);
    const Mesh& mesh = model->meshes()[0];
    const std::vector<Mat3x4> palette = palette_at(model, 2, 0);
    const std::vector<Vec3> wanted = skinned_positions(*model, palette);
    for (const std::uint32_t most : {1, 2, 4}) {
        const GpuMesh gpu = value_of(make_gpu_mesh(*model, 0, {.max_influences = most}));
        EXPECT_EQ(gpu.draws.size(), 2u);
        for (std::size_t vertex = 0; vertex < gpu.sources.size(); ++vertex) {
            const auto [a, b, c, d] = gpu.weights[vertex];
            const std::uint32_t bytes = gpu.byte_weights[vertex];
            EXPECT_EQ(a + b + c + d, 1);
            EXPECT_EQ(d + b + a + c, 1);
            EXPECT_EQ((bytes & 255) + (bytes >> 8 & 255) + (bytes >> 16 & 255) + (bytes >> 24), 255u);
            EXPECT_GE(a + 1e-6f, mesh.weights[gpu.sources[vertex] * 8]);
        }
        for (const bool bytes : {false, true}) {
            const std::vector<Vec3> corners = draw(mesh, gpu, palette, bytes);
            float worst = 0;
            for (std::size_t i = 0; i < corners.size(); ++i)
                worst = std::max(worst, length(corners[i] - wanted[gpu.sources[gpu.indices[i]]]));
            const float reported = bytes ? gpu.byte_error : gpu.error;
            EXPECT_LE(worst, reported + 1e-5f);
            EXPECT_GT(worst, reported / 3);
        }
    }
}

TEST(GpuMesh, RefusesWhatCannotBeDrawn) {
    const ModelPtr model = character(1, 4);
    EXPECT_TRUE(fails_with(make_gpu_mesh(*model, 0, {.max_palette = 2}), "mesh 'mesh': a triangle needs"));
    EXPECT_TRUE(fails_with(make_gpu_mesh(*model, 0, {.max_palette = 257}), "from 1 to 256"));
    EXPECT_TRUE(fails_with(make_gpu_mesh(*model, 1), "no mesh 1"));
}

}  // namespace
}  // namespace bunshin
