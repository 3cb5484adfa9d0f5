// Snapshot, and World's calls that make and take one.

#include "world/difference.h"
#include "world/state_bytes.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

void copy_into(const State& state, std::unique_ptr<State>& target) {
    if (!target) target = std::make_unique<State>();
    copy_state(state, *target);
}

void adopt(WorldData& world, const State& state) {
    follow_restore(world.state, state, world.shown, world.spare_shown);
    copy_state(state, world.state);
    world.events.clear();
    world.named_by_events.clear();
    world.list_crowds();
}

}  // namespace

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
    if (snapshot.empty())
        return Error{ErrorCode::invalid_argument, "the snapshot is empty: no world has saved into it"};
    adopt(*data_, *snapshot.state_);
    return {};
}

Status World::restore(std::span<const std::byte> bytes, const SnapshotAssets& assets) {
    const Result<State> state = read_state(bytes, assets, data_->state);
    if (!state) return state.error();
    adopt(*data_, *state);
    return {};
}

std::uint64_t World::state_hash() const { return hash_state(data_->state); }

}  // namespace bunshin
