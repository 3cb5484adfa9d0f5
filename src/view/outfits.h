#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/piece.h"

namespace bunshin::detail {

/// How one clone's piece differs from its model.
struct PieceLooks {
    std::vector<Surface> surfaces;  ///< For each material. These two are filled together, or both empty.
    std::vector<bool> visible;      ///< For each mesh.
    std::vector<std::optional<float>> morphs;
};

struct WornPiece {
    std::uint32_t piece = 0;            ///< Among OutfitsData::pieces.
    std::shared_ptr<PieceLooks> looks;  ///< Usually null. Copies of the Outfits share it until one changes it.
};

struct OutfitsData {
    /// Without wearers it is empty, and waits to be used again.
    struct Stock {
        PiecePtr piece;
        std::uint32_t wearers = 0;
        // For the frame, which would otherwise follow pointers to each.
        const PieceData* data = nullptr;
        const Model* body = nullptr;
        bool needs_object = false;  ///< For a palette or morphs of its own.
        float steady_reach = -1;    ///< PieceData::reach with its margin, if it has one and no morphs.
    };
    struct Wearer {
        std::uint32_t generation = 0;  ///< 0 for none.
        std::vector<WornPiece> worn;
    };

    std::vector<Stock> pieces;
    /// By slot: the clone that was dressed last, and then those before it, which a restore may bring back.
    std::array<std::vector<Wearer>, 4> wearers;

    /// The index in `wearers`, or past its end.
    std::size_t age_of(CloneId clone) const {
        std::size_t age = 0;
        while (age < wearers.size() &&
               (clone.slot >= wearers[age].size() || wearers[age][clone.slot].generation != clone.generation)) {
            ++age;
        }
        return age;
    }
    std::span<const WornPiece> worn_by(CloneId clone) const {
        const std::size_t age = age_of(clone);
        return age < wearers.size() ? wearers[age][clone.slot].worn : std::span<const WornPiece>();
    }
};

}  // namespace bunshin::detail
