#include "formats/fbx/layers.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bunshin::fbx {
namespace {

using scene::Quaternion;
using scene::Vector;
using Arithmetic = LayerValue::Arithmetic;
using Mode = LayerValue::Mode;

Vector signed_power(Vector base, double exponent) {
    for (int axis = 0; axis < 3; ++axis)
        base[axis] = std::copysign(std::pow(std::abs(base[axis]), exponent), base[axis]);
    return base;
}

/// Layers convert in XYZ order, whatever order the node gives to the final angles.
Vector blend_rotations(const Vector& below, const Vector& above, double weight, bool add) {
    const Quaternion from = scene::from_euler(below * scene::radians_per_degree, EulerOrder::xyz);
    const Quaternion to = scene::from_euler(above * scene::radians_per_degree, EulerOrder::xyz);
    const Quaternion blend = add ? from * scene::slerp({1, 0, 0, 0}, to, weight) : scene::slerp(from, to, weight);
    return scene::to_euler(blend, EulerOrder::xyz) / scene::radians_per_degree;
}

Vector apply(const Vector& below, const LayerValue& layer, double seconds) {
    const Vector above = layer.value.at(seconds);
    if (layer.mode == Mode::replace) return above;
    const double weight = std::clamp(layer.percent.at(seconds).x / 100, 0.0, 1.0);
    if (weight == 0) return below;
    const bool add = layer.mode == Mode::add;
    if (layer.arithmetic == Arithmetic::rotation) return blend_rotations(below, above, weight, add);
    if (layer.arithmetic == Arithmetic::scale) {
        return (add ? below : signed_power(below, 1 - weight)) * signed_power(above, weight);
    }
    return below * (add ? 1 : 1 - weight) + above * weight;
}

class LayeredSignal final : public scene::Signal<Vector> {
public:
    LayeredSignal(Channel base, std::vector<LayerValue> layers) : base_(std::move(base)), layers_(std::move(layers)) {}

    Vector at(double seconds) const override {
        Vector value = base_.at(seconds);
        for (const LayerValue& layer : layers_) value = apply(value, layer, seconds);
        return value;
    }

    void list_keys(double start, double stop, scene::KeyTimes& out) const override {
        base_.list_keys(start, stop, out);
        for (const LayerValue& layer : layers_) {
            layer.value.list_keys(start, stop, out);
            layer.percent.list_keys(start, stop, out);
        }
    }

private:
    Channel base_;
    std::vector<LayerValue> layers_;
};

}  // namespace

LayerValue::LayerValue(const Properties& layer, std::string_view property, Channel brought, Channel weight)
    : value(std::move(brought)), percent(std::move(weight)) {
    const std::int64_t blend_mode = layer.integer("BlendMode", 0);
    mode = blend_mode == 1 ? Mode::replace : blend_mode == 2 ? Mode::mix : Mode::add;
    if (property == "Lcl Rotation" && layer.integer("RotationAccumulationMode", 0) == 0)
        arithmetic = Arithmetic::rotation;
    if (property == "Lcl Scaling" && layer.integer("ScaleAccumulationMode", 0) == 0) arithmetic = Arithmetic::scale;
}

Channel apply_layers(Channel base, std::vector<LayerValue> layers) {
    if (layers.empty()) return base;
    const bool moves = base.signal || std::any_of(layers.begin(), layers.end(), [](const LayerValue& layer) {
                           return layer.value.signal || layer.percent.signal;
                       });
    const auto signal = std::make_shared<LayeredSignal>(std::move(base), std::move(layers));
    return {signal->at(0), moves ? signal : nullptr};
}

}  // namespace bunshin::fbx
