#pragma once

#include <array>
#include <cstddef>

#include "bunshin/convention.h"

namespace bunshin::detail {

/// The axes of an order, the first applied first.
constexpr std::array<int, 3> euler_axes(EulerOrder order) {
    constexpr std::array<std::array<int, 3>, 6> axes = {
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    return axes[static_cast<std::size_t>(order) % axes.size()];
}

}  // namespace bunshin::detail
