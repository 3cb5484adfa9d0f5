#pragma once

// Which of a body's joints a piece's vertices hang on.

#include <cstdint>
#include <vector>

#include "bunshin/pieces.h"
#include "model/model_data.h"

namespace bunshin::detail {

/// One skinning matrix of a piece: the model-space matrix of one of the body's bones, times `to_bone`.
struct PieceBind {
    std::uint32_t joint = 0;        ///< The body's.
    std::uint32_t bone = no_index;  ///< One that can move, or else model space.
    Mat3x4 to_bone{};
    std::uint32_t entry = no_index;  ///< Of the body's palette, if one moves with that bone.
    Mat3x4 to_entry{};               ///< The matrix is also that entry's times this.
};

struct PieceBinds {
    std::vector<PieceBind> binds;
    /// For each mesh, the bind of each influence. One without weight repeats the vertex's first.
    std::vector<std::vector<std::uint32_t>> influences;
    std::vector<std::uint32_t> mesh_joints;  ///< For each mesh, the body's nearest joint.
};

/// Checks the arguments of `fit_piece`, and that the joints fit.
Result<PieceBinds> bind_piece(const ModelPtr& body, const ModelPtr& piece, const PieceOptions& options);

Error piece_misfit(const ModelData& body, const ModelData& piece, std::string_view cause);

}  // namespace bunshin::detail
