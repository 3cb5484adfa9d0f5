#pragma once

// Root motion for many clones at a time. The lanes repeat the scalar code's operations in its order, with nothing
// fused, so they give its bits.

#include <cstddef>
#include <span>

#include "bunshin/executor.h"
#include "control/root_motion.h"
#include "world/state.h"

namespace bunshin::detail {

/// One clip's part in a clone's travel.
struct Leg {
    const RootPath* path;
    double from, to, weight;
};

/// Clones whose travel is still to be worked out. Each has at most `most_legs`, all within a lap.
struct TravelBatch {
    static constexpr std::size_t size = 64, widest = 16, most_legs = 3;

    std::size_t count = 0;
    std::size_t legs = 0;  ///< The most that any has. The others are filled up with legs of no weight.
    struct alignas(cache_line) Legs {
        double from[size], to[size], weight[size];
        double duration[size], intervals[size];  ///< Of the path.
        const Stride* keys[size];
    } each[most_legs];
    RootState* roots[size];
    Transform* transforms[size];  ///< Moved by the travel.
};

/// Takes a batch that is filled up to a multiple of `widest`.
using TravelKernel = void (*)(const RootHold& root, const TravelBatch& batch);

/// Null for Simd::scalar.
TravelKernel find_travel_kernel(Simd simd);

}  // namespace bunshin::detail
