#include "cli/show_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bunshin/face.h"
#include "cli/report.h"
#include "viewer/stage_choices.h"

namespace bunshin::cli {
namespace {

using app::radians_per_degree;
using Section = void (*)(Command&, ShowArguments&);

/// From `least` to `most` numbers with commas between them.
std::vector<float> parse_numbers(const std::string& text, std::size_t least, std::size_t most) {
    std::vector<float> numbers;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t stop = std::min(text.find(',', start), text.size());
        const double number = parse_real(text.substr(start, stop - start));
        if (std::abs(number) > 1e9) throw UsageError("'" + text + "' is too large");
        numbers.push_back(static_cast<float>(number));
        start = stop + 1;
    }
    if (numbers.size() < least || numbers.size() > most)
        throw UsageError("'" + text + "' has the wrong count of numbers");
    return numbers;
}

Color parse_color(const std::string& text) {
    const std::vector<float> rgb = parse_numbers(text, 3, 3);
    if (std::ranges::min(rgb) < 0) throw UsageError("'" + text + "' has a negative part");
    return {rgb[0], rgb[1], rgb[2]};
}

std::pair<std::string, float> parse_weighted(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos) throw UsageError("'" + text + "' is not NAME=WEIGHT");
    return {text.substr(0, equals), parse_numbers(text.substr(equals + 1), 1, 1)[0]};
}

float parse_degrees(const std::string& text, float low, float high) {
    const double degrees = parse_real(text);
    if (degrees < low || degrees > high) throw UsageError(fmt::format("'{}' is not from {} to {}", text, low, high));
    return static_cast<float>(degrees) * radians_per_degree;
}

/// A flag that runs `action`.
void add_switch(Command& command, std::string name, std::function<void()> action, std::string help) {
    command.flag(std::move(name), command.keep<bool>(), std::move(help)).store =
        [action = std::move(action)](const std::string&) { action(); };
}

void add_cast_options(Command& command, ShowArguments& arguments) {
    add_clip_arguments(command, arguments.clip);
    const auto blend = [&arguments](const std::string& text) {
        arguments.blend.push_back(parse_weighted(text));
        const float weight = arguments.blend.back().second;
        if (weight < 0 || weight > 1) throw UsageError("'" + text + "' needs a weight from 0 to 1");
        if (arguments.blend.size() >= max_tracks) throw UsageError("too many clips");
    };
    command.custom("--blend", blend, "Blend in another clip, in step with --clip").value_name("CLIP=WEIGHT").repeated();
    const auto morph = [&arguments](const std::string& text) { arguments.morphs.push_back(parse_weighted(text)); };
    command.custom("--morph", morph, "Hold a morph at a weight").value_name("MORPH=WEIGHT").repeated();
    command.option("--clones", arguments.show.cast.clones, "A field of this many, each in its own pose")
        .range(1, app::max_clones);
    command.option("--mix", arguments.mix, "Without --clip, a clip for clones to pick from; by default all that move")
        .value_name("CLIP");
    command.option("--tint", arguments.tinted, "Give each clone its own colour of this material")
        .value_name("MATERIAL");
    add_switch(
        command, "--no-springs", [&cast = arguments.show.cast] { cast.springs = false; },
        "Leave the model's springs out");
    command.option("--hide", arguments.hidden, "Hide a mesh").value_name("MESH");
    command.option("--show", arguments.shown, "Show a mesh that the file hides").value_name("MESH");
}

void add_face_options(Command& command, ShowArguments& arguments) {
    const auto expression = [&arguments](const std::string& text) {
        const float weight = arguments.expressions.emplace_back(parse_weighted(text)).second;
        if (weight < 0 || weight > 1) throw UsageError("'" + text + "' needs a weight from 0 to 1");
    };
    command.custom("--expression", expression, "Hold a VRM expression at a weight")
        .value_name("NAME=WEIGHT")
        .repeated();
    const auto look_at = [&cast = arguments.show.cast](const std::string& text) {
        const std::vector<float> point = parse_numbers(text, 3, 3);
        cast.look_at = Vec3{point[0], point[1], point[2]};
    };
    command.custom("--look-at", look_at, "Turn a VRM character's eyes to this point").value_name("X,Y,Z");
}

void add_picture_options(Command& command, ShowArguments& arguments) {
    app::Show& show = arguments.show;
    add_screen_options(command, arguments.screen);
    const std::vector<std::string> ups(app::up_names.begin(), app::up_names.end());
    const auto up = [&show, ups](const std::string& text) {
        show.up = app::up_axes[std::ranges::find(ups, text) - ups.begin()];
    };
    command.custom("--stand", up, "Stand a lying model up: its axis that points at the sky").choices(ups);
    const auto yaw = [&show](const std::string& text) { show.yaw = parse_degrees(text, -360, 360); };
    command.custom("--yaw", yaw, "The camera, round from the front towards +X").value_name("DEGREES");
    const auto pitch = [&show](const std::string& text) { show.pitch = parse_degrees(text, -90, 90); };
    command.custom("--pitch", pitch, "The camera, above the horizon").value_name("DEGREES");
    const auto lens = [&show](const std::string& text) { show.field_of_view = parse_degrees(text, 1, 150); };
    command.custom("--fov", lens, "The field of view, from bottom to top").value_name("DEGREES");
    command.option("--zoom", show.zoom, "How much closer than the automatic framing").range(0.001, 1000);
    add_switch(
        command, "--full-detail", [&show] { show.stage.detail_error = 0; }, "Do not simplify distant clones");
}

void add_light_options(Command& command, ShowArguments& arguments) {
    Stage& stage = arguments.show.stage;
    add_shadow_option(command, stage.shadows.kind);
    add_switch(
        command, "--no-self-shadow", [&stage] { stage.shadows.self_shadowing = false; }, "Shadow only the ground");
    const auto sun = [&stage](const std::string& text) {
        const std::vector<float> angles = parse_numbers(text, 2, 2);
        stage.lights.sun.direction = app::sun_direction({angles[0], angles[1]});
    };
    command.custom("--sun", sun, "Degrees round from the front towards +X, and up").value_name("ROUND,UP");
    const auto sun_color = [&stage](const std::string& text) { stage.lights.sun.color = parse_color(text); };
    command.custom("--sun-color", sun_color, "In linear light").value_name("R,G,B");
    const auto ambient = [&lights = stage.lights](const std::string& text) {
        lights.ambient_above = lights.ambient_below = parse_color(text);
    };
    command.custom("--ambient", ambient, "The same ambient light from all sides").value_name("R,G,B");
    const auto lamp = [&points = stage.lights.points](const std::string& text) {
        std::vector<float> n = parse_numbers(text, 4, 7);
        n.resize(7, 1);
        if (n[3] <= 0) throw UsageError("'" + text + "' needs a range above 0");
        if (points.size() == max_point_lights) throw UsageError("there may be 8 at most");
        points.push_back({{n[0], n[1], n[2]}, {n[4], n[5], n[6]}, n[3]});
    };
    command.custom("--point-light", lamp, "Add a point light").value_name("X,Y,Z,RANGE[,R,G,B]").repeated();
    command.option("--sky", arguments.sky, "A DDS cube, any one of six images named by side, or all six: +X -X +Y ...")
        .value_name("FILE");
    add_switch(
        command, "--no-haze", [&stage] { stage.sky.haze_distance = 0; }, "Keep the distance clear");
    add_switch(
        command, "--no-ground", [&stage] { stage.ground.visible = false; }, "Leave the ground out");
    command.option("--hills", stage.ground.hills, "Metres by which the ground rises and falls").range(0, 1e6);
}

void add_debug_options(Command& command, ShowArguments& arguments) {
    app::Overlays& overlays = arguments.show.overlays;
    command.flag("--skeleton", overlays.skeleton, "Draw the bones; a model with no mesh always has them");
    command.flag("--axes", overlays.axes, "Draw each joint's axes");
    command.flag("--bounds", overlays.bounds, "Draw the boxes that culling uses");
    command.option("--weights", arguments.weights, "Paint a joint's skin weights, from blue to red")
        .value_name("JOINT");
}

}  // namespace

void add_screen_options(Command& command, app::ScreenOptions& screen) {
    const auto size = [&screen](const std::string& text) {
        const std::size_t by = text.find('x');
        if (by == std::string::npos) throw UsageError("'" + text + "' is not WxH");
        screen.width = static_cast<std::uint32_t>(parse_count(text.substr(0, by), 16384));
        screen.height = static_cast<std::uint32_t>(parse_count(text.substr(by + 1), 16384));
        if (screen.width == 0 || screen.height == 0) throw UsageError("'" + text + "' has no pixels");
    };
    command.custom("--size", size, "In pixels").value_name("WxH").default_text =
        fmt::format("{}x{}", screen.width, screen.height);
    command.option("--samples", screen.samples, "For anti-aliasing: 4, or 1 in a window with no GPU")
        .range(1, 32)
        .default_text.clear();
}

void add_shadow_option(Command& command, ShadowKind& kind) {
    const std::vector<std::string> shadows(app::shadow_names.begin(), app::shadow_names.end());
    const auto shadow = [&kind, shadows](const std::string& text) {
        kind = static_cast<ShadowKind>(std::ranges::find(shadows, text) - shadows.begin());
    };
    command.custom("--shadow", shadow, "The kind of shadow").choices(shadows).default_text = "map";
}

Option& add_show_arguments(Command& command, ShowArguments& arguments) {
    const std::pair<const char*, Section> sections[] = {{"Clones", add_cast_options},
                                                        {"Face", add_face_options},
                                                        {"Picture", add_picture_options},
                                                        {"Light", add_light_options},
                                                        {"Debugging", add_debug_options}};
    for (const auto& [heading, add] : sections) {
        const std::size_t first = command.options.size();
        add(command, arguments);
        for (std::size_t i = first; i < command.options.size(); ++i) command.options[i].section = heading;
    }
    return add_model_arguments(command, arguments.model);
}

app::Show resolve_show(const ShowArguments& arguments, const Model& model) {
    app::Show show = arguments.show;
    app::Cast& cast = show.cast;
    cast.clip = choose_clip(model, arguments.clip.clip);
    show.time = arguments.clip.time;
    const auto named_clip = [&](const std::string& name) {
        return name.empty() ? take(model.find_clip(name)) : choose_clip(model, name);
    };
    for (const std::string& name : arguments.mix) cast.mix.push_back(named_clip(name));
    for (const auto& [name, weight] : arguments.blend) cast.blend[named_clip(name)] = weight;
    for (const auto& [name, weight] : arguments.morphs) cast.morphs[take(model.find_morph(name))] = weight;
    for (const auto& [name, weight] : arguments.expressions)
        cast.expressions[take(find_expression(model, name))] = weight;
    if (cast.look_at && face_of(model).gaze.kind == GazeKind::none)
        throw Failure("--look-at needs a VRM character that says how its eyes move");
    for (const std::string& name : arguments.tinted) cast.tinted.insert(take(model.find_material(name)));
    for (const bool wanted : {false, true}) {
        for (const std::string& name : wanted ? arguments.shown : arguments.hidden) {
            const std::uint32_t mesh = take(model.find_mesh(name));
            if (model.meshes()[mesh].visible != wanted) cast.toggled.insert(mesh);
        }
    }
    if (!arguments.weights.empty()) {
        show.overlays.joint = show.stage.heat_map_joint = take(model.find_joint(arguments.weights));
    }
    if (!arguments.sky.empty()) show.stage.sky.cube = take(app::load_sky(arguments.sky));
    return show;
}

}  // namespace bunshin::cli
