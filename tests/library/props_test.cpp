#include <algorithm>
#include <cmath>

#include "bunshin/clip_set.h"
#include "bunshin/scene.h"
#include "bunshin/world.h"
#include "support/expect.h"

namespace bunshin::test {
namespace {

constexpr double swing_seconds = 0.5;
constexpr float sword_length = 2, swing_radians = 9, tremble_radians = 1.5e-4f;

/// A figure of 1.5 m, in centimetres, whose small hand swings fast. The socket in it barely trembles.
SceneDef swordsman() {
    SceneDef scene{.nodes = {{"root", no_index, to_matrix({.scale = {0.01f, 0.01f, 0.01f}})},
                             {"hand", 0, to_matrix({.position = {0, 150, 0}})},
                             {"grip", 1}}};
    scene.meshes = {{.node = 0, .points = {{}, {10, 0, 0}, {0, 150, 0}}, .corners = {0, 1, 2}},
                    {.node = 1, .points = {{}, {3, 0, 0}, {0, 3, 0}}, .corners = {0, 1, 2}}};
    scene.clips = {{"swing",
                    30,
                    {{.node = 1, .times = {0, swing_seconds}, .angles = {{}, {0, 0, swing_radians}}},
                     {.node = 2, .times = {0, swing_seconds}, .angles = {{}, {0, tremble_radians, 0}}}}}};
    return scene;
}

struct TipErrors {
    float at_keys = 0, between = 0;
};

/// In metres.
TipErrors tip_errors(const ModelPtr& model) {
    World world;
    const CloneId clone = value_of(world.spawn({.model = model, .clip = "swing"}));
    TipErrors worst;
    for (int quarter = 0; quarter < 60; ++quarter) {
        const float share = static_cast<float>(quarter) / 60;
        const Quat turn = axis_angle({0, 0, 1}, swing_radians * share) * axis_angle({0, 1, 0}, tremble_radians * share);
        const Vec3 tip = transform_point(value_of(world.joint(clone, "grip")), {100 * sword_length, 0, 0});
        float& error = quarter % 4 == 0 ? worst.at_keys : worst.between;
        error = std::max(error, length(tip - Vec3{0, 1.5f, 0} - rotate(turn, {sword_length, 0, 0})));
        world.step(swing_seconds / 60);
    }
    return worst;
}

TEST(Props, KeepASwordsTipWithinTheBoundsInEveryEncoding) {
    constexpr float at_keys = 1e-4f * 1.54f, between = 5e-4f * 1.54f;
    SceneDef body = swordsman();
    body.clips.clear();
    for (BakeOptions options : {BakeOptions{}, BakeOptions{.compact = true}, BakeOptions{.clips_only = true}}) {
        SCOPED_TRACE(options.compact ? "compact" : options.clips_only ? "a clip set" : "plain");
        const auto errors = [&] {
            const Result<ModelPtr> model = make_model(swordsman(), {.bake = options});
            EXPECT_TRUE(model.warnings().empty());
            return tip_errors(
                value_of(options.clips_only ? with_clips(value_of(make_model(body)), value_of(model)) : model));
        };
        const TipErrors without = errors();
        EXPECT_GT(without.at_keys, at_keys);
        EXPECT_GT(without.between, between);
        options.props = {{"grip", sword_length}};
        const TipErrors with = errors();
        EXPECT_LT(with.at_keys, at_keys);
        EXPECT_LT(with.between, between);
    }
}

TEST(Props, NeedAJointAndALength) {
    EXPECT_TRUE(
        fails_with(make_model(swordsman(), {.bake = {.props = {{"grasp", 1}}}}), "props: no joint named 'grasp'"));
    for (const double metres : {-1.0, std::nan(""), HUGE_VAL})
        EXPECT_TRUE(fails_with(make_model(swordsman(), {.bake = {.props = {{"grip", metres}}}}), "must be a length"));
}

}  // namespace
}  // namespace bunshin::test
