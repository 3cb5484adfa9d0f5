#pragma once

// The hierarchy of Frames (1.x) or SI_Models (later), with each node's stored transform and base pose.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xsi/syntax.h"
#include "scene/authored.h"

namespace bunshin::xsi {

/// The size of each of the file's units, in metres, radians and seconds.
struct Units {
    double length = 1;
    double angle = scene::radians_per_degree;
    double time = 1.0 / 30;
    double frame_rate = 30;
};

Units read_units(const Block& file, scene::Source& source);

struct Model {
    const Block* block = nullptr;
    std::uint32_t parent = no_index;
    std::uint32_t end = 0;  ///< Its descendants are the models that follow it, up to this one.
    scene::AuthoredTransform transform;
    bool scales_by_axis = false;  ///< Softimage's hierarchical scaling, under which a parent's scale never shears.
    scene::Matrix base_world{1};
    scene::AuthoredNode place;  ///< Set once the node is in the scene.
};

class Models {
public:
    Models(const Block& file, const Units& units, scene::Source& source);

    std::vector<Model> list;  ///< Depth first.

    /// By name, with or without its prefix or its model's name. Of several, the first inside `scope` is preferred.
    std::optional<std::uint32_t> find(std::string_view name, std::uint32_t scope = no_index) const;

private:
    std::map<std::string_view, std::vector<std::uint32_t>> by_name_, by_bare_name_, by_object_name_;
};

}  // namespace bunshin::xsi
