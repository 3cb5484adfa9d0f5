#pragma once

#include <span>

#include "pose/root_hold.h"

namespace bunshin::detail {

/// A root's heading is its twist about `up`. Upside down there is none, and near that it whirls. So where a clip
/// overturns its root, this replaces the headings in `grounds` by ones that follow its turning from key to key, and
/// that meet the twist again where it is upright. `rotations` are from the stored pose, in model space. Whether it
/// replaced any.
bool steady_headings(std::span<const Quat> rotations, Vec3 up, std::span<Stride> grounds);

}  // namespace bunshin::detail
