#pragma once

// A pose described, not yet computed: what a controller hands to the kernels. It only points at the caller's memory.

#include <cstdint>
#include <span>
#include <vector>

#include "base/aligned.h"
#include "clips/binding.h"
#include "pose/goal.h"

namespace bunshin::detail {

struct Sample {
    std::uint32_t clip = 0;  ///< Up to PackedSet::rest_clip.
    float time = 0;          ///< Within the clip's duration.
    float weight = 1;        ///< Positive; those of one blend sum to 1.
};

/// A layer's share of each bone and morph, from 0 to 1, also laid out by lane. Made once, by `make_mask`.
struct Mask {
    std::vector<float> bones, morphs;
    AlignedVector<float> rotation_lanes, scalar_lanes;
    bool sharp = false;  ///< Whether every bone has 0 or 1.
};

Mask make_mask(const Binding& binding, std::vector<float> bones, std::vector<float> morphs);

/// A blend of samples, laid over the pose below it with the share a = weight * mask.
///   override:  rotation = nlerp(below, blend, a)                                others = lerp(below, blend, a)
///   additive:  rotation = below * nlerp(identity, conj(reference) * blend, a)   others = below + a * (blend -
///   reference)
struct PoseLayer {
    std::span<const Sample> samples;  ///< At least one.
    float weight = 1;                 ///< From 0 to 1.
    const Mask* mask = nullptr;       ///< Null for every bone.
    bool additive = false;
    Sample reference{};
};

/// Replaces a bone's rotation, translation or scale after all layers: what the scalar solver makes of goals.
struct BoneEdit {
    std::uint32_t bone = 0;
    bool sets_rotation = false, sets_translation = false, sets_scale = false;
    Transform local{};  ///< The rotation has unit length.
};

inline void apply(const BoneEdit& edit, Transform& local) {
    if (edit.sets_rotation) local.rotation = edit.local.rotation;
    if (edit.sets_translation) local.position = edit.local.position;
    if (edit.sets_scale) local.scale = edit.local.scale;
}

struct Inertia;

/// A blend is the normalised weighted sum of unit rotations, each flipped to the side of the sum so far, and the
/// weighted sum of everything else.
struct Recipe {
    std::span<const Sample> base;  ///< At least one.
    std::span<const PoseLayer> layers;
    std::span<const BoneEdit> edits;  ///< By bone, each bone once.
    /// Applied last. The scalar queries ignore them until `solve` has made them into edits.
    const Goals* goals = nullptr;
    bool scales = false;               ///< Whether an edit or a goal sets a scale.
    const Inertia* inertia = nullptr;  ///< Added after the layers.
};

}  // namespace bunshin::detail
