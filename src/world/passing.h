#pragma once

// Runs a track through whatever it meets: events, markers and ends.

#include <algorithm>

#include "world/traveller.h"

namespace bunshin::detail {

/// A part of a clone's step in which no change begins or ends.
struct Stretch {
    double seconds = 0;
    double start = 0, share = 1;  ///< As fractions of the step.

    float fraction(double done) const { return static_cast<float>(start + share * std::clamp(done, 0.0, 1.0)); }
};

void report_finish(const Clone& clone, const TrackState& track, float fraction, OwnedVector<Event>& events);

/// The track's legs go to `traveller` if it has a `share` of the clone's travel.
void run_past_anything(const Clone& clone, TrackState& track, const Stretch& stretch, float share, Traveller* traveller,
                       OwnedVector<Event>& events);

}  // namespace bunshin::detail
