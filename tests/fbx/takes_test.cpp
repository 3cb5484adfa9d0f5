#include "bunshin/convert.h"
#include "bunshin/library.h"
#include "bunshin/world.h"
#include "fbx/fbx_text.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

/// A key on each of 31 frames, with the value 0 before frame 15 and `high` from there on.
TextCurve on_every_frame(int flags, double high) {
    TextCurve curve{.flags = flags};
    for (int frame = 0; frame <= 30; ++frame) {
        curve.seconds.push_back(frame / 30.0);
        curve.values.push_back(frame < 15 ? 0 : high);
    }
    return curve;
}

Transform joint_at_frame(const ModelPtr& model, std::string_view joint, double frame) {
    World world;
    const CloneId clone = value_of(world.spawn({.model = model, .clip = "dance", .start = frame / 30}));
    return to_transform(value_of(world.joint(clone, value_of(model->find_joint(joint)))));
}

TEST(FbxTakes, StepsHoldInATakeThatIsKeyedOnEveryFrame) {
    FbxText file;
    file.take("dance", 0, 1);
    const auto add = [&](std::string_view name, std::string_view channel, const TextCurve& curve) {
        const int model = file.model(name, 0);
        file.mesh(model);
        file.animate(model, channel, "X", curve);
    };
    add("holds", "Lcl Translation", on_every_frame(0x2, 5));
    add("holds_next", "Lcl Translation", on_every_frame(0x102, 5));
    add("between_frames", "Lcl Translation", {{0, 14.7 / 30}, {0, 5}, 0x2});
    add("slides", "Lcl Translation", on_every_frame(linear_keys, 5));
    add("wraps", "Lcl Rotation", on_every_frame(linear_keys, 360));

    const TempFolder folder;
    const std::filesystem::path source = folder.write("a.fbx", file.text());
    for (const char* name : {"a.fbx", "b.glb", "b.x", "b.bunshin"}) {
        const std::filesystem::path path = folder.path() / name;
        ASSERT_TRUE(path == source || succeeds(convert(source, path)));
        for (const bool compact : {false, true}) {
            SCOPED_TRACE(concat(name, compact ? ", compact" : ""));
            const Result<ModelPtr> loaded = Library().load(path, {.bake = {.compact = compact}});
            EXPECT_EQ(loaded.warnings(), std::vector<std::string>());
            const ModelPtr model = value_of(loaded);
            EXPECT_NEAR(joint_at_frame(model, "holds", 14.5).position.x, 0, 1e-3);
            EXPECT_NEAR(joint_at_frame(model, "holds", 15.01).position.x, 5, 1e-3);
            EXPECT_NEAR(joint_at_frame(model, "holds_next", 14.5).position.x, 5, 1e-3);
            EXPECT_NEAR(joint_at_frame(model, "between_frames", 14.6).position.x, 0, 1e-3);
            EXPECT_NEAR(joint_at_frame(model, "between_frames", 14.8).position.x, 5, 1e-3);
            EXPECT_NEAR(joint_at_frame(model, "slides", 14.5).position.x, 2.5, 1e-3);
            // Nobody authored the whole turn between two frames that look alike.
            EXPECT_TRUE(near(joint_at_frame(model, "wraps", 14.5).rotation, Quat{}, 1e-3f));
        }
    }
}

TEST(FbxTakes, AnEmptyFirstTakeIsReported) {
    const auto warnings_with = [](std::string_view first) {
        FbxText file;
        const int model = file.model("hips", 0);
        file.take(first, 0, 1);
        file.take("mixamo.com", 0, 1);
        file.animate(model, "Lcl Translation", "X", {{0, 1}, {0, 1}});
        const Result<ModelPtr> loaded = Library().load(bytes_of(file.text()), "a.fbx");
        EXPECT_EQ(value_of(loaded)->clips().size(), 2u);
        return loaded.warnings();
    };
    EXPECT_TRUE(has(warnings_with("Take 001").at(0), "'Take 001', is an empty take"));
    EXPECT_TRUE(has(warnings_with("Take 001").at(0), "'mixamo.com' (clip 1)"));
    EXPECT_TRUE(warnings_with("T-pose").empty());
}

}  // namespace
}  // namespace bunshin::test
