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

void check(Checks& checks, const CloneDef& def, std::uint32_t& motion, Transform& transform) {
    if (!def.model && !def.controller) return checks.fail("a clone needs a model");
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
}

/// One that has such clones, or else a vacant one.
std::uint32_t group_for(WorldData& world, const CloneDef& def) {
    OwnedVector<Group>& groups = world.state.groups;
    // A controller that defines nothing is as good as none.
    const bool bare = !def.controller || def.controller->data().bare;
    const ModelPtr& model = def.controller ? def.controller->model() : def.model;
    const std::uint64_t springs = def.controller ? def.controller->data().shown_fingerprint : 0;
    const auto fits = [&](const Group& group) {
        if (!group.controller) return false;
        const ControllerData& rules = group.controller->data();
        return bare ? rules.bare && rules.model == model && rules.shown_fingerprint == springs
                    : group.controller == def.controller;
    };
    std::uint32_t& last = world.last_spawned_group;
    if (last < groups.size() && fits(groups[last])) return last;
    auto group = std::find_if(groups.begin(), groups.end(), fits);
    if (group == groups.end()) {
        group = std::find_if(groups.begin(), groups.end(), [](const Group& each) { return !each.controller; });
    }
    if (group == groups.end()) {
        world.make_room_for_groups(groups.size() + 1);
        group = groups.emplace(groups.end());
    }
    return last = static_cast<std::uint32_t>(group - groups.begin());
}

/// For one more row in a group, with its slot. `like` has rows of the same controller.
void make_room_for_row(WorldData& world, std::uint32_t index, const Group& like, const ControllerData& rules) {
    Group& group = world.state.groups[index];
    const std::size_t rows = std::max(group.size() + 1, index == 0 ? world.options.capacity : 0);
    for_each_column(
        [&, like_rows = like.size()](const auto& sample, auto& column) {
            if (column.capacity() * like_rows < sample.size() * rows)
                make_room_for(column, sample.size() / like_rows * rows);
        },
        like, group);
    make_room_for(world.shown[index].flags, rows);
    world.shown[index].make_room(rules, group.size() + 1);
    if (world.state.counters.free_slot == no_index) make_room(world.state.slots, 1);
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

void add_row(Group& group, const ControllerData& rules) {
    group.tracks.emplace_back();
    group.headers.emplace_back();
    group.transforms.emplace_back();
    group.details.emplace_back();
    group.ids.emplace_back();
    add_controller_records(group, rules);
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

World::World(const WorldOptions& options) {
    const HeapScope scope(options.allocator);
    data_ = std::make_unique<WorldData>();
    data_->options = options;
    data_->state.simd = data_->options.simd = best_simd(options.simd);
    // It is a hint, so an absurd one must not end the process.
    data_->options.capacity = std::min(options.capacity, std::size_t{1} << 24);
    data_->state.slots.reserve(data_->options.capacity);
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Result<CloneId> World::spawn(const CloneDef& def) {
    Entry entry(*data_);
    std::uint32_t motion = no_index;
    Transform transform;
    check(entry, def, motion, transform);
    if (entry.failed()) return entry.error();

    const std::uint32_t index = group_for(*data_, def);
    Group& group = data_->state.groups[index];
    ControllerPtr first;
    if (!group.controller)
        first = def.controller ? def.controller : bare_controller(def.model, data_->options.allocator);
    const ControllerData& rules = (first ? first : group.controller)->data();
    Group& row = data_->new_row;
    for_each_column([](auto& column) { column.clear(); }, row);
    add_row(row, rules);
    make_room_for_row(*data_, index, row, rules);
    if (!rules.bare) make_room(data_->state, room_to_fade(1, rules.layers.size()));

    if (first) {
        group.controller = std::move(first);
        data_->list_crowds();
    }
    add_row(group, rules);
    const Clone clone = admit(*data_, index);
    place(clone, transform);
    seed_machines(clone, def.seed.value_or(seed_of(clone.id())));
    if (motion != no_index) put_track(clone, new_track(*clone.rules, motion, 0, Playback::loop, 1));
    for (std::uint32_t layer = motion != no_index ? 1 : 0; layer < clone.rules->layers.size(); ++layer) {
        if (!clone.rules->layers[layer].machine.states.empty()) enter_state(clone, layer, {});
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
    make_room_for_row(*data_, state.slots[original.slot].group, group, *call.clone.rules);
    const auto make_room_for_list = [](auto& pool, Link head) { pool.make_room(pool.count(head)); };
    make_room_for_list(state.tracks, call.clone.header().tracks);
    make_room_for_list(state.changes, call.clone.header().changes);
    make_room_for_list(state.constraints, call.clone.header().constraints);
    make_room_for_list(state.settings, call.clone.details().settings);
    make_room_for_list(state.materials, call.clone.details().materials);
    const auto rows = static_cast<std::uint32_t>(group.size());
    for_each_row_records([&](auto& some) { some.make_room_to_clone(call.clone.row, rows + 1); }, group);

    for_each_row_records([&](auto& some) { some.clone(call.clone.row, rows); }, group);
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
    if (call.clone.group->size() == 1 && !data_->events.empty()) make_room(data_->named_by_events, 1);
    free_lists(call.clone);

    State& state = data_->state;
    Group& group = *call.clone.group;
    Slot& slot = state.slots[clone.slot];
    const std::uint32_t row = slot.row, last = static_cast<std::uint32_t>(group.size()) - 1;
    if (row != last) {
        copy_row(group, last, row);
        state.slots[group.ids[row].slot].row = row;
    }
    for_each_row_records([&](auto& some) { some.replace(row, last); }, group);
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
