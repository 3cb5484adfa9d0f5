#pragma once

// What an inertial transition adds to a sampled pose. Each channel has an offset that starts as the difference between
// the old pose and the new, in place and in speed, and ends at rest at nothing. With r seconds left, it is the cubic
// r^2 (a + b r), which stays the same curve when it is taken up again halfway. Each channel has its own end.
//
// A rotation's offset is a vector: its axis times the tangent of a quarter of its angle. That is nearly the angle
// itself up to half a turn, and becomes a quaternion with no root and no trigonometry.

#include <cstdint>
#include <span>

#include "base/heap.h"
#include "bunshin/executor.h"
#include "pose/recipe.h"

namespace bunshin::detail {

/// Offsets lie in blocks of `block_lanes` channels: a row of ends, then the rows of a, then those of b.
inline constexpr std::size_t rows_of_a_turn = 7, rows_of_a_slide = 3;

/// No a or b is larger.
inline constexpr float most_offset = 1e24f;

/// Side, front, up and half the turn, each for a second.
inline constexpr std::uint32_t travel_channels = 4;

/// Where a clone's offsets lie. Turns are rotations, and slides are all other channels. In both, the set's own lanes
/// come first.
struct InertiaLayout {
    /// Bones whose rotation and translation take their offsets in the solve stage: a root, whose travel must be out by
    /// then, and those that a ragdoll moves although the clips have no lane for it.
    OwnedVector<std::uint32_t> apart;
    std::uint32_t morphs = 0;  ///< All the model's, or none if no clip moves any.
    std::uint32_t sampled_turns = 0, sampled_slides = 0;
    std::uint32_t turns = 0, slides = 0;  ///< Whole blocks.
    float reach = 1;                      ///< The size of the model.
    OwnedVector<float> live;              ///< For each turn and then each slide, 1 if it is in use.
    /// The offsets that are in use, in an order that does not depend on the lanes: for hashes and bytes.
    OwnedVector<std::uint32_t> order;

    std::size_t size() const { return turns * rows_of_a_turn + slides * rows_of_a_slide; }
    std::size_t turn(std::size_t lane) const {
        return lane / block_lanes * block_lanes * rows_of_a_turn + lane % block_lanes;
    }
    std::size_t slide(std::size_t lane) const {
        return turns * rows_of_a_turn + lane / block_lanes * block_lanes * rows_of_a_slide + lane % block_lanes;
    }
    std::size_t apart_slide(std::size_t index) const { return sampled_slides + 3 * index; }
    std::size_t travel_slide() const { return apart_slide(apart.size()); }
    std::size_t morph_slide() const { return travel_slide() + travel_channels; }

    /// A whole pose has a row for each component of the turns, and then the slides.
    std::size_t pose_size() const { return 4 * std::size_t{turns} + slides; }
    float* slides_of(float* pose) const { return pose + 4 * std::size_t{turns}; }
    void put_turn(float* pose, std::size_t lane, Quat q) const {
        const std::size_t row = turns;
        pose[lane] = q.x, pose[row + lane] = q.y, pose[2 * row + lane] = q.z, pose[3 * row + lane] = q.w;
    }
    void put_slides(float* pose, std::size_t first, Vec3 v) const {
        float* to = slides_of(pose) + first;
        to[0] = v.x, to[1] = v.y, to[2] = v.z;
    }
};

InertiaLayout lay_out_inertia(const ModelData& model, OwnedVector<std::uint32_t> apart);

/// One clone's offsets at one moment.
struct Inertia {
    const InertiaLayout* layout;
    const float* offsets;
    float elapsed;
    const float* upcoming = nullptr;  ///< Offsets that the kernels will probably need a batch later.

    Quat turn(std::size_t lane) const;
    float slide(std::size_t lane) const;
    Vec3 slides(std::size_t first) const { return {slide(first), slide(first + 1), slide(first + 2)}; }
    /// The sum of a slide over the next `seconds`.
    float slide_over(std::size_t lane, float seconds) const;
    /// At least the sum of the sizes of all bones' slides, from now on.
    float most_slide() const;

    /// Adds the offsets of a bone's sampled channels.
    Transform settle(const BoneLanes& lanes, Transform local) const;
};

/// Speeds are measured over this long.
inline constexpr float speed_interval = 1.0f / 512;

/// The poses that a switch compares: the old and the new, each now and `speed_interval` later.
struct SwitchPoses {
    float *old_now, *old_later, *new_now, *new_later;
};

/// Writes what `bone_local` gives, bit for bit, into the sampled lanes of a pose.
void sample_pose(const Binding& binding, const InertiaLayout& layout, const Recipe& recipe, Simd simd, float* pose);

/// Adds the old pose's difference from the new to offsets that have run for `elapsed`, and restarts their clock.
/// Channels that differ get `seconds` to settle in, and the others keep their course. The bits are the same with any
/// instruction set.
void switch_offsets(const InertiaLayout& layout, const SwitchPoses& poses, float elapsed, float seconds, Simd simd,
                    float* offsets);

}  // namespace bunshin::detail
