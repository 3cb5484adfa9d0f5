// The calls that need bunshin::import, and what they do without it.

#include "bunshin/convert.h"
#include "c/handles.h"
#include "c/structs.h"

using namespace bunshin;
using namespace bunshin::c;

#ifdef BUNSHIN_HAS_IMPORT

namespace {

std::filesystem::path to_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::vector<std::string> to_strings(const bunshin_strings& list, const char* name) {
    std::vector<std::string> strings;
    for (const char* text : need_array(list.items, list.count, name)) {
        if (text == nullptr) refuse(name, "has an item that is null");
        strings.emplace_back(text);
    }
    return strings;
}

std::vector<std::filesystem::path> to_paths(const bunshin_strings& list, const char* name) {
    std::vector<std::filesystem::path> paths;
    for (const std::string& text : to_strings(list, name)) paths.push_back(to_path(text));
    return paths;
}

LoadOptions to_options(const bunshin_load_def& def) {
    LoadOptions options;
    options.limits = to_limits(def.limits);
    options.clip_files = to_paths(def.clip_files, "clip_files");
    options.retarget.files = to_paths(def.retarget_files, "retarget_files");
    for (const std::string& clip : to_strings(def.mirrored_clips, "mirrored_clips")) {
        options.mirrors.push_back({.source = clip});
    }
    options.clip_sets = to_paths(def.clip_sets, "clip_sets");
    options.search_folders = to_paths(def.search_folders, "search_folders");
    options.bake.movable_joints = to_strings(def.movable_joints, "movable_joints");
    options.retarget.map = to_path(optional_text(def.retarget_map));
    options.encoding = optional_text(def.encoding);
    options.convention = to_convention(def.convention);
    options.scale = def.scale;
    options.ticks_per_second = def.ticks_per_second;
    options.bake.error_at_keys = def.error_at_keys;
    options.bake.error_between_keys = def.error_between_keys;
    options.bake.max_influences = def.max_influences;
    options.bake.compact = def.compact != 0;
    options.bake.clips_only = def.clips_only != 0;
    options.bake.springs = def.springs != 0;
    options.retarget.plant_feet = def.plant_feet != 0;
    options.retarget.keep_hands_together = def.keep_hands_together != 0;
    return options;
}

SideFileReader to_reader(const bunshin_load_def& def) {
    if (def.read_side_file == nullptr) return {};
    return
        [read = def.read_side_file, user = def.user](std::string_view path) -> std::optional<std::vector<std::byte>> {
            const void* bytes = nullptr;
            std::size_t size = 0;
            if (read(user, std::string(path).c_str(), &bytes, &size) == 0 || (bytes == nullptr && size > 0)) return {};
            const auto* first = static_cast<const std::byte*>(bytes);
            return std::vector(first, first + size);
        };
}

}  // namespace

bunshin_bool bunshin_has_importer() { return true; }

bunshin_status bunshin_library_create(bunshin_library** library) {
    return guard([&] {
        bunshin_library*& out = need(library, "library");
        out = make<bunshin_library>();
    });
}

bunshin_status bunshin_library_destroy(bunshin_library* library) { return destroy(library); }

bunshin_status bunshin_library_load(bunshin_library* library, const char* path, const bunshin_load_def* def,
                                    bunshin_model** model, bunshin_buffer** warnings) {
    return guard([&] {
        bunshin_model*& out = need(model, "model");
        give(object(library).load(to_path(need_text(path, "path")), to_options(read_def(def))), out, warnings);
    });
}

bunshin_status bunshin_library_load_memory(bunshin_library* library, const void* bytes, size_t size, const char* name,
                                           const bunshin_load_def* def, bunshin_model** model,
                                           bunshin_buffer** warnings) {
    return guard([&] {
        bunshin_model*& out = need(model, "model");
        const bunshin_load_def load = read_def(def);
        give(object(library).load(need_bytes(bytes, size), need_text(name, "name"), to_options(load), to_reader(load)),
             out, warnings);
    });
}

bunshin_status bunshin_convert(const char* source, const char* destination, const bunshin_load_def* def,
                               bunshin_buffer** warnings) {
    return guard([&] {
        give_warnings(convert(to_path(need_text(source, "source")), to_path(need_text(destination, "destination")),
                              to_options(read_def(def))),
                      warnings);
    });
}

#else

namespace {

bunshin_status no_importer() {
    return guard([] {
        refuse("this build of Bunshin", "has no importer; bunshin_model_read opens .bunshin files",
               ErrorCode::unsupported);
    });
}

}  // namespace

bunshin_bool bunshin_has_importer() { return false; }

bunshin_status bunshin_library_create(bunshin_library**) { return no_importer(); }

bunshin_status bunshin_library_destroy(bunshin_library* library) {
    return library == nullptr ? BUNSHIN_OK : no_importer();
}

bunshin_status bunshin_library_load(bunshin_library*, const char*, const bunshin_load_def*, bunshin_model**,
                                    bunshin_buffer**) {
    return no_importer();
}

bunshin_status bunshin_library_load_memory(bunshin_library*, const void*, size_t, const char*, const bunshin_load_def*,
                                           bunshin_model**, bunshin_buffer**) {
    return no_importer();
}

bunshin_status bunshin_convert(const char*, const char*, const bunshin_load_def*, bunshin_buffer**) {
    return no_importer();
}

#endif
