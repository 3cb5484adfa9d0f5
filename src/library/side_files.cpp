#include "library/side_files.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "library/real_path.h"
#include "scene/decoder.h"
#include "scene/encoding.h"

namespace bunshin::library {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_path = 4096;
constexpr std::string_view texture_folders[] = {"textures", "texture",  "tex",       "images",
                                                "maps",     "pictures", "materials", "sourceimages"};

/// The names in a path after its last "..".
std::vector<std::string> trailing_parts(std::string_view path) {
    std::vector<std::string> parts;
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find('/'));
        path.remove_prefix(std::min(path.size(), part.size() + 1));
        if (part == "..") {
            parts.clear();
        } else if (!part.empty() && part != ".") {
            parts.emplace_back(part);
        }
    }
    return parts;
}

/// Merely asking about a network share would contact its host.
bool is_local(const std::string& path) { return !path.starts_with("//"); }

bool is_usable(const std::string& path) { return path.size() <= longest_path && path.find('\0') == std::string::npos; }

std::optional<std::uint64_t> hash_of(const std::optional<Bytes>& bytes) {
    return bytes ? std::optional(detail::hash_bytes(*bytes)) : std::nullopt;
}

}  // namespace

FolderSearch::FolderSearch(const std::vector<fs::path>& folders) {
    for (const fs::path& folder : folders) {
        if (fs::path real = real_path(folder); !real.empty()) folders_.push_back(std::move(real));
    }
}

bool FolderSearch::inside(const fs::path& real) const {
    return std::ranges::any_of(folders_, [&](const fs::path& folder) {
        return std::mismatch(folder.begin(), folder.end(), real.begin(), real.end()).first == folder.end();
    });
}

fs::path FolderSearch::allowed_file(const fs::path& path) const {
    fs::path real = real_path(path);
    std::error_code error;
    return inside(real) && fs::is_regular_file(real, error) ? real : fs::path();
}

const FolderSearch::Listing& FolderSearch::list(const fs::path& folder) {
    const fs::path real = real_path(folder);
    const auto [place, is_new] = listings_.try_emplace(real);
    if (!is_new || !inside(real)) return place->second;
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator entry(real, error), end; !error && entry != end; entry.increment(error)) {
        paths.push_back(entry->path());
    }
    std::ranges::sort(paths);  // so that names that differ only in case are always tried in one order
    for (const fs::path& path : paths) place->second.emplace(scene::fold_name(name_of(path)), path);
    return place->second;
}

std::string FolderSearch::name_of(const fs::path& path) const {
    const std::u8string stored = path.filename().u8string();
    const std::string name(stored.begin(), stored.end());
    return encoding_.empty() || detail::is_utf8(name) ? scene::to_utf8(name) : scene::Decoder{encoding_}.decode(name);
}

std::vector<fs::path> FolderSearch::spellings(const fs::path& folder, const std::string& name) {
    std::vector<fs::path> paths;
    const auto [first, last] = list(folder).equal_range(scene::fold_name(name));
    for (auto entry = first; entry != last; ++entry)
        paths.insert(name_of(entry->second) == name ? paths.begin() : paths.end(), entry->second);
    return paths;
}

fs::path FolderSearch::find_in_any_case(const fs::path& folder, std::span<const std::string> parts) {
    fs::path place = folder;
    for (const std::string& part : parts.first(parts.size() - 1)) {
        const std::vector<fs::path> found = spellings(place, part);
        if (found.empty()) return {};
        place = found.front();
    }
    for (const fs::path& path : spellings(place, parts.back())) {
        if (fs::path file = allowed_file(path); !file.empty()) return file;
    }
    return {};
}

fs::path FolderSearch::find_in_texture_folders(const fs::path& folder, const std::string& name) {
    for (const auto& [entry, path] : list(folder)) {
        const bool for_textures =
            entry.ends_with(".fbm") || std::ranges::find(texture_folders, entry) != std::end(texture_folders);
        if (!for_textures) continue;
        if (fs::path file = find_in_any_case(path, {&name, 1}); !file.empty()) return file;
    }
    return {};
}

fs::path FolderSearch::find(const std::string& path, const std::string& encoding) {
    if (std::exchange(encoding_, encoding) != encoding) listings_.clear();
    const std::vector<std::string> parts = trailing_parts(path);
    if (parts.empty() || !is_usable(path)) return {};
    for (const fs::path& folder : folders_) {
        if (!is_local(path)) break;
        if (fs::path file = allowed_file(folder / path_from_utf8(path)); !file.empty()) return file;
    }
    for (std::span<const std::string> tail = parts; !tail.empty(); tail = tail.subspan(1)) {
        for (const fs::path& folder : folders_) {
            if (fs::path file = find_in_any_case(folder, tail); !file.empty()) return file;
        }
    }
    for (const fs::path& folder : folders_) {
        if (fs::path file = find_in_texture_folders(folder, parts.back()); !file.empty()) return file;
    }
    return {};
}

bool FolderSearch::leads_outside(const std::string& path) const {
    if (folders_.empty() || !is_local(path) || !is_usable(path)) return false;
    const fs::path real = real_path(folders_.front() / path_from_utf8(path));
    return !real.empty() && !inside(real);
}

bool SideFileLog::still_holds(const SideFileReader& reader) const {
    FolderSearch search(folders);
    for (const auto& [path, entry] : entries) {
        if (hash_of(reader ? reader(path) : std::nullopt) != entry.supplied) return false;
        if (entry.supplied) continue;
        if (search.find(path, encoding) != entry.file.path) return false;
        if (!entry.file.path.empty() && !entry.file.still_holds()) return false;
    }
    return true;
}

SideFiles::SideFiles(const std::vector<fs::path>& folders, SideFileReader reader, const Limits& limits)
    : search_(folders), reader_(std::move(reader)), limits_(limits) {
    for (const fs::path& folder : folders) log_.folders.push_back(fs::absolute(folder));
}

std::optional<Bytes> SideFiles::read(std::string_view path, const std::string& encoding, scene::Warnings& warnings) {
    log_.encoding = encoding;
    std::string request(path);
    std::ranges::replace(request, '\\', '/');
    SideFileLog::Entry& entry = log_.entries[request];
    try {
        if (std::optional<Bytes> supplied = reader_ ? reader_(request) : std::nullopt) {
            entry.supplied = hash_of(supplied);
            check_file_size(supplied->size(), limits_);
            return supplied;
        }
        const fs::path file = search_.find(request, encoding);
        if (file.empty()) return std::nullopt;
        if (search_.leads_outside(request)) {
            warnings.add(detail::concat(detail::quote(path), " is outside the allowed folders, so ",
                                        detail::quote(path_text(file)),
                                        " stands in; --search (search_folders) allows others"));
        }
        return read_file(file, limits_, &entry.file);
    } catch (const scene::ImportError& error) {
        throw scene::ImportError(detail::quote(path) + ": " + error.what(), error.code());
    }
}

}  // namespace bunshin::library
