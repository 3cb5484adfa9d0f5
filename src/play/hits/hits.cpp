// Hits: bodies, queries and snapshots.

#include <algorithm>
#include <array>

#include "base/finite.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "base/text.h"
#include "play/hits/hits_data.h"

namespace bunshin {
namespace {

using namespace detail;

std::size_t place_of(const HitState& state, CloneId clone) {
    const auto before = [](const HitBody& body, std::uint32_t slot) { return body.clone.slot < slot; };
    return std::lower_bound(state.bodies.begin(), state.bodies.end(), clone.slot, before) - state.bodies.begin();
}

Result<std::size_t> find_body(const HitState& state, CloneId clone) {
    const std::size_t index = place_of(state, clone);
    if (index < state.bodies.size() && state.bodies[index].clone == clone) return index;
    return Error{ErrorCode::stale_id, concat("clone ", clone.slot, " has no hit volumes")};
}

struct LiveBody {
    CloneView clone;
    const HitRigData* rig = nullptr;
    std::uint64_t enabled = 0;

    /// Calls `visit(index, capsule)` for each volume of that kind that is active now.
    template <class Visit>
    void place(VolumeKind kind, float fraction, const Visit& visit) const {
        Moment moment;
        moment.begin(clone, *rig, fraction);
        for_each_active(clone, *rig, enabled & rig->volumes_of(kind),
                        [&](std::uint32_t index, const RigVolume& volume, Span span) {
                            if (span.end == 1) visit(index, moment.place(volume));
                        });
    }
};

Result<LiveBody> find_live_body(const HitState& state, const World& world, CloneId id) {
    const Result<std::size_t> index = find_body(state, id);
    if (!index) return index.error();
    const std::optional<CloneView> clone = find_clone(world, state.bodies[*index]);
    if (!clone) return stale_id(world.data(), id);
    return LiveBody{*clone, &state.bodies[*index].rig->data(), state.states[*index].enabled};
}

/// Calls `visit(clone, volume, capsule)` for the volumes of every clone that may be touching `reach`, which may shrink.
template <class Visit>
void for_each_near(const HitState& state, const World& world, const Capsule& reach, const VolumeFilter& filter,
                   const Visit& visit) {
    if (filter.kind > VolumeKind::push || !is_finite(reach)) return;
    for (std::size_t index = 0; index < state.bodies.size(); ++index) {
        const HitBody& body = state.bodies[index];
        const HitRigData& rig = body.rig->data();
        const std::uint64_t enabled = state.states[index].enabled & rig.volumes_of(filter.kind);
        if (enabled == 0 || body.clone == filter.ignore_clone || same_team(body.team, filter.ignore_team)) continue;
        const std::optional<CloneView> clone = find_clone(world, body);
        if (!clone) continue;
        const Sphere around = territory_of(*clone, rig, filter.kind);
        if (contact(reach, {around.centre, around.centre, around.radius}).gap > 0) continue;
        LiveBody{*clone, &rig, enabled}.place(
            filter.kind, 1, [&](std::uint32_t volume, const Capsule& capsule) { visit(body.clone, volume, capsule); });
    }
}

}  // namespace

HitSnapshot::HitSnapshot() : state_(std::make_unique<HitState>()) {}
HitSnapshot::HitSnapshot(const HitSnapshot& other) : state_(std::make_unique<HitState>(*other.state_)) {}
HitSnapshot::~HitSnapshot() = default;

HitSnapshot& HitSnapshot::operator=(const HitSnapshot& other) {
    state_->make_room_to_become(*other.state_);
    if (this != &other) *state_ = *other.state_;
    return *this;
}

Hits::Hits() : data_(std::make_unique<HitsData>()) {}
Hits::Hits(Hits&& other) noexcept = default;
Hits& Hits::operator=(Hits&& other) noexcept = default;
Hits::~Hits() = default;

Status Hits::add(const World& world, const HitBody& body) {
    if (!body.rig) return Error{ErrorCode::invalid_argument, "a hit body needs a rig"};
    if (!world.alive(body.clone)) return stale_id(world.data(), body.clone);
    if (!find_clone(world, body)) {
        return Error{ErrorCode::invalid_argument,
                     concat("clone ", body.clone.slot, " does not have the hit rig's model, ",
                            quote(body.rig->model()->name()))};
    }
    HitState& state = data_->state;
    const std::size_t index = place_of(state, body.clone);
    if (index == state.bodies.size() || state.bodies[index].clone.slot != body.clone.slot) {
        HitBody added = body;  // it may be one of `bodies`
        state.make_room_for_body();
        state.bodies.insert(state.bodies.begin() + index, std::move(added));
        state.states.emplace(state.states.begin() + index);
    } else {
        state.bodies[index] = body;
    }
    state.states[index] = {.enabled = state.bodies[index].rig->data().enabled};
    return {};
}

Status Hits::remove(CloneId clone) {
    HitState& state = data_->state;
    const Result<std::size_t> index = find_body(state, clone);
    if (!index) return index.error();
    state.bodies.erase(state.bodies.begin() + *index);
    state.states.erase(state.states.begin() + *index);
    return {};
}

std::span<const HitBody> Hits::bodies() const { return data_->state.bodies; }
std::span<const Hit> Hits::hits() const { return data_->hits; }
std::span<const Push> Hits::pushes() const { return data_->pushes; }

Status Hits::set_team(CloneId clone, std::uint32_t team) {
    const Result<std::size_t> index = find_body(data_->state, clone);
    if (!index) return index.error();
    data_->state.bodies[*index].team = team;
    return {};
}

Status Hits::set_enabled(CloneId clone, Ref volume, bool enabled) {
    const Result<std::size_t> index = find_body(data_->state, clone);
    if (!index) return index.error();
    const HitRig& rig = *data_->state.bodies[*index].rig;
    const Result<std::uint32_t> found = volume.by_name() ? rig.find_volume(volume.name()) : volume.index();
    if (!found) return found.error();
    if (*found >= rig.volumes().size()) {
        return Error{ErrorCode::not_found,
                     concat("no volume ", *found, " in a hit rig that has ", rig.volumes().size())};
    }
    std::uint64_t& bits = data_->state.states[*index].enabled;
    bits = (bits & ~(std::uint64_t{1} << *found)) | std::uint64_t{enabled} << *found;
    return {};
}

Status Hits::restart_swing(CloneId clone) {
    const Result<std::size_t> index = find_body(data_->state, clone);
    if (!index) return index.error();
    data_->state.states[*index].swinging = 0;
    return {};
}

Status Hits::place(const World& world, CloneId clone, VolumeKind kind, std::vector<PlacedVolume>& out,
                   float fraction) const {
    const DefaultFloats default_floats;
    if (kind > VolumeKind::push) return Error{ErrorCode::invalid_argument, "no such kind of volume"};
    if (!(fraction >= 0 && fraction <= 1)) return Error{ErrorCode::invalid_argument, "a fraction runs from 0 to 1"};
    const Result<LiveBody> body = find_live_body(data_->state, world, clone);
    if (!body) return body.error();
    body->place(kind, fraction, [&](std::uint32_t volume, const Capsule& capsule) {
        out.push_back({volume, capsule});
    });
    return {};
}

Result<Bounds> Hits::bounds(const World& world, CloneId clone) const {
    const DefaultFloats default_floats;
    const Result<LiveBody> body = find_live_body(data_->state, world, clone);
    if (!body) return body.error();
    return bounds_of(territory_of(body->clone, *body->rig, VolumeKind::hurt));
}

std::optional<Touch> Hits::cast(const World& world, Vec3 from, Vec3 to, float radius,
                                const VolumeFilter& filter) const {
    const DefaultFloats default_floats;
    std::optional<Touch> first;
    Capsule reach{from, to, radius};
    for_each_near(data_->state, world, reach, filter, [&](CloneId clone, std::uint32_t volume, const Capsule& capsule) {
        const std::optional<float> t = first_touch(capsule, capsule, {from, from, radius}, {to, to, radius});
        if (!t || (first && *t >= first->fraction)) return;
        reach.to = lerp(from, to, *t);
        const Contact touch = contact(capsule, {reach.to, reach.to, radius});
        first = {clone, volume, touch.point, touch.normal, *t};
    });
    return first;
}

void Hits::overlap(const World& world, const Capsule& shape, std::vector<Touch>& out,
                   const VolumeFilter& filter) const {
    const DefaultFloats default_floats;
    for_each_near(data_->state, world, shape, filter, [&](CloneId clone, std::uint32_t volume, const Capsule& capsule) {
        const Contact touch = contact(capsule, shape);
        if (touch.gap <= 0) out.push_back({clone, volume, touch.point, touch.normal});
    });
}

void Hits::save(HitSnapshot& into) const {
    into.state_->make_room_to_become(data_->state);
    *into.state_ = data_->state;
}

void Hits::restore(const HitSnapshot& snapshot) {
    data_->state.make_room_to_become(*snapshot.state_);
    data_->adopt(*snapshot.state_);
}

std::uint64_t Hits::state_hash() const {
    std::uint64_t hash = hash_values(data_->state.struck, hash_values(data_->state.states));
    for (const HitBody& body : data_->state.bodies) {
        hash = hash_values(std::array{body.clone.slot, body.clone.generation, body.team}, hash);
    }
    return hash;
}

}  // namespace bunshin
