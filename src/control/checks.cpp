#include "control/checks.h"

#include <cmath>

#include "base/text.h"

namespace bunshin::detail {

Error not_among(std::string_view kind, const Ref& ref, std::string_view owner,
                std::span<const std::string_view> names) {
    if (ref.by_name()) return unknown_name(kind, ref.name(), quote(owner), names);
    const std::string which = ref.empty()               ? "was named"
                              : ref.index() == no_index ? "has that index"
                                                        : concat(ref.index());
    return {ErrorCode::not_found, concat("no ", kind, ' ', which, " in ", quote(owner), "; it has ",
                                         names.empty() ? "" : concat(names.size(), ": "), quote_list(names))};
}

void Checks::fail(Error error) {
    if (!error_) error_ = std::move(error);
}

void Checks::fail_number(std::string_view name, double value, double least, double most) {
    fail(concat("the ", name, " must be a number from ", least, " to ", most, ", not ", value));
}

std::uint32_t Checks::find_movable_joint(const ModelData& model, const Ref& ref) {
    const std::uint32_t joint = find("joint", ref, model.name, model.joints);
    if (!failed() && !model.placements[joint].movable) {
        fail(concat("joint ", quote(model.joints[joint].name), " of ", quote(model.name),
                    " was baked as one that never moves; name it in BakeOptions::movable_joints"));
    }
    return joint;
}

Vec3 Checks::direction(std::string_view name, Vec3 value) {
    vector(name, value);
    if (!(length(value) > 1e-9f)) fail(concat("the ", name, " has no length"));
    return normalize(value);
}

Quat Checks::rotation(Quat value) {
    for (const float component : {value.x, value.y, value.z, value.w}) number("rotation", component);
    const float square = value.x * value.x + value.y * value.y + value.z * value.z + value.w * value.w;
    if (square < 1e-18f) fail("the rotation is a quaternion of length 0");
    // One that is already of unit length keeps its bits, so that reading and setting it again changes nothing.
    return std::abs(square - 1) < 1e-6f ? value : normalize(value);
}

Transform Checks::transform(const Transform& value) {
    vector("position", value.position);
    vector("scale", value.scale);
    return {value.position, rotation(value.rotation), value.scale};
}

}  // namespace bunshin::detail
