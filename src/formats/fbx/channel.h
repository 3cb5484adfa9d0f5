#pragma once

#include <array>

#include "scene/keys.h"

namespace bunshin::fbx {

/// A property's value during one take, in the file's units. A scalar property uses x.
struct Channel {
    scene::Vector value{0};
    scene::SignalPtr<scene::Vector> signal;  ///< Null where the value never changes.

    static Channel from_parts(const scene::Vector& still, const std::array<scene::SignalPtr<double>, 3>& parts) {
        const bool moves = parts[0] || parts[1] || parts[2];
        return {still, moves ? scene::combine(still, parts[0], parts[1], parts[2]) : nullptr};
    }

    scene::Vector at(double seconds) const { return signal ? signal->at(seconds) : value; }
    void list_keys(double start, double stop, scene::KeyTimes& out) const {
        if (signal) signal->list_keys(start, stop, out);
    }
};

}  // namespace bunshin::fbx
