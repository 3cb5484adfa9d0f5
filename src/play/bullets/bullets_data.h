#pragma once

#include <vector>

#include "play/bullets/set.h"
#include "play/bullets/targets.h"

namespace bunshin::detail {

/// A bullet that is to be released at the end of the step.
struct Leaver {
    std::uint32_t kind = 0, index = 0;
    BulletFate fate = BulletFate::spent;
};

/// What one worker finds in a step. It is sorted before it is used, so who found what never matters.
struct alignas(cache_line) BulletFindings {
    std::vector<BulletTouch> touches;
    std::vector<Leaver> leavers;
    std::vector<BulletPlace> trailing;
    std::vector<std::uint32_t> nearby;
};

struct BulletsData {
    BulletSetPtr set;
    BulletsOptions options;
    BulletState state;

    std::vector<BulletHit> hits;
    std::vector<BulletEnd> ends;
    std::size_t refused = 0;

    BulletTargets targets;
    Occupancy occupancy;
    std::vector<BulletFindings> findings;

    const BulletSetData& rules() const { return set->data(); }
    bool full() const { return state.size >= options.limit; }
    bool full_of_patterns() const { return state.emitters.size() >= options.limit; }

    /// Whether it can adopt that state.
    Status check_rules(const BulletState& next) const;
    void adopt(const BulletState& next);
};

/// `world` and `hits` are both null or neither.
void step_bullets(BulletsData& data, float seconds, const World* world, const Hits* hits);
/// Turns the first worker's findings into hits and ends, and releases the bullets that ended.
void settle_bullets(BulletsData& data, float seconds);
/// Starts a pattern, if it is not `no_index`, along a bullet's heading.
void fire_from(BulletsData& data, const Bullet& bullet, std::uint32_t pattern);
/// Fires the bursts that are due.
void run_emitters(BulletsData& data, float seconds, const World* world);

}  // namespace bunshin::detail
