#pragma once

// All the evidence about a skeleton: its tree, its shape in one pose, its names, and where its skin lies.

#include <cstdint>
#include <vector>

#include "bind/humanoid/geometry.h"
#include "bind/humanoid/hints.h"
#include "scene/evaluate.h"

namespace bunshin::bind {

using Nodes = std::vector<std::uint32_t>;

/// A vertex, and the joint that moves it most.
struct FleshPoint {
    Vector place;
    std::uint32_t node;
};

struct SurveyedJoint {
    std::uint32_t parent = no_index, depth = 0;
    Nodes children;  ///< The farthest-reaching first. Without the nodes that only hold a mesh.
    Vector place{0};
    double reach = 0;  ///< Along the longest chain below it.
    Hint hint;
    bool helper = false, holder = false, animated = false, in_skin = false;
    std::uint32_t flesh = 0, flesh_below = 0;  ///< Counts of points. The second includes the first.
    Vector centre{0};                          ///< Of its own flesh, or else its place.
    Vector far_end{0};                         ///< The middle of the part of it that is farthest from the joint.
    double radius = 0;                         ///< Likewise, as a root mean square.
    std::uint32_t first = 0, size = 1;         ///< Its subtree, in depth-first order.
};

class Survey {
public:
    Survey(const scene::Scene& scene, const scene::Pose& pose);

    const SurveyedJoint& operator[](std::uint32_t node) const { return joints_[node]; }
    std::uint32_t size() const { return static_cast<std::uint32_t>(joints_.size()); }
    const std::vector<FleshPoint>& flesh() const { return flesh_; }
    bool has_flesh() const { return !flesh_.empty(); }
    /// Whether so many joints are animated that it means something if one is not.
    bool has_motion() const { return has_motion_; }

    /// Whether `node` is `top` or lies below it. Nothing lies below `no_index`.
    bool within(std::uint32_t node, std::uint32_t top) const {
        return node != no_index && top != no_index && joints_[node].first - joints_[top].first < joints_[top].size;
    }
    /// The nearest joint that both are within, or `no_index`.
    std::uint32_t fork(std::uint32_t a, std::uint32_t b) const;
    /// The joints after `top` down to `node`, which is included. Just `node` if it is not below `top`.
    Nodes path(std::uint32_t top, std::uint32_t node) const;
    double distance(std::uint32_t a, std::uint32_t b) const {
        return glm::distance(joints_[a].place, joints_[b].place);
    }
    /// Whether it only marks the end of its parent's bone.
    bool is_marker(std::uint32_t node) const;

    void set_hint(std::uint32_t node, const Hint& hint) { joints_[node].hint = hint; }
    /// For names that the shape has shown to be wrong.
    void forget_names();

private:
    void link(const scene::Scene& scene);
    void gather_flesh(const scene::Scene& scene, const scene::Pose& pose);
    void find_far_ends();
    bool names_fit_the_tree() const;

    std::vector<SurveyedJoint> joints_;
    std::vector<FleshPoint> flesh_;
    bool has_motion_ = false;
};

}  // namespace bunshin::bind
