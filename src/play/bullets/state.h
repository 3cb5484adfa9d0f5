#pragma once

// All that a pool of bullets remembers: plain arrays with no padding, so a snapshot is a copy and a hash reads bytes.

#include <hwy/cache_control.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/aligned.h"
#include "base/heap.h"
#include "bunshin/bullets.h"

namespace bunshin::detail {

inline constexpr std::size_t bullets_a_block = 16;
/// In metres, and in metres a second. Up to this, nothing that a step works out overflows.
inline constexpr float farthest_bullet = 1e15f;

/// What every step reads: one cache line for each field. Lanes past a kind's last bullet hold zeros.
struct alignas(cache_line) BulletBlock {
    using Field = float[bullets_a_block];
    Field x{}, y{}, z{}, vx{}, vy{}, vz{}, age{};

    Vec3 position(std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    Vec3 velocity(std::size_t lane) const { return {vx[lane], vy[lane], vz[lane]}; }
    /// Always inlined: GCC drops a call that does nothing but prefetch.
    HWY_INLINE void prefetch() const {
        for (std::size_t line = 0; line < sizeof(BulletBlock); line += cache_line) {
            hwy::Prefetch(reinterpret_cast<const char*>(this) + line);
        }
    }
    void set(std::size_t lane, Vec3 position, Vec3 velocity, float new_age) {
        x[lane] = position.x, y[lane] = position.y, z[lane] = position.z;
        vx[lane] = velocity.x, vy[lane] = velocity.y, vz[lane] = velocity.z;
        age[lane] = new_age;
    }
};

/// What is read only when something happens to a bullet.
struct BulletRecord {
    std::uint32_t slot = 0;
    float durability = 0;
    BulletSource source;
};

/// The bullets of one kind, with no gaps.
struct Flock {
    AlignedVector<BulletBlock> blocks;
    AlignedVector<BulletRecord> records;
    std::optional<Vec3> target;

    std::size_t size() const { return records.size(); }
    BulletBlock& block_of(std::size_t index) { return blocks[index / bullets_a_block]; }
    const BulletBlock& block_of(std::size_t index) const { return blocks[index / bullets_a_block]; }
    Vec3 position(std::size_t index) const { return block_of(index).position(index % bullets_a_block); }
    Vec3 velocity(std::size_t index) const { return block_of(index).velocity(index % bullets_a_block); }
    float age(std::size_t index) const { return block_of(index).age[index % bullets_a_block]; }
    void set(std::size_t index, Vec3 position, Vec3 velocity, float age) {
        block_of(index).set(index % bullets_a_block, position, velocity, age);
    }
};

struct BulletSlot {
    std::uint32_t generation = 0;  ///< Odd while a bullet has the slot.
    std::uint32_t index = 0;       ///< In its flock; or the next free slot.
};

/// A pattern that is being fired.
struct Emitter {
    std::uint32_t pattern = 0, joint = no_index;
    Vec3 position, direction;
    BulletSource source;
    std::uint32_t bursts_done = 0;
    float wait = 0;
};

struct BulletState {
    std::optional<std::uint64_t> rules;  ///< The set's fingerprint; none in an empty snapshot.
    std::vector<Flock> flocks;
    AlignedVector<BulletSlot> slots;
    AlignedVector<std::uint16_t> slot_kinds;
    std::vector<Emitter> emitters;
    std::uint32_t first_free = no_index, size = 0;
    std::uint64_t random = 0;

    /// So that adding that many of a kind allocates nothing.
    void make_room_to_add(std::uint32_t kind, std::size_t count);
    /// So that assigning a state of as many kinds allocates nothing.
    void make_room_to_become(const BulletState& other);
    /// After `make_room_to_add`.
    BulletId add(std::uint32_t kind, Vec3 position, Vec3 velocity, float age, float durability,
                 const BulletSource& source);
    /// The flock's last bullet takes its place.
    void remove(std::uint32_t kind, std::size_t index);
    BulletId id_of(std::uint32_t slot) const { return {slot, slots[slot].generation}; }
    Bullet at(std::uint32_t kind, std::size_t index) const;
    std::uint64_t hash() const;
};

static_assert(sizeof(BulletBlock) / bullets_a_block + sizeof(BulletRecord) + sizeof(BulletSlot) + 2 <= 64);

}  // namespace bunshin::detail
