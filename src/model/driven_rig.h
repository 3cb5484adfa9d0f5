#pragma once

// A model's bones made anew, so that sets of clips can drive them with the very keys that they give every other model.
//
// The baker turns each bone's axes and folds joints that never move. Here a bone has its joint's own axes, less any
// even scale, and hangs in the axes that the set has above that joint. Only translations then differ between models.

#include "model/pairing.h"

namespace bunshin::detail {

struct DrivenRig {
    Skeleton skeleton;
    std::vector<JointPlacement> placements;
    /// For each driver: its bone, or `no_index` if the model has neither it nor a joint below it; and where that bone's
    /// parent is from the driver's parent, which is 0 unless the model has a bone of its own between them.
    std::vector<std::uint32_t> driver_bones;
    std::vector<Vec3> driver_shifts;
};

/// `meshes` are a copy of the model's, and get the new palette's entries.
Result<DrivenRig> make_driven_rig(const ModelData& model, const Pairing& pairing, std::span<Mesh> meshes);

/// One of the model's clips, moved from its bones to those.
ClipTracks on_driven_rig(const ModelData& model, const DrivenRig& rig, const ClipTracks& clip);

}  // namespace bunshin::detail
