#pragma once

#include <algorithm>
#include <array>

#include "world/clock.h"
#include "world/placement.h"
#include "world/travel.h"

namespace bunshin::detail {

/// Gathers each clone's legs and hands it its root motion: in lanes by the time that it is destroyed or, for legs that
/// do not fit those, at once. The bits are the same.
class Traveller {
public:
    /// For at most that many clones.
    Traveller(const RootRules& rules, Simd simd, std::size_t clones)
        : rules_(rules),
          kernel_(clones >= least_for_lanes ? find_travel_kernel(simd) : nullptr),
          lanes_(std::min(round_up(clones, TravelBatch::widest), TravelBatch::size)) {}
    Traveller(const Traveller&) = delete;
    ~Traveller() { flush(); }

    /// A leg that starts at 0 or later.
    BUNSHIN_INLINE void add(const Leg& leg) {
        const RootPath& path = *leg.path;
        const double lap =
            static_cast<double>(static_cast<std::int64_t>(leg.from * path.laps_a_second)) * path.duration;
        const double from = leg.from - lap, to = leg.to - lap;
        if (well_within(from, path.duration) && well_within(to, path.duration) && from != to) [[likely]] {
            add_within({&path, from, to, leg.weight});
        } else {
            add_apart(leg);
        }
    }

    /// One that has some length, and lies within its clip.
    BUNSHIN_INLINE void add_within(const Leg& leg) {
        if (legs_ >= batch_.legs && !open_leg()) [[unlikely]]
            return add_apart(leg);
        const std::size_t number = legs_++, lane = batch_.count;
        TravelBatch::Legs& legs = batch_.each[number];
        paths_[number] = leg.path;
        legs.from[lane] = leg.from;
        legs.to[lane] = leg.to;
        legs.weight[lane] = leg.weight;
        legs.duration[lane] = leg.path->duration;
        legs.intervals[lane] = leg.path->intervals;
        legs.keys[lane] = leg.path->keys.data();
    }

    /// Gives the clone the travel of the legs so far.
    BUNSHIN_INLINE void hand_over(const Clone& clone) {
        if (legs_ == apart || kernel_ == nullptr) [[unlikely]]
            return hand_over(clone, then({}, take()));
        legs_ = 0;
        batch_.roots[batch_.count] = &clone.root();
        batch_.transforms[batch_.count] = moves(clone) ? &begin_move(clone) : &spare_transform_;
        if (++batch_.count == TravelBatch::size) flush();
    }

    /// The same in two parts, for a caller that has more to do with that travel.
    Stride take();
    void hand_over(const Clone& clone, const Stride& travel) const;

    BUNSHIN_INLINE static bool moves(const CloneView& clone) {
        return static_cast<RootMotion>(clone.root().mode) == RootMotion::apply &&
               (clone.details().attachments == 0 || parent_link(clone) == nullptr);
    }

private:
    static constexpr std::size_t least_for_lanes = 3;
    /// In `legs_`, once they have left the batch for `blend_`.
    static constexpr std::size_t apart = TravelBatch::most_legs + 1;

    /// False if the batch can take no more of this clone.
    bool open_leg();
    void add_apart(Leg leg);
    void leave_batch();
    void flush();

    const RootRules& rules_;
    TravelKernel kernel_;
    std::size_t lanes_;  ///< Of the batch, that can come into use.
    // Of the present clone.
    std::size_t legs_ = 0;
    std::array<const RootPath*, TravelBatch::most_legs> paths_{};
    StrideBlend blend_;

    TravelBatch batch_;
    // For lanes whose results nobody wants.
    RootState spare_root_;
    Transform spare_transform_;
};

}  // namespace bunshin::detail
