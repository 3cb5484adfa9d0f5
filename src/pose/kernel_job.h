#pragma once

#include <cstddef>
#include <span>

#include "bunshin/executor.h"
#include "pose/cursor.h"

namespace bunshin::detail {

/// One batch of clones for the SIMD kernels.
struct KernelJob {
    const Binding* binding = nullptr;
    std::size_t count = 0;
    /// For `count` clones. The crowd kernel reads a whole batch: the last clone is repeated to fill it.
    const LocatedBlend* bases = nullptr;
    const Recipe* const* recipes = nullptr;
    Mat3x4* const* palettes = nullptr;
    /// Every clone's first layer, then every second, and so on: neighbours in the list do not wait for each other.
    std::span<const LocatedLayer> layers;
    float* rows = nullptr;   ///< Room for `kernel_rows` rows of 16 floats.
    bool singly = false;     ///< Too few clones for the crowd kernel.
    bool rigid = false;      ///< The animation is, and no edit scales.
    bool pairs_only = true;  ///< Every base is a pair, and there are no layers.
    bool edited = false;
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
    return rotation_rows(binding) + scalar_rows(binding) + binding.rig->plan.save_slots * slot_rows;
}

using Kernel = void (*)(const KernelJob& job);

/// Null for Simd::scalar.
Kernel find_kernel(Simd simd);

}  // namespace bunshin::detail
