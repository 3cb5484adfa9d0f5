// A checksum catches accidents. This is for bytes that were made to look sound: whatever passes is safe to step, pose
// and change.

#include "world/validate.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "control/checks.h"
#include "world/changes.h"
#include "world/clock.h"
#include "world/placement.h"

namespace bunshin::detail {
namespace {

bool within(double value, double least = -largest, double most = largest) { return value >= least && value <= most; }

template <class... Floats>
bool finite(Floats... values) {
    return (std::isfinite(values) && ...);
}
bool finite(Vec3 v) { return finite(v.x, v.y, v.z); }
bool finite(Quat q) { return finite(q.x, q.y, q.z, q.w); }

bool is_live(const State& state, std::uint32_t slot) {
    return slot < state.slots.size() && state.slots[slot].group != no_index;
}

bool sound_groups(const State& state) {
    std::size_t clones = 0;
    for (std::uint32_t index = 0; index < state.groups.size(); ++index) {
        const Group& group = state.groups[index];
        const ControllerData vacant;
        const ControllerData& rules = group.controller ? group.controller->data() : vacant;
        const std::size_t rows = group.size();
        if (!has_shape_of(group, rules)) return false;
        for (std::uint32_t row = 0; row < rows; ++row) {
            const CloneId id = group.ids[row];
            if (!is_live(state, id.slot)) return false;
            const Slot& slot = state.slots[id.slot];
            if (slot.generation != id.generation || slot.group != index || slot.row != row) return false;
        }
        clones += rows;
    }
    std::size_t free = 0;
    for (std::uint32_t slot = state.counters.free_slot; slot != no_index; slot = state.slots[slot].row) {
        if (slot >= state.slots.size() || is_live(state, slot) || ++free > state.slots.size()) return false;
    }
    return clones == state.counters.clones && clones + free == state.slots.size() && finite(state.counters.time) &&
           std::none_of(state.slots.begin(), state.slots.end(), [](const Slot& slot) { return slot.generation == 0; });
}

/// Whether each node is in exactly one list.
template <class Node, class Record>
bool sound_lists(const State& state, const Pool<Node>& pool, OwnedVector<Record> Group::*column, Link Record::*head) {
    std::vector<bool> seen(pool.nodes.size());
    const auto walk = [&](Link link) {
        for (; link != 0; link = pool.nodes[link - 1].next) {
            if (link > seen.size() || seen[link - 1]) return false;
            seen[link - 1] = true;
        }
        return true;
    };
    for (const Group& group : state.groups) {
        for (const Record& record : group.*column) {
            if (!walk(record.*head)) return false;
        }
    }
    return walk(pool.free) && std::find(seen.begin(), seen.end(), false) == seen.end();
}

bool sound_track(const ControllerData& rules, const TrackState& track) {
    return track.is(TrackState::used) && track.motion < rules.motions.size() && track.layer < rules.layers.size() &&
           track.playback <= (rules.motions[track.motion].space ? Playback::once : Playback::ping_pong) &&
           within(track.position, 0, period_of(track.playback, rules.lengths[track.motion])) && within(track.speed) &&
           within(track.weight, 0) && within(track.previous_weight, 0) && finite(track.advance);
}

bool sound_tracks(const Clone& clone) {
    for (std::uint32_t number = 0; number < clone.pair().size(); ++number) {
        const TrackState& track = clone.pair()[number];
        if (track != TrackState{} && (track.number != number || !sound_track(*clone.rules, track))) return false;
    }
    std::uint32_t taken = 0b11;
    for (const ExtraTrack& extra : clone.state->tracks.list(clone.header().tracks)) {
        const std::uint32_t number = extra.track.number;
        if (number >= max_tracks || (taken >> number & 1) != 0 || !sound_track(*clone.rules, extra.track)) return false;
        taken |= 1u << number;
    }
    return true;
}

bool sound_change(const Clone& clone, const ChangeState& change) {
    const ChangeProperty property = change.property;
    const bool is_share = property == ChangeProperty::priority_blend || property == ChangeProperty::layer_weight;
    const double least = is_share || property == ChangeProperty::weight ? 0 : -largest, most = is_share ? 1 : largest;
    const bool at_once = property == ChangeProperty::position || property == ChangeProperty::enabled;
    const bool exists = is_of_track(property)                      ? clone.track(change.index) != nullptr
                        : property == ChangeProperty::layer_weight ? change.index < clone.layers().size()
                        : property == ChangeProperty::parameter    ? change.index < clone.rules->parameters.size()
                                                                   : property == ChangeProperty::priority_blend;
    const bool in_time = change.stage == ChangeState::waiting
                             ? within(change.elapsed, -largest, 0)
                             : change.stage == ChangeState::running && change.duration > time_slack &&
                                   within(change.elapsed, 0, change.duration);
    return exists && in_time && within(change.duration, 0, at_once ? 0 : largest) && within(change.from, least, most) &&
           within(change.to, least, most);
}

/// Fills `mounts`. False if a link leads to no clone, or a clone has two parents.
bool find_mounts(State& state) {
    state.mounts.clear();
    for (const Group& group : state.groups) {
        for (std::size_t row = 0; row < group.size(); ++row) {
            for (Link link = group.details[row].attachments; link != 0; link = state.attachments.nodes[link - 1].next) {
                const Attachment& each = state.attachments.nodes[link - 1];
                if (!is_live(state, each.other_slot)) return false;
                const std::size_t rider = each.leads_to_parent() ? group.ids[row].slot : each.other_slot;
                if (state.mounts.size() <= rider) state.mounts.resize(rider + 1);
                Mount& mount = state.mounts[rider];
                if (std::exchange(each.leads_to_parent() ? mount.own : mount.parents, link) != 0) return false;
            }
        }
    }
    return std::ranges::all_of(state.mounts,
                               [](const Mount& mount) { return (mount.own == 0) == (mount.parents == 0); });
}

/// Whether a rider links back, and a joint exists.
bool sound_attachment(const Clone& clone, const Attachment& link) {
    const Clone other = Clone::at(*clone.state, link.other_slot);
    if (link.leads_to_parent()) return link.joint() < other.model().joints.size();
    return parent_link(other)->other_slot == clone.id().slot;
}

bool sound_depth(Clone clone) {
    for (std::uint32_t depth = 0; depth <= max_attachment_depth; ++depth) {
        const Attachment* link = parent_link(clone);
        if (link == nullptr) return true;
        if (!is_live(*clone.state, link->other_slot)) break;
        clone = Clone::at(*clone.state, link->other_slot);
    }
    return false;
}

bool sound_state(const Machine& machine, const LayerState& layer) {
    if (layer.dice != 0 && !machine.has_choices) return false;
    return machine.states.empty() ? layer.state == 0
                                  : layer.state < machine.states.size() && !machine.holds_machine(layer.state);
}

bool sound_warp(const WarpState& warp) {
    const auto [x, y, z, w] = warp.rotation;
    return within(warp.position.x) && within(warp.position.y) && within(warp.position.z) &&
           within(x * x + y * y + z * z + w * w, 0.99, 1.01) && warp.flags < 2 * WarpState::begun &&
           (warp.flags == 0 || (warp.flags & WarpState::set) != 0);
}

bool sound_rows(const Clone& clone) {
    const ControllerData& rules = *clone.rules;
    for (std::size_t i = 0; i < clone.layers().size(); ++i) {
        const LayerState& layer = clone.layers()[i];
        if (!sound_state(rules.layers[i].machine, layer) || !within(layer.weight, 0, 1) ||
            !within(layer.previous_weight, 0, 1) || !finite(layer.time)) {
            return false;
        }
    }
    for (const GoalValue& goal : clone.goals()) {
        if (!within(goal.weight, 0, 1) || !finite(goal.point) || !finite(goal.vector) || !finite(goal.rotation) ||
            (goal.flags & GoalValue::has_scale) != 0) {
            return false;
        }
    }
    if (!std::ranges::all_of(clone.warps(), sound_warp) ||
        !std::ranges::all_of(clone.machine_times(), [](double time) { return finite(time); })) {
        return false;
    }
    const Transform& transform = clone.transform();
    const Details& details = clone.details();
    return finite(transform.position) && finite(transform.rotation) && finite(transform.scale) &&
           finite(details.previous_position) && finite(details.previous_rotation) &&
           within(details.priority_blend, 0, 1) && within(clone.header().time_scale, 0) &&
           std::all_of(clone.parameters(), clone.parameters() + rules.parameters.size(),
                       [](float value) { return within(value); });
}

/// Counts the clone's uses of textures.
bool sound_clone(const Clone& clone, std::vector<std::uint32_t>& texture_users) {
    State& state = *clone.state;
    const ModelData& model = clone.model();
    const auto all = [](auto& pool, Link head, const auto& sound) {
        return pool.find(head, [&](const auto& node) { return !sound(node); }) == nullptr;
    };
    const auto sound_material = [&](const OwnMaterial& own) {
        const bool shared = own.texture != 0 && own.texture != no_index;
        if (own.material >= model.materials.size() || (shared && own.texture > texture_users.size())) return false;
        if (shared) ++texture_users[own.texture - 1];
        return true;
    };
    const auto sound_setting = [&](const Setting& setting) {
        return setting.index < (setting.kind == Setting::morph_weight ? model.morphs.size() : model.meshes.size()) &&
               within(setting.value);
    };
    const Header& header = clone.header();
    const Details& details = clone.details();
    return sound_rows(clone) && sound_tracks(clone) && sound_depth(clone) &&
           state.constraints.count(header.constraints) <= max_constraints &&
           all(state.changes, header.changes, [&](const auto& node) { return sound_change(clone, node); }) &&
           all(state.constraints, header.constraints,
               [&](const auto& node) { return sound_constraint(model, node); }) &&
           all(state.attachments, details.attachments,
               [&](const auto& node) { return sound_attachment(clone, node); }) &&
           all(state.materials, details.materials, sound_material) &&
           all(state.settings, details.settings, sound_setting);
}

Error impossible(std::string_view what) {
    return {ErrorCode::bad_data, concat("the snapshot is damaged: ", what, " in a state that no world can be in")};
}

}  // namespace

bool sound_constraint(const ModelData& model, const Constraint& constraint) {
    const auto movable = [&](std::uint32_t joint) {
        return joint < model.joints.size() && model.placements[joint].movable;
    };
    const bool joints = constraint.kind == Constraint::reach
                            ? constraint.joint < model.joints.size() &&
                                  model.placements[constraint.joint].bone != no_index && movable(constraint.middle) &&
                                  movable(constraint.upper)
                            : constraint.kind <= Constraint::aim && movable(constraint.joint);
    return joints && within(constraint.weight, 0, 1) && within(constraint.max_angle, 0) && finite(constraint.point) &&
           finite(constraint.vector) && finite(constraint.rotation);
}

bool has_shape_of(const Group& group, const ControllerData& rules) {
    const std::size_t rows = group.size();
    return group.tracks.size() == rows && group.headers.size() == rows && group.transforms.size() == rows &&
           group.details.size() == rows && group.parameters.size() == rows * rules.parameters.size() &&
           group.layers.size() == rows * rules.layer_states() && group.roots.size() == rows * rules.root_states() &&
           group.goals.size() == rows * rules.simulated.values &&
           group.machine_times.size() == rows * rules.machine_times && group.warps.size() == rows * rules.warps;
}

Status validate_lists(State& state) {
    if (!sound_lists(state, state.tracks, &Group::headers, &Header::tracks) ||
        !sound_lists(state, state.changes, &Group::headers, &Header::changes) ||
        !sound_lists(state, state.constraints, &Group::headers, &Header::constraints) ||
        !sound_lists(state, state.materials, &Group::details, &Details::materials) ||
        !sound_lists(state, state.settings, &Group::details, &Details::settings) ||
        !sound_lists(state, state.attachments, &Group::details, &Details::attachments)) {
        return impossible("its lists are");
    }
    if (state.attachments.find(state.attachments.free, [](const Attachment& link) { return link.leads_to_parent(); })) {
        return impossible("its attachments are");
    }
    for_each_pool([](auto& pool) { pool.link_back(); }, state);
    return {};
}

Status validate(State& state) {
    if (!sound_groups(state)) return impossible("its ids are");
    if (Status status = validate_lists(state); !status) return status;
    if (!find_mounts(state)) return impossible("its attachments are");
    std::vector<std::uint32_t> texture_users(state.texture_users.size());
    for (std::uint32_t slot = 0; slot < state.slots.size(); ++slot) {
        if (is_live(state, slot) && !sound_clone(Clone::at(state, slot), texture_users)) {
            return impossible(concat("clone ", slot, " is"));
        }
    }
    return std::ranges::equal(texture_users, state.texture_users) ? Status() : impossible("its textures are");
}

}  // namespace bunshin::detail
