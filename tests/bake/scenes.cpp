#include "bake/scenes.h"

#include <algorithm>
#include <cmath>

#include "bake/bake.h"
#include "bake/geometry.h"
#include "bunshin/skin.h"
#include "pose/chain.h"
#include "pose/palettes.h"
#include "pose/query.h"
#include "scene/evaluate.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

using scene::Matrix;
using scene::Quaternion;
using scene::Trs;
using scene::Vector;
using scene::widen;

class SceneMaker {
public:
    SceneMaker(std::uint64_t seed, const SceneRecipe& recipe) : random_(seed), recipe_(recipe) {}

    scene::Scene make() {
        for (std::uint32_t joint = 0; joint < recipe_.joints; ++joint) add_joint();
        if (recipe_.morphs) scene_.morphs = {{"smile", 0.25f}, {"frown", 0}};
        const std::vector<Matrix> bind = bent_worlds();
        add_skin(bind, Matrix(1));
        add_skin(recipe_.other_binds ? bent_worlds() : bind, scene::to_matrix(any_transform(0.01)));
        add_prop(scene_.add_node({"prop", joints_.back(), any_transform(1)}));
        add_prop(scene_.add_node({"ground", no_index, any_transform(1)}));
        add_take("first", 0, 0.5, 30);
        add_take("second", 2.5, 0.43, recipe_.loose_keys ? 0 : 24);
        return scene_;
    }

private:
    Quaternion rotation(float radians = 3.14f) { return glm::normalize(widen(random_.rotation(radians))); }
    Vector uneven() {
        const Vector scale = Vector(1) + widen(random_.vector(0.3f));
        return recipe_.dual_quaternions ? Vector(scale.x) : scale;  // dual quaternions cannot hold a shear
    }
    Trs any_transform(double scale) { return {widen(random_.vector(0.3f)), rotation(), uneven() * scale}; }
    double unit_of(std::uint32_t node) const {
        return node == no_index ? 1 : bake::stretch(scene::evaluate(scene_).worlds[node]);
    }

    Trs stored_transform(std::uint32_t parent) {
        const double unit = unit_of(parent);
        Trs local{widen(random_.vector(0.3f)) / unit, rotation()};
        if (recipe_.even_scales && random_.below(3) == 0) local.scale *= std::pow(10.0, random_.between(-2, 2)) / unit;
        if (recipe_.mirrors && random_.below(3) == 0) local.scale[static_cast<int>(random_.below(3))] *= -1;
        if (recipe_.uneven_scales && random_.below(3) == 0) local.scale *= uneven();
        return local;
    }

    void add_joint() {
        const auto count = static_cast<std::uint32_t>(joints_.size());
        std::uint32_t parent = count == 0 ? no_index : joints_[count - 1 - random_.below(std::min(count, 3u))];
        if (random_.below(3) == 0) {
            Matrix local = scene::to_matrix(stored_transform(parent));
            if (recipe_.uneven_scales) local[1] += local[0] * 0.3;
            parent = scene_.add_node("group", parent, local);
        }
        joints_.push_back(scene_.add_node({"joint" + std::to_string(count), parent, stored_transform(parent)}));
    }

    std::vector<Matrix> bent_worlds() {
        scene::Scene bent{.nodes = scene_.nodes};
        for (const std::uint32_t joint : joints_) bent.nodes[joint].local.rotation *= rotation(0.3f);
        return scene::evaluate(bent).worlds;
    }

    void add_skin(const std::vector<Matrix>& bind, const Matrix& to_world) {
        std::vector<Vec3> positions;
        std::vector<std::uint16_t> joints;
        std::vector<float> weights;
        for (std::uint32_t vertex = 0; vertex < 3 * recipe_.joints; ++vertex) {
            const std::uint32_t joint = vertex / 3;
            const Vector point = Vector(bind[joints_[joint]][3]) + widen(random_.vector(0.15f));
            positions.push_back(scene::narrow(scene::transform_point(glm::inverse(to_world), point)));
            for (const std::uint32_t each : {joint, random_.below(joint + 1), random_.below(joint + 1)}) {
                joints.push_back(static_cast<std::uint16_t>(each));
                weights.push_back(vertex == 1 ? 0 : each == joint ? 2 : random_.unit());
            }
        }
        scene::Geometry geometry = triangles_of(positions);
        geometry.influences = 3;
        geometry.joints = joints;
        geometry.weights = weights;
        if (recipe_.dual_quaternions) geometry.dual_quaternion.assign(positions.size(), 0.75f);
        scene::Instance instance{.name = "skin", .node = scene_.add_node({"mesh"}), .offset = to_world};
        for (const std::uint32_t joint : joints_)
            instance.skin.push_back({joint, glm::inverse(bind[joint]) * to_world});
        add_mesh(std::move(geometry), std::move(instance), static_cast<float>(0.1 / bake::stretch(to_world)));
    }

    void add_prop(std::uint32_t node) {
        const auto reach = static_cast<float>(0.2 / unit_of(node));
        scene::Instance instance{.name = "prop", .node = node};
        instance.offset[1][0] = 0.5;
        add_mesh(triangles_of({random_.vector(reach), random_.vector(reach), random_.vector(reach)}), instance, reach);
    }

    void add_mesh(scene::Geometry geometry, scene::Instance instance, float morph_reach) {
        if (recipe_.morphs) {
            instance.morphs = {1, 0};
            geometry.morph_targets = {
                {.morph = 0, .vertices = {2}, .positions = {random_.vector(morph_reach)}},
                {1, {{0, 0}, {0.5f, 1}, {1, 0}}, {0, 2}, {random_.vector(morph_reach), random_.vector(morph_reach)}}};
        }
        instance.geometry = static_cast<std::uint32_t>(scene_.geometries.size());
        scene_.geometries.push_back(std::move(geometry));
        scene_.instances.push_back(std::move(instance));
    }

    template <class Value>
    auto any_signal(const scene::Take& take, double rate, const Value& value) {
        using T = decltype(value());
        const bool loose = recipe_.loose_keys && random_.below(3) == 0;
        scene::Keys<T> keys;
        if (recipe_.steps && random_.below(4) == 0) keys.interpolation = scene::Interpolation::step;
        if (loose && random_.below(2) == 0) keys.interpolation = scene::Interpolation::hermite;
        for (double frame = 0; frame < take.duration * rate + 4; frame += loose ? random_.between(1, 4) : 4) {
            keys.times.push_back(take.start + frame / rate);
            keys.values.push_back(value());
        }
        if (keys.interpolation == scene::Interpolation::hermite) {
            keys.in_slopes = keys.out_slopes = std::vector<T>(keys.times.size(), keys.values[0] * 0.0);
        }
        return scene::make_signal(std::move(keys));
    }

    void add_take(const std::string& name, double start, double duration, double frame_rate) {
        scene::Take take{.name = name, .start = start, .duration = duration, .frame_rate = frame_rate};
        const double rate = frame_rate > 0 ? frame_rate : 25;
        for (const std::uint32_t joint : joints_) {
            if (random_.below(4) == 0) continue;
            const Trs& still = scene_.nodes[joint].local;
            const double unit = unit_of(scene_.nodes[joint].parent);
            const auto turned = [&] { return still.rotation * rotation(0.6f); };
            const auto moved = [&] { return still.translation + widen(random_.vector(0.1f)) / unit; };
            const auto scaled = [&] { return still.scale * uneven(); };
            const auto rotations = any_signal(take, rate, turned);
            const auto translations = random_.below(3) == 0 ? any_signal(take, rate, moved) : nullptr;
            const auto scales = recipe_.scaling && random_.below(3) == 0 ? any_signal(take, rate, scaled) : nullptr;
            take.nodes.push_back({joint, scene::combine(still, translations, rotations, scales)});
        }
        for (std::uint32_t morph = 0; morph < scene_.morphs.size(); ++morph) {
            take.morphs.push_back({morph, any_signal(take, rate, [&] { return double{random_.unit()}; })});
        }
        scene_.takes.push_back(std::move(take));
    }

    Random random_;
    SceneRecipe recipe_;
    scene::Scene scene_;
    std::vector<std::uint32_t> joints_;
};

}  // namespace

scene::Scene random_scene(std::uint64_t seed, const SceneRecipe& recipe) { return SceneMaker(seed, recipe).make(); }

scene::Geometry triangles_of(std::vector<Vec3> positions) {
    scene::Geometry geometry{.positions = std::move(positions), .uv_sets = {{}}};
    for (std::uint32_t vertex = 0; vertex < geometry.positions.size(); ++vertex) {
        geometry.indices.push_back(vertex);
        geometry.uv_sets[0].push_back({static_cast<float>(vertex), 0});
    }
    geometry.parts = {{0, static_cast<std::uint32_t>(geometry.indices.size()), 0}};
    return geometry;
}

scene::Scene chain_scene(std::uint32_t joints) {
    scene::Scene scene;
    scene::Instance instance{.name = "skin"};
    std::vector<Vec3> positions;
    std::vector<std::uint16_t> owners;
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        const auto y = static_cast<float>(joint + 1);
        scene.add_node({"joint" + std::to_string(joint), joint == 0 ? no_index : joint - 1, {Vector(0, 1, 0)}});
        instance.skin.push_back({joint, scene::to_matrix({Vector(0, -y, 0)})});
        positions.insert(positions.end(), {{-0.5f, y, 0}, {0.5f, y, 0}, {0, y + 1, 0}});
        owners.insert(owners.end(), 3, static_cast<std::uint16_t>(joint));
    }
    scene::Geometry& geometry = scene.geometries.emplace_back(triangles_of(positions));
    geometry.influences = 1;
    geometry.joints = owners;
    geometry.weights.assign(owners.size(), 1);
    scene.instances = {instance};
    return scene;
}

Quaternion turn(const Vector& axis, double radians) { return {std::cos(radians / 2), axis * std::sin(radians / 2)}; }

Baked baked(const scene::Scene& scene, const LoadOptions& options) {
    scene::Warnings warnings;
    ModelPtr model = bake::bake(scene, "model", options, warnings);
    return {model, warnings.list()};
}

std::string refusal(const scene::Scene& scene, const LoadOptions& options) {
    try {
        baked(scene, options);
    } catch (const scene::ImportError& error) {
        return error.what();
    }
    return "no error";
}

double pose_error(const scene::Scene& scene, const Model& model, std::uint32_t clip, double seconds) {
    const scene::Pose pose =
        clip < scene.takes.size() ? scene::evaluate(scene, scene.takes[clip], seconds) : scene::evaluate(scene);
    const detail::Sample sample{clip, static_cast<float>(seconds)};
    const detail::Recipe recipe{.base = {&sample, 1}};
    detail::AlignedVector<Mat3x4> palette(model.palette_stride());
    Mat3x4* const target = palette.data();
    detail::PoseScratch scratch;
    scratch.reserve(model.data().binding);
    detail::pose_palettes({&model.data().binding, {&recipe, 1}, {&target, 1}}, scratch);
    std::vector<float> morph_weights(model.morphs().size());
    detail::morph_weights(model.data(), recipe, morph_weights);

    bake::Box box;
    double worst = 0;
    const auto compare = [&](Vec3 got, const Vector& want) {
        const double gap = glm::length(widen(got) - want);
        worst = std::isfinite(gap) ? std::max(worst, gap) : HUGE_VAL;
    };
    for (std::uint32_t index = 0; index < model.meshes().size(); ++index) {
        const Mesh& mesh = model.meshes()[index];
        const std::vector<Vector> exact = scene::posed_vertices(scene, scene.instances[index], pose);
        std::vector<Vec3> got(mesh.positions.size());
        if (!skin(model, index, palette, {.positions = got}, {.morph_weights = morph_weights})) return HUGE_VAL;
        for (std::size_t vertex = 0; vertex < got.size(); ++vertex) {
            const Vector& want = exact[static_cast<std::size_t>(mesh.uv_sets[0][vertex].x)];
            compare(got[vertex], want);
            box.add(want);
        }
    }
    for (std::uint32_t joint = 0; joint < scene.nodes.size(); ++joint) {
        compare(position_of(detail::joint_matrix(model.data(), recipe, joint)), Vector(pose.worlds[joint][3]));
        if (model.meshes().empty()) box.add(Vector(pose.worlds[joint][3]));
    }
    return worst / box.diagonal();
}

std::size_t sparse_tracks(const Model& model, std::uint32_t clip) {
    const std::vector<detail::SparseTrack>& tracks = model.data().binding.set->clips[clip].sparse;
    return std::count_if(tracks.begin(), tracks.end(),
                         [](const detail::SparseTrack& track) { return track.channel != detail::Channel::morph; });
}

}  // namespace bunshin::test
