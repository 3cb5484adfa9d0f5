#include "model/check_character.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/finite.h"
#include "base/model_parts.h"
#include "base/text.h"

namespace bunshin::detail {
namespace {

/// Small enough that the sums which expressions make stay within what a World takes.
constexpr float largest_setting = 1e6f;

bool in_range(float value, float least = -largest_setting, float most = largest_setting) {
    return value >= least && value <= most;
}
bool in_range(Vec3 v) { return in_range(v.x) && in_range(v.y) && in_range(v.z); }
bool is_unit(Vec3 v) { return std::abs(length(v) - 1) < 0.01f; }

bool is_sound(const SpringSettings& settings) {
    return in_range(settings.stiffness, 0) && in_range(settings.drag, 0, 1) && in_range(settings.gravity, 0) &&
           in_range(settings.wind) && in_range(settings.radius, 0, HUGE_VALF) && std::isfinite(settings.radius) &&
           in_range(settings.max_angle, 0, 3.1415927f) && is_unit(settings.gravity_direction.value_or(Vec3{0, 1, 0}));
}

bool is_joint_or_none(const ModelData& model, const std::string& reference) {
    return reference.empty() || referenced_joint(reference) < model.joints.size();
}

const char* chain_fault(const ModelData& model, const SpringDef& chain, std::vector<bool>& taken) {
    std::uint32_t above = no_index;
    for (const std::string& reference : chain.joints) {
        const std::uint32_t joint = referenced_joint(reference);
        if (joint >= model.joints.size()) return "one of its joints does not exist";
        if (taken[joint]) return "one of its joints is in a chain already";
        taken[joint] = true;
        std::uint32_t ancestor = joint;
        while (above != no_index && ancestor != no_index && ancestor > above) ancestor = model.joints[ancestor].parent;
        if (above != no_index && ancestor != above) return "one of its joints is not below the one before";
        above = joint;
    }
    if (chain.joints.empty() || !is_joint_or_none(model, chain.center)) return "one of its joints does not exist";
    if (chain.settings.size() > 1 && chain.settings.size() != chain.joints.size())
        return "its settings do not match its joints";
    const bool sound = std::ranges::all_of(chain.settings, is_sound) && is_finite(chain.tip.value_or(Vec3{}));
    return sound ? nullptr : "a number is out of range";
}

Error unsound(std::string_view kind, std::string_view name, const char* fault) {
    return {ErrorCode::bad_data, concat(kind, " ", quote(name), ": ", fault)};
}

Status check_springs(const ModelData& model) {
    std::set<std::string_view> names;
    for (const ColliderDef& collider : model.springs.colliders) {
        names.insert(collider.name);
        if (!is_joint_or_none(model, collider.joint))
            return unsound("collider", collider.name, "its joint does not exist");
        if (collider.shape > ColliderShape::plane || !is_finite(collider.position) || !is_finite(collider.end) ||
            !is_unit(collider.normal) || !std::isfinite(collider.radius) || collider.radius < 0) {
            return unsound("collider", collider.name, "its shape is damaged");
        }
    }
    std::vector<bool> taken(model.springs.chains.empty() ? 0 : model.joints.size());
    for (const SpringDef& chain : model.springs.chains) {
        if (const char* fault = chain_fault(model, chain, taken)) return unsound("spring", chain.name, fault);
        for (const std::string& name : chain.colliders) {
            if (!names.contains(name)) return unsound("spring", chain.name, "one of its colliders does not exist");
        }
    }
    return {};
}

bool is_sound_expression(const ModelData& model, const Expression& expression) {
    const auto sound_morph = [&](const ExpressionMorph& bind) {
        return bind.morph < model.morphs.size() && in_range(bind.weight, 0, 1);
    };
    const auto sound_color = [&](const ExpressionColor& bind) {
        const Color& color = bind.color;
        return bind.material < model.materials.size() && in_range({color.r, color.g, color.b}) && in_range(color.a);
    };
    return std::ranges::all_of(expression.morphs, sound_morph) && std::ranges::all_of(expression.colors, sound_color) &&
           std::max({expression.blink, expression.look, expression.mouth}) <= ExpressionOverride::block;
}

bool is_sound_gaze(const ModelData& model, const Gaze& gaze) {
    const std::size_t joints = model.joints.size();
    for (const std::uint32_t joint : {gaze.head, gaze.left_eye, gaze.right_eye}) {
        if (joint != no_index && joint >= joints) return false;
    }
    for (const GazeRange& range : {gaze.inward, gaze.outward, gaze.downward, gaze.upward}) {
        if (!in_range(range.angle, 0) || !in_range(range.output)) return false;
    }
    return gaze.kind <= GazeKind::expressions && (gaze.kind == GazeKind::none || gaze.head != no_index) &&
           is_finite(gaze.origin) && is_unit(gaze.front) && is_unit(gaze.up) && is_unit(gaze.left);
}

}  // namespace

Status check_character(const ModelData& model) {
    for (const Expression& expression : model.face.expressions) {
        if (!is_sound_expression(model, expression))
            return unsound("expression", expression.name, "an index or a number is out of range");
    }
    if (!is_sound_gaze(model, model.face.gaze)) return Error{ErrorCode::bad_data, "the gaze is damaged"};
    return check_springs(model);
}

}  // namespace bunshin::detail
