#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "bake/measure.h"

namespace bunshin::bake {

/// One take on its way to a clip. It starts in the cheapest form, and pays only for the tracks that are found to miss.
class ClipFit {
public:
    ClipFit(const Subject& subject, TakeSamples& samples);

    const TakeSamples& samples() const { return samples_; }
    detail::ClipTracks tracks();
    /// Acts on what was found in the last `tracks`. Returns false if nothing is left to try.
    bool refine(Job& job, const Verdict& verdict);

private:
    struct Plan {
        enum class Form : std::uint8_t {
            quiet,  ///< The rest value or a constant if it strays no farther than noise, else frames.
            exact,  ///< Likewise, but allowing no noise.
            fine,   ///< A rotation's frames, searched for the nearest that 16 bits can give.
            sparse
        };
        Form form = Form::quiet;
        bool moves = false, dropped_noise = false;
        double share = 0.25;  ///< Of the bound, that its sparse keys may use.
        bool operator==(const Plan&) const = default;
    };

    template <class T>
    void add_track(std::uint32_t bone, detail::Channel channel, T Trs::*part, const std::vector<Trs>& locals,
                   detail::ClipTracks& out);
    template <class T>
    const detail::SparseTrack& sparse_track(std::uint32_t bone, detail::Channel channel, T Trs::*part);
    const MotionSamples* motion_of(std::uint32_t bone) const;
    Plan plan_of(std::size_t track) const;
    bool only_rounding(std::size_t track, double blame) const;
    bool round_finely(const Finding& finding);
    bool promote(std::size_t track, double blame);
    bool promote_blamed(const Finding& finding);
    bool refine_between(Job& job, const Finding& finding);

    const Subject& subject_;
    TakeSamples& samples_;
    std::map<std::uint32_t, const MotionSamples*> motions_;  ///< By bone.
    std::map<std::size_t, Plan> plans_;                      ///< By track; most that never move have none.
    std::map<std::size_t, detail::SparseTrack> fitted_;
    double threshold_ = 1;  ///< The blame from which a track is promoted; it falls with each round.
};

}  // namespace bunshin::bake
