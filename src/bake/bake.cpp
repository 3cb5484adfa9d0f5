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

/// The part of the bound that one channel or matrix may lose as an exporter's noise.
constexpr double usual_noise = 0.1;
/// Scales may lose more if that brings a rig to the rigid kernel, and the bounds then still hold.
constexpr double bold_noises[] = {0.25, 0.5, 0.9};
/// Many losses can add up, so a model that misses a bound is baked again with this.
constexpr double timid_noise = 0.002;
/// What rounding in doubles leaves of an exact relation.
constexpr double least_noise = 1e-12;

struct Attempt {
    Noise noise;
    Rig rig;
    Palette palette;
    BakedClips baked;
    double excess = 0;  ///< The worst error over its bound.
};

double excess(const Clip& clip, const BakeOptions& options) {
    return std::max(clip.error_at_keys / options.error_at_keys, clip.error_between_keys / options.error_between_keys);
}

/// Finds the fastest rig whose clips keep the bounds.
class Fitter {
public:
    Fitter(Job& job, std::span<TakeSamples> takes, std::span<const Skin> skins, const Gauge& gauge)
        : job_(job), takes_(takes), skins_(skins), gauge_(gauge), levers_(find_levers(job, skins, takes, gauge)) {}

    Attempt fit() {
        Attempt usual = with_rig(usual_noise, usual_noise);
        for (const double share : bold_noises) {
            if (usual.palette.rigid) break;
            Attempt bold = with_rig(usual_noise, share);
            if (!bold.palette.rigid) continue;
            if (add_clips(bold)) return bold;
            break;
        }
        if (add_clips(usual)) return usual;
        Attempt timid = with_rig(timid_noise, timid_noise);
        add_clips(timid);
        return timid.excess < usual.excess ? std::move(timid) : std::move(usual);
    }

private:
    Attempt with_rig(double motion_share, double shape_share) const {
        const double bound = std::min(job_.options.bake.error_at_keys, job_.options.bake.error_between_keys);
        Attempt attempt{{std::max(motion_share * bound, least_noise), std::max(shape_share * bound, least_noise)}};
        attempt.rig = make_rig(job_, skins_, levers_, attempt.noise);
        attempt.palette = make_palette(attempt.rig, skins_, levers_, gauge_, attempt.noise.shape);
        return attempt;
    }

    /// Returns whether they keep the bounds.
    bool add_clips(Attempt& attempt) {
        attempt.baked =
            bake_clips(job_, takes_, skins_, levers_, gauge_, attempt.rig, attempt.palette, attempt.noise.motion);
        for (const Clip& clip : attempt.baked.clips)
            attempt.excess = std::max(attempt.excess, excess(clip, job_.options.bake));
        return attempt.excess <= 1;
    }

    Job& job_;
    std::span<TakeSamples> takes_;
    std::span<const Skin> skins_;
    const Gauge& gauge_;
    std::vector<NodeLevers> levers_;
};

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

    const scene::Take stored_pose{.frame_rate = 30, .baked = true};
    std::vector<TakeSamples> takes;
    takes.reserve(scene.takes.size() + 1);
    for (const scene::Take& take : scene.takes) takes.push_back(sample_take(job, take));
    takes.push_back(sample_take(job, stored_pose));
    const Gauge gauge(scene, skins, takes);
    const std::vector<WeightRange> morph_ranges = fit_morphs(job, skins, gauge, takes);
    for (Skin& skin : skins) bound_slots(skin, morph_ranges);
    report_cut_influences(job, skins, gauge.rest_size());

    Attempt fitted = Fitter(job, takes, skins, gauge).fit();
    takes.clear();
    report_missed_bounds(job, fitted.baked.clips);
    fitted.baked.clips.pop_back();

    detail::ModelData model{.name = std::move(name),
                            .placements = fitted.rig.model_placements(),
                            .morphs = scene.morphs,
                            .clips = std::move(fitted.baked.clips)};
    for (const scene::Node& node : scene.nodes)
        model.joints.push_back({node.name, node.parent, scene::narrow(node.local), node.extras});
    for (const anatomy::StatedRole& stated : scene.roles)
        model.roles.push_back({std::string(anatomy::role_names()[stated.role]), stated.node});
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) model.clips[clip].extras = scene.takes[clip].extras;
    model.copyright = scene.copyright;
    model.extras = scene.extras;
    if (!options.bake.clips_only) {
        make_meshes(job, skins, fitted.palette, model);
        model.springs = scene.springs;
        model.face = scene.face;
    }
    Result<ModelPtr> made =
        detail::seal_model(std::move(model), std::move(fitted.baked.skeleton), fitted.baked.tracks,
                           {options.limits.expanded_bytes, job.compact(), options.limits.working_bytes});
    if (!made) throw scene::ImportError(made.error().message, made.error().code);
    return *made;
}

}  // namespace bunshin::bake
