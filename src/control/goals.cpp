#include "control/goals.h"

#include <algorithm>

#include "base/text.h"
#include "control/compiler.h"
#include "pose/chain.h"

namespace bunshin::detail {
namespace {

/// The movable joint that `ref` names, which must be above `below`, or else the parent of `below`.
std::uint32_t joint_above(Checks& checks, const ModelData& model, const Ref& ref, std::uint32_t below) {
    if (checks.failed()) return 0;
    const std::uint32_t parent = model.joints[below].parent;
    if (ref.empty() && parent == no_index) {
        checks.fail(
            concat("a limb needs two joints above its end, but ", quote(model.joints[below].name), " has no parent"));
    }
    const std::uint32_t joint = checks.movable_joint(model, ref.empty() ? Ref(parent) : ref);
    if (!checks.failed() && !is_below(model, below, joint)) {
        checks.fail(
            concat("joint ", quote(model.joints[joint].name), " is not above ", quote(model.joints[below].name)));
    }
    return joint;
}

/// In the space of the upper bone, how far the limb's end lies off the line of its upper part.
Vec3 swing_in(const ModelData& model, const LimbJoints& limb, const Sample& sample) {
    const Recipe recipe{.base = {&sample, 1}};
    Chains chains(model.binding, recipe);
    const Mat3x4 to_upper = inverse(chains.bone(model.placements[limb.upper].bone));
    const auto place = [&](std::uint32_t joint) {
        return position_of(to_upper * chains.joint(model.placements[joint]));
    };
    const Vec3 thigh = normalize(place(limb.middle)), shin = normalize(place(limb.end) - place(limb.middle));
    return shin - thigh * dot(shin, thigh);
}

void add_aim(Compiler& c, const GoalDef& def, const std::string& path, NamedGoal& goal,
             std::vector<GoalShape>& shapes) {
    const ModelData& model = c.model;
    goal.joint = c.at(path + ".joint").movable_joint(model, def.joint);
    const Vec3 forward =
        c.at(path + ".forward")
            .direction("forward direction", def.forward.value_or(direction_of(model.convention.front)));
    c.at(path + ".max_angle").number("largest angle", def.max_angle, 0);
    if (c.failed()) return;
    const JointPlacement& joint = model.placements[goal.joint];
    const Vec3 axis = normalize(transform_vector(c.rules.inverse_rest[joint.bone], forward));
    const auto add = [&](std::uint32_t bone, float share, float max_angle) {
        shapes.push_back({.kind = GoalShape::aim,
                          .bone = bone,
                          .joint = &joint,
                          .axis = axis,
                          .share = share,
                          .max_angle = max_angle});
    };
    for (std::size_t i = 0; i < def.spread.size(); ++i) {
        const AimShare& part = def.spread[i];
        const std::uint32_t above = joint_above(c.at(element(path, "spread", i)), model, part.joint, goal.joint);
        c.number("share", part.share, 0, 1);
        c.number("largest angle", part.max_angle, 0);
        if (!c.failed()) add(model.placements[above].bone, part.share, part.max_angle);
    }
    add(joint.bone, 1, def.max_angle);
}

void add_goal(Compiler& c, const GoalDef& def, const std::string& path) {
    const ModelData& model = c.model;
    GoalList& list = def.simulated ? c.rules.simulated : c.rules.shown;
    NamedGoal goal{def.name, def.kind, def.simulated, 0, list.values++};
    c.at(path + ".name").new_name("goal", def.name, c.rules.goals);
    if (def.kind != GoalKind::reach && !(def.middle.empty() && def.upper.empty())) {
        c.at(path).fail("only a reach has a middle and an upper joint");
    }
    if (def.kind != GoalKind::aim && (def.forward || !def.spread.empty() || def.max_angle != GoalDef{}.max_angle)) {
        c.at(path).fail("only an aim has a forward direction, a largest angle and a spread");
    }
    std::vector<GoalShape> shapes;
    if (def.kind == GoalKind::aim) {
        add_aim(c, def, path, goal, shapes);
    } else if (def.kind == GoalKind::reach) {
        const LimbJoints limb =
            find_limb(c.at(path + ".joint"), model, def.joint, if_named(def.middle), if_named(def.upper));
        goal.joint = limb.end;
        if (!c.failed()) shapes.push_back(hinged_reach(model, limb));
    } else {
        goal.joint = c.at(path + ".joint").movable_joint(model, def.joint);
        if (!c.failed())
            shapes.push_back({.bone = model.placements[goal.joint].bone, .joint = &model.placements[goal.joint]});
    }
    for (GoalShape& shape : shapes) {
        shape.in_world = def.kind != GoalKind::joint && def.space == Space::world;
        list.in_world |= shape.in_world;
        list.steps.push_back({shape, goal.value});
    }
    c.rules.goals.push_back(std::move(goal));
}

}  // namespace

bool is_below(const ModelData& model, std::uint32_t joint, std::uint32_t above) {
    do {
        joint = model.joints[joint].parent;
    } while (joint != no_index && joint != above);
    return joint != no_index;
}

LimbJoints find_limb(Checks& checks, const ModelData& model, const Ref& end, const Ref& middle, const Ref& upper) {
    LimbJoints limb;
    limb.end = checks.find("joint", end, model.name, model.joints);
    limb.middle = joint_above(checks, model, middle, limb.end);
    limb.upper = joint_above(checks, model, upper, limb.middle);
    return limb;
}

GoalShape hinged_reach(const ModelData& model, const LimbJoints& limb) {
    constexpr int samples_a_clip = 8;
    const PackedSet& set = *model.binding.set;
    Vec3 sum;
    for (std::uint32_t clip = 0; clip < set.clips.size(); ++clip) {
        for (int i = 0; i < samples_a_clip; ++i) {
            sum = sum +
                  swing_in(model, limb, {clip, set.clips[clip].duration * static_cast<float>(i) / samples_a_clip, 1});
        }
    }
    const std::uint32_t upper = model.placements[limb.upper].bone;
    if (!(length(sum) > least_bend)) {
        // Nothing bends it. A limb that points down is taken for a leg, whose end goes back; an arm's goes forward.
        const Sample rest{set.rest_clip(), 0, 1};
        const Mat3x4 top = bone_matrix(model.binding, {.base = {&rest, 1}}, upper);
        const Vec3 along =
            normalize(position_of(joint_matrix(model, {.base = {&rest, 1}}, limb.end)) - position_of(top));
        const Vec3 up = direction_of(model.convention.up), front = direction_of(model.convention.front);
        const Vec3 towards = std::abs(dot(along, front)) > 0.9f ? up : dot(along, up) < -0.9f ? -front : front;
        sum = transform_vector(inverse(top), towards);
    }
    return {.kind = GoalShape::reach,
            .bone = upper,
            .middle = model.placements[limb.middle].bone,
            .joint = &model.placements[limb.end],
            .axis = normalize(sum)};
}

Vec3 direction_of(Axis axis) {
    const auto index = static_cast<int>(axis);
    const auto along = [&](int wanted) { return index / 2 != wanted ? 0.0f : index % 2 == 0 ? 1.0f : -1.0f; };
    return {along(0), along(1), along(2)};
}

void compile_goals(Compiler& c) {
    const Sample rest{c.model.binding.set->rest_clip(), 0, 1};
    OwnedVector<Mat3x4>& inverse_rest = c.rules.inverse_rest;
    inverse_rest.resize(c.model.binding.rig->bones.size());
    Chains(c.model.binding, {.base = {&rest, 1}}).all(inverse_rest);
    for (Mat3x4& matrix : inverse_rest) matrix = inverse(matrix);

    if (c.def.feet) compile_feet(c);
    std::size_t count = 0;
    for (std::size_t i = 0; i < c.def.goals.size() && !c.failed(); ++i) {
        const std::string path = element("", "goals", i);
        if ((count += 1 + c.def.goals[i].spread.size()) <= max_goals) {
            add_goal(c, c.def.goals[i], path);
        } else {
            c.at(path).fail({ErrorCode::limit_exceeded, concat("a controller has at most ", max_goals,
                                                               " goals, with the joints that aims are spread over")});
        }
    }
}

}  // namespace bunshin::detail
