#pragma once

// How an exhibit's humanoids get over the hills.

#include <optional>
#include <vector>

#include "bunshin/feet.h"
#include "bunshin/render.h"

namespace bunshin::app {

/// Calls throw cli::Failure where the World refuses them.
class Hike {
public:
    /// Nothing unless the model is a humanoid that stands along +Y. With `walking`, the pose leaves out a clip's travel
    /// and planted feet hold, so clones must be moved as `stroll` says.
    static std::optional<Hike> of(const ModelPtr& model, bool walking);

    const ControllerPtr& controller() const { return controller_; }
    bool walking() const { return !velocities_.empty(); }

    /// Where a clip that has played for so long has taken a clone: round a circle, at the speed of its feet.
    Transform stroll(std::uint32_t clip, double seconds) const;

    /// Heights are taken from the ground's level, as the clones' are.
    void plant(World& world, const Ground& ground, double seconds);

private:
    ControllerPtr controller_;
    std::vector<Vec3> velocities_;  ///< For each clip.
    float size_ = 1;
    FootPlanter planter_;
    std::vector<GroundSample> samples_;
};

}  // namespace bunshin::app
