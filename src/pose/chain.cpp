#include "pose/chain.h"

#include <new>

#include "base/inline_math.h"
#include "pose/query.h"

namespace bunshin::detail {

Chains::Chains(const Binding& binding, const Recipe& recipe, const Mat3x4& world) : Chains(binding, recipe) {
    top_ = world;
    placed_ = true;
    if (!recipe.layers.empty() || !recipe.edits.empty() || recipe.inertia != nullptr || recipe.base.size() > 4) return;
    for (const Sample& sample : recipe.base) locate(*binding.set, sample, shortcut_.emplace_back());
}

Mat3x4 Chains::under(const Mat3x4& parent, std::uint32_t bone) const {
    if (!shortcut_.empty()) return compose_blend(*binding_, shortcut_, bone, parent);
    const Mat3x4 local = inlined::to_matrix(bone_local(*binding_, *recipe_, bone));
    return &parent == &top_ && !placed_ ? local : inlined::multiply(parent, local);
}

const Mat3x4& Chains::evaluate(std::uint32_t bone) {
    const std::vector<Bone>& bones = binding_->rig->bones;
    std::array<std::uint32_t, 64> chain;  // a longer one recurses
    std::size_t size = 0;
    for (; bone != no_index && !remembers(bone) && size < chain.size(); bone = bones[bone].parent) chain[size++] = bone;
    const Mat3x4* parent = &this->bone(bone);
    while (size > 0) {
        const std::uint32_t next = chain[--size], slot = next % slots;
        Mat3x4* place = matrices_ + slot;
        if (place == parent) {
            *place = under(Mat3x4(*parent), next);
        } else {
            parent = new (place) Mat3x4(under(*parent, next));  // in place: a copy would stall
        }
        bones_[slot] = next;
    }
    return *parent;
}

void Chains::all(std::span<Mat3x4> out) const {
    const std::vector<Bone>& bones = binding_->rig->bones;
    for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
        out[bone] = under(bones[bone].parent == no_index ? top_ : out[bones[bone].parent], bone);
    }
}

void Chains::forget(std::uint32_t bone) {
    // Parents come first, so this takes in all that lies below it.
    for (std::uint32_t& each : bones_) each = each < bone ? each : no_index;
}

}  // namespace bunshin::detail
