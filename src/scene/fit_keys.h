#pragma once

// Any signal as a few linear keys, for what cannot hold its curves: sparse tracks, and the files that we write.

#include <vector>

#include "bunshin/load_options.h"
#include "scene/keys.h"

namespace bunshin::scene {

/// Times that are this close, so many seconds into a clip, may be the same once they are floats.
inline double time_resolution(double seconds) { return seconds < 4 ? 1e-6 : seconds * 2.5e-7; }

/// A few bytes of a file can ask for any number of keys, each of which takes time as well as memory. So repeats, and
/// the keys that follow one curve, may fill only a small part of `expanded_bytes`: at its default, four million.
inline double most_made_keys(const Limits& limits) { return static_cast<double>(limits.expanded_bytes) / 512; }

/// Linear keys that follow the signal from `start` to `start + duration`, with times counted from `start`. There is at
/// least one. A jump becomes two keys at one time. Rotations come out on the previous key's side of the sphere, and
/// keep the tolerance whether they are then slerped or lerped and normalised.
/// `tolerance` is a distance, or for rotations an angle in radians.
/// With a `frame_rate`, only the values at its frames and at the end count, as for a baked export.
/// Throws ImportError if that takes more keys than the limits allow. T is double, Vector or Quaternion.
template <class T>
Keys<T> fit_keys(const Signal<T>& signal, double start, double duration, double tolerance, double frame_rate = 0,
                 const Limits& limits = {});

struct TrsTolerance {
    double translation = 1e-5, rotation = 1e-5, scale = 1e-5;
};

struct TrsKeys {
    Keys<Vector> translation;
    Keys<Quaternion> rotation;
    Keys<Vector> scale;
};

/// Likewise for each part of a node's motion. A part that stays within its tolerance gets a single key.
TrsKeys fit_keys(const Signal<Trs>& signal, double start, double duration, const TrsTolerance& tolerance,
                 double frame_rate = 0);

}  // namespace bunshin::scene
