#pragma once

#include <cstddef>
#include <span>

#include "bunshin/executor.h"
#include "pose/cursor.h"
#include "pose/inertia.h"

namespace bunshin::detail {

/// A bone that the solve stage has needed, after the one that it hangs from.
struct SolveNode {
    /// The rows of its local transform: those of the sample stage, or else the node's own.
    float *translation, *rotation, *scale;
    std::uint32_t bone, parent;
    bool known;             ///< Whether its model-space matrix is up to date.
    std::uint16_t changed;  ///< A bit for each lane.
};

/// A node's matrix, and room for its local transform.
inline constexpr std::size_t node_rows = 22;

/// Each has room for every bone.
struct SolveMemory {
    std::uint32_t* node_of = nullptr;  ///< By bone; all `no_index` between batches.
    SolveNode* nodes = nullptr;
    std::uint32_t* stack = nullptr;
    float* rows = nullptr;
};

/// Where one clone's results go, besides its palette. Null asks for none.
struct PoseOutput {
    Mat3x4* sockets;
    Bounds* bounds;
    float margin;  ///< See `bounds_margin`.
};

/// What the clones of a batch have in common, from the fastest to sample.
enum class Blending : std::uint8_t {
    pairs,      ///< Stacks with no layer.
    covered,    ///< Like the next, where the mask is all 1.
    masked,     ///< Stacks whose layers have one sample, full weight and the same mask, of only 0 and 1.
    one_above,  ///< Stacks whose layers have one sample.
    two_above,  ///< Any stacks.
    any,
};

struct LocatedInertia {
    Inertia inertia;
    std::size_t clone;
};

/// One batch of clones for the SIMD kernels.
struct KernelJob {
    const Binding* binding = nullptr;
    std::size_t level = 0;
    std::size_t count = 0;
    /// For `count` clones. The crowd kernel reads a whole batch: the last clone is repeated to fill it.
    const LocatedStack* stacks = nullptr;
    const LocatedBlend* bases = nullptr;  ///< With `layers`, in place of the stacks under Blending::any.
    const Recipe* const* recipes = nullptr;
    Mat3x4* const* palettes = nullptr;  ///< Null for just the sockets.
    const PoseOutput* outputs = nullptr;
    std::span<const Socket> sockets;
    const EntryBox* boxes = nullptr;  ///< Set if the crowd kernel is to measure bounds.
    SolveMemory solving;
    /// Every clone's first layer, then every second, and so on: neighbours in the list do not wait for each other.
    std::span<const LocatedLayer> layers;
    std::span<const LocatedInertia> inertias;
    float* work = nullptr;  ///< See PaletteJob::work_rows.
    float* rows = nullptr;  ///< Room for `kernel_rows` rows of 16 floats.
    bool singly = false;    ///< Too few clones for the crowd kernel.
    bool rigid = false;     ///< The animation is, and no recipe scales.
    Blending blending = Blending::pairs;
    bool solves = false;  ///< Some clone has goals, edits or sockets.
    bool streaming = false;
};

/// The rows that a bone takes while it waits for a later child.
inline constexpr std::size_t slot_rows = 16;

inline std::size_t rotation_rows(const Binding& binding) {
    return std::size_t{binding.set->rotation_blocks.total()} * block_lanes * 4;
}
inline std::size_t scalar_rows(const Binding& binding) {
    return std::size_t{binding.set->scalar_blocks.total()} * block_lanes;
}

inline std::size_t kernel_rows(const Binding& binding) {
    std::size_t slots = 0;
    for (const ComposePlan& plan : binding.rig->plans) slots = std::max<std::size_t>(slots, plan.save_slots);
    return rotation_rows(binding) + scalar_rows(binding) + slots * slot_rows;
}

using Kernel = void (*)(const KernelJob& job);

/// Null for Simd::scalar.
Kernel find_kernel(Simd simd);

}  // namespace bunshin::detail
