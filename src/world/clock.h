#pragma once

// A track's position: how it runs, wraps and maps to a time in its clip.

#include <algorithm>
#include <cmath>

#include "control/machine.h"
#include "world/state.h"

namespace bunshin::detail {

/// One move of a track. Both positions lie within its period.
struct Passage {
    double from = 0, to = 0;
    double travel = 0;      ///< With its laps, and negative if it ran backwards.
    double laps = 0;        ///< How often it wrapped, likewise.
    bool finished = false;  ///< Whether it came to rest at an end.
};

inline double period_of(Playback playback, double length) {
    return playback == Playback::ping_pong ? 2 * length : length;
}

/// The nearest position that a track can have. The end of a loop stays its end.
inline double fit(double position, Playback playback, double length) {
    const double period = period_of(playback, length);
    if (position >= 0 && position <= period) return position;
    if (playback != Playback::once && period > 0) position -= std::floor(position / period) * period;
    return std::clamp(position, 0.0, period);
}

/// The time in the clip.
inline double fold(double position, Playback playback, double length) {
    return playback == Playback::ping_pong && position > length ? 2 * length - position : position;
}

/// Whether a track that comes to this position has met neither end of its clip.
inline bool well_within(double position, double length) {
    return position > time_slack && position < length - time_slack;
}

/// Moves a track, and adds to its `advance`.
inline Passage run_clock(TrackState& track, double length, double travel) {
    Passage passage{track.position, track.position + travel, travel};
    if (travel != 0 && !well_within(passage.to, length)) {
        const double period = period_of(track.playback, length);
        if (track.playback == Playback::once) {
            if (travel > 0 ? passage.to >= length - time_slack : passage.to <= time_slack) {
                passage.to = travel > 0 ? length : 0;
                passage.finished = passage.from != passage.to || !track.is(TrackState::completed);
                track.set(TrackState::completed, true);
            }
        } else {
            passage.laps = period > 0 ? std::floor(passage.to / period) : 0;
            if (travel > 0 ? passage.to >= period - time_slack : passage.to <= time_slack) {
                track.set(TrackState::completed, true);
            }
            passage.to = std::clamp(passage.to - passage.laps * period, 0.0, period);
        }
        if (passage.laps == 0) passage.travel = passage.to - passage.from;
    }
    track.position = passage.to;
    track.advance += static_cast<float>(passage.travel);
    return passage;
}

}  // namespace bunshin::detail
