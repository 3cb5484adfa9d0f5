#include "bunshin/convert.h"

#include <algorithm>
#include <deque>

#include "bake/shading.h"
#include "bake/validate.h"
#include "base/hash.h"
#include "base/text.h"
#include "bunshin/model_file.h"
#include "formats/gltf/writer.h"
#include "formats/x/writer.h"
#include "library/errors.h"
#include "library/images.h"
#include "library/import.h"
#include "library/png_encoder.h"
#include "library/staged_file.h"
#include "library/unbake.h"

namespace bunshin::library {
namespace {

namespace fs = std::filesystem;
using scene::ImportError;

struct OutputFile {
    fs::path path;
    Bytes bytes;
};

/// As the renderer does. A writer would otherwise make up every set below the one that a material names.
void fall_back_to_first_uv_set(scene::Scene& scene, scene::Warnings& warnings) {
    std::size_t sets = 1;
    for (const scene::Geometry& geometry : scene.geometries) sets = std::max(sets, geometry.uv_sets.size());
    for (scene::Surface& surface : scene.surfaces) {
        Material& material = surface.material;
        const auto fall_back = [&](std::uint32_t& set) {
            if (set < sets) return;
            warnings.add(detail::concat("material ", detail::quote(material.name), " uses UV set ", set,
                                        ", which no mesh has; it gets the first"));
            set = 0;
        };
        fall_back(material.uv_set);
        for (std::optional<TextureSampling>& own : material.samplings) {
            if (own) fall_back(own->uv_set);
        }
    }
}

/// The scene that a writer is given: checked, and with every image that could be decoded as PNG or JPEG.
scene::Scene scene_to_write(Import& import, const LoadOptions& options) {
    if (options.bake.clips_only) throw ImportError("a clip set is a .bunshin file", ErrorCode::invalid_argument);
    // It is the baker that cuts influences and measures what that costs, and only a baked model takes a clip set.
    const bool baked = options.bake.max_influences > 0 || !options.clip_sets.empty();
    scene::Scene scene = baked ? unbake(value_or_throw(in_convention(import.model(), {}))) : import.finished_scene();
    if (options.convention != Convention{})
        import.warnings().add("the format fixes its own axes and unit, so the convention is not applied");
    bake::validate(scene, options);
    fall_back_to_first_uv_set(scene, import.warnings());
    for (scene::Image& image : scene.images) {
        if (!image.texture) {
            image.bytes.clear();
        } else if (!is_png(image.bytes) && !is_jpeg(image.bytes)) {
            image.bytes = encode_png(*image.texture);
        }
    }
    return scene;
}

std::vector<OutputFile> make_baked(Import& import, const fs::path& destination, const LoadOptions& /*options*/) {
    return {{destination, value_or_throw(write_model(*import.model()))}};
}

std::vector<OutputFile> make_glb(Import& import, const fs::path& destination, const LoadOptions& options) {
    import.keep_uv_transforms();
    scene::Scene scene = scene_to_write(import, options);
    for (scene::Geometry& geometry : scene.geometries) {
        if (!geometry.normals.empty()) continue;  // glTF would take their lack to mean flat ones
        geometry.normals = bake::smooth_normals({.positions = geometry.positions, .indices = geometry.indices});
    }
    return {{destination, gltf::write(std::move(scene), options.bake.error_at_keys / 2, import.warnings())}};
}

/// Named after its content, so that it never replaces a different image, and in letters that any .x reader takes.
std::string image_file_name(const fs::path& destination, const Bytes& bytes) {
    std::string stem = path_text(destination.stem()).substr(0, 64);
    const auto is_odd = [](char letter) {
        return (letter < '0' || letter > '9') && (letter < 'A' || letter > 'Z') && (letter < 'a' || letter > 'z');
    };
    std::ranges::replace_if(stem, is_odd, '_');
    return detail::concat(stem, '_', detail::hash_bytes(bytes) % 10'000'000'000, is_png(bytes) ? ".png" : ".jpg");
}

std::vector<OutputFile> make_x(Import& import, const fs::path& destination, const LoadOptions& options) {
    scene::Scene scene = scene_to_write(import, options);
    for (scene::Image& image : scene.images) {
        if (!image.bytes.empty()) image.path = image_file_name(destination, image.bytes);
    }
    const std::string text = x::write(scene, import.warnings());
    std::vector<OutputFile> files;
    for (scene::Image& image : scene.images) {
        if (image.bytes.empty() || text.find(image.path) == std::string::npos) continue;
        files.push_back({destination.parent_path() / image.path, std::move(image.bytes)});
    }
    const std::span bytes = std::as_bytes(std::span(text));
    files.push_back({destination, {bytes.begin(), bytes.end()}});
    return files;
}

auto maker_for(const fs::path& destination) {
    const std::string extension = detail::lower_case(path_text(destination.extension()));
    if (extension == ".bunshin") return make_baked;
    if (extension == ".glb") return make_glb;
    if (extension == ".x") return make_x;
    throw ImportError("cannot write " + path_text(destination) + ": the extension is not .bunshin, .glb or .x",
                      ErrorCode::invalid_argument);
}

/// A conversion leaves things out, so one that replaced its own source would lose them for good.
void refuse_to_replace(const fs::path& source, const fs::path& destination) {
    std::error_code error;
    if (!fs::equivalent(source, destination, error)) return;
    throw ImportError("cannot write " + path_text(destination) + ": it is one of the files being read",
                      ErrorCode::invalid_argument);
}

Status write_files(Import& import, const fs::path& destination, const LoadOptions& options) {
    std::deque<StagedFile> staged;
    for (const OutputFile& file : maker_for(destination)(import, destination, options))
        staged.emplace_back(file.path, file.bytes);
    for (StagedFile& file : staged) file.commit();
    return Status(import.named_warnings());
}

Status convert_or_throw(const Model& model, const fs::path& destination) {
    const Bytes bytes = value_or_throw(write_model(model));
    const LoadOptions options{.convention = maker_for(destination) == make_baked ? model.convention() : Convention{}};
    TextureCache textures;
    Import import(bytes, path_from_utf8(model.name()), options, {}, textures);
    return write_files(import, destination, options);
}

Status convert_or_throw(const fs::path& source, const fs::path& destination, const LoadOptions& options) {
    maker_for(destination);  // refuses a wrong extension before anything is read
    refuse_to_replace(source, destination);
    for (const fs::path& clip_file : options.clip_files) refuse_to_replace(clip_file, destination);
    for (const fs::path& motion : options.retarget.files) refuse_to_replace(motion, destination);
    for (const fs::path& set : options.clip_sets) refuse_to_replace(set, destination);

    TextureCache textures;  // a shared one would let the order of conversions decide the textures' names
    Import import(source, options, textures);
    return write_files(import, destination, options);
}

}  // namespace
}  // namespace bunshin::library

bunshin::Status bunshin::convert(const std::filesystem::path& source, const std::filesystem::path& destination,
                                 const LoadOptions& options) {
    return library::guarded(library::path_text(source),
                            [&] { return library::convert_or_throw(source, destination, options); });
}

bunshin::Status bunshin::convert(const Model& model, const std::filesystem::path& destination) {
    return library::guarded(model.name(), [&] { return library::convert_or_throw(model, destination); });
}
