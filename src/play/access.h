#pragma once

#include "bunshin/bullets.h"
#include "bunshin/match.h"

namespace bunshin::detail {

/// The private parts of play's objects, for the code that handles several kinds of them together.
struct PlayAccess {
    /// Of Hits, Bullets or a Match.
    static auto& data(auto& object) { return *object.data_; }

    /// Calls `visit` with every field of an InputHistory.
    static void history_fields(auto& history, const auto& visit) {
        visit(history.runs_, history.run_count_, history.raw_, history.newer_, history.socd_);
    }
    /// Likewise of a Character.
    static void character_fields(auto& character, const auto& visit) {
        visit(character.clone_, character.position_, character.heading_, character.model_turn_, character.scale_);
    }

    static const CommandListPtr& commands(const CommandMatcher& matcher) { return matcher.commands_; }
    static InputHistory& history(CommandMatcher& matcher) { return matcher.history_; }
    static auto& progress(auto& matcher) { return matcher.state_; }

    /// One that has no clone yet.
    static Fighter fighter_of(FighterKindPtr kind) { return {std::move(kind), {}}; }
    static auto& matcher(auto& fighter) { return fighter.matcher_; }
    static FighterState& state(Fighter& fighter) { return fighter.state_; }
    static auto& frozen(auto& fighter) { return fighter.frozen_; }
};

}  // namespace bunshin::detail
