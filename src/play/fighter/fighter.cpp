#include "bunshin/fighter.h"

#include <algorithm>
#include <cmath>

#include "base/float_mode.h"
#include "base/hash.h"
#include "play/access.h"
#include "play/fighter/fighter_rules.h"
#include "play/hits/hits_data.h"

namespace bunshin {

using namespace detail;

namespace {

std::uint32_t ticks_to_land(float height, const FighterState& state) {
    const float rise = state.velocity.y;
    const float ticks = (rise + std::sqrt(rise * rise + 2 * state.gravity * std::max(height, 0.0f))) / state.gravity;
    return ticks > 0 ? static_cast<std::uint32_t>(std::ceil(std::min(ticks, 1e9f))) : 0;
}

}  // namespace

Fighter::Fighter(FighterKindPtr kind, const Character& character)
    : matcher_(kind->commands()), kind_(std::move(kind)), character_(character), state_{.health = kind_->health()} {}

Result<Fighter> Fighter::spawn(World& world, Hits& hits, FighterKindPtr kind, std::uint32_t team,
                               std::uint32_t costume) {
    if (!kind) return Error{ErrorCode::invalid_argument, "a fighter needs a kind"};
    const FighterData& data = kind->data();
    const std::size_t posture = data.model->clips().size();  // the controller's one blend space
    const std::span<const Tint> tints =
        data.costumes.empty() ? std::span<const Tint>() : std::span(data.costumes[costume % data.costumes.size()]);
    Fighter fighter(std::move(kind), {});
    PlayAccess::data(hits).state.make_room_for_body();
    world.data().state.materials.make_room(tints.size());
    const Result<Character> character =
        Character::spawn(world, {.controller = data.controller, .transform = data.placement, .clip = posture});
    if (!character) return character.error();
    hits.add(world, {character->id(), data.rig, team});
    for (const Tint& tint : tints) world.set_material(character->id(), tint.material, {.diffuse = tint.color});
    fighter.character_ = *character;
    return fighter;
}

const Move* Fighter::move() const {
    return state_.action == FighterAction::attack ? &kind_->moves()[state_.move] : nullptr;
}

std::uint32_t Fighter::busy_ticks() const {
    const DefaultFloats default_floats;
    const FighterData& data = kind_->data();
    std::uint32_t left = state_.ticks - std::min(state_.tick, state_.ticks);
    if (airborne() && move() != nullptr && move()->stance == Stance::air)
        left = ticks_to_land(character_.position().y, state_) + settling_ticks;
    return state_.hitstop + left + (state_.action == FighterAction::knockdown ? data.get_up_ticks : 0);
}

bool Fighter::throws() const {
    return !frozen_ && move() != nullptr && move()->projectile && state_.tick == move()->startup;
}

void Fighter::reset(World& world, Vec3 position, Vec3 opponent) {
    const FighterRules room_and_mode(*this, world);
    state_ = {.health = kind_->health()};
    matcher_.clear_active();
    character_.teleport(world, position, opponent);
    world.stop(character_.id(), 0, action_layer);
    world.set_parameter(character_.id(), crouch_parameter, 0);
}

void Fighter::decide(World& world, Hits& hits, const FighterInput& input) {
    FighterRules(*this, world).decide(hits, input);
}

void Fighter::advance(World& world, Vec3 opponent) { FighterRules(*this, world).advance(opponent); }

BlowOutcome Fighter::receive(World& world, const Move& blow, Vec3 direction) {
    return FighterRules(*this, world).receive(blow, direction);
}

void Fighter::connect(std::uint32_t hitstop) {
    ++state_.contacts;
    state_.hitstop = std::max(state_.hitstop, hitstop);
}

void Fighter::heal() { state_.health = kind_->health(); }

void Fighter::celebrate(World& world) {
    if (state_.action != FighterAction::stand) return;
    FighterRules rules(*this, world);
    rules.begin(FighterAction::victory);
    rules.show(Role::victory, 8);
}

std::uint64_t Fighter::state_hash(std::uint64_t seed) const {
    static_assert(sizeof(FighterState) == 68 && sizeof(Character) == 52, "these must have no padding");
    return matcher_.state_hash(hash_values(std::span(&state_, 1), hash_values(std::span(&character_, 1), seed)));
}

}  // namespace bunshin
