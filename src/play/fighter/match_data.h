#pragma once

#include <vector>

#include "bunshin/world.h"
#include "play/bullets/state.h"
#include "play/fighter/missiles.h"
#include "play/hits/hits_data.h"

namespace bunshin::detail {

/// All that a match remembers besides its world.
struct MatchParts {
    HitState hits;
    BulletState missiles;
    std::vector<Fighter> fighters;
    MatchRules rules;
    MatchState state;
};

struct SavedMatch : MatchParts {
    Snapshot world;
};

struct MatchData {
    Missiles missiles;
    World world;
    Hits hits;
    std::vector<Fighter> fighters;
    MatchRules rules;
    MatchState state;

    std::vector<Impact> impacts;
    std::vector<Blow> blows;
    std::vector<Vec3> clashes;
    MatchSnapshot before_step;  ///< For a step that runs out of memory.

    Vec3 position(std::uint32_t player) const { return fighters[player].character().position(); }

    /// The two halves of a restore, for parts that have the same projectiles. The second cannot fail.
    void make_room_to_adopt(const MatchParts& parts);
    void adopt(const MatchParts& parts);
};

Status check_rules(const MatchRules& rules);

}  // namespace bunshin::detail
