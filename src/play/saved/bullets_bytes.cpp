#include <algorithm>

#include "play/bullets/bullets_data.h"
#include "play/saved/sections.h"

namespace bunshin::detail {
namespace {

static_assert(sizeof(BulletBlock) == 448 && sizeof(BulletRecord) == 24 && sizeof(BulletSlot) == 8 &&
                  sizeof(Emitter) == 56,
              "these are stored as they are");

bool sound_flock(const Flock& flock, const BulletKind& kind) {
    if (flock.blocks.size() * bullets_a_block != round_up(flock.size(), bullets_a_block) ||
        !no_larger(flock.target.value_or(Vec3{}), farthest_bullet)) {
        return false;
    }
    for (std::size_t index = 0; index < flock.blocks.size() * bullets_a_block; ++index) {
        const float most = index < flock.size() ? farthest_bullet : 0;
        if (!no_larger(flock.position(index), most) || !no_larger(flock.velocity(index), most) ||
            !no_larger(flock.age(index), most) || flock.age(index) < 0) {
            return false;
        }
    }
    return std::ranges::all_of(flock.records, [&](const BulletRecord& record) {
        return record.durability >= 0 && record.durability <= kind.durability;
    });
}

/// Whether each slot is either one bullet's or free. It fills in `slot_kinds` and `size`.
bool claim_slots(BulletState& state) {
    state.slot_kinds.resize(state.slots.size());
    std::vector<bool> claimed(state.slots.size());
    const auto claim = [&](std::uint32_t slot, bool live) {
        if (slot >= claimed.size() || claimed[slot] || (state.slots[slot].generation % 2 == 1) != live) return false;
        claimed[slot] = true;
        return true;
    };
    for (std::size_t kind = 0; kind < state.flocks.size(); ++kind) {
        for (std::size_t index = 0; index < state.flocks[kind].size(); ++index) {
            const std::uint32_t slot = state.flocks[kind].records[index].slot;
            if (!claim(slot, true) || state.slots[slot].index != index) return false;
            state.slot_kinds[slot] = static_cast<std::uint16_t>(kind);
            ++state.size;
        }
    }
    for (std::uint32_t slot = state.first_free; slot != no_index; slot = state.slots[slot].index) {
        if (!claim(slot, false)) return false;
    }
    return std::find(claimed.begin(), claimed.end(), false) == claimed.end();
}

bool sound_emitter(const Emitter& emitter, const BulletSet& set) {
    return emitter.pattern < set.patterns().size() && emitter.bursts_done <= set.patterns()[emitter.pattern].bursts &&
           no_larger(emitter.position, farthest_bullet) && no_larger(emitter.direction, 2) &&
           no_larger(emitter.wait, farthest_bullet);
}

}  // namespace

void write_bullets(ByteWriter& writer, const Bullets& bullets) {
    const BulletState& state = PlayAccess::data(bullets).state;
    writer.write(bullets.set()->data().fingerprint);
    for (const Flock& flock : state.flocks) {
        writer.write(flock.blocks);
        writer.write(flock.records);
        write_flag(writer, flock.target.has_value());
        if (flock.target) writer.write(*flock.target);
    }
    writer.write(state.slots);
    writer.write(state.first_free);
    writer.write(state.emitters);
    writer.write(state.random);
}

BulletState read_bullets(GameReader& reader, const BulletSet& set) {
    BulletState state{.rules = reader.value<std::uint64_t>()};
    if (reader.sound() && state.rules != set.data().fingerprint) {
        reader.fail({ErrorCode::not_found, "the saved game has bullets with other kinds or patterns than this pool's"});
    }
    if (!reader.sound()) return state;
    for (const BulletKind& kind : set.kinds()) {
        Flock& flock = state.flocks.emplace_back();
        reader.bytes.read(flock.blocks);
        reader.bytes.read(flock.records);
        if (reader.flag()) flock.target = reader.value<Vec3>();
        reader.require(sound_flock(flock, kind), "a bullet is");
    }
    reader.bytes.read(state.slots);
    reader.bytes.read(state.first_free);
    reader.require(claim_slots(state), "the ids of its bullets are");
    reader.bytes.read(state.emitters);
    reader.bytes.read(state.random);
    reader.require(std::ranges::all_of(state.emitters, [&](const Emitter& each) { return sound_emitter(each, set); }),
                   "a pattern of bullets is");
    return state;
}

}  // namespace bunshin::detail
