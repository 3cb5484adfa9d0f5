#include "bench/workload.h"

#include "cli/report.h"

namespace bunshin::bench {
namespace {

/// Knuth's 64-bit linear congruential generator, whose numbers any other program can reproduce.
class Draws {
public:
    double unit() {
        state_ = state_ * 6364136223846793005u + 1442695040888963407u;
        return static_cast<double>(state_ >> 40) / (1 << 24);
    }
    std::size_t below(std::size_t count) { return static_cast<std::size_t>(unit() * static_cast<double>(count)); }

private:
    std::uint64_t state_ = 1;
};

std::vector<std::uint32_t> moving_clips(const Model& model) {
    std::vector<std::uint32_t> clips;
    for (std::uint32_t clip = 0; clip < model.clips().size(); ++clip) {
        if (model.clips()[clip].moves) clips.push_back(clip);
    }
    return clips;
}

}  // namespace

std::vector<Blend> random_blends(const Model& model, std::size_t clones) {
    const std::vector<std::uint32_t> clips = moving_clips(model);
    std::vector<Blend> blends(clones);
    if (clips.empty()) return blends;
    Draws draws;
    for (Blend& blend : blends) {
        const std::size_t first = draws.below(clips.size());
        blend.clips[0] = clips[first];
        blend.clips[1] = clips[(first + 1 + draws.below(clips.size() - 1)) % clips.size()];
        for (int i = 0; i < 2; ++i) blend.starts[i] = draws.unit() * model.clips()[blend.clips[i]].duration;
        blend.second_weight = static_cast<float>(0.05 + 0.9 * draws.unit());
    }
    return blends;
}

void spawn_blends(World& world, const ModelPtr& model, std::span<const Blend> blends) {
    for (const Blend& blend : blends) {
        const CloneId clone = cli::take(world.spawn({.model = model}));
        for (std::uint32_t track = 0; track < 2 && blend.clips[track] != no_index; ++track) {
            const float weight = track == 0 ? 1 - blend.second_weight : blend.second_weight;
            cli::check(world.set_track(
                clone, track, {.clip = blend.clips[track], .weight = weight, .position = blend.starts[track]}));
        }
    }
}

void run_frame(World& world) {
    cli::check(world.step(frame_seconds));
    world.pose();
}

}  // namespace bunshin::bench
