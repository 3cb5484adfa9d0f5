#pragma once

// A set of clips bound to a rig: which lanes each step of the rig's plan reads. Both are shared, not owned.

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
};

struct BoundStep : ComposeStep {
    BoneLanes lanes;
    LaneCounts sampled;    ///< What must have been sampled by now: whole blocks, less any lanes that no step needs.
    bool samples = false;  ///< Whether that is more than for the step before.
};

struct Binding {
    std::shared_ptr<const Rig> rig;
    std::shared_ptr<const PackedSet> set;
    std::vector<BoundStep> steps;
    bool rigid = false;  ///< Whether the rig is, and the clips scale none of its steps.
};

Binding bind_set(std::shared_ptr<const Rig> rig, std::shared_ptr<const PackedSet> set);

}  // namespace bunshin::detail
