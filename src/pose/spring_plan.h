#pragma once

// Springs as the solve stage runs them. All of it happens in model space, so a clone's size and its distance from the
// origin change nothing; what a clone remembers is first moved from the model space of its last frame into this one's.

#include <cstdint>

#include "base/heap.h"
#include "base/trig.h"
#include "bunshin/model.h"

namespace bunshin::detail {

/// Drag counts steps, so their rate is fixed. It is that of VRM's players.
inline constexpr float spring_rate = 60;

/// In the space of its frame.
struct SpringCollider {
    ColliderShape shape = ColliderShape::sphere;
    bool inside = false;
    std::uint32_t frame = 0;
    Vec3 position{};
    Vec3 direction{};  ///< To a capsule's other end, or a plane's normal.
    float radius = 0;
};

/// A bone that swings, or lies between two that do.
struct SpringNode {
    std::uint32_t bone = 0;
    std::uint32_t parent = 0;         ///< Among the system's frames and then its nodes.
    std::uint32_t anchor = 0;         ///< The frame that it hangs from in the end.
    std::uint32_t memory = no_index;  ///< Where a clone keeps its tip and the one before, if it swings.
    bool carries = false;             ///< Whether another node hangs from it.
    bool limited = false;
    Vec3 tip{};
    // These are lengths for one step. The wind's is for a metre a second.
    float stiffness = 0, wind = 0;
    Vec3 gravity{};
    float kept = 0;  ///< Of the last move.
    float radius = 0;
    SinCos limit;
    OwnedVector<std::uint32_t> colliders;
};

/// The springs that share a centre.
struct SpringSystem {
    /// The bones that nodes and colliders hang from, as the other stages leave them; `no_index` for model space.
    OwnedVector<std::uint32_t> frames;
    std::uint32_t center = no_index;  ///< Among the frames.
    std::uint32_t memory = 0;         ///< Where a clone keeps the frames.
    OwnedVector<SpringCollider> colliders;
    OwnedVector<SpringNode> nodes;  ///< By depth, so that neighbours seldom wait for each other.
};

struct SpringPlan {
    OwnedVector<SpringSystem> systems;
    /// The floats that a clone keeps, in whole fours. The first twelve are its matrix to the world, by column.
    std::uint32_t memory = 0;
    std::uint32_t work_rows = 0;
    float jump = 0;  ///< A frame that moves farther in one step has been put there, and stirs nothing.
};

/// One clone's springs in one frame. The kernels read its first twelve floats.
struct SpringRun {
    /// What becomes of the last frame's tips.
    static constexpr float running = 0, carried = 1, carried_to_rest = 2, forgotten = 3;

    Vec3 wind;
    float weight;
    float whole_steps;                ///< Before the last.
    float first_moment, moment_step;  ///< When those end, as shares of the frame.
    /// The part of the last step that has passed. It is shown, but only a whole one is kept.
    float last_part;
    float start;
    float unused[3];

    const SpringPlan* plan;
    const float* memory;
    float* next_memory;  ///< The same, or null for a query, which changes nothing.
};

struct Binding;

/// Runs a clone's springs without SIMD. It changes the `locals` of the bones that swing, and writes every bone's
/// matrix.
void swing_plainly(const Binding& binding, const SpringRun& run, const Mat3x4& to_world, Transform* locals,
                   Mat3x4* matrices, float* work);

}  // namespace bunshin::detail
