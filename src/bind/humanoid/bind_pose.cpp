#include "bind/humanoid/bind_pose.h"

#include <glm/gtc/quaternion.hpp>
#include <map>
#include <optional>

#include "bind/humanoid/geometry.h"

namespace bunshin::bind {
namespace {

/// Each joint's bind matrix in its geometry's space, parents first.
using Binds = std::map<std::uint32_t, Matrix>;

Binds binds_of(const scene::Instance& instance) {
    Binds binds;
    for (const scene::SkinJoint& joint : instance.skin) {
        if (std::isnormal(glm::determinant(joint.inverse_bind)))
            binds.try_emplace(joint.node, glm::inverse(joint.inverse_bind));
    }
    return binds;
}

/// Some exporters write bind matrices that only suit the mesh, and describe no pose of this skeleton.
bool keeps_bone_lengths(const scene::Scene& scene, const scene::Pose& stored, const Binds& binds, const Matrix& place) {
    int kept = 0, changed = 0;
    for (const auto& [node, bind] : binds) {
        const auto parent = binds.find(scene.nodes[node].parent);
        if (parent == binds.end()) continue;
        const double bound = glm::length(place * (bind[3] - parent->second[3]));
        const double now = glm::length(stored.worlds[node][3] - stored.worlds[parent->first][3]);
        ++(std::abs(bound - now) <= 0.1 * now + 1e-9 ? kept : changed);
    }
    return kept >= 2 * changed;
}

/// From the geometry's space to the world. Those two nearly always differ by quarter turns, so that is what is taken
/// from a stored pose that leans or twists.
Matrix place_geometry(const scene::Pose& stored, const Binds& binds) {
    const auto& [top, top_bind] = *binds.begin();
    const Matrix skin = stored.worlds[top] * glm::inverse(top_bind);
    const Quaternion turn = rotation_of(skin);
    Vector up(0), front(0);
    bool posed = false;
    for (const auto& [node, bind] : binds) {
        const Quaternion each = rotation_of(stored.worlds[node] * glm::inverse(bind));
        up += each * y_axis;
        front += each * z_axis;
        posed = posed || std::abs(glm::dot(each, turn)) < 1 - 1e-7;
    }
    if (!posed) return skin;
    up = nearest_axis(up);
    Matrix place = glm::mat4_cast(facing(up, nearest_axis(across(front, up))) * undo(turn)) * skin;
    place[3] += stored.worlds[top][3] - place * top_bind[3];
    return place;
}

/// The local transform that reaches `world`, with the stored scale. Differences that are only rounding are dropped.
Trs local_for(const Matrix& parent, const Matrix& world, const Trs& stored) {
    const Matrix local = glm::inverse(parent) * world;
    const Matrix unscaled = local * scene::to_matrix({.scale = 1.0 / stored.scale});
    if (!(glm::determinant(unscaled) > 0) || !std::isfinite(glm::determinant(unscaled) + glm::length(local[3])))
        return stored;
    Trs found{Vector(local[3]), rotation_of(unscaled), stored.scale};
    if (std::abs(glm::dot(found.rotation, glm::normalize(stored.rotation))) > 1 - 1e-10)
        found.rotation = stored.rotation;
    return found;
}

/// An IK rig's foot may move no skin, and hang from the root. It stays at the tip of the leg that it is stored at.
void add_loose_feet(const scene::Scene& scene, const scene::Pose& stored, Binds& worlds) {
    std::vector<std::uint32_t> tips, loose;
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        const std::uint32_t parent = scene.nodes[node].parent;
        if (parent == no_index || worlds.contains(node)) continue;
        if (loose.size() < 256) loose.push_back(node);
        if (tips.size() < 256 && worlds.contains(parent)) tips.push_back(node);
    }
    for (const std::uint32_t tip : tips) {
        const std::uint32_t shin = scene.nodes[tip].parent;
        const double slack = 0.01 * glm::distance(stored.worlds[tip][3], stored.worlds[shin][3]);
        for (const std::uint32_t foot : loose) {
            const std::uint32_t hook = scene.nodes[foot].parent;
            if (hook >= shin || !(glm::distance(stored.worlds[foot][3], stored.worlds[tip][3]) < slack)) continue;
            Matrix world = stored.worlds[foot];
            world[3] = worlds[shin] * glm::dvec4(scene.nodes[tip].local.translation, 1);
            worlds.try_emplace(foot, world);
        }
    }
}

}  // namespace

scene::Pose bind_pose(const scene::Scene& scene) {
    scene::Pose pose = scene::evaluate(scene);
    std::vector<Binds> skins;
    for (const scene::Instance& instance : scene.instances) {
        if (Binds binds = binds_of(instance); binds.size() > 1) skins.push_back(std::move(binds));
    }
    std::ranges::stable_sort(skins, std::greater(), &Binds::size);

    // The largest skin is placed by the stored pose, and the others by a joint that they share with one before.
    Binds worlds;
    for (int round = 0; round < 2; ++round) {
        for (const Binds& binds : skins) {
            const auto shared =
                std::ranges::find_if(binds, [&](const auto& each) { return worlds.contains(each.first); });
            if (shared == binds.end() && round == 0 && !worlds.empty()) continue;
            const Matrix place = shared == binds.end() ? place_geometry(pose, binds)
                                                       : worlds[shared->first] * glm::inverse(shared->second);
            if (!keeps_bone_lengths(scene, pose, binds, place)) continue;
            for (const auto& [node, bind] : binds) worlds.try_emplace(node, place * bind);
        }
    }
    add_loose_feet(scene, pose, worlds);
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        const std::uint32_t parent = scene.nodes[node].parent;
        const Matrix above = parent == no_index ? Matrix(1) : pose.worlds[parent];
        if (const auto bound = worlds.find(node); bound != worlds.end())
            pose.locals[node] = local_for(above, bound->second, pose.locals[node]);
        pose.worlds[node] = above * scene::to_matrix(pose.locals[node]);
    }
    return pose;
}

}  // namespace bunshin::bind
