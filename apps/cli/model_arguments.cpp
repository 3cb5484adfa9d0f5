#include "cli/model_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "bunshin/library.h"
#include "cli/report.h"

namespace bunshin::cli {
namespace {

/// NAME=[CLIP:]START..STOP, where CLIP may hold colons itself.
ClipCut parse_cut(const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::size_t colon = text.rfind(':');
    const bool has_source = colon != std::string::npos && colon > equals;
    const std::size_t start = (has_source ? colon : equals) + 1;
    const std::size_t dots = text.find("..", start);
    if (equals == 0 || equals == std::string::npos || dots == std::string::npos) {
        throw UsageError("'" + text + "' is not NAME=[CLIP:]START..STOP");
    }
    ClipCut cut{.name = text.substr(0, equals),
                .source = has_source ? text.substr(equals + 1, colon - equals - 1) : "",
                .start = parse_real(text.substr(start, dots - start)),
                .stop = parse_real(text.substr(dots + 2))};
    if (cut.start < 0 || cut.stop < cut.start) throw UsageError("'" + text + "' needs 0 <= START <= STOP");
    return cut;
}

/// [NAME=]CLIP
ClipMirror parse_mirror(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || text.size() == equals + 1) throw UsageError("'" + text + "' is not [NAME=]CLIP");
    return {.name = equals == std::string::npos ? "" : text.substr(0, equals), .source = text.substr(equals + 1)};
}

/// JOINT=METRES, where JOINT may hold an equals sign itself.
Prop parse_prop(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    if (equals == 0 || equals == std::string::npos) throw UsageError("'" + text + "' is not JOINT=METRES");
    const double metres = parse_real(text.substr(equals + 1));
    if (metres < 0) throw UsageError("'" + text + "' needs METRES >= 0");
    return {text.substr(0, equals), metres};
}

void add_retarget_options(Command& command, LoadOptions& options) {
    RetargetOptions& retarget = options.retarget;
    const auto add_mirror = [&options](const std::string& text) { options.mirrors.push_back(parse_mirror(text)); };
    const auto store_feet = [&retarget](const std::string& text) { retarget.plant_feet = text == "plant"; };
    const auto store_hands = [&retarget](const std::string& text) {
        retarget.keep_hands_together = text == "together";
    };
    command.option("--retarget", retarget.files, "Append this file's clips, moved onto this humanoid");
    command.option("--map", retarget.map, "Correct roles, or pair a creature's chains").value_name("TOML");
    command.custom("--retarget-feet", store_feet, "Keep planted feet planted (the default), or only copy the legs")
        .choices({"plant", "copy"});
    command
        .custom("--retarget-hands", store_hands, "Only copy the arms (the default), or keep hands that meet together")
        .choices({"copy", "together"});
    command.custom("--mirror", add_mirror, "Append a clip with left and right exchanged; CLIP_mirrored without NAME")
        .value_name("[NAME=]CLIP")
        .repeated();
}

void add_source_options(Command& command, LoadOptions& options) {
    const auto add_cut = [&options](const std::string& text) { options.cuts.push_back(parse_cut(text)); };
    command.option("--anim", options.clip_files, "Append this file's clips, bound by joint name");
    command.option("--clip-set", options.clip_sets, "Append a stored set of clips, with this model's bone lengths");
    add_retarget_options(command, options);
    command.custom("--cut", add_cut, "Append a clip cut from another (the first, without CLIP), in seconds")
        .value_name("NAME=[CLIP:]START..STOP")
        .repeated();
    command.option("--search", options.search_folders, "Also look here for textures and buffers").value_name("DIR");
    command.option("--scale", options.scale, "Metres in one unit of a .x, dotXSI or BVH file").positive();
    command.option("--encoding", options.encoding, "Of text in files that declare none, such as Shift-JIS or 1251")
        .value_name("NAME");
    command.option("--ticks-per-second", options.ticks_per_second, "Replace a .x file's tick rate; 0 keeps it")
        .range(0);
}

void add_bake_options(Command& command, BakeOptions& bake) {
    bake.springs = true;
    command.option("--max-influences", bake.max_influences, "Keep each vertex's N heaviest joints; 0 keeps all");
    command.option("--error-at-keys", bake.error_at_keys, "Error allowed at keys, as a share of the pose's diagonal")
        .positive();
    command.option("--error-between-keys", bake.error_between_keys, "Error allowed between keys, likewise").positive();
    command.option("--movable", bake.movable_joints, "A joint that code will move although no clip does")
        .value_name("JOINT");
    const auto add_prop = [&bake](const std::string& text) { bake.props.push_back(parse_prop(text)); };
    command.custom("--prop", add_prop, "Keep those errors this far from a joint too, where a held thing will reach")
        .value_name("JOINT=METRES")
        .repeated();
    command.flag("--compact", bake.compact, "Store the clips in the compact encoding, within the same errors");
}

void add_limit_options(Command& command, Limits& limits) {
    command.option("--max-file-bytes", limits.file_bytes, "Refuse a larger file");
    command.option("--max-expanded-bytes", limits.expanded_bytes, "Refuse a file that inflates or bakes to more");
    command.option("--max-nodes", limits.nodes, "Refuse a file with more nodes");
    command.option("--max-nesting", limits.nesting, "Refuse a file that is nested more deeply");
    command.option("--max-working-bytes", limits.working_bytes, "Keep no more compact clips unpacked than this");
}

}  // namespace

void add_convention_options(Command& command, Convention& convention) {
    const std::vector<std::string> axes = {"+x", "-x", "+y", "-y", "+z", "-z"};
    const auto add_axis = [&](const char* name, Axis& axis, const char* help) {
        const auto store = [axes, &axis](const std::string& text) {
            axis = static_cast<Axis>(std::find(axes.begin(), axes.end(), text) - axes.begin());
        };
        command.custom(name, store, help).choices(axes).section = "Convention";
    };
    const auto store_hand = [&convention](const std::string& text) {
        convention.handedness = text == "left" ? Handedness::left : Handedness::right;
    };
    command.custom("--handedness", store_hand, "Of the axes that the model comes out in")
        .choices({"right", "left"})
        .section = "Convention";
    add_axis("--up", convention.up, "The axis that points up; +y by default");
    add_axis("--front", convention.front, "The way that a character faces; +z by default");
    command.option("--unit", convention.metres_per_unit, "Metres in one unit").positive().section = "Convention";
}

void add_load_options(Command& command, LoadOptions& options) {
    const std::size_t first = command.options.size();
    add_source_options(command, options);
    add_bake_options(command, options.bake);
    add_limit_options(command, options.limits);
    for (std::size_t index = first; index < command.options.size(); ++index) command.options[index].section = "Loading";
}

Option& add_model_arguments(Command& command, ModelArguments& arguments) {
    add_load_options(command, arguments.options);
    return command.option("FILE", arguments.file, "A model: glTF, FBX, .x, Maya ASCII, dotXSI, BVH or .bunshin")
        .required();
}

ModelPtr load_model(const ModelArguments& arguments) { return take(Library().load(arguments.file, arguments.options)); }

void add_clip_arguments(Command& command, ClipArguments& arguments) {
    const Option& clip =
        command.option("--clip", arguments.clip, "The clip, by index (from 0) or name").value_name("NAME|INDEX");
    command.option("--time", arguments.time, "Seconds from the clip's start, clamped to it")
        .value_name("S")
        .needs(clip);
}

std::uint32_t choose_clip(const Model& model, const std::string& name_or_index) {
    if (name_or_index.empty()) return no_index;
    std::uint32_t index = 0;
    const char* end = name_or_index.data() + name_or_index.size();
    const auto [stop, error] = std::from_chars(name_or_index.data(), end, index);
    const bool is_index = error == std::errc{} && stop == end;
    if (is_index && index < model.clips().size()) return index;
    const Result<std::uint32_t> named = model.find_clip(name_or_index);
    if (!named && is_index && !model.clips().empty()) {
        throw Failure(fmt::format("{} (indices 0 to {})", named.error().message, model.clips().size() - 1));
    }
    return take(named);
}

}  // namespace bunshin::cli
