#pragma once

// One take from a motion's body to a character's, as keys.

#include "bind/retarget/pairing.h"
#include "bind/retarget/performance.h"

namespace bunshin::bind {

class Transfer {
public:
    /// The bodies must outlive this. `performances` are all of the motion's file.
    Transfer(const Body& ours, const Body& theirs, Pairing pairing, std::span<const Performance> performances,
             const RetargetOptions& options);

    /// The memory is counted against `source`.
    std::vector<scene::NodeMotion> motions(const Performance& performance, scene::Source& source) const;

private:
    std::vector<Placed> root_path(const Performance& performance, const std::vector<Vector>& seats) const;

    const Body &ours_, &theirs_;
    Pairing pairing_;
    bool plants_feet_, joins_hands_;
    bool has_root_ = false;  ///< The motion says for itself what part of its travel is the root's.
};

}  // namespace bunshin::bind
