#pragma once

#include <algorithm>
#include <span>

#include "world/placement.h"
#include "world/travel.h"

namespace bunshin::detail {

/// Where the legs take a clone.
Stride blend_legs(std::span<const Leg> legs);

/// Hands clones their root motion: at once, or in lanes by the time that it is destroyed.
class Traveller {
public:
    /// For at most that many clones.
    Traveller(const RootRules& rules, Simd simd, std::size_t clones)
        : rules_(rules),
          kernel_(clones >= least_for_lanes ? find_travel_kernel(simd) : nullptr),
          lanes_(std::min(round_up(clones, TravelBatch::widest), TravelBatch::size)) {}
    Traveller(const Traveller&) = delete;
    ~Traveller() { flush(); }

    void hand_over(const Clone& clone, const Stride& travel) const;

    /// For a step that no change has cut into stretches.
    void hand_over(const Clone& clone, std::span<const Leg> legs);

    // The same in parts, for legs that each lie within a lap and have some length, if there is a kernel: `add_leg` for
    // each, numbered from 0 to below TravelBatch::most_legs, and then `end_clone`.

    bool has_kernel() const { return kernel_ != nullptr; }

    BUNSHIN_INLINE void add_leg(std::size_t number, const Leg& leg) {
        if (number == batch_.legs) [[unlikely]]
            open_leg();
        TravelBatch::Legs& legs = batch_.each[number];
        const std::size_t lane = batch_.count;
        legs.from[lane] = leg.from;
        legs.to[lane] = leg.to;
        legs.weight[lane] = leg.weight;
        legs.duration[lane] = leg.path->duration;
        legs.intervals[lane] = leg.path->intervals;
        legs.keys[lane] = leg.path->keys.data();
    }

    /// `moved` is null for a clone that stays.
    BUNSHIN_INLINE void end_clone(RootState& root, Transform* moved) {
        batch_.roots[batch_.count] = &root;
        batch_.transforms[batch_.count] = moved != nullptr ? moved : &spare_transform_;
        if (++batch_.count == TravelBatch::size) flush();
    }

    static bool moves(const CloneView& clone) {
        return static_cast<RootMotion>(clone.root().mode) == RootMotion::apply && parent_link(clone) == nullptr;
    }

private:
    static constexpr std::size_t least_for_lanes = 3;

    void open_leg();
    void flush();

    const RootRules& rules_;
    TravelKernel kernel_;
    std::size_t lanes_;  ///< Of the batch, that can come into use.
    TravelBatch batch_;
    // For lanes whose results nobody wants.
    RootState spare_root_;
    Transform spare_transform_;
};

}  // namespace bunshin::detail
