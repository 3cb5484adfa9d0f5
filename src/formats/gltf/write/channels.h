#pragma once

// A take as glTF's animation channels.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace bunshin::gltf {

/// From its node. It is written as a KHR_animation_pointer.
inline constexpr std::string_view visibility_path = "extensions/KHR_node_visibility/visible";

struct Channel {
    std::uint32_t node = 0;
    std::string_view path;
    bool stepped = false;       ///< Otherwise linear.
    std::vector<float> times;   ///< Strictly rising.
    std::vector<float> values;  ///< The same number for each key.

    std::size_t width() const { return values.size() / times.size(); }
};

/// The diagonal around the stored pose's vertices or, with none, its nodes.
double size_of(const scene::Scene& scene);

/// For a reshaped scene of this size; `tolerance` is a share of it. There is always a channel that lasts the whole
/// take.
std::vector<Channel> make_channels(const scene::Scene& scene, const scene::Take& take, double size, double tolerance);

}  // namespace bunshin::gltf
