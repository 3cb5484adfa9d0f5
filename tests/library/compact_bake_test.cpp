#include "bunshin/library.h"
#include "bunshin/scene.h"
#include "support/allocations.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

TEST(CompactBake, IsFarSmallerWithinTheSameBounds) {
    Library library;
    const std::filesystem::path file = project_file("assets/boss.glb");
    const ModelPtr exact = value_of(library.load(file));
    const ModelPtr compact = value_of(library.load(file, {.bake = {.compact = true}}));
    EXPECT_LT(2 * compact->memory().clips, exact->memory().clips);
    const float size = length(exact->bounds().max - exact->bounds().min);
    for (std::uint32_t clip = 0; clip < compact->clips().size(); ++clip) {
        EXPECT_LE(compact->clips()[clip].error_at_keys, BakeOptions{}.error_at_keys);
        EXPECT_LE(compact->clips()[clip].error_between_keys, BakeOptions{}.error_between_keys);
        EXPECT_LT(farthest_apart(*exact, clip, *compact, clip, 0.2f), 2e-4f * size);
    }
}

/// That many joints with a triangle each, and a clip for each that turns it alone.
SceneDef clip_for_each(std::uint32_t count) {
    SceneDef scene;
    for (std::uint32_t node = 0; node < count; ++node) {
        const std::string name = std::to_string(node);
        scene.nodes.push_back({name, no_index, to_matrix({.position = {0.01f * static_cast<float>(node), 1, 0}})});
        scene.meshes.push_back({.node = node, .points = {{}, {1, 0, 0}, {0, 1, 0}}, .corners = {0, 1, 2}});
        scene.clips.push_back(
            {name, 30, {{.node = node, .times = {0, 0.5}, .rotations = {{}, axis_angle({0, 0, 1}, 1)}}}});
    }
    return scene;
}

TEST(CompactBake, TakesMemoryForWhatEachClipMoves) {
    const auto bytes_for = [](std::uint32_t count) {
        const SceneDef scene = clip_for_each(count);
        const std::size_t before = allocations().bytes;
        const ModelPtr model = value_of(make_model(scene, {.bake = {.compact = true}}));
        return allocations().bytes - before;
    };
    EXPECT_LT(bytes_for(160), 9 * bytes_for(20));
}

}  // namespace
}  // namespace bunshin::test
