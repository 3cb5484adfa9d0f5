#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "bunshin/pose.h"
#include "model/model_data.h"
#include "pose/chain.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin::detail {
namespace {

using test::fails_with;

std::vector<ClipTracks> all_tracks(const Binding& binding) {
    std::vector<ClipTracks> clips;
    clips.reserve(binding.set->clips.size());
    for (std::uint32_t clip = 0; clip < binding.set->clips.size(); ++clip) clips.push_back(unpack(*binding.set, clip));
    return clips;
}

TEST(Pack, UnpackingAndPackingAgainGivesTheSameModel) {
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        const ModelPtr model = test::build(
            test::random_rig(seed, {.joints = 1 + seed * 3, .scaled = seed % 2 == 0, .sparse = seed % 3 == 0}));
        const ModelData& data = model->data();
        EXPECT_EQ(test::value_of(seal_model(data, *data.binding.rig, all_tracks(data.binding)))->fingerprint(),
                  model->fingerprint());
    }
}

TEST(Pack, ChannelsThatNeverMoveTakeNoFrames) {
    test::Rig rig = test::random_rig(1, {.joints = 40, .clips = 0});
    rig.clips = {{"held", 10}};
    for (std::uint32_t joint = 0; joint < 16; ++joint) {
        rig.clips[0].joints.push_back(
            {joint, std::vector<Transform>(300, {rig.joints[joint].rest.position, axis_angle({1, 0, 0}, 1)})});
    }
    EXPECT_EQ(test::build(rig)->clips()[0].bytes, 16 * sizeof(Quat));
}

TEST(Pack, RefusesWhatTheKernelsCouldNotTake) {
    const ModelPtr model = test::build(test::random_rig(3, {.sparse = true}));
    const auto packed = [&](const std::function<void(Skeleton&, ClipTracks&)>& damage) {
        Skeleton skeleton = *model->data().binding.rig;
        std::vector<ClipTracks> clips = all_tracks(model->data().binding);
        damage(skeleton, clips[0]);
        return seal_model(model->data(), skeleton, clips, {1 << 20});
    };
    EXPECT_TRUE(test::succeeds(packed([](auto&, auto&) {})));
    EXPECT_TRUE(fails_with(packed([](auto& skeleton, auto&) { skeleton.bones[2].parent = 2; }), "before its parent"));
    EXPECT_TRUE(fails_with(packed([](auto& skeleton, auto&) { skeleton.palette.back().bone = 99; }), "wrong bone"));
    EXPECT_TRUE(fails_with(packed([](auto&, auto& clip) { clip.rotations[0].frames[1] = {}; }), "key is damaged"));
    EXPECT_TRUE(fails_with(packed([](auto&, auto& clip) { ++clip.frame_count; }), "number of frames"));
    EXPECT_TRUE(fails_with(packed([](auto&, auto& clip) { clip.rotations[0].bone = 99; }), "does not exist"));
    EXPECT_TRUE(fails_with(packed([](auto&, auto& clip) { clip.sparse.push_back(clip.sparse[0]); }), "two tracks"));
    EXPECT_TRUE(fails_with(packed([](auto&, auto& clip) { clip.sparse[0].values[0] = NAN; }), "not finite"));
    EXPECT_TRUE(fails_with(packed([](auto&, auto& clip) { clip = {.frame_count = 4000000000}; }), "limit of 1048576"));
}

TEST(MakeModel, RefusesADamagedMeshByName) {
    test::Rig rig = test::random_rig(3);
    rig.meshes = {test::random_mesh(1, 9, 24, 2)};
    const ModelPtr model = test::build(rig);
    const auto made = [&](const std::function<void(Mesh&)>& damage) {
        ModelData data = model->data();
        damage(data.meshes[0]);
        return seal_model(data);
    };
    EXPECT_TRUE(fails_with(made([](Mesh& mesh) { mesh.indices[0] = 9; }), "mesh 'mesh': its triangles"));
    EXPECT_TRUE(fails_with(made([](Mesh& mesh) { mesh.entries[3] = 24; }), "skin weights"));
    EXPECT_TRUE(fails_with(made([](Mesh& mesh) { mesh.positions[1].y = INFINITY; }), "not finite"));
    EXPECT_TRUE(fails_with(made([](Mesh& mesh) { mesh.parts[0].material = 1; }), "parts"));
}

TEST(Model, FindsNamesAndSaysWhatExists) {
    const ModelPtr model = test::build(test::random_rig(3));
    EXPECT_EQ(test::value_of(model->find_joint("joint7")), 7u);
    EXPECT_TRUE(
        fails_with(model->find_clip("run"), "no clip named 'run' in 'rig'; it has 'clip0', 'clip1' and 'clip2'"));
}

TEST(PoseFunctions, GiveThePaletteOfTheKernels) {
    const ModelPtr model = test::build(test::random_rig(3, {.scaled = true}));
    const Binding& binding = model->data().binding;
    std::vector<Transform> locals(24);
    std::vector<Mat3x4> matrices(24);
    std::vector<Mat3x4> palette(24);
    ASSERT_TRUE(test::succeeds(sample(*model, 1, 0.3f, locals)));
    ASSERT_TRUE(test::succeeds(to_model_space(*model, locals, matrices)));
    ASSERT_TRUE(test::succeeds(to_palette(*model, matrices, palette)));

    const Sample moment{1, 0.3f};
    for (std::uint32_t bone = 0; bone < 24; ++bone) {
        const Mat3x4 want =
            bone_matrix(binding, {.base = {&moment, 1}}, bone) * binding.rig->palette[bone].inverse_bind;
        EXPECT_TRUE(test::near(palette[bone], want, 1e-5f));
    }
    EXPECT_TRUE(fails_with(sample(*model, 3, 0, locals), "no clip 3"));
    EXPECT_TRUE(fails_with(to_palette(*model, matrices, {palette.data(), 2}), "needs 24 palette entries, not 2"));
}

}  // namespace
}  // namespace bunshin::detail
