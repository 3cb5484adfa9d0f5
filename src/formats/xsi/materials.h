#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "formats/xsi/syntax.h"
#include "scene/scene.h"

namespace bunshin::xsi {

/// Adds each material to the scene once, when a mesh first uses it.
class Materials {
public:
    Materials(const std::deque<Block>& blocks, scene::Scene& scene, scene::Warnings& warnings);

    /// Both give an index into the scene's surfaces. A name that the file lacks gives `no_index`.
    std::uint32_t named(std::string_view name);
    std::uint32_t of(const Block& material);

private:
    void read_plain(const Block& block, scene::Surface& surface);
    void read_shaders(const Block& block, scene::Surface& surface);
    std::uint32_t image_at(std::string_view path);

    scene::Scene& scene_;
    scene::Warnings& warnings_;
    std::map<std::string_view, const Block*> materials_, image_blocks_;
    std::map<const Block*, std::uint32_t> surfaces_;
    std::map<std::string_view, std::uint32_t> images_;
};

bool is_material(const Block& block);

}  // namespace bunshin::xsi
