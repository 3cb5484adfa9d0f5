#pragma once

// One node's own transform: T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1.

#include "formats/fbx/channel.h"
#include "formats/fbx/properties.h"

namespace bunshin::fbx {

/// Lcl Translation, Lcl Rotation and Lcl Scaling, in the file's units.
struct LocalChannels {
    Channel translation, rotation, scale;

    /// The channel for a property's name, or null.
    Channel* find(std::string_view property);
};

LocalChannels read_channels(const Properties& model);

/// The parts of the transform that never change, with all that can be worked out ahead.
class Pivots {
public:
    Pivots() = default;
    Pivots(const Properties& model, double metres);

    /// The whole transform, in metres. It is always one Trs, with the pivots folded into the translation.
    scene::Trs apply(const scene::Vector& translation, const scene::Vector& degrees, const scene::Vector& scale) const;

private:
    scene::Quaternion before_{1, 0, 0, 0}, after_{1, 0, 0, 0};  ///< Rpre, and the inverse of Rpost.
    scene::Vector outer_{0};                                    ///< Roff + Rp.
    scene::Vector inner_{0};                                    ///< Soff + Sp - Rp.
    scene::Vector scaling_pivot_{0};
    double metres_ = 1;
    EulerOrder order_ = EulerOrder::xyz;
    bool has_before_ = false, has_after_ = false, has_inner_ = false;
};

/// What moves a node's mesh but not its children, in metres.
scene::Matrix geometric_transform(const Properties& model, double metres);

}  // namespace bunshin::fbx
