#pragma once

// Scenes made in code, and the comparison of a baked model with its scene.

#include <cstdint>
#include <string>
#include <vector>

#include "bunshin/load_options.h"
#include "scene/keys.h"
#include "scene/scene.h"

namespace bunshin::test {

struct SceneRecipe {
    std::uint32_t joints = 12;
    bool even_scales = false;    ///< Constant, from 0.01 to 100.
    bool mirrors = false;        ///< Constant.
    bool uneven_scales = false;  ///< Constant, with shear helpers.
    bool scaling = false;        ///< Animated and uneven.
    bool other_binds = false;    ///< A skin that was bound in another pose.
    bool morphs = false;
    bool dual_quaternions = false;
    bool steps = false;
    bool loose_keys = false;  ///< Off any grid, some of them on curves.
};

/// Joints with plain nodes among them, two skins, a rigid mesh, a static one and two takes.
scene::Scene random_scene(std::uint64_t seed, const SceneRecipe& recipe);

/// A chain of joints "joint0"... along +Y, one unit apart, each with a triangle of one skin.
scene::Scene chain_scene(std::uint32_t joints);

/// Every vertex gets its index as its u, by which the comparison finds it again.
scene::Geometry triangles_of(std::vector<Vec3> positions);

scene::Quaternion turn(const scene::Vector& axis, double radians);

template <class T>
scene::SignalPtr<T> keyed(std::vector<double> times, std::vector<T> values,
                          scene::Interpolation interpolation = scene::Interpolation::linear) {
    return scene::make_signal(scene::Keys<T>{interpolation, std::move(times), std::move(values)});
}

struct Baked {
    ModelPtr model;
    std::vector<std::string> warnings;
};
Baked baked(const scene::Scene& scene, const LoadOptions& options = {});
/// The message of the ImportError that baking throws, or "no error".
std::string refusal(const scene::Scene& scene, const LoadOptions& options = {});

/// The farthest that the pose and skinning kernels put a vertex or joint from where the exact evaluator does, as a
/// share of the pose's diagonal. The clip after the last is the stored pose.
double pose_error(const scene::Scene& scene, const Model& model, std::uint32_t clip, double seconds);

/// The sparse tracks of a clip's bones.
std::size_t sparse_tracks(const Model& model, std::uint32_t clip);

}  // namespace bunshin::test
