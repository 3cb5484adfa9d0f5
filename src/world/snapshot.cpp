// Snapshot, and World's calls that make and take one.

#include "world/difference.h"
#include "world/state_bytes.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

/// A new snapshot takes the allocator of the state that it copies.
void copy_into(const State& state, std::unique_ptr<State>& target) {
    std::unique_ptr<State> made;
    if (!target) {
        const HeapScope scope(heap_of(state.slots));
        made = std::make_unique<State>();
    }
    make_room_to_copy_state(state, made ? *made : *target);
    if (made) target = std::move(made);
    copy_state(state, *target);
}

}  // namespace

void WorldData::make_room_to_adopt(const State& next) {
    make_room_for_groups(next.groups.size());
    make_room_to_copy_state(next, state);
    prepare_restore(state, next, shown, spare_shown);
}

void WorldData::adopt(const State& next) {
    follow_restore(state, next, shown, spare_shown);
    copy_state(next, state);
    springs_restored = true;
    events.clear();
    named_by_events.clear();
    last_spawned_group = 0;  // after a reload, an earlier group may have the same controller
    list_crowds();
}

Snapshot::Snapshot() = default;
Snapshot::Snapshot(const Snapshot& other) { *this = other; }
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

Snapshot& Snapshot::operator=(const Snapshot& other) {
    if (this == &other) return *this;
    if (other.state_) {
        copy_into(*other.state_, state_);
    } else {
        state_.reset();
    }
    return *this;
}

std::uint64_t Snapshot::hash() const { return state_ ? hash_state(*state_) : 0; }
std::vector<std::byte> Snapshot::to_bytes() const { return state_ ? write_state(*state_) : std::vector<std::byte>(); }

std::optional<std::string> Snapshot::first_difference(const Snapshot& other) const {
    if (empty() != other.empty()) return "one of the snapshots is empty";
    return empty() ? std::nullopt : detail::first_difference(*state_, *other.state_);
}

Snapshot World::save() const {
    Snapshot snapshot;
    save(snapshot);
    return snapshot;
}

void World::save(Snapshot& into) const { copy_into(data_->state, into.state_); }

Status World::restore(const Snapshot& snapshot) {
    Entry entry(*data_);
    if (snapshot.empty())
        return entry.refuse({ErrorCode::invalid_argument, "the snapshot is empty: no world has saved into it"});
    data_->make_room_to_adopt(*snapshot.state_);
    data_->adopt(*snapshot.state_);
    return {};
}

Status World::restore(std::span<const std::byte> bytes, const SnapshotAssets& assets) {
    Entry entry(*data_);
    const Result<State> state = read_state(bytes, assets, data_->state);
    if (!state) return entry.refuse(state.error());
    data_->make_room_to_adopt(*state);
    data_->adopt(*state);
    return {};
}

std::uint64_t World::state_hash() const { return hash_state(data_->state); }

}  // namespace bunshin
