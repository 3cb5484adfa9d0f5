#pragma once

// The scalar animation curve of authoring tools. Readers work out each key's slopes by their own format's rules.

#include <cstdint>
#include <vector>

#include "scene/signal.h"

namespace bunshin::scene {

/// What follows a key: its value, the next key's value, a straight line, or a Bezier in time and value.
enum class Segment : std::uint8_t { hold, hold_next, line, bezier };

struct CurveKey {
    double time = 0, value = 0;
    Segment segment = Segment::line;
    double in_slope = 0, out_slope = 0;                ///< Change a second.
    double in_weight = 1.0 / 3, out_weight = 1.0 / 3;  ///< How far each handle reaches, as a share of its segment.
};

/// What a curve does outside its keys.
struct Extrapolation {
    enum class Kind : std::uint8_t { hold, slope, repeat, repeat_with_offset, mirror };
    Kind kind = Kind::hold;  ///< `slope` continues along the first key's in_slope or the last key's out_slope.
    double cycles = -1;      ///< After this many the value holds; negative for no limit.
};

struct Curve {
    std::vector<CurveKey> keys;  ///< Times never fall.
    Extrapolation before, after;
};

/// Null if there are no keys.
SignalPtr<double> make_signal(Curve curve);

}  // namespace bunshin::scene
