// Input, characters, fighters and matches.

#include "base/hash.h"
#include "play/commands/steps.h"
#include "play/fighter/fighter_data.h"
#include "play/saved/sections.h"

namespace bunshin::detail {
namespace {

static_assert(sizeof(InputRun) == 4 && sizeof(FighterState) == 68 && sizeof(MatchState) == 40,
              "these are stored as they are");

constexpr auto largest_float = static_cast<float>(largest);

void write_progress(ByteWriter& writer, const CommandMatcher& matcher) {
    write_history(writer, matcher.history());
    writer.write(PlayAccess::progress(matcher));
}

/// Into a new matcher of the right commands. Every word counts ticks, so any value is safe.
void read_progress(GameReader& reader, CommandMatcher& matcher) {
    PlayAccess::history(matcher) = read_input_history(reader);
    std::vector<std::uint32_t>& words = PlayAccess::progress(matcher);
    const std::size_t count = words.size();
    reader.bytes.read(words);
    reader.require(words.size() == count, "a command is");
}

bool sound_fighter(const FighterState& state, const FighterKind& kind) {
    const bool attacks = state.action == FighterAction::attack;
    return state.action <= FighterAction::victory &&
           (attacks ? state.move < kind.moves().size() : state.move == no_index) && state.health <= kind.health() &&
           state.crouch >= 0 && state.crouch <= 1 && no_larger(state.velocity, largest_float) && state.gravity >= 0 &&
           state.gravity <= largest_float && no_larger(state.slide, largest_float) && no_larger(state.side, 1);
}

/// A match takes for granted that its world and its hits hold just its two fighters.
bool sound_cast(const MatchParts& match, const World& world) {
    const std::vector<HitBody>& bodies = match.hits.bodies;
    if (world.size() != 2 || bodies.size() != 2) return false;
    for (const std::uint32_t player : {0u, 1u}) {
        const FighterKind& kind = *match.fighters[player].kind();
        const std::optional<CloneView> clone = find_clone(world, bodies[player]);
        if (!clone || clone->id() != match.fighters[player].character().id() ||
            clone->rules->fingerprint != kind.data().controller->fingerprint() ||
            bodies[player].team != team_of(player) ||
            fingerprint_of(*bodies[player].rig) != fingerprint_of(*kind.rig())) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::uint64_t fingerprint_of(const CommandList& commands) {
    std::uint64_t hash = 1;
    for (const std::string& name : commands.names()) hash = hash_values(name, hash + 1);
    for (const Sequence& sequence : commands.data().sequences) {
        hash = hash_values(std::array{sequence.command, sequence.time, sequence.buffer, sequence.chord_limit}, hash);
        for (const Step& step : sequence.steps) {
            const std::array<std::uint32_t, 4> rest{static_cast<std::uint32_t>(step.edge), step.charge, step.strict,
                                                    step.to_neutral};
            hash = hash_values(rest, hash_values(step.parts, hash));
        }
    }
    return hash;
}

void write_history(ByteWriter& writer, const InputHistory& history) {
    PlayAccess::history_fields(history, [&](const auto&... fields) { (writer.write(fields), ...); });
}

InputHistory read_input_history(GameReader& reader) {
    InputHistory history;
    PlayAccess::history_fields(history, [&](auto& runs, auto& count, auto& raw, auto& newer, Socd& socd) {
        reader.bytes.read(runs);
        for (std::uint16_t* field : {&count, &raw, &newer}) reader.bytes.read(*field);
        reader.bytes.read(socd);
        reader.require(count >= 1 && count <= runs.size() && socd <= Socd::both, "a history of input is");
    });
    return history;
}

void write_matcher(ByteWriter& writer, const CommandMatcher& matcher) {
    const CommandListPtr& commands = PlayAccess::commands(matcher);
    write_flag(writer, commands != nullptr);
    if (commands) {
        writer.write(fingerprint_of(*commands));
        write_text(writer, commands->names().empty() ? "" : commands->names()[0]);
    }
    write_progress(writer, matcher);
}

CommandMatcher read_matcher(GameReader& reader) {
    CommandMatcher matcher;
    if (reader.flag()) {
        const auto found = reader.commands.find(reader.value<std::uint64_t>());
        const std::string first = reader.name();
        if (found == reader.commands.end()) {
            reader.fail_missing("a list of commands that starts with", first);
            return matcher;
        }
        matcher = CommandMatcher(found->second);
    }
    read_progress(reader, matcher);
    return matcher;
}

void write_character(ByteWriter& writer, const Character& character) {
    PlayAccess::character_fields(character, [&](const auto&... fields) { (writer.write(fields), ...); });
}

Character read_character(GameReader& reader) {
    Character character;
    PlayAccess::character_fields(character, [&](auto&... fields) { (reader.bytes.read(fields), ...); });
    PlayAccess::character_fields(character, [&](CloneId, Vec3 position, float heading, Quat turn, Vec3 scale) {
        reader.require(no_larger(position, largest_float) && no_larger(heading, largest_float) &&
                           no_larger({turn.x, turn.y, turn.z}, largest_float) && no_larger(turn.w, largest_float) &&
                           no_larger(scale, largest_float),
                       "a character is");
    });
    return character;
}

void write_fighter(ByteWriter& writer, const Fighter& fighter) {
    writer.write(fighter.kind()->fingerprint());
    write_text(writer, fighter.kind()->name());
    write_character(writer, fighter.character());
    write_progress(writer, PlayAccess::matcher(fighter));
    writer.write(fighter.state());
    write_flag(writer, PlayAccess::frozen(fighter));
}

std::optional<Fighter> read_saved_fighter(GameReader& reader, World& world, const FighterKindPtr& usual) {
    const auto fingerprint = reader.value<std::uint64_t>();
    const std::string name = reader.name();
    const auto found = reader.kinds.find(fingerprint);
    const FighterKindPtr kind = usual && usual->fingerprint() == fingerprint ? usual
                                : found != reader.kinds.end()                ? found->second
                                                                             : nullptr;
    if (!kind) reader.fail_missing("a fighter", name);
    if (!reader.sound()) return std::nullopt;

    Fighter fighter = PlayAccess::fighter_of(kind);
    fighter.character() = read_character(reader);
    read_progress(reader, PlayAccess::matcher(fighter));
    reader.bytes.read(PlayAccess::state(fighter));
    PlayAccess::frozen(fighter) = reader.flag();
    reader.require(sound_fighter(fighter.state(), *kind), "a fighter is");

    // Two kinds may have equal controllers on two copies of a model, and a hit rig fits only one of those.
    if (const CloneId id = fighter.character().id(); world.alive(id)) {
        ControllerPtr& controller = Clone::at(world.data().state, id.slot).group->controller;
        if (controller->fingerprint() == kind->data().controller->fingerprint()) controller = kind->data().controller;
    }
    return fighter;
}

void write_match(ByteWriter& writer, const MatchData& match) {
    for (const Fighter& fighter : match.fighters) write_fighter(writer, fighter);
    write_hits(writer, match.hits, match.world);
    write_bullets(writer, match.missiles.pool());
    writer.write(match.rules.round_ticks);
    writer.write(match.rules.rounds_to_win);
    writer.write(match.rules.arena_radius);
    writer.write(match.rules.start_distance);
    write_flag(writer, match.rules.training);
    writer.write(match.state);
}

MatchParts read_match(GameReader& reader, World& world, const MatchData& like) {
    MatchParts match;
    for (const Fighter& present : like.fighters) {
        std::optional<Fighter> fighter = read_saved_fighter(reader, world, present.kind());
        if (!reader.sound()) return match;
        if (fighter->kind() != present.kind()) {
            reader.fail(
                {ErrorCode::not_found, "the saved match has other fighters than this one, or has them on other sides"});
        }
        match.fighters.push_back(*std::move(fighter));
    }
    match.hits = read_hits(reader, world);
    match.missiles = read_bullets(reader, *like.missiles.pool().set());
    match.rules = {reader.value<std::uint32_t>(), reader.value<std::uint32_t>(), reader.value<float>(),
                   reader.value<float>(), reader.flag()};
    reader.bytes.read(match.state);
    const MatchState& state = match.state;
    reader.require(reader.sound() && check_rules(match.rules) && sound_cast(match, world) &&
                       state.phase <= MatchPhase::match_over && (state.winner <= 1 || state.winner == no_index) &&
                       no_larger(state.right, 2),
                   "a match is");
    return match;
}

}  // namespace bunshin::detail
