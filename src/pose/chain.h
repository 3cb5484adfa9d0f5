#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/fixed_list.h"
#include "model/model_data.h"
#include "pose/cursor.h"

namespace bunshin::detail {

/// The one walk up a joint's chain, in plain scalar code with the same bits everywhere. It evaluates only the bones
/// that it is asked about and those above them, and remembers them. It allocates nothing.
class Chains {
public:
    /// Matrices come out in model space. It points at the recipe, and sees edits to it after `forget`.
    Chains(const Binding& binding, const Recipe& recipe) : binding_(&binding), recipe_(&recipe) {
        bones_.fill(no_index);
    }

    /// As hits have it: every chain starts from `world`, and a plain blend takes a shortcut. Both change the last bits.
    Chains(const Binding& binding, const Recipe& recipe, const Mat3x4& world);

    /// `no_index` gives where the chains start. The result lasts until the next call.
    const Mat3x4& bone(std::uint32_t bone) {
        return bone == no_index ? top_ : remembers(bone) ? matrices_[bone % slots] : evaluate(bone);
    }
    Mat3x4 joint(const JointPlacement& placement) { return bone(placement.bone) * placement.offset; }
    /// Every bone's, in one pass.
    void all(std::span<Mat3x4> out) const;

    /// After an edit of that bone.
    void forget(std::uint32_t bone);

private:
    /// Bones that share a slot evict each other, which costs only time.
    static constexpr std::uint32_t slots = 128;

    bool remembers(std::uint32_t bone) const { return bones_[bone % slots] == bone; }
    const Mat3x4& evaluate(std::uint32_t bone);
    Mat3x4 under(const Mat3x4& parent, std::uint32_t bone) const;

    const Binding* binding_;
    const Recipe* recipe_;
    Mat3x4 top_;
    bool placed_ = false;
    FixedList<Cursor, 4> shortcut_;  ///< The located blend, where that applies.
    std::array<std::uint32_t, slots> bones_;
    union {
        Mat3x4 matrices_[slots];
    };
};

inline Mat3x4 bone_matrix(const Binding& binding, const Recipe& recipe, std::uint32_t bone) {
    return Chains(binding, recipe).bone(bone);
}

inline Mat3x4 joint_matrix(const ModelData& model, const Recipe& recipe, std::uint32_t joint) {
    return Chains(model.binding, recipe).joint(model.placements[joint]);
}

}  // namespace bunshin::detail
