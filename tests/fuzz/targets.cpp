#include "fuzz/targets.h"

#include <cstring>
#include <string>

#include "base/hash.h"
#include "bind/retarget/retargeter.h"
#include "bunshin/clip_set.h"
#include "bunshin/convert.h"
#include "bunshin/library.h"
#include "bunshin/model_file.h"
#include "bunshin/reload.h"
#include "cli/report.h"
#include "fight/replay.h"
#include "formats/bvh/reader.h"
#include "formats/fbx/reader.h"
#include "formats/gltf/reader.h"
#include "formats/maya/reader.h"
#include "formats/x/reader.h"
#include "formats/xsi/reader.h"
#include "fuzz/exercise.h"
#include "host/small_game.h"
#include "library/dds.h"
#include "library/unbake.h"
#include "model/file_header.h"
#include "scene/source.h"
#include "support/figure.h"
#include "support/files.h"
#include "synctest/random_play.h"

namespace bunshin::test {
namespace {

// Low, so that an allocation which no limit counts stands out.
constexpr Limits small_limits{.expanded_bytes = std::size_t{1} << 20, .nodes = 2000, .working_bytes = 2048};

void write_other_formats(std::string_view bytes) {
    static const TempFolder folder;
    const std::filesystem::path source = folder.write("in", bytes);
    for (const char* name : {"out.glb", "out.x"})
        accepted(convert(source, folder.path() / name, {.limits = small_limits}));
}

/// Moves a scene's clips onto its own skeleton, and mirrors the first.
bool retarget_onto_itself(const scene::Scene& motion, std::string_view map) {
    scene::Scene character = motion;
    scene::Source source{.options = {.limits = small_limits, .retarget = {.keep_hands_together = true}}};
    try {
        bind::Retargeter retargeter(character, source.options.retarget, bind::MapFile(map, "map"));
        retargeter.add_motion(motion, "humanoid.bvh", source);
        retargeter.add_mirrors(std::array{ClipMirror{}}, source.warnings);
        bind::MapFile(retargeter.rig_map().toml, "written");
    } catch (const scene::ImportError& error) {
        require(!std::string_view(error.what()).starts_with("written"), "a map that is written can be read");
        return false;
    }
    scene::evaluate(character, character.takes.back(), 0);
    return true;
}

bool load_model(std::string_view bytes) {
    const Result<ModelPtr> model = Library().load(bytes_of(bytes), "file", {.limits = small_limits});
    if (!accepted(model)) return false;
    exercise(*model);
    for (const ModelPtr& body : {*model, figure()}) {
        if (const Result<ModelPtr> bound = with_clips(body, *model, small_limits); accepted(bound)) exercise(*bound);
    }
    if (const Result<Humanoid> found = find_humanoid(*model); found && found->problem.empty())
        retarget_onto_itself(library::unbake(*model), "");
    if (detail::hash_bytes(bytes_of(bytes)) % 16 == 0) write_other_formats(bytes);  // the disk is slow
    return true;
}

template <bool (*recognises)(std::span<const std::byte>)>
bool load_format(std::string_view bytes) {
    return recognises(bytes_of(bytes)) && load_model(bytes);
}

template <bool binary>
bool load_fbx(std::string_view bytes) {
    return bytes.starts_with("Kaydara") == binary && load_format<fbx::recognises>(bytes);
}

template <bool anim>
bool load_maya(std::string_view bytes) {
    return (bytes.find("animVersion") != std::string_view::npos) == anim && load_format<maya::recognises>(bytes);
}

/// Here and for snapshots the checksum is put right, as someone who meant harm would.
bool load_baked(std::string_view bytes) {
    std::string file(bytes);
    detail::FileHeader header;
    if (file.size() >= sizeof header) {
        header.body_size = static_cast<std::uint32_t>(file.size() - sizeof header);
        header.checksum = detail::hash_bytes(bytes_of(bytes.substr(sizeof header)), header.version);
        std::memcpy(file.data(), &header, sizeof header);
    }
    return load_format<is_model_file>(file);
}

bool restore_snapshot(std::string_view bytes) {
    static const synctest::RandomPlay plays[] = {
        value_of(synctest::RandomPlay::create(figure(), 4, 1)),
        value_of(synctest::RandomPlay::create(figure(), 4, 1, synctest::Game::machines)),
        value_of(synctest::RandomPlay::create(figure(), 4, 1, synctest::Game::motion))};
    std::string file(bytes);
    if (std::uint64_t checksum = 0; file.size() >= sizeof checksum) {
        checksum = detail::hash_bytes(bytes_of(bytes.substr(0, file.size() - sizeof checksum)));
        std::memcpy(&file[file.size() - sizeof checksum], &checksum, sizeof checksum);
    }
    World world;
    const synctest::RandomPlay& play = *std::find_if(plays, std::end(plays) - 1, [&](const auto& each) {
        return static_cast<bool>(world.restore(bytes_of(file), each.assets()));
    });
    const SnapshotAssets edited{play.assets().models, {play.assets().controllers.back()}, play.assets().textures};
    if (!accepted(restore_by_name(world, bytes_of(file), edited))) return false;
    const Snapshot restored = world.save();
    exercise(world);
    for (int turn = 0; turn < 3; ++turn) play.tick(world);
    restored.first_difference(world.save());
    return true;
}

/// As a whole game, as a match alone, and as input alone.
bool restore_saved_game(std::string_view bytes) {
    std::vector<std::byte> file(bytes_of(bytes).begin(), bytes_of(bytes).end());
    forge_checksums(file);
    SmallGame game;
    const std::uint64_t hash = game.hash();
    for (const GameParts& parts : {game.parts(), GameParts{.matches = {&game.match, 1}},
                                   GameParts{.histories = &game.histories, .matchers = &game.matchers}}) {
        if (!accepted(restore_game(parts, file, small_assets().all()))) continue;
        require(accepted(restore_game(parts, value_of(save_game(parts)))),
                "a game that was restored can be saved and restored");
        for (int turn = 0; turn < 6; ++turn) game.run_tick();
        game.match.pose();
        exercise(game.world);
        return true;
    }
    require(game.hash() == hash, "a game that is refused changes nothing");
    return false;
}

bool decode_dds(std::string_view bytes) {
    try {
        for (const Texture& face : library::decode_dds(bytes_of(bytes), small_limits.expanded_bytes))
            require(face.pixels.size() == std::size_t{4} * face.width * face.height, "a texture has all its pixels");
        return true;
    } catch (const scene::ImportError&) {
        return false;
    }
}

template <class T>
bool use(const Result<T>& result) {
    if (!accepted(result)) return false;
    exercise(*result);
    return true;
}

/// As a .cmd file, as one command, and as a history.
bool read_notations(std::string_view text) {
    const CommandDef def{"it", std::string(text)};
    const bool file = use(read_commands(text)), command = use(make_commands({&def, 1}));
    return accepted(read_history(text)) || file || command;
}

Result<FighterKindPtr> read_figure_fighter(std::string_view text) {
    return read_fighter(text, [](const std::string&, std::span<const std::string>) { return figure(); });
}

bool read_map(std::string_view text) {
    static const scene::Scene humanoid =
        library::unbake(value_of(Library().load(project_file("tests/fuzz/seeds/bvh/humanoid.bvh"))));
    return retarget_onto_itself(humanoid, text);
}

/// As a controller, as a fighter, as a map of roles, and as a set of bullets.
bool read_toml(std::string_view text) {
    const BulletAssets assets{[](std::string_view) { return figure(); },
                              [](std::string_view) { return std::make_shared<const Texture>(); }};
    const bool controller = use(read_controller(figure(), text)), fighter = use(read_figure_fighter(text));
    const bool map = read_map(text);
    return use(read_bullet_set(text, assets)) || controller || fighter || map;
}

bool play_replay(std::string_view text) {
    static const FighterKindPtr fighter =
        value_of(read_figure_fighter(read_file(project_file("tests/fuzz/seeds/toml/fighter.toml"))));
    fight::Replay replay;
    try {
        replay = fight::read_replay(text, "file");
    } catch (const cli::Failure&) {
        return false;
    }
    Result<Match> match = Match::start({fighter, fighter}, replay.rules);
    if (!accepted(match)) return false;
    replay.inputs.resize(std::min<std::size_t>(replay.inputs.size(), 2 * intro_ticks));
    for (const fight::Pads& held : replay.inputs) match->step(held);
    return true;
}

constexpr FuzzTarget all_targets[] = {
    {"anim", load_maya<true>},
    {"bunshin", load_baked},
    {"bvh", load_format<bvh::recognises>},
    {"commands", read_notations},
    {"dds", decode_dds},
    {"fbx_ascii", load_fbx<false>},
    {"fbx_binary", load_fbx<true>},
    {"game", restore_saved_game},
    {"gltf", load_format<gltf::recognises>},
    {"maya", load_maya<false>},
    {"replay", play_replay},
    {"snapshot", restore_snapshot},
    {"toml", read_toml},
    {"x", load_format<x::recognises>},
    {"xsi", load_format<xsi::recognises>},
};

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return all_targets; }

}  // namespace bunshin::test
