#include "bunshin/clip_set.h"

#include "bunshin/model_file.h"
#include "bunshin/pose.h"
#include "bunshin/snapshot.h"
#include "model/model_data.h"
#include "support/figure.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

using ClipSet = WorldTest;

/// The figure's clips from `first` up to `end`.
ModelPtr figure_set(std::ptrdiff_t first = 0, std::ptrdiff_t end = 7) {
    Rig rig = figure_rig();
    rig.name = "moves";
    rig.meshes.clear();
    rig.clips = std::vector(rig.clips.begin() + first, rig.clips.begin() + end);
    return compacted(build(rig));
}

/// The figure with no clips, and all its bones that many times as long.
Rig figure_body(float size = 1) {
    Rig rig = figure_rig();
    rig.clips.clear();
    for (Joint& joint : rig.joints) joint.rest.position = joint.rest.position * size;
    return rig;
}

std::vector<Mat3x4> joints_at(const ModelPtr& model, std::string_view clip, float time) {
    std::vector<Transform> locals(model->joints().size());
    std::vector<Mat3x4> matrices(locals.size());
    EXPECT_TRUE(succeeds(sample(*model, value_of(model->find_clip(clip)), time, locals)));
    EXPECT_TRUE(succeeds(to_model_space(*model, locals, matrices)));
    return matrices;
}

/// Each joint that both have is where the figure's is, times `size`, in each of the model's clips.
void expect_like_the_figure(const ModelPtr& model, float size = 1) {
    for (const Clip& clip : model->clips()) {
        const auto got = joints_at(model, clip.name, 0.3f), wanted = joints_at(figure(), clip.name, 0.3f);
        for (std::size_t joint = 0; joint < wanted.size(); ++joint) {
            const Result<std::uint32_t> own = model->find_joint(figure()->joints()[joint].name);
            if (!own) continue;
            EXPECT_TRUE(near(position_of(got[*own]), position_of(wanted[joint]) * size, 3e-4f))
                << clip.name << ", " << figure()->joints()[joint].name;
        }
    }
}

TEST_F(ClipSet, ScalesTravelAndKeepsTheModelsOwnBones) {
    expect_like_the_figure(value_of(with_clips(build(figure_body(2)), figure_set())), 2);

    Rig long_armed = figure_body();
    long_armed.joints[6].rest.position.x = 0.9f;
    const auto joints = joints_at(value_of(with_clips(build(long_armed), figure_set())), "punch", 0.25f);
    EXPECT_TRUE(near(position_of(joints[6]), {0.2f, 1.5f, 1.2f}, 1e-3f));
}

TEST_F(ClipSet, StandsAModelOnItsOwnSoles) {
    const auto foot_height = [](float raised) {
        Rig rig = figure_body();
        rig.joints[1].rest.position.y += raised;
        return position_of(joints_at(value_of(with_clips(build(rig), figure_set())), "stand", 0)[7]).y;
    };
    EXPECT_NEAR(foot_height(0.05f), 0.05f, 1e-4f);
    EXPECT_NEAR(foot_height(-1), 0, 1e-4f) << "its origin is at its hips";
}

TEST_F(ClipSet, FitsOtherUnitsAndAxesAboveTheSkeleton) {
    Rig rig = figure_body(100);
    const Quat turn = axis_angle(x_axis, quarter_turn);
    rig.joints[0].rest.rotation = conjugate(turn);
    for (Joint& joint : rig.joints) joint.parent = joint.parent == no_index ? 0 : joint.parent + 1;
    rig.joints.insert(rig.joints.begin(), {"armature", no_index, {{}, turn, {0.01f, 0.01f, 0.01f}}});
    expect_like_the_figure(value_of(with_clips(build(rig), figure_set())));
}

TEST_F(ClipSet, MovesAModelThatLacksTheRootAndAFoot) {
    Rig rig = figure_body();
    rig.meshes.clear();
    rig.joints = std::vector(rig.joints.begin() + 1, rig.joints.end() - 1);
    for (Joint& joint : rig.joints) joint.parent = joint.parent == 0 ? no_index : joint.parent - 1;
    const Result<ModelPtr> model = with_clips(build(rig), figure_set());
    ASSERT_TRUE(succeeds(model));
    EXPECT_TRUE(has(model.warnings().at(0), "'root' and 'foot_r'"));
    expect_like_the_figure(*model);
}

TEST_F(ClipSet, FollowsOwnClipsAndEarlierSetsAndSurvivesAFile) {
    Rig rig = figure_rig();
    rig.clips.resize(3);
    const ModelPtr model = value_of(with_clips(value_of(with_clips(build(rig), figure_set(3, 4))), figure_set(4, 7)));
    ASSERT_EQ(model->clips().size(), 7u);
    EXPECT_EQ(value_of(model->find_clip("walk")), 4u);
    expect_like_the_figure(model);

    const ModelPtr loaded = value_of(read_model(value_of(write_model(*model))));
    EXPECT_EQ(loaded->fingerprint(), model->fingerprint());
    for (const Clip& clip : model->clips())
        EXPECT_TRUE(joints_at(loaded, clip.name, 0.3f) == joints_at(model, clip.name, 0.3f)) << clip.name;
}

TEST_F(ClipSet, ACastSharesItsKeysAndOneControllerAndRollsBack) {
    const ModelPtr set = figure_set();
    std::vector<ModelPtr> cast;
    std::vector<CloneId> clones;
    for (const float size : {1.0f, 1.5f}) {
        cast.push_back(value_of(with_clips(build(figure_body(size)), set)));
        const ControllerPtr rules = value_of(make_controller(cast.back(), {.root_motion = RootMotionDef{"root"}}));
        clones.push_back(value_of(world.spawn({.controller = rules, .clip = "walk"})));
    }
    const Snapshot start = world.save();
    run(30);
    const std::uint64_t hash = world.state_hash();
    const Mat3x4 foot = value_of(world.joint(clones[1], "foot_l"));
    EXPECT_TRUE(near(value_of(world.transform(clones[1])).position, {0, 0, 1.5f * 0.75f}, 1e-3f));

    world.pose();
    const auto frames = [](const ModelPtr& model) { return model->data().binding.set->clips[4].first_frame.get(); };
    EXPECT_TRUE(frames(cast[0]) != nullptr && frames(cast[0]) == frames(cast[1]));
    ASSERT_TRUE(succeeds(world.restore(start)));
    run(30);
    EXPECT_EQ(world.state_hash(), hash);
    EXPECT_EQ(value_of(world.joint(clones[1], "foot_l")), foot);
}

TEST_F(ClipSet, PosesPalettesAndMorphsAsOwnClipsDo) {
    Rig rig = figure_body();
    rig.morphs.insert(rig.morphs.begin(), {"frown"});
    for (const std::size_t working_bytes : {0, 1 << 20}) {
        const ModelPtr model = value_of(with_clips(build(rig), figure_set(), {.working_bytes = working_bytes}));
        const CloneId clone = value_of(world.spawn({.model = model, .clip = "punch"}));
        const CloneId own = spawn("punch");
        run(15);
        world.pose();
        EXPECT_NEAR(value_of(world.morph_weights(clone))[1], 1, 1e-3);
        for (std::size_t entry = 0; entry < model->palette_size(); ++entry)
            EXPECT_TRUE(near(value_of(world.palette(clone))[entry], value_of(world.palette(own))[entry], 1e-4f));
    }
}

TEST_F(ClipSet, WhatDoesNotFitIsNamed) {
    EXPECT_TRUE(fails_with(with_clips(build(random_rig(1)), figure_set()), "the model lacks 'root', 'hips', 'arm'"));
    EXPECT_TRUE(fails_with(with_clips(figure(), figure()), "is not a clip set"));
    EXPECT_TRUE(fails_with(with_clips(figure(), nullptr), "no clip set"));
    EXPECT_TRUE(
        fails_with(with_clips(value_of(in_convention(figure(), {.metres_per_unit = 0.01})), figure_set()), "units"));

    Rig rig = figure_body();
    rig.joints[7].parent = 0;
    EXPECT_TRUE(fails_with(with_clips(build(rig), figure_set()), "other parents for 'foot_l'"));
    rig = figure_body();
    for (Joint& joint : rig.joints) joint.rest.position = rotate(axis_angle(z_axis, quarter_turn), joint.rest.position);
    EXPECT_TRUE(fails_with(with_clips(build(rig), figure_set()), "need retargeting; see 'hips', 'arm'"));
}

TEST_F(ClipSet, TheStoredSetOfVersion2StillPlays) {
    const ModelPtr set = value_of(read_model(project_file("tests/fuzz/seeds/bunshin/clip_set.bunshin")));
    ASSERT_EQ(set->clips().size(), 7u);
    expect_like_the_figure(value_of(with_clips(build(figure_body()), set)));
}

}  // namespace
}  // namespace bunshin::test
