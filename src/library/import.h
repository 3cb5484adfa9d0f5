#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "bunshin/humanoid.h"
#include "bunshin/library.h"
#include "library/files.h"
#include "library/side_files.h"
#include "library/texture_cache.h"
#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::bind {
class MapFile;
}

namespace bunshin::library {

/// Throws scene::ImportError on a value that no file could be loaded with.
void check_options(const LoadOptions& options);

/// All that an import read.
struct Dependencies {
    std::vector<FileStamp> files;
    SideFileLog side_files;
    std::vector<SideFileLog> clip_side_files;

    /// Whether the same import would read the same bytes again.
    bool still_hold(const SideFileReader& reader) const;
};

/// Gives the model in a .bunshin file, in the convention of the import.
using SetOpener = std::function<Result<ModelPtr>(std::span<const std::byte> bytes)>;

/// One model on its way from its source to a Scene, and on to a Model. Everything here throws scene::ImportError.
class Import {
public:
    Import(const std::filesystem::path& path, const LoadOptions& options, TextureCache& textures);
    /// The bytes must outlive this.
    Import(std::span<const std::byte> bytes, const std::filesystem::path& name, const LoadOptions& options,
           const SideFileReader& reader, TextureCache& textures);
    Import(const Import&) = delete;
    Import& operator=(const Import&) = delete;

    /// The scene with all that the options add, and with its textures.
    scene::Scene finished_scene();
    /// That scene baked, or the model that a .bunshin file holds, with the clip sets. `share_set` may keep those.
    ModelPtr model(const SetOpener& share_set = {});
    /// In place of either: the roles that retargeting would go by.
    RigMap rig_map();

    /// Before any of those; see Source::keeps_uv_transforms.
    void keep_uv_transforms() { source_.keeps_uv_transforms = true; }

    /// For later steps to add to.
    scene::Warnings& warnings() { return source_.warnings; }
    /// The warnings, each led by the file's name.
    std::vector<std::string> named_warnings() const;
    Dependencies dependencies() const;

private:
    void start(std::span<const std::byte> bytes, const std::filesystem::path& name, const LoadOptions& options);
    /// Opens a file of clips for `use`, whose errors and warnings are then led by the file's name.
    void with_clip_file(const std::filesystem::path& path, const std::function<void(scene::Source&)>& use);
    /// The model's own scene, with the clips that are bound by name.
    scene::Scene bound_scene();
    bind::MapFile read_map();

    TextureCache& textures_;
    SideFiles side_files_;
    Dependencies dependencies_;
    Bytes file_bytes_;
    std::string file_name_;
    scene::Source source_;
};

}  // namespace bunshin::library
