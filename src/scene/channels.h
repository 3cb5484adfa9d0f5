#pragma once

// Transforms as authoring tools keep them: a few dozen numbers, each of which a curve may drive. With column vectors,
//     local = offset * T(translate + rotate_shift + rotate_pivot) * S(1 / cancelled_scale) * orient * rotate * axis
//           * T(scale_shift + scale_pivot - rotate_pivot) * shear * S(scale) * T(-scale_pivot)
// That is one Trs, unless there is shear or the cancelled scale is uneven: each of those takes a helper node.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "scene/scene.h"

namespace bunshin::scene {

/// Three numbers, in metres or radians where they have a unit.
struct Channel {
    Vector value{0};
    std::array<SignalPtr<double>, 3> curves{};  ///< One that is null keeps its value.

    bool driven() const { return curves[0] || curves[1] || curves[2]; }
    Vector at(double seconds) const;
    void list_keys(double start, double stop, KeyTimes& out) const;
    /// Whether the three numbers differ from each other at some time in the range.
    bool uneven(double start, double stop) const;
};

struct Channels {
    Channel translate, rotate, scale{Vector(1)};
    Channel orient, axis;  ///< Euler angles, always in xyz order: the turns after and before `rotate`.
    Channel shear;         ///< xy, xz and yz.
    Channel rotate_pivot, rotate_shift, scale_pivot, scale_shift;
    Channel cancelled_scale{Vector(1)};
    EulerOrder order = EulerOrder::xyz;
    Trs offset;                         ///< Its scale is even.
    bool cancels_parent_scale = false;  ///< `cancelled_scale` follows the parent's `scale`.
    /// Which helpers stand directly above the node, in this order. The functions below keep these.
    bool scale_helper = false, shear_helper = false;

    static constexpr std::array<Channel Channels::*, 11> all() {
        return {&Channels::translate,   &Channels::rotate,      &Channels::scale,          &Channels::orient,
                &Channels::axis,        &Channels::shear,       &Channels::rotate_pivot,   &Channels::rotate_shift,
                &Channels::scale_pivot, &Channels::scale_shift, &Channels::cancelled_scale};
    }
    bool driven() const;
};

/// Appends a node that stands at the channels' values, below the helpers that it needs, and returns its index.
/// `offset` replaces that of the channels, and may be any affine matrix.
std::uint32_t add_channel_node(Scene& scene, std::string name, std::uint32_t parent, Channels channels,
                               const Matrix& offset = Matrix(1));

/// A node's channels during a take: a copy of its own, with curves or other values.
struct ChannelMotion {
    std::uint32_t node = 0;
    Channels channels;
};

struct ChannelTake {
    Take take;  ///< With no `nodes`.
    std::vector<ChannelMotion> motions;
};

/// Appends the takes. Helpers that only their motion needs are inserted, which renumbers the scene's nodes.
void add_channel_takes(Scene& scene, std::vector<ChannelTake> takes);

}  // namespace bunshin::scene
