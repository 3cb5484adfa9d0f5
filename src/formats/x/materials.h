#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "formats/x/document.h"
#include "scene/scene.h"

namespace bunshin::x {

/// Adds each Material to the scene once, however many meshes refer to it, and likewise each image.
class MaterialReader {
public:
    MaterialReader(const Document& document, scene::Scene& scene) : document_(document), scene_(scene) {}

    /// An index into Scene::surfaces.
    std::uint32_t surface(const Record& material);

private:
    std::uint32_t image(std::string_view spelling);
    void read_effect(const Record& effect, scene::Surface& surface);

    const Document& document_;
    scene::Scene& scene_;
    std::unordered_map<const Record*, std::uint32_t> surfaces_;
    std::unordered_map<std::string, std::uint32_t> images_;
};

}  // namespace bunshin::x
