#include "control/phase.h"

#include <algorithm>

namespace bunshin::detail {
namespace {

/// From one marker to the next. It may start before the motion does, or end after it.
struct Interval {
    double start = 0, length = 0;
    std::uint32_t name = 0;
};

/// The interval around a position, between markers whose names `other` also has.
std::optional<Interval> interval_at(const Motion& motion, double length, double position, const Motion& other) {
    const Cue *first = nullptr, *last = nullptr, *before = nullptr, *after = nullptr;
    for (const Cue& marker : motion.markers) {
        if (!std::ranges::binary_search(other.marker_names, marker.name)) continue;
        if (first == nullptr) first = &marker;
        last = &marker;
        if (marker.position <= position) before = &marker;
        if (marker.position > position && after == nullptr) after = &marker;
    }
    if (first == nullptr) return std::nullopt;
    const double start = before != nullptr ? before->position : last->position - length;
    const double end = after != nullptr ? after->position : first->position + length;
    return Interval{start, end - start, (before != nullptr ? before : last)->name};
}

/// For one unit of the motion's clock.
double seconds_at(const Motion& motion, double position, const float* parameters) {
    if (!motion.space) return 1;
    const BlendSpace& space = *motion.space;
    return segment_seconds(space, weigh(space, parameters), parameters, space.segment_at(position));
}

}  // namespace

std::optional<PhaseMatch> match_phase(const ControllerData& rules, std::uint32_t from, double position,
                                      std::uint32_t to, const float* parameters) {
    const Motion &old = rules.motions[from], &next = rules.motions[to];
    std::optional<Interval> leaving = Interval{0, rules.lengths[from]}, coming = Interval{0, rules.lengths[to]};
    if (!old.markers.empty() || !next.markers.empty()) {
        leaving = interval_at(old, rules.lengths[from], position, next);
        if (!leaving) return std::nullopt;
        const double marker = std::ranges::find(next.markers, leaving->name, &Cue::name)->position;
        coming = interval_at(next, rules.lengths[to], marker, old);
    }
    if (!(leaving->length > 0 && coming->length > 0)) return std::nullopt;
    double start = coming->start + coming->length * (position - leaving->start) / leaving->length;
    if (start > rules.lengths[to]) start -= rules.lengths[to];
    return PhaseMatch{start, leaving->length * seconds_at(old, position, parameters) /
                                 (coming->length * seconds_at(next, start, parameters))};
}

}  // namespace bunshin::detail
