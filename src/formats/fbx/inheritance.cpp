#include "formats/fbx/inheritance.h"

#include <utility>

namespace bunshin::fbx {
namespace {

using scene::Trs;
using scene::Vector;

/// Mounts that divide are chosen only where the file's takes keep clear of zero, but curves from elsewhere may not.
Vector reciprocal(Vector scale) {
    for (int axis = 0; axis < 3; ++axis) scale[axis] = std::abs(scale[axis]) > 1e-12 ? 1 / scale[axis] : 1;
    return scale;
}

class PlacementSignal final : public scene::Signal<Trs> {
public:
    PlacementSignal(Placement placement, Part part) : placement_(std::move(placement)), part_(part) {}

    Trs at(double seconds) const override { return placement_.at(part_, seconds); }

    void list_keys(double start, double stop, scene::KeyTimes& out) const override {
        placement_.channels.translation.list_keys(start, stop, out);
        placement_.channels.rotation.list_keys(start, stop, out);
        placement_.channels.scale.list_keys(start, stop, out);
        // The inherited factors are among these.
        for (const auto& factor : placement_.parent_scale.factors) factor->list_keys(start, stop, out);
    }

private:
    Placement placement_;
    Part part_;
};

}  // namespace

Scale Scale::times(const Channel& channel) const {
    Scale product = *this;
    if (channel.signal) {
        product.factors.push_back(channel.signal);
    } else {
        product.constant *= channel.value;
    }
    return product;
}

Vector Scale::at(double seconds) const {
    Vector product = constant;
    for (const auto& factor : factors) product *= factor->at(seconds);
    return product;
}

Trs Placement::at(Part part, double seconds) const {
    Trs local =
        pivots.apply(channels.translation.at(seconds), channels.rotation.at(seconds), channels.scale.at(seconds));
    if (part == Part::unscaled) local.scale = Vector(1);
    if (turned) return {turn * local.translation * mirror, turn * local.rotation, local.scale * mirror};
    if (mount == Mount::plain) return local;

    const Vector above = parent_scale.at(seconds);
    if (part == Part::helper) return {.translation = local.translation, .scale = reciprocal(above)};
    if (part == Part::own) local.scale *= inherited.at(seconds);
    if (mount == Mount::direct) local.scale *= reciprocal(above);
    if (mount == Mount::helper) local.translation = Vector(0);
    if (mount == Mount::unscaled) local.translation *= above;
    return local;
}

scene::SignalPtr<Trs> make_signal(Placement placement, Part part) {
    return std::make_shared<PlacementSignal>(std::move(placement), part);
}

}  // namespace bunshin::fbx
