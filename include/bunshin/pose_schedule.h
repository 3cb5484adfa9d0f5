#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bunshin/world.h"

namespace bunshin {

struct PoseRates {
    /// Clones nearer than this are posed on every frame; up to twice as far, on every second; up to four times
    /// as far, on every fourth; and so on.
    float full_rate_distance = 20;
    /// The most frames from one pose of a clone to the next, rounded down to a power of two.
    std::uint32_t longest_interval = 8;
};

/// Picks the clones to pose in a frame, so that distant ones cost less: `world.pose(schedule.due(world, eye))`.
/// It only reads the world, so it cannot change a game. Keep one for each world, and use it on one thread at a time.
class PoseSchedule {
public:
    explicit PoseSchedule(const PoseRates& rates = {}) : rates_(rates) {}

    /// Call it once a frame. Clones at one distance take turns, so that frames cost the same; one that has no pose is
    /// always due. The span lasts until the next call.
    std::span<const CloneId> due(const World& world, Vec3 viewer);

private:
    PoseRates rates_;
    std::uint32_t frame_ = 0;
    std::vector<CloneId> due_;
};

}  // namespace bunshin
