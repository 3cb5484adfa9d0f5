#include "bake/skins.h"

#include <algorithm>
#include <map>

#include "scene/evaluate.h"

namespace bunshin::bake {
namespace {

using detail::concat;
using detail::quote;

/// Returns false if it left out a weight that is negative or not a number.
bool read_influences(const Skin& skin, std::uint32_t vertex, std::vector<Influence>& out) {
    const scene::Geometry& geometry = *skin.geometry;
    const std::size_t count = skin.instance->skin.empty() ? 0 : geometry.influences;
    bool sound = true;
    out.clear();
    for (std::size_t i = vertex * count; i < (vertex + 1) * count; ++i) {
        const float weight = geometry.weights[i];
        if (weight > 0 && weight < 1e18f) {
            out.push_back({geometry.joints[i], weight});
        } else if (weight != 0) {
            sound = false;
        }
    }
    if (out.empty()) out.push_back({static_cast<std::uint32_t>(skin.instance->skin.size()), 1});
    return sound;
}

Weights make_weights(Job& job, const Skin& skin) {
    const std::size_t count = skin.geometry->positions.size();
    std::vector<std::uint8_t> used(count);
    for (const std::uint32_t vertex : skin.geometry->indices) used[vertex] = 1;

    Weights weights;
    weights.vertices.reserve(count);
    weights.starts.reserve(count + 1);
    weights.starts.push_back(0);
    std::vector<Influence> own;
    bool sound = true;
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        if (used[vertex] != 0) {
            sound &= read_influences(skin, vertex, own);
            tidy(own, job.options.bake.max_influences);
            weights.vertices.push_back(vertex);
            for (const Influence& influence : own) weights.influences.push_back(influence);
        }
        weights.starts.push_back(static_cast<std::uint32_t>(weights.influences.size()));
    }
    if (!sound) {
        job.warnings.add(
            concat("mesh ", quote(skin.instance->name), ": skin weights that are negative or not finite are left out"));
    }
    return weights;
}

double bytes_of(const scene::Geometry& geometry) {
    constexpr std::size_t fixed = 3 * sizeof(Vec3) + sizeof(Vec4) + sizeof(Color);
    std::size_t bytes = geometry.positions.size() * (fixed + geometry.uv_sets.size() * sizeof(Vec2));
    bytes += geometry.weights.size() * sizeof(Influence) + geometry.indices.size() * sizeof(std::uint32_t);
    for (const MorphTarget& target : geometry.morph_targets) bytes += target.vertices.size() * 3 * sizeof(Vec3);
    for (const VertexAttribute& attribute : geometry.attributes)
        bytes += attribute.name.size() + attribute.values.size() * sizeof(float);
    return static_cast<double>(bytes);
}

double largest_share(const MorphTarget& target, WeightRange range) {
    float most = std::max(std::abs(target.share(range.low)), std::abs(target.share(range.high)));
    for (const Vec2& corner : target.ramp) {
        if (corner.x > range.low && corner.x < range.high) most = std::max(most, std::abs(corner.y));
    }
    return most;
}

/// The stored pose, and a few dozen spread over the takes.
std::vector<scene::Pose> spread_poses(const scene::Scene& scene) {
    std::vector<scene::Pose> poses = {scene::evaluate(scene)};
    const std::size_t each = 1 + 48 / (scene.takes.size() + 1);
    for (const scene::Take& take : scene.takes) {
        for (std::size_t i = 0; i < each; ++i) {
            const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(each);
            poses.push_back(scene::evaluate(scene, take, take.duration * share));
        }
    }
    return poses;
}

}  // namespace

void tidy(std::vector<Influence>& influences, std::uint32_t limit) {
    if (influences.size() == 1) {
        influences[0].weight = 1;
        return;
    }
    std::sort(influences.begin(), influences.end(), [](const Influence& a, const Influence& b) {
        return a.slot != b.slot ? a.slot < b.slot : a.weight < b.weight;
    });
    std::size_t last = 0;
    for (std::size_t i = 1; i < influences.size(); ++i) {
        if (influences[i].slot == influences[last].slot) {
            influences[last].weight += influences[i].weight;
        } else {
            influences[++last] = influences[i];
        }
    }
    influences.resize(last + 1);
    std::sort(influences.begin(), influences.end(), [](const Influence& a, const Influence& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.slot < b.slot;
    });
    if (limit != 0 && influences.size() > limit) influences.resize(limit);
    double sum = 0;
    for (const Influence& influence : influences) sum += influence.weight;
    for (Influence& influence : influences) influence.weight = static_cast<float>(influence.weight / sum);
}

bool Skin::dual_quaternion() const {
    const std::vector<float>& shares = geometry->dual_quaternion;
    return !instance->skin.empty() && std::any_of(shares.begin(), shares.end(), [](float share) { return share > 0; });
}

Vector Skin::place(const Vector& point, std::span<const Influence> influences, std::span<const Matrix> worlds) const {
    glm::dvec4 sum(0);
    for (const Influence& influence : influences) {
        const Slot& slot = slots[influence.slot];
        sum += worlds[slot.node] * (slot.to_node * glm::dvec4(point, 1)) * double{influence.weight};
    }
    return {sum};
}

std::vector<Skin> make_skins(Job& job) {
    for (const scene::Instance& instance : job.scene.instances) {
        job.claim(bytes_of(job.scene.geometries[instance.geometry]), "mesh", instance.name);
    }
    std::vector<Skin> skins;
    std::map<std::pair<std::uint32_t, std::size_t>, std::shared_ptr<const Weights>> shared;
    for (const scene::Instance& instance : job.scene.instances) {
        Skin skin{&instance, &job.scene.geometries[instance.geometry]};
        auto& weights = shared[{instance.geometry, instance.skin.size()}];
        if (!weights) weights = std::make_shared<Weights>(make_weights(job, skin));
        skin.weights = weights;
        for (const scene::SkinJoint& joint : instance.skin) skin.slots.push_back({joint.node, joint.inverse_bind});
        skin.slots.push_back({instance.node, instance.offset});
        skins.push_back(std::move(skin));
    }
    return skins;
}

void bound_slots(Skin& skin, std::span<const WeightRange> morph_ranges) {
    const scene::Geometry& geometry = *skin.geometry;
    std::vector<Vector> swell(geometry.morph_targets.empty() ? 0 : geometry.positions.size(), Vector(0));
    for (const MorphTarget& target : geometry.morph_targets) {
        const double share = largest_share(target, morph_ranges[skin.instance->morphs[target.morph]]);
        for (std::size_t i = 0; i < target.vertices.size() && share > 0; ++i) {
            swell[target.vertices[i]] += glm::abs(scene::widen(target.positions[i])) * share;
        }
    }
    for (const std::uint32_t vertex : skin.weights->vertices) {
        Box own;
        own.add(scene::widen(geometry.positions[vertex]), swell.empty() ? Vector(0) : swell[vertex]);
        for (const Influence& influence : skin.weights->of(vertex)) skin.slots[influence.slot].box.add(own);
    }
}

void report_cut_influences(Job& job, std::span<const Skin> skins, double size) {
    const std::uint32_t limit = job.options.bake.max_influences;
    std::vector<scene::Pose> poses;
    std::vector<Influence> all;
    for (const Skin& skin : skins) {
        if (limit == 0 || skin.geometry->influences <= limit) continue;
        std::size_t cut = 0;
        double worst = 0;
        for (const std::uint32_t vertex : skin.weights->vertices) {
            read_influences(skin, vertex, all);
            tidy(all);
            if (all.size() <= limit) continue;
            ++cut;
            if (poses.empty()) poses = spread_poses(job.scene);
            const Vector point = scene::widen(skin.geometry->positions[vertex]);
            for (const scene::Pose& pose : poses) {
                worst = std::max(worst, distance(skin.place(point, all, pose.worlds),
                                                 skin.place(point, skin.weights->of(vertex), pose.worlds)));
            }
        }
        if (cut == 0) continue;
        job.warnings.add(concat("mesh ", quote(skin.instance->name), ": ", cut, " vertices were cut to ", limit,
                                " influences, which moves the skin by up to ", worst, " (", worst / size * 100,
                                "% of the model's size) in ", poses.size(), " sampled poses"));
    }
}

}  // namespace bunshin::bake
