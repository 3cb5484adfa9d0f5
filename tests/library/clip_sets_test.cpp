#include "bunshin/clip_set.h"
#include "bunshin/convert.h"
#include "bunshin/library.h"
#include "model/model_data.h"
#include "support/figure.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

TEST(ClipSets, ALibrarySharesAStoredSetAndItPlaysAsItsSourceDoes) {
    const TempFolder folder;
    const std::filesystem::path source = project_file("assets/boss.glb"), set = folder.path() / "set.bunshin";
    ASSERT_TRUE(succeeds(convert(source, set, {.bake = {.clips_only = true}})));
    EXPECT_TRUE(fails_with(convert(source, folder.path() / "set.glb", {.bake = {.clips_only = true}}), ".bunshin"));

    Library library;
    EXPECT_TRUE(value_of(library.load(set))->meshes().empty());
    EXPECT_TRUE(fails_with(library.load(source, {.clip_sets = {source}}), "--clips-only"));
    const ModelPtr plain = value_of(library.load(source)), once = value_of(library.load(source, {.clip_sets = {set}}));
    const ModelPtr twice = value_of(library.load(source, {.clip_sets = {set, set}}));
    EXPECT_EQ(once->data().clip_sets[0], twice->data().clip_sets[1]);

    const auto count = static_cast<std::uint32_t>(plain->clips().size());
    ASSERT_EQ(twice->clips().size(), 3 * count);
    const float size = length(plain->bounds().max - plain->bounds().min);
    for (std::uint32_t clip = 0; clip < 3 * count; ++clip)
        EXPECT_LT(farthest_apart(*plain, clip % count, *twice, clip, 0.2f), 2e-4f * size) << clip;
}

TEST(ClipSets, MoveJointsThatTheModelsBakeFoldedAway) {
    const TempFolder folder;
    Rig rig = figure_rig();
    rig.meshes = {random_mesh(2, 6, 1, 1)};
    rig.meshes[0].entries.assign(6, 6);  // on the hand alone
    ASSERT_TRUE(succeeds(convert(*build(rig), folder.path() / "moves.glb")));
    rig.clips.clear();
    ASSERT_TRUE(succeeds(convert(*build(rig), folder.path() / "body.glb")));

    Library library;
    const ModelPtr body = value_of(library.load(folder.path() / "body.glb"));
    ASSERT_FALSE(body->data().placements[value_of(body->find_joint("root"))].movable);
    const ModelPtr set = value_of(library.load(folder.path() / "moves.glb", {.bake = {.clips_only = true}}));
    const ModelPtr model = value_of(with_clips(body, set)),
                   wanted = value_of(library.load(folder.path() / "moves.glb"));
    for (std::uint32_t clip = 0; clip < wanted->clips().size(); ++clip)
        EXPECT_LT(farthest_apart(*wanted, clip, *model, clip, 0.2f), 1e-3f) << clip;

    World world;
    const ControllerPtr rules = value_of(make_controller(model, {.root_motion = RootMotionDef{"root"}}));
    const CloneId clone = value_of(world.spawn({.controller = rules, .clip = "walk"}));
    world.step(0.5);
    EXPECT_TRUE(near(value_of(world.transform(clone)).position, {0, 0, 0.75f}, 1e-3f));
}

}  // namespace
}  // namespace bunshin::test
