#include "formats/maya/transforms.h"

#include <cmath>
#include <glm/ext/quaternion_common.hpp>

namespace bunshin::maya {
namespace {

using scene::AuthoredTransform;
using scene::Matrix;
using Part = scene::Triple AuthoredTransform::*;

bool invertible(const Matrix& matrix) { return std::abs(glm::determinant(matrix)) > 1e-30; }

std::map<std::uint32_t, Matrix> read_matrices(const Node& node, std::string_view attribute) {
    std::map<std::uint32_t, Matrix> matrices;
    for (const Setting& setting : node.all(attribute)) matrices[setting.index[0]] = read_matrix(setting.values);
    return matrices;
}

/// The translate, rotate and scale that would give `known` this local matrix.
AuthoredTransform channels_for(const Matrix& local, AuthoredTransform known) {
    const Matrix own = invertible(known.offset) ? glm::inverse(known.offset) * local : local;
    const scene::Trs parts = scene::decompose(scene::to_matrix({.scale = known.cancelled_scale.value}) * own);
    const auto undo = [](const scene::Triple& turn) {
        return glm::inverse(scene::from_euler(turn.value, EulerOrder::xyz));
    };
    known.offset = Matrix(1);
    known.scale.value = parts.scale;
    known.rotate.value = scene::to_euler(undo(known.orient) * parts.rotation * undo(known.axis), known.order);
    known.translate.value += scene::Vector(own[3] - known.matrix()[3]);
    return known;
}

}  // namespace

Transforms::Transforms(const Graph& graph, Drivers& drivers) : graph_(graph), drivers_(drivers) {
    // From the least trusted to the most: a joint's own record can be stale, and a skin's is what its mesh fits.
    for (const std::string_view type : {"joint", "dagPose", "skinCluster"}) {
        for (const Node& node : graph.nodes) {
            if (node.type == type) collect_bind_matrices(node);
        }
    }
}

void Transforms::collect_bind_matrices(const Node& node) {
    if (node.type == "joint") {
        if (node.has("bps")) bind_worlds_[&node] = node.matrix("bps");
    } else if (node.type == "dagPose") {
        for (const auto& [index, world] : read_matrices(node, "wm")) {
            if (const Plug* member = node.input({"m", {index}})) bind_worlds_[member->node] = world;
        }
        for (const auto& [index, local] : read_matrices(node, "xm")) {
            if (const Plug* member = node.input({"m", {index}})) bind_locals_[member->node] = local;
        }
    } else {
        for (const auto& [index, inverse] : read_matrices(node, "pm")) {
            const Plug* joint = node.input({"ma", {index}});
            if (joint != nullptr && invertible(inverse)) bind_worlds_[joint->node] = glm::inverse(inverse);
        }
    }
}

std::optional<Matrix> Transforms::bind_local(const Node& node) const {
    const auto world = bind_worlds_.find(&node);
    const auto parent = node.parents.empty() ? bind_worlds_.end() : bind_worlds_.find(node.parents[0]);
    if (world != bind_worlds_.end() && parent != bind_worlds_.end() && invertible(parent->second)) {
        return glm::inverse(parent->second) * world->second;
    }
    if (const auto local = bind_locals_.find(&node); local != bind_locals_.end()) return local->second;
    if (world != bind_worlds_.end()) return world->second;
    return std::nullopt;
}

AuthoredTransform Transforms::read(const Node& node) {
    AuthoredTransform transform;
    std::vector<std::pair<Part, int>> unknown;
    const auto read_part = [&](Part part, const char* name, double unit) {
        for (int axis = 0; axis < 3; ++axis) {
            const Driver driver = drivers_.find(node, {name, {}, axis}, unit);
            (transform.*part).curves[axis] = driver.curve;
            if (driver.value) (transform.*part).value[axis] = *driver.value;
            if (driver.needs_baking && !driver.value) unknown.emplace_back(part, axis);
        }
    };
    const Units& units = graph_.units;
    read_part(&AuthoredTransform::translate, "t", units.length);
    read_part(&AuthoredTransform::rotate, "r", units.angle);
    read_part(&AuthoredTransform::scale, "s", 1);
    read_part(&AuthoredTransform::shear, "sh", 1);
    read_part(&AuthoredTransform::axis, "ra", units.angle);
    if (node.type == "joint") {
        read_part(&AuthoredTransform::orient, "jo", units.angle);
        if (node.number("ssc", 1) != 0) read_part(&AuthoredTransform::cancelled_scale, "is", 1);
    } else {
        read_part(&AuthoredTransform::rotate_pivot, "rp", units.length);
        read_part(&AuthoredTransform::rotate_shift, "rpt", units.length);
        read_part(&AuthoredTransform::scale_pivot, "sp", units.length);
        read_part(&AuthoredTransform::scale_shift, "spt", units.length);
    }
    transform.order = rotate_order(drivers_.find(node, {"ro"}, 1).value.value_or(0));
    transform.offset = node.matrix("opm");
    if (const Node* cause = node.source("opm")) drivers_.needs_baking(node, *cause);

    // Maya saves no value for a constrained channel. Left at zero, such a skeleton would collapse.
    if (const std::optional<Matrix> local = unknown.empty() ? std::nullopt : bind_local(node)) {
        const AuthoredTransform bound = channels_for(*local, transform);
        for (const auto& [part, axis] : unknown) (transform.*part).value[axis] = (bound.*part).value[axis];
    }
    return transform;
}

bool compensates_parent(const Node& node) {
    return node.type == "joint" && node.number("ssc", 1) != 0 && !node.parents.empty() &&
           node.source("is") == node.parents[0];
}

}  // namespace bunshin::maya
