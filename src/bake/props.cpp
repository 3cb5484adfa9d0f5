#include "bake/props.h"

#include <algorithm>

namespace bunshin::bake {

std::vector<std::uint32_t> nodes_named(const scene::Scene& scene, std::string_view name, std::string_view option) {
    std::vector<std::uint32_t> found;
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].name == name) found.push_back(node);
    }
    if (!found.empty()) return found;
    std::vector<std::string_view> names;
    names.reserve(scene.nodes.size());
    for (const scene::Node& node : scene.nodes) names.emplace_back(node.name);
    const Error error = detail::unknown_name("joint", name, "the model", names);
    throw scene::ImportError(detail::concat(option, ": ", error.message), error.code);
}

std::vector<double> prop_reaches(const Job& job, const Gauge& gauge) {
    std::vector<double> reaches(job.scene.nodes.size());
    for (const Prop& prop : job.options.bake.props) {
        for (const std::uint32_t node : nodes_named(job.scene, prop.joint, "props")) {
            const Matrix& world = gauge.rest_worlds()[node];
            const double shortest =
                std::min({glm::length(Vector(world[0])), glm::length(Vector(world[1])), glm::length(Vector(world[2]))});
            // A joint that the stored pose collapses gives no unit, so it counts in metres.
            reaches[node] = std::max(reaches[node], prop.metres / (shortest > 1e-9 ? shortest : 1));
        }
    }
    return reaches;
}

}  // namespace bunshin::bake
