#pragma once

// Starting inertial transitions, and running their clocks. They are simulated: the offsets are in the state.

#include "pose/inertia.h"
#include "world/clone_view.h"

namespace bunshin::detail {

/// A shorter transition is a cut.
inline constexpr double shortest_inertia = 1e-4;

/// So that that many of the group's clones can switch without allocating.
void make_room_to_switch(State& state, Group& group, std::size_t clones);

/// Looks at a clone before and after a change of what it plays, and gives it the offsets that hide the change.
class InertialSwitch {
public:
    /// Room has been made.
    explicit InertialSwitch(const Clone& clone);

    /// Looks at the tracks, before they change.
    void leave_tracks();
    /// Looks at the pose with the ragdoll in it. `later` has the ragdoll's values `speed_interval` from now.
    void leave_ragdoll(const float* later);
    /// After the change. With no time, the channels that have changed lose their offsets.
    void arrive(double seconds);

private:
    void look_at_tracks(float* now, float* later) const;

    Clone clone_;
    const InertiaLayout& layout_;
    SwitchPoses poses_;
};

/// After the tracks have run: also adds what is left of the old speed to root motion.
void step_inertias(State& state, double seconds);

}  // namespace bunshin::detail
