#include "bench/workload.h"

#include "cli/report.h"

namespace bunshin::bench {

std::vector<std::uint32_t> moving_clips(const Model& model) {
    std::vector<std::uint32_t> clips;
    for (std::uint32_t clip = 0; clip < model.clips().size(); ++clip) {
        if (model.clips()[clip].moves) clips.push_back(clip);
    }
    return clips;
}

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

void play_blend(World& world, CloneId clone, const Blend& blend) {
    for (std::uint32_t track = 0; track < 2 && blend.clips[track] != no_index; ++track) {
        const float weight = track == 0 ? 1 - blend.second_weight : blend.second_weight;
        cli::check(world.set_track(clone, track,
                                   {.clip = blend.clips[track], .weight = weight, .position = blend.starts[track]}));
    }
}

void spawn_blends(World& world, const ModelPtr& model, std::span<const Blend> blends) {
    for (const Blend& blend : blends) play_blend(world, cli::take(world.spawn({.model = model})), blend);
}

void run_frame(World& world) {
    cli::check(world.step(frame_seconds));
    world.pose();
}

}  // namespace bunshin::bench
