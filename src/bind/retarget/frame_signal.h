#pragma once

#include <span>
#include <vector>

#include "bind/retarget/performance.h"

namespace bunshin::bind {

/// A joint's motion from a key for each frame of the performance, or a single key for a part that is still. `steps` are
/// the times at which the joints that drive it jump, in any order: it jumps there too, unless it was moving anyway.
scene::SignalPtr<Trs> make_frame_signal(const Performance& performance, std::vector<Vector> translations,
                                        std::vector<Quaternion> rotations, const Vector& scale,
                                        std::span<const double> steps);

}  // namespace bunshin::bind
