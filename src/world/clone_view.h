#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "base/compiler.h"
#include "base/fixed_list.h"
#include "control/controller_data.h"
#include "world/state.h"

namespace bunshin::detail {

/// One clone's records, wherever they lie. Good until a clone is added or removed.
template <bool Writable>
struct CloneRecords {
    template <class T>
    using Record = std::conditional_t<Writable, T, const T>;
    /// Good until a track is added to any clone.
    using Tracks = FixedList<Record<TrackState>*, max_tracks>;

    Record<State>* state = nullptr;
    Record<Group>* group = nullptr;
    const ControllerData* rules = nullptr;
    std::uint32_t row = 0;

    static CloneRecords in(Record<State>& state, Record<Group>& group, std::uint32_t row) {
        return {&state, &group, &group.controller->data(), row};
    }
    static CloneRecords at(Record<State>& state, std::uint32_t slot) {
        return in(state, state.groups[state.slots[slot].group], state.slots[slot].row);
    }
    template <bool Other>
    requires(Writable && !Other) operator CloneRecords<Other>() const { return {state, group, rules, row}; }

    const ModelData& model() const { return rules->model->data(); }
    CloneId id() const { return group->ids[row]; }
    Record<TrackPair>& pair() const { return group->tracks[row]; }
    Record<Header>& header() const { return group->headers[row]; }
    Record<Transform>& transform() const { return group->transforms[row]; }
    Record<Details>& details() const { return group->details[row]; }
    Record<float>* parameters() const { return group->parameters.data() + row * rules->parameters.size(); }
    std::span<Record<LayerState>> layers() const {
        return {group->layers.data() + row * rules->layer_states(), rules->layer_states()};
    }
    std::span<Record<GoalValue>> goals() const {
        return {group->goals.data() + std::size_t{row} * rules->simulated.values, rules->simulated.values};
    }
    std::span<Record<double>> machine_times() const {
        return {group->machine_times.data() + std::size_t{row} * rules->machine_times, rules->machine_times};
    }
    std::span<Record<WarpState>> warps() const {
        return {group->warps.data() + std::size_t{row} * rules->warps, rules->warps};
    }
    /// Only if the rules have root motion.
    Record<RootState>& root() const { return group->roots[row]; }

    template <class Visit>
    BUNSHIN_INLINE void for_each_track(const Visit& visit) const {
        auto& first = pair();
        if (first[0].is(TrackState::used)) visit(first[0]);
        if (first[1].is(TrackState::used)) visit(first[1]);
        for (auto& extra : state->tracks.list(header().tracks)) visit(extra.track);
    }

    Tracks tracks() const {
        Tracks tracks;
        for_each_track([&](auto& track) { tracks.push_back(&track); });
        return tracks;
    }

    /// Null if it is not in use.
    Record<TrackState>* track(std::uint32_t number) const {
        if (number < pair().size()) return pair()[number].is(TrackState::used) ? &pair()[number] : nullptr;
        auto* extra =
            state->tracks.find(header().tracks, [&](const ExtraTrack& each) { return each.track.number == number; });
        return extra != nullptr ? &extra->track : nullptr;
    }

    /// The layer's heaviest track that is not leaving, or null.
    Record<TrackState>* leading_track(std::uint32_t layer) const {
        Record<TrackState>* leader = nullptr;
        for_each_track([&](auto& track) {
            if (track.layer != layer || track.is(TrackState::leaving) || !track.is(TrackState::enabled)) return;
            if (leader == nullptr || track.weight > leader->weight) leader = &track;
        });
        return leader;
    }
};

using Clone = CloneRecords<true>;
/// All that play, view and the world's own queries get.
using CloneView = CloneRecords<false>;
using TrackList = Clone::Tracks;

}  // namespace bunshin::detail
