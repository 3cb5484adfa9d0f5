#pragma once

// Puts a few clones into the world and culls them, with one in each lane. It repeats the scalar code's operations in
// its order, so an object has the bits of Crowd::matrix and World::bounds.

#include <cstddef>
#include <cstdint>

#include "base/aligned.h"
#include "bunshin/executor.h"
#include "view/view_culling.h"

namespace bunshin::detail {

struct PlaceBatch {
    static constexpr std::size_t size = 16;
    enum Result : std::int32_t { in_view = 1, mirrored = 2, finite = 4, size_class_step = 8 };

    // For every lane.
    const Transform* transforms[size];
    const Bounds* bounds[size];  ///< In model space.
    DrawObject* objects[size];   ///< Get their transform and bounds.

    /// If so, each clone is in the frame of a socket of a parent that is not attached itself.
    bool attached = false;
    const Transform* parents[size];
    const Mat3x4* sockets[size];
    alignas(cache_line) float drops_scale[size];  ///< 1 or 0.

    alignas(cache_line) std::int32_t results[size];
};

using PlaceKernel = void (*)(const ViewCulling& view, PlaceBatch& batch);

/// Null for Simd::scalar.
PlaceKernel find_place_kernel(Simd simd);

}  // namespace bunshin::detail
