#pragma once

// The parts of the writer, and what they share.

#include <string>
#include <vector>

#include "formats/x/names.h"
#include "formats/x/output.h"
#include "scene/evaluate.h"
#include "scene/source.h"

namespace bunshin::x {

struct Writing {
    const scene::Scene& scene;
    scene::Warnings& warnings;
    scene::Pose stored_pose = scene::evaluate(scene);
    Output out{};
    NameTable names{};
    std::vector<std::string> frame_names{};     ///< For each node.
    std::vector<std::string> material_names{};  ///< For each surface.
};

/// `material` as an object named `name`, with the image at `texture` unless that is empty.
void write_material(Output& out, std::string_view name, const Material& material, std::string_view texture);
void write_mesh(Writing& writing, const scene::Instance& instance);
void write_animations(Writing& writing);

}  // namespace bunshin::x
