#pragma once

#include <cstdint>
#include <vector>

#include "bunshin/controller.h"
#include "model/model_data.h"

namespace bunshin::detail {

/// A rigid motion: it turns, then moves.
struct Stride {
    Vec3 position{};
    Quat rotation{};
};

/// `second`, made from where `first` ends.
Stride then(const Stride& first, const Stride& second);

/// A weighted mean of strides. What their weights lack of 1 goes to standing still.
class StrideBlend {
public:
    void add(const Stride& stride, float weight);
    Stride result() const;

private:
    Vec3 position_{};
    Quat rotation_{0, 0, 0, 0};
    float weight_ = 0;
};

/// Where one clip takes the clone.
struct RootPath {
    Stride start{};  ///< The root's `ground` at time 0, where the pose keeps it.
    double duration = 0;
    std::vector<Stride> keys;  ///< From the start, at even times over the duration.

    /// Times outside the clip count as further laps.
    Stride between(double from, double to) const;
};

struct RootRules {
    std::uint32_t bone = 0;
    Vec3 up{};
    bool turn = false, vertical = false;
    Quat rest{};                  ///< The bone's, in model space.
    std::vector<RootPath> paths;  ///< For each of Animation::clips.

    /// The part of the bone's model-space position and rotation that goes to the clone.
    Stride ground(Vec3 position, Quat rotation) const;
};

RootRules make_root_rules(const Animation& animation, std::uint32_t bone, const RootMotionDef& def);

}  // namespace bunshin::detail
