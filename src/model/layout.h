#pragma once

#include <span>

#include "model/animation.h"

namespace bunshin::detail {

/// Gives the channels of `animation.skeleton` their lanes, and plans the kernels' steps: all of Animation but its
/// clips.
void lay_out(Animation& animation, std::span<const ClipTracks> clips);

/// Whether a translation or scale needs frames.
inline bool varies(const VectorTrack& track) { return !track.frames.empty() && track.step != Vec3{}; }

}  // namespace bunshin::detail
