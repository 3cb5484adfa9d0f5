#include <algorithm>

#include "base/hash.h"
#include "play/saved/sections.h"

namespace bunshin::detail {
namespace {

struct StoredBody {
    CloneId clone;
    std::uint32_t team = 0;
    std::uint32_t live = 0;  ///< 0 for one that the next `detect` drops.
    std::uint64_t rig = 0;
    BodyState state;
};
static_assert(sizeof(StoredBody) == 40 && sizeof(Struck) == 16, "these are stored as they are");

HitBody find_rig(GameReader& reader, const World& world, const StoredBody& stored) {
    const auto [first, end] = reader.rigs.equal_range(stored.rig);
    for (auto each = first; each != end; ++each) {
        HitBody body{stored.clone, each->second, stored.team};
        if (stored.live == 0 || find_clone(world, body)) return body;
    }
    reader.require(stored.live == 0 || world.alive(stored.clone), "a hit body is");
    reader.fail_missing("a hit rig for",
                        world.alive(stored.clone) ? (*world.model(stored.clone))->name() : "a clone that has gone");
    return {};
}

}  // namespace

std::uint64_t fingerprint_of(const HitRig& rig) {
    std::uint64_t hash = rig.data().layer;
    for (const VolumeDef& each : rig.volumes()) {
        for (const std::string* text : {&each.name, &each.joint, &each.end_joint}) hash = hash_values(*text, hash + 1);
        hash = hash_values(std::array{each.offset, each.end_offset.value_or(Vec3{}), Vec3{each.radius}}, hash);
        const std::array<std::uint32_t, 4> rest{static_cast<std::uint32_t>(each.kind), each.group, each.enabled,
                                                each.end_offset.has_value()};
        hash = hash_values(rest, hash);
        for (const ActiveRange& range : each.active) {
            hash = hash_values(std::array{range.start, range.stop}, hash_values(range.clip, hash));
        }
    }
    return hash;
}

void write_hits(ByteWriter& writer, const Hits& hits, const World& world) {
    const HitState& state = PlayAccess::data(hits).state;
    std::map<const HitRig*, std::uint64_t> fingerprints;
    writer.write(std::uint64_t{state.bodies.size()});
    for (std::size_t index = 0; index < state.bodies.size(); ++index) {
        const HitBody& body = state.bodies[index];
        const auto [known, added] = fingerprints.try_emplace(body.rig.get());
        if (added) known->second = fingerprint_of(*body.rig);
        writer.write(
            StoredBody{body.clone, body.team, find_clone(world, body) ? 1u : 0u, known->second, state.states[index]});
    }
    writer.write(state.struck);
}

HitState read_hits(GameReader& reader, const World& world) {
    HitState state;
    for (std::size_t left = reader.bytes.read_count(sizeof(StoredBody)); left > 0 && reader.sound(); --left) {
        const auto stored = reader.value<StoredBody>();
        HitBody body = find_rig(reader, world, stored);
        if (!reader.sound()) break;
        const std::size_t volumes = body.rig->volumes().size();
        reader.require((state.bodies.empty() || state.bodies.back().clone.slot < body.clone.slot) && stored.live <= 1 &&
                           (volumes == max_volumes || stored.state.enabled >> volumes == 0) &&
                           stored.state.swinging >> 32 == 0,
                       "a hit body is");
        state.bodies.push_back(std::move(body));
        state.states.push_back(stored.state);
    }
    reader.bytes.read(state.struck);
    reader.require(std::is_sorted(state.struck.begin(), state.struck.end()) &&
                       std::ranges::all_of(state.struck, [](const Struck& each) { return each.group < 32; }),
                   "the swings are");
    return state;
}

}  // namespace bunshin::detail
