#include "bind/humanoid/survey.h"

namespace bunshin::bind {
namespace {

/// Beyond this many vertices, an even share of them is looked at.
constexpr std::size_t most_flesh_points = 100'000;

/// The place in the instance's skin of the vertex's heaviest joint, or `no_index`.
std::uint32_t heaviest_joint(const scene::Geometry& geometry, const scene::Instance& instance, std::size_t vertex) {
    if (instance.skin.empty() || geometry.influences == 0) return no_index;
    const auto weights = std::span(geometry.weights).subspan(vertex * geometry.influences, geometry.influences);
    const auto heaviest = std::ranges::max_element(weights);
    return *heaviest > 0 ? geometry.joints[vertex * geometry.influences + (heaviest - weights.begin())] : no_index;
}

}  // namespace

Survey::Survey(const scene::Scene& scene, const scene::Pose& pose) : joints_(scene.nodes.size()) {
    for (std::uint32_t node = 0; node < size(); ++node) {
        SurveyedJoint& joint = joints_[node];
        joint.parent = scene.nodes[node].parent;
        joint.centre = joint.place = Vector(pose.worlds[node][3]);
        joint.helper = scene.nodes[node].helper;
        if (!joint.helper) joint.hint = hint_from(scene.nodes[node].name);
    }
    for (const scene::Take& take : scene.takes) {
        for (const scene::NodeMotion& motion : take.nodes) joints_[motion.node].animated = true;
    }
    has_motion_ = 3 * std::ranges::count(joints_, true, &SurveyedJoint::animated) > std::ssize(joints_);
    link(scene);
    gather_flesh(scene, pose);
    find_far_ends();
    if (!names_fit_the_tree()) forget_names();
}

void Survey::link(const scene::Scene& scene) {
    std::vector<bool> has_mesh(size());
    for (const scene::Instance& instance : scene.instances) has_mesh[instance.node] = true;
    for (std::uint32_t node = size(); node-- > 0;) {
        SurveyedJoint& joint = joints_[node];
        std::ranges::stable_sort(joint.children, std::greater(),
                                 [&](std::uint32_t child) { return joints_[child].reach + distance(node, child); });
        if (!joint.children.empty()) joint.reach = joints_[joint.children[0]].reach + distance(node, joint.children[0]);
        if (joint.parent == no_index) continue;
        // Where every joint has a mesh, as on a figure of rigid parts, the last of a chain is a joint too.
        // So is a mesh that is called a limb and has a pivot of its own on the trunk.
        const bool is_limb = (joint.hint.may_be(Part::upper_arm) || joint.hint.may_be(Part::upper_leg)) &&
                             joint.hint.side >= 0 && joints_[joint.parent].hint.side < 0 &&
                             distance(node, joint.parent) > 0;
        joint.holder = has_mesh[node] && joint.size == 1 && !has_mesh[joint.parent] && !is_limb;
        joints_[joint.parent].size += joint.size;
        if (!joint.holder) joints_[joint.parent].children.push_back(node);
    }
    Nodes next(size());
    std::uint32_t next_top = 0;
    for (std::uint32_t node = 0; node < size(); ++node) {
        SurveyedJoint& joint = joints_[node];
        std::uint32_t& free = joint.parent == no_index ? next_top : next[joint.parent];
        joint.first = free;
        free += joint.size;
        next[node] = joint.first + 1;
        joint.depth = joint.parent == no_index ? 0 : joints_[joint.parent].depth + 1;
    }
}

void Survey::gather_flesh(const scene::Scene& scene, const scene::Pose& pose) {
    std::size_t total = 0;
    for (const scene::Instance& instance : scene.instances)
        total += scene.geometries[instance.geometry].positions.size();
    const std::size_t stride = total / most_flesh_points + 1;
    for (const scene::Instance& instance : scene.instances) {
        const scene::Geometry& geometry = scene.geometries[instance.geometry];
        for (const scene::SkinJoint& joint : instance.skin)
            joints_[joint.node].in_skin = instance.skin.size() > 1 || joints_[joint.node].in_skin;
        for (std::size_t vertex = 0; instance.visible && vertex < geometry.positions.size(); vertex += stride) {
            const std::uint32_t joint = heaviest_joint(geometry, instance, vertex);
            const std::uint32_t node = joint == no_index ? instance.node : instance.skin[joint].node;
            const Matrix& inner = joint == no_index ? instance.offset : instance.skin[joint].inverse_bind;
            const Vector place(pose.worlds[node] * (inner * glm::dvec4(scene::widen(geometry.positions[vertex]), 1)));
            flesh_.push_back({place, joints_[node].holder ? joints_[node].parent : node});
        }
    }
    for (const FleshPoint& point : flesh_) {
        SurveyedJoint& joint = joints_[point.node];
        const Vector gap = point.place - joint.centre;
        joint.centre += gap / static_cast<double>(++joint.flesh);
        joint.radius += glm::dot(gap, point.place - joint.centre);
    }
    for (std::uint32_t node = size(); node-- > 0;) {
        SurveyedJoint& joint = joints_[node];
        joint.radius = std::sqrt(std::max(joint.radius, 0.0) / std::max(joint.flesh, 1U));
        joint.flesh_below += joint.flesh;
        if (joint.parent != no_index) joints_[joint.parent].flesh_below += joint.flesh_below;
    }
}

void Survey::find_far_ends() {
    std::vector<double> farthest(size()), counts(size());
    const auto gap = [&](const FleshPoint& point) { return glm::distance(point.place, joints_[point.node].place); };
    for (const FleshPoint& point : flesh_) farthest[point.node] = std::max(farthest[point.node], gap(point));
    for (const FleshPoint& point : flesh_) {
        Vector& end = joints_[point.node].far_end;
        if (gap(point) >= 0.8 * farthest[point.node]) end += (point.place - end) / ++counts[point.node];
    }
}

/// A forearm should hang from an upper arm of its own side, and so on.
bool Survey::names_fit_the_tree() const {
    int fitting = 0, astray = 0;
    for (const SurveyedJoint& joint : joints_) {
        if (joint.hint.control || joint.hint.marker || joint.hint.may_be(Part::upper_leg)) continue;
        for (const Part part : {Part::lower_arm, Part::hand, Part::lower_leg, Part::foot}) {
            if (!joint.hint.may_be(part)) continue;
            bool fits = false;
            std::uint32_t above = joint.parent;
            for (int step = 0; step < 3 && above != no_index; ++step, above = joints_[above].parent) {
                const Hint& hint = joints_[above].hint;
                fits = fits || (hint.side == joint.hint.side && (hint.may_be(part + -1) || hint.may_be(part)));
            }
            ++(fits ? fitting : astray);
        }
    }
    return astray <= fitting;
}

void Survey::forget_names() {
    for (SurveyedJoint& joint : joints_) joint.hint = {};
}

std::uint32_t Survey::fork(std::uint32_t a, std::uint32_t b) const {
    while (a != no_index && !within(b, a)) a = joints_[a].parent;
    return a;
}

Nodes Survey::path(std::uint32_t top, std::uint32_t node) const {
    if (!within(node, top)) return {node};
    Nodes nodes;
    for (; node != top; node = joints_[node].parent) nodes.push_back(node);
    std::ranges::reverse(nodes);
    return nodes;
}

bool Survey::is_marker(std::uint32_t node) const {
    const SurveyedJoint& joint = joints_[node];
    if (has_flesh()) return joint.flesh_below == 0 && (joint.children.empty() || joint.hint.marker);
    return joint.hint.marker || (joint.children.empty() && has_motion_ && !joint.animated && joint.hint.parts == 0);
}

}  // namespace bunshin::bind
