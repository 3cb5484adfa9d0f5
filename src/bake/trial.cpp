#include "bake/trial.h"

#include <algorithm>

#include "clips/check_tracks.h"
#include "clips/layout.h"
#include "pose/query.h"

namespace bunshin::bake {
namespace {

/// Calls `visit(bone, varies)` for each track of a bone.
template <class Visit>
void for_each_target(detail::ClipTracks& clip, const Visit& visit) {
    for (detail::RotationTrack& track : clip.rotations) visit(track.bone, !track.frames.empty());
    for (detail::VectorTrack& track : clip.translations) visit(track.bone, !track.frames.empty());
    for (detail::VectorTrack& track : clip.scales) visit(track.bone, !track.frames.empty());
    for (detail::SparseTrack& track : clip.sparse) visit(track.target, true);
}

}  // namespace

Trial::Trial(const Job& job, const detail::Skeleton& skeleton, std::span<const detail::ClipTracks> clips)
    : skeleton_(skeleton) {
    const auto require = [](const Status& status) {
        if (!status) throw scene::ImportError(status.error().message, status.error().code);
    };
    require(detail::check_tracks(skeleton, clips, static_cast<std::uint32_t>(job.scene.morphs.size())));
    needs_ = needs_of(detail::make_rig(skeleton), clips);
    detail::PackedSet all;
    lay_out(all, needs_);
    require(check_size(all, clips, {job.options.limits.expanded_bytes, job.compact()}));

    for (std::uint32_t bone = 0; bone < needs_.size(); ++bone) tracked_.push_back({bone});
    pack({}, 1);
    for (std::uint32_t bone = 0; bone < needs_.size(); ++bone) untracked_.push_back(sample(bone, 0));
}

void Trial::hold(detail::ClipTracks tracks, double rate) {
    std::erase_if(tracks.sparse, [](const auto& track) { return track.channel == detail::Channel::morph; });
    tracked_.clear();
    for_each_target(tracks, [&](std::uint32_t bone, bool /*varies*/) { tracked_.push_back({bone}); });
    std::ranges::sort(tracked_, {}, &Tracked::bone);
    const auto same_bone = [](const Tracked& a, const Tracked& b) { return a.bone == b.bone; };
    tracked_.erase(std::unique(tracked_.begin(), tracked_.end(), same_bone), tracked_.end());
    for_each_target(tracks, [&](std::uint32_t& bone, bool varies) {
        const auto place = std::ranges::lower_bound(tracked_, bone, {}, &Tracked::bone);
        place->varies |= varies;
        bone = static_cast<std::uint32_t>(place - tracked_.begin());
    });
    pack(tracks, rate);
}

/// The tracks name places in `tracked_`.
void Trial::pack(const detail::ClipTracks& tracks, double rate) {
    const auto rig = std::make_shared<detail::Rig>();
    std::vector<detail::LaneNeeds> needs;
    for (const Tracked& each : tracked_) {
        rig->bones.push_back({no_index, skeleton_.bones[each.bone].rest});
        needs.push_back(needs_[each.bone]);
    }
    const auto set = std::make_shared<detail::PackedSet>();
    lay_out(*set, std::move(needs));
    detail::PackedClip& clip = set->clips.emplace_back(pack_clip(*set, *rig, tracks));
    for (detail::SparseTrack& track : clip.sparse) {
        for (float& time : track.times) time = static_cast<float>(time * rate);
    }
    clip.duration = static_cast<float>(clip.frame_count - 1);
    clip.rate = 1;
    binding_ = {rig, set};
}

Transform Trial::sample(std::uint32_t index, float frame) const { return sample_bone(binding_, 0, frame, index); }

}  // namespace bunshin::bake
