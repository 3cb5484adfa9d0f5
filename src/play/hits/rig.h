#pragma once

// Volumes bound to bones, with limits on where they can be that hold for any blend of the model's clips.

#include <array>
#include <cstdint>
#include <vector>

#include "bunshin/hits.h"

namespace bunshin::detail {

/// The most bones that a rig's volumes may depend on.
inline constexpr std::uint32_t max_rig_nodes = 256;

struct Sphere {
    Vec3 centre{};
    float radius = 0;
};

/// A bone that some volume depends on. Parents come first.
struct RigNode {
    std::uint32_t bone = 0, parent = no_index;
    bool slides = false;  ///< Whether any clip translates it.
    Vec3 rest_position{};
};

/// A point in a node's space or, with `no_index`, in the model's.
struct RigPoint {
    std::uint32_t node = no_index;
    Vec3 offset{};
    bool operator==(const RigPoint&) const = default;
};

/// A volume never leaves this radius around the node's origin.
struct Leash {
    std::uint32_t node = 0;
    float radius = 0;
};

struct ClipRange {
    std::uint32_t clip = 0;
    double start = 0, stop = 0;
};

struct RigVolume {
    RigPoint from, to;
    float radius = 0;
    VolumeKind kind = VolumeKind::hurt;
    std::uint32_t group = 0;
    std::vector<ClipRange> ranges;
    std::vector<Leash> leashes;  ///< From the top of the hierarchy down.
};

/// Where the volumes of one kind can be, in model space.
struct Territory {
    Sphere sphere;              ///< For any rotation of the bones that clips turn, with translations at rest.
    float constrained = 0;      ///< What to add when the other bones can turn too.
    std::vector<float> travel;  ///< What to add for each clip's translations.
};

struct HitRigData {
    ModelPtr model;
    std::vector<VolumeDef> defs;
    std::vector<RigVolume> volumes;
    std::vector<RigNode> nodes;
    std::uint32_t layer = 0;
    std::uint64_t enabled = 0;               ///< A bit for each volume.
    std::array<std::uint64_t, 3> of_kind{};  ///< Likewise.
    std::array<Territory, 3> territories;

    std::uint64_t volumes_of(VolumeKind kind) const { return of_kind[static_cast<std::size_t>(kind)]; }
};

/// Fills in the leashes and territories.
void measure_reach(HitRigData& rig, float margin);

/// The most by which a matrix without shear stretches anything.
float largest_scale(const Mat3x4& matrix);

}  // namespace bunshin::detail
