#pragma once

// Poses the character, in its body space, from one frame of a motion.

#include "bind/retarget/pairing.h"
#include "bind/retarget/performance.h"

namespace bunshin::bind {

class Poser {
public:
    /// The three must outlive this.
    Poser(const Body& ours, const Body& theirs, const Pairing& pairing, bool with_arms);

    /// Every bone points as the motion's does. `seat` is where the point between the hip joints goes, and `root` how
    /// the root has turned and moved from its stored place. Until `settle`, `pose` has only the legs and, `with_arms`,
    /// the arms.
    void copy(const Placed* theirs, const Vector& seat, const Placed& root);
    /// Bends a limb in its own plane until its wrist or ankle is at `goal`, or as near as it gets. The hand or foot
    /// keeps its turn. It shows in `pose` after `settle`.
    void reach(std::size_t index, const Vector& goal);
    void tilt_foot(int side, const Quaternion& by) { tilts_[side] = by; }
    /// Puts the hands as far apart as the motion's, at the character's size, the more so the closer those are.
    void keep_hands_together();
    void settle() { place(pairing_.order); }

    /// Only the joints of `Pairing::order` are posed.
    const Placed* pose() const { return pose_.data(); }
    /// The motion's seat, at the character's size.
    Vector scaled_seat(const Placed* theirs) const;

private:
    void place(const Nodes& order);
    void aim_limb(std::size_t index);
    Quaternion limb_turn(const Drive& drive) const;

    const Body &ours_, &theirs_;
    const Pairing& pairing_;
    Nodes to_limbs_;  ///< The joints from the hips to the ends of those limbs.
    const Placed* source_ = nullptr;
    Placed root_;
    Vector hips_{0};
    std::array<std::array<Quaternion, 2>, 4> bones_{};  ///< Of each limb, before any twist is shared out.
    std::array<Quaternion, 2> tilts_{no_turn, no_turn};
    std::vector<Placed> pose_;
};

}  // namespace bunshin::bind
