#pragma once

// A blend space's clock is a phase that counts markers: at every whole phase, all of its clips are on the same marker.
// Spaces within it share that clock, so all that is left of them is their grids.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/compiler.h"
#include "base/fixed_list.h"
#include "bunshin/model.h"

namespace bunshin::detail {

/// That one blend space can show at once, with those within it.
inline constexpr std::size_t max_space_clips = 12;

/// An event at a position of a track.
struct Cue {
    double position = 0;
    std::uint32_t name = 0;  ///< In ControllerData::event_names.
    std::int64_t value = 0;
};

struct SpaceMember {
    std::uint32_t clip = 0;
    double duration = 0;
    /// The clip's time at each whole phase, the last included. It rises past the duration instead of wrapping.
    std::vector<double> times;
    double side = 0, front = 0;  ///< Its mean velocity, if the space matches its travel.
    std::vector<Cue> cues;       ///< By phase.

    /// At any phase, and not wrapped.
    double time_at(double phase) const;
    /// At a share of the way through a segment.
    double time_in(std::size_t segment, double share) const {
        return times[segment] + (times[segment + 1] - times[segment]) * share;
    }
};

/// A member, or else another grid.
struct GridPoint {
    Vec2 at{};
    std::uint32_t member = no_index, grid = no_index;
};

/// Points on a line, by x, or on a plane.
struct Grid {
    std::uint32_t x = 0, y = no_index;  ///< Parameters.
    std::vector<GridPoint> points;
    /// A triangulation of a plane's points.
    std::vector<std::array<std::uint32_t, 2>> edges;
    std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// The speed over the ground that a space keeps to: the size of one parameter, or the length of two.
struct TravelSpeed {
    std::uint32_t x = 0, y = no_index;
    bool operator==(const TravelSpeed&) const = default;
};

struct BlendSpace {
    std::uint32_t segments = 1;  ///< The phase after which every clip is back at its start.
    bool blends_two = false;     ///< Whether it is a line of two clips or more, and no spaces.
    bool cues_between_markers = false;
    std::optional<TravelSpeed> speed;
    double least_seconds = 0;  ///< That `speed` can make a segment last.
    std::vector<SpaceMember> members;
    std::vector<Grid> grids;  ///< The first is its own.

    std::size_t segment_at(double phase) const { return std::min(static_cast<std::uint32_t>(phase), segments - 1); }
};

struct MemberWeight {
    const SpaceMember* member = nullptr;
    float weight = 0;
};

/// At least one; positive, with a sum of 1.
using SpaceWeights = FixedList<MemberWeight, max_space_clips>;

/// Barycentric inside the triangles; outside them, those of the nearest point on an edge.
SpaceWeights weigh(const BlendSpace& space, const float* parameters);

/// Two neighbours on a line, and the second's share.
struct LinePlace {
    const GridPoint* points = nullptr;
    double share = 0;
};

/// The line has two points at least.
BUNSHIN_INLINE LinePlace place_on(const Grid& line, float x) {
    const GridPoint* first = line.points.data();
    for (const GridPoint& point : std::span(line.points).subspan(1, line.points.size() - 2)) first += point.at.x <= x;
    const double from = first->at.x;
    return {first, (std::min(std::max(x, first->at.x), first[1].at.x) - from) / (first[1].at.x - from)};
}

/// As `weigh`, if the space `blends_two`, but one may have no weight.
BUNSHIN_INLINE std::array<MemberWeight, 2> weigh_two(const BlendSpace& space, const float* parameters) {
    const auto [points, share] = place_on(space.grids[0], parameters[space.grids[0].x]);
    return {{{&space.members[points[0].member], static_cast<float>(1 - share)},
             {&space.members[points[1].member], static_cast<float>(share)}}};
}

/// Of equals, the first.
template <class Weights>
BUNSHIN_INLINE const SpaceMember& heaviest(const Weights& weights) {
    return *std::ranges::max_element(weights, {}, &MemberWeight::weight)->member;
}

/// The weighted mean of the time between two whole phases, in the clips that take any time.
template <class Weights>
BUNSHIN_INLINE double mean_seconds(const Weights& weights, std::size_t from, std::size_t to) {
    double seconds = 0, total = 0;
    BUNSHIN_UNROLL
    for (const auto& [member, weight] : weights) {
        if (member->duration == 0) continue;
        seconds += (member->times[to] - member->times[from]) * weight;
        total += weight;
    }
    return total > 0 ? seconds / total : static_cast<double>(to - from);
}

/// How long a segment lasts: as it does in the clips or, to match a speed, as long as its travel takes. That is for
/// ever at a speed of 0.
template <class Weights>
BUNSHIN_INLINE double segment_seconds(const BlendSpace& space, const Weights& weights, const float* parameters,
                                      std::size_t segment) {
    if (!space.speed) return mean_seconds(weights, segment, segment + 1);
    double side = 0, front = 0;
    BUNSHIN_UNROLL
    for (const auto& [member, weight] : weights) {
        const double seconds = (member->times[segment + 1] - member->times[segment]) * weight;
        side += member->side * seconds;
        front += member->front * seconds;
    }
    const double square = side * side + front * front;
    if (square == 0) return mean_seconds(weights, segment, segment + 1);
    const double x = parameters[space.speed->x], y = space.speed->y != no_index ? parameters[space.speed->y] : 0;
    return std::max(std::sqrt(square * (1 / (x * x + y * y))), space.least_seconds);
}

/// How far the phase moves in that time, either way.
double phase_travel(const BlendSpace& space, const SpaceWeights& weights, const float* parameters, double phase,
                    double seconds);

/// Sorts the points of a line, or fills in the `edges` and `triangles` of a plane. The points must differ.
void arrange(Grid& grid);

/// Fills in a member's `times` and `cues`. Phase 0 is at `first_marker` among the rising times in `markers`. With no
/// markers the clip plays evenly, once for each `pattern` segments.
void lay_out(SpaceMember& member, std::uint32_t segments, std::uint32_t pattern, std::span<const double> markers,
             std::size_t first_marker, std::span<const Cue> clip_cues);

}  // namespace bunshin::detail
