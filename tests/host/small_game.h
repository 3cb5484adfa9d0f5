#pragma once

// A game that has one or more of every part. `version_1.game` was saved from it, so its assets and rules stay as they
// are.

#include <algorithm>
#include <cstring>

#include "base/hash.h"
#include "bunshin/saved_game.h"
#include "support/figure.h"

namespace bunshin::test {

inline constexpr std::string_view small_fighter = R"(version = 1
name = "Figure"
model = "figure"
health = 300
clips = { stance = "stand", crouch = "crouch", walk_forward = "walk", knockdown = "turn" }
movement = { jump = { ticks = 20, from = 2, to = 16, distance = 1, height = 1 } }
volumes = [
    { name = "body", joint = "hips", end_joint = "head", radius = 0.4 },
    { name = "fist", kind = "attack", joint = "hand", radius = 0.6 },
    { name = "bulk", kind = "push", offset = [0, 0.9, 0], radius = 0.3 },
]
moves = [
    { name = "ball", clip = "punch", command = "K", startup = 3, active = 1, recovery = 5, damage = 4, projectile = { joint = "hand", speed = 1, radius = 0.1, lifetime = 20 } },
    { name = "punch", clip = "punch", command = "P", startup = 4, active = 6, recovery = 6, volumes = "fist", damage = 6, launch = 0.5 },
]
)";

struct SmallAssets {
    FighterKindPtr fighter;
    CommandListPtr commands;
    HitRigPtr post;
    BulletSetPtr bullets;

    explicit SmallAssets(const ModelPtr& model, std::string_view fighter_text = small_fighter)
        : fighter(value_of(
              read_fighter(fighter_text, [&](const std::string&, std::span<const std::string>) { return model; }))),
          commands(value_of(make_commands(std::array{CommandDef{"fireball", "236P"}, CommandDef{"sonic", "[4]6P"}}))),
          post(value_of(make_hit_rig(model, {{{.name = "post", .joint = "hips", .radius = 0.5f}}}))),
          bullets(value_of(make_bullet_set(
              {{{.name = "seed",
                 .lifetime = 0.2f,
                 .durability = 1,
                 .motion = {.turn = 1, .homing = 2},
                 .on_expiry = "burst"},
                {.name = "shard", .lifetime = 0.3f, .shot = true}},
               {{.name = "stream", .kind = "seed", .speed = 3, .bursts = 4, .interval = 0.12f, .angle_jitter = 0.5f},
                {.name = "burst", .kind = "shard", .shape = PatternShape::ring, .count = 2, .speed = 4}}}))) {}

    GameAssets all() const { return {.rigs = {post}, .commands = {commands}, .fighters = {fighter}}; }
};

inline const SmallAssets& small_assets() {
    static const SmallAssets assets(figure());
    return assets;
}

struct SmallGame {
    World world;
    Hits hits;
    Bullets bullets;
    Match match;
    std::vector<InputHistory> histories;
    std::vector<CommandMatcher> matchers;
    std::vector<Character> characters;
    std::vector<Fighter> fighters;
    std::vector<std::byte> own;

    /// As a late joiner has it: with nothing in it.
    explicit SmallGame(const SmallAssets& assets = small_assets())
        : bullets(assets.bullets, {.limit = 200, .seed = 5}),
          match(value_of(Match::start({assets.fighter, assets.fighter}, {.start_distance = 1, .training = true}))) {}

    static SmallGame after(int ticks) {
        const SmallAssets& assets = small_assets();
        SmallGame game;
        for (const std::uint32_t team : {1u, 2u}) {
            game.fighters.push_back(value_of(Fighter::spawn(game.world, game.hits, assets.fighter, team)));
            game.fighters.back().reset(game.world, {team == 1 ? -0.5f : 0.5f, 0, 0}, {});
        }
        game.characters.push_back(
            value_of(Character::spawn(game.world, {.model = figure(), .transform = {{0, 0, 2}}, .clip = "walk"})));
        game.hits.add(game.world, {game.characters[0].id(), assets.post});
        game.histories.emplace_back(Socd::last_wins);
        game.matchers = {CommandMatcher(assets.commands), CommandMatcher()};
        game.bullets.set_target("seed", Vec3{0, 1, 0});
        for (int i = 0; i < ticks; ++i) game.run_tick();
        return game;
    }

    /// At the first tick that has bullets of both kinds, a missile and a blow behind it.
    static SmallGame in_full_swing() {
        SmallGame game = after(0);
        while (game.bullets.size(0) == 0 || game.bullets.size(1) == 0 || game.match.missiles().empty() ||
               game.own.empty()) {
            if (game.world.tick() == 1000) throw std::logic_error("the game never has all of that");
            game.run_tick();
        }
        return game;
    }

    GameParts parts() {
        return {&world, &hits, {&bullets, 1}, {&match, 1}, &histories, &matchers, &characters, &fighters, &own};
    }
    std::vector<std::byte> bytes() { return value_of(save_game(parts())); }

    PadBits input(std::uint64_t player) const {
        constexpr PadBits inputs[] = {pad::x,  0,        pad::a, pad::down, pad::down | pad::right, pad::right | pad::x,
                                      pad::up, pad::left};
        return inputs[(world.tick() / 5 + 3 * player) % std::size(inputs)];
    }

    void run_tick() {
        match.step({input(0), input(1)});
        for (InputHistory& history : histories) history.push({input(0)});
        for (CommandMatcher& matcher : matchers) matcher.update({input(1)});
        for (std::size_t i = 0; i < fighters.size(); ++i) fighters[i].decide(world, hits, {input(i), i == 1});
        world.step(tick);
        for (Fighter& fighter : fighters) fighter.advance(world, {});
        for (Character& character : characters) {
            character.move({0.01f, 0, 0});
            character.face({});
            character.commit(world);
            if (world.tick() % 20 == 1)
                bullets.fire({.pattern = "stream", .source = {.owner = character.id()}, .joint = 6});
        }
        hits.detect(world);
        for (const Hit& hit : hits.hits()) {
            own.push_back(static_cast<std::byte>(hit.victim.slot));
            for (Fighter& fighter : fighters) {
                if (fighter.character().id() == hit.victim)
                    fighter.receive(world, fighter.kind()->moves()[1], fighter.character().left());
            }
        }
        bullets.step(tick, world, hits);
    }

    /// From each part's own hash, and not from the bytes.
    std::uint64_t hash() const {
        std::uint64_t hash = detail::hash_values(
            std::array{world.state_hash(), hits.state_hash(), bullets.state_hash(), match.state_hash()},
            detail::hash_values(own));
        for (const InputHistory& history : histories) hash = history.state_hash(hash);
        for (const CommandMatcher& matcher : matchers) hash = matcher.state_hash(hash);
        for (const Fighter& fighter : fighters) hash = fighter.state_hash(hash);
        return detail::hash_values(characters, hash);
    }
};

/// Puts right the checksum of a saved game, and those of the snapshots in it, as someone who meant harm would.
inline void forge_checksums(std::span<std::byte> bytes) {
    const auto seal = [](std::span<std::byte> part) {
        std::uint64_t checksum = 0;
        if (part.size() < sizeof checksum) return;
        checksum = detail::hash_bytes(part.first(part.size() - sizeof checksum));
        std::memcpy(part.last(sizeof checksum).data(), &checksum, sizeof checksum);
    };
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    std::uint64_t size = 0;
    for (std::size_t at = sizeof size; (at = text.find("Bunshin snapshot", at)) != std::string_view::npos; ++at) {
        std::memcpy(&size, &bytes[at - sizeof size], sizeof size);
        if (size <= bytes.size() - at) seal(bytes.subspan(at, size));
    }
    seal(bytes);
}

}  // namespace bunshin::test
