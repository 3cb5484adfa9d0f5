#include "world/describe.h"

#include <array>

#include "base/compiler.h"
#include "world/constraints.h"
#include "world/mix.h"

namespace bunshin::detail {
namespace {

/// Turns a clone's tracks into samples, a layer at a time.
class Sampler {
public:
    Sampler(const CloneView& clone, float fraction, RecipeBuffer& buffer)
        : clone_(clone), fraction_(fraction), buffer_(buffer) {
        clone.for_each_track([this](const TrackState& track) {
            mixed_ |= used_ & 1u << track.layer;
            used_ |= 1u << track.layer;
            last_[track.layer] = &track;
        });
    }

    /// Adds the layer's samples, and gives its presence.
    BUNSHIN_INLINE float add_layer(std::uint32_t layer) {
        if ((used_ >> layer & 1) == 0) return 0;
        if ((mixed_ >> layer & 1) != 0) return add_mix(layer);
        const float weight = weight_at(*last_[layer], fraction_);
        if (weight > 0) add_track(*last_[layer], 1);
        return std::min(weight, 1.0f);
    }

private:
    float add_mix(std::uint32_t layer) {
        const LayerMix mix(clone_, layer, fraction_);
        for (const TrackState* track : clone_.tracks()) {
            if (const float share = mix.share(*track); share > 0) add_track(*track, share);
        }
        return mix.presence();
    }

    BUNSHIN_INLINE void add_track(const TrackState& track, float share) {
        const Motion& motion = clone_.rules->motions[track.motion];
        const double length = clone_.rules->lengths[track.motion];
        double position = track.position;
        if (fraction_ != 1) position = fit(position - track.advance * (1.0 - fraction_), track.playback, length);
        position = fold(position, track.playback, length);
        if (motion.space) return add_space(*motion.space, position, share);
        buffer_.samples.push_back({motion.clip, static_cast<float>(position), share});
    }

    void add_space(const BlendSpace& space, double phase, float share) {
        for (const auto& [member, weight] : weigh(space, clone_.parameters())) {
            const double time = fit(member->time_at(phase), Playback::loop, member->duration);
            if (share * weight > 0) buffer_.samples.push_back({member->clip, static_cast<float>(time), share * weight});
        }
    }

    const CloneView& clone_;
    float fraction_;
    RecipeBuffer& buffer_;
    std::uint32_t used_ = 0, mixed_ = 0;              ///< A bit for each layer that has a track, and that has several.
    std::array<const TrackState*, max_layers> last_;  ///< Of the layers that are used.
};

}  // namespace

Recipe describe(const CloneView& clone, float fraction, RecipeBuffer& buffer) {
    buffer.samples.clear();
    buffer.layers.clear();
    const ControllerData& rules = *clone.rules;
    Sampler sampler(clone, fraction, buffer);
    sampler.add_layer(0);
    if (buffer.samples.empty()) buffer.samples.push_back({rules.motions.back().clip, 0, 1});
    Recipe recipe{.base = buffer.samples};

    const std::span<const LayerState> states = clone.layers();
    for (std::uint32_t index = 1; index < states.size(); ++index) {
        const Sample* first = buffer.samples.end();
        float weight = at_fraction(states[index].previous_weight, states[index].weight, fraction);
        if (weight > 0) weight *= sampler.add_layer(index);
        if (weight <= 0) continue;
        const Layer& layer = rules.layers[index];
        PoseLayer& out = buffer.layers.emplace_back();
        out.samples = {first, static_cast<std::size_t>(buffer.samples.end() - first)};
        out.weight = weight;
        out.mask = layer.mask ? &*layer.mask : nullptr;
        out.additive = layer.additive;
        out.reference = layer.reference;
    }
    recipe.layers = buffer.layers;
    if (rules.root || clone.header().constraints != 0) constrain(clone, fraction, recipe, buffer.edits);
    return recipe;
}

}  // namespace bunshin::detail
