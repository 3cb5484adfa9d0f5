#pragma once

// A clip's error: the runtime's sampler against the source's samples.
//
// Skinning is a weighted mean, so no vertex is farther off than the worst of its joints would put it alone; and a
// joint's error is affine in the point, so it is largest at a corner of the box around that joint's vertices. Eight
// corners a joint therefore bound the error of every vertex.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "bake/palette.h"
#include "bake/subset.h"
#include "bake/trial.h"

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

/// It measures the pose of a clip with no tracks once, and for each clip only the nodes that differ from that.
class Inspector {
public:
    Inspector(const Subject& subject, std::span<const Skin> skins, std::span<const NodeLevers> levers,
              const Palette& palette);

    /// Before the clips of a new trial.
    void prepare(const Trial& trial);
    /// Measures the clip that the trial holds.
    Verdict inspect(const TakeSamples& samples, const Trial& trial);
    /// The same with another bound at keys, and it gives up at the first miss.
    std::optional<Verdict> approve(const TakeSamples& samples, const Trial& trial, double at_keys);

private:
    /// How far off a node's origin and what it holds are, and the least size that each is judged by.
    struct Gap {
        double origin = 0, origin_size = 0, box = 0, box_size = 0;

        double error(double size) const;
        /// Makes its error the worse of the two, in any pose that is at least as large as all their sizes.
        void widen(const Gap& other);
    };

    /// What is measured of a node.
    struct Probe {
        Box box;  ///< In its own space, around its vertices; may be empty.
        double slack = 0, prop_reach = 0;
        bool in_skeleton = false;  ///< See Gauge::skeleton.
        Matrix stored{1};

        // In the present clip, and at the present moment.
        const MotionSamples* motion = nullptr;
        bool source_moves = false;
        Matrix local{1};
        Gap gap;
    };

    struct PosedBone {
        const MotionSamples* motion = nullptr;
        std::uint32_t tracked = no_index;  ///< In the trial.
        bool varies = false;               ///< Its local transform.
        bool moves = false;                ///< It, or one above it.
        Trs local;
        Matrix local_matrix{1}, matrix{1};
    };

    /// Nodes and bones, by index and parents first.
    struct Part {
        std::vector<std::uint32_t> nodes, bones;
    };

    /// The sizes of a take's poses, or 0 for those not found yet.
    struct Sizes {
        std::uint32_t multiple = 0;
        std::vector<double> by_moment;
    };

    std::optional<Verdict> measure(const TakeSamples& samples, const Trial& trial, double at_keys, bool gives_up);
    void reset_touched();
    void touch(const TakeSamples& samples, const Trial& trial);
    void hold_still(const Trial& trial);
    void pose_node(std::uint32_t node);
    void pose_bone(std::uint32_t bone);
    void pose_moving(const Trial& trial, std::size_t moment, float frame);
    double size_at(const TakeSamples& samples, std::size_t moment);
    Gap gap_of(std::uint32_t node) const;
    double worst_error(std::span<const std::uint32_t> nodes, double size) const;
    void blame(std::size_t moment, double bound, double size, std::vector<double>& out);

    const Subject& subject_;
    Links child_nodes_, child_bones_, bone_nodes_;
    Part all_;  ///< Every bone, and the nodes that hang on one.
    std::vector<Probe> probes_;
    std::vector<Matrix> worlds_;
    std::vector<PosedBone> bones_;
    std::vector<float> morph_weights_;
    std::map<const TakeSamples*, Sizes> sizes_;

    // In a clip with no tracks.
    std::vector<Matrix> idle_worlds_;
    std::vector<Gap> idle_gaps_;
    std::vector<PosedBone> idle_bones_;
    std::array<Ranking, 4> gap_rankings_;       ///< One for each member of Gap.
    std::array<Ranking, 6> skeleton_rankings_;  ///< Along each axis, and against it.

    // In the present clip. What does not move in it is posed only once.
    Subset touched_nodes_, touched_bones_;
    Subset suspects_;  ///< The bones of the touched nodes, and all above them.
    Part moving_;
    Gap untouched_gap_, still_gap_;
    Box still_skeleton_;

    /// The tracks from a root down to one bone, while it is blamed.
    struct Chain {
        double sum = 0, worst = 0;
        std::size_t worst_track = 0;
        std::array<double, bone_channels> shares{};  ///< The bone's own.
        bool missed = false;
    };
    std::vector<Chain> chains_;
};

}  // namespace bunshin::bake
