#pragma once

#include "base/float_mode.h"
#include "bunshin/world.h"
#include "play/fighter/fighter_data.h"
#include "world/tracks.h"
#include "world/world_data.h"

namespace bunshin::detail {

/// After its travel, a dash, sidestep or jump gives way to anything that the player asks for.
inline constexpr std::uint32_t settling_ticks = 3;

/// One fighter's state machine, for the length of a call. It begins by making room for all the fades of one.
class FighterRules {
public:
    FighterRules(Fighter& fighter, World& world)
        : fighter_(fighter),
          data_(fighter.kind_->data()),
          state_(fighter.state_),
          character_(fighter.character_),
          world_(world) {
        make_room(world.data().state, room_to_fade(3 * max_tracks, 4));
    }

    void decide(Hits& hits, const FighterInput& input);
    void advance(Vec3 opponent);
    BlowOutcome receive(const Move& blow, Vec3 direction);

    /// `ticks` of 0 lasts until something ends it.
    void begin(FighterAction action, std::uint32_t ticks = 0);
    /// Plays a role's clip once over `ticks`, from the share `skip` of it, or with no ticks at its own speed.
    void show(Role role, std::uint32_t fade_ticks, std::uint32_t ticks = 0, double skip = 0);

private:
    bool holds(PadBits bits) const { return (fighter_.history().runs()[0].held & bits) != 0; }
    bool is_free() const;
    bool may_start(std::uint32_t index, const FighterInput& input) const;
    const Travel* travel() const;

    void land();
    void finish_action();
    bool try_moves(Hits& hits, const FighterInput& input);
    bool try_footwork(const FighterInput& input);
    void walk_or_stand();
    void begin_manoeuvre(FighterAction action, Role role, const Manoeuvre& manoeuvre);
    void update_posture();
    void update_volumes(Hits& hits) const;

    void follow_travel(const Travel& travel, Vec3 opponent);
    void fly();
    void fall(const Move& blow, Vec3 direction);

    DefaultFloats default_floats_;
    Fighter& fighter_;
    const FighterData& data_;
    FighterState& state_;
    Character& character_;
    World& world_;
};

}  // namespace bunshin::detail
