#include "base/face_mix.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "base/trig.h"

namespace bunshin::detail {
namespace {

float follow(const GazeRange& range, float angle) {
    if (!(angle > 0)) return 0;
    return angle >= range.angle ? range.output : range.output * angle / range.angle;
}

float override_amount(ExpressionOverride kind, float weight) {
    if (kind == ExpressionOverride::block) return weight > 0 ? 1.0f : 0.0f;
    return kind == ExpressionOverride::blend ? weight : 0;
}

bool is_named(const Expression& expression, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, expression.name) != names.end();
}

float looking_weight(const Gaze& gaze, Glance glance, std::string_view name, float otherwise) {
    if (name == "lookLeft") return follow(gaze.outward, glance.left);
    if (name == "lookRight") return follow(gaze.outward, -glance.left);
    if (name == "lookUp") return follow(gaze.upward, glance.up);
    return name == "lookDown" ? follow(gaze.downward, -glance.up) : otherwise;
}

}  // namespace

bool is_look(const Expression& expression) {
    return is_named(expression, {"lookUp", "lookDown", "lookLeft", "lookRight"});
}

Glance glance_along(const Gaze& gaze, Vec3 way) {
    const float front = dot(way, gaze.front), left = dot(way, gaze.left);
    const Glance glance{arc_tan2(left, front), arc_tan2(dot(way, gaze.up), std::sqrt(front * front + left * left))};
    return std::isfinite(glance.left + glance.up) ? glance : Glance{};
}

Glance mix_expressions(const Face& face, const std::optional<Glance>& glance, std::span<float> weights) {
    float blink = 1, look = 1, mouth = 1;
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const Expression& expression = face.expressions[index];
        float& weight = weights[index];
        if (glance && face.gaze.kind == GazeKind::expressions) {
            weight = looking_weight(face.gaze, *glance, expression.name, weight);
        }
        weight = expression.binary ? (weight > 0.5f ? 1.0f : 0.0f) : std::clamp(weight, 0.0f, 1.0f);
        blink -= override_amount(expression.blink, weight);
        look -= override_amount(expression.look, weight);
        mouth -= override_amount(expression.mouth, weight);
    }
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const Expression& expression = face.expressions[index];
        if (weights[index] == 0) continue;
        const float left = is_named(expression, {"blink", "blinkLeft", "blinkRight"}) ? blink
                           : is_look(expression)                                      ? look
                           : is_named(expression, {"aa", "ih", "ou", "ee", "oh"})     ? mouth
                                                                                      : 1;
        weights[index] *= expression.binary && left < 1 ? 0 : std::max(left, 0.0f);
    }
    look = std::max(look, 0.0f);
    return glance ? Glance{glance->left * look, glance->up * look} : Glance{};
}

Quat eye_rotation(const Gaze& gaze, bool left_eye, Glance glance, Quat from_head, Quat rest) {
    const float left = follow(left_eye ? gaze.outward : gaze.inward, glance.left) -
                       follow(left_eye ? gaze.inward : gaze.outward, -glance.left);
    const float up = follow(gaze.upward, glance.up) - follow(gaze.downward, -glance.up);
    // Axes that come from cross products turn the right way in either handedness.
    const Quat turn = axis_angle(cross(gaze.front, gaze.left), left) * axis_angle(cross(gaze.front, gaze.up), up);
    return normalize(from_head * turn * conjugate(from_head) * rest);
}

}  // namespace bunshin::detail
