#include "bake/palette.h"

#include <algorithm>
#include <tuple>

namespace bunshin::bake {
namespace {

using scene::to_matrix;

constexpr std::size_t most_entries = 65536;
/// A bone's entries are searched only this far, so that thousands of different binds take linear time.
constexpr std::size_t most_compared = 16;

struct Entry {
    std::uint32_t bone = 0;
    Matrix inverse_bind{1};
    Box box;  ///< Around its vertices, in the meshes' space.
};

bool invertible(const Matrix& matrix) {
    const double longest = stretch(matrix);
    return longest > 1e-12 && std::abs(glm::determinant(glm::dmat3(matrix))) > 1e-9 * longest * longest * longest;
}

Matrix without_scale(const Matrix& matrix) {
    const Trs trs = scene::decompose(matrix);
    return to_matrix({trs.translation, trs.rotation});
}

/// The rigid transform that agrees with the matrix in the middle of the box.
Trs nearest_rigid(const Matrix& matrix, const Box& box) {
    const Quaternion rotation = scene::decompose(matrix).rotation;
    return {scene::transform_point(matrix, box.centre()) - rotation * box.centre(), rotation};
}

std::size_t used_slots(const Skin& skin) {
    return std::count_if(skin.slots.begin(), skin.slots.end(), [](const Slot& slot) { return !slot.box.empty(); });
}

class PaletteMaker {
public:
    PaletteMaker(Rig& rig, std::span<const Skin> skins, std::span<const NodeLevers> levers, double size, double noise)
        : rig_(rig), skins_(skins), bindings_(skins.size()), root_(rig.add_constant_bone(no_index, {})) {
        rest_ = rig.rest_matrices();
        bone_entries_.resize(rig.bones.size());
        for (const RigBone& bone : rig.bones) {
            double growth = 1;
            if (!bone.unscaled) {
                const double change = bone.node == no_index ? 0 : levers[bone.node].change.scale;
                growth = stretch(to_matrix(bone.rest())) + change;
            }
            const bool top = bone.parent == no_index;
            unscaled_.push_back(bone.unscaled && (top || unscaled_[bone.parent]));
            tolerances_.push_back((top ? noise * size : tolerances_[bone.parent]) / growth);
        }
    }

    /// Larger skins go first: their binds decide the entries that the others try to share.
    void bind_skins() {
        std::vector<std::pair<std::ptrdiff_t, std::size_t>> order;
        order.reserve(skins_.size());
        for (std::size_t skin = 0; skin < skins_.size(); ++skin) order.emplace_back(-used_slots(skins_[skin]), skin);
        std::sort(order.begin(), order.end());
        for (const auto& [size, skin] : order) bind(skins_[skin], bindings_[skin]);
    }

    void bind_bones(double size) {
        for (std::uint32_t bone = 0; bone < root_; ++bone) {
            Box box;
            box.add(Vector(rest_[bone][3]), Vector(size * shortest_lever));
            entries_.push_back(
                {bone, glm::inverse(invertible(rest_[bone]) ? rest_[bone] : without_scale(rest_[bone])), box});
        }
        if (entries_.empty()) entries_.push_back({root_, Matrix(1), {Vector(0), Vector(0)}});
    }

    Palette finish() {
        if (entries_.size() > most_entries) {
            throw scene::ImportError(detail::concat("the skins need ", entries_.size(),
                                                    " matrices, and a palette holds at most ", most_entries),
                                     ErrorCode::limit_exceeded);
        }
        const auto uses_root = [&](const Entry& entry) { return entry.bone == root_; };
        if (std::none_of(entries_.begin(), entries_.end(), uses_root)) rig_.bones.pop_back();
        const auto is_rigid = [&](const Entry& entry) { return rigid(entry); };
        const bool all_rigid = std::all_of(entries_.begin(), entries_.end(), is_rigid);
        if (all_rigid) reduce_to_translations();
        Palette palette = sorted();
        palette.rigid = all_rigid;
        return palette;
    }

private:
    std::uint32_t bone_of(const Slot& slot) const {
        const std::uint32_t bone = rig_.placements[slot.node].bone;
        return bone == no_index ? root_ : bone;
    }
    Matrix to_bone(const Slot& slot) const { return rig_.placements[slot.node].offset * slot.to_node; }

    bool rigid(const Entry& entry) const {
        const Matrix nearest = to_matrix(nearest_rigid(entry.inverse_bind, entry.box));
        return unscaled_[entry.bone] && farthest(entry.inverse_bind - nearest, entry.box) <= tolerances_[entry.bone];
    }

    /// The matrix that lets the skin's topmost slot share an entry or, if none can, puts that slot in the stored pose.
    Matrix mesh_space(const Skin& skin) const {
        const auto rank = [&](const Slot& slot) {
            return std::tuple(slot.box.empty(), bone_entries_[bone_of(slot)].empty(), bone_of(slot));
        };
        const Slot& anchor = *std::min_element(skin.slots.begin(), skin.slots.end(),
                                               [&](const Slot& a, const Slot& b) { return rank(a) < rank(b); });
        const std::vector<std::uint32_t>& shared = bone_entries_[bone_of(anchor)];
        if (shared.empty()) return without_scale(rest_[bone_of(anchor)]) * to_bone(anchor);
        const Matrix& inverse_bind = entries_[shared[0]].inverse_bind;
        return invertible(inverse_bind) ? glm::inverse(inverse_bind) * to_bone(anchor) : Matrix(1);
    }

    /// Dual quaternions blend scales apart from the rest, so a change of space is safe only if it leaves no scale.
    bool keeps_dual_quaternions(const Skin& skin, const Matrix& to_mesh) const {
        const Similarity similarity = nearest_similarity(to_mesh);
        if (!(similarity.misfit < 1e-5 && similarity.trs.scale.x > 0)) return false;
        const Matrix from_mesh = glm::inverse(to_mesh);
        return std::all_of(skin.slots.begin(), skin.slots.end(), [&](const Slot& slot) {
            return slot.box.empty() ||
                   rigid({bone_of(slot), to_bone(slot) * from_mesh, transformed(to_mesh, slot.box)});
        });
    }

    void bind(const Skin& skin, MeshBinding& binding) {
        Matrix& to_mesh = binding.to_mesh;
        to_mesh = mesh_space(skin);
        const bool single = used_slots(skin) == 1 && !skin.dual_quaternion();
        if (!single && !invertible(to_mesh)) to_mesh = Matrix(1);
        if (skin.dual_quaternion() && !keeps_dual_quaternions(skin, to_mesh)) to_mesh = Matrix(1);
        for (const Slot& slot : skin.slots) {
            binding.entries.push_back(slot.box.empty() ? no_index : entry_for(slot, to_mesh));
        }
    }

    std::uint32_t entry_for(const Slot& slot, const Matrix& to_mesh) {
        const std::uint32_t bone = bone_of(slot);
        const Matrix wanted = to_bone(slot);
        const Box box = transformed(to_mesh, slot.box);
        std::vector<std::uint32_t>& shared = bone_entries_[bone];
        for (const std::uint32_t index : shared) {
            Entry& entry = entries_[index];
            if (farthest(entry.inverse_bind * to_mesh - wanted, slot.box) > tolerances_[bone]) continue;
            entry.box.add(box);
            return index;
        }
        const auto index = static_cast<std::uint32_t>(entries_.size());
        if (shared.size() < most_compared) shared.push_back(index);
        // Only a mesh that is flattened onto a bone of its own has no inverse.
        entries_.push_back(
            {bone, invertible(to_mesh) ? wanted * glm::inverse(to_mesh) : glm::inverse(without_scale(rest_[bone])),
             box});
        return index;
    }

    /// Turns each bone by its first entry's rotation. Another entry's goes into a constant bone below it.
    void reduce_to_translations() {
        std::vector<Quaternion> turns(rig_.bones.size(), Quaternion(1, 0, 0, 0));
        std::vector<bool> turned(rig_.bones.size());
        for (Entry& entry : entries_) {
            const Trs bind = nearest_rigid(entry.inverse_bind, entry.box);
            if (turned[entry.bone]) {
                entry.bone = rig_.add_constant_bone(entry.bone, {});
                turns.push_back(bind.rotation);
            } else {
                turned[entry.bone] = true;
                turns[entry.bone] = bind.rotation;
            }
            entry.inverse_bind = to_matrix(bind);
        }
        measure_slack();
        for (Entry& entry : entries_) {
            const Vector shift = glm::conjugate(turns[entry.bone]) * Vector(entry.inverse_bind[3]);
            entry.inverse_bind = to_matrix({.translation = shift});
        }
        rig_.turn(turns);
    }

    void measure_slack() {
        slack_.assign(rig_.placements.size(), 0);
        for (std::size_t skin = 0; skin < skins_.size(); ++skin) {
            const MeshBinding& binding = bindings_[skin];
            for (std::size_t index = 0; index < binding.entries.size(); ++index) {
                if (binding.entries[index] == no_index) continue;
                const Slot& slot = skins_[skin].slots[index];
                const Matrix got = entries_[binding.entries[index]].inverse_bind * binding.to_mesh;
                slack_[slot.node] = std::max(slack_[slot.node], farthest(got - to_bone(slot), slot.box));
            }
        }
    }

    Palette sorted() {
        if (slack_.empty()) measure_slack();
        const std::vector<std::uint32_t> bone_places = rig_.sort_depth_first();
        std::vector<std::pair<std::uint32_t, std::size_t>> order;
        order.reserve(entries_.size());
        for (std::size_t entry = 0; entry < entries_.size(); ++entry) {
            order.emplace_back(bone_places[entries_[entry].bone], entry);
        }
        std::sort(order.begin(), order.end());

        Palette palette{.bindings = std::move(bindings_), .slack = std::move(slack_)};
        std::vector<std::uint32_t> places(entries_.size());
        for (const auto& [bone, entry] : order) {
            places[entry] = static_cast<std::uint32_t>(palette.entries.size());
            palette.entries.push_back({bone, scene::narrow(entries_[entry].inverse_bind)});
        }
        for (MeshBinding& binding : palette.bindings) {
            for (std::uint32_t& entry : binding.entries) entry = entry == no_index ? no_index : places[entry];
        }
        return palette;
    }

    Rig& rig_;
    std::span<const Skin> skins_;
    std::vector<MeshBinding> bindings_;
    std::uint32_t root_;  ///< The last bone, for what never moves.
    std::vector<Entry> entries_;
    std::vector<double> slack_;
    // For each bone:
    std::vector<Matrix> rest_;
    std::vector<std::vector<std::uint32_t>> bone_entries_;
    std::vector<bool> unscaled_;      ///< With all above it.
    std::vector<double> tolerances_;  ///< The noise, as a length in its space.
};

}  // namespace

Palette make_palette(Rig& rig, std::span<const Skin> skins, std::span<const NodeLevers> levers, const Gauge& gauge,
                     double noise) {
    PaletteMaker maker(rig, skins, levers, gauge.rest_size(), noise);
    maker.bind_skins();
    if (!gauge.has_mesh()) maker.bind_bones(gauge.rest_size());
    return maker.finish();
}

}  // namespace bunshin::bake
