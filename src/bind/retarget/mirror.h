#pragma once

#include "bind/retarget/body.h"

namespace bunshin::bind {

/// Exchanges left and right in a body's takes. Each joint's curves pass through a fixed change of axes to its partner,
/// so nothing is sampled, bones keep their lengths, and doing it twice gives the original.
class Mirror {
public:
    /// The body must outlive this; the takes that it gives need neither.
    Mirror(const Body& body, std::span<const Morph> morphs);

    scene::Take reflect(const scene::Take& take) const;
    /// The roles that stay as they are, since the two sides' hierarchies differ there.
    std::vector<std::string_view> lopsided_roles() const;

private:
    void pair(std::uint32_t a, std::uint32_t b);
    void pair_roles();
    void pair_children(const Nodes& ours, const Nodes& theirs, bool central);
    scene::SignalPtr<Trs> reflect(std::uint32_t node, scene::SignalPtr<Trs> partner_motion) const;

    const Body& body_;
    Nodes partners_;  ///< A joint on the middle is its own. One with none keeps its motion on its parent.
    Nodes morph_partners_;
};

}  // namespace bunshin::bind
