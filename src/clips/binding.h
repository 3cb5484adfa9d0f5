#pragma once

// A set of clips bound to a rig: which lanes each step of the rig's plan reads. Both are shared, not owned.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "clips/packed_set.h"
#include "rig/rig.h"

namespace bunshin::detail {

/// How far into each group of blocks, in lanes.
struct LaneCounts {
    std::uint32_t keyed_rotations = 0, held_rotations = 0, keyed_scalars = 0, held_scalars = 0;
    bool operator==(const LaneCounts&) const = default;

    bool covers(const LaneCounts& other) const {
        return keyed_rotations >= other.keyed_rotations && held_rotations >= other.held_rotations &&
               keyed_scalars >= other.keyed_scalars && held_scalars >= other.held_scalars;
    }
};

struct BoundStep : ComposeStep {
    BoneLanes lanes;
    Transform rest;        ///< The identity for a folded step.
    Vec3 bind;             ///< The translation of the inverse bind that its first entry takes.
    LaneCounts sampled;    ///< What must have been sampled by now: whole blocks, less any lanes that no step needs.
    bool samples = false;  ///< Whether that is more than for the step before.
    bool follows = false;  ///< Whether its parent is the step before, and it does not sample.
};

struct Binding {
    std::shared_ptr<const Rig> rig;
    std::shared_ptr<const PackedSet> set;
    std::array<std::vector<BoundStep>, detail_levels> steps;
    std::vector<LaneCounts> needs;  ///< For each bone, as far as its own lanes.
    bool rigid = false;             ///< Whether the rig is, and the clips scale none of its steps.
};

Binding bind_set(std::shared_ptr<const Rig> rig, std::shared_ptr<const PackedSet> set);

}  // namespace bunshin::detail
