// It goes in two passes. The first rewrites indices, trusting none of them, so that the state can be validated. The
// second puts each machine into a state that it has, through the same calls as a step.

#include "world/migration.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "world/appearance.h"
#include "world/changes.h"
#include "world/clock.h"
#include "world/machine.h"
#include "world/tracks.h"
#include "world/validate.h"

namespace bunshin::detail {
namespace {

class LossBook {
public:
    explicit LossBook(std::vector<Loss>& losses) : losses_(losses) {}

    void note(CloneId clone, std::string what) {
        const auto [place, added] = places_.try_emplace(what, losses_.size());
        if (added) losses_.push_back({std::move(what)});
        std::vector<CloneId>& clones = losses_[place->second].clones;
        if (clones.empty() || clones.back() != clone) clones.push_back(clone);
    }

private:
    std::vector<Loss>& losses_;
    std::map<std::string, std::size_t> places_;
};

std::uint32_t matched(std::span<const std::uint32_t> matches, std::size_t index) {
    return index < matches.size() ? matches[index] : no_index;
}

class GroupMigration {
public:
    GroupMigration(State& state, const Move& move, LossBook& book)
        : state_(state),
          group_(state.groups[move.group]),
          rules_(move.to->data()),
          book_(book),
          by_number_(!move.legend),
          new_(legend_of(rules_)),
          old_(move.legend.value_or(new_)) {
        for (std::size_t list = 0; list < Legend::lists; ++list) to_[list] = match_names(old_.of[list], new_.of[list]);
        std::vector<std::uint32_t>& layers = to_[Legend::layers];
        if (!layers.empty() && layers[0] == no_index && std::ranges::count(layers, 0u) == 0) layers[0] = 0;  // renamed
        for (std::size_t i = 0; i < layers.size(); ++i) {
            states_to_.push_back(
                match_names(old_.states[i], layers[i] != no_index ? new_.states[layers[i]] : LegendList()));
        }
        was_ = group_;
        group_.controller = move.to;
        group_.may_play_once = true;
    }

    /// False if the group's columns do not have the same number of rows.
    bool rewrite() {
        const std::size_t rows = group_.size();
        if (group_.tracks.size() != rows || group_.headers.size() != rows || group_.details.size() != rows)
            return false;
        const auto clear = [](auto&... columns) { (columns.clear(), ...); };
        clear(group_.parameters, group_.layers, group_.roots, group_.goals, group_.machine_times, group_.warps);
        for_each_row_records([&](auto& some) { clear(some.links, some.records, some.floats); }, group_);
        for (clone_ = Clone::in(state_, group_, 0); clone_.row < rows; ++clone_.row) {
            add_controller_records(group_, rules_);
            if (by_number_) note("the bytes have no names, so parameters, states, clips and joints keep their numbers");
            keep_parameters();
            keep_layer_weights();
            keep_targets();
            keep_tracks();
            keep_changes();
            keep_constraints();
            keep_appearance();
            keep_records();
        }
        return true;
    }

    /// For a clone that rides on one of the group's.
    void keep_socket(CloneId rider, Attachment& link) {
        const std::uint32_t joint = matched(to_[Legend::joints], link.joint());
        if (joint == no_index) {
            book_.note(rider, concat("joint ", name(Legend::joints, link.joint()),
                                     " is gone, so what it held rides on the first joint"));
        }
        link.socket = (link.socket & Attachment::unscaled) | (joint != no_index ? joint : 0);
    }

    void settle_machines() {
        for (clone_.row = 0; clone_.row < group_.size(); ++clone_.row) {
            seed_machines(clone_, seed_of(clone_.id()));
            for (std::uint32_t layer = 0; layer < rules_.layers.size(); ++layer) settle_machine(layer);
        }
    }

private:
    template <class... Parts>
    void note(const Parts&... parts) {
        book_.note(clone_.id(), concat(parts...));
    }

    std::string name(Legend::List list, std::size_t index) const {
        return index < old_.of[list].size() ? quote(old_.of[list][index].name) : concat("number ", index);
    }

    /// The new index, or `no_index` with a note.
    std::uint32_t keep(Legend::List list, std::string_view kind, std::size_t index) {
        const std::uint32_t next = matched(to_[list], index);
        if (next == no_index) note(kind, ' ', name(list, index), " is gone");
        return next;
    }

    /// The present clone's part of a column as it was.
    template <class Value>
    std::span<const Value> old_row(OwnedVector<Value> Group::*column) const {
        const std::size_t width = (was_.*column).size() / was_.size();
        return std::span<const Value>(was_.*column).subspan(clone_.row * width, width);
    }

    /// `no_index` also if it was a trigger and is none now, or the reverse.
    std::uint32_t parameter(std::size_t index) const {
        const std::uint32_t next = matched(to_[Legend::parameters], index);
        if (next == no_index) return next;
        const bool was_number = old_.of[Legend::parameters][index].kind == Legend::number;
        return was_number == (next < rules_.first_trigger) ? next : no_index;
    }

    void keep_parameters() {
        const std::span<const float> values = old_row(&Group::parameters);
        for (std::size_t i = 0; i < std::min(values.size(), old_.of[Legend::parameters].size()); ++i) {
            const LegendEntry& old = old_.of[Legend::parameters][i];
            const std::uint32_t next = parameter(i);
            if (next == no_index) {
                note(old.kind == Legend::number ? "parameter " : "trigger ", quote(old.name), " is gone");
            } else if (next < rules_.first_trigger) {
                if (values[i] != old.number) clone_.parameters()[next] = values[i];
            } else if (values[i] != 0) {
                const float hold = rules_.holds[next - rules_.first_trigger];
                const bool waits_on = old.kind == Legend::waiting_trigger && next >= rules_.first_waiting;
                clone_.parameters()[next] = waits_on ? std::min(values[i], hold) : hold;
            }
        }
    }

    void keep_layer_weights() {
        const std::span<const LayerState> layers = old_row(&Group::layers);
        for (std::size_t i = 0; i < layers.size(); ++i) {
            const std::uint32_t next = keep(Legend::layers, "layer", i);
            if (next == 0 || next == no_index || layers[i].weight == old_.of[Legend::layers][i].number) continue;
            clone_.layers()[next].weight = layers[i].weight;
            clone_.layers()[next].previous_weight = layers[i].previous_weight;
        }
    }

    template <class Value>
    void keep_linked(Legend::List list, std::string_view kind, std::span<const Value> old, std::span<Value> now) {
        for (std::size_t i = 0; i < old_.of[list].size(); ++i) {
            const LegendEntry& entry = old_.of[list][i];
            const std::uint32_t next = keep(list, kind, i);
            if (next == no_index || entry.link >= old.size()) continue;
            if (entry.kind != new_.of[list][next].kind) {
                note(kind, ' ', quote(entry.name), " is of another kind, so it is off");
            } else {
                now[new_.of[list][next].link] = old[entry.link];
            }
        }
    }

    void keep_targets() {
        keep_linked(Legend::goals, "simulated goal", old_row(&Group::goals), clone_.goals());
        keep_linked(Legend::warps, "the warp of window", old_row(&Group::warps), clone_.warps());
        const std::span<const RootState> root = old_row(&Group::roots);
        if (!root.empty() && rules_.root) clone_.root() = root[0];
        if (!root.empty() && !rules_.root) note("root motion is gone");
    }

    /// False if it has nothing to play.
    bool keep_track(TrackState& track) {
        const std::uint32_t layer = matched(to_[Legend::layers], track.layer), old = track.motion;
        const bool rests = old == old_.of[Legend::motions].size();
        if (layer == no_index) return false;
        track.layer = static_cast<std::uint8_t>(layer);
        track.motion = rests ? rules_.rest_motion() : keep(Legend::motions, "clip", old);
        if (track.motion == no_index) return false;
        const Motion& motion = rules_.motions[track.motion];
        const double length = rules_.lengths[track.motion];
        if (!rests && (old_.of[Legend::motions][old].kind != 0) != motion.space.has_value()) {
            const double old_length = old_.of[Legend::motions][old].number;
            track.position = old_length > 0 ? track.position / old_length * length : 0;
            track.advance = 0;
        }
        if (motion.space && track.playback == Playback::ping_pong) track.playback = Playback::loop;
        if (motion.cue_names.empty()) track.set(TrackState::fresh, false);
        const double position = std::exchange(track.position, fit(track.position, track.playback, length));
        if (track.position != position) note("clip ", quote(motion.name), " is shorter than where the clone was in it");
        const bool lengthened = !rests && length > old_.of[Legend::motions][old].number && track.speed > 0;
        if (lengthened && track.playback == Playback::once) track.set(TrackState::completed, false);
        return true;
    }

    void keep_tracks() {
        for (TrackState& track : clone_.pair()) {
            if (track.is(TrackState::used) && !keep_track(track)) track = {};
        }
        state_.tracks.erase_if(clone_.header().tracks, [&](ExtraTrack& extra) { return !keep_track(extra.track); });
    }

    void keep_changes() {
        state_.changes.erase_if(clone_.header().changes, [&](ChangeState& change) {
            if (is_of_track(change.property)) return clone_.track(change.index) == nullptr;
            if (change.property == ChangeProperty::priority_blend) return false;
            const bool of_layer = change.property == ChangeProperty::layer_weight;
            const std::uint32_t next = of_layer ? matched(to_[Legend::layers], change.index) : parameter(change.index);
            change.index = static_cast<std::uint8_t>(next);
            return next == no_index || (of_layer && next == 0);
        });
    }

    void keep_constraints() {
        state_.constraints.erase_if(clone_.header().constraints, [&](Constraint& each) {
            const std::string joint = name(Legend::joints, each.joint);
            each.joint = matched(to_[Legend::joints], each.joint);
            if (each.kind == Constraint::reach) {
                each.middle = matched(to_[Legend::joints], each.middle);
                each.upper = matched(to_[Legend::joints], each.upper);
            }
            // An aim's direction is in the axes that the baker gave its bone.
            const bool kept =
                sound_constraint(clone_.model(), each) && (each.kind != Constraint::aim || old_.model == new_.model);
            if (!kept) note("joint ", joint, " is released, since the model has changed");
            return !kept;
        });
    }

    void keep_appearance() {
        state_.settings.erase_if(clone_.details().settings, [&](Setting& each) {
            each.index = each.kind == Setting::morph_weight ? keep(Legend::morphs, "morph", each.index)
                                                            : keep(Legend::meshes, "mesh", each.index);
            return each.index == no_index;
        });
        state_.materials.erase_if(clone_.details().materials, [&](OwnMaterial& own) {
            own.material = keep(Legend::materials, "material", own.material);
            if (own.material == no_index && own.texture <= state_.textures.size()) release_texture(state_, own.texture);
            return own.material == no_index;
        });
    }

    /// These are laid out for a controller and its model, so they stay only where the old one is at hand and alike.
    void keep_records() {
        const ControllerData* const old =
            was_.controller && was_.controller->model() == rules_.model ? &was_.controller->data() : nullptr;
        if (const InertiaState* record = was_.inertias.find(clone_.row)) {
            const std::size_t size = rules_.inertia.size();
            if (old != nullptr && old->inertia.apart == rules_.inertia.apart &&
                old->inertia.order == rules_.inertia.order) {
                const InertiaState& kept = group_.inertias.find_or_add(clone_.row, size) = *record;
                std::copy_n(was_.inertias.floats_of(*record, size), size, group_.inertias.floats_of(kept, size));
            } else {
                note("an inertial transition ends at once");
            }
        }
        const RagdollState* record = was_.ragdolls.find(clone_.row);
        if (record == nullptr) return;
        const auto alike = [&](const RagdollPlan& plan) {
            if (old == nullptr) return false;
            const RagdollPlan& before = old->ragdolls[record->ragdoll];
            return plan.name == before.name && plan.joints == before.joints && plan.placed == before.placed;
        };
        const auto plan = std::ranges::find_if(rules_.ragdolls, alike);
        if (old == nullptr || plan == rules_.ragdolls.end()) return note("a ragdoll is released");
        RagdollState& kept = group_.ragdolls.find_or_add(clone_.row, rules_.ragdoll_floats) = *record;
        kept.ragdoll = static_cast<std::uint32_t>(plan - rules_.ragdolls.begin());
        std::copy_n(was_.ragdolls.floats_of(*record, old->ragdoll_floats), 4 * plan->values(),
                    group_.ragdolls.floats_of(kept, rules_.ragdoll_floats));
    }

    void settle_machine(std::uint32_t layer) {
        const Machine& machine = rules_.layers[layer].machine;
        const auto old_layer =
            static_cast<std::size_t>(std::ranges::find(to_[Legend::layers], layer) - to_[Legend::layers].begin());
        const std::span<const LayerState> layers = old_row(&Group::layers);
        if (old_layer >= std::min(layers.size(), old_.states.size()) || old_.states[old_layer].empty()) {
            if (old_layer < layers.size()) clone_.layers()[layer].time = finite_time(layers[old_layer].time);
            if (!machine.states.empty()) enter_state(clone_, layer, {});
            return;
        }
        const LayerState& old = layers[old_layer];
        const LegendList& states = old_.states[old_layer];
        const auto lost = [&] {
            return concat("state ",
                          old.state < states.size() ? quote(states[old.state].name) : concat("number ", old.state),
                          " of layer ", quote(rules_.layers[layer].name), " is gone");
        };
        if (machine.states.empty()) return note(lost());
        LayerState& now = clone_.layers()[layer];
        if (machine.has_choices && old.dice != 0) now.dice = old.dice;
        const std::uint32_t same =
            by_number_ ? state_by_clip(layer, old.state) : matched(states_to_[old_layer], old.state);
        if (same == no_index) {
            enter_state(clone_, layer, {state_around(old_layer, old.state)});
            return note(lost(), ", so the clone is in ", quote(machine.states[now.state].name));
        }
        now.state = machine.innermost(same);
        if (!by_number_ && new_.states[layer][now.state].kind != states[old.state].kind) play_anew(layer);
        now.time = finite_time(old.time);
        keep_times(old_layer, layer);
    }

    static double finite_time(double time) { return std::isfinite(time) ? time : 0; }

    /// The innermost state around a lost one that is still there, or else the first.
    std::uint32_t state_around(std::size_t old_layer, std::uint32_t state) const {
        const LegendList& states = old_.states[old_layer];
        while (state < states.size() && states[state].link < state) {
            state = states[state].link;
            if (states_to_[old_layer][state] != no_index) return states_to_[old_layer][state];
        }
        return 0;
    }

    /// Without names, the clip that a layer plays shows whether its states have moved in their list.
    std::uint32_t state_by_clip(std::uint32_t layer, std::uint32_t number) {
        const std::vector<MachineState>& states = rules_.layers[layer].machine.states;
        const TrackState* track = clone_.leading_track(layer);
        const auto plays_it = [&](const MachineState& state) { return track != nullptr && state.plays(track->motion); };
        if (number < states.size() && plays_it(states[number])) return number;
        if (std::ranges::count_if(states, plays_it) != 1) return number < states.size() ? number : no_index;
        const auto found = std::ranges::find_if(states, plays_it);
        note("state number ", number, " of layer ", quote(rules_.layers[layer].name), " is taken to be ",
             quote(found->name), ", which has the clip that it plays");
        return static_cast<std::uint32_t>(found - states.begin());
    }

    /// For a state whose clip, playback or speed has changed.
    void play_anew(std::uint32_t layer) {
        const std::uint32_t index = clone_.layers()[layer].state;
        const MachineState& state = rules_.layers[layer].machine.states[index];
        TrackState* track = clone_.leading_track(layer);
        if (track == nullptr || !state.plays(track->motion)) {
            enter_state(clone_, layer, {index});
            return note("state ", quote(state.name), " plays another clip, which starts from its beginning");
        }
        const double time = fold(track->position, track->playback, rules_.lengths[track->motion]);
        if (std::exchange(track->playback, state.playback) != state.playback) seek(clone_, *track, time);
        cancel_changes(clone_, {.track = track->number, .property = ChangeProperty::speed});
        track->speed = speed_of(state, clone_.parameters());
    }

    void keep_times(std::size_t old_layer, std::uint32_t layer) {
        const Machine& machine = rules_.layers[layer].machine;
        const LegendList& states = old_.states[old_layer];
        const std::span<const double> times = old_row(&Group::machine_times);
        for (std::uint32_t state = old_row(&Group::layers)[old_layer].state;
             state < states.size() && states[state].link < state;) {
            state = states[state].link;
            const std::uint32_t next = states_to_[old_layer][state];
            const double place = old_.of[Legend::layers][old_layer].link + states[state].number;
            if (next == no_index || !machine.holds_machine(next) ||
                !machine.within(clone_.layers()[layer].state, next) ||
                !(place >= 0 && place < static_cast<double>(times.size()))) {
                continue;
            }
            clone_.machine_times()[machine.first_time + machine.states[next].depth] =
                finite_time(times[static_cast<std::size_t>(place)]);
        }
    }

    State& state_;
    Group& group_;
    const ControllerData& rules_;
    LossBook& book_;
    const bool by_number_;
    const Legend new_, old_;
    std::array<std::vector<std::uint32_t>, Legend::lists> to_;  ///< New indices, by old ones.
    std::vector<std::vector<std::uint32_t>> states_to_;
    Group was_;
    Clone clone_;
};

}  // namespace

Result<ReloadReport> migrate(State& state, std::span<const Move> moves) {
    if (const Status status = validate_lists(state); !status) return status.error();
    ReloadReport report;
    LossBook book(report.losses);
    std::map<std::uint32_t, GroupMigration> groups;
    for (const Move& move : moves) {
        if (!groups.try_emplace(move.group, state, move, book).first->second.rewrite()) {
            return Error{ErrorCode::bad_data, "the snapshot is damaged: its clones lack some of their records"};
        }
        report.clones += state.groups[move.group].size();
        if (std::ranges::count(report.controllers, move.to) == 0) report.controllers.push_back(move.to);
    }
    for (Group& group : state.groups) {
        for (std::size_t row = 0; row < std::min(group.size(), group.details.size()); ++row) {
            for (Attachment& link : state.attachments.list(group.details[row].attachments)) {
                if (!link.leads_to_parent() || link.other_slot >= state.slots.size()) continue;
                const auto parent = groups.find(state.slots[link.other_slot].group);
                if (parent != groups.end()) parent->second.keep_socket(group.ids[row], link);
            }
        }
    }
    if (const Status status = validate(state); !status) return status.error();
    for (auto& [index, group] : groups) group.settle_machines();
    return report;
}

}  // namespace bunshin::detail
