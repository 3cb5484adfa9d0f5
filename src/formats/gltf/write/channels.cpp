#include "formats/gltf/write/channels.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <map>

#include "base/model_parts.h"
#include "formats/gltf/write/vertices.h"
#include "scene/evaluate.h"
#include "scene/fit_keys.h"

namespace bunshin::gltf {
namespace {

using scene::Quaternion;
using scene::Vector;

float next_float(float time) { return std::nextafter(time, HUGE_VALF); }

void append(std::vector<float>& out, double value) { out.push_back(static_cast<float>(value)); }
void append(std::vector<float>& out, const Vector& value) {
    for (const double number : {value.x, value.y, value.z}) append(out, number);
}
void append(std::vector<float>& out, const Quaternion& value) {
    const Quaternion unit = glm::normalize(value);
    for (const double number : {unit.x, unit.y, unit.z, unit.w}) append(out, number);
}

/// glTF has no two keys at one time, so the first key of a jump moves back to the float before.
std::vector<float> rising_times(const std::vector<double>& exact) {
    std::vector<float> times(exact.begin(), exact.end());
    for (std::size_t key = times.size() - 1; key-- > 0;) {
        times[key] = std::max(0.0f, std::min(times[key], std::nextafter(times[key + 1], -HUGE_VALF)));
    }
    for (std::size_t key = 1; key < times.size(); ++key) times[key] = std::max(times[key], next_float(times[key - 1]));
    return times;
}

template <class T>
Channel to_channel(std::uint32_t node, std::string_view path, const scene::Keys<T>& keys) {
    Channel channel{.node = node, .path = path, .times = rising_times(keys.times)};
    for (const T& value : keys.values) append(channel.values, value);
    return channel;
}

/// Makes it stepped if it does nothing but hold and jump.
void recognise_steps(Channel& channel) {
    const std::size_t width = channel.width();
    const auto value = [&](std::size_t key) { return std::span(channel.values).subspan(key * width, width); };
    Channel steps{.node = channel.node, .path = channel.path, .stepped = true};
    for (std::size_t key = 0; key < channel.times.size(); ++key) {
        if (key > 0 && std::ranges::equal(value(key), value(key - 1))) continue;
        if (key > 0 && channel.times[key] > next_float(channel.times[key - 1])) return;
        steps.times.push_back(channel.times[key]);
        steps.values.insert(steps.values.end(), value(key).begin(), value(key).end());
    }
    if (steps.times.size() > 1) channel = std::move(steps);
}

/// One channel with the keys of all these, each of which has one number a key.
Channel interleave(const std::vector<Channel>& singles) {
    Channel all{.node = singles[0].node, .path = singles[0].path};
    for (const Channel& single : singles) all.times.insert(all.times.end(), single.times.begin(), single.times.end());
    std::ranges::sort(all.times);
    all.times.erase(std::unique(all.times.begin(), all.times.end()), all.times.end());
    std::vector<scene::SignalPtr<double>> signals;
    signals.reserve(singles.size());
    for (const Channel& single : singles) {
        signals.push_back(scene::make_signal<double>({.times = {single.times.begin(), single.times.end()},
                                                      .values = {single.values.begin(), single.values.end()}}));
    }
    for (const float time : all.times) {
        for (const auto& signal : signals) append(all.values, signal->at(time));
    }
    return all;
}

double largest(const Vector& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

class ChannelMaker {
public:
    ChannelMaker(const scene::Scene& scene, const scene::Take& take, double size, double tolerance)
        : scene_(scene), take_(take), size_(size), tolerance_(tolerance), rate_(take.baked ? take.frame_rate : 0) {
        measure_scales();
    }

    void add_node(const scene::NodeMotion& motion) {
        constexpr double tiny = 1e-9;
        const scene::Node& node = scene_.nodes[motion.node];
        const double stretch = node.parent == no_index ? 1 : std::max(world_scales_[node.parent], tiny);
        // Far-off cameras and lights can make a scene much larger than the figure in it, so the node's own reach
        // counts.
        const double length = std::clamp(reaches_[motion.node], 1e-3 * size_ / stretch, size_ / stretch);
        const scene::TrsTolerance allowed{tolerance_ * length, tolerance_,
                                          tolerance_ * std::max(local_scales_[motion.node], 1e-3)};
        const scene::TrsKeys keys = scene::fit_keys(*motion.local, take_.start, take_.duration, allowed, rate_);
        add(to_channel(motion.node, "translation", keys.translation), node.local.translation);
        add(to_channel(motion.node, "rotation", keys.rotation), node.local.rotation);
        add(to_channel(motion.node, "scale", keys.scale), node.local.scale);
    }

    void add_weights(const scene::Instance& instance, const std::map<std::uint32_t, scene::SignalPtr<double>>& moving) {
        if (std::ranges::none_of(instance.morphs, [&](std::uint32_t morph) { return moving.contains(morph); })) return;
        std::vector<Channel> singles;
        for (const TargetSlot& slot : target_slots(scene_, instance)) {
            const std::uint32_t morph = instance.morphs[slot.morph];
            scene::Keys<double> keys{.times = {0}, .values = {slot.share(scene_.morphs[morph].rest_weight)}};
            if (moving.contains(morph)) {
                const auto share =
                    scene::map_signal(moving.at(morph), [slot](double weight) { return slot.share(weight); });
                keys = scene::fit_keys(*share, take_.start, take_.duration, tolerance_, rate_);
            }
            singles.push_back(to_channel(instance.node, "weights", keys));
        }
        recognise_steps(channels_.emplace_back(interleave(singles)));
    }

    void add_visibility(const scene::Instance& instance,
                        const std::map<std::uint32_t, scene::SignalPtr<double>>& moving) {
        const std::vector<std::uint32_t>& morphs = instance.visibility_morphs;
        if (std::ranges::none_of(morphs, [&](std::uint32_t morph) { return moving.contains(morph); })) return;
        std::vector<double> times = {0};  // at which a weight may pass the threshold
        for (const std::uint32_t morph : morphs) {
            if (!moving.contains(morph)) continue;
            const scene::Keys<double> keys = scene::fit_keys(*moving.at(morph), take_.start, take_.duration, 1e-3);
            for (std::size_t key = 1; key < keys.times.size(); ++key) {
                const double from = keys.values[key - 1] - detail::showing_weight,
                             to = keys.values[key] - detail::showing_weight;
                if ((from < 0) != (to < 0))
                    times.push_back(std::lerp(keys.times[key - 1], keys.times[key], from / (from - to)));
            }
        }
        std::ranges::sort(times);
        scene::Keys<double> steps;
        for (std::size_t index = 0; index < times.size(); ++index) {
            const double until = index + 1 < times.size() ? times[index + 1] : take_.duration;
            const bool shown = std::ranges::all_of(morphs, [&](std::uint32_t morph) {
                return (moving.contains(morph) ? moving.at(morph)->at(take_.start + (times[index] + until) / 2)
                                               : scene_.morphs[morph].rest_weight) >= detail::showing_weight;
            });
            if (!steps.values.empty() && shown == (steps.values.back() != 0)) continue;
            steps.times.push_back(times[index]);
            steps.values.push_back(shown ? 1 : 0);
        }
        channels_.emplace_back(to_channel(instance.node, visibility_path, steps)).stepped = true;
    }

    std::vector<Channel> finish() && {
        if (channels_.empty()) {
            channels_.push_back(
                to_channel<Vector>(0, "translation", {.times = {0}, .values = {scene_.nodes[0].local.translation}}));
        }
        const auto end = static_cast<float>(take_.duration);
        if (std::ranges::none_of(channels_, [&](const Channel& channel) { return channel.times.back() >= end; })) {
            Channel& channel = channels_[0];
            const std::vector<float> last(channel.values.end() - static_cast<std::ptrdiff_t>(channel.width()),
                                          channel.values.end());
            channel.times.push_back(end);
            channel.values.insert(channel.values.end(), last.begin(), last.end());
        }
        return std::move(channels_);
    }

private:
    /// A tolerance on the skin is one in each node's own units once it is known how large those get.
    void measure_scales() {
        constexpr int probes = 8;
        world_scales_.resize(scene_.nodes.size());
        local_scales_.resize(scene_.nodes.size());
        reaches_.resize(scene_.nodes.size());
        for (int probe = 0; probe <= probes; ++probe) {
            const scene::Pose pose = scene::evaluate(scene_, take_, take_.duration * probe / probes);
            for (std::size_t node = 0; node < scene_.nodes.size(); ++node) {
                const glm::dmat3 axes(pose.worlds[node]);
                const Vector lengths(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
                world_scales_[node] = std::max(world_scales_[node], largest(lengths));
                local_scales_[node] = std::max(local_scales_[node], largest(pose.locals[node].scale));
                reaches_[node] = std::max(reaches_[node], glm::length(pose.locals[node].translation));
            }
        }
    }

    /// Leaves out a channel that only repeats the stored value.
    template <class T>
    void add(Channel channel, const T& stored) {
        std::vector<float> still;
        append(still, stored);
        if (channel.values != still) recognise_steps(channels_.emplace_back(std::move(channel)));
    }

    const scene::Scene& scene_;
    const scene::Take& take_;
    double size_, tolerance_, rate_;
    std::vector<double> world_scales_, local_scales_, reaches_;  // the largest of each node, in this take
    std::vector<Channel> channels_;
};

}  // namespace

double size_of(const scene::Scene& scene) {
    const scene::Pose pose = scene::evaluate(scene);
    Vector low(HUGE_VAL), high(-HUGE_VAL);
    const auto add = [&](const Vector& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    };
    for (const scene::Instance& instance : scene.instances) {
        std::ranges::for_each(scene::posed_vertices(scene, instance, pose), add);
    }
    if (scene.instances.empty()) {
        for (const scene::Matrix& world : pose.worlds) add(Vector(world[3]));
    }
    return std::max(glm::length(high - low), 1e-3);
}

std::vector<Channel> make_channels(const scene::Scene& scene, const scene::Take& take, double size, double tolerance) {
    ChannelMaker maker(scene, take, size, tolerance);
    for (const scene::NodeMotion& motion : take.nodes) maker.add_node(motion);
    std::map<std::uint32_t, scene::SignalPtr<double>> moving;
    for (const scene::MorphMotion& motion : take.morphs) moving[motion.morph] = motion.weight;
    for (const scene::Instance& instance : scene.instances) {
        maker.add_weights(instance, moving);
        maker.add_visibility(instance, moving);
    }
    return std::move(maker).finish();
}

}  // namespace bunshin::gltf
