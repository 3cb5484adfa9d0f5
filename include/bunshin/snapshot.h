#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bunshin/controller.h"
#include "bunshin/model.h"

namespace bunshin {

namespace detail {
struct State;
}

/// A copy of a World's whole simulation, without palettes or events. It keeps the models, controllers and textures of
/// its clones alive, so any World can restore it. Saving into the same one again reuses its memory.
class Snapshot {
public:
    /// Empty until a World saves into it.
    Snapshot();
    Snapshot(const Snapshot& other);
    Snapshot(Snapshot&& other) noexcept;
    Snapshot& operator=(const Snapshot& other);
    Snapshot& operator=(Snapshot&& other) noexcept;
    ~Snapshot();

    bool empty() const { return !state_; }
    /// What `World::state_hash` gave when it was saved; 0 if it is empty.
    std::uint64_t hash() const;
    /// For a file or a network, with a checksum. Models, controllers and textures are named by hash, not stored.
    std::vector<std::byte> to_bytes() const;

    /// Names the first field that differs, such as "clone 12, track 1: position", or nothing if none does.
    std::optional<std::string> first_difference(const Snapshot& other) const;

private:
    friend class World;
    std::unique_ptr<detail::State> state_;
};

/// What the bytes of a snapshot may refer to, besides all that the World's clones are using.
struct SnapshotAssets {
    std::vector<ModelPtr> models;
    std::vector<ControllerPtr> controllers;
    std::vector<TexturePtr> textures;
};

}  // namespace bunshin
