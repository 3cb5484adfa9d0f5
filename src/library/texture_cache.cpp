#include "library/texture_cache.h"

#include "base/hash.h"
#include "library/images.h"

namespace bunshin::library {

TexturePtr TextureCache::decode(std::span<const std::byte> bytes, const std::string& name, std::size_t max_bytes) {
    const std::uint64_t key = detail::hash_bytes(bytes);
    {
        const std::scoped_lock lock(mutex_);
        const auto found = by_file_.find(key);
        TexturePtr known = found != by_file_.end() ? found->second.lock() : nullptr;
        if (known && known->pixels.size() <= max_bytes) return known;
    }
    auto decoded = std::make_shared<Texture>(decode_image(bytes, max_bytes));
    decoded->name = name;
    TexturePtr shared = share(decoded);
    const std::scoped_lock lock(mutex_);
    by_file_[key] = shared;
    return shared;
}

TexturePtr TextureCache::share(const TexturePtr& texture) {
    const std::uint64_t key = detail::hash_values(texture->pixels, texture->width);
    TexturePtr known;
    {
        const std::scoped_lock lock(mutex_);
        forget_dead_textures();
        known = by_pixels_[key].lock();
        if (!known) by_pixels_[key] = texture;
    }
    return known && known->width == texture->width && known->pixels == texture->pixels ? known : texture;
}

void TextureCache::forget_dead_textures() {
    if (by_file_.size() + by_pixels_.size() < next_sweep_) return;
    for (Table* table : {&by_file_, &by_pixels_}) {
        std::erase_if(*table, [](const auto& entry) { return entry.second.expired(); });
    }
    next_sweep_ = 2 * (by_file_.size() + by_pixels_.size()) + 16;
}

}  // namespace bunshin::library
