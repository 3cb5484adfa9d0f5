// A fighter's TOML file.

#include <algorithm>

#include "base/float_mode.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/toml.h"
#include "base/trig.h"
#include "bunshin/world.h"
#include "play/fighter/fighter_data.h"

namespace bunshin {
namespace {

using namespace detail;

constexpr std::int64_t file_version = 1;
constexpr std::uint32_t most_ticks = 3600, most_health = 1'000'000;
constexpr float most_metres = 100;

/// A role's key, and the earlier role whose clip stands in where the file gives none.
struct RoleKey {
    std::string_view key;
    Role fallback = Role::count;
    bool reversed = false;
};

constexpr RoleKey role_keys[] = {
    {"stance"},
    {"crouch", Role::stance},
    {"walk_forward"},
    {"walk_back", Role::walk_forward, true},
    {"dash", Role::walk_forward},
    {"back_dash", Role::walk_back},
    {"sidestep_left"},
    {"sidestep_right"},
    {"jump"},
    {"guard"},
    {"crouch_guard"},
    {"hit_mid"},
    {"hit_high", Role::hit_mid},
    {"crouch_hit", Role::hit_mid},
    {"knockdown"},
    {"ko", Role::knockdown},
    {"get_up", Role::knockdown, true},
    {"victory"},
};
static_assert(std::size(role_keys) == static_cast<std::size_t>(Role::count));

template <class Number>
Number within(TomlTable& table, std::string_view key, Number value, Number low, Number high) {
    if (value < low || value > high) table.fail(key, concat(quote(key), " must be from ", low, " to ", high));
    return std::clamp(value, low, high);
}

std::uint32_t whole(TomlTable& table, std::string_view key, std::optional<std::int64_t> fallback, std::int64_t low = 0,
                    std::int64_t high = most_ticks) {
    return static_cast<std::uint32_t>(within(table, key, table.integer(key, fallback), low, high));
}

float real(TomlTable& table, std::string_view key, double fallback, double low = 0, double high = most_metres) {
    return static_cast<float>(within(table, key, table.number(key, fallback), low, high));
}

/// The value, or else the fallback and a mistake at the key's line.
template <class T>
T checked(TomlTable& table, std::string_view key, Result<T> result, T fallback = {}) {
    if (result) return *std::move(result);
    table.fail(key, result.error());
    return fallback;
}

Travel read_travel(TomlTable& table, std::uint32_t ticks, const Travel& fallback) {
    Travel travel;
    travel.from = whole(table, "from", std::min(fallback.from, ticks - 1), 0, ticks - 1);
    travel.to = whole(table, "to", std::clamp(fallback.to, travel.from + 1, ticks), travel.from + 1, ticks);
    travel.distance = real(table, "distance", fallback.distance, -most_metres);
    travel.height = real(table, "height", fallback.height);
    return travel;
}

/// With no model, every key is still read, so that the model's mistake is the one that gets reported.
class FighterReader {
public:
    explicit FighterReader(FighterData& data) : data_(data) {}

    void read(TomlTable& root) {
        data_.health = whole(root, "health", 100, 1, most_health);
        const float scale = real(root, "scale", 1, 1e-4, 1e4);
        data_.placement = {.rotation = axis_angle({0, 1, 0}, real(root, "turn", 0, -360, 360) * pi / 180),
                           .scale = {scale, scale, scale}};
        read_clips(root.table("clips"));
        for (TomlTable& costume : root.tables("costumes")) read_costume(costume);
        read_volumes(root);

        std::vector<TomlTable> moves = root.tables("moves");
        for (TomlTable& move : moves) read_move(move);
        for (std::size_t index = 0; index < moves.size(); ++index) read_cancels(moves[index], data_.moves[index]);
        if (moves.empty()) root.fail("moves", "a fighter needs at least one [[moves]] entry");
        read_movement(root.table("movement"));
        data_.commands = checked(root, "moves", make_commands(commands_));
    }

private:
    std::uint32_t named(TomlTable& table, std::string_view key,
                        Result<std::uint32_t> (Model::*find)(std::string_view) const, std::string_view name) const {
        return data_.model ? checked(table, key, (*data_.model.*find)(name)) : 0;
    }

    void read_clips(TomlTable table) {
        for (std::size_t role = 0; role < data_.clips.size(); ++role) {
            const auto& [key, fallback, reversed] = role_keys[role];
            if (table.has(key) || role == 0) {
                data_.clips[role].clip = named(table, key, &Model::find_clip, table.text(key));
            } else if (fallback != Role::count) {
                data_.clips[role] = {data_.clip(fallback).clip, data_.clip(fallback).reversed != reversed};
            }
        }
    }

    void read_costume(TomlTable& table) {
        std::vector<Tint>& tints = data_.costumes.emplace_back();
        for (const std::string& material : table.keys()) {
            const Vec3 color = table.vec3(material);
            tints.push_back({named(table, material, &Model::find_material, material), {color.x, color.y, color.z}});
        }
    }

    void read_volumes(TomlTable& root) {
        for (TomlTable& table : root.tables("volumes")) {
            VolumeDef volume{.name = table.text("name"),
                             .kind = table.choice("kind", {"attack", "hurt", "push"}, VolumeKind::hurt),
                             .joint = table.text("joint", ""),
                             .offset = table.vec3("offset", Vec3{}),
                             .end_joint = table.text("end_joint", "")};
            if (table.has("end_offset")) volume.end_offset = table.vec3("end_offset");
            volume.radius = static_cast<float>(within(table, "radius", table.number("radius"), 0.0, 1e4));
            volume.enabled = volume.kind != VolumeKind::attack;
            if (!volume.joint.empty()) named(table, "joint", &Model::find_joint, volume.joint);
            if (!volume.end_joint.empty()) named(table, "end_joint", &Model::find_joint, volume.end_joint);
            if (index_in(rig_.volumes, "volume", volume.name))
                table.fail("name", concat("there are two volumes named ", quote(volume.name)));
            rig_.volumes.push_back(std::move(volume));
        }
        const auto hurts = [](const VolumeDef& volume) { return volume.kind == VolumeKind::hurt; };
        if (std::none_of(rig_.volumes.begin(), rig_.volumes.end(), hurts)) {
            root.fail("volumes", "a fighter needs at least one hurt volume");
        }
        if (data_.model) data_.rig = checked(root, "volumes", make_hit_rig(data_.model, rig_));
    }

    template <class Items>
    static Result<std::uint32_t> index_in(const Items& items, std::string_view kind, std::string_view name) {
        std::vector<std::string_view> names;
        for (const auto& item : items) {
            if (item.name == name) return static_cast<std::uint32_t>(names.size());
            names.push_back(item.name);
        }
        return unknown_name(kind, name, "this fighter", names);
    }

    std::string read_command(TomlTable& table, std::string_view key, std::optional<std::string_view> fallback,
                             std::uint32_t time) {
        const CommandDef def{.text = table.text(key, fallback),
                             .time = whole(table, "command_time", time),
                             .buffer = whole(table, "command_buffer", 6, 1, max_command_buffer),
                             .charge = whole(table, "command_charge", CommandDef{}.charge)};
        checked(table, key, make_commands({&def, 1}));
        commands_.push_back(def);
        commands_.back().name = concat(commands_.size() - 1);
        return def.text;
    }

    void read_move(TomlTable& table) {
        Move move{.name = table.text("name"), .command = read_command(table, "command", {}, 15)};
        if (index_in(data_.moves, "move", move.name))
            table.fail("name", concat("there are two moves named ", quote(move.name)));
        move.stance = table.choice("stance", {"stand", "crouch", "ground", "air"}, Stance::stand);
        move.clip = named(table, "clip", &Model::find_clip, table.text("clip", move.name));
        move.startup = whole(table, "startup", {}, 1);
        move.active = whole(table, "active", {}, 1);
        move.recovery = whole(table, "recovery", {});
        const double length =
            data_.model && move.clip < data_.model->clips().size() ? data_.model->clips()[move.clip].duration : 0;
        move.strike = real(table, "strike", length * move.startup / move.ticks(), 0, length);
        move.invulnerable = whole(table, "invulnerable", 0, 0, move.ticks());
        TomlTable travel = table.table("travel");
        move.travel = read_travel(travel, move.ticks(), {.to = move.startup});
        read_weapons(table, move);

        move.height = table.choice("height", {"high", "mid", "low", "any"}, BlowHeight::mid);
        move.damage = whole(table, "damage", {}, 0, most_health);
        move.chip = whole(table, "chip", 0, 0, most_health);
        move.hit_stun = whole(table, "hit_stun", 20, 1);
        move.block_stun = whole(table, "block_stun", 14, 1);
        move.hitstop = whole(table, "hitstop", 8);
        move.push_back = real(table, "push_back", 0.3, -most_metres);
        move.launch = real(table, "launch", 0);
        move.knockdown = table.boolean("knockdown", false) || move.launch > 0;
        data_.moves.push_back(std::move(move));
    }

    void read_weapons(TomlTable& table, Move& move) const {
        for (const std::string& name : table.texts("volumes")) {
            const std::uint32_t volume = checked(table, "volumes", index_in(rig_.volumes, "volume", name), no_index);
            if (volume == no_index) continue;
            if (rig_.volumes[volume].kind != VolumeKind::attack)
                table.fail("volumes", concat(quote(name), " is not an attack volume"));
            move.volumes.push_back(volume);
        }
        if (table.has("projectile")) {
            TomlTable projectile = table.table("projectile");
            const Projectile usual;
            move.projectile = {named(projectile, "joint", &Model::find_joint, projectile.text("joint")),
                               real(projectile, "speed", usual.speed), real(projectile, "radius", usual.radius, 0.001),
                               whole(projectile, "lifetime", usual.lifetime, 1)};
        }
        if (move.volumes.empty() && !move.projectile)
            table.fail("volumes", concat("move ", quote(move.name), " needs 'volumes' or a 'projectile'"));
    }

    void read_cancels(TomlTable& table, Move& move) const {
        for (const std::string& name : table.texts("cancels")) {
            move.cancels.push_back(checked(table, "cancels", index_in(data_.moves, "move", name)));
        }
    }

    static Gait read_gait(TomlTable table, float speed) {
        return {real(table, "speed", speed), real(table, "pace", 1)};
    }

    static Manoeuvre read_manoeuvre(TomlTable& table, const Manoeuvre& usual) {
        const std::uint32_t ticks = whole(table, "ticks", usual.ticks, 1);
        return {ticks, read_travel(table, ticks, usual.travel)};
    }

    /// The commands come in the order of Footwork.
    void read_movement(TomlTable table) {
        data_.walk_forward = read_gait(table.table("walk_forward"), 1.6f);
        data_.walk_back = read_gait(table.table("walk_back"), 1.3f);
        TomlTable dash = table.table("dash"), back_dash = table.table("back_dash");
        TomlTable sidestep = table.table("sidestep"), jump = table.table("jump");
        data_.dash = read_manoeuvre(dash, {20, {2, 14, 1.1f}});
        data_.back_dash = read_manoeuvre(back_dash, {24, {2, 16, 1}});
        data_.sidestep = read_manoeuvre(sidestep, {22, {2, 14, 0.9f}});
        data_.jump = read_manoeuvre(jump, {52, {4, 40, 2, 1.4f}});
        read_command(dash, "command", "66", 14);
        read_command(back_dash, "command", "44", 14);
        read_command(sidestep, "command_in", "d", 14);
        read_command(sidestep, "command_out", "w", 14);
        data_.crouch_ticks = whole(table, "crouch_ticks", 6, 1);
        data_.knockdown_ticks = whole(table, "knockdown_ticks", 48, 1);
        data_.get_up_ticks = whole(table, "get_up_ticks", 32, 1);
    }

    FighterData& data_;
    HitRigDef rig_;
    std::vector<CommandDef> commands_;
};

Result<ControllerPtr> make_posture_controller(const FighterData& data) {
    const auto name = [&](Role role) { return data.model->clips()[data.clip(role).clip].name; };
    return make_controller(data.model,
                           {.parameters = {{"crouch"}},
                            .blend_spaces = {{.name = "the fighter's posture",
                                              .x = "crouch",
                                              .points = {{name(Role::stance), 0}, {name(Role::crouch), 1}}}},
                            .layers = {{.name = "posture"}, {.name = "action"}}});
}

void measure_reach(FighterData& data) {
    World world;
    Hits hits;
    const Result<CloneId> clone = world.spawn({.model = data.model, .transform = data.placement});
    if (!clone || !hits.add(world, {*clone, data.rig})) return;
    std::vector<PlacedVolume> placed;
    for (Move& move : data.moves) {
        for (const std::uint32_t volume : move.volumes) hits.set_enabled(*clone, volume, true);
        for (std::uint32_t tick = move.startup; tick < move.startup + move.active; ++tick) {
            world.play(*clone, move.clip, {.playback = Playback::once, .start = clip_time(move, *data.model, tick)});
            placed.clear();
            hits.place(world, *clone, VolumeKind::attack, placed);
            for (const PlacedVolume& each : placed) {
                move.reach = std::max(
                    move.reach, bounds_of(each.capsule).max.z + move.travel.distance * travelled(move.travel, tick));
            }
        }
        for (const std::uint32_t volume : move.volumes) hits.set_enabled(*clone, volume, false);
    }
}

}  // namespace

Result<FighterKindPtr> read_fighter(std::string_view toml, const FighterModelLoader& load_model,
                                    std::string_view name) {
    const DefaultFloats default_floats;
    if (!load_model) return Error{ErrorCode::invalid_argument, "read_fighter needs a function that loads the model"};
    TomlDocument document(toml, name);
    TomlTable root = document.root();
    if (!root.has("version")) root.integer("version");  // which reports it
    if (const std::int64_t version = root.integer("version", file_version); version != file_version) {
        return document.locate("version",
                               {ErrorCode::unsupported, concat("this is a fighter of version ", version,
                                                               ", and Bunshin reads version ", file_version)});
    }
    auto data = std::make_unique<FighterData>();
    data->name = root.text("name");
    const std::string model_path = root.text("model");
    const std::vector<std::string> clip_files = root.texts("clip_files");
    std::vector<std::string> warnings;
    if (root.has("model")) {
        const Result<ModelPtr> model = load_model(model_path, clip_files);
        warnings = model.warnings();
        data->model = checked(root, "model", model);
        if (!data->model) root.fail("model", "there is no such model");
    }
    FighterReader(*data).read(root);
    if (Status status = document.finish(); !status) return status.error();

    const Result<ControllerPtr> controller = make_posture_controller(*data);
    if (!controller) return document.locate("clips", controller.error());
    data->controller = *controller;
    measure_reach(*data);
    std::string text(toml);
    std::erase(text, '\r');
    data->fingerprint = hash_values(text, data->model->fingerprint());
    return {std::make_shared<FighterKind>(std::move(data)), std::move(warnings)};
}

FighterKind::FighterKind(std::unique_ptr<const FighterData> data) : data_(std::move(data)) {}
FighterKind::~FighterKind() = default;

const std::string& FighterKind::name() const { return data_->name; }
const ModelPtr& FighterKind::model() const { return data_->model; }
const HitRigPtr& FighterKind::rig() const { return data_->rig; }
std::uint32_t FighterKind::health() const { return data_->health; }
std::span<const Move> FighterKind::moves() const { return data_->moves; }
const CommandListPtr& FighterKind::commands() const { return data_->commands; }
std::uint64_t FighterKind::fingerprint() const { return data_->fingerprint; }

std::uint32_t FighterKind::command_of(Footwork footwork) const {
    return static_cast<std::uint32_t>(data_->moves.size()) + static_cast<std::uint32_t>(footwork);
}

}  // namespace bunshin
