#include "pose/root_hold.h"

#include <algorithm>
#include <cmath>

namespace bunshin::detail {

Stride StrideBlend::result() const {
    StrideBlend whole = *this;
    whole.add({}, std::max(1 - weight_, 0.0));
    return normalized(whole.sum_);
}

Stride RootHold::ground(const Transform& transform) const {
    const Vec3 place = transform.position;
    const Quat moved = turn ? transform.rotation * conjugate(rest) : Quat{};
    return normalized({dot(place, side), dot(place, front), vertical ? dot(place, up) : 0, moved.w,
                       dot({moved.x, moved.y, moved.z}, up)});
}

Transform RootHold::to_transform(const Stride& stride) const {
    const auto along = [&](float Vec3::*axis) {
        return static_cast<float>(side.*axis * stride.side + front.*axis * stride.front + up.*axis * stride.up);
    };
    const auto sin = static_cast<float>(stride.sin);
    return {{along(&Vec3::x), along(&Vec3::y), along(&Vec3::z)},
            {up.x * sin, up.y * sin, up.z * sin, static_cast<float>(stride.cos)}};
}

}  // namespace bunshin::detail
