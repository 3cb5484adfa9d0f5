// Hits on bones that are where none of the clips has them.

#include "bunshin/hits.h"
#include "bunshin/ragdoll.h"
#include "support/figure.h"

namespace bunshin::test {
namespace {

class StrayingHits : public WorldTest {
protected:
    /// Whether a fist at that point hits the clone's head.
    bool hit_at(CloneId clone, Vec3 point) {
        Hits hits;
        const VolumeDef head{.name = "head", .joint = "head"}, fist{.name = "fist", .kind = VolumeKind::attack};
        hits.add(world, {clone, value_of(make_hit_rig(figure(), {{head}}))});
        const CloneId attacker = value_of(world.spawn({.model = figure(), .transform = {point}}));
        hits.add(world, {attacker, value_of(make_hit_rig(figure(), {{fist}}))});
        hits.detect(world);
        return !hits.hits().empty();
    }
};

TEST_F(StrayingHits, ARagdollIsHitWhereItLiesAndWhileItGetsUp) {
    const CloneId clone = spawn_with({.ragdolls = {{"body", {"hips"}}}}, "stand");
    const BodyPose far_away{{40, 1, 0}};
    ASSERT_TRUE(succeeds(drive_ragdolls(world, {&clone, 1}, 0, {&far_away, 1})));
    EXPECT_TRUE(hit_at(clone, {40, 1.75f, 0}));
    EXPECT_FALSE(hit_at(clone, {0, 1.75f, 0}));

    ASSERT_TRUE(succeeds(release_ragdolls(world, {&clone, 1}, 1)));
    run(30);
    EXPECT_TRUE(hit_at(clone, {20, 1.75f, 0}));
    EXPECT_FALSE(hit_at(clone, {0, 1.75f, 0}));
}

}  // namespace
}  // namespace bunshin::test
