#include "pose/palettes.h"

#include <gtest/gtest.h>

#include <deque>

#include "model/model_data.h"
#include "pose/chain.h"
#include "pose/query.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin::detail {
namespace {

using test::near;
using test::Random;

/// Random recipes, and the memory that they point at.
class Recipes {
public:
    /// Each clone is a plain pair of clips, unless `varied`.
    Recipes(const Binding& binding, std::uint64_t seed, std::size_t count, bool varied)
        : binding_(binding), random_(seed) {
        for (std::size_t clone = 0; clone < count; ++clone) {
            Recipe recipe{.base = blend(varied ? 4 : 2)};
            if (varied && random_.below(2) == 0) recipe.layers = layers();
            if (varied && random_.below(3) == 0) recipe.edits = edits(seed % 3 == 0);
            recipe.scales = std::ranges::any_of(recipe.edits, &BoneEdit::sets_scale);
            list_.push_back(recipe);
        }
    }

    std::span<const Recipe> list() const { return list_; }

private:
    Sample sample(float weight) {
        const std::uint32_t clip = random_.below(binding_.set->rest_clip() + 1);
        const float share = random_.below(8) == 0 ? 1 : random_.unit();
        return {clip, share * binding_.set->clips[clip].duration, weight};
    }

    std::span<const Sample> blend(std::uint32_t most) {
        std::vector<Sample>& samples = samples_.emplace_back();
        float left = 1;
        for (std::uint32_t count = 1 + random_.below(most); count > 0; --count) {
            samples.push_back(sample(count == 1 ? left : left * random_.between(0.1f, 0.9f)));
            left -= samples.back().weight;
        }
        return samples;
    }

    std::span<const PoseLayer> layers() {
        std::vector<PoseLayer>& made = layers_.emplace_back(1 + random_.below(3));
        for (PoseLayer& layer : made) {
            layer = {blend(3), random_.unit(), nullptr, random_.below(2) == 0, sample(1)};
            if (random_.below(3) == 0) continue;
            std::vector<float> bones(binding_.set->lanes.size());
            for (float& share : bones) share = static_cast<float>(random_.below(3)) / 2;
            layer.mask = &masks_.emplace_back(make_mask(binding_, bones, {}));
        }
        return made;
    }

    std::span<const BoneEdit> edits(bool may_scale) {
        std::vector<BoneEdit>& made = edits_.emplace_back();
        for (std::uint32_t bone = random_.below(9); bone < binding_.set->lanes.size(); bone += 1 + random_.below(9)) {
            made.push_back({bone,
                            random_.below(2) == 0,
                            random_.below(2) == 0,
                            may_scale && random_.below(2) == 0,
                            {random_.vector(0.3f), random_.rotation(), Vec3{1, 1, 1} + random_.vector(0.2f)}});
        }
        return made;
    }

    const Binding& binding_;
    Random random_;
    std::deque<std::vector<Sample>> samples_;
    std::deque<std::vector<PoseLayer>> layers_;
    std::deque<std::vector<BoneEdit>> edits_;
    std::deque<Mask> masks_;
    std::vector<Recipe> list_;
};

AlignedVector<Mat3x4> pose(const Binding& binding, std::span<const Recipe> recipes, Simd simd, bool streaming = false) {
    AlignedVector<Mat3x4> matrices(recipes.size() * binding.rig->palette_stride(), Mat3x4{{}});
    std::vector<Mat3x4*> palettes;
    palettes.reserve(recipes.size());
    for (std::size_t clone = 0; clone < recipes.size(); ++clone)
        palettes.push_back(&matrices[clone * binding.rig->palette_stride()]);
    PoseScratch scratch;
    pose_palettes({&binding, recipes, palettes, streaming, best_simd(simd), streaming}, scratch);
    finish_streaming();
    return matrices;
}

void expect_kernels_match_the_twin(const Binding& binding, std::span<const Recipe> recipes) {
    const AlignedVector<Mat3x4> twin = pose(binding, recipes, Simd::scalar);
    const AlignedVector<Mat3x4> widest = pose(binding, recipes, Simd::avx512);
    for (std::size_t i = 0; i < twin.size(); ++i) {
        ASSERT_TRUE(near(widest[i], twin[i], 3e-5f)) << "matrix " << i << " of " << recipes.size() << " clones";
    }
    EXPECT_TRUE(pose(binding, recipes, Simd::avx512, true) == widest);
    EXPECT_TRUE(pose(binding, recipes, Simd::avx2) == widest);
}

struct Case {
    const char* name;
    test::RandomRigOptions rig;
    bool varied;
};

class Kernels : public testing::TestWithParam<Case> {};

TEST_P(Kernels, MatchTheScalarTwinAndEachOther) {
    std::uint64_t seed = 0;
    for (const std::uint32_t joints : {1, 2, 17, 45, 80}) {
        test::RandomRigOptions options = GetParam().rig;
        options.joints = joints;
        const ModelPtr model = test::build(test::random_rig(joints, options));
        const Binding& binding = model->data().binding;
        ASSERT_EQ(binding.rigid, !options.scaled);
        for (const std::size_t clones : {1, 5, 6, 16, 35, 43}) {
            expect_kernels_match_the_twin(binding, Recipes(binding, ++seed, clones, GetParam().varied).list());
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Rigs, Kernels,
                         testing::Values(Case{"RigidPairs", {}, false}, Case{"ScaledPairs", {.scaled = true}, false},
                                         Case{"SparsePairs", {.sparse = true}, false}, Case{"RigidLayers", {}, true},
                                         Case{"Everything", {.scaled = true, .sparse = true}, true}),
                         [](const auto& each) { return each.param.name; });

TEST(Palettes, SkipBonesThatNoEntryNeedsAndRepeatThoseWithSeveral) {
    const ModelPtr model = test::build(test::random_rig(5, {.joints = 60, .scaled = true}));
    const Binding& whole = model->data().binding;
    Skeleton skeleton{whole.rig->bones, {}};
    Random random(5);
    for (const std::uint32_t bone : {3, 3, 20, 41, 41, 41, 42}) {
        skeleton.palette.push_back({bone, to_matrix({random.vector(1), random.rotation(), random.vector(2)})});
    }
    std::vector<ClipTracks> clips;
    clips.reserve(whole.set->clips.size());
    for (std::uint32_t clip = 0; clip < whole.set->clips.size(); ++clip) clips.push_back(unpack(*whole.set, clip));
    const Binding part = test::value_of(seal_model(model->data(), skeleton, clips))->data().binding;

    EXPECT_LT(part.steps[0].size(), 30u);
    for (const std::size_t clones : {2, 20}) expect_kernels_match_the_twin(part, Recipes(part, 3, clones, true).list());
}

TEST(Palettes, StayRightDownAChainOfOpposedBlends) {
    for (const std::uint32_t depth : {48, 400}) {
        test::Rig rig;
        rig.clips = {{"left"}, {"right"}};
        for (std::uint32_t joint = 0; joint < depth; ++joint) {
            rig.joints.push_back({"", joint - 1, {.position = {0, 0.001f, 0}}});
            rig.clips[0].joints.push_back({joint, {{{0, 0.001f, 0}, axis_angle({0, 1, 0}, 1.57f)}}});
            rig.clips[1].joints.push_back({joint, {{{0, 0.001f, 0}, axis_angle({0, 1, 0}, -1.57f)}}});
        }
        const ModelPtr model = test::build(rig);
        const Sample halves[] = {{0, 0, 0.5f}, {1, 0, 0.5f}};
        expect_kernels_match_the_twin(model->data().binding, std::vector<Recipe>(16, {.base = halves}));
    }
}

TEST(Query, OneChainHasTheBitsOfTheWholePose) {
    test::Rig rig = test::random_rig(8, {.joints = 150, .scaled = true, .sparse = true});
    for (std::uint32_t joint = 50; joint < 150; ++joint) rig.joints[joint].parent = joint - 1;
    const ModelPtr model = test::build(rig);
    const Binding& binding = model->data().binding;
    const Recipes recipes(binding, 3, 4, true);
    std::vector<Mat3x4> whole(150);
    for (const Recipe& recipe : recipes.list()) {
        Chains(binding, recipe).all(whole);
        for (std::uint32_t bone = 0; bone < 150; bone += 7) EXPECT_EQ(bone_matrix(binding, recipe, bone), whole[bone]);
    }
}

TEST(Query, InterpolatesFramesAndKeepsSteps) {
    test::Rig rig{.joints = {{"a"}, {"b", 0}}};
    rig.clips = {{"clip",
                  2,
                  {{0, {{{0, 0, 0}, {}}, {{4, 0, 0}, axis_angle({0, 0, 1}, 1)}}}},
                  {{Channel::translation, 1, {1, 1}, {0, 1, 0, 0, 5, 0}}}}};
    const ModelPtr model = test::build(rig);
    const Binding& binding = model->data().binding;

    EXPECT_TRUE(near(sample_bone(binding, 0, 0.5f, 0).position, {1, 0, 0}, 1e-4f));
    EXPECT_TRUE(near(sample_bone(binding, 0, 1, 0).rotation, axis_angle({0, 0, 1}, 0.5f), 3e-5f));
    EXPECT_TRUE(near(sample_bone(binding, 0, 2, 0).position, {4, 0, 0}, 1e-4f));
    EXPECT_EQ(sample_bone(binding, 0, 0.9999f, 1).position, (Vec3{0, 1, 0}));
    EXPECT_EQ(sample_bone(binding, 0, 1, 1).position, (Vec3{0, 5, 0}));
}

TEST(Query, ConvertsBetweenAJointAndItsBone) {
    Random random(2);
    const JointPlacement placement{.before = {random.vector(1), random.rotation(), {100, 100, 100}},
                                   .after = random.rotation(),
                                   .scale_factor = {2, 3, 4}};
    const Transform joint{random.vector(0.01f), random.rotation(), random.vector(2)};
    const Transform bone = to_bone_local(placement, joint);
    EXPECT_TRUE(near(bone.position, transform_point(to_matrix(placement.before), joint.position), 1e-5f));
    EXPECT_TRUE(near(to_matrix(to_joint_local(placement, bone)), to_matrix(joint), 1e-5f));
}

}  // namespace
}  // namespace bunshin::detail
