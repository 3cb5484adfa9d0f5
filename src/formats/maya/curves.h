#pragma once

// Maya's animation curves: from keys with tangent types to slopes.

#include <cstdint>
#include <vector>

#include "scene/authored.h"
#include "scene/curve.h"

namespace bunshin::maya {

enum class TangentType : std::uint8_t { fixed, linear, flat, step, step_next, spline, clamped, plateau, automatic };

struct Tangent {
    TangentType type = TangentType::spline;
    /// For a fixed tangent: three times its handle, in seconds and in the curve's values.
    double x = 0, y = 0;
};

struct Key {
    double time = 0, value = 0;  ///< Seconds; metres, radians or a plain number.
    Tangent in, out;
};

struct AnimCurve {
    std::vector<Key> keys;
    bool weighted = false;
    bool is_length = false;
    scene::Extrapolation before, after;

    bool varies() const;
    void widen(scene::KeyRange& range) const;
};

/// Null if there are no keys. They may come in any order.
scene::SignalPtr<double> make_signal(AnimCurve curve);

}  // namespace bunshin::maya
