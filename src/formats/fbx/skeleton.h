#pragma once

// From the channels of Models to the motion of scene nodes.

#include <map>
#include <span>
#include <vector>

#include "formats/fbx/inheritance.h"
#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::fbx {

/// A Model. Parents come before their children.
struct Bone {
    std::uint32_t parent = no_index;
    Inherit inherit = Inherit::plain;
    Placement stored;
    std::uint32_t node = no_index, helper = no_index, unscaled = no_index;  ///< Its scene nodes.
    std::vector<std::uint32_t> dependants;  ///< The children whose mounts depend on its scale.
};

/// It outlives the file, as the rig that gives meaning to curves from other files.
class Skeleton final : public scene::Rig {
public:
    /// The channels of some bones during one take.
    using Changes = std::map<std::uint32_t, LocalChannels>;

    Skeleton(std::vector<Bone> bones, double metres);

    const Bone& bone(std::uint32_t index) const { return bones_[index]; }
    /// Leaves out the nodes that stay as they are stored. `source`, if given, is charged for the memory.
    std::vector<scene::NodeMotion> motions(const Changes& changes, scene::Source* source) const;
    std::vector<scene::NodeMotion> animate(std::span<const scene::NodeChannels> channels) const override;

private:
    std::vector<Bone> bones_;
    double metres_;
};

/// Sets the scales of `child` from its parent's placement.
void inherit_scale(Placement& child, Inherit inherit, const Placement& parent);

}  // namespace bunshin::fbx
