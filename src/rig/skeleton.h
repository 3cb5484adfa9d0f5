#pragma once

#include <cstdint>
#include <vector>

#include "bunshin/math.h"
#include "bunshin/model.h"

namespace bunshin::detail {

/// A transform that is evaluated for each pose. Joints that never move have none; see JointPlacement.
struct Bone {
    std::uint32_t parent = no_index;
    Transform rest{};
};

/// One matrix of the palette: the bone's model-space matrix times `inverse_bind`.
struct PaletteEntry {
    std::uint32_t bone = 0;
    Mat3x4 inverse_bind{};
};

/// The fastest kernel takes a skeleton whose palette depends on no scale but exactly 1, and whose inverse binds are
/// exactly translations. The baker gets there by turning each bone's frame and moving constant scales into the keys.
struct Skeleton {
    std::vector<Bone> bones;            ///< Parents first; depth-first order is fastest.
    std::vector<PaletteEntry> palette;  ///< At least one, in the order of their bones.
};

/// Whether the palette depends on each bone.
std::vector<bool> find_drawn(const Skeleton& skeleton);

/// The bone's first palette entry, or `no_index`.
std::uint32_t first_entry_of(const Skeleton& skeleton, std::uint32_t bone);

/// Each bone's model-space matrix in the rest pose.
std::vector<Mat3x4> rest_matrices(const Skeleton& skeleton);

}  // namespace bunshin::detail
