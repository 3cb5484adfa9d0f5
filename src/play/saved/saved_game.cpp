// A saved game: how many it has of each part, then the parts. A world is a whole snapshot, with a version of its own.

#include "bunshin/saved_game.h"

#include <set>

#include "base/float_mode.h"
#include "base/text.h"
#include "bunshin/reload.h"
#include "play/bullets/bullets_data.h"
#include "play/fighter/fighter_data.h"
#include "play/saved/sections.h"
#include "world/state_bytes.h"

namespace bunshin {

using namespace detail;

namespace {

constexpr std::string_view game_label = "Bunshin saved game";
constexpr std::uint32_t game_version = 1;

template <class T>
std::span<T> items_of(std::vector<T>* list) {
    return list != nullptr ? std::span(*list) : std::span<T>();
}

Status check_parts(const GameParts& game) {
    if (game.world != nullptr || (game.hits == nullptr && game.characters == nullptr && game.fighters == nullptr))
        return {};
    return Error{ErrorCode::invalid_argument, "hits, characters and fighters are saved and restored with their world"};
}

/// Those of the parts that are there, whatever is in them.
struct Outline {
    std::uint64_t worlds = 0, hits = 0, pools = 0, matches = 0;

    static Outline of(const GameParts& game) {
        return {game.world != nullptr ? 1u : 0u, game.hits != nullptr ? 1u : 0u, game.bullets.size(),
                game.matches.size()};
    }
    bool operator==(const Outline&) const = default;
    std::string text() const {
        return concat("worlds: ", worlds, ", Hits: ", hits, ", pools of bullets: ", pools, ", matches: ", matches);
    }
};

template <class T, class Write>
void write_list(ByteWriter& writer, std::vector<T>* list, const Write& write) {
    writer.write(std::uint64_t{items_of(list).size()});
    for (const T& item : items_of(list)) write(writer, item);
}

/// A game that has been read and checked, and is yet to take the place of the one that is running.
class StagedGame {
public:
    StagedGame(const GameParts& game, const GameAssets& assets, const ByteReader& bytes)
        : game_(game), reader_(bytes), assets_(assets.world) {
        for (const FighterKindPtr& kind : assets.fighters) stock(kind);
        for (const HitRigPtr& rig : assets.rigs) stock(rig);
        for (const CommandListPtr& commands : assets.commands) stock(commands);
        for (const Fighter& fighter : items_of(game.fighters)) stock(fighter.kind());
        for (const CommandMatcher& matcher : items_of(game.matchers)) stock(PlayAccess::commands(matcher));
        for (const HitBody& body : game.hits != nullptr ? game.hits->bodies() : std::span<const HitBody>())
            stock(body.rig);
        for (const Match& match : game.matches) {
            for (const Fighter& fighter : match.fighters()) stock(fighter.kind());
        }
    }

    Status read() {
        if (const auto saved = reader_.value<Outline>(); reader_.sound() && saved != Outline::of(game_)) {
            return Error{ErrorCode::invalid_argument,
                         concat("the saved game has ", saved.text(), "; this one has ", Outline::of(game_).text())};
        }
        if (game_.world != nullptr) world_ = read_world(*game_.world, game_.by_name);
        read_list("fighters", game_.fighters, [&](std::size_t index) {
            const FighterKindPtr usual = index < game_.fighters->size() ? (*game_.fighters)[index].kind() : nullptr;
            if (std::optional<Fighter> fighter = read_saved_fighter(reader_, *world_, usual))
                fighters_.push_back(*std::move(fighter));
        });
        if (game_.hits != nullptr) hits_ = read_hits(reader_, *world_);
        read_list("characters", game_.characters, [&](std::size_t) { characters_.push_back(read_character(reader_)); });
        read_list("histories", game_.histories,
                  [&](std::size_t) { histories_.push_back(read_input_history(reader_)); });
        read_list("matchers", game_.matchers, [&](std::size_t) { matchers_.push_back(read_matcher(reader_)); });
        for (const Bullets& pool : game_.bullets) pools_.push_back(read_bullets(reader_, *pool.set()));
        for (const Match& match : game_.matches) {
            World& world = arenas_.emplace_back(read_world(match.world()));
            matches_.push_back(read_match(reader_, world, PlayAccess::data(match)));
        }
        reader_.bytes.read(own_);
        if (!own_.empty() && game_.own == nullptr) lacks("own");
        if (reader_.failed()) return reader_.error();
        if (Status status = reader_.bytes.finish(); !status) return status;
        return warnings_.empty() ? Status() : Status(warnings_);
    }

    void make_room() {
        if (game_.world != nullptr) game_.world->data().make_room_to_adopt(world_->data().state);
        if (game_.hits != nullptr) PlayAccess::data(*game_.hits).state.make_room_to_become(hits_);
        for (std::size_t i = 0; i < pools_.size(); ++i)
            PlayAccess::data(game_.bullets[i]).state.make_room_to_become(pools_[i]);
        for (std::size_t i = 0; i < matches_.size(); ++i) {
            MatchData& match = PlayAccess::data(game_.matches[i]);
            match.world.data().make_room_to_adopt(arenas_[i].data().state);
            match.make_room_to_adopt(matches_[i]);
        }
        for_each_list([](const auto& staged, auto& list) { make_room_to_copy(staged, list); });
    }

    /// After `make_room`, it cannot fail.
    void commit() {
        if (game_.world != nullptr) game_.world->data().adopt(world_->data().state);
        if (game_.hits != nullptr) PlayAccess::data(*game_.hits).adopt(hits_);
        for (std::size_t i = 0; i < pools_.size(); ++i) PlayAccess::data(game_.bullets[i]).adopt(pools_[i]);
        for (std::size_t i = 0; i < matches_.size(); ++i) {
            MatchData& match = PlayAccess::data(game_.matches[i]);
            match.world.data().adopt(arenas_[i].data().state);
            match.adopt(matches_[i]);
        }
        for_each_list([](auto& staged, auto& list) {
            list.assign(std::make_move_iterator(staged.begin()), std::make_move_iterator(staged.end()));
        });
    }

private:
    bool is_new(const void* asset) { return asset != nullptr && stocked_.insert(asset).second; }

    void stock(const CommandListPtr& commands) {
        if (is_new(commands.get())) reader_.commands.emplace(fingerprint_of(*commands), commands);
    }
    void stock(const HitRigPtr& rig) {
        if (!is_new(rig.get())) return;
        reader_.rigs.emplace(fingerprint_of(*rig), rig);
        rigs_models_.push_back(rig->model());
    }
    void stock(const FighterKindPtr& kind) {
        if (!is_new(kind.get())) return;
        reader_.kinds.emplace(kind->fingerprint(), kind);
        assets_.controllers.push_back(kind->data().controller);
        stock(kind->rig());
        stock(kind->commands());
    }

    World read_world(const World& present, bool by_name = false) {
        World world({.allocator = present.data().options.allocator});
        std::vector<std::byte> bytes;
        reader_.bytes.read(bytes);
        if (!reader_.sound()) return world;
        SnapshotAssets assets = assets_;
        const State& state = present.data().state;
        assets.models.insert(assets.models.end(), rigs_models_.begin(), rigs_models_.end());
        for (const Group& group : state.groups) assets.controllers.push_back(group.controller);
        assets.textures.insert(assets.textures.end(), state.textures.begin(), state.textures.end());
        if (by_name) {
            const Result<ReloadReport> report = restore_by_name(world, bytes, assets);
            if (!report) reader_.fail(report.error());
            for (std::size_t i = 0; report && i < report->losses.size(); ++i)
                warnings_.push_back(report->losses[i].what);
            return world;
        }
        const Status status = world.restore(bytes, assets);
        if (!status) reader_.fail(status.error());
        for (std::string& warning : status.warnings()) warnings_.push_back(std::move(warning));
        return world;
    }

    void lacks(std::string_view field) {
        if (reader_.sound())
            reader_.fail(concat("the saved game has a part for GameParts::", field, ", which is null"));
    }

    template <class ReadOne>
    void read_list(std::string_view field, const void* list, const ReadOne& read_one) {
        const std::size_t count = reader_.bytes.read_count(sizeof(Character));  // the smallest
        if (count != 0 && list == nullptr) lacks(field);
        for (std::size_t index = 0; index < count && reader_.sound(); ++index) read_one(index);
    }

    template <class Visit>
    void for_each_list(const Visit& visit) {
        if (game_.fighters != nullptr) visit(fighters_, *game_.fighters);
        if (game_.characters != nullptr) visit(characters_, *game_.characters);
        if (game_.histories != nullptr) visit(histories_, *game_.histories);
        if (game_.matchers != nullptr) visit(matchers_, *game_.matchers);
        if (game_.own != nullptr) visit(own_, *game_.own);
    }

    const GameParts& game_;
    GameReader reader_;
    SnapshotAssets assets_;
    std::vector<ModelPtr> rigs_models_;
    std::set<const void*> stocked_;
    std::vector<std::string> warnings_;

    std::optional<World> world_;
    HitState hits_;
    std::vector<BulletState> pools_;
    std::vector<World> arenas_;  // one for each match
    std::vector<MatchParts> matches_;
    std::vector<Fighter> fighters_;
    std::vector<Character> characters_;
    std::vector<InputHistory> histories_;
    std::vector<CommandMatcher> matchers_;
    std::vector<std::byte> own_;
};

}  // namespace

Result<std::vector<std::byte>> save_game(const GameParts& game) {
    if (const Status status = check_parts(game); !status) return status.error();
    ByteWriter writer(game_label, game_version);
    writer.write(Outline::of(game));
    if (game.world != nullptr)
        writer.write(game.by_name ? save_by_name(*game.world) : write_state(game.world->data().state));
    write_list(writer, game.fighters, write_fighter);
    if (game.hits != nullptr) write_hits(writer, *game.hits, *game.world);
    write_list(writer, game.characters, write_character);
    write_list(writer, game.histories, write_history);
    write_list(writer, game.matchers, write_matcher);
    for (const Bullets& pool : game.bullets) write_bullets(writer, pool);
    for (const Match& match : game.matches) {
        writer.write(write_state(match.world().data().state));
        write_match(writer, PlayAccess::data(match));
    }
    game.own != nullptr ? writer.write(*game.own) : writer.write(std::vector<std::byte>());
    return writer.finish();
}

Status restore_game(const GameParts& game, std::span<const std::byte> bytes, const GameAssets& assets) {
    const DefaultFloats default_floats;
    if (Status status = check_parts(game); !status) return status;
    const Result<ByteReader> opened = ByteReader::open(bytes, game_label, game_version);
    if (!opened) return opened.error();
    StagedGame staged(game, assets, *opened);
    Status status = staged.read();
    if (!status) return status;
    staged.make_room();
    staged.commit();
    return status;
}

}  // namespace bunshin
