#include "model/piece_joints.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "base/text.h"
#include "model/pairing.h"

namespace bunshin::detail {
namespace {

/// Joints whose scales are further apart than this differ in their unit, and not in their build.
constexpr float widest_build = 8;

bool can_move(const ModelData& model, std::uint32_t bone) {
    return model.bone_joints[bone] != no_index || model.binding.set->lanes[bone] != BoneLanes{};
}

/// Each bone as a constant on the nearest one at or above it that can move.
std::vector<Socket> anchors_of(const ModelData& model) {
    std::vector<Socket> anchors;
    anchors.reserve(model.bone_joints.size());
    for (const auto& [parent, rest] : model.binding.rig->bones) {
        const auto bone = static_cast<std::uint32_t>(anchors.size());
        const Socket above = parent == no_index ? Socket{} : anchors[parent];
        anchors.push_back(can_move(model, bone) ? Socket{bone} : Socket{above.bone, above.offset * to_matrix(rest)});
    }
    return anchors;
}

Socket on_anchor(std::span<const Socket> anchors, std::uint32_t bone, const Mat3x4& offset) {
    return bone == no_index ? Socket{no_index, offset} : Socket{anchors[bone].bone, anchors[bone].offset * offset};
}

/// Each joint's model-space matrix in the rest pose.
std::vector<Mat3x4> joints_at_rest(const ModelData& model, std::span<const Mat3x4> bones) {
    std::vector<Mat3x4> joints;
    joints.reserve(model.placements.size());
    for (const JointPlacement& each : model.placements)
        joints.push_back(each.bone == no_index ? each.offset : bones[each.bone] * each.offset);
    return joints;
}

class PieceBinder {
public:
    PieceBinder(const ModelData& body, const ModelData& piece)
        : body_(body),
          piece_(piece),
          partners_(pair_by_name(piece, body)),
          body_anchors_(anchors_of(body)),
          piece_anchors_(anchors_of(piece)),
          piece_bones_(rest_matrices(*piece.binding.rig)),
          piece_joints_(joints_at_rest(piece, piece_bones_)),
          body_joints_(joints_at_rest(body, rest_matrices(*body.binding.rig))),
          lacking_(piece.joints.size()) {
        for (std::uint32_t joint = 0; joint < piece.joints.size(); ++joint) {
            const std::uint32_t parent = piece.joints[joint].parent;
            paired_above_.push_back(partners_[joint] != no_index ? joint
                                    : parent == no_index         ? no_index
                                                                 : paired_above_[parent]);
        }
        const std::vector<PaletteEntry>& palette = body.binding.rig->palette;
        for (std::uint32_t entry = 0; entry < palette.size(); ++entry) {
            if (determinant(palette[entry].inverse_bind) != 0)
                entries_.try_emplace(body_anchors_[palette[entry].bone].bone, entry);
        }
    }

    Result<PieceBinds> bind(const PieceOptions& options) {
        for (const Mesh& mesh : piece_.meshes) add_mesh(mesh);
        std::vector<std::string_view> lacking;
        bool can_ride = true;
        for (std::uint32_t joint = 0; joint < lacking_.size(); ++joint) {
            if (!lacking_[joint]) continue;
            lacking.push_back(piece_.joints[joint].name);
            can_ride &= paired_above_[joint] != no_index;
        }
        if (!lacking.empty() && !(can_ride && options.stiff_extra_joints)) {
            return piece_misfit(body_, piece_,
                                concat("the body lacks the joints ", quote_list(lacking),
                                       can_ride ? "; see PieceOptions::stiff_extra_joints" : ""));
        }
        if (const std::vector<std::string_view> askew = askew_joints(); !askew.empty())
            return piece_misfit(body_, piece_, concat("its joints have other axes; see ", quote_list(askew)));
        return std::move(out_);
    }

private:
    /// A rigid mesh hangs on its own node, although the bake may have folded that away.
    std::uint32_t joint_of(const Mesh& mesh, std::uint32_t entry, bool rigid) const {
        const std::uint32_t bone = piece_anchors_[piece_.binding.rig->palette[entry].bone].bone;
        if (bone == no_index || piece_.bone_joints[bone] == no_index) return mesh.joint;
        const bool same = on_anchor(piece_anchors_, piece_.placements[mesh.joint].bone, {}).bone == bone;
        return rigid && same ? mesh.joint : piece_.bone_joints[bone];
    }

    void add_mesh(const Mesh& mesh) {
        const std::uint32_t holder = paired_above_[mesh.joint];
        out_.mesh_joints.push_back(holder != no_index ? partners_[holder] : 0);
        const bool rigid = std::ranges::adjacent_find(mesh.entries, std::not_equal_to()) == mesh.entries.end();
        std::map<std::uint32_t, std::uint32_t> known;  // by the piece's entry
        std::vector<std::uint32_t>& binds = out_.influences.emplace_back(mesh.entries.size());
        for (std::size_t i = 0; i < binds.size(); ++i) {
            if (mesh.weights[i] == 0 && i % mesh.influences != 0) {
                binds[i] = binds[i - i % mesh.influences];
                continue;
            }
            const auto [place, is_new] = known.try_emplace(mesh.entries[i]);
            if (is_new) place->second = bind_for(mesh.entries[i], joint_of(mesh, mesh.entries[i], rigid), mesh);
            binds[i] = place->second;
        }
    }

    std::uint32_t bind_for(std::uint32_t entry, std::uint32_t joint, const Mesh& mesh) {
        const std::uint32_t paired = paired_above_[joint];
        if (paired != joint) note_lacking(joint, joint == mesh.joint);
        if (paired == no_index) return 0;
        const auto [place, is_new] = known_.try_emplace({entry, paired}, static_cast<std::uint32_t>(out_.binds.size()));
        if (is_new) out_.binds.push_back(make_bind(piece_.binding.rig->palette[entry], paired));
        return place->second;
    }

    /// The node of a rigid mesh need not be in the body, but its parent must.
    void note_lacking(std::uint32_t joint, bool holds_mesh) {
        const std::uint32_t parent = piece_.joints[joint].parent;
        if (holds_mesh && parent != no_index) joint = parent;
        if (partners_[joint] == no_index) lacking_[joint] = true;
    }

    PieceBind make_bind(const PaletteEntry& entry, std::uint32_t joint) const {
        const std::uint32_t partner = partners_[joint];
        const float ratio = std::cbrt(std::abs(determinant(piece_joints_[joint]) / determinant(body_joints_[partner])));
        const float unit = ratio > widest_build || ratio < 1 / widest_build ? ratio : 1;
        const Mat3x4 to_joint = to_matrix({.scale = {unit, unit, unit}}) * inverse(piece_joints_[joint]) *
                                piece_bones_[entry.bone] * entry.inverse_bind;
        const JointPlacement& placement = body_.placements[partner];
        const Socket anchor = on_anchor(body_anchors_, placement.bone, placement.offset * to_joint);
        PieceBind bind{partner, anchor.bone, anchor.offset};
        if (const auto found = entries_.find(anchor.bone); found != entries_.end()) {
            const PaletteEntry& shared = body_.binding.rig->palette[found->second];
            bind.entry = found->second;
            bind.to_entry = inverse(on_anchor(body_anchors_, shared.bone, shared.inverse_bind).offset) * bind.to_bone;
        }
        return bind;
    }

    /// Empty unless they are too many for another build. A bone counts if the piece has vertices on its upper end.
    std::vector<std::string_view> askew_joints() const {
        std::vector<bool> used(piece_.joints.size());
        for (const auto& [key, bind] : known_) used[key.second] = true;
        std::vector<std::string_view> askew;
        std::size_t bones = 0;
        for (std::uint32_t joint = 0; joint < piece_.joints.size(); ++joint) {
            const std::uint32_t parent = piece_.joints[joint].parent;
            if (parent == no_index || !used[parent] || partners_[joint] == no_index) continue;
            const Vec3 own = piece_.joints[joint].rest.position;
            const Vec3 other =
                transform_point(inverse(body_joints_[partners_[parent]]), position_of(body_joints_[partners_[joint]]));
            if (!(length(own) > 1e-6f && length(other) > 1e-6f)) continue;
            ++bones;
            if (points_elsewhere(own, other)) askew.push_back(piece_.joints[parent].name);
        }
        if (2 * askew.size() <= bones) askew.clear();
        askew.erase(std::unique(askew.begin(), askew.end()), askew.end());
        return askew;
    }

    const ModelData &body_, &piece_;
    std::vector<std::uint32_t> partners_;
    std::vector<Socket> body_anchors_, piece_anchors_;
    std::vector<Mat3x4> piece_bones_, piece_joints_, body_joints_;  ///< At rest.
    std::vector<bool> lacking_;
    std::vector<std::uint32_t> paired_above_;         ///< The nearest joint at or above each that has a partner.
    std::map<std::uint32_t, std::uint32_t> entries_;  ///< The body's first, by anchor.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> known_;  ///< Binds, by entry and joint.
    PieceBinds out_;
};

}  // namespace

Error piece_misfit(const ModelData& body, const ModelData& piece, std::string_view cause) {
    return {ErrorCode::invalid_argument,
            concat("the piece ", quote(piece.name), " does not fit ", quote(body.name), ": ", cause)};
}

Result<PieceBinds> bind_piece(const ModelPtr& body, const ModelPtr& piece, const PieceOptions& options) {
    if (!body || !piece) return Error{ErrorCode::invalid_argument, "there is no body, or no piece"};
    if (body->convention() != piece->convention())
        return piece_misfit(body->data(), piece->data(), "they have different axes or units; see in_convention");
    if (std::ranges::all_of(piece->meshes(), [](const Mesh& mesh) { return mesh.positions.empty(); }))
        return piece_misfit(body->data(), piece->data(), "it has no mesh");
    return PieceBinder(body->data(), piece->data()).bind(options);
}

}  // namespace bunshin::detail
