#pragma once

// The one pass over a kind's bullets: it steers, moves and ages them, and flags the few that need more.

#include <cstdint>
#include <span>

#include "base/trig.h"
#include "play/bullets/grids.h"
#include "play/bullets/state.h"

namespace bunshin::detail {

/// A BulletMotion for one length of step.
struct Steering {
    Steering() = default;
    Steering(const BulletMotion& motion, const std::optional<Vec3>& kind_target, float seconds);

    bool accelerates = false, turns = false, homes = false, throttles = false;
    Vec3 gain, axis, target;
    Mat3x4 turn;
    SinCos homing;
    float thrust = 0, min_speed = 0, max_speed = 0;
};

struct Flight {
    Steering steering;
    float seconds = 0, lifetime = 0;
    float trails_a_second = 0;
    Bounds field;
    /// Marks where the middle of a bullet's path must be for it to touch anything, unless it is faster than this.
    const Occupancy* occupancy = nullptr;
    float fast_squared = 0;
    const BulletBlock* flock_end = nullptr;  ///< How far it may read ahead.
};

/// One bit for each lane of a block.
struct FlightFlags {
    std::uint16_t close = 0, ending = 0, trailing = 0;
};

/// Writes flags for each block.
void fly(const Flight& flight, std::span<BulletBlock> blocks, FlightFlags* flags, Simd simd);
/// The plain twin, with the same bits.
void fly_plainly(const Flight& flight, std::span<BulletBlock> blocks, FlightFlags* flags);
/// The velocity that `fly` is going to give a bullet.
Vec3 steered_velocity(const Steering& steering, Vec3 position, Vec3 velocity);

}  // namespace bunshin::detail
