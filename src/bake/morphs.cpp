#include "bake/morphs.h"

#include <algorithm>
#include <map>

#include "bake/sparse.h"

namespace bunshin::bake {
namespace {

/// The part of the error bound that a take's morphs share.
constexpr double morph_share = 0.2;
/// A morph that hardly moves the skin may still drive something else.
constexpr double widest_tolerance = 1e-3;

double steepest_slope(const MorphTarget& target) {
    double slope = target.ramp.size() < 2 ? 1 : 0;
    for (std::size_t i = 1; i < target.ramp.size(); ++i) {
        const double run = target.ramp[i].x - target.ramp[i - 1].x;
        if (run > 0) slope = std::max(slope, std::abs(target.ramp[i].y - target.ramp[i - 1].y) / run);
    }
    return slope;
}

/// For each morph, how far a change of 1 in its weight can move the skin, as a share of the model's size.
std::vector<double> morph_levers(const Job& job, std::span<const Skin> skins, const Gauge& gauge) {
    std::vector<double> levers(job.scene.morphs.size());
    for (const Skin& skin : skins) {
        if (skin.geometry->morph_targets.empty()) continue;
        std::vector<bool> used(skin.slots.size());
        for (const Influence& influence : skin.weights->influences) used[influence.slot] = true;
        double scale = 0;
        for (std::size_t i = 0; i < used.size(); ++i) {
            const Slot& slot = skin.slots[i];
            if (used[i]) scale = std::max(scale, stretch(gauge.rest_worlds()[slot.node] * slot.to_node));
        }
        std::map<std::uint32_t, double> sums;  // in-between shapes add up
        for (const MorphTarget& target : skin.geometry->morph_targets) {
            float longest = 0;
            for (const Vec3 offset : target.positions) longest = std::max(longest, dot(offset, offset));
            sums[skin.instance->morphs[target.morph]] += std::sqrt(longest) * steepest_slope(target);
        }
        for (const auto& [morph, sum] : sums) levers[morph] = std::max(levers[morph], sum * scale / gauge.rest_size());
    }
    return levers;
}

}  // namespace

std::vector<WeightRange> fit_morphs(Job& job, std::span<const Skin> skins, const Gauge& gauge,
                                    std::span<TakeSamples> takes) {
    std::vector<WeightRange> ranges;
    ranges.reserve(job.scene.morphs.size());
    for (const Morph& morph : job.scene.morphs) ranges.push_back({morph.rest_weight, morph.rest_weight});
    const std::vector<double> levers = morph_levers(job, skins, gauge);
    for (TakeSamples& samples : takes) {
        std::map<std::uint32_t, const scene::Signal<double>*> signals;
        for (const scene::MorphMotion& motion : samples.take->morphs) signals[motion.morph] = motion.weight.get();
        const auto shapes =
            std::ranges::count_if(signals, [&](const auto& each) { return !job.scene.morphs[each.first].visibility; });
        for (const auto& [morph, signal] : signals) {
            const double budget =
                morph_share * job.options.bake.error_at_keys / std::max(static_cast<double>(shapes), 1.0);
            const double tolerance = std::clamp(budget / levers[morph], 1e-7, widest_tolerance);
            detail::SparseTrack track = fit_sparse(job, samples, *signal, detail::Channel::morph, morph, tolerance);
            samples.morph_error += tolerance * levers[morph];
            if (track.values.size() == 1 && track.values[0] == job.scene.morphs[morph].rest_weight) continue;
            const auto [low, high] = std::minmax_element(track.values.begin(), track.values.end());
            ranges[morph] = {std::min(ranges[morph].low, *low), std::max(ranges[morph].high, *high)};
            samples.morph_tracks.push_back(std::move(track));
        }
    }
    return ranges;
}

}  // namespace bunshin::bake
