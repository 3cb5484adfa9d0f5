#include "pose/root_hold.h"

#include <algorithm>
#include <cmath>

#include "pose/recipe.h"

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

bool RootHold::tumbles(std::span<const Sample> samples) const {
    return !headings.empty() &&
           std::ranges::any_of(samples, [&](const Sample& each) { return headings[each.clip].tumbles; });
}

Stride RootHold::ground(const Transform& transform, std::span<const Sample> samples) const {
    const Stride posed = ground(transform);
    if (!tumbles(samples)) return posed;
    StrideBlend blend;
    for (const Sample& sample : samples) {
        const Headings& clip = headings[sample.clip];
        const double place =
            std::clamp(sample.time * clip.keys_a_second, 0.0, static_cast<double>(clip.keys.size() - 1));
        const std::size_t key = std::min(static_cast<std::size_t>(place), clip.keys.size() - 2);
        const double share = place - static_cast<double>(key);
        blend.add({.cos = clip.keys[key].x, .sin = clip.keys[key].y}, sample.weight * (1 - share));
        blend.add({.cos = clip.keys[key + 1].x, .sin = clip.keys[key + 1].y}, sample.weight * share);
    }
    const Stride heading = blend.result();
    return {posed.side, posed.front, posed.up, heading.cos, heading.sin};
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
