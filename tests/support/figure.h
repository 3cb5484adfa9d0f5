#pragma once

// A small humanoid with clips whose values are easy to work out, and short ways to ask a World about it.

#include <string>
#include <vector>

#include "bunshin/world.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin::test {

inline constexpr double tick = 1.0 / 60;
inline constexpr float quarter_turn = 1.57079633f;
inline constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

/// Joints: root; hips 1 m up; spine, head; arm, forearm and hand along +X, 0.3 m apart; foot_l and foot_r.
/// Materials "skin" and "cloth", meshes "body" and "hat", and the morph "smile".
///
///     slide   1 s    root goes from x = 0 to 1, so its place shows the clock
///     stand   held   the stored pose
///     crouch  held   hips 0.5 m up
///     punch   0.5 s  the arm swings a quarter turn to +Z and back; the smile comes and goes
///     walk    1 s    1.5 m/s; the left foot lands at 0 and the right at 0.5
///     run     1.2 s  4 m/s; two cycles, the right foot first
///     turn    1 s    a quarter circle of radius 1 to the left
Rig figure_rig();
const ModelPtr& figure();

/// The footfalls of walk and run, as events "left" and "right".
std::vector<EventDef> footstep_events();

class WorldTest : public testing::Test {
protected:
    CloneId spawn(Ref clip = {}) { return value_of(world.spawn({.model = figure(), .clip = clip})); }
    CloneId spawn_with(const ControllerDef& def, Ref clip = {}) {
        return value_of(world.spawn({.controller = value_of(make_controller(figure(), def)), .clip = clip}));
    }
    Vec3 place(CloneId clone, Ref joint, const JointQuery& query = {}) const {
        return position_of(value_of(world.joint(clone, joint, query)));
    }
    Track track(CloneId clone, std::uint32_t number = 0) const { return value_of(world.track(clone, number)); }
    /// Takes some steps, and gives the names of their events.
    std::vector<std::string> run(int steps, double seconds = tick);

    World world;
};

}  // namespace bunshin::test
