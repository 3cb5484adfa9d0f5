#pragma once

// Telling joints of equal name apart by their parents.

#include <cstdint>
#include <span>

namespace bunshin::detail {

inline constexpr std::uint32_t no_namesake = 0xFFFFFFFF;

/// A joint of one of two hierarchies that are being paired.
struct Namesake {
    std::uint32_t parent = no_namesake;  ///< Below the joint's own index.
    /// The same number for all joints, in both, whose names match; `no_namesake` if the other has no such name.
    std::uint32_t name = no_namesake;
    bool late = false;  ///< Of joints that their parents do not tell apart, those without this are paired first.
};

/// `partners` holds one of `theirs`, or `no_namesake`, for each of `ours`, as their names and order suggest. Where a
/// name repeats, this pairs instead the joints whose parents are paired, and then those below the same uniquely named
/// joint. The rest keep their partners where those are still free.
void pair_by_parents(std::span<const Namesake> ours, std::span<const Namesake> theirs,
                     std::span<std::uint32_t> partners);

}  // namespace bunshin::detail
