#pragma once

// Finds two arms and two legs in a skeleton.

#include <array>
#include <optional>

#include "bind/humanoid/survey.h"

namespace bunshin::bind {

struct Limb {
    /// A limb of one bone has only `upper`, and one of two bones may lack its `end`, the hand or foot.
    std::uint32_t upper = no_index, lower = no_index, end = no_index;
    Vector tip{0};  ///< Where the wrist or ankle is.
    std::array<double, 2> lengths{};
    double score = 0;

    double length() const { return lengths[0] + lengths[1]; }
};

using LimbPair = std::array<Limb, 2>;

/// An arm and a leg of the same index are on the same side.
struct Limbs {
    LimbPair arms, legs;
};

/// Measures a limb whose joints are known.
Limb make_limb(const Survey& survey, std::uint32_t upper, std::uint32_t lower, std::uint32_t end);

/// Halfway between the shoulders, or the hip joints.
inline Vector middle_of(const Survey& survey, const LimbPair& pair) {
    return (survey[pair[0].upper].place + survey[pair[1].upper].place) / 2.0;
}

/// The four that are most like a humanoid's, which may still be a quadruped's. `stated` has the joints that are known,
/// as far as they are.
std::optional<Limbs> find_limbs(const Survey& survey, const Limbs& stated);

/// Whether they stand as a humanoid's do, and not on all fours.
bool stands_upright(const Survey& survey, const Limbs& limbs);

}  // namespace bunshin::bind
