#pragma once

// A clip's error: the runtime's sampler against the source's samples.
//
// Skinning is a weighted mean, so no vertex is farther off than the worst of its joints would put it alone; and a
// joint's error is affine in the point, so it is largest at a corner of the box around that joint's vertices. Eight
// corners a joint therefore bound the error of every vertex.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bake/palette.h"

namespace bunshin::bake {

/// A bone's tracks are numbered `bone * bone_channels + channel`.
inline constexpr std::uint32_t bone_channels = 3;

/// All that clips are fitted to.
struct Subject {
    Job& job;
    const scene::Scene& scene;
    const BakeOptions& options;
    const Gauge& gauge;
    const Rig& rig;
    double noise = 0;
    /// For each track, how far a change of 1 can move the skin, as a share of the model's size.
    std::vector<double> levers;
};

/// What was found at one kind of moment.
struct Finding {
    double error = 0;  ///< The worst, as a share of the pose's size.
    /// For each track, the largest part of the bound that it may have used up where the bound was missed. The worst of
    /// each such chain has at least 1. Empty if no track is to blame.
    std::vector<double> blame;
};

struct Verdict {
    Finding at_keys, between_keys;
};

class Inspector {
public:
    Inspector(const Subject& subject, std::span<const Skin> skins, const Palette& palette);

    /// Measures the binding's first clip. Its times must count in frames, which floats hold exactly however long it is.
    Verdict inspect(const TakeSamples& samples, const detail::Binding& binding);
    /// The same with another bound at keys, and it gives up at the first miss.
    std::optional<Verdict> approve(const TakeSamples& samples, const detail::Binding& binding, double at_keys);

private:
    /// A node that can move.
    struct Probe {
        std::uint32_t node = 0;
        Matrix stored{1};
        Box box;  ///< In its own space, around its vertices; may be empty.
        double slack = 0;
        const MotionSamples* motion = nullptr;
    };

    /// Some probes and bones, by index and parents first.
    struct Part {
        std::vector<std::uint32_t> probes, bones;
    };

    /// How far off a probe's origin and its vertices are, and the least size that each is judged by.
    struct Gap {
        double origin = 0, origin_size = 0, box = 0, box_size = 0;

        double error(double size) const;
    };

    std::optional<Verdict> measure(const TakeSamples& samples, const detail::Binding& binding, double at_keys,
                                   bool gives_up);
    void choose_probes(const TakeSamples& samples);
    void choose_moving(const detail::PackedClip& clip);
    void pose_source(const TakeSamples& samples, std::size_t moment, const Part& part);
    void pose_bones(const detail::Binding& binding, float frame, const Part& part);
    Gap gap_of(const Probe& probe) const;
    double compare(double size, const Part& part);
    Gap widest_still_gap() const;
    void blame(std::size_t moment, double bound, double size, std::vector<double>& out);

    const Subject& subject_;
    std::vector<Probe> nodes_, probes_;
    Part whole_, moving_;  ///< What does not move in a clip is posed only at its first moment.
    std::vector<std::uint32_t> still_probes_;
    std::vector<Matrix> worlds_, bone_matrices_;
    std::vector<float> morph_weights_;
    std::vector<Trs> bone_locals_;
    std::vector<const MotionSamples*> bone_motions_;
    std::vector<double> bone_errors_;
};

}  // namespace bunshin::bake
