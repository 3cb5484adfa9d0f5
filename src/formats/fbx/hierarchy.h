#pragma once

#include <span>
#include <vector>

#include "formats/fbx/skeleton.h"
#include "formats/fbx/takes.h"

namespace bunshin::fbx {

/// Models as scene nodes.
class Hierarchy {
public:
    /// Adds a node for each Model to the scene, with the helpers that the takes call for, and sets its rig.
    Hierarchy(File& file, std::span<const StoredTake> takes, scene::Scene& scene);

    /// Parents first.
    std::span<const Object* const> models() const { return models_; }
    std::uint32_t node_of(const Object& model) const { return skeleton_->bone(bone_of_[model.index]).node; }
    bool is_visible(const Object& model) const { return showing_[bone_of_[model.index]].visible; }
    std::vector<scene::NodeMotion> motions(const StoredTake& take) const;
    /// Adds the motion of a Model's visibility to the take, unless it changes nothing.
    void key_visibility(const PropertyMotion& motion, scene::Scene& scene, scene::Take& take) const;

private:
    std::vector<Bone> read_bones();
    void read_visibility(const std::vector<Bone>& bones);
    void add_nodes(std::vector<Bone>& bones, scene::Scene& scene) const;

    File& file_;
    std::vector<const Object*> models_;
    std::vector<std::uint32_t> bone_of_;  ///< For each object.
    struct Showing {
        bool visible = true;   ///< With its ancestors.
        bool by_value = true;  ///< By its Visibility alone.
        bool allowed = true;   ///< By whatever else of its own can hide it.
        bool inherits = true;
    };
    std::vector<Showing> showing_;
    std::shared_ptr<const Skeleton> skeleton_;
};

}  // namespace bunshin::fbx
