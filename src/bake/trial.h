#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bake/job.h"
#include "clips/binding.h"

namespace bunshin::bake {

/// Plays one clip at a time through the runtime's own sampler, as it will play beside all the others: a rotation that
/// any clip keys is rounded in every one. Only the bones that the clip has tracks for are packed.
class Trial {
public:
    /// Throws ImportError if the clips are not sound, or too large.
    Trial(const Job& job, const detail::Skeleton& skeleton, std::span<const detail::ClipTracks> clips);

    /// Each bone's local transform in a clip that has no track for it.
    std::span<const Transform> untracked() const { return untracked_; }

    /// Times then count in frames, which floats hold exactly however long the clip is.
    void hold(detail::ClipTracks tracks, double rate);

    struct Tracked {
        std::uint32_t bone = 0;
        bool varies = false;
    };
    /// Rising.
    std::span<const Tracked> tracked() const { return tracked_; }
    /// Of `tracked()[index]`.
    Transform sample(std::uint32_t index, float frame) const;

private:
    void pack(const detail::ClipTracks& tracks, double rate);

    const detail::Skeleton& skeleton_;
    std::vector<detail::LaneNeeds> needs_;
    std::vector<Transform> untracked_;
    std::vector<Tracked> tracked_;
    detail::Binding binding_;
};

}  // namespace bunshin::bake
