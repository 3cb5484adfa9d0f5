#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>

#include "bunshin/model.h"

namespace bunshin::library {

/// One Texture for the same pixels, for as long as anyone holds it. Threads may share one.
class TextureCache {
public:
    /// The texture of an image file, decoded only if it is new, and then given this name. Throws as `decode_image`.
    TexturePtr decode(std::span<const std::byte> bytes, const std::string& name, std::size_t max_bytes);
    /// The texture that already has these pixels, or else this one.
    TexturePtr share(const TexturePtr& texture);

private:
    using Table = std::unordered_map<std::uint64_t, std::weak_ptr<const Texture>>;

    void forget_dead_textures();

    std::mutex mutex_;
    Table by_file_, by_pixels_;
    std::size_t next_sweep_ = 0;
};

}  // namespace bunshin::library
