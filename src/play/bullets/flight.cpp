#include "play/bullets/flight.h"

#include <algorithm>
#include <cmath>

namespace bunshin::detail {
namespace {

using Floats = float;
using Vectors = Vec3;

template <class T>
T all(T value) {
    return value;
}
float root(float value) { return std::sqrt(value); }
float choose(bool mask, float yes, float no) { return mask ? yes : no; }
Vectors plus(const Vectors& a, const Vectors& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vectors minus(const Vectors& a, const Vectors& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

#include "play/bullets/steer-inl.h"

}  // namespace

Steering::Steering(const BulletMotion& motion, const std::optional<Vec3>& kind_target, float seconds)
    : accelerates(motion.acceleration != Vec3{}),
      turns(motion.turn != 0),
      homes(motion.homing != 0 && kind_target),
      throttles(motion.thrust != 0 || motion.min_speed != 0 || motion.max_speed != BulletMotion{}.max_speed),
      gain(motion.acceleration * seconds),
      axis(motion.axis),
      target(kind_target.value_or(Vec3{})),
      turn(to_matrix({.rotation = axis_angle(motion.axis, motion.turn * seconds)})),
      homing(sin_cos(std::min(motion.homing * seconds, pi))),
      thrust(motion.thrust * seconds),
      min_speed(motion.min_speed),
      max_speed(motion.max_speed) {}

Vec3 steered_velocity(const Steering& steering, Vec3 position, Vec3 velocity) {
    return steer(steering, position, velocity);
}

void fly_plainly(const Flight& flight, std::span<BulletBlock> blocks, FlightFlags* flags) {
    for (BulletBlock& block : blocks) {
        FlightFlags own;
        for (std::size_t lane = 0; lane < bullets_a_block; ++lane) {
            const Vec3 start = block.position(lane);
            const Vec3 velocity = steer(flight.steering, start, block.velocity(lane));
            const Vec3 end = plus(start, times(velocity, flight.seconds));
            const float age = block.age[lane] + flight.seconds;
            const Vec3 middle = plus(start, times(velocity, flight.seconds / 2));
            const int bit = 1 << lane;
            if (inner(velocity, velocity) > flight.fast_squared || flight.occupancy->marked(middle)) own.close |= bit;
            if (age >= flight.lifetime || !contains(flight.field, end)) own.ending |= bit;
            const float rate = flight.trails_a_second;
            if (rate > 0 && std::floor(age * rate) > block.age[lane] * rate) own.trailing |= bit;
            block.set(lane, end, velocity, age);
        }
        *flags++ = own;
    }
}

}  // namespace bunshin::detail
