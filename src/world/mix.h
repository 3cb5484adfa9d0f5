#pragma once

#include <algorithm>
#include <cstdint>

#include "world/clone_view.h"

namespace bunshin::detail {

/// Exactly `now` at a fraction of 1.
inline float at_fraction(float before, float now, float fraction) {
    return fraction == 1 ? now : before + (now - before) * fraction;
}

inline float weight_at(const TrackState& track, float fraction) {
    return track.is(TrackState::enabled) ? at_fraction(track.previous_weight, track.weight, fraction) : 0;
}

/// How the tracks of one layer share it, at a fraction of the last step. Each priority group is normalised, and then
/// the two are mixed by the priority blend.
class LayerMix {
public:
    BUNSHIN_INLINE LayerMix(const CloneView& clone, std::uint32_t layer, float fraction = 1)
        : layer_(layer), fraction_(fraction) {
        clone.for_each_track([&](const TrackState& track) BUNSHIN_INLINE_LAMBDA {
            if (track.layer != layer) return;
            if (track.is(TrackState::high)) {
                high_ += weight(track);
            } else {
                low_ += weight(track);
            }
        });
        high_part_ = high_ == 0 ? 0 : low_ == 0 ? 1 : clone.details().priority_blend;
    }

    /// The shares sum to 1, unless all are 0. A track of another layer has none.
    BUNSHIN_INLINE float share(const TrackState& track) const {
        const float own = weight(track);
        if (own == 0) return 0;
        return track.is(TrackState::high) ? own / high_ * high_part_ : own / low_ * (1 - high_part_);
    }

    /// How much of what is below it the layer covers: weights that sum to less than 1 let some through.
    float presence() const { return std::min(low_ + high_, 1.0f); }

private:
    float weight(const TrackState& track) const { return track.layer == layer_ ? weight_at(track, fraction_) : 0; }

    std::uint32_t layer_;
    float fraction_;
    float low_ = 0, high_ = 0, high_part_ = 0;
};

}  // namespace bunshin::detail
