#pragma once

// The work that every figure of docs/performance.md is measured on.

#include <cstdint>
#include <span>
#include <vector>

#include "bunshin/world.h"

namespace bunshin::bench {

inline constexpr double frame_seconds = 1.0 / 60;

/// What one clone plays. A clip is `no_index` where the model has none.
struct Blend {
    std::uint32_t clips[2] = {no_index, no_index};
    double starts[2] = {};  ///< Seconds.
    float second_weight = 0;
};

/// For each clone two different clips in which something moves, at random phases and weights; the same every time.
std::vector<Blend> random_blends(const Model& model, std::size_t clones);

/// Throws cli::Failure if the world refuses.
void spawn_blends(World& world, const ModelPtr& model, std::span<const Blend> blends);

/// Steps the clocks and fills every palette.
void run_frame(World& world);

}  // namespace bunshin::bench
