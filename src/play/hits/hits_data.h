#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "play/hits/box_grid.h"
#include "play/hits/motion.h"
#include "world/world_data.h"

namespace bunshin::detail {

struct BodyState {
    std::uint64_t enabled = 0;   ///< A bit for each volume.
    std::uint64_t swinging = 0;  ///< A bit for each group that was active at the last `detect`.
};

/// A victim whom a swing that is under way has hit.
struct Struck {
    std::uint32_t attacker_slot = 0, group = 0, victim_slot = 0, victim_generation = 0;

    auto key() const { return std::tie(attacker_slot, group, victim_slot, victim_generation); }
    bool operator<(const Struck& other) const { return key() < other.key(); }
    bool operator==(const Struck&) const = default;
};

struct HitState {
    std::vector<HitBody> bodies;    ///< By slot.
    std::vector<BodyState> states;  ///< One for each body.
    std::vector<Struck> struck;     ///< Sorted.

    void make_room_for_body() {
        make_room(bodies, 1);
        make_room(states, 1);
    }
    /// So that assigning it allocates nothing.
    void make_room_to_become(const HitState& other) {
        make_room_to_copy(other.bodies, bodies);
        make_room_to_copy(other.states, states);
        make_room_to_copy(other.struck, struck);
    }
};

/// An attack volume that was active during the step.
struct Attack {
    std::uint32_t body = 0, volume = 0, group = 0;
    Span span;
    std::uint32_t first_waypoint = 0, waypoints = 0;
    Bounds box{};
    Sphere around;
};

struct Candidate {
    std::uint32_t victim = 0, attack = 0;
    bool operator<(const Candidate& other) const {
        return std::tie(victim, attack) < std::tie(other.victim, other.attack);
    }
};

/// One pair of volumes that met. Of those with the same `struck`, the first or else the deepest is the hit.
struct Touched {
    Struck struck;
    float gap = 0;
    Hit hit;
};

struct PlacedPush {
    std::uint32_t body = 0;
    Capsule capsule{};
};

/// Memory that `detect` reuses.
struct DetectScratch {
    Mover mover;
    BoxGrid grid;
    std::vector<Attack> attacks;
    std::vector<Waypoint> attack_paths, hurt_path;
    std::vector<Bounds> boxes;
    std::vector<Sphere> territories;
    std::vector<std::uint32_t> box_bodies, found;
    std::vector<Candidate> candidates;
    std::vector<Touched> touched;
    std::vector<PlacedPush> pushers;
    // What it finds goes here first, so that running out of memory changes nothing.
    std::vector<BodyState> states;
    std::vector<Struck> struck;
    std::vector<Hit> hits;
    std::vector<Push> pushes;
};

struct HitsData {
    HitState state;
    std::vector<Hit> hits;
    std::vector<Push> pushes;
    DetectScratch scratch;

    void adopt(const HitState& next) {
        state = next;
        hits.clear();
        pushes.clear();
    }
};

/// Nothing unless the clone is alive and has the model that its rig was made for.
inline std::optional<CloneView> find_clone(const World& world, const HitBody& body) {
    if (!world.data().alive(body.clone)) return std::nullopt;
    const CloneView clone = CloneView::at(world.data().state, body.clone.slot);
    return clone.rules->model == body.rig->data().model ? std::optional(clone) : std::nullopt;
}

/// Calls `visit(index, volume, span)` for those of the volumes in `mask` that were active in the last step.
template <class Visit>
void for_each_active(const CloneView& clone, const HitRigData& rig, std::uint64_t mask, const Visit& visit) {
    for (; mask != 0; mask &= mask - 1) {
        const auto index = static_cast<std::uint32_t>(std::countr_zero(mask));
        if (const std::optional<Span> span = active_span(clone, rig, rig.volumes[index])) {
            visit(index, rig.volumes[index], *span);
        }
    }
}

inline bool same_team(std::uint32_t a, std::uint32_t b) { return a == b && a != no_team; }
inline Bounds bounds_of(const Sphere& sphere) {
    return bunshin::bounds_of(Capsule{sphere.centre, sphere.centre, sphere.radius});
}

}  // namespace bunshin::detail
