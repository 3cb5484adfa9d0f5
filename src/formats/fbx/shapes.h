#pragma once

#include <map>
#include <utility>
#include <vector>

#include "formats/fbx/takes.h"
#include "scene/polygons.h"

namespace bunshin::fbx {

/// Blend shapes as the scene's morphs.
class Shapes {
public:
    Shapes(File& file, scene::Scene& scene) : file_(file), scene_(scene) {}

    /// Adds to `mesh` the shapes that deform `owner`, and returns the morphs that they refer to.
    std::vector<std::uint32_t> read(const Object& owner, scene::PolygonMesh& mesh);
    /// Adds the motion to the take, unless it holds the stored weight. False if the property is no morph's weight.
    bool animate(const PropertyMotion& motion, scene::Take& take) const;

private:
    std::uint32_t morph_for(const Object& object, std::string_view property, std::string name, double percent);
    std::vector<MorphTarget> read_channel(const Object& channel, std::size_t points) const;

    File& file_;
    scene::Scene& scene_;
    /// The morph whose weight each property of an object is.
    std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> morphs_;
};

}  // namespace bunshin::fbx
