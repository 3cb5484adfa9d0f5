// Patterns that are being fired.

#include <algorithm>

#include "base/finite.h"
#include "bunshin/world.h"
#include "play/bullets/bullets_data.h"

namespace bunshin::detail {
namespace {

/// So that rounding does not put off, by a whole step, a burst that is due at the end of one.
constexpr float burst_slack = 1e-5f;

/// From -1 to 1, by SplitMix64.
float next_jitter(std::uint64_t& state) {
    std::uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return static_cast<float>(bits >> 40) * 0x1p-23f - 1;
}

/// Of one bullet in a burst, from the burst's direction.
float angle_in_burst(const BulletPattern& pattern, std::uint32_t index) {
    if (pattern.shape == PatternShape::ring) return 2 * pi * index / pattern.count;
    return pattern.count == 1 ? 0 : pattern.spread * (static_cast<float>(index) / (pattern.count - 1) - 0.5f);
}

void fire_burst(BulletsData& data, const Emitter& emitter, const Mat3x4& mount) {
    const BulletPattern& pattern = data.rules().patterns[emitter.pattern];
    const std::uint32_t kind = data.rules().pattern_kinds[emitter.pattern];
    BulletState& state = data.state;
    const Vec3 muzzle = transform_point(mount, emitter.position);
    Vec3 direction = normalize(transform_vector(mount, emitter.direction));
    if (const std::optional<Vec3>& target = state.flocks[kind].target; pattern.aimed && target && *target != muzzle) {
        direction = normalize(*target - muzzle);
    }
    const float burst_angle = pattern.angle + pattern.spin * emitter.bursts_done;
    const float burst_speed = pattern.speed + pattern.speed_step * emitter.bursts_done;
    if (!data.full()) state.make_room_to_add(kind, std::min(pattern.count, data.options.limit - state.size));
    std::uint32_t fired = 0;
    for (; fired < pattern.count && !data.full(); ++fired) {
        const float stray = pattern.angle_jitter * next_jitter(state.random);
        const float speed = burst_speed + pattern.speed_jitter * next_jitter(state.random);
        const Vec3 heading =
            rotate(axis_angle(pattern.axis, burst_angle + angle_in_burst(pattern, fired) + stray), direction);
        state.add(kind, muzzle + heading * pattern.offset, heading * speed, 0, data.rules().kinds[kind].durability,
                  emitter.source);
    }
    data.refused += pattern.count - fired;
}

/// False once it has finished.
bool run_emitter(BulletsData& data, Emitter& emitter, float seconds, const World* world) {
    const BulletPattern& pattern = data.rules().patterns[emitter.pattern];
    const bool mounted = emitter.joint != no_index;
    if (mounted && (world == nullptr || !world->alive(emitter.source.owner))) return false;
    if (emitter.bursts_done > 0) emitter.wait -= seconds;
    if (emitter.wait > burst_slack) return true;
    const Result<Mat3x4> mount = mounted ? world->joint(emitter.source.owner, emitter.joint) : Mat3x4{};
    if (!mount || !(length(transform_point(*mount, emitter.position)) < farthest_bullet) || !is_finite(*mount))
        return false;
    for (; emitter.bursts_done < pattern.bursts && emitter.wait <= burst_slack; ++emitter.bursts_done) {
        fire_burst(data, emitter, *mount);
        emitter.wait += pattern.interval;
    }
    return emitter.bursts_done < pattern.bursts;
}

}  // namespace

void fire_from(BulletsData& data, const Bullet& bullet, std::uint32_t pattern) {
    if (pattern == no_index) return;
    if (data.full_of_patterns()) {
        ++data.refused;
        return;
    }
    const Vec3 heading = normalize(bullet.velocity);
    data.state.emitters.push_back(
        {pattern, no_index, bullet.position, heading == Vec3{} ? Vec3{0, 0, 1} : heading, bullet.source});
}

void run_emitters(BulletsData& data, float seconds, const World* world) {
    const auto bursts = [&](const Emitter& emitter) { return data.rules().patterns[emitter.pattern].bursts; };
    // They are removed afterwards, so that running out of memory leaves each in the list once.
    for (Emitter& emitter : data.state.emitters) {
        if (!run_emitter(data, emitter, seconds, world)) emitter.bursts_done = bursts(emitter);
    }
    std::erase_if(data.state.emitters, [&](const Emitter& emitter) { return emitter.bursts_done == bursts(emitter); });
}

}  // namespace bunshin::detail
