#include "world/traveller.h"

#include <algorithm>

namespace bunshin::detail {

Stride blend_legs(std::span<const Leg> legs) {
    StrideBlend strides;
    for (const Leg& leg : legs) strides.add(leg.path->between(leg.from, leg.to), leg.weight);
    return strides.result();
}

void Traveller::hand_over(const Clone& clone, const Stride& travel) const {
    const Transform motion = rules_.to_transform(travel);
    clone.root().position = motion.position;
    clone.root().rotation = motion.rotation;
    if (moves(clone)) move_by(clone, motion);
}

void Traveller::hand_over(const Clone& clone, std::span<const Leg> legs) {
    const auto within_a_lap = [](const Leg& leg) {
        return leg.from != leg.to && std::min(leg.from, leg.to) >= 0 &&
               std::max(leg.from, leg.to) <= leg.path->duration;
    };
    if (!has_kernel() || legs.size() > TravelBatch::most_legs || !std::ranges::all_of(legs, within_a_lap)) {
        return hand_over(clone, then({}, blend_legs(legs)));
    }
    for (std::size_t i = 0; i < legs.size(); ++i) add_leg(i, legs[i]);
    end_clone(clone.root(), moves(clone) ? &begin_move(clone) : nullptr);
}

void Traveller::open_leg() {
    static constexpr Stride still[2];
    TravelBatch::Legs& legs = batch_.each[batch_.legs++];
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
        legs.from[lane] = legs.to[lane] = legs.weight[lane] = 0;
        legs.duration[lane] = legs.intervals[lane] = 1;
        legs.keys[lane] = still;
    }
}

void Traveller::flush() {
    if (batch_.count == 0) return;
    std::fill(batch_.roots + batch_.count, batch_.roots + lanes_, &spare_root_);
    std::fill(batch_.transforms + batch_.count, batch_.transforms + lanes_, &spare_transform_);
    kernel_(rules_, batch_);
    batch_.count = 0;
    // The rest may stay: with no weight, a leg adds exactly nothing.
    for (std::size_t leg = 0; leg < batch_.legs; ++leg) std::fill_n(batch_.each[leg].weight, lanes_, 0.0);
}

}  // namespace bunshin::detail
