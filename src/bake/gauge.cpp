#include "bake/gauge.h"

#include <algorithm>
#include <array>

#include "scene/evaluate.h"

namespace bunshin::bake {
namespace {

constexpr std::size_t candidate_count = 1024;
constexpr std::size_t witness_count = 24;
/// A pose that collapses is still judged by this share of the stored pose's size.
constexpr double smallest_share = 1e-3;

/// Of `count` points, the lowest and the highest along each axis.
template <class Point>
std::array<std::size_t, 6> extremes(std::size_t count, const Point& point) {
    std::array<std::size_t, 6> found{};
    Box box;
    for (std::size_t i = 0; i < count; ++i) {
        const Vector position = point(i);
        for (int axis = 0; axis < 3; ++axis) {
            if (position[axis] < box.low[axis]) found[axis] = i;
            if (position[axis] > box.high[axis]) found[axis + 3] = i;
        }
        box.add(position);
    }
    return found;
}

/// The largest subtree that moves. Clip files also hold cameras and lights, which may lie far from the figure.
/// Failing such a tree, all nodes that move; failing those, all nodes.
std::vector<std::uint32_t> find_skeleton(const scene::Scene& scene, std::span<const TakeSamples> takes) {
    const auto count = static_cast<std::uint32_t>(scene.nodes.size());
    std::vector<std::uint32_t> tops(count, no_index);  // the highest moving node at or above each
    for (const TakeSamples& take : takes) {
        for (const MotionSamples& motion : take.motions) {
            const Trs& stored = scene.nodes[motion.node].local;
            const bool posed = distance(motion.values[0].rotation, stored.rotation) > 1e-4;
            if (motion.values.size() > 1 || posed) tops[motion.node] = motion.node;
        }
    }
    std::vector<std::uint32_t> sizes(count);
    std::uint32_t moving = 0;
    for (std::uint32_t node = 0; node < count; ++node) {
        const std::uint32_t parent = scene.nodes[node].parent;
        if (parent != no_index && tops[parent] != no_index) tops[node] = tops[parent];
        if (tops[node] == no_index) continue;
        ++sizes[tops[node]];
        ++moving;
    }
    const auto largest = static_cast<std::uint32_t>(std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
    std::vector<std::uint32_t> skeleton;
    for (std::uint32_t node = 0; node < count; ++node) {
        const bool belongs = sizes[largest] >= 3 ? tops[node] == largest : moving < 2 || tops[node] != no_index;
        if (belongs) skeleton.push_back(node);
    }
    return skeleton;
}

}  // namespace

Gauge::Gauge(const scene::Scene& scene, std::span<const Skin> skins, std::span<const TakeSamples> takes)
    : rest_worlds_(scene::evaluate(scene).worlds) {
    for (const Morph& morph : scene.morphs) rest_morph_weights_.push_back(morph.rest_weight);
    choose_witnesses(candidates(skins));
    for (const Skin& skin : skins) find_morph_offsets(skin);
    if (!has_mesh()) skeleton_ = find_skeleton(scene, takes);
    for (Witness& witness : witnesses_) find_pulls(witness);
    Box joints;
    for (const std::uint32_t node : skeleton_) joints.add(Vector(rest_worlds_[node][3]));
    rest_size_ = size(rest_worlds_, rest_morph_weights_, joints);
}

std::vector<Gauge::Witness> Gauge::candidates(std::span<const Skin> skins) const {
    std::size_t total = 0;
    for (const Skin& skin : skins) total += skin.weights->vertices.size();
    std::vector<Witness> found;
    for (const Skin& skin : skins) {
        const std::vector<std::uint32_t>& vertices = skin.weights->vertices;
        if (vertices.empty()) continue;
        const auto position = [&](std::size_t i) { return scene::widen(skin.geometry->positions[vertices[i]]); };
        const auto add = [&](std::size_t i) {
            found.push_back({&skin, vertices[i], skin.place(position(i), skin.weights->of(vertices[i]), rest_worlds_)});
        };
        for (const std::size_t i : extremes(vertices.size(), position)) add(i);
        for (std::size_t i = 0; i < vertices.size(); i += 1 + total / candidate_count) add(i);
    }
    return found;
}

/// The extremes of the stored pose, then each time the candidate that is farthest from all that are chosen.
void Gauge::choose_witnesses(std::vector<Witness> from) {
    if (from.empty()) return;
    const auto first = extremes(from.size(), [&](std::size_t i) { return from[i].at_rest; });
    std::vector<double> gaps(from.size(), HUGE_VAL);
    for (std::size_t count = 0; count < witness_count; ++count) {
        const std::size_t next =
            count < first.size() ? first[count] : std::max_element(gaps.begin(), gaps.end()) - gaps.begin();
        if (gaps[next] < 0) continue;
        witnesses_.push_back(from[next]);
        gaps[next] = -1;
        for (std::size_t i = 0; i < from.size(); ++i) {
            const Vector apart = from[i].at_rest - from[next].at_rest;
            gaps[i] = std::min(gaps[i], glm::dot(apart, apart));
        }
    }
}

void Gauge::find_morph_offsets(const Skin& skin) {
    if (skin.geometry->morph_targets.empty()) return;
    std::vector<Witness*> witness_at(skin.geometry->positions.size());
    for (Witness& witness : witnesses_) {
        if (witness.skin == &skin) witness_at[witness.vertex] = &witness;
    }
    for (const MorphTarget& target : skin.geometry->morph_targets) {
        for (std::size_t i = 0; i < target.vertices.size(); ++i) {
            Witness* witness = witness_at[target.vertices[i]];
            if (witness != nullptr) witness->morph_offsets.emplace_back(&target, scene::widen(target.positions[i]));
        }
    }
    std::erase_if(witnesses_, [&](const Witness& witness) {  // a vertex that was chosen twice got its offsets once
        return witness.skin == &skin && witness_at[witness.vertex] != &witness;
    });
}

void Gauge::find_pulls(Witness& witness) {
    if (!witness.morph_offsets.empty()) return;
    const Skin& skin = *witness.skin;
    const Vector point = scene::widen(skin.geometry->positions[witness.vertex]);
    for (const auto& [slot, weight] : skin.weights->of(witness.vertex))
        witness.pulls.push_back(
            {skin.slots[slot].node, weight, scene::transform_point(skin.slots[slot].to_node, point)});
}

double Gauge::size(std::span<const Matrix> worlds, std::span<const float> morph_weights, Box box) const {
    for (const Witness& witness : witnesses_) {
        if (!witness.pulls.empty()) {
            glm::dvec4 sum(0);
            for (const auto& [node, weight, p] : witness.pulls) {
                const Matrix& world = worlds[node];
                sum += ((world[0] * p.x + world[1] * p.y) + (world[2] * p.z + world[3])) * weight;
            }
            box.add(Vector(sum));
            continue;
        }
        const Skin& skin = *witness.skin;
        Vector point = scene::widen(skin.geometry->positions[witness.vertex]);
        for (const auto& [target, offset] : witness.morph_offsets) {
            point += offset * double{target->share(morph_weights[skin.instance->morphs[target->morph]])};
        }
        box.add(skin.place(point, skin.weights->of(witness.vertex), worlds));
    }
    const double diagonal = box.diagonal();
    if (diagonal > 0) return std::max(diagonal, rest_size_ * smallest_share);
    return std::max(box.empty() ? 0 : glm::length(box.low), smallest_share);
}

}  // namespace bunshin::bake
