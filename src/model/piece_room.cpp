// Palette entries for the bones that a piece needs and the body's own skin does not.

#include <algorithm>
#include <set>

#include "base/float_mode.h"
#include "bunshin/pieces.h"
#include "model/pairing.h"
#include "model/piece_joints.h"

namespace bunshin {
namespace detail {
namespace {

/// From the space of the piece's vertices to that of the body's: as an entry that they share has it, or else such that
/// the piece is bound in the body's stored pose.
Mat3x4 to_body_space(const ModelData& body, std::span<const PieceBind> binds) {
    for (const PieceBind& bind : binds) {
        if (bind.entry != no_index) return bind.to_entry;
    }
    const PieceBind& first = binds[0];
    return first.bone == no_index ? first.to_bone : rest_matrices(*body.binding.rig)[first.bone] * first.to_bone;
}

/// Each new entry goes last, on a constant bone of its own, which takes the turn that the rigid kernel cannot.
void add_entries(const ModelData& body, std::span<const PieceBind> binds, Skeleton& skeleton) {
    const Mat3x4 from_body_space = inverse(to_body_space(body, binds));
    std::set<std::uint32_t> served;
    for (const PieceBind& bind : binds) {
        if (bind.entry != no_index || !served.insert(bind.bone).second) continue;
        Mat3x4 inverse_bind = bind.to_bone * from_body_space;
        Transform turn;
        if (body.binding.rigid) {
            turn.rotation = normalize(to_transform(inverse_bind).rotation);
            inverse_bind = to_matrix({.position = rotate(conjugate(turn.rotation), position_of(inverse_bind))});
        }
        skeleton.palette.push_back({static_cast<std::uint32_t>(skeleton.bones.size()), inverse_bind});
        skeleton.bones.push_back({bind.bone, turn});
    }
}

}  // namespace
}  // namespace detail

Result<ModelPtr> with_room_for(const ModelPtr& body, const ModelPtr& piece, const PieceOptions& options) {
    const detail::DefaultFloats default_floats;
    const Result<detail::PieceBinds> bound = detail::bind_piece(body, piece, options);
    if (!bound) return bound.error();
    const detail::Binding& binding = body->data().binding;
    detail::Skeleton skeleton = *binding.rig;
    detail::add_entries(body->data(), bound->binds, skeleton);
    const std::vector<std::uint32_t> morphs = pair_morphs(piece->data(), body->data());
    if (skeleton.palette.size() == body->palette_size() && std::ranges::count(morphs, no_index) == 0) return body;

    detail::ModelData data = body->data();
    for (std::size_t morph = 0; morph < morphs.size(); ++morph) {
        if (morphs[morph] == no_index) data.morphs.push_back(piece->morphs()[morph]);
    }
    detail::PackedSet set = with_more_bones(*binding.set, skeleton.bones.size());
    const Result<ModelPtr> roomy = seal_model(std::move(data), std::move(skeleton), std::move(set), SIZE_MAX);
    return roomy ? roomy : piece_misfit(body->data(), piece->data(), roomy.error().message);
}

}  // namespace bunshin
