// Bullets: the checked calls, and snapshots.

#include <algorithm>

#include "base/float_mode.h"
#include "base/parallel.h"
#include "base/text.h"
#include "control/checks.h"
#include "play/bullets/bullets_data.h"

namespace bunshin {
namespace {

using namespace detail;

Error stale_bullet(BulletId id) {
    return {ErrorCode::stale_id, concat("bullet ", id.slot, " of generation ", id.generation, " is not alive")};
}

Error pool_full(const BulletsData& data, std::string_view of) {
    return {ErrorCode::limit_exceeded,
            concat("the pool already has ", data.options.limit, ' ', of, "; see BulletsOptions::limit")};
}

void check_motion(Checks& checks, Vec3 position, Vec3 velocity) {
    for (const float part : {position.x, position.y, position.z}) checks.number("position", part);
    for (const float part : {velocity.x, velocity.y, velocity.z}) checks.number("velocity", part);
}

Status checked_step(BulletsData& data, double seconds, const World* world, const Hits* hits) {
    const DefaultFloats default_floats;
    Checks checks;
    checks.number("time step", seconds, 0, 1e3);
    if (checks.failed()) return checks.error();
    step_bullets(data, static_cast<float>(seconds), world, hits);
    return {};
}

void copy_bullets(const BulletState& from, BulletState& to) {
    if (to.flocks.size() != from.flocks.size()) {
        to = BulletState(from);
        return;
    }
    to.make_room_to_become(from);
    to = from;
}

}  // namespace

Status BulletsData::check_rules(const BulletState& next) const {
    if (next.rules == state.rules) return {};
    return Error{ErrorCode::invalid_argument, next.rules ? "the snapshot is of bullets with other kinds or patterns"
                                                         : "nothing has been saved into the snapshot"};
}

void BulletsData::adopt(const BulletState& next) {
    state = next;
    hits.clear();
    ends.clear();
    refused = 0;
}

BulletSnapshot::BulletSnapshot() : state_(std::make_unique<BulletState>()) {}
BulletSnapshot::BulletSnapshot(const BulletSnapshot& other) : state_(std::make_unique<BulletState>(*other.state_)) {}
BulletSnapshot::~BulletSnapshot() = default;

BulletSnapshot& BulletSnapshot::operator=(const BulletSnapshot& other) {
    if (this != &other) copy_bullets(*other.state_, *state_);
    return *this;
}

Bullets::Bullets(BulletSetPtr set, const BulletsOptions& options) : data_(std::make_unique<BulletsData>()) {
    data_->set = set ? std::move(set) : *make_bullet_set({});
    data_->options = options;
    data_->options.simd = best_simd(options.simd);
    data_->findings.resize(worker_count(options.executor));
    BulletState& state = data_->state;
    state.rules = data_->rules().fingerprint;
    state.random = options.seed;
    std::size_t total = 0;
    for (const BulletKind& kind : data_->rules().kinds) {
        const std::size_t room = std::min(kind.reserve, options.limit);
        Flock& flock = state.flocks.emplace_back();
        flock.blocks.reserve(round_up(room, bullets_a_block) / bullets_a_block);
        flock.records.reserve(room);
        total = std::min<std::size_t>(total + room, options.limit);
    }
    state.slots.reserve(total);
    state.slot_kinds.reserve(total);
}

Bullets::Bullets(Bullets&& other) noexcept = default;
Bullets& Bullets::operator=(Bullets&& other) noexcept = default;
Bullets::~Bullets() = default;

const BulletSetPtr& Bullets::set() const { return data_->set; }

Result<BulletId> Bullets::spawn(const BulletDef& def) {
    const DefaultFloats default_floats;
    const std::vector<BulletKind>& kinds = data_->rules().kinds;
    Checks checks;
    const std::uint32_t kind = checks.find("kind", def.kind, "bullets", kinds);
    check_motion(checks, def.position, def.velocity);
    checks.number("age", def.age, 0);
    if (checks.failed()) return checks.error();
    if (data_->full()) return pool_full(*data_, "bullets");
    data_->state.make_room_to_add(kind, 1);
    return data_->state.add(kind, def.position, def.velocity, def.age, kinds[kind].durability, def.source);
}

Status Bullets::release(BulletId bullet) {
    if (!alive(bullet)) return stale_bullet(bullet);
    BulletState& state = data_->state;
    state.remove(state.slot_kinds[bullet.slot], state.slots[bullet.slot].index);
    return {};
}

void Bullets::clear() {
    BulletState& state = data_->state;
    state.emitters.clear();
    for (std::uint32_t kind = 0; kind < state.flocks.size(); ++kind) {
        while (size(kind) > 0) state.remove(kind, size(kind) - 1);
    }
}

Status Bullets::fire(const FireDef& def) {
    const DefaultFloats default_floats;
    Checks checks;
    const std::uint32_t pattern = checks.find("pattern", def.pattern, "bullets", data_->rules().patterns);
    checks.vector("position", def.position);
    const Vec3 direction = checks.direction("direction", def.direction);
    if (def.joint != no_index && def.source.owner == CloneId{}) checks.fail("a pattern on a joint needs an owner");
    if (checks.failed()) return checks.error();
    if (data_->full_of_patterns()) return pool_full(*data_, "running patterns");
    data_->state.emitters.push_back({pattern, def.joint, def.position, direction, def.source});
    return {};
}

void Bullets::cease_fire(CloneId owner) {
    std::erase_if(data_->state.emitters, [&](const Emitter& emitter) { return emitter.source.owner == owner; });
}

Status Bullets::set_target(Ref kind, std::optional<Vec3> target) {
    Checks checks;
    const std::uint32_t index = checks.find("kind", kind, "bullets", data_->rules().kinds);
    checks.vector("target", target.value_or(Vec3{}));
    if (checks.failed()) return checks.error();
    data_->state.flocks[index].target = target;
    return {};
}

bool Bullets::alive(BulletId bullet) const {
    const BulletState& state = data_->state;
    return bullet.generation % 2 == 1 && bullet.slot < state.slots.size() && state.id_of(bullet.slot) == bullet;
}

Result<Bullet> Bullets::bullet(BulletId bullet) const {
    if (!alive(bullet)) return stale_bullet(bullet);
    return at(data_->state.slot_kinds[bullet.slot], data_->state.slots[bullet.slot].index);
}

Status Bullets::set_motion(BulletId bullet, Vec3 position, Vec3 velocity) {
    if (!alive(bullet)) return stale_bullet(bullet);
    Checks checks;
    check_motion(checks, position, velocity);
    if (checks.failed()) return checks.error();
    Flock& flock = data_->state.flocks[data_->state.slot_kinds[bullet.slot]];
    const std::uint32_t index = data_->state.slots[bullet.slot].index;
    flock.set(index, position, velocity, flock.age(index));
    return {};
}

std::size_t Bullets::size() const { return data_->state.size; }

std::size_t Bullets::size(std::uint32_t kind) const {
    return kind < data_->state.flocks.size() ? data_->state.flocks[kind].size() : 0;
}

Bullet Bullets::at(std::uint32_t kind, std::size_t index) const { return data_->state.at(kind, index); }

Status Bullets::step(double seconds, const World& world, const Hits& hits) {
    return checked_step(*data_, seconds, &world, &hits);
}

Status Bullets::step(double seconds) { return checked_step(*data_, seconds, nullptr, nullptr); }
std::span<const BulletHit> Bullets::hits() const { return data_->hits; }
std::span<const BulletEnd> Bullets::ends() const { return data_->ends; }
std::size_t Bullets::refused() const { return data_->refused; }

void Bullets::save(BulletSnapshot& into) const { copy_bullets(data_->state, *into.state_); }

Status Bullets::restore(const BulletSnapshot& snapshot) {
    if (Status status = data_->check_rules(*snapshot.state_); !status) return status;
    data_->state.make_room_to_become(*snapshot.state_);
    data_->adopt(*snapshot.state_);
    return {};
}

std::uint64_t Bullets::state_hash() const { return data_->state.hash(); }

std::size_t Bullets::memory() const {
    const auto bytes = [](const auto& values) { return std::span(values).size_bytes(); };
    const BulletState& state = data_->state;
    std::size_t total = bytes(state.flocks) + bytes(state.slots) + bytes(state.slot_kinds) + bytes(state.emitters);
    for (const Flock& flock : state.flocks) total += bytes(flock.blocks) + bytes(flock.records);
    return total;
}

Simd Bullets::simd() const { return data_->options.simd; }

}  // namespace bunshin
