#pragma once

// How animation layers combine their values for one property.

#include <cstdint>
#include <vector>

#include "formats/fbx/channel.h"
#include "formats/fbx/properties.h"

namespace bunshin::fbx {

/// What one layer brings to a property.
struct LayerValue {
    enum class Mode : std::uint8_t { add, replace, mix };
    enum class Arithmetic : std::uint8_t { plain, scale, rotation };

    LayerValue(const Properties& layer, std::string_view property, Channel brought, Channel weight);

    Channel value;
    Channel percent;
    Mode mode = Mode::add;
    Arithmetic arithmetic = Arithmetic::plain;
};

/// `base` with the layers applied to it in order.
Channel apply_layers(Channel base, std::vector<LayerValue> layers);

}  // namespace bunshin::fbx
