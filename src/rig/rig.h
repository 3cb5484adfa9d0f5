#pragma once

// A skeleton as the kernels walk it. It knows no clips.

#include <array>
#include <cstdint>
#include <vector>

#include "base/aligned.h"
#include "rig/skeleton.h"

namespace bunshin::detail {

/// As many as PoseDetail has.
inline constexpr std::size_t detail_levels = 3;

/// One bone's turn in the kernels, which visit only the bones that the palette depends on.
struct ComposeStep {
    std::uint32_t bone = 0;
    std::uint32_t parent_step = no_index;
    std::uint32_t load_slot = no_index;  ///< Where the parent was saved, unless it is the previous step or none.
    std::uint32_t save_slot = no_index;  ///< Where to save this bone for such a child.
    std::uint32_t first_entry = 0, entry_count = 0;
    /// Set in a step for bones that are folded into their parent: all its entries get the matrix of this one.
    std::uint32_t repeats = no_index;
};

struct ComposePlan {
    std::vector<ComposeStep> steps;
    std::uint32_t save_slots = 0;
};

struct Rig : Skeleton {
    /// For each bone, how many levels evaluate it, from the finest on. In the others it is folded: it follows the
    /// nearest bone above that is not, which has a palette entry.
    std::vector<std::uint8_t> levels;
    std::array<ComposePlan, detail_levels> plans;
    bool rigid = false;  ///< Whether the fastest kernel applies to clips that scale nothing; see Skeleton.

    std::uint32_t palette_stride() const { return static_cast<std::uint32_t>(round_up(palette.size(), 4)); }
    bool folded(std::uint32_t bone, std::size_t level) const { return bone != no_index && levels[bone] <= level; }
};

/// The skeleton has been checked. With no `levels`, every level has every bone.
Rig make_rig(Skeleton skeleton, std::vector<std::uint8_t> levels = {});

/// A frame that moves with a bone or, with `no_index`, stands in model space.
struct Socket {
    std::uint32_t bone = no_index;
    Mat3x4 offset{};
};

/// The same frame as that level draws it, on a bone that the level evaluates.
Socket socket_at_level(const Rig& rig, Socket socket, std::size_t level);

}  // namespace bunshin::detail
