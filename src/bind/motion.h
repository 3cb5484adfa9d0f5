#pragma once

#include <vector>

#include "bind/frames.h"

namespace bunshin::scene {

/// Turns a clip file's node motions into a character's. Where a node has the same parent and axes in both, its signal
/// is passed on as it is. The scenes' nodes must outlive this; the motions that it gives need neither.
class MotionBinder {
public:
    MotionBinder(const Scene& character, const Scene& clips, const Partners& partners, const Frames& frames,
                 const Limits& limits);

    std::vector<NodeMotion> bind(const Take& take) const;

private:
    struct Step {
        std::uint32_t node;  ///< Of the clip file.
        bool upward;
    };
    /// A node's local transform is `before`, the clip file's locals on the way from its parent's partner to its own,
    /// and `after`.
    struct Route {
        std::uint32_t node;
        Matrix before, after;
        std::vector<Step> steps;
    };

    std::vector<Step> find_steps(std::uint32_t from, std::uint32_t to, const Limits& limits) const;
    SignalPtr<Trs> follow(const Route& route, const std::vector<SignalPtr<Trs>>& signals) const;

    const std::vector<Node>& ours_;
    const std::vector<Node>& theirs_;
    std::vector<Route> routes_;
};

}  // namespace bunshin::scene
