#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/load_options.h"
#include "bunshin/model.h"
#include "bunshin/result.h"

namespace bunshin {

/// Gives the bytes of a file that a model refers to (a texture, a buffer), or nothing if there is none.
/// The path is UTF-8 with forward slashes, as the model spells it: it may be absolute or hold "..", so do not trust it.
/// It is called on the loading thread, also to check that a model which the Library has is still current.
using SideFileReader = std::function<std::optional<std::vector<std::byte>>(std::string_view path)>;

/// The factory, in `bunshin::import`: opens model files of every format, and keeps each model and each texture once.
/// Safe to call from several threads. It keeps nothing alive: a model goes when its last user drops it.
class Library {
public:
    Library();
    ~Library();

    /// The same source and options give the same Model, and the same warnings, for as long as anyone holds it and none
    /// of its files changes.
    Result<ModelPtr> load(const std::filesystem::path& path, const LoadOptions& options = {});
    /// `name` stands for the file in messages. The bytes are not kept.
    Result<ModelPtr> load(std::span<const std::byte> bytes, std::string_view name, const LoadOptions& options = {},
                          const SideFileReader& side_files = {});

    /// PNG, JPEG, WebP, BMP, TGA or DDS. The same image gives the same Texture, also inside models.
    Result<TexturePtr> load_texture(const std::filesystem::path& path);
    /// The faces of a DDS cube map as it stores them, in the order +X, -X, +Y, -Y, +Z, -Z.
    Result<std::array<TexturePtr, 6>> load_cube(const std::filesystem::path& path);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace bunshin
