#include "fight/computer.h"

#include <algorithm>
#include <utility>

namespace bunshin::fight {
namespace {

constexpr PadBits forward = pad::right, back = pad::left;
/// The tick of the other's attack on which it notices.
constexpr std::uint32_t reaction_tick = 4;
/// How far the other's body is from its feet, towards the attacker.
constexpr float body_depth = 0.2f;

}  // namespace

PadBits on_screen(PadBits relative, bool faces_left) {
    const bool sideways = (relative & (forward | back)) != 0;
    return faces_left && sideways ? relative ^ (forward | back) : relative;
}

struct Computer::View {
    const Match& match;
    const Fighter &self, &foe;
    const FighterKind& kind;
    float distance;
};

Computer::Computer(std::uint32_t player, std::uint64_t seed, std::uint32_t level)
    : player_(player), level_(level), dice_(seed * 2 + player) {}

PadBits Computer::next(const Match& match) {
    if (match.state().phase != MatchPhase::fight) {
        plan_.clear();
        return 0;
    }
    const Fighter &self = match.fighters()[player_], &foe = match.fighters()[1 - player_];
    const Vec3 apart = foe.character().position() - self.character().position();
    const View view{match, self, foe, *self.kind(), length({apart.x, 0, apart.z})};
    react(view);
    if (plan_.empty()) choose(view);
    if (plan_.empty()) return 0;
    const PadBits held = plan_.front();
    plan_.pop_front();
    return on_screen(held, match.faces_left(player_));
}

void Computer::step(const View& view, Footwork footwork) {
    hold(0, 1);
    for (const PadBits held : perform(*view.kind.commands(), view.kind.command_of(footwork))) hold(held, 1);
    hold(0, 12);
}

void Computer::sidestep(const View& view) {
    step(view, dice_.chance(50) ? Footwork::sidestep_in : Footwork::sidestep_out);
}

void Computer::attack(const View& view, std::uint32_t move) {
    const PadBits posture = view.kind.moves()[move].stance == Stance::crouch ? pad::down : 0;
    hold(posture, posture != 0 ? 3 : 1);
    for (const PadBits held : perform(*view.kind.commands(), move)) hold(held | posture, 1);
    hold(posture, 5);
}

void Computer::defend(const View& view, const Move& threat, std::uint32_t ticks) {
    plan_.clear();
    if (threat.height != BlowHeight::low && threat.height != BlowHeight::mid && dice_.chance(25)) return sidestep(view);
    const bool crouches = threat.height == BlowHeight::low || (threat.height != BlowHeight::mid && dice_.chance(35));
    hold(crouches ? back | pad::down : back, ticks);
}

void Computer::react(const View& view) {
    const FighterState &own = view.self.state(), &other = view.foe.state();
    if (const Move* move = view.self.move()) {
        const bool just_touched = own.contacts > 0 && own.hitstop == move->hitstop;
        if (just_touched && other.action == FighterAction::hit && !move->cancels.empty() && alert()) {
            plan_.clear();
            attack(view, move->cancels[dice_.below(move->cancels.size())]);
        }
        return;
    }
    if (view.self.airborne()) return;

    const Move* threat = view.foe.move();
    if (threat != nullptr && other.tick == std::min(reaction_tick, threat->startup) && other.hitstop == 0 &&
        view.distance < threat->reach + 1 && alert()) {
        defend(view, *threat, threat->startup + threat->active - other.tick);
    }
    const std::span<const Missile> missiles = view.match.missiles();
    const auto missile = std::find_if(missiles.begin(), missiles.end(), [&](const Missile& each) {
        return each.thrower != player_ && length(each.position - view.self.character().position()) < 2.4f;
    });
    const bool missile_near = missile != missiles.end();
    if (!std::exchange(saw_missile_, missile_near) && missile_near && alert()) {
        defend(view, view.foe.kind()->moves()[missile->move], 24);
    }
    const bool jumping_in = view.foe.airborne() && other.action == FighterAction::jump && view.distance < 1.7f;
    if (!std::exchange(saw_jump_, jumping_in) && jumping_in && alert()) {
        const std::span<const Move> moves = view.kind.moves();
        const auto riser =
            std::find_if(moves.begin(), moves.end(), [](const Move& move) { return move.travel.height > 0; });
        plan_.clear();
        if (riser != moves.end()) attack(view, static_cast<std::uint32_t>(riser - moves.begin()));
    }
}

void Computer::roam(const View& view) {
    const std::uint32_t roll = dice_.below(10);
    if (roll < 3) {
        sidestep(view);
    } else if (roll < 5 && view.distance < 2.5f) {
        step(view, Footwork::back_dash);
    } else {
        hold(roll < 7 ? back : roll < 8 ? pad::down : 0, 6 + dice_.below(20));
    }
}

void Computer::choose(const View& view) {
    if (view.self.busy_ticks() > 4 || view.self.airborne()) return;
    if (view.foe.state().action == FighterAction::knockdown || dice_.chance(46 - 7 * level_)) return roam(view);

    if (bag_.empty()) {
        for (std::uint32_t move = 0; move < view.kind.moves().size(); ++move) {
            const bool plain =
                view.kind.moves()[move].invulnerable == 0 && view.kind.moves()[move].stance != Stance::air;
            for (int copy = 0; copy < (plain ? 2 : 1); ++copy)
                bag_.insert(bag_.begin() + dice_.below(bag_.size() + 1), move);
        }
    }
    const Move& move = view.kind.moves()[bag_.back()];
    const bool from_air = move.stance == Stance::air;
    const float range = move.projectile ? 9 : std::max(move.reach + body_depth, 0.9f) + (from_air ? 1.2f : 0);
    if (view.distance > range && !dice_.chance(3)) {
        return view.distance > range + 1 && dice_.chance(50) ? step(view, Footwork::dash) : hold(forward, 8);
    }
    if (from_air) {
        hold(view.distance > 1.3f ? pad::up | forward : pad::up, 8);
        hold(0, 24 - std::min(move.startup, 24u));
    } else if (move.projectile) {
        if (view.distance < 1.8f) step(view, Footwork::back_dash);
        hold(back, 18);  // or a step forward just before would make the motion another move's
    }
    attack(view, bag_.back());
    bag_.pop_back();
}

}  // namespace bunshin::fight
