// Constraints are solved with the scalar joint queries and handed to the kernels as edits of single bones. So a clone
// that has some stays in its batch, and its sockets and its palette agree.

#include "world/constraints.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/trig.h"
#include "pose/chain.h"
#include "pose/query.h"
#include "world/placement.h"

namespace bunshin::detail {
namespace {

/// A bone as the recipe has it so far.
struct Posed {
    std::uint32_t bone = 0;
    Transform local{};
    Mat3x4 parent{};

    Vec3 position() const { return transform_point(parent, local.position); }
    Mat3x4 matrix() const { return parent * to_matrix(local); }

    /// The local rotation after a further turn that is given in model space.
    Quat turned(Quat turn) const {
        const Vec3 axis{turn.x, turn.y, turn.z};
        const float size = determinant(parent) < 0 ? -length(axis) : length(axis);
        const Vec3 inside = normalize(transform_vector(inverse(parent), axis)) * size;
        return normalize(Quat{inside.x, inside.y, inside.z, turn.w} * local.rotation);
    }
};

class Editor {
public:
    Editor(const ModelData& model, Recipe& recipe, EditList& edits)
        : model_(model), recipe_(recipe), edits_(edits), chains_(model.binding, recipe) {
        edits_.clear();
    }

    const JointPlacement& placement(std::uint32_t joint) const { return model_.placements[joint]; }
    const Transform& rest(std::uint32_t bone) const { return model_.binding.rig->bones[bone].rest; }
    Transform local(std::uint32_t bone) const { return bone_local(model_.binding, recipe_, bone); }
    std::uint32_t parent(std::uint32_t bone) const { return model_.binding.rig->bones[bone].parent; }
    Posed posed(std::uint32_t bone) { return {bone, local(bone), chains_.bone(parent(bone))}; }
    /// The same for a bone below `above`, without evaluating their common chain again.
    Posed posed(std::uint32_t bone, const Posed& above) {
        if (bone == above.bone) return above;
        return parent(bone) == above.bone ? Posed{bone, local(bone), above.matrix()} : posed(bone);
    }

    void set_rotation(std::uint32_t bone, Quat rotation) {
        BoneEdit& edit = edit_of(bone);
        edit.sets_rotation = true;
        edit.local.rotation = rotation;
    }
    void set_position(std::uint32_t bone, Vec3 position) {
        BoneEdit& edit = edit_of(bone);
        edit.sets_translation = true;
        edit.local.position = position;
    }
    void set_scale(std::uint32_t bone, Vec3 scale) {
        BoneEdit& edit = edit_of(bone);
        edit.sets_scale = true;
        edit.local.scale = scale;
    }

private:
    BoneEdit& edit_of(std::uint32_t bone) {
        chains_.forget(bone);
        BoneEdit* place =
            std::find_if(edits_.begin(), edits_.end(), [&](const BoneEdit& edit) { return edit.bone >= bone; });
        if (place == edits_.end() || place->bone != bone) {
            edits_.emplace_back().bone = bone;
            std::rotate(place, edits_.end() - 1, edits_.end());
            recipe_.edits = edits_;
        }
        return *place;
    }

    const ModelData& model_;
    Recipe& recipe_;
    EditList& edits_;
    Chains chains_;
};

float angle_between(Vec3 a, Vec3 b) { return arc_tan2(length(cross(a, b)), dot(a, b)); }

/// At right angles to both or, if they are in line, to `a`.
Vec3 normal_of(Vec3 a, Vec3 b) {
    a = normalize(a);
    const Vec3 normal = cross(a, normalize(b));
    return length(normal) > 1e-6f ? normal : cross(a, std::abs(a.x) < 0.7f ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
}

/// The shortest turn from one direction towards another.
Quat turn_towards(Vec3 from, Vec3 to, float most = pi) {
    return axis_angle(normal_of(from, to), std::min(angle_between(from, to), most));
}

/// Keeps the root's place on the ground, and its heading, where the clips start them.
void hold_root(const RootRules& rules, std::span<const Sample> samples, Editor& editor) {
    if (rules.only_travels) {
        editor.set_position(rules.bone, editor.rest(rules.bone).position);
        editor.set_rotation(rules.bone, editor.rest(rules.bone).rotation);
        return;
    }
    StrideBlend blend;
    for (const Sample& sample : samples) blend.add(rules.paths[sample.clip].start, sample.weight);
    const Transform start = rules.to_transform(blend.result());
    const Posed root = editor.posed(rules.bone);
    const Transform& local = root.local;
    if (editor.parent(rules.bone) == no_index && local.scale.x > 0 && local.scale.y > 0 && local.scale.z > 0) {
        const Transform ground = rules.to_transform(rules.ground(local));  // already in model space
        editor.set_position(rules.bone, local.position + (start.position - ground.position));
        if (rules.turn) editor.set_rotation(rules.bone, start.rotation * conjugate(ground.rotation) * local.rotation);
        return;
    }
    const Transform ground = rules.to_transform(rules.ground(to_transform(root.matrix())));
    const Vec3 back = transform_vector(inverse(root.parent), start.position - ground.position);
    editor.set_position(rules.bone, local.position + back);
    if (rules.turn) editor.set_rotation(rules.bone, root.turned(start.rotation * conjugate(ground.rotation)));
}

void set_pose(const Constraint& pose, Editor& editor) {
    const JointPlacement& placement = editor.placement(pose.joint);
    const std::uint32_t bone = placement.bone;
    const Transform want = to_bone_local(placement, {pose.point, pose.rotation, pose.vector});
    const Transform now = pose.weight < 1 ? editor.local(bone) : want;
    if (pose.flags & Constraint::has_position)
        editor.set_position(bone, lerp(now.position, want.position, pose.weight));
    if (pose.flags & Constraint::has_rotation)
        editor.set_rotation(bone, nlerp(now.rotation, want.rotation, pose.weight));
    if (pose.flags & Constraint::has_scale) editor.set_scale(bone, lerp(now.scale, want.scale, pose.weight));
}

void aim(const Constraint& aim, Vec3 target, Editor& editor) {
    const Posed joint = editor.posed(editor.placement(aim.joint).bone);
    const Quat turn =
        turn_towards(transform_vector(joint.matrix(), aim.vector), target - joint.position(), aim.max_angle);
    editor.set_rotation(joint.bone, nlerp(joint.local.rotation, joint.turned(turn), aim.weight));
}

/// Bends the middle joint until the limb is as long as the way to the target, swings the limb onto that line, and rolls
/// it about the line towards the pole.
void reach(const Constraint& reach, Vec3 target, const std::optional<Vec3>& pole, Editor& editor) {
    const Posed upper = editor.posed(editor.placement(reach.upper).bone);
    const Posed middle = editor.posed(editor.placement(reach.middle).bone, upper);
    const JointPlacement& end = editor.placement(reach.joint);
    const Vec3 tip = transform_point(editor.posed(end.bone, middle).matrix(), position_of(end.offset));
    const Vec3 top = upper.position();
    const Vec3 thigh = middle.position() - top, shin = tip - middle.position();
    const Vec3 way = target - top;
    const float product = 2 * length(thigh) * length(shin);
    if (!(product > 0)) return;

    const float bent = arc_cos((dot(way, way) - dot(thigh, thigh) - dot(shin, shin)) / product);
    const Quat bend = axis_angle(normal_of(thigh, shin), bent - angle_between(thigh, shin));
    Quat swing = turn_towards(thigh + rotate(bend, shin), way);
    if (pole) {
        const Vec3 line = normalize(way);
        const Vec3 from = cross(line, rotate(swing, thigh)), to = cross(line, *pole - top);
        // A straight limb has no side to turn to the pole.
        if (length(from) > 1e-4f * length(thigh)) {
            swing = axis_angle(line, arc_tan2(dot(cross(from, to), line), dot(from, to))) * swing;
        }
    }
    editor.set_rotation(middle.bone, nlerp(middle.local.rotation, middle.turned(bend), reach.weight));
    editor.set_rotation(upper.bone, nlerp(upper.local.rotation, upper.turned(swing), reach.weight));
}

}  // namespace

void constrain(const CloneView& clone, float fraction, Recipe& recipe, EditList& edits) {
    Editor editor(clone.model(), recipe, edits);
    if (clone.rules->root && static_cast<RootMotion>(clone.root().mode) != RootMotion::in_pose) {
        hold_root(*clone.rules->root, recipe.base, editor);
    }
    std::optional<Mat3x4> from_world;
    for (const Constraint& constraint : clone.state->constraints.list(clone.header().constraints)) {
        const auto in_model = [&](Vec3 point) {
            if (!(constraint.flags & Constraint::in_world)) return point;
            if (!from_world) from_world = inverse(world_matrix(clone, fraction));
            return transform_point(*from_world, point);
        };
        if (constraint.weight == 0) continue;
        if (constraint.kind == Constraint::pose) {
            set_pose(constraint, editor);
        } else if (constraint.kind == Constraint::aim) {
            aim(constraint, in_model(constraint.point), editor);
        } else {
            const bool has_pole = constraint.flags & Constraint::has_pole;
            reach(constraint, in_model(constraint.point),
                  has_pole ? std::optional(in_model(constraint.vector)) : std::nullopt, editor);
        }
    }
}

}  // namespace bunshin::detail
