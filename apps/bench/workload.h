#pragma once

// The work that every figure of docs/performance.md is measured on.

#include <cstdint>
#include <span>
#include <vector>

#include "bunshin/world.h"

namespace bunshin::bench {

inline constexpr double frame_seconds = 1.0 / 60;

/// Knuth's 64-bit linear congruential generator, whose numbers any other program can reproduce.
class Draws {
public:
    explicit Draws(std::uint64_t seed = 1) : state_(seed) {}
    double unit() {
        state_ = state_ * 6364136223846793005u + 1442695040888963407u;
        return static_cast<double>(state_ >> 40) / (1 << 24);
    }
    std::size_t below(std::size_t count) { return static_cast<std::size_t>(unit() * static_cast<double>(count)); }

private:
    std::uint64_t state_;
};

std::vector<std::uint32_t> moving_clips(const Model& model);

/// What one clone plays. A clip is `no_index` where the model has none.
struct Blend {
    std::uint32_t clips[2] = {no_index, no_index};
    double starts[2] = {};  ///< Seconds.
    float second_weight = 0;
};

/// For each clone two different clips in which something moves, at random phases and weights; the same every time.
std::vector<Blend> random_blends(const Model& model, std::size_t clones);

/// These throw cli::Failure if the world refuses.
void play_blend(World& world, CloneId clone, const Blend& blend);
void spawn_blends(World& world, const ModelPtr& model, std::span<const Blend> blends);

/// Steps the clocks and fills every palette.
void run_frame(World& world);

}  // namespace bunshin::bench
