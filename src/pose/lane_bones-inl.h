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
inline constexpr std::size_t translation_row = 12, rotation_row = 15, scale_row = 19;

class LaneBones {
public:
    /// Points the node at rows that hold its bone's sampled values, which goals then change in place. It may fill the
    /// node's own `rows` for that. A rigid job needs no scale.
    using Fetch = void (*)(void* source, SolveNode& node, float* rows);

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

    /// Null unless a goal has changed the bone.
    HWY_INLINE const SolveNode* changed(std::uint32_t bone) const {
        const std::uint32_t node = count_ != 0 ? memory_.node_of[bone] : no_index;
        return node != no_index && memory_.nodes[node].changed ? &memory_.nodes[node] : nullptr;
    }

    /// The first bone whose change went into rows of the node's own, or `no_index`.
    std::uint32_t first_changed_apart() const { return first_apart_; }

    HWY_INLINE Vectors translation(std::uint32_t node) const { return load_vectors(memory_.nodes[node].translation); }
    /// Of any length from 0.5 to about 1.
    HWY_INLINE Quats rotation(std::uint32_t node) const { return load_quats(memory_.nodes[node].rotation); }
    HWY_INLINE Vectors scale(std::uint32_t node) const {
        return rigid_ ? all(Vec3{1, 1, 1}) : load_vectors(memory_.nodes[node].scale);
    }

    HWY_INLINE Affines matrix(std::uint32_t node) {
        if (node == no_index) return all(Mat3x4{});
        if (!memory_.nodes[node].known) evaluate(node);
        return load_affines(rows(node));
    }
    HWY_INLINE Vectors origin(std::uint32_t node) {
        return parent(node) == no_index ? translation(node) : transform_point(matrix(parent(node)), translation(node));
    }

    // Lanes that are not chosen keep their very bits, so no clone depends on its neighbours.

    HWY_INLINE void set_translation(std::uint32_t node, Choice where, const Vectors& value) {
        store(select(where, value, translation(node)), change(node, &SolveNode::translation, bits_of(where)));
    }
    HWY_INLINE void set_rotation(std::uint32_t node, Choice where, const Quats& value) {
        store(select(where, value, rotation(node)), change(node, &SolveNode::rotation, bits_of(where)));
    }
    HWY_INLINE void set_scale(std::uint32_t node, Choice where, const Vectors& value) {
        store(select(where, value, scale(node)), change(node, &SolveNode::scale, bits_of(where)));
    }

    HWY_NOINLINE void put(const BoneEdit& edit, std::size_t lane) {
        const std::uint32_t own = node(edit.bone);
        const auto set = [&](float* SolveNode::*part, std::initializer_list<float> values) {
            float* to = change(own, part, 1u << lane) + lane;
            for (std::size_t row = 0; row < values.size(); ++row) to[row * lanes] = values.begin()[row];
        };
        const auto [t, r, s] = edit.local;
        if (edit.sets_translation) set(&SolveNode::translation, {t.x, t.y, t.z});
        if (edit.sets_rotation) set(&SolveNode::rotation, {r.x, r.y, r.z, r.w});
        if (edit.sets_scale && !rigid_) set(&SolveNode::scale, {s.x, s.y, s.z});
    }

    /// Calls `visit(bone)` for those that goals have changed in that lane.
    template <class Visit>
    void for_each_changed(std::size_t lane, const Visit& visit) const {
        for (std::uint32_t node = 0; node < count_; ++node) {
            if ((memory_.nodes[node].changed >> lane & 1) != 0) visit(memory_.nodes[node].bone);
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
            SolveNode& made = memory_.nodes[count_];
            made.bone = bone;
            made.parent = above;
            made.known = false;
            made.changed = 0;
            fetch_(source_, made, rows(count_));
            above = memory_.node_of[bone] = count_++;
        }
        return above;
    }

    HWY_NOINLINE void evaluate(std::uint32_t node) {
        std::size_t depth = 0;
        for (; node != no_index && !memory_.nodes[node].known; node = parent(node)) memory_.stack[depth++] = node;
        while (depth > 0) {
            node = memory_.stack[--depth];
            float* out = rows(node);
            Axes axes = to_axes(rotation(node));
            if (!rigid_) axes = scaled(axes, scale(node));
            if (parent(node) == no_index) {
                store(Affines{axes, translation(node)}, out);
            } else {
                // A column at a time, which narrow CPUs have the registers for.
                const float* above = rows(parent(node));
                store(transform_vector(load_affines(above).axes, axes.x), out);
                store(transform_vector(load_affines(above).axes, axes.y), out + 3 * lanes);
                store(transform_vector(load_affines(above).axes, axes.z), out + 6 * lanes);
                store(transform_point(load_affines(above), translation(node)), out + 9 * lanes);
            }
            memory_.nodes[node].known = true;
        }
    }

    HWY_INLINE float* change(std::uint32_t node, float* SolveNode::*part, std::uint32_t lane_bits) {
        SolveNode* nodes = memory_.nodes;
        nodes[node].changed |= lane_bits;
        if (std::greater_equal()(nodes[node].*part, rows(node)) && std::less()(nodes[node].*part, rows(node + 1))) {
            first_apart_ = std::min(first_apart_, nodes[node].bone);
        }
        if (std::exchange(nodes[node].known, false)) {
            for (SolveNode* each = nodes + node + 1; each != nodes + count_; ++each) {
                if (each->parent != no_index && !nodes[each->parent].known) each->known = false;
            }
        }
        return nodes[node].*part;
    }

    const Bone* bones_;
    SolveMemory memory_;
    bool rigid_;
    Fetch fetch_;
    void* source_;
    std::uint32_t count_ = 0, first_apart_ = no_index;
};

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
