// Attachments, fractions, previous poses and levels of detail, as a draw list gets them.

#include <algorithm>

#include "bunshin/draw_list.h"
#include "bunshin/pose_schedule.h"
#include "bunshin/skin.h"
#include "play/ninja.h"
#include "support/figure.h"

namespace bunshin::test {
namespace {

const ModelPtr& sword_model() {
    static const ModelPtr model = value_of(Library().load(project_file("assets/sword.glb")));
    return model;
}

class Showing : public testing::TestWithParam<std::size_t> {
protected:
    /// Runners that each hold a sword, and reach with that hand.
    void SetUp() override {
        const ControllerPtr rules = value_of(
            make_controller(ninja_model(), {.root_motion = RootMotionDef{"root"},
                                            .goals = {{.name = "hand", .joint = "hand_r", .space = Space::model}}}));
        for (std::size_t i = 0; i < GetParam(); ++i) {
            const auto shift = static_cast<float>(i);
            ninjas.push_back(value_of(world.spawn({.controller = rules,
                                                   .transform = {{shift, 0, 0}},
                                                   .clip = "run_forward_root",
                                                   .start = 0.03 * shift})));
            swords.push_back(value_of(world.spawn({.model = sword_model()})));
            world.attach(swords.back(), ninjas.back(), "grip_r");
        }
        world.set_goals(ninjas, "hand", {std::vector<Vec3>(ninjas.size(), {-0.3f, 1.3f, 0.3f})});
        world.step(tick);
    }

    void draw(const DrawOptions& options = {}) {
        list.begin({.position = {0, 1, 200}});
        ASSERT_TRUE(succeeds(list.add(world, options)));
        list.finish();
        ASSERT_EQ(list.objects().size(), world.size());
        matrices.assign(list.palettes().begin(), list.palettes().end());
        for (const std::span<const Mat3x4> part : list.borrowed_palettes())
            matrices.insert(matrices.end(), part.begin(), part.end());
    }

    std::vector<Mat3x4> palette_at(std::uint32_t first) const {
        return {&matrices[first], &matrices[first] + ninja_model()->palette_size()};
    }

    /// The grip as the drawn skin has it.
    Mat3x4 drawn_grip(const DrawObject& ninja) const {
        std::uint32_t entry = 0;
        while (ninja_model()->palette_joint(entry) != value_of(ninja_model()->find_joint("hand_r"))) ++entry;
        World still;
        const CloneId rest = value_of(still.spawn({.model = ninja_model()}));
        still.pose();
        return ninja.transform * matrices[ninja.first_matrix + entry] * inverse(value_of(still.palette(rest))[entry]) *
               value_of(still.joint(rest, "grip_r"));
    }

    void expect_swords_in_hands() const {
        for (std::size_t i = 0; i < ninjas.size(); ++i) {
            EXPECT_TRUE(near(list.objects()[ninjas.size() + i].transform, drawn_grip(list.objects()[i]), 1e-4f)) << i;
        }
    }

    void expect_bounds_hold_the_skin() const {
        std::vector<Vec3> positions(ninja_model()->meshes()[0].positions.size());
        for (const std::size_t i : {std::size_t{0}, ninjas.size() - 1}) {
            const DrawObject& object = list.objects()[i];
            ASSERT_TRUE(succeeds(skin(*ninja_model(), 0, palette_at(object.first_matrix), {positions})));
            Bounds tight{transform_point(object.transform, positions[0]),
                         transform_point(object.transform, positions[0])};
            for (const Vec3 p : positions)
                tight = merge(tight, {transform_point(object.transform, p), transform_point(object.transform, p)});
            EXPECT_EQ(merge(object.bounds, tight), object.bounds);
            EXPECT_LT(length(object.bounds.max - object.bounds.min), 1.5f * length(tight.max - tight.min));
            EXPECT_EQ(value_of(world.bounds(ninjas[i])), object.bounds);
        }
    }

    World world;
    std::vector<CloneId> ninjas, swords;
    DrawList list;
    std::vector<Mat3x4> matrices;  ///< The list's own and the borrowed ones, end to end.
};

TEST_P(Showing, ASwordStaysInTheDrawnHandUnderASchedule) {
    PoseSchedule schedule;
    for (int turn = 0; turn < 10; ++turn) {
        world.step(tick);
        world.pose(schedule.due(world, {0, 0, 50}));
        draw();
        expect_swords_in_hands();
    }
    EXPECT_TRUE(near(value_of(world.matrix(swords[0])), value_of(world.joint(ninjas[0], "grip_r")), 1e-5f))
        << "the simulation has its own";
}

TEST_P(Showing, EveryLevelAndFractionHasSwordsAndBoundsRightInEitherMemory) {
    std::vector<Mat3x4> memory(world.palette_matrices() + 1);
    for (const PoseDetail detail : {PoseDetail::full, PoseDetail::medium, PoseDetail::low}) {
        for (const std::span<Mat3x4> into : {std::span<Mat3x4>(), std::span(memory), std::span(memory).subspan(1)}) {
            world.step(tick);
            PoseOptions options{.fraction = 0.25f, .detail = detail};
            if (!into.empty()) options.into = into;
            ASSERT_TRUE(succeeds(world.pose_with(options)));
            draw({.posed_into = into});
            EXPECT_EQ(list.palettes().empty(), !into.empty());
            EXPECT_EQ(list.objects()[0].transform, value_of(world.matrix(ninjas[0], 0.25f)));
            expect_swords_in_hands();
            expect_bounds_hold_the_skin();
        }
    }
}

TEST_P(Showing, AFractionLiesOnTheWayBetweenTwoTicks) {
    world.set_goals(ninjas, "hand", {.weights = std::vector<float>(ninjas.size())});
    world.pose();
    draw();
    const DrawObject before = list.objects()[0];
    const std::vector<Mat3x4> palette = palette_at(before.first_matrix);
    world.step(tick);
    ASSERT_TRUE(succeeds(world.pose_with({.fraction = 0})));
    draw();
    EXPECT_TRUE(near(list.objects()[0].transform, before.transform, 1e-6f));
    for (std::size_t i = 0; i < palette.size(); ++i)
        EXPECT_TRUE(near(palette_at(list.objects()[0].first_matrix)[i], palette[i], 1e-4f));
    EXPECT_TRUE(fails_with(world.pose_with({.fraction = 1.5f}), "fraction"));
}

TEST_P(Showing, LowerDetailRepeatsMatricesAndKeepsTheSkinClose) {
    world.set_goals(ninjas, "hand", {.weights = std::vector<float>(ninjas.size())});
    const auto skin_at = [&](const PoseOptions& options, std::size_t& distinct) {
        EXPECT_TRUE(succeeds(world.pose_with(options)));
        const std::span<const Mat3x4> palette = value_of(world.palette(ninjas[0]));
        distinct = std::ranges::count_if(
            palette, [&](const Mat3x4& each) { return &*std::ranges::find(palette, each) == &each; });
        std::vector<Vec3> positions(ninja_model()->meshes()[0].positions.size());
        skin(*ninja_model(), 0, palette, {positions});
        return positions;
    };
    std::size_t all = 0, fewer = 0, by_distance = 0;
    const std::vector<Vec3> full = skin_at({}, all), low = skin_at({.detail = PoseDetail::low}, fewer);
    EXPECT_LE(fewer + 6, all);
    for (std::size_t i = 0; i < full.size(); ++i) ASSERT_TRUE(near(low[i], full[i], 0.3f));
    EXPECT_EQ(skin_at({.full_detail_distance = 30, .viewer = {0, 0, 100}}, by_distance), low);
    EXPECT_EQ(skin_at({.full_detail_distance = 200, .viewer = {0, 0, 100}}, by_distance), full);
}

TEST_P(Showing, ThePreviousPoseIsTheLastOneShownEvenAcrossARollback) {
    std::vector<Mat3x4> memory(2 * world.palette_matrices());
    for (const int way : {0, 1, 2}) {
        const auto show = [&](std::size_t half) {
            PoseOptions options{.keep_previous = true};
            if (way == 2) options.into = std::span(memory).subspan(half * world.palette_matrices());
            ASSERT_TRUE(succeeds(world.pose_with(options)));
            draw({.borrow_palettes = way == 1, .posed_into = way == 2 ? memory : std::span<const Mat3x4>()});
        };
        const Snapshot snapshot = world.save();
        show(0);
        const std::vector<DrawObject> before(list.objects().begin(), list.objects().end());
        const std::vector<Mat3x4> palette = palette_at(before[0].first_matrix);
        world.restore(snapshot);
        world.step(tick);
        show(1);
        ASSERT_EQ(list.previous().size(), before.size());
        for (std::size_t i = 0; i < before.size(); ++i) EXPECT_EQ(list.previous()[i].transform, before[i].transform);
        EXPECT_EQ(palette_at(list.previous()[0].first_matrix), palette);
        EXPECT_NE(palette_at(list.objects()[0].first_matrix), palette);
        EXPECT_TRUE(way == 2 || std::ranges::equal(world.crowds()[0].previous_palette(0), palette));
    }
}

TEST_P(Showing, ACloneThatWasNotPosedOrWasTeleportedShowsNoMotionOfThatKind) {
    world.pose_with({.keep_previous = true});
    const Crowd& crowd = world.crowds()[0];
    const std::vector<Mat3x4> last(crowd.palettes().end() - ninja_model()->palette_stride(), crowd.palettes().end());
    const Mat3x4 place = crowd.matrix(0);
    world.step(tick);
    world.teleport(ninjas.back(), {{9, 9, 9}});
    world.pose_with({.clones = std::span(ninjas).last(1), .keep_previous = true});
    EXPECT_EQ(crowd.previous_matrix(0), place);
    EXPECT_EQ(crowd.previous_palette(0).data(), crowd.palettes().data());
    EXPECT_EQ(crowd.previous_matrix(ninjas.size() - 1), crowd.matrix(ninjas.size() - 1));
    EXPECT_EQ(crowd.previous_palette(ninjas.size() - 1)[3], last[3]);
}

TEST_P(Showing, BorrowedPalettesAreNumberedAfterThoseThatAreAddedLater) {
    world.pose();
    list.begin({.position = {0, 1, 200}});
    list.add(world, {.borrow_palettes = true});
    list.add(value_of(list.add_pose(sword_model(), value_of(world.palette(swords[0])))), {});
    list.finish();
    list.finish();
    EXPECT_EQ(list.objects()[0].first_matrix, sword_model()->palette_size());
    EXPECT_EQ(list.borrowed_palettes()[0].data(), world.crowds()[0].palettes().data());
    EXPECT_EQ(list.objects().back().first_matrix, 0u);
}

// A few clones go through one kernel, and more through the other.
INSTANTIATE_TEST_SUITE_P(Crowds, Showing, testing::Values(2, 23));

TEST(Attaching, CanLeaveOutTheScaleOfTheJoint) {
    Rig rig = figure_rig();
    rig.joints[4].rest.scale = {100, 100, 100};
    World world;
    const CloneId giant = value_of(world.spawn({.model = build(rig), .transform = {.scale = {2, 2, 2}}}));
    const CloneId sword = value_of(world.spawn({.model = sword_model()}));
    ASSERT_TRUE(succeeds(world.attach(sword, giant, "hand", {{0, 1, 0}}, {.joint_scale = false})));
    world.pose();
    const Mat3x4 wanted = to_matrix({position_of(value_of(world.joint(giant, "hand"))) + Vec3{0, 2, 0}, {}, {2, 2, 2}});
    EXPECT_TRUE(near(world.crowds()[1].matrix(0), wanted, 1e-4f));
    ASSERT_TRUE(succeeds(world.restore(world.save().to_bytes())));
    EXPECT_TRUE(near(value_of(world.matrix(sword)), wanted, 1e-4f));
}

}  // namespace
}  // namespace bunshin::test
