#pragma once

#include <cstdint>
#include <span>

#include "base/fixed_list.h"
#include "control/controller_data.h"
#include "world/state.h"

namespace bunshin::detail {

/// Good until a track is added to any clone.
using TrackList = FixedList<TrackState*, max_tracks>;

/// One clone's records, wherever they lie. Good until a clone is added or removed.
struct Clone {
    State* state = nullptr;
    Group* group = nullptr;
    const ControllerData* rules = nullptr;
    std::uint32_t row = 0;

    static Clone in(State& state, Group& group, std::uint32_t row) {
        return {&state, &group, &group.controller->data(), row};
    }
    static Clone at(State& state, std::uint32_t slot) {
        return in(state, state.groups[state.slots[slot].group], state.slots[slot].row);
    }

    const ModelData& model() const { return rules->model->data(); }
    CloneId id() const { return group->ids[row]; }
    TrackPair& pair() const { return group->tracks[row]; }
    Header& header() const { return group->headers[row]; }
    Transform& transform() const { return group->transforms[row]; }
    Details& details() const { return group->details[row]; }
    float* parameters() const { return group->parameters.data() + row * rules->parameters.size(); }
    std::span<LayerState> layers() const {
        return {group->layers.data() + row * rules->layer_states(), rules->layer_states()};
    }
    /// Only if the rules have root motion.
    RootState& root() const { return group->roots[row]; }

    template <class Visit>
    void for_each_track(const Visit& visit) const {
        TrackPair& first = pair();
        if (first[0].is(TrackState::used)) visit(first[0]);
        if (first[1].is(TrackState::used)) visit(first[1]);
        for (ExtraTrack& extra : state->tracks.list(header().tracks)) visit(extra.track);
    }

    TrackList tracks() const {
        TrackList tracks;
        for_each_track([&](TrackState& track) { tracks.push_back(&track); });
        return tracks;
    }

    /// Null if it is not in use.
    TrackState* track(std::uint32_t number) const {
        if (number < pair().size()) return pair()[number].is(TrackState::used) ? &pair()[number] : nullptr;
        ExtraTrack* extra =
            state->tracks.find(header().tracks, [&](const ExtraTrack& each) { return each.track.number == number; });
        return extra != nullptr ? &extra->track : nullptr;
    }
};

}  // namespace bunshin::detail
