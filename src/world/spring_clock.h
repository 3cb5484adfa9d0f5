#pragma once

// From the time that has passed since a clone was last posed to its springs' steps.

#include <algorithm>

#include "base/inline_math.h"
#include "world/world_data.h"

namespace bunshin::detail {

/// Springs that have not been posed for longer have been asleep, and wake at rest as they hung.
inline constexpr float most_spring_steps = 16;

/// Fills in all but the pointers, and brings the clock to that time of the world.
BUNSHIN_INLINE void run_spring_clock(SpringClock& clock, double time, float time_scale, Vec3 wind, SpringRun& run) {
    constexpr float slack = 1e-3f;
    auto steps = static_cast<float>(std::min((time - clock.time) * time_scale * spring_rate, 1e9));
    run.start = SpringRun::running;
    if (clock.start != SpringClock::running || !(steps > -slack && steps <= most_spring_steps)) [[unlikely]] {
        run.start = clock.start == SpringClock::forgotten ? SpringRun::forgotten : SpringRun::carried_to_rest;
        steps = clock.phase = 0;
    } else if (steps < slack) {
        run.start = SpringRun::carried;
        steps = 0;
    }
    const float total = clock.phase + steps;
    run.whole_steps = static_cast<float>(static_cast<int>(std::max(total - slack, 0.0f)));
    run.moment_step = run.whole_steps > 0 ? 1 / steps : 0;
    run.first_moment = (1 - clock.phase) * run.moment_step;
    run.last_part = total - run.whole_steps < 1 - slack ? total - run.whole_steps : 1;
    run.wind = inlined::add(wind, clock.wind);
    run.weight = clock.weight;
    clock.time = time;
    clock.phase = run.last_part < 1 ? run.last_part : 0;
    clock.start = clock.weight > 0 ? SpringClock::running : SpringClock::forgotten;
}

/// Before a teleport. To the springs of the clone and of all that rides on it, they were always at the new place.
void teleport_springs(WorldData& world, const CloneView& clone, const Transform& to);

}  // namespace bunshin::detail
