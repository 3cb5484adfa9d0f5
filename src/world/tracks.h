#pragma once

// Adding, removing and fading a clone's tracks. These may grow the pools, so they never run in parallel. Each
// makes room before it changes anything; a caller that changes more, or calls several, makes room for all first.

#include <cstdint>

#include "world/clone_view.h"

namespace bunshin::detail {

/// The most nodes that some fades take from the pools.
struct FadeRoom {
    std::size_t tracks = 0, changes = 0;

    void operator+=(const FadeRoom& more) {
        tracks += more.tracks;
        changes += more.changes;
    }
};

/// For a fade in each of some layers, which have that many tracks in all. Each may add two tracks, their weights, and
/// two speeds that keep a phase.
inline FadeRoom room_to_fade(std::size_t tracks, std::size_t layers) { return {2 * layers, tracks + 4 * layers}; }

inline void make_room(State& state, const FadeRoom& room) {
    state.tracks.make_room(room.tracks);
    state.changes.make_room(room.changes);
}

/// Puts it in the place of any track of the same number, at rest and with no changes.
void put_track(const Clone& clone, TrackState track);
void remove_track(const Clone& clone, std::uint32_t number);
void seek(const Clone& clone, TrackState& track, double position);

/// A track that is enabled and has full weight, at the start of its motion.
TrackState new_track(const ControllerData& rules, std::uint32_t motion, std::uint32_t layer, Playback playback,
                     float speed);

/// Fades a layer to a motion or, for `no_index`, out. False, with nothing changed, if other layers have all the tracks.
/// The layer in `options` is not read.
bool fade_to(const Clone& clone, std::uint32_t layer, std::uint32_t motion, double seconds, const PlayOptions& options);

/// Whether it has faded out, and not even a query at a fraction of the last step would see it.
inline bool has_left(const TrackState& track) {
    return track.is(TrackState::leaving) && track.weight == 0 && track.previous_weight == 0;
}

/// Frees the changes that are over and the tracks that have left.
void tidy(const Clone& clone);

}  // namespace bunshin::detail
