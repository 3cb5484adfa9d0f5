// The keys are the fields of ControllerDef, so the path of a mistake in one is its path in the other, but for a few
// keys that stand for two fields.

#include <map>

#include "base/float_mode.h"
#include "base/toml.h"
#include "control/compiler.h"
#include "control/physics_toml.h"

namespace bunshin {
namespace {

using detail::TomlTable;

float small_number(TomlTable& table, std::string_view key, std::optional<double> fallback = {}) {
    return static_cast<float>(table.number(key, fallback));
}

template <class Def>
std::vector<Def> read_each(TomlTable& table, std::string_view key, Def (*read)(TomlTable&)) {
    std::vector<Def> defs;
    for (TomlTable& each : table.tables(key)) defs.push_back(read(each));
    return defs;
}

std::string parameter_name(TomlTable& table, std::string_view key) {
    std::string name = table.text(key);
    if (name.empty()) table.fail(key, "a parameter's name cannot be empty");
    return name;
}

EventDef read_event(TomlTable& table) {
    return {table.text("name"), table.text("clip"), table.number("time"), table.integer("value", 0)};
}

FootfallDef read_footfall(TomlTable& table) { return {table.text("name"), table.text("joint"), table.texts("clips")}; }

BlendPoint read_point(TomlTable& table) {
    return {table.text("clip"), small_number(table, "x"), small_number(table, "y", 0)};
}

WindowDef read_window(TomlTable& table) {
    return {table.text("name"), table.text("clip"), table.number("from", 0),
            table.has("to") ? std::optional(table.number("to")) : std::nullopt, table.boolean("warp", false)};
}

BlendSpaceDef read_blend_space(TomlTable& table) {
    BlendSpaceDef def{table.text("name"), table.text("x"), table.text("y", ""), read_each(table, "points", read_point),
                      table.texts("markers")};
    if (table.has_text("match_travel")) def.travel_parameter = parameter_name(table, "match_travel");
    def.match_travel = table.has_text("match_travel") || table.boolean("match_travel", false);
    return def;
}

TransitionDef read_transition(TomlTable& table) {
    return {.from = table.text("from", ""),
            .to = table.text("to"),
            .when = table.texts("when"),
            .after = table.number("after", 0),
            .at_end = table.boolean("at_end", false),
            .fade = table.number("fade", TransitionDef{}.fade),
            .ease = table.choice("ease", {"linear", "in_out"}, Ease::linear),
            .blend = table.choice("blend", {"cross_fade", "inertial"}, Blend::cross_fade),
            .in_phase = table.boolean("in_phase", false)};
}

StateDef read_state(TomlTable& table) {
    StateDef def{table.text("name"), table.text("clip", ""),
                 table.choice("playback", {"loop", "once", "ping_pong"}, Playback::loop)};
    if (table.has_text("speed")) {
        def.speed_parameter = parameter_name(table, "speed");
    } else {
        def.speed = small_number(table, "speed", 1);
    }
    for (auto& entry : table.texts_or_tables("random")) {
        TomlTable* choice = std::get_if<TomlTable>(&entry);
        def.random.push_back(choice != nullptr ? ClipChoice{choice->text("clip"), small_number(*choice, "weight", 1)}
                                               : ClipChoice{*std::get_if<std::string>(&entry)});
    }
    def.states = read_each(table, "states", read_state);
    def.transitions = read_each(table, "transitions", read_transition);
    return def;
}

MaskEntry read_mask_entry(TomlTable& table) { return {table.text("name"), small_number(table, "weight", 1)}; }

LayerDef read_layer(TomlTable& table) {
    return {.name = table.text("name"),
            .mask = read_each(table, "mask", read_mask_entry),
            .weight = small_number(table, "weight", 1),
            .additive = table.boolean("additive", false),
            .reference = table.text("reference", ""),
            .reference_time = table.number("reference_time", 0),
            .states = read_each(table, "states", read_state),
            .transitions = read_each(table, "transitions", read_transition)};
}

AimShare read_share(TomlTable& table) {
    const AimShare usual;
    return {table.text("joint"), small_number(table, "share", usual.share),
            small_number(table, "max_angle", usual.max_angle)};
}

GoalDef read_goal(TomlTable& table) {
    return {.name = table.text("name"),
            .kind = table.choice("kind", {"reach", "aim", "joint"}, GoalKind::reach),
            .joint = table.text("joint"),
            .simulated = table.boolean("simulated", false),
            .space = table.choice("space", {"world", "model"}, Space::world),
            .middle = table.text("middle", ""),
            .upper = table.text("upper", ""),
            .forward = table.has("forward") ? std::optional(table.vec3("forward")) : std::nullopt,
            .max_angle = small_number(table, "max_angle", GoalDef{}.max_angle),
            .spread = read_each(table, "spread", read_share)};
}

FootDef read_leg(TomlTable& table) {
    return {table.text("ankle"), table.text("toe", ""), table.text("knee", ""), table.text("hip", "")};
}

FeetDef read_feet(TomlTable table) {
    const FeetDef usual;
    return {read_each(table, "legs", read_leg),
            table.text("pelvis", ""),
            table.text("weight", ""),
            table.boolean("hold", usual.hold),
            small_number(table, "max_step", usual.max_step),
            small_number(table, "max_slope", usual.max_slope)};
}

/// For paths in a ControllerDef, the path in the file, where that differs.
using MovedPaths = std::map<std::string, std::string, std::less<>>;

void read_triggers(TomlTable& root, ControllerDef& def, MovedPaths& moved) {
    for (auto& entry : root.texts_or_tables("triggers")) {
        const std::string in_file = detail::element("", "triggers", def.triggers.size() + def.waiting_triggers.size());
        if (TomlTable* table = std::get_if<TomlTable>(&entry)) {
            moved[detail::element("", "waiting_triggers", def.waiting_triggers.size())] = in_file;
            def.waiting_triggers.push_back({table->text("name"), table->number("hold", 0)});
        } else {
            moved[detail::element("", "triggers", def.triggers.size())] = in_file;
            def.triggers.push_back(*std::get_if<std::string>(&entry));
        }
    }
}

std::string path_in_file(std::string_view path, const MovedPaths& moved) {
    if (const auto found = moved.find(path); found != moved.end()) return found->second;
    const std::string above(path.substr(0, path.rfind('.') + 1));
    if (path.ends_with(".speed_parameter")) return above + "speed";
    return path.ends_with(".travel_parameter") ? above + "match_travel" : std::string(path);
}

ControllerDef read_def(TomlTable root, MovedPaths& moved) {
    ControllerDef def;
    TomlTable parameters = root.table("parameters");
    for (const std::string& name : parameters.keys()) def.parameters.push_back({name, small_number(parameters, name)});
    read_triggers(root, def, moved);
    def.events = read_each(root, "events", read_event);
    def.footfalls = read_each(root, "footfalls", read_footfall);
    def.windows = read_each(root, "windows", read_window);
    def.blend_spaces = read_each(root, "blend_spaces", read_blend_space);
    def.layers = read_each(root, "layers", read_layer);
    if (root.has("root_motion")) {
        TomlTable table = root.table("root_motion");
        const RootMotionDef usual;
        def.root_motion = {table.text("joint"), table.boolean("turn", usual.turn),
                           table.boolean("vertical", usual.vertical), table.vec3("up", usual.up)};
    }
    def.goals = read_each(root, "goals", read_goal);
    if (root.has("feet")) def.feet = read_feet(root.table("feet"));
    def.springs = detail::read_springs(root.table("springs"));
    def.ragdolls = detail::read_ragdolls(root);
    return def;
}

}  // namespace

Result<ControllerPtr> read_controller(ModelPtr model, std::string_view toml, std::string_view name) {
    const detail::DefaultFloats default_floats;
    detail::TomlDocument document(toml, name);
    MovedPaths moved;
    const ControllerDef def = read_def(document.root(), moved);
    if (const Status status = document.finish(); !status) return status.error();
    return detail::compile(std::move(model), def, [&](std::string_view path, const Error& error) {
        return document.locate(path_in_file(path, moved), error);
    });
}

}  // namespace bunshin
