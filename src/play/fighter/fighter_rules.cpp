#include "play/fighter/fighter_rules.h"

#include <algorithm>
#include <cmath>

namespace bunshin::detail {
namespace {

constexpr std::uint32_t quick_fade = 3, slow_fade = 6;
/// How far into its recovery a move can be cancelled.
constexpr std::uint32_t cancel_ticks = 6;
constexpr float turn_a_tick = 0.3f;
constexpr float slide_a_tick = 0.16f;
/// Reactions skip this much of their clip, so that hitstop freezes the impact and not the pose before it.
constexpr double impact_skip = 0.16;
/// The share of a knockdown at which a launched fighter is back on the floor.
constexpr float falling_share = 0.5f;
constexpr std::uint32_t ko_hitstop = 24;

}  // namespace

float travelled(const Travel& travel, std::uint32_t tick) {
    const float share = static_cast<float>(std::clamp(tick, travel.from, travel.to) - travel.from) /
                        static_cast<float>(travel.to - travel.from);
    return travel.height > 0 ? share : share * (2 - share);
}

double clip_time(const Move& move, const Model& model, std::uint32_t tick) {
    if (tick <= move.startup) return move.strike * tick / move.startup;
    return move.strike +
           (model.clips()[move.clip].duration - move.strike) * (tick - move.startup) / (move.active + move.recovery);
}

void FighterRules::begin(FighterAction action, std::uint32_t ticks) {
    state_.action = action;
    state_.tick = 0;
    state_.ticks = ticks;
    state_.move = no_index;
    state_.contacts = 0;
    if (action < FighterAction::guard) state_.combo = 0;
    if (action != FighterAction::stand)
        world_.set_layer_weight(character_.id(), action_layer, 1, {.duration = quick_fade * tick_seconds});
}

void FighterRules::show(Role role, std::uint32_t fade_ticks, std::uint32_t ticks, double skip) {
    const auto [clip, reversed] = data_.clip(role);
    const double fade = fade_ticks * tick_seconds;
    if (clip == no_index) {
        world_.stop(character_.id(), fade, action_layer);
        return;
    }
    PlayOptions options{.playback = Playback::once, .speed = reversed ? -1.0f : 1.0f, .layer = action_layer};
    if (role == Role::walk_forward || role == Role::walk_back) {
        options.playback = Playback::loop;
        options.speed *= role == Role::walk_forward ? data_.walk_forward.pace : data_.walk_back.pace;
    } else {
        options.start = data_.model->clips()[clip].duration * (reversed ? 1 - skip : skip);
    }
    character_.animate(world_, clip, fade, ticks * tick_seconds, options);
}

const Travel* FighterRules::travel() const {
    switch (state_.action) {
        case FighterAction::dash:
            return &data_.dash.travel;
        case FighterAction::back_dash:
            return &data_.back_dash.travel;
        case FighterAction::sidestep:
            return &data_.sidestep.travel;
        case FighterAction::jump:
            return &data_.jump.travel;
        case FighterAction::attack:
            return &fighter_.move()->travel;
        default:
            return nullptr;
    }
}

bool FighterRules::is_free() const {
    if (state_.action <= FighterAction::walk_back) return true;
    return state_.action <= FighterAction::jump && !fighter_.airborne() && state_.tick >= travel()->to + settling_ticks;
}

void FighterRules::decide(Hits& hits, const FighterInput& input) {
    fighter_.frozen_ = state_.hitstop > 0;
    fighter_.matcher_.update({input.held, input.facing_left, fighter_.frozen_});
    world_.set_time_scale(character_.id(), fighter_.frozen_ ? 0 : 1);
    if (fighter_.frozen_) {
        --state_.hitstop;
    } else {
        if (fighter_.move() != nullptr && fighter_.move()->stance == Stance::air && !fighter_.airborne()) land();
        if (state_.ticks > 0 && state_.tick >= state_.ticks && !fighter_.airborne()) finish_action();
        if (!try_moves(hits, input) && is_free() && !try_footwork(input)) walk_or_stand();
        if (const Move* move = fighter_.move(); move != nullptr && state_.tick == move->startup) {
            character_.animate(world_, move->clip, 0, (move->active + move->recovery) * tick_seconds,
                               {.start = move->strike, .layer = action_layer});
        }
        ++state_.tick;
        update_posture();
    }
    update_volumes(hits);
}

void FighterRules::finish_action() {
    if (state_.action == FighterAction::knockdown) {
        begin(FighterAction::get_up, data_.get_up_ticks);
        show(Role::get_up, quick_fade, state_.ticks);
    } else {
        begin(FighterAction::stand);
        world_.stop(character_.id(), slow_fade * tick_seconds, action_layer);
    }
}

bool FighterRules::may_start(std::uint32_t index, const FighterInput& input) const {
    const Move& next = data_.moves[index];
    if (!fighter_.matcher_.active(index) || (next.projectile && !input.may_throw)) return false;
    const Stance now = fighter_.airborne() ? Stance::air : holds(pad::down) ? Stance::crouch : Stance::stand;
    if (next.stance != now && (next.stance != Stance::ground || now == Stance::air)) return false;
    if (const Move* move = fighter_.move()) {
        return state_.contacts > 0 && state_.tick < move->startup + move->active + cancel_ticks &&
               std::find(move->cancels.begin(), move->cancels.end(), index) != move->cancels.end();
    }
    // A jump that has not left the ground gives way too, or a motion that brushes "up" would be lost.
    return is_free() ||
           (state_.action == FighterAction::jump && (fighter_.airborne() || state_.tick <= data_.jump.travel.from));
}

bool FighterRules::try_moves(Hits& hits, const FighterInput& input) {
    for (std::uint32_t index = 0; index < data_.moves.size(); ++index) {
        if (!may_start(index, input)) continue;
        const Move& move = data_.moves[index];
        begin(FighterAction::attack, move.ticks());
        state_.move = index;
        const auto speed = static_cast<float>(move.strike / (move.startup * tick_seconds));
        character_.animate(world_, move.clip, std::min(quick_fade, move.startup) * tick_seconds, 0,
                           {.playback = Playback::once, .speed = speed, .layer = action_layer});
        hits.restart_swing(character_.id());
        fighter_.matcher_.clear_active();
        return true;
    }
    return false;
}

void FighterRules::begin_manoeuvre(FighterAction action, Role role, const Manoeuvre& manoeuvre) {
    begin(action, manoeuvre.ticks);
    show(role, quick_fade, manoeuvre.ticks);
    fighter_.matcher_.clear_active();
}

bool FighterRules::try_footwork(const FighterInput& input) {
    const auto asked = [&](Footwork footwork) {
        return fighter_.matcher_.active(fighter_.kind_->command_of(footwork));
    };
    if (asked(Footwork::sidestep_in) || asked(Footwork::sidestep_out)) {
        const bool leftwards = asked(Footwork::sidestep_in) != input.facing_left;
        state_.side = leftwards ? 1 : -1;
        begin_manoeuvre(FighterAction::sidestep, leftwards ? Role::sidestep_left : Role::sidestep_right,
                        data_.sidestep);
    } else if (asked(Footwork::dash)) {
        begin_manoeuvre(FighterAction::dash, Role::dash, data_.dash);
    } else if (asked(Footwork::back_dash)) {
        begin_manoeuvre(FighterAction::back_dash, Role::back_dash, data_.back_dash);
    } else if (holds(pad::up)) {
        begin_manoeuvre(FighterAction::jump, Role::jump, data_.jump);
    } else {
        return false;
    }
    return true;
}

void FighterRules::walk_or_stand() {
    const FighterAction wanted = holds(pad::down)    ? FighterAction::stand
                                 : holds(pad::right) ? FighterAction::walk_forward
                                 : holds(pad::left)  ? FighterAction::walk_back
                                                     : FighterAction::stand;
    const bool settling =
        state_.action > FighterAction::walk_back && wanted == FighterAction::stand && !holds(pad::down);
    if (wanted == state_.action || settling) return;
    if (wanted == FighterAction::stand) return finish_action();
    begin(wanted);
    show(wanted == FighterAction::walk_forward ? Role::walk_forward : Role::walk_back, slow_fade);
}

void FighterRules::update_posture() {
    const Move* move = fighter_.move();
    const float own = move != nullptr && move->stance == Stance::crouch ? 1 : 0;
    const bool recovering = move != nullptr && state_.tick >= move->startup + move->active && !fighter_.airborne();
    float wanted = own;
    if (state_.action == FighterAction::stand || recovering) wanted = holds(pad::down) ? 1 : 0;
    if (state_.action == FighterAction::guard || state_.action == FighterAction::hit) wanted = state_.crouch;

    // In a recovery the change takes all the time that is left, so that it cuts no follow-through short.
    const float away = std::abs(wanted - state_.crouch);
    float pace = 1 / static_cast<float>(data_.crouch_ticks);
    if (recovering && wanted != own)
        pace = std::min(pace, away / static_cast<float>(state_.ticks - std::min(state_.tick, state_.ticks) + 1));
    state_.crouch = away <= pace * 1.001f ? wanted : state_.crouch + (wanted > state_.crouch ? pace : -pace);
    world_.set_parameter(character_.id(), crouch_parameter, state_.crouch);
    if (recovering) world_.set_layer_weight(character_.id(), action_layer, 1 - std::abs(state_.crouch - own));
}

void FighterRules::update_volumes(Hits& hits) const {
    const Move* move = fighter_.move();
    const bool striking = move != nullptr && state_.tick >= move->startup && state_.tick < move->startup + move->active;
    const bool safe =
        state_.action >= FighterAction::knockdown || (move != nullptr && state_.tick <= move->invulnerable);
    const std::span<const VolumeDef> volumes = data_.rig->volumes();
    for (std::uint32_t index = 0; index < volumes.size(); ++index) {
        const VolumeKind kind = volumes[index].kind;
        const bool strikes =
            striking && std::find(move->volumes.begin(), move->volumes.end(), index) != move->volumes.end();
        hits.set_enabled(character_.id(), index,
                         kind == VolumeKind::attack ? strikes : kind == VolumeKind::push || !safe);
    }
}

void FighterRules::advance(Vec3 opponent) {
    if (fighter_.frozen_) return;
    if (state_.action == FighterAction::walk_forward || state_.action == FighterAction::walk_back) {
        const float speed =
            state_.action == FighterAction::walk_forward ? data_.walk_forward.speed : -data_.walk_back.speed;
        character_.move(character_.forward() * (speed / fight_tick_rate));
    }
    // An attack aims as it starts and then keeps its line, which is what lets a sidestep evade it.
    const bool committed = state_.action == FighterAction::attack && state_.tick > 1;
    const bool turns = !committed && !fighter_.airborne() && state_.action != FighterAction::knockdown &&
                       state_.action < FighterAction::ko;
    if (const Travel* way = travel()) follow_travel(*way, opponent);
    if (turns) character_.face(opponent, state_.action == FighterAction::attack ? 4 : turn_a_tick);
    if (fighter_.airborne()) fly();

    const Vec3 slid = length(state_.slide) < 0.005f ? state_.slide : state_.slide * slide_a_tick;
    character_.move(slid);
    state_.slide = state_.slide - slid;
    character_.commit(world_);
}

void FighterRules::follow_travel(const Travel& travel, Vec3 opponent) {
    Vec3 way = character_.forward();
    if (state_.action == FighterAction::jump) way = way * (holds(pad::right) ? 1 : holds(pad::left) ? -1 : 0);
    if (state_.action == FighterAction::back_dash) way = -way;
    if (state_.action == FighterAction::sidestep) way = character_.left() * state_.side;
    if (travel.height > 0) {
        if (state_.tick != travel.from + 1) return;
        const auto ticks = static_cast<float>(travel.to - travel.from);
        state_.velocity = way * (travel.distance / ticks) + Vec3{0, 4 * travel.height / ticks, 0};
        state_.gravity = 8 * travel.height / (ticks * ticks);
        return;
    }
    const float radius = length(level(character_.position() - opponent));
    character_.move(way * (travel.distance * (travelled(travel, state_.tick) - travelled(travel, state_.tick - 1))));
    if (state_.action == FighterAction::sidestep) {
        const Vec3 outwards = level(character_.position() - opponent);
        character_.move(normalize(outwards) * radius - outwards);
    }
}

void FighterRules::fly() {
    character_.move(state_.velocity - Vec3{0, state_.gravity / 2, 0});
    state_.velocity.y -= state_.gravity;
    if (character_.position().y > 0.001f || state_.velocity.y > 0) return;
    character_.move({0, -character_.position().y, 0});
    state_.velocity = {};
    state_.gravity = 0;
}

void FighterRules::land() {
    const Manoeuvre& jump = data_.jump;
    begin(FighterAction::jump, jump.ticks);
    state_.tick = jump.travel.to;
    show(Role::jump, quick_fade, jump.ticks - jump.travel.to, static_cast<double>(jump.travel.to) / jump.ticks);
}

BlowOutcome FighterRules::receive(const Move& blow, Vec3 direction) {
    const bool low = holds(pad::down);
    const bool guarding = (is_free() || state_.action == FighterAction::guard) && holds(pad::left);
    const bool blocked = guarding && blow.height != (low ? BlowHeight::mid : BlowHeight::low);
    const Move* own = fighter_.move();
    const bool counter = own != nullptr && state_.tick < own->startup + own->active;
    const BlowOutcome outcome = blocked ? BlowOutcome::blocked : counter ? BlowOutcome::counter_hit : BlowOutcome::hit;

    state_.health -= std::min(state_.health, blocked ? blow.chip : blow.damage + (counter ? blow.damage / 4 : 0));
    state_.hitstop = blow.hitstop;
    state_.slide = direction * blow.push_back;
    state_.combo += blocked ? 0 : 1;
    if (state_.health == 0 ||
        (!blocked && (blow.knockdown || fighter_.airborne() || state_.action >= FighterAction::knockdown))) {
        fall(blow, direction);
        return outcome;
    }
    const bool crouching = blocked ? low : state_.crouch > 0.5f;
    state_.crouch = crouching ? 1 : 0;
    begin(blocked ? FighterAction::guard : FighterAction::hit, std::max(blocked ? blow.block_stun : blow.hit_stun, 1u));
    const Role reaction = crouching                         ? Role::crouch_hit
                          : blow.height == BlowHeight::high ? Role::hit_high
                                                            : Role::hit_mid;
    show(!blocked ? reaction : crouching ? Role::crouch_guard : Role::guard, 0, state_.ticks, impact_skip);
    world_.set_layer_weight(character_.id(), action_layer, 1);
    return outcome;
}

void FighterRules::fall(const Move& blow, Vec3 direction) {
    const bool out = state_.health == 0;
    begin(out ? FighterAction::ko : FighterAction::knockdown, out ? 0 : data_.knockdown_ticks);
    show(out ? Role::ko : Role::knockdown, 0, state_.ticks, impact_skip / 3);
    world_.set_layer_weight(character_.id(), action_layer, 1);
    character_.face(character_.position() - direction);
    if (out) state_.hitstop = std::max(state_.hitstop, ko_hitstop);
    if (!fighter_.airborne() && blow.launch == 0) return;

    const float ticks = std::max(static_cast<float>(data_.knockdown_ticks) * falling_share * (out ? 1.8f : 1), 1.0f);
    const float above = character_.position().y;
    state_.gravity = std::max(8 * std::max(blow.launch, 0.2f), 2 * above) / (ticks * ticks);
    state_.velocity = {0, state_.gravity * ticks / 2 - above / ticks, 0};
}

}  // namespace bunshin::detail
