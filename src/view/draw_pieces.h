#pragma once

// The pieces that a crowd wears, on their way into a draw list. A piece that has neither a palette nor morphs of its
// own is just more instances of its clone's object.

#include <span>

#include "view/draw_contents.h"
#include "view/outfits.h"

namespace bunshin::detail {

/// What a clone shows, or showed a frame ago.
struct WearerPose {
    const Mat3x4* palette = nullptr;
    std::span<const float> morph_weights;
};

/// A clone whose object is the list's last.
struct ListedWearer {
    WearerPose now, before;  ///< `before` has no palette where it is the same.
    bool borrowed = false;
    bool may_mirror = false;
};

class PieceAdder {
public:
    PieceAdder(DrawContents& list, const OutfitsData& outfits, const Model& body)
        : list_(list), outfits_(outfits), body_(&body) {}

    /// Grows a clone's model-space bounds around its pieces. `edited` says that code may have scaled a joint.
    void enclose(std::span<const WornPiece> worn, const WearerPose& pose, bool edited, Bounds& bounds) const;
    void add(std::span<const WornPiece> worn, const Placement& placement, const ListedWearer& wearer);

private:
    void add_object(const WornPiece& worn, std::uint32_t of_wearer, const ListedWearer& wearer);
    void list_parts(const WornPiece& worn, const Placement& placement, const Mat3x4* mirroring);

    DrawContents& list_;
    const OutfitsData& outfits_;
    const Model* body_;
};

}  // namespace bunshin::detail
