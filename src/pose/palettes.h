#pragma once

#include <cstddef>
#include <span>

#include "base/aligned.h"
#include "base/heap.h"
#include "bunshin/executor.h"
#include "pose/kernel_job.h"

namespace bunshin::detail {

/// Clones are posed this many at a time. Callers that split a crowd do so at multiples of it, and the palettes' bits
/// then do not depend on the split.
inline constexpr std::size_t pose_batch = 16;

/// One thread's working memory. It grows to fit the largest model that it has seen, and then allocates no more.
struct PoseScratch {
    OwnedVector<float> rows;
    OwnedVector<float> ones;  ///< The mask of a layer that has none.
    OwnedVector<Cursor> cursors;
    OwnedVector<LocatedLayer> layers;
    SpareKeys spare_keys;
    OwnedVector<Mat3x4> matrices;
    OwnedVector<Transform> locals;
    OwnedVector<float> work;  ///< See PaletteJob::work_rows.
    // See SolveMemory.
    OwnedVector<std::uint32_t> node_of, stack;
    OwnedVector<SolveNode> nodes;
    OwnedVector<float> solve_rows;

    void reserve(const Binding& binding, std::size_t work_rows = 0);
    /// Beyond that, for what a batch with at most that many samples and layers can grow, so that no job allocates.
    void reserve_most(const Binding& binding, std::size_t samples_a_clone, std::size_t layers_a_clone);
    SolveMemory solve_memory(const Binding& binding);
};

struct PaletteJob {
    const Binding* binding = nullptr;
    std::span<const Recipe> recipes;
    /// For each recipe, room for Rig::palette_stride matrices that starts on a cache line. Empty for just
    /// the sockets.
    std::span<Mat3x4* const> palettes;
    /// Writes past the caches: faster once a frame's palettes outgrow them. Call `finish_streaming` afterwards.
    bool streaming = false;
    Simd simd = Simd::scalar;  ///< From `best_simd`.
    /// Asks for a batch's keys at once: faster once a frame's clips outgrow the caches, and slower until then.
    bool prefetching = false;
    std::size_t level = 0;
    std::size_t work_rows = 0;            ///< What its ragdolls and springs need, in rows of 16 floats.
    std::span<const PoseOutput> outputs;  ///< For each recipe, or empty.
    std::span<const Socket> sockets;      ///< On bones that the level evaluates. They come out in model space.
    std::span<const EntryBox> boxes;      ///< The level's, if any output asks for bounds.
};

/// The size of a frame's clips from which prefetching pays, and of its palettes from which streaming does.
inline constexpr std::size_t prefetching_bytes = std::size_t{1} << 20;
inline constexpr std::size_t streaming_bytes = std::size_t{8} << 20;

/// Fills the palettes, with the same bits on AVX2, AVX-512 and NEON.
void pose_palettes(const PaletteJob& job, PoseScratch& scratch);

/// Makes this thread's streamed palettes visible to other threads.
void finish_streaming();

}  // namespace bunshin::detail
