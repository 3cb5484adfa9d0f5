#include "world/root_motion.h"

#include <algorithm>
#include <cmath>

#include "pose/query.h"

namespace bunshin::detail {
namespace {

/// A path has at least this many keys a second, unless that makes more than `most_keys`.
constexpr double least_rate = 60;
constexpr double most_keys = 1 << 16;

Stride reversed(const Stride& stride) {
    const Quat back = conjugate(stride.rotation);
    return {rotate(back, -stride.position), back};
}

/// By squaring, so that a step over many laps costs little and adds little error.
Stride repeated(Stride stride, double times) {
    if (times < 0) stride = reversed(stride);
    Stride total;
    for (auto left = static_cast<std::uint64_t>(std::min(std::abs(times), 1e15)); left != 0; left /= 2) {
        if (left % 2 == 1) total = then(total, stride);
        if (left > 1) stride = then(stride, stride);
    }
    return total;
}

Stride key_at(const RootPath& path, double time) {
    const double place = std::clamp(time / path.duration, 0.0, 1.0) * static_cast<double>(path.keys.size() - 1);
    const std::size_t key = std::min(static_cast<std::size_t>(place), path.keys.size() - 2);
    const auto share = static_cast<float>(place - static_cast<double>(key));
    const Stride &a = path.keys[key], &b = path.keys[key + 1];
    return {lerp(a.position, b.position, share), nlerp(a.rotation, b.rotation, share)};
}

Transform bone_at(const Animation& animation, std::uint32_t clip, double time, std::uint32_t bone) {
    const Sample sample{clip, static_cast<float>(time), 1};
    return to_transform(bone_matrix(animation, {.base = {&sample, 1}}, bone));
}

RootPath make_path(const Animation& animation, const RootRules& rules, std::uint32_t clip) {
    const auto ground_at = [&](double time) {
        const Transform bone = bone_at(animation, clip, time, rules.bone);
        return rules.ground(bone.position, bone.rotation);
    };
    RootPath path{ground_at(0), animation.clips[clip].duration, {}};
    const double frames = animation.clips[clip].frame_count - 1;
    const double each = std::max(std::ceil(path.duration * least_rate / frames - 1e-3), 1.0);
    const auto intervals = static_cast<std::uint32_t>(std::min(frames * each, std::max(frames, most_keys)));
    for (std::uint32_t i = 0; i <= intervals; ++i) {
        path.keys.push_back(then(ground_at(path.duration * i / intervals), reversed(path.start)));
    }
    return path;
}

}  // namespace

Stride then(const Stride& first, const Stride& second) {
    return {first.position + rotate(first.rotation, second.position), normalize(first.rotation * second.rotation)};
}

void StrideBlend::add(const Stride& stride, float weight) {
    position_ = position_ + stride.position * weight;
    const Quat q = stride.rotation, sum = rotation_;
    const float take = q.x * sum.x + q.y * sum.y + q.z * sum.z + q.w * sum.w < 0 ? -weight : weight;
    rotation_ = {sum.x + q.x * take, sum.y + q.y * take, sum.z + q.z * take, sum.w + q.w * take};
    weight_ += weight;
}

Stride StrideBlend::result() const {
    StrideBlend whole = *this;
    whole.add({}, std::max(1 - weight_, 0.0f));
    return {position_, normalize(whole.rotation_)};
}

Stride RootPath::between(double from, double to) const {
    if (duration == 0 || from == to) return {};
    const auto lap_of = [&](double time) { return time >= 0 && time <= duration ? 0 : std::floor(time / duration); };
    const double first_lap = lap_of(from), last_lap = lap_of(to);
    Stride end = key_at(*this, to - last_lap * duration);
    if (last_lap != first_lap) end = then(repeated(keys.back(), last_lap - first_lap), end);
    const Stride begin = key_at(*this, from - first_lap * duration);
    const Quat back = conjugate(begin.rotation);
    return {rotate(back, end.position - begin.position), back * end.rotation};
}

Stride RootRules::ground(Vec3 position, Quat rotation) const {
    Stride ground{vertical ? position : position - up * dot(position, up), {}};
    if (turn) {
        const Quat moved = rotation * conjugate(rest);
        const Vec3 twist = up * dot({moved.x, moved.y, moved.z}, up);
        ground.rotation = normalize(Quat{twist.x, twist.y, twist.z, moved.w});
    }
    return ground;
}

RootRules make_root_rules(const Animation& animation, std::uint32_t bone, const RootMotionDef& def) {
    const Quat rest = bone_at(animation, animation.rest_clip(), 0, bone).rotation;
    RootRules rules{bone, normalize(def.up), def.turn, def.vertical, rest, {}};
    for (std::uint32_t clip = 0; clip < animation.clips.size(); ++clip) {
        rules.paths.push_back(make_path(animation, rules, clip));
    }
    return rules;
}

}  // namespace bunshin::detail
