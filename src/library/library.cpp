#include "bunshin/library.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/hash.h"
#include "bunshin/model_file.h"
#include "library/dds.h"
#include "library/errors.h"
#include "library/import.h"

namespace bunshin {
namespace {

namespace fs = std::filesystem;

/// What came of one source under one set of options.
struct Slot {
    LoadOptions options;
    std::mutex turn;  ///< Guards the rest, so that a load waits only for another load of the very same thing.
    std::weak_ptr<const Model> model;
    std::vector<std::string> warnings;
    library::Dependencies dependencies;
};

/// A file's path, or the name and the hash of bytes in memory.
using SourceKey = std::pair<fs::path, std::optional<std::uint64_t>>;

/// One spelling for each path. A link to a file stays itself, since its name and its folder count.
fs::path plain_path(const fs::path& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error);
    const fs::path folder = fs::canonical(absolute.parent_path(), error);
    return error ? absolute : folder / absolute.filename();
}

LoadOptions with_plain_paths(LoadOptions options) {
    for (fs::path& path : options.clip_files) path = plain_path(path);
    for (fs::path& path : options.retarget.files) path = plain_path(path);
    for (fs::path& path : options.clip_sets) path = plain_path(path);
    if (!options.retarget.map.empty()) options.retarget.map = plain_path(options.retarget.map);
    for (fs::path& path : options.search_folders) path = plain_path(path / "");
    return options;
}

bool is_abandoned(const std::shared_ptr<Slot>& slot) {
    if (slot.use_count() > 1) return false;
    const std::scoped_lock turn(slot->turn);
    return slot->model.expired();
}

}  // namespace

struct Library::State {
    library::TextureCache textures;
    std::mutex mutex;  ///< Guards the table below, and is never held during a load.
    std::multimap<SourceKey, std::shared_ptr<Slot>> slots;
    std::size_t next_sweep = 0;

    std::shared_ptr<Slot> slot_for(const SourceKey& key, LoadOptions options) {
        const std::scoped_lock lock(mutex);
        const auto [first, last] = slots.equal_range(key);
        const auto found =
            std::find_if(first, last, [&](const auto& entry) { return entry.second->options == options; });
        if (found != last) return found->second;
        if (slots.size() >= next_sweep) {
            std::erase_if(slots, [](const auto& entry) { return is_abandoned(entry.second); });
            next_sweep = 2 * slots.size() + 16;
        }
        auto slot = std::make_shared<Slot>();
        slot->options = std::move(options);
        return slots.emplace(key, slot)->second;
    }

    template <class StartImport>
    Result<ModelPtr> load(const SourceKey& key, const LoadOptions& options, const SideFileReader& reader,
                          const StartImport& start_import) {
        const std::shared_ptr<Slot> slot = slot_for(key, with_plain_paths(options));
        const std::scoped_lock turn(slot->turn);
        ModelPtr model = slot->model.lock();
        if (!model || !slot->dependencies.still_hold(reader)) {
            library::Import import = start_import();
            model = import.model([&](std::span<const std::byte> bytes) { return load_set(bytes, options); });
            slot->model.reset();  // in case the next lines throw
            slot->warnings = import.named_warnings();
            slot->dependencies = import.dependencies();
            slot->model = model;
        }
        return {model, slot->warnings};
    }

    /// By its content, so that a whole cast shares it.
    Result<ModelPtr> load_set(std::span<const std::byte> bytes, const LoadOptions& options) {
        const std::shared_ptr<Slot> slot =
            slot_for({{}, detail::hash_bytes(bytes, 1)}, {.convention = options.convention, .limits = options.limits});
        const std::scoped_lock turn(slot->turn);
        if (ModelPtr known = slot->model.lock()) return known;
        Result<ModelPtr> set = read_model(bytes, options.limits);
        if (set) set = in_convention(*set, options.convention);
        if (set) slot->model = *set;
        return set;
    }
};

Library::Library() : state_(std::make_unique<State>()) {}

Library::~Library() = default;

Result<ModelPtr> Library::load(const fs::path& path, const LoadOptions& options) {
    return library::guarded(library::path_text(path), [&] {
        return state_->load({plain_path(path), std::nullopt}, options, {},
                            [&] { return library::Import(path, options, state_->textures); });
    });
}

Result<ModelPtr> Library::load(std::span<const std::byte> bytes, std::string_view name, const LoadOptions& options,
                               const SideFileReader& side_files) {
    return library::guarded(std::string(name), [&] {
        const fs::path path = library::path_from_utf8(name);
        return state_->load({path, detail::hash_bytes(bytes)}, options, side_files,
                            [&] { return library::Import(bytes, path, options, side_files, state_->textures); });
    });
}

Result<TexturePtr> Library::load_texture(const fs::path& path) {
    return library::guarded(library::path_text(path), [&]() -> Result<TexturePtr> {
        const Limits limits;
        return state_->textures.decode(library::read_file(path, limits), library::path_text(path.filename()),
                                       limits.expanded_bytes);
    });
}

Result<std::array<TexturePtr, 6>> Library::load_cube(const fs::path& path) {
    using Faces = std::array<TexturePtr, 6>;
    return library::guarded(library::path_text(path), [&]() -> Result<Faces> {
        const Limits limits;
        std::vector<Texture> decoded = library::decode_dds(library::read_file(path, limits), limits.expanded_bytes);
        Faces faces;
        if (decoded.size() != faces.size()) throw scene::ImportError("it is one image, not a cube map");
        for (std::size_t face = 0; face < faces.size(); ++face) {
            decoded[face].name = library::path_text(path.filename());
            faces[face] = state_->textures.share(std::make_shared<Texture>(std::move(decoded[face])));
        }
        return faces;
    });
}

}  // namespace bunshin
