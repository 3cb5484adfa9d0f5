#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "bunshin/load_options.h"
#include "scene/evaluate.h"
#include "support/expect.h"
#include "support/gltf_file.h"

namespace bunshin::test {

/// One node that shows accessor 0 as a mesh.
inline const std::string one_mesh = R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])";

scene::Scene read_gltf(std::string_view file, std::vector<std::string>* warnings = nullptr);

/// Whether the Library refuses the file with this in its message.
testing::AssertionResult refused(std::string_view file, std::string_view part_of_message, const Limits& limits = {});

/// Where an instance's vertices are at a moment of the first take or, if there is none, in the stored pose.
std::vector<Vec3> vertices_at(const scene::Scene& scene, double seconds = 0, std::size_t instance = 0);

testing::AssertionResult all_near(const std::vector<Vec3>& got, const std::vector<Vec3>& want, float tolerance = 1e-6f);

/// A two-joint arm that bends, with a morph, a sparse accessor and a texture: a file with a bit of everything.
struct Sample {
    GltfFile file;
    std::string body;
};
Sample bending_arm();

}  // namespace bunshin::test
