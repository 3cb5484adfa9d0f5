#include "play/bullets/state.h"

#include <array>

#include "base/hash.h"

namespace bunshin::detail {

void BulletState::make_room_to_add(std::uint32_t kind, std::size_t count) {
    Flock& flock = flocks[kind];
    make_room_for(slots, size + count);
    make_room_for(slot_kinds, size + count);
    make_room(flock.records, count);
    make_room_for(flock.blocks, round_up(flock.size() + count, bullets_a_block) / bullets_a_block);
}

void BulletState::make_room_to_become(const BulletState& other) {
    for (std::size_t kind = 0; kind < flocks.size(); ++kind) {
        make_room_to_copy(other.flocks[kind].blocks, flocks[kind].blocks);
        make_room_to_copy(other.flocks[kind].records, flocks[kind].records);
    }
    make_room_to_copy(other.slots, slots);
    make_room_to_copy(other.slot_kinds, slot_kinds);
    make_room_to_copy(other.emitters, emitters);
}

BulletId BulletState::add(std::uint32_t kind, Vec3 position, Vec3 velocity, float age, float durability,
                          const BulletSource& source) {
    if (first_free == no_index) {
        first_free = static_cast<std::uint32_t>(slots.size());
        slots.push_back({0, no_index});
        slot_kinds.push_back(0);
    }
    Flock& flock = flocks[kind];
    const auto index = static_cast<std::uint32_t>(flock.size());
    const BulletId id{first_free, slots[first_free].generation + 1};
    first_free = slots[id.slot].index;
    slots[id.slot] = {id.generation, index};
    slot_kinds[id.slot] = static_cast<std::uint16_t>(kind);
    if (index % bullets_a_block == 0) flock.blocks.emplace_back();
    flock.set(index, position, velocity, age);
    flock.records.push_back({id.slot, durability, source});
    ++size;
    return id;
}

void BulletState::remove(std::uint32_t kind, std::size_t index) {
    Flock& flock = flocks[kind];
    const std::size_t last = flock.size() - 1;
    const std::uint32_t slot = flock.records[index].slot;
    flock.set(index, flock.position(last), flock.velocity(last), flock.age(last));
    flock.set(last, {}, {}, 0);
    flock.records[index] = flock.records[last];
    slots[flock.records[index].slot].index = static_cast<std::uint32_t>(index);
    flock.records.pop_back();
    if (last % bullets_a_block == 0) flock.blocks.pop_back();
    slots[slot] = {slots[slot].generation + 1, first_free};
    first_free = slot;
    --size;
}

Bullet BulletState::at(std::uint32_t kind, std::size_t index) const {
    const Flock& flock = flocks[kind];
    const BulletRecord& record = flock.records[index];
    return {id_of(record.slot), kind,         flock.position(index), flock.velocity(index), flock.age(index),
            record.durability,  record.source};
}

std::uint64_t BulletState::hash() const {
    std::uint64_t hash = hash_values(std::array<std::uint64_t, 3>{rules.value_or(0), first_free, random});
    for (const Flock& flock : flocks) {
        hash = hash_values(flock.records, hash_values(flock.blocks, hash));
        if (flock.target) hash = hash_values(std::array{*flock.target}, hash);
    }
    return hash_values(emitters, hash_values(slots, hash));
}

}  // namespace bunshin::detail
