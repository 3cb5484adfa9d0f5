#pragma once

// A skeleton as the kernels walk it. It knows no clips.

#include <cstdint>
#include <vector>

#include "base/aligned.h"
#include "rig/skeleton.h"

namespace bunshin::detail {

/// One bone's turn in the kernels, which visit only the bones that the palette depends on.
struct ComposeStep {
    std::uint32_t bone = 0;
    std::uint32_t parent_step = no_index;
    std::uint32_t load_slot = no_index;  ///< Where the parent was saved, unless it is the previous step or none.
    std::uint32_t save_slot = no_index;  ///< Where to save this bone for such a child.
    std::uint32_t first_entry = 0, entry_count = 0;
};

struct ComposePlan {
    std::vector<ComposeStep> steps;
    std::uint32_t save_slots = 0;
};

struct Rig : Skeleton {
    ComposePlan plan;
    bool rigid = false;  ///< Whether the fastest kernel applies to clips that scale nothing; see Skeleton.

    std::uint32_t palette_stride() const { return static_cast<std::uint32_t>(round_up(palette.size(), 4)); }
};

/// The skeleton has been checked.
Rig make_rig(Skeleton skeleton);

}  // namespace bunshin::detail
