#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "formats/x/animations.h"
#include "formats/x/space.h"
#include "formats/x/write_parts.h"
#include "scene/evaluate.h"
#include "scene/fit_keys.h"

namespace bunshin::x {
namespace {

using detail::concat;
using scene::Keys;
using scene::Quaternion;
using scene::Trs;
using scene::Vector;

/// How far each part of a node's motion may stray: radians, or a share of the scene's size or of the node's scale.
constexpr double tolerance = 2e-5;

/// The frames of every common rate, 29.97 and 23.976 too, fall on these ticks.
constexpr double fine_ticks_per_second = 240000;

struct FittedMotion {
    std::uint32_t node = 0;
    scene::SignalPtr<Trs> exact;
    scene::TrsKeys keys;
};
using FittedTake = std::vector<FittedMotion>;

double diagonal(const scene::Scene& scene, const scene::Pose& pose) {
    Vector low(std::numeric_limits<double>::max()), high = -low;
    const auto include = [&](const Vector& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    };
    for (const scene::Instance& instance : scene.instances) {
        for (const Vector& point : scene::posed_vertices(scene, instance, pose)) include(point);
    }
    if (low.x > high.x) {
        for (const scene::Matrix& world : pose.worlds) include(Vector(world[3]));
    }
    return low.x <= high.x && low != high ? glm::distance(low, high) : 1;
}

double largest_scale(const scene::Matrix& matrix) {
    const double scale = std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
    return scale > 0 ? scale : 1;
}

std::vector<FittedTake> fit_takes(const scene::Scene& scene) {
    const scene::Pose stored = scene::evaluate(scene);
    const double size = diagonal(scene, stored);
    std::vector<FittedTake> fitted;
    for (const scene::Take& take : scene.takes) {
        std::vector<scene::NodeMotion> motions = take.nodes;
        // A set takes its length from its keys, so one in which no node moves needs some too.
        if (motions.empty() && !scene.nodes.empty())
            motions.push_back({0, scene::combine(scene.nodes[0].local, {}, {}, {})});
        FittedTake& out = fitted.emplace_back();
        for (const scene::NodeMotion& motion : motions) {
            const scene::Node& node = scene.nodes[motion.node];
            const double unit = node.parent == no_index ? 1 : largest_scale(stored.worlds[node.parent]);
            // A far camera or a backdrop swells the scene's size, so the node's own offset counts where it is less.
            const double reach = std::clamp(glm::length(node.local.translation), size / unit / 1000, size / unit);
            const scene::TrsTolerance allowed{tolerance * reach, tolerance,
                                              tolerance * largest_scale(scene::to_matrix(node.local))};
            const double rate = take.baked ? take.frame_rate : 0;
            out.push_back(
                {motion.node, motion.local, scene::fit_keys(*motion.local, take.start, take.duration, allowed, rate)});
        }
    }
    return fitted;
}

/// The usual rate where every key falls on its ticks, else the finest with which the longest take fits a signed DWORD.
double choose_rate(const scene::Scene& scene, const std::vector<FittedTake>& fitted) {
    const auto on_tick = [](double seconds) {
        const double tick = seconds * default_ticks_per_second;
        return std::abs(tick - std::round(tick)) < 0.01;
    };
    bool usual = true;
    double longest = 1;
    for (std::size_t take = 0; take < fitted.size(); ++take) {
        longest = std::max(longest, scene.takes[take].duration);
        usual = usual && on_tick(scene.takes[take].duration);
        for (const FittedMotion& motion : fitted[take]) {
            const scene::TrsKeys& keys = motion.keys;
            for (const auto* times : {&keys.translation.times, &keys.rotation.times, &keys.scale.times}) {
                const bool jumps = std::adjacent_find(times->begin(), times->end()) != times->end();
                usual = usual && !jumps && std::all_of(times->begin(), times->end(), on_tick);
            }
        }
    }
    const double fitting = std::floor(std::numeric_limits<std::int32_t>::max() / longest);
    return std::clamp(fitting, 1.0, usual ? default_ticks_per_second : fine_ticks_per_second);
}

std::string key_values(KeyType type, const Vector& value) {
    const Vector v = type == position_keys ? mirror(value) : value;
    return "3;" + elements({v.x, v.y, v.z});
}

std::string key_values(KeyType /*type*/, const Quaternion& value) {
    const Quaternion q = mirror(value);
    return "4;" + elements({q.w, q.x, q.y, q.z});
}

class SetWriter {
public:
    SetWriter(Output& out, const scene::Take& take, double rate) : out_(out), take_(take), rate_(rate) {}

    void write(const FittedMotion& motion, std::string_view frame) {
        out_.open("Animation");
        out_.reference(frame);
        write_channel(rotation_keys, motion.keys.rotation, *motion.exact);
        write_channel(scale_keys, motion.keys.scale, *motion.exact);
        write_channel(position_keys, motion.keys.translation, *motion.exact);
        out_.close();
    }

private:
    std::int64_t tick_at(double seconds) const { return std::llround(seconds * rate_); }

    /// False for a jump that `fit_keys` has put a little after the signal's key, where the old value still holds.
    bool jumps_at(const scene::Signal<Trs>& exact, double seconds) const {
        const double reach = scene::time_resolution(seconds) / 2;
        scene::KeyTimes times;
        exact.list_keys(take_.start + seconds - reach, take_.start + seconds + reach, times);
        return !times.jumps.empty();
    }

    template <class T>
    void write_channel(KeyType type, Keys<T> keys, const scene::Signal<Trs>& exact) {
        const std::int64_t last = tick_at(take_.duration);
        std::vector<std::int64_t> ticks;
        for (std::size_t key = 0; key < keys.times.size(); ++key) {
            const double time = keys.times[key];
            ticks.push_back(std::max(tick_at(time), key > 0 ? ticks.back() : 0));
            if (key == 0 || time != keys.times[key - 1]) continue;
            // Of two keys on one tick the second counts, so a jump that comes just after its time waits a tick.
            if (!jumps_at(exact, time) && ticks[key] < last) ticks[key - 1] = ++ticks[key];
        }
        if (ticks.back() < last) {
            ticks.push_back(last);
            keys.values.push_back(keys.values.back());
        }
        out_.open("AnimationKey");
        out_.count(type);
        out_.count(ticks.size());
        out_.array(ticks.size(),
                   [&](std::size_t i) { return concat(ticks[i], ';', key_values(type, keys.values[i]), ';'); });
        out_.close();
    }

    Output& out_;
    const scene::Take& take_;
    double rate_;
};

}  // namespace

void write_animations(Writing& writing) {
    const scene::Scene& scene = writing.scene;
    if (scene.takes.empty()) return;
    const std::vector<FittedTake> fitted = fit_takes(scene);
    const double rate = choose_rate(scene, fitted);
    Output& out = writing.out;
    out.open("AnimTicksPerSecond");
    out.count(static_cast<std::size_t>(rate));
    out.close();
    for (std::size_t take = 0; take < fitted.size(); ++take) {
        out.open("AnimationSet", writing.names.spell(scene.takes[take].name));
        SetWriter set(out, scene.takes[take], rate);
        for (const FittedMotion& motion : fitted[take]) set.write(motion, writing.frame_names[motion.node]);
        out.close();
    }
}

}  // namespace bunshin::x
