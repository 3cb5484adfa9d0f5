#pragma once

// The game frame of docs/performance.md.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "bench/workload.h"

namespace bunshin::bench {

struct GameJoints {
    std::string root, spine, head;
    std::array<std::string, 2> feet;
};

/// From "ROOT,SPINE,HEAD,FOOT,FOOT". Throws cli::UsageError unless there are five.
GameJoints read_game_joints(std::string_view list);

/// A layer from the spine up, root motion, and the goals "foot_0", "foot_1" and "look".
ControllerDef game_controller(const GameJoints& joints);

/// Clones at their own places and headings, each with a blend of two clips and a third on the layer.
std::vector<CloneId> spawn_game_crowd(World& world, const ControllerPtr& controller, std::size_t count);

/// One frame's goals for a crowd, in the world.
struct GameGoals {
    std::array<std::vector<Vec3>, 2> ankles, poles;
    std::vector<Vec3> looks;
};

void set_game_goals(World& world, std::span<const CloneId> clones, const GameGoals& goals);

/// Works out the goals, which is the game's own work and is not timed. It runs a crowd of its own, a step ahead.
class GameDirector {
public:
    GameDirector(const ControllerPtr& controller, const GameJoints& joints, std::size_t count);

    /// The next frame's: the animated ankles lifted, poles in front of the knees, and something to look at.
    const GameGoals& next();

private:
    World world_;
    std::vector<CloneId> clones_;
    std::vector<std::uint32_t> joints_;  ///< Each leg's ankle, knee and hip; then the head.
    GameGoals goals_;
};

}  // namespace bunshin::bench
