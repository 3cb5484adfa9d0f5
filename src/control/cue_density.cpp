#include "control/cue_density.h"

#include <algorithm>

#include "control/controller_data.h"

namespace bunshin::detail {
namespace {

constexpr double windows_a_lap = 8;
/// Windows are taken to be this much wider, for rounding.
constexpr double window_margin = 1.001;

/// The cues are in order, and repeat after `period`.
void count_cues(std::span<const Cue> cues, double period, CueDensity& density) {
    const std::size_t count = cues.size();
    const auto position = [&](std::size_t i) {
        return i < count ? cues[i].position : cues[i - count].position + period;
    };
    for (std::size_t first = 0, end = 0; first < count; ++first) {
        while (end < first + count && position(end) <= position(first) + density.window * window_margin) ++end;
        density.burst = std::max(density.burst, static_cast<std::uint32_t>(end - first));
    }
    density.lap = std::max(density.lap, static_cast<std::uint32_t>(count));
}

CueDensity density_of(const Motion& motion, double length) {
    CueDensity density{.window = length / windows_a_lap};
    if (!motion.space) {
        count_cues(motion.cues, length, density);
        count_cues(motion.ping_pong_cues, 2 * length, density);
        density.windows_a_second = length > 0 ? 1 / density.window : 0;
        return density;
    }
    for (const SpaceMember& member : motion.space->members) {
        count_cues(member.cues, length, density);
        for (std::size_t segment = 0; segment + 1 < member.times.size(); ++segment) {
            const double seconds = member.times[segment + 1] - member.times[segment];
            density.unbounded = density.unbounded || !(seconds > 0);
            if (seconds > 0)
                density.windows_a_second = std::max(density.windows_a_second, 1 / (seconds * density.window));
        }
    }
    if (motion.space->speed) {
        const double hastened = 1 / (motion.space->least_seconds * density.window);
        density.windows_a_second = std::max(density.windows_a_second, hastened);
    }
    return density;
}

}  // namespace

void measure_cue_densities(ControllerData& rules) {
    if (rules.event_names.empty()) return;
    CueDensity& most = rules.densest;
    for (std::size_t index = 0; index < rules.motions.size(); ++index) {
        CueDensity& density = rules.densities.emplace_back(density_of(rules.motions[index], rules.lengths[index]));
        if (density.lap == 0) density = {};
        most.windows_a_second = std::max(most.windows_a_second, density.windows_a_second);
        most.burst = std::max(most.burst, density.burst);
        most.unbounded = most.unbounded || density.unbounded;
        most.lap = std::max(most.lap, density.lap);
    }
}

}  // namespace bunshin::detail
