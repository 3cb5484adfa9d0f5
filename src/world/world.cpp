// World: the coming and going of clones.

#include <algorithm>

#include "base/text.h"
#include "world/appearance.h"
#include "world/machine.h"
#include "world/placement.h"
#include "world/tracks.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

Status check(const CloneDef& def, std::uint32_t& motion, Transform& transform) {
    if (!def.model && !def.controller) return Error{ErrorCode::invalid_argument, "a clone needs a model"};
    Checks checks;
    const Model& model = def.model ? *def.model : *def.controller->model();
    if (def.controller && def.controller->model().get() != &model) {
        checks.fail(concat("the controller was made for another Model (", quote(def.controller->model()->name()),
                           ") than the clone's (", quote(model.name()), ")"));
    }
    if (!def.clip.empty()) {
        motion = def.controller ? checks.find("clip", def.clip, model.name(), def.controller->data().named_motions())
                                : checks.find("clip", def.clip, model.name(), model.clips());
    }
    checks.number("start", def.start);
    checks.number("speed", def.speed);
    transform = checks.transform(def.transform);
    return checks.failed() ? Status(checks.error()) : Status();
}

std::uint32_t group_for(WorldData& world, const CloneDef& def) {
    std::vector<Group>& groups = world.state.groups;
    // A controller that defines nothing is as good as none.
    const bool bare = !def.controller || def.controller->data().bare;
    const ModelPtr& model = def.controller ? def.controller->model() : def.model;
    const auto fits = [&](const Group& group) {
        if (!group.controller) return false;
        const ControllerData& rules = group.controller->data();
        return bare ? rules.bare && rules.model == model : group.controller == def.controller;
    };
    std::uint32_t& last = world.last_spawned_group;
    if (last < groups.size() && fits(groups[last])) return last;
    auto group = std::find_if(groups.begin(), groups.end(), fits);
    if (group == groups.end()) {
        group = std::find_if(groups.begin(), groups.end(), [](const Group& each) { return !each.controller; });
        if (group == groups.end()) group = groups.emplace(groups.end());
        group->controller = def.controller ? def.controller : *make_controller(model, {});
        world.list_crowds();
    }
    return last = static_cast<std::uint32_t>(group - groups.begin());
}

/// Gives the group's last row a slot and an id.
Clone admit(WorldData& world, std::uint32_t group_index) {
    State& state = world.state;
    if (state.counters.free_slot == no_index) {
        state.counters.free_slot = static_cast<std::uint32_t>(state.slots.size());
        state.slots.emplace_back();
    }
    const std::uint32_t index = state.counters.free_slot;
    Slot& slot = state.slots[index];
    Group& group = state.groups[group_index];
    state.counters.free_slot = slot.row;
    ++state.counters.clones;
    slot.group = group_index;
    slot.row = static_cast<std::uint32_t>(group.size()) - 1;
    group.ids.back() = {index, slot.generation};
    world.shown[group_index].resize(group.controller->data(), group.size());
    return Clone::at(state, index);
}

void add_row(Group& group, std::size_t room) {
    const ControllerData& rules = group.controller->data();
    const auto extend = [&](auto& column) {
        column.reserve(room);
        column.emplace_back();
    };
    extend(group.tracks);
    extend(group.headers);
    extend(group.transforms);
    extend(group.details);
    extend(group.ids);
    for (const ParameterDef& parameter : rules.parameters) group.parameters.push_back(parameter.value);
    for (std::size_t i = 0; i < rules.layer_states(); ++i) {
        group.layers.push_back({.weight = rules.layers[i].weight, .previous_weight = rules.layers[i].weight});
    }
    if (rules.root) group.roots.emplace_back();
    group.goals.resize(group.goals.size() + rules.simulated.values);
}

void copy_row(Group& group, std::size_t from, std::size_t to) {
    for_each_column(
        [&, rows = group.size()](auto& column) {
            const std::size_t width = column.size() / rows;
            std::copy_n(column.data() + from * width, width, column.data() + to * width);
        },
        group);
}

void resize_rows(Group& group, std::size_t count) {
    for_each_column([&, rows = group.size()](auto& column) { column.resize(column.size() / rows * count); }, group);
}

void free_lists(const Clone& clone) {
    State& state = *clone.state;
    const auto leads_to_child = [](const Attachment& link) { return !link.leads_to_parent(); };
    while (const Attachment* link = state.attachments.find(clone.details().attachments, leads_to_child)) {
        detach(Clone::at(state, link->other_slot));
    }
    detach(clone);
    state.tracks.clear(clone.header().tracks);
    state.changes.clear(clone.header().changes);
    state.constraints.clear(clone.header().constraints);
    state.settings.clear(clone.details().settings);
    drop_materials(clone);
}

}  // namespace

World::World(const WorldOptions& options) : data_(std::make_unique<WorldData>()) {
    data_->options = options;
    data_->options.simd = best_simd(options.simd);
    // It is a hint, so an absurd one must not end the process.
    data_->options.capacity = std::min(options.capacity, std::size_t{1} << 24);
    data_->state.slots.reserve(data_->options.capacity);
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Result<CloneId> World::spawn(const CloneDef& def) {
    std::uint32_t motion = no_index;
    Transform transform;
    if (const Status status = check(def, motion, transform); !status) return status.error();

    const std::uint32_t group = group_for(*data_, def);
    const std::size_t room = group == 0 ? data_->options.capacity : 0;
    add_row(data_->state.groups[group], room);
    data_->shown[group].flags.reserve(room);
    const Clone clone = admit(*data_, group);
    place(clone, transform);
    if (motion != no_index) put_track(clone, new_track(*clone.rules, motion, 0, Playback::loop, 1));
    for (std::uint32_t layer = motion != no_index ? 1 : 0; layer < clone.rules->layers.size(); ++layer) {
        if (!clone.rules->layers[layer].states.empty()) enter_state(clone, layer, 0, 0, Ease::linear);
    }
    if (TrackState* track = clone.leading_track(0)) {
        track->speed = static_cast<float>(std::clamp(double{track->speed} * def.speed, -largest, largest));
        if (def.start != 0) seek(clone, *track, def.start);
    }
    return clone.id();
}

Result<CloneId> World::clone(CloneId original) {
    const Call call(*data_, original);
    if (call.failed()) return call.error();
    State& state = data_->state;
    Group& group = *call.clone.group;
    resize_rows(group, group.size() + 1);
    copy_row(group, call.clone.row, group.size() - 1);
    const Clone copy = admit(*data_, state.slots[original.slot].group);
    Shown& shown = data_->shown_of(original);
    shown.copy_goals(*copy.rules, copy.row, shown, call.clone.row);
    Header& header = copy.header();
    header.tracks = state.tracks.copy(header.tracks);
    header.changes = state.changes.copy(header.changes);
    header.constraints = state.constraints.copy(header.constraints);
    copy.details().settings = state.settings.copy(copy.details().settings);
    copy.details().attachments = 0;
    copy_materials(copy);
    if (parent_link(call.clone) != nullptr) place(copy, world_transform(call.clone));
    return copy.id();
}

Status World::destroy(CloneId clone) {
    const Call call(*data_, clone);
    if (call.failed()) return call.error();
    free_lists(call.clone);

    State& state = data_->state;
    Group& group = *call.clone.group;
    Slot& slot = state.slots[clone.slot];
    const std::uint32_t row = slot.row, last = static_cast<std::uint32_t>(group.size()) - 1;
    if (row != last) {
        copy_row(group, last, row);
        state.slots[group.ids[row].slot].row = row;
    }
    resize_rows(group, last);
    data_->shown[slot.group].remove(*call.clone.rules, row);
    slot = {std::max(slot.generation + 1, 1u), no_index, state.counters.free_slot};
    state.counters.free_slot = clone.slot;
    --state.counters.clones;
    if (last == 0) {
        if (!data_->events.empty()) data_->named_by_events.push_back(group.controller);
        group.controller.reset();
        data_->list_crowds();
    }
    return {};
}

bool World::alive(CloneId clone) const { return data_->alive(clone); }
std::size_t World::size() const { return data_->state.counters.clones; }
std::span<const Crowd> World::crowds() const { return data_->crowds; }
Simd World::simd() const { return data_->options.simd; }

Result<ModelPtr> World::model(CloneId clone) const {
    const Call call(*data_, clone);
    if (call.failed()) return call.error();
    return call.clone.rules->model;
}

WorldMemory World::memory() const {
    WorldMemory memory{state_bytes(data_->state), 0};
    for (const Crowd& crowd : crowds()) {
        const Shown& shown = data_->shown_of(crowd.clones()[0]);
        const std::size_t now = crowd.palettes().size_bytes() + crowd.morph_weights().size_bytes();
        memory.palettes += shown.previous_palettes.empty() ? now : 2 * now;
    }
    return memory;
}

const ModelPtr& Crowd::model() const { return world_->state.groups[group_].controller->model(); }
std::span<const CloneId> Crowd::clones() const { return world_->state.groups[group_].ids; }

}  // namespace bunshin
