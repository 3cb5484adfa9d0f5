#include "scene/visibility.h"

#include <algorithm>

#include "base/model_parts.h"
#include "scene/fit_keys.h"

namespace bunshin::scene {

std::uint32_t add_visibility_morph(Scene& scene, const std::string& owner, bool shown) {
    scene.morphs.push_back({owner + " (visibility)", shown ? 1.0f : 0.0f, true});
    return static_cast<std::uint32_t>(scene.morphs.size() - 1);
}

std::uint32_t visibility_morph_of(Scene& scene, std::uint32_t node) {
    Node& own = scene.nodes[node];
    if (own.visibility_morph == no_index) own.visibility_morph = add_visibility_morph(scene, own.name, !own.hidden);
    return own.visibility_morph;
}

bool changes_visibility(const Signal<double>& curve, bool shown, const Take& take) {
    const double stop = take.start + take.duration;
    KeyTimes times{.keys = {take.start, stop}};
    curve.list_keys(take.start, stop, times);
    return std::ranges::any_of(times.keys, [&](double key) {
        const double after = std::min(key + time_resolution(key), stop);
        return (curve.at(key) >= detail::showing_weight) != shown ||
               (curve.at(after) >= detail::showing_weight) != shown;
    });
}

SignalPtr<double> visibility_weight(const SignalPtr<double>& curve) {
    return map_signal(curve, [](double value) { return value > 0 ? std::min(value, 1.0) : 0.0; });
}

void key_visibility(Scene& scene, std::uint32_t node, const SignalPtr<double>& curve, Take& take) {
    if (!curve || !changes_visibility(*curve, !scene.nodes[node].hidden, take)) return;
    take.morphs.push_back({visibility_morph_of(scene, node), visibility_weight(curve)});
}

std::vector<std::uint32_t> visibility_morphs_of(const Scene& scene, const Instance& instance) {
    if (instance.hidden_itself || scene.morphs.empty() || !scene.morphs.back().visibility) return {};
    std::vector<std::uint32_t> morphs = instance.visibility_morphs;
    for (std::uint32_t index = instance.node; index != no_index;) {
        const Node& node = scene.nodes[index];
        if (node.visibility_morph != no_index) {
            morphs.push_back(node.visibility_morph);
        } else if (node.hidden) {
            return {};
        }
        index = node.inherits_visibility ? node.parent : no_index;
    }
    return morphs;
}

}  // namespace bunshin::scene
