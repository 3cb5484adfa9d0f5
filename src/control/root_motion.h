#pragma once

#include <cstdint>
#include <vector>

#include "bunshin/controller.h"
#include "model/model_data.h"
#include "pose/root_hold.h"

namespace bunshin::detail {

/// Where one clip takes the clone.
struct RootPath {
    double duration = 0;
    std::vector<Stride> keys;  ///< From the start, at even times over the duration.
    double intervals = 0;      ///< Between them.
    double laps_a_second = 0;  ///< 0 with no duration.

    /// Times outside the clip count as further laps.
    Stride between(double from, double to) const;
};

struct RootRules : RootHold {
    std::vector<RootPath> paths;  ///< For each of PackedSet::clips.
};

RootRules make_root_rules(const Binding& binding, std::uint32_t bone, const RootMotionDef& def);

}  // namespace bunshin::detail
