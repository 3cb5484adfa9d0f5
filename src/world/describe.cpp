#include "world/describe.h"

#include "world/constraints.h"
#include "world/mix.h"

namespace bunshin::detail {
namespace {

void add_samples(const Clone& clone, const TrackState& track, float share, float fraction, RecipeBuffer& buffer) {
    const Motion& motion = clone.rules->motions[track.motion];
    const double length = clone.rules->lengths[track.motion];
    double position = track.position;
    if (fraction != 1) position = fit(position - track.advance * (1.0 - fraction), track.playback, length);
    position = fold(position, track.playback, length);
    if (!motion.space) {
        buffer.samples.push_back({motion.clip, static_cast<float>(position), share});
        return;
    }
    for (const auto& [member, weight] : weigh(*motion.space, clone.parameters())) {
        const double time = fit(member->time_at(position), Playback::loop, member->duration);
        if (share * weight > 0) buffer.samples.push_back({member->clip, static_cast<float>(time), share * weight});
    }
}

std::span<const Sample> blend(const Clone& clone, const TrackList& tracks, const LayerMix& mix, float fraction,
                              RecipeBuffer& buffer) {
    const Sample* first = buffer.samples.end();
    for (const TrackState* track : tracks) {
        if (const float share = mix.share(*track); share > 0) add_samples(clone, *track, share, fraction, buffer);
    }
    return {first, static_cast<std::size_t>(buffer.samples.end() - first)};
}

}  // namespace

Recipe describe(const Clone& clone, float fraction, RecipeBuffer& buffer) {
    buffer.samples.clear();
    buffer.layers.clear();
    const ControllerData& rules = *clone.rules;
    const TrackList tracks = clone.tracks();

    Recipe recipe{.base = blend(clone, tracks, LayerMix(clone, tracks, 0, fraction), fraction, buffer)};
    if (recipe.base.empty()) recipe.base = {&buffer.samples.push_back({rules.motions.back().clip, 0, 1}), 1};

    const std::span<const LayerState> states = clone.layers();
    for (std::uint32_t index = 1; index < states.size(); ++index) {
        const LayerMix mix(clone, tracks, index, fraction);
        const float weight =
            at_fraction(states[index].previous_weight, states[index].weight, fraction) * mix.presence();
        if (weight == 0) continue;
        const Layer& layer = rules.layers[index];
        buffer.layers.push_back({blend(clone, tracks, mix, fraction, buffer), weight,
                                 layer.mask ? &*layer.mask : nullptr, layer.additive, layer.reference});
    }
    recipe.layers = buffer.layers;
    if (rules.root || clone.header().constraints != 0) constrain(clone, fraction, recipe, buffer.edits);
    return recipe;
}

}  // namespace bunshin::detail
