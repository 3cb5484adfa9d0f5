#pragma once

#include <cstdint>
#include <vector>

#include "scene/authored.h"
#include "scene/channels.h"

namespace bunshin::maya {

/// Plays the bare curves of a .anim file on a scene's transforms.
class Rig final : public scene::Rig {
public:
    struct Part {
        scene::AuthoredNode place;
        scene::AuthoredTransform transform;
        std::uint32_t compensated = no_index;  ///< The node whose scale this joint undoes.
    };

    /// Keeps the part's stored pose and drops its curves, which belong to the scene's own clip.
    void add(Part part);
    std::vector<scene::NodeMotion> animate(std::span<const scene::NodeChannels> channels) const override;

private:
    std::vector<Part> parts_;
};

}  // namespace bunshin::maya
