#include "world/traveller.h"

#include <algorithm>
#include <utility>

namespace bunshin::detail {

void Traveller::hand_over(const Clone& clone, const Stride& travel) const {
    const Transform motion = rules_.to_transform(travel);
    clone.root().position = motion.position;
    clone.root().rotation = motion.rotation;
    if (moves(clone)) move_by(clone, motion);
}

BUNSHIN_NOINLINE void Traveller::add_apart(Leg leg) {
    if (leg.weight == 0) return;
    leave_batch();
    blend_.add(leg.path->between(leg.from, leg.to), leg.weight);
}

void Traveller::leave_batch() {
    if (legs_ == apart) return;
    blend_ = {};
    const std::size_t lane = batch_.count;
    for (std::size_t number = 0; number < legs_; ++number) {
        TravelBatch::Legs& legs = batch_.each[number];
        blend_.add(paths_[number]->between(legs.from[lane], legs.to[lane]), std::exchange(legs.weight[lane], 0));
    }
    legs_ = apart;
}

BUNSHIN_NOINLINE Stride Traveller::take() {
    leave_batch();
    legs_ = 0;
    return blend_.result();
}

BUNSHIN_NOINLINE bool Traveller::open_leg() {
    if (kernel_ == nullptr || legs_ >= TravelBatch::most_legs) return false;
    static constexpr Stride still[2];
    TravelBatch::Legs& legs = batch_.each[batch_.legs++];
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
        legs.from[lane] = legs.to[lane] = legs.weight[lane] = 0;
        legs.duration[lane] = legs.intervals[lane] = 1;
        legs.keys[lane] = still;
    }
    return true;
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
