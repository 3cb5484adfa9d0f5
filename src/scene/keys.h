#pragma once

#include <cstdint>
#include <vector>

#include "scene/signal.h"

namespace bunshin::scene {

enum class Interpolation : std::uint8_t { step, linear, hermite };

/// Keys of one interpolation, held outside their range. T is double, Vector or Quaternion. Linear rotations slerp;
/// Hermite rotations are interpolated by component, then normalised.
template <class T>
struct Keys {
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;  ///< Never falling; two that are equal make a jump.
    std::vector<T> values;
    std::vector<T> in_slopes, out_slopes;  ///< Change a second, for Hermite keys only.
};

/// Null if there are no keys.
template <class T>
SignalPtr<T> make_signal(Keys<T> keys);

/// A node's motion from its three parts. One that is null keeps its value in `still`.
SignalPtr<Trs> combine(const Trs& still, SignalPtr<Vector> translation, SignalPtr<Quaternion> rotation,
                       SignalPtr<Vector> scale);

/// A vector from three scalars. One that is null keeps its value in `still`.
SignalPtr<Vector> combine(const Vector& still, SignalPtr<double> x, SignalPtr<double> y, SignalPtr<double> z);

}  // namespace bunshin::scene
