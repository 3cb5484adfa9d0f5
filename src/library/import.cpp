#include "library/import.h"

#include <algorithm>
#include <cmath>

#include "bake/bake.h"
#include "bake/validate.h"
#include "base/text.h"
#include "bind/bind.h"
#include "bind/humanoid/misfit.h"
#include "bind/names.h"
#include "bind/retarget/retargeter.h"
#include "bunshin/clip_set.h"
#include "bunshin/model_file.h"
#include "library/errors.h"
#include "library/face_motion.h"
#include "library/formats.h"
#include "library/textures.h"
#include "model/pairing.h"
#include "scene/decoder.h"

namespace bunshin::library {
namespace {

namespace fs = std::filesystem;
using scene::ImportError;

std::vector<fs::path> folders_for(const fs::path& file, const LoadOptions& options) {
    std::vector<fs::path> folders = {file.has_parent_path() ? file.parent_path() : "."};
    folders.insert(folders.end(), options.search_folders.begin(), options.search_folders.end());
    return folders;
}

bool needs_baking_again(const LoadOptions& options) {
    return !options.clip_files.empty() || !options.cuts.empty() || !options.bake.movable_joints.empty() ||
           options.bake.max_influences > 0 || !options.bake.props.empty() || !options.retarget.files.empty() ||
           !options.retarget.map.empty() || !options.retarget.roles.empty() || !options.mirrors.empty();
}

bool is_baked_as(const Model& model, const BakeOptions& options) {
    if (options.clips_only) return model.meshes().empty() && is_clip_set(model.data());
    return !options.compact || model.data().binding.set->working;
}

/// Looking for a humanoid reads skins and meshes, which are otherwise first checked by the baker.
scene::Scene read_sound_scene(scene::Source& source) {
    scene::Scene scene = read_any_format(source);
    bake::validate(scene, source.options);
    return scene;
}

/// Mixamo's files, among others, have an empty "Take 001" before the take that was asked for.
void report_empty_first_take(const Model& model, scene::Warnings& warnings) {
    const std::span<const Clip> clips = model.clips();
    const auto moving = std::ranges::find_if(clips, &Clip::moves);
    if (moving == clips.end() || moving == clips.begin() || !scene::is_generic_take_name(clips[0].name)) return;
    warnings.add(detail::concat("the first clip, ", detail::quote(clips[0].name),
                                ", is an empty take in which nothing moves; the first that moves is ",
                                detail::quote(moving->name), " (clip ", moving - clips.begin(), ")"));
}

void connect(scene::Source& source, SideFiles& side_files) {
    source.read_side_file = [&](std::string_view path) {
        return side_files.read(path, source.encoding, source.warnings);
    };
}

}  // namespace

void check_options(const LoadOptions& options) {
    const auto require_positive = [](double value, const char* name) {
        if (std::isfinite(value) && value > 0) return;
        throw ImportError(detail::concat("the option ", name, " is ", value, "; it must be above 0"),
                          ErrorCode::invalid_argument);
    };
    require_positive(options.scale, "scale");
    if (options.ticks_per_second != 0) require_positive(options.ticks_per_second, "ticks_per_second");
    require_positive(options.bake.error_at_keys, "error_at_keys");
    require_positive(options.bake.error_between_keys, "error_between_keys");
    scene::check_encoding(options.encoding);
    value_or_throw(Conversion::between({}, options.convention));
    if (options.bake.clips_only && !options.clip_sets.empty())
        throw ImportError("a clip set cannot take other sets (clips_only with clip_sets)", ErrorCode::invalid_argument);
}

bool Dependencies::still_hold(const SideFileReader& reader) const {
    return std::ranges::all_of(files, &FileStamp::still_holds) && side_files.still_holds(reader) &&
           std::ranges::all_of(clip_side_files, [](const SideFileLog& log) { return log.still_holds({}); });
}

Import::Import(const fs::path& path, const LoadOptions& options, TextureCache& textures)
    : textures_(textures),
      side_files_(folders_for(path, options), {}, options.limits),
      file_bytes_(read_file(path, options.limits, &dependencies_.files.emplace_back())) {
    start(file_bytes_, path, options);
}

Import::Import(std::span<const std::byte> bytes, const fs::path& name, const LoadOptions& options,
               const SideFileReader& reader, TextureCache& textures)
    : textures_(textures), side_files_(options.search_folders, reader, options.limits) {
    check_file_size(bytes.size(), options.limits);
    start(bytes, name, options);
}

void Import::start(std::span<const std::byte> bytes, const fs::path& name, const LoadOptions& options) {
    check_options(options);
    file_name_ = path_text(name.filename());
    source_.bytes = bytes;
    source_.name = path_text(name.stem());
    source_.options = options;
    connect(source_, side_files_);
    for (const fs::path& folder : options.search_folders) {
        std::error_code error;
        if (fs::is_directory(folder, error)) continue;
        warnings().add("the search folder " + detail::quote(path_text(folder)) + " does not exist");
    }
}

void Import::with_clip_file(const fs::path& path, const std::function<void(scene::Source&)>& use) {
    const LoadOptions& options = source_.options;
    try {
        const Bytes bytes = read_file(path, options.limits, &dependencies_.files.emplace_back());
        SideFiles side_files(folders_for(path, options), {}, options.limits);
        scene::Source source{.bytes = bytes, .name = path_text(path.stem()), .options = options};
        source.expanded_bytes = source_.expanded_bytes;
        connect(source, side_files);
        use(source);
        source_.expanded_bytes = source.expanded_bytes;
        for (const std::string& warning : source.warnings.list()) {
            warnings().add(path_text(path.filename()) + ": " + warning);
        }
        dependencies_.clip_side_files.push_back(side_files.log());
    } catch (const ImportError& error) {
        throw ImportError("clip file " + path_text(path) + ": " + error.what(), error.code());
    }
}

scene::Scene Import::bound_scene() {
    scene::Scene scene = needs_baking_again(source_.options) ? read_sound_scene(source_) : read_any_format(source_);
    if (!scene.takes.empty() && !scene.takes.front().channels.empty()) {
        source_.warnings.add(
            "the file has curves but no skeleton, so nothing moves: load a rig, and name this file with --anim "
            "(clip_files)");
    }
    for (const fs::path& path : source_.options.clip_files) {
        with_clip_file(path, [&](scene::Source& source) {
            if (is_model_file(source.bytes)) {
                throw ImportError("a .bunshin file is already baked; name the file that it was made from",
                                  ErrorCode::unsupported);
            }
            const std::size_t own = scene.takes.size();
            const scene::Partners partners =
                scene::bind_clips(scene, read_any_format(source), source.name, source.options.limits, source.warnings);
            std::string misfit = bind::describe_misfit(scene, partners, std::span(scene.takes).subspan(own));
            if (!misfit.empty()) source.warnings.add(std::move(misfit));
            source.check_nodes(scene.nodes.size());
        });
    }
    return scene;
}

bind::MapFile Import::read_map() {
    const fs::path& path = source_.options.retarget.map;
    if (path.empty()) return {};
    Bytes bytes;
    try {
        bytes = read_file(path, source_.options.limits, &dependencies_.files.emplace_back());
    } catch (const ImportError& error) {
        throw ImportError("map " + path_text(path) + ": " + error.what(), error.code());
    }
    return {scene::Source{.bytes = bytes}.text(), path_text(path)};
}

scene::Scene Import::finished_scene() {
    const LoadOptions& options = source_.options;
    scene::Scene scene = bound_scene();
    bind::Retargeter retargeter(scene, options.retarget, read_map());
    for (const fs::path& path : options.retarget.files) {
        with_clip_file(path, [&](scene::Source& source) {
            const std::size_t own = scene.takes.size();
            retargeter.add_motion(read_sound_scene(source), path_text(path.filename()), source);
            for (scene::Take& take : std::span(scene.takes).subspan(own))
                play_face_motion(scene, take, source.warnings);
        });
    }
    scene::cut_clips(scene, options.cuts);
    retargeter.add_mirrors(options.mirrors, source_.warnings);
    load_textures(scene, source_, textures_);
    return scene;
}

RigMap Import::rig_map() {
    scene::Scene scene = bound_scene();
    bake::validate(scene, source_.options);
    bind::Retargeter retargeter(scene, source_.options.retarget, read_map());
    for (const fs::path& path : source_.options.retarget.files) {
        with_clip_file(path, [&](scene::Source& source) {
            retargeter.describe_motion(read_sound_scene(source), path_text(path.filename()), source);
        });
    }
    return retargeter.rig_map();
}

ModelPtr Import::model(const SetOpener& share_set) {
    const LoadOptions& options = source_.options;
    ModelPtr model;
    if (is_model_file(source_.bytes) && !needs_baking_again(options))
        model = value_or_throw(read_model(source_.bytes, options.limits));
    model = model && is_baked_as(*model, options.bake)
                ? share_textures(model, textures_)
                : bake::bake(finished_scene(), source_.name, options, source_.warnings);
    model = value_or_throw(in_convention(model, options.convention));
    for (const fs::path& path : options.clip_sets) {
        with_clip_file(path, [&](scene::Source& source) {
            if (!is_model_file(source.bytes))
                throw ImportError("it is not a clip set: convert it to .bunshin with --clips-only");
            const ModelPtr set =
                value_or_throw(share_set ? share_set(source.bytes)
                                         : in_convention(value_or_throw(read_model(source.bytes, options.limits)),
                                                         options.convention));
            const Result<ModelPtr> joined = with_clips(model, set, options.limits);
            for (const std::string& warning : joined.warnings()) source.warnings.add(warning);
            model = value_or_throw(joined);
        });
    }
    report_empty_first_take(*model, source_.warnings);
    return model;
}

std::vector<std::string> Import::named_warnings() const {
    std::vector<std::string> named;
    for (const std::string& warning : source_.warnings.list()) named.push_back(message_about(file_name_, warning));
    return named;
}

Dependencies Import::dependencies() const {
    Dependencies all = dependencies_;
    all.side_files = side_files_.log();
    return all;
}

}  // namespace bunshin::library
