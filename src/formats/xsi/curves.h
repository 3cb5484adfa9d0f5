#pragma once

#include <string_view>

#include "formats/xsi/models.h"

namespace bunshin::xsi {

using scene::KeyRange;

/// The name of the channel that an SI_FCurve drives.
std::string_view channel_of(const Block& fcurve);

/// Null if it has no keys. Its values are multiplied by `unit`.
scene::SignalPtr<double> read_fcurve(const Block& fcurve, double unit, const Units& units, KeyRange& range);

/// Gives the transform the curves of an SI_AnimationKey.
void read_animation_keys(const Block& block, const Units& units, scene::AuthoredTransform& transform, KeyRange& range,
                         scene::Warnings& warnings);

}  // namespace bunshin::xsi
