#include "bake/clips.h"

#include <algorithm>
#include <functional>

#include "bake/clip_fit.h"
#include "bake/coarsen.h"

namespace bunshin::bake {
namespace {

constexpr int most_rounds = 24;
/// Compact clips look for their widest grid between these shares of the bound, in this many tries.
constexpr double finest_grid = 0.02, coarsest_grid = 0.18;
constexpr int grid_tries = 6;
/// The share of the bound at keys that they may use: about what 16-bit keys do, which leaves room for other builds.
constexpr double compact_share = 0.3;

/// The nodes' levers in the bones' own units. A constant bone is never at fault.
std::vector<double> track_levers(const Rig& rig, std::span<const NodeLevers> levers) {
    std::vector<double> out;
    for (const RigBone& bone : rig.bones) {
        const PerChannel lever = bone.node == no_index ? PerChannel{} : levers[bone.node].lever;
        for (const double each : {lever.rotation, lever.translation / std::abs(bone.before.scale.x), lever.scale}) {
            out.push_back(std::max(each, 1e-30));
        }
    }
    return out;
}

/// The bones whose rotations are quantised in every clip, because some clip keys them.
std::vector<bool> keyed_rotations(std::size_t bone_count, std::span<const detail::ClipTracks> clips) {
    std::vector<bool> keyed(bone_count);
    for (const detail::ClipTracks& clip : clips) {
        for (const detail::RotationTrack& track : clip.rotations) {
            if (!track.frames.empty()) keyed[track.bone] = true;
        }
    }
    return keyed;
}

bool moves(const detail::ClipTracks& clip) {
    const auto any_change = [](const auto& tracks) {
        return std::any_of(tracks.begin(), tracks.end(), [](const auto& track) {
            return std::adjacent_find(track.frames.begin(), track.frames.end(), std::not_equal_to()) !=
                   track.frames.end();
        });
    };
    return any_change(clip.rotations) || any_change(clip.translations) || any_change(clip.scales) ||
           std::any_of(clip.sparse.begin(), clip.sparse.end(),
                       [](const detail::SparseTrack& track) { return track.times.size() > 1; });
}

/// Coarsens a clip as far as its measured errors keep the bounds.
void make_coarse(const Subject& subject, Inspector& inspector, const TakeSamples& samples, Trial& trial,
                 detail::ClipTracks& tracks, Clip& clip) {
    const BakeOptions& bounds = subject.options;
    if (clip.error_at_keys > bounds.error_at_keys || clip.error_between_keys > bounds.error_between_keys) return;
    const detail::ClipTracks fine = tracks;
    const double at_keys = std::max(compact_share * bounds.error_at_keys, 1.05 * clip.error_at_keys);
    double low = finest_grid, high = coarsest_grid;
    for (int attempt = 0; attempt < grid_tries; ++attempt) {
        const double share = std::sqrt(low * high);
        detail::ClipTracks coarse =
            coarsen(fine, subject.levers, share * std::min(bounds.error_at_keys, bounds.error_between_keys));
        trial.hold(coarse, samples.timeline.rate);
        const std::optional<Verdict> verdict =
            inspector.approve(samples, trial, std::min(at_keys, bounds.error_at_keys));
        (verdict ? low : high) = share;
        if (!verdict) continue;
        tracks = std::move(coarse);
        clip.error_at_keys = static_cast<float>(verdict->at_keys.error);
        clip.error_between_keys = static_cast<float>(verdict->between_keys.error);
    }
}

}  // namespace

BakedClips bake_clips(Job& job, std::span<TakeSamples> takes, std::span<const Skin> skins,
                      std::span<const NodeLevers> levers, const Gauge& gauge, const Rig& rig, const Palette& palette,
                      double noise) {
    const Subject subject{job, job.scene, job.options.bake, gauge, rig, noise, track_levers(rig, levers)};
    const detail::Skeleton skeleton{rig.model_bones(), palette.entries};
    Inspector inspector(subject, skins, levers, palette);
    std::vector<ClipFit> fits;
    std::vector<detail::ClipTracks> tracks;
    for (TakeSamples& samples : takes) tracks.push_back(fits.emplace_back(subject, samples).tracks());

    std::vector<Clip> clips(takes.size());
    std::vector<bool> unmeasured(takes.size(), true);
    std::vector<bool> keyed = keyed_rotations(rig.bones.size(), tracks);
    for (int round = 1; std::find(unmeasured.begin(), unmeasured.end(), true) != unmeasured.end(); ++round) {
        Trial trial(job, skeleton, tracks);
        inspector.prepare(trial);
        for (std::uint32_t clip = 0; clip < takes.size(); ++clip) {
            if (!unmeasured[clip]) continue;
            const TakeSamples& samples = takes[clip];
            trial.hold(tracks[clip], samples.timeline.rate);
            const Verdict verdict = inspector.inspect(samples, trial);
            clips[clip] = {.name = samples.take->name,
                           .frame_rate = static_cast<float>(samples.keys.source_rate),
                           .moves = moves(tracks[clip]),
                           .error_at_keys = static_cast<float>(verdict.at_keys.error),
                           .error_between_keys = static_cast<float>(verdict.between_keys.error)};
            unmeasured[clip] = round < most_rounds && fits[clip].refine(job, verdict);
            if (unmeasured[clip]) tracks[clip] = fits[clip].tracks();
        }
        std::vector<bool> now_keyed = keyed_rotations(rig.bones.size(), tracks);
        if (now_keyed != keyed) unmeasured.assign(takes.size(), true);
        keyed = std::move(now_keyed);
    }
    if (job.compact()) {
        Trial trial(job, skeleton, tracks);
        inspector.prepare(trial);
        for (std::uint32_t clip = 0; clip + 1 < takes.size(); ++clip) {
            if (clips[clip].moves) make_coarse(subject, inspector, takes[clip], trial, tracks[clip], clips[clip]);
        }
    }
    return {std::move(clips), skeleton, std::move(tracks)};
}

}  // namespace bunshin::bake
