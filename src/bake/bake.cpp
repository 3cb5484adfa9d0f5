#include "bake/bake.h"

#include <algorithm>

#include "bake/clips.h"
#include "bake/meshes.h"
#include "bake/morphs.h"
#include "bake/validate.h"

namespace bunshin::bake {
namespace {

using detail::concat;
using detail::quote;

/// The part of the bound that one channel or matrix may lose as exporter noise. Many such losses can add up, so a
/// model that then misses a bound is baked again with the next.
constexpr double noise_shares[] = {0.1, 0.002};

struct Attempt {
    Rig rig;
    Palette palette;
    BakedClips baked;
    double excess = 0;  ///< The worst error over its bound.
};

double excess(const Clip& clip, const BakeOptions& options) {
    return std::max(clip.error_at_keys / options.error_at_keys, clip.error_between_keys / options.error_between_keys);
}

Attempt fit(Job& job, std::span<TakeSamples> takes, std::span<const Skin> skins, const Gauge& gauge) {
    const BakeOptions& options = job.options.bake;
    const std::vector<NodeLevers> levers = find_levers(job.scene, skins, takes, gauge.rest_size());
    Attempt best;
    for (const double share : noise_shares) {
        const double noise = share * std::min(options.error_at_keys, options.error_between_keys);
        Attempt attempt{.rig = make_rig(job, skins, levers, noise)};
        attempt.palette = make_palette(attempt.rig, skins, levers, gauge, noise);
        attempt.baked = bake_clips(job, takes, skins, levers, gauge, attempt.rig, attempt.palette, noise);
        for (const Clip& clip : attempt.baked.clips) attempt.excess = std::max(attempt.excess, excess(clip, options));
        if (best.baked.clips.empty() || attempt.excess < best.excess) best = std::move(attempt);
        if (best.excess <= 1) break;
    }
    return best;
}

void report_missed_bounds(Job& job, std::span<const Clip> clips) {
    for (const Clip& clip : clips) {
        if (excess(clip, job.options.bake) <= 1) continue;
        job.warnings.add(concat(&clip == &clips.back() ? "the stored pose" : "clip " + quote(clip.name),
                                " misses the error bounds: it may be off by ", clip.error_at_keys * 100.0,
                                "% of its size at keys and ", clip.error_between_keys * 100.0, "% between them"));
    }
}

}  // namespace

ModelPtr bake(const scene::Scene& scene, std::string name, const LoadOptions& options, scene::Warnings& warnings) {
    validate(scene, options);
    Job job{scene, options, warnings};
    std::vector<Skin> skins = make_skins(job);
    const Gauge gauge(scene, skins);

    const scene::Take stored_pose{.frame_rate = 30, .baked = true};
    std::vector<TakeSamples> takes;
    takes.reserve(scene.takes.size() + 1);
    for (const scene::Take& take : scene.takes) takes.push_back(sample_take(job, take));
    takes.push_back(sample_take(job, stored_pose));
    const std::vector<WeightRange> morph_ranges = fit_morphs(job, skins, gauge, takes);
    for (Skin& skin : skins) bound_slots(skin, morph_ranges);
    report_cut_influences(job, skins, gauge.rest_size());

    Attempt fitted = fit(job, takes, skins, gauge);
    takes.clear();
    report_missed_bounds(job, fitted.baked.clips);
    fitted.baked.clips.pop_back();

    detail::ModelData model{.name = std::move(name),
                            .placements = fitted.rig.model_placements(),
                            .morphs = scene.morphs,
                            .clips = std::move(fitted.baked.clips),
                            .animation = std::move(fitted.baked.animation)};
    for (const scene::Node& node : scene.nodes)
        model.joints.push_back({node.name, node.parent, scene::narrow(node.local)});
    make_meshes(job, skins, fitted.palette, model);
    Result<ModelPtr> made = detail::make_model(std::move(model));
    if (!made) throw scene::ImportError(made.error().message, made.error().code);
    return *made;
}

}  // namespace bunshin::bake
