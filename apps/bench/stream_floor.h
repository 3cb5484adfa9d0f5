#pragma once

#include "bunshin/world.h"

namespace bunshin::bench {

/// The least that a frame of a large crowd can cost: streams a constant over a posed world's palettes, and computes
/// nothing. It writes to the world's own memory, so that pages and alignment are the same; pose again before drawing.
void stream_palettes(World& world);

}  // namespace bunshin::bench
