#include "control/root_motion.h"

#include <algorithm>
#include <cmath>

#include "control/steady_heading.h"
#include "pose/chain.h"

namespace bunshin::detail {
namespace {

/// A path has at least this many keys a second, unless that makes more than `most_keys`.
constexpr double least_rate = 60;
constexpr double most_keys = 1 << 16;

BUNSHIN_INLINE Stride reversed(const Stride& stride) {
    return then({.cos = stride.cos, .sin = -stride.sin}, {-stride.side, -stride.front, -stride.up});
}

/// By squaring, so that a step over many laps costs little.
Stride repeated(Stride stride, double times) {
    if (times < 0) stride = reversed(stride);
    Stride total;
    for (auto left = static_cast<std::uint64_t>(std::min(std::abs(times), 1e15)); left != 0; left /= 2) {
        if (left % 2 == 1) total = then(total, stride);
        if (left > 1) stride = normalized(then(stride, stride));
    }
    return total;
}

BUNSHIN_INLINE Stride key_at(const RootPath& path, double time) {
    const auto last = static_cast<std::int64_t>(path.keys.size()) - 1;
    const double place = std::clamp(time / path.duration, 0.0, 1.0) * static_cast<double>(last);
    const std::int64_t key = std::min(static_cast<std::int64_t>(place), last - 1);
    const double share = place - static_cast<double>(key);
    const Stride &a = path.keys[key], &b = path.keys[key + 1];
    const auto mix = [share](double from, double to) { return from + (to - from) * share; };
    return normalized(
        {mix(a.side, b.side), mix(a.front, b.front), mix(a.up, b.up), mix(a.cos, b.cos), mix(a.sin, b.sin)});
}

Mat3x4 bone_at(const Binding& binding, std::uint32_t clip, double time, std::uint32_t bone) {
    const Sample sample{clip, static_cast<float>(time), 1};
    return bone_matrix(binding, {.base = {&sample, 1}}, bone);
}

/// Within what 16-bit keys can tell apart.
bool alike(const Transform& a, const Transform& b, float reach) {
    const Quat turn = a.rotation * conjugate(b.rotation);
    return length(a.position - b.position) <= 1e-6f * reach && length({turn.x, turn.y, turn.z}) <= 5e-5f;
}

/// Gives the `ground` of each of a clip's poses, with a heading that is steady.
std::vector<Stride> add_headings(std::span<const Transform> poses, double duration, RootRules& rules) {
    std::vector<Stride> grounds;
    std::vector<Quat> rotations;
    for (const Transform& pose : poses) {
        grounds.push_back(rules.ground(pose));
        rotations.push_back(pose.rotation * conjugate(rules.rest));
    }
    Headings& headings = rules.headings.emplace_back();
    headings.tumbles = rules.turn && steady_headings(rotations, rules.up, grounds);
    headings.keys_a_second = duration > 0 ? static_cast<double>(poses.size() - 1) / duration : 0;
    for (const Stride& each : grounds)
        headings.keys.push_back({static_cast<float>(each.cos), static_cast<float>(each.sin)});
    return grounds;
}

void add_path(const Binding& binding, std::uint32_t clip, RootRules& rules) {
    const auto bone = [&](std::uint32_t each, double time) {
        return to_transform(bone_at(binding, each, time, rules.bone));
    };
    RootPath path{binding.set->clips[clip].duration, {}};
    const Transform rest = bone(binding.set->rest_clip(), 0);
    const double frames = binding.set->clips[clip].frame_count - 1;
    const double each = std::max(std::ceil(path.duration * least_rate / frames - 1e-3), 1.0);
    const auto intervals = static_cast<std::uint32_t>(std::min(frames * each, std::max(frames, most_keys)));
    std::vector<Transform> poses;
    for (std::uint32_t i = 0; i <= intervals; ++i) poses.push_back(bone(clip, path.duration * i / intervals));
    const std::vector<Stride> grounds = add_headings(poses, path.duration, rules);
    const Stride start = grounds[0];
    rules.starts.push_back(start);
    rules.start_places.push_back(rules.to_transform(start).position);
    for (std::uint32_t i = 0; i <= intervals; ++i) {
        const Transform& now = poses[i];
        Stride key = then(grounds[i], reversed(start));
        if (i > 0 && key.cos * path.keys.back().cos + key.sin * path.keys.back().sin < 0) {
            key = then(key, {.cos = -1});  // the same turn, on the side of the key before
        }
        path.keys.push_back(key);
        const Transform travel = rules.to_transform(key);
        const Transform carried{travel.position + rotate(travel.rotation, rest.position),
                                travel.rotation * rest.rotation};
        rules.only_travels = rules.only_travels && alike(now, carried, length(now.position) + length(rest.position));
    }
    // Where the root stays, two keys give the same and take less of the cache.
    if (std::ranges::count(path.keys, path.keys[0]) == std::ssize(path.keys)) path.keys.resize(2);
    path.intervals = static_cast<double>(path.keys.size() - 1);
    path.laps_a_second = path.duration > 0 ? 1 / path.duration : 0;
    rules.paths.push_back(std::move(path));
}

}  // namespace

Stride RootPath::between(double from, double to) const {
    if (duration == 0 || from == to) return {};
    const auto lap_of = [&](double time) { return time >= 0 && time <= duration ? 0 : std::floor(time / duration); };
    const double first_lap = lap_of(from), last_lap = lap_of(to);
    Stride end = key_at(*this, to - last_lap * duration);
    if (last_lap != first_lap) end = then(repeated(keys.back(), last_lap - first_lap), end);
    return then(reversed(key_at(*this, from - first_lap * duration)), end);
}

RootRules make_root_rules(const Binding& binding, std::uint32_t bone, const RootMotionDef& def) {
    RootRules rules{{.bone = bone, .up = normalize(def.up), .turn = def.turn, .vertical = def.vertical}};
    rules.side = normalize(cross(rules.up, std::abs(rules.up.z) < 0.7f ? Vec3{0, 0, 1} : Vec3{0, 1, 0}));
    rules.front = cross(rules.side, rules.up);
    rules.rest = to_transform(bone_at(binding, binding.set->rest_clip(), 0, bone)).rotation;
    for (std::uint32_t clip = 0; clip < binding.set->clips.size(); ++clip) add_path(binding, clip, rules);
    if (std::ranges::none_of(rules.headings, &Headings::tumbles)) rules.headings = std::vector<Headings>();
    // The bone's parents must stand still too.
    for (std::uint32_t above = bone; (above = binding.rig->bones[above].parent) != no_index;) {
        const BoneLanes& lanes = binding.set->lanes[above];
        if ((lanes.rotation & lanes.translation & lanes.scale) != no_index) rules.only_travels = false;
    }
    return rules;
}

}  // namespace bunshin::detail
