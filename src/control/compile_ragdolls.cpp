#include <algorithm>

#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

constexpr std::size_t max_ragdolls = 64;

std::vector<std::uint32_t> ragdoll_joints(Compiler& c, const RagdollDef& def, const std::string& path) {
    std::vector<std::uint32_t> joints;
    for (std::uint32_t joint = 0; def.joints.empty() && joint < c.model.joints.size(); ++joint) {
        if (c.model.placements[joint].movable) joints.push_back(joint);
    }
    for (std::size_t i = 0; i < def.joints.size() && !c.failed(); ++i) {
        const std::uint32_t joint = c.at(element(path, "joints", i)).movable_joint(c.model, def.joints[i]);
        if (std::ranges::find(joints, joint) != joints.end())
            c.fail(concat("joint ", quote(def.joints[i]), " is listed twice"));
        joints.push_back(joint);
    }
    if (joints.empty()) c.at(path).fail("a ragdoll needs a joint that can move");
    return joints;
}

/// `shares` are by bone, or empty.
void plan_steps(const ModelData& model, bool positions, std::span<const float> shares, RagdollPlan& plan) {
    const std::vector<Bone>& bones = model.binding.rig->bones;
    std::vector<std::uint32_t> body_of(bones.size(), no_index), step_of(bones.size(), no_index);
    std::vector<bool> needed(bones.size());
    for (std::uint32_t body = 0; body < plan.joints.size(); ++body) {
        std::uint32_t bone = model.placements[plan.joints[body]].bone;
        for (body_of[bone] = body; bone != no_index && !needed[bone]; bone = bones[bone].parent) needed[bone] = true;
    }
    struct Stored {
        Quat rotation{};
        Vec3 signs{1, 1, 1};
        bool below_a_body = false;
    };
    std::vector<Stored> stored;
    const std::vector<Mat3x4> matrices = rest_matrices(*model.binding.rig);
    for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
        if (!needed[bone]) continue;
        const std::uint32_t parent = bones[bone].parent;
        const Transform& rest = bones[bone].rest;
        RagdollStep step{
            .bone = bone, .parent = parent != no_index ? step_of[parent] : no_index, .body = body_of[bone]};
        const Stored above = parent != no_index ? stored[step.parent] : Stored{};
        const auto sign = [&](float Vec3::*axis) {
            return rest.scale.*axis < 0 ? -(above.signs.*axis) : above.signs.*axis;
        };
        step.mirror = above.signs;
        stored.push_back({normalize(above.rotation * seen_through(rest.rotation, above.signs)),
                          {sign(&Vec3::x), sign(&Vec3::y), sign(&Vec3::z)},
                          above.below_a_body || step.body != no_index});
        if (step.body != no_index) {
            const Quat joint = to_transform(matrices[bone] * model.placements[plan.joints[step.body]].offset).rotation;
            step.to_bone = normalize(conjugate(joint) * stored.back().rotation);
            step.share = shares.empty() ? 1 : shares[bone];
            if (positions || !above.below_a_body) {
                step.position = static_cast<std::uint32_t>(plan.values());
                plan.placed.push_back(step.body);
            }
        }
        step_of[bone] = static_cast<std::uint32_t>(plan.steps.size());
        plan.steps.push_back(step);
    }
}

/// See InertiaLayout::apart.
OwnedVector<std::uint32_t> bones_apart(const ControllerData& rules) {
    const std::uint32_t root = rules.root ? rules.root->bone : no_index;
    OwnedVector<std::uint32_t> bones;
    if (rules.root && !rules.root->only_travels) bones.push_back(root);
    for (const RagdollPlan& plan : rules.ragdolls) {
        for (const RagdollStep& step : plan.steps) {
            const BoneLanes& lanes = rules.model->data().binding.set->lanes[step.bone];
            const bool lacks =
                lanes.rotation == no_index || (step.position != no_index && lanes.translation == no_index);
            if (step.body != no_index && (lacks || step.bone == root)) bones.push_back(step.bone);
        }
    }
    std::ranges::sort(bones);
    bones.erase(std::unique(bones.begin(), bones.end()), bones.end());
    return bones;
}

}  // namespace

void compile_ragdolls(Compiler& c) {
    if (c.def.ragdolls.size() > max_ragdolls)
        c.at("ragdolls")
            .fail({ErrorCode::limit_exceeded, concat("a controller has at most ", max_ragdolls, " ragdolls")});
    std::vector<bool> used(c.def.ragdolls.empty() ? 0 : c.model.bone_joints.size());
    for (std::size_t i = 0; i < c.def.ragdolls.size() && !c.failed(); ++i) {
        const RagdollDef& def = c.def.ragdolls[i];
        const std::string path = element("", "ragdolls", i);
        c.at(path + ".name").new_name("ragdoll", def.name, c.rules.ragdolls);
        RagdollPlan plan{def.name, ragdoll_joints(c, def, path)};
        const Mask mask = def.mask.empty() ? Mask{} : read_mask(c, def.mask, path);
        if (c.failed()) return;
        plan_steps(c.model, def.positions, mask.bones, plan);
        for (const RagdollStep& step : plan.steps) used[step.bone] = true;
        if (std::cmp_greater(std::count(used.begin(), used.end(), true), max_ragdoll_bones)) {
            c.at(path).fail(
                {ErrorCode::limit_exceeded, concat("a controller's ragdolls have at most ", max_ragdoll_bones,
                                                   " joints, counting those above them")});
        }
        c.rules.ragdoll_floats = std::max(c.rules.ragdoll_floats, 4 * plan.values());
        c.rules.ragdolls.push_back(std::move(plan));
    }
    if (!c.failed()) c.rules.inertia = lay_out_inertia(c.model, bones_apart(c.rules));
}

}  // namespace bunshin::detail
