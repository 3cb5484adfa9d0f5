#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bunshin/pieces.h"
#include "model/model_data.h"

namespace bunshin::detail {

/// A matrix of a piece's own palette: one of the body's, times a constant.
struct DerivedEntry {
    std::uint32_t entry = 0;
    Mat3x4 after{};
};

struct PieceData {
    ModelPtr body, model;
    std::vector<DerivedEntry> derived;       ///< Empty if it shares the body's palette.
    std::vector<std::uint32_t> body_morphs;  ///< For each morph, the body's of that name or `no_index`.

    /// How far outside the body's bounds a vertex can lie, unless the body's bones scale.
    std::optional<float> reach;
    std::vector<EntryBox> boxes;  ///< Around its vertices, for each of the body's entries.
    float stretch = 1;            ///< The most that a length in its meshes grows on the way to a bone.

    /// `out` has room for the derived entries.
    void derive_palette(const Mat3x4* of_body, Mat3x4* out) const;
};

}  // namespace bunshin::detail
