#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "bunshin/world.h"

namespace bunshin {

/// The ground below or above a point. Where there is none, give a height far below.
struct GroundSample {
    float height = 0;      ///< Along the up axis of the model's Convention.
    Vec3 normal{0, 1, 0};  ///< Of any length. One that does not point up counts as level.
};

/// Puts the feet of clones that have ControllerDef::feet on the ground: it moves the pelvis, lays each foot on the
/// slope, and holds it while it is planted. All of that is only shown. Once a frame, after moving the clones:
///
///     for (const Vec3 point : *planter.probe(world, seconds)) ground.push_back(my_ground_at(point));
///     planter.plant(world, ground);
///     world.pose();
///
/// A clone that is not probed keeps its last correction. A warm frame allocates nothing.
class FootPlanter {
public:
    FootPlanter();
    FootPlanter(FootPlanter&& other) noexcept;
    FootPlanter& operator=(FootPlanter&& other) noexcept;
    ~FootPlanter();

    /// Points in the world at which it needs to know the ground: a heel and a toe for each foot. They last until the
    /// next `probe`. `seconds` have passed since the last frame, and `fraction` is the one that you will pose at.
    Result<std::span<const Vec3>> probe(World& world, double seconds, float fraction = 1);
    /// The same for only these clones.
    Result<std::span<const Vec3>> probe(World& world, std::span<const CloneId> clones, double seconds,
                                        float fraction = 1);

    /// Takes one sample for each point of the last `probe`, which must have been of this world.
    Status plant(World& world, std::span<const GroundSample> ground);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace bunshin
