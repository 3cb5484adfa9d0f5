// The bones that goals and sockets need, with clones in the lanes. A bone's model-space matrix is made when it is first
// asked for, and kept until the bone or one above it changes.

#if defined(BUNSHIN_POSE_LANE_BONES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_LANE_BONES_INL_H
#undef BUNSHIN_POSE_LANE_BONES_INL_H
#else
#define BUNSHIN_POSE_LANE_BONES_INL_H
#endif

#include "pose/kernel_job.h"
#include "pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// Where the parts of a node start, in rows.
inline constexpr std::size_t rotation_row = 3, scale_row = 7, matrix_row = 10;

class LaneBones {
public:
    /// Writes the ten rows of a bone's sampled translation, rotation and scale.
    using Fetch = void (*)(void* source, std::uint32_t bone, float* rows);

    HWY_INLINE LaneBones(const KernelJob& job, Fetch fetch, void* source)
        : bones_(job.binding->rig->bones.data()),
          memory_(job.solving),
          rigid_(job.rigid),
          fetch_(fetch),
          source_(source) {}
    LaneBones(const LaneBones&) = delete;
    HWY_INLINE ~LaneBones() {
        for (std::uint32_t node = 0; node < count_; ++node) memory_.node_of[memory_.nodes[node].bone] = no_index;
    }

    bool rigid() const { return rigid_; }

    /// A bone's node, made with all above it if it is new.
    HWY_INLINE std::uint32_t node(std::uint32_t bone) {
        return memory_.node_of[bone] != no_index ? memory_.node_of[bone] : add(bone);
    }
    std::uint32_t parent(std::uint32_t node) const { return memory_.nodes[node].parent; }

    /// The rows of a bone that a goal has changed, or null.
    HWY_INLINE const float* changed_rows(std::uint32_t bone) const {
        const std::uint32_t node = count_ != 0 ? memory_.node_of[bone] : no_index;
        return node != no_index && memory_.nodes[node].changed ? rows(node) : nullptr;
    }

    /// Calls `visit(node, rows)` for each of those.
    template <class Visit>
    HWY_INLINE void for_each_change(const Visit& visit) const {
        for (std::uint32_t node = 0; node < count_; ++node) {
            if (memory_.nodes[node].changed != 0) visit(memory_.nodes[node], rows(node));
        }
    }

    HWY_INLINE Vectors translation(std::uint32_t node) const { return load_vectors(rows(node)); }
    /// Of any length from 0.5 to about 1.
    HWY_INLINE Quats rotation(std::uint32_t node) const { return load_quats(rows(node) + rotation_row * lanes); }
    HWY_INLINE Vectors scale(std::uint32_t node) const { return load_vectors(rows(node) + scale_row * lanes); }

    HWY_INLINE Affines matrix(std::uint32_t node) {
        if (node == no_index) return all(Mat3x4{});
        if (!memory_.nodes[node].known) evaluate(node);
        return load_affines(rows(node) + matrix_row * lanes);
    }
    HWY_INLINE Vectors origin(std::uint32_t node) {
        return parent(node) == no_index ? translation(node) : transform_point(matrix(parent(node)), translation(node));
    }

    // Lanes that are not chosen keep their very bits, so no clone depends on its neighbours.

    HWY_INLINE void set_translation(std::uint32_t node, Choice where, const Vectors& value) {
        store(select(where, value, translation(node)), change(node, SolveNode::translation));
    }
    HWY_INLINE void set_rotation(std::uint32_t node, Choice where, const Quats& value) {
        store(select(where, value, rotation(node)), change(node, SolveNode::rotation) + rotation_row * lanes);
    }
    HWY_INLINE void set_scale(std::uint32_t node, Choice where, const Vectors& value) {
        store(select(where, value, scale(node)), change(node, SolveNode::scale) + scale_row * lanes);
    }

    HWY_NOINLINE void put(const BoneEdit& edit, std::size_t lane) {
        const auto [t, r, s] = edit.local;
        const float values[] = {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z};
        float* to = change(node(edit.bone), SolveNode::whole) + lane;
        for (std::size_t row = 0; row < matrix_row; ++row) {
            if (row < rotation_row ? edit.sets_translation : row < scale_row ? edit.sets_rotation : edit.sets_scale)
                to[row * lanes] = values[row];
        }
    }

    /// Takes back every change in one lane.
    HWY_NOINLINE void revert(std::size_t lane) {
        HWY_ALIGN float sampled[matrix_row * lanes];
        for (std::uint32_t node = 0; node < count_; ++node) {
            if (!memory_.nodes[node].changed) continue;
            fetch_(source_, memory_.nodes[node].bone, sampled);
            float* to = change(node, 0);
            for (std::size_t row = 0; row < matrix_row; ++row) to[row * lanes + lane] = sampled[row * lanes + lane];
        }
    }

private:
    float* rows(std::uint32_t node) const { return memory_.rows + std::size_t{node} * node_rows * lanes; }

    HWY_NOINLINE std::uint32_t add(std::uint32_t bone) {
        std::size_t depth = 0;
        for (; bone != no_index && memory_.node_of[bone] == no_index; bone = bones_[bone].parent)
            memory_.stack[depth++] = bone;
        std::uint32_t above = bone != no_index ? memory_.node_of[bone] : no_index;
        while (depth > 0) {
            bone = memory_.stack[--depth];
            memory_.nodes[count_] = {bone, above, false, 0};
            fetch_(source_, bone, rows(count_));
            above = memory_.node_of[bone] = count_++;
        }
        return above;
    }

    HWY_NOINLINE void evaluate(std::uint32_t node) {
        std::size_t depth = 0;
        for (; node != no_index && !memory_.nodes[node].known; node = parent(node)) memory_.stack[depth++] = node;
        while (depth > 0) {
            node = memory_.stack[--depth];
            float* out = rows(node) + matrix_row * lanes;
            Axes axes = to_axes(rotation(node));
            if (!rigid_) axes = scaled(axes, scale(node));
            if (parent(node) == no_index) {
                store(Affines{axes, translation(node)}, out);
            } else {
                // A column at a time, which narrow CPUs have the registers for.
                const float* above = rows(parent(node)) + matrix_row * lanes;
                store(transform_vector(load_affines(above).axes, axes.x), out);
                store(transform_vector(load_affines(above).axes, axes.y), out + 3 * lanes);
                store(transform_vector(load_affines(above).axes, axes.z), out + 6 * lanes);
                store(transform_point(load_affines(above), translation(node)), out + 9 * lanes);
            }
            memory_.nodes[node].known = true;
        }
    }

    HWY_INLINE float* change(std::uint32_t node, std::uint8_t parts) {
        SolveNode* nodes = memory_.nodes;
        nodes[node].changed |= parts;
        if (std::exchange(nodes[node].known, false)) {
            for (SolveNode* each = nodes + node + 1; each != nodes + count_; ++each) {
                if (each->parent != no_index && !nodes[each->parent].known) each->known = false;
            }
        }
        return rows(node);
    }

    const Bone* bones_;
    SolveMemory memory_;
    bool rigid_;
    Fetch fetch_;
    void* source_;
    std::uint32_t count_ = 0;
};

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
