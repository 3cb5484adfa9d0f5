#include "pose/recipe.h"

#include <algorithm>
#include <utility>

namespace bunshin::detail {

Mask make_mask(const Binding& binding, std::vector<float> bones, std::vector<float> morphs) {
    Mask mask{std::move(bones), std::move(morphs)};
    mask.bones.resize(binding.set->lanes.size());
    mask.rotation_lanes.resize(std::size_t{binding.set->rotation_blocks.total()} * block_lanes, -1);
    mask.scalar_lanes.resize(std::size_t{binding.set->scalar_blocks.total()} * block_lanes, -1);
    for (std::size_t bone = 0; bone < mask.bones.size(); ++bone) {
        const BoneLanes& lanes = binding.set->lanes[bone];
        if (lanes.rotation != no_index) mask.rotation_lanes[lanes.rotation] = mask.bones[bone];
        for (const std::uint32_t lane : {lanes.translation, lanes.scale}) {
            if (lane != no_index) std::fill_n(&mask.scalar_lanes[lane], 3, mask.bones[bone]);
        }
    }
    // A spare lane goes with the one before it, so that it keeps no vector from being all 0 or all 1.
    for (AlignedVector<float>* lanes : {&mask.rotation_lanes, &mask.scalar_lanes}) {
        float before = 0;
        for (float& share : *lanes) before = share = share < 0 ? before : share;
    }
    mask.sharp = std::ranges::all_of(mask.bones, [](float share) { return share == 0 || share == 1; });
    return mask;
}

}  // namespace bunshin::detail
