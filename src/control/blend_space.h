#pragma once

// A blend space's clock is a phase that counts markers: at every whole phase, all of its clips are on the same marker.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/fixed_list.h"
#include "bunshin/model.h"

namespace bunshin::detail {

/// An event at a position of a track.
struct Cue {
    double position = 0;
    std::uint32_t name = 0;  ///< In ControllerData::event_names.
    std::int64_t value = 0;
};

struct SpaceMember {
    std::uint32_t clip = 0;
    double duration = 0;
    Vec2 point{};
    /// The clip's time at each whole phase, the last included. It rises past the duration instead of wrapping.
    std::vector<double> times;
    std::vector<Cue> cues;  ///< By phase.

    /// At any phase, and not wrapped.
    double time_at(double phase) const;
};

struct BlendSpace {
    std::uint32_t x = 0, y = no_index;  ///< Parameters.
    std::uint32_t segments = 1;         ///< The phase after which every clip is back at its start.
    std::vector<SpaceMember> members;
    /// A triangulation of a plane's points.
    std::vector<std::array<std::uint32_t, 2>> edges;
    std::vector<std::array<std::uint32_t, 3>> triangles;
};

struct MemberWeight {
    const SpaceMember* member = nullptr;
    float weight = 0;
};

/// At least one; positive, with a sum of 1.
using SpaceWeights = FixedList<MemberWeight, 3>;

/// Barycentric inside the triangles; outside them, those of the nearest point on an edge.
SpaceWeights weigh(const BlendSpace& space, const float* parameters);

/// How far the phase moves in that time, either way. Each segment lasts the weighted mean of what it lasts in the
/// clips.
double phase_travel(const BlendSpace& space, const SpaceWeights& weights, double phase, double seconds);

/// Sorts the members of a line, or fills in the `edges` and `triangles` of a plane. The points must differ.
void arrange(BlendSpace& space);

/// Fills in a member's `times` and `cues`. Phase 0 is at `first_marker` among the rising times in `markers`. With no
/// markers the clip plays evenly, once for each `pattern` segments.
void lay_out(SpaceMember& member, std::uint32_t segments, std::uint32_t pattern, std::span<const double> markers,
             std::size_t first_marker, std::span<const Cue> clip_cues);

}  // namespace bunshin::detail
