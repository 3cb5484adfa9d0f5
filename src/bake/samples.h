#pragma once

#include <cstdint>
#include <vector>

#include "bake/geometry.h"
#include "bake/job.h"
#include "bake/timeline.h"
#include "clips/tracks.h"

namespace bunshin::bake {

/// One node's exact local transforms in a take.
struct MotionSamples {
    std::uint32_t node = 0;
    const scene::SignalPtr<Trs>* signal = nullptr;
    bool has_loose_keys = false;
    std::vector<Trs> values;  ///< For each moment, or one if they are all the same. Rotations have unit length.

    const Trs& at(std::size_t moment) const { return values[values.size() == 1 ? 0 : moment]; }
};

/// A take's signals, each evaluated once at each moment. Every later stage works from these.
struct TakeSamples {
    const scene::Take* take = nullptr;
    KeySurvey keys;
    std::uint32_t multiple = 1;
    Timeline timeline;
    std::vector<MotionSamples> motions;  ///< By node, each node once.

    std::vector<detail::SparseTrack> morph_tracks;  ///< From `fit_morphs`.
    double morph_error = 0;                         ///< The most that they can add, as a share of the model's size.
};

/// Throws ImportError where a signal gives a number that is not usable.
TakeSamples sample_take(Job& job, const scene::Take& take);

/// Samples again, with `multiple` stored frames to each of the source's.
void resample(Job& job, TakeSamples& samples, std::uint32_t multiple);

}  // namespace bunshin::bake
