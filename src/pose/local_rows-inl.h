// The sample stage of the crowd kernel: each clone is sampled with its bones in the lanes, where keys are contiguous,
// and then transposed so that the clones are.

#if defined(BUNSHIN_POSE_LOCAL_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_LOCAL_ROWS_INL_H
#undef BUNSHIN_POSE_LOCAL_ROWS_INL_H
#else
#define BUNSHIN_POSE_LOCAL_ROWS_INL_H
#endif

#include "pose/lane_bones-inl.h"
#include "pose/sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// Reads sampled rows by lane, or else the rest value.
struct LocalView {
    const float* rotations;
    const float* scalars;

    HWY_INLINE Quats rotation(std::uint32_t lane, const Quat& rest) const {
        return HWY_LIKELY(lane != no_index) ? load_quats(rotations + lane * lanes * 4) : all(rest);
    }
    HWY_INLINE Vectors vector(std::uint32_t lane, const Vec3& rest) const {
        return lane != no_index ? load_vectors(scalars + lane * lanes) : all(rest);
    }
};

/// The local transforms of `lanes` clones: a row of floats for each component of each sampled channel.
class LocalRows {
public:
    HWY_INLINE LocalRows(const KernelJob& job, std::size_t first_clone)
        : binding_(*job.binding),
          bones_(binding_.rig->bones.data()),
          lanes_(binding_.set->lanes.data()),
          stacks_(job.stacks + first_clone),
          bases_(job.bases + first_clone),
          layers_(job.layers),
          inertias_(job.inertias),
          first_clone_(first_clone),
          blending_(job.blending),
          rigid_(job.rigid),
          rotations_(job.rows),
          scalars_(rotations_ + rotation_rows(binding_) * lanes) {}

    HWY_NOINLINE void sample(const LaneCounts& needed) {
        sample<RotationSampler<true>>(rotations_, done_.keyed_rotations, needed.keyed_rotations);
        sample<RotationSampler<false>>(rotations_, done_.held_rotations, needed.held_rotations);
        sample<ScalarSampler<true>>(scalars_, done_.keyed_scalars, needed.keyed_scalars);
        sample<ScalarSampler<false>>(scalars_, done_.held_scalars, needed.held_scalars);
    }

    /// A LaneBones::Fetch.
    static void fetch(void* source, SolveNode& node, float* rows) {
        auto& self = *static_cast<LocalRows*>(source);
        if (!self.done_.covers(self.binding_.needs[node.bone])) self.sample(self.binding_.needs[node.bone]);
        const BoneLanes own = self.lanes_[node.bone];
        const Transform& rest = self.bones_[node.bone].rest;
        const auto at_rest = [&](const auto& value, std::size_t row) HWY_ATTR {
            store(all(value), rows + row * lanes);
            return rows + row * lanes;
        };
        node.translation = own.translation != no_index ? self.scalars_ + own.translation * lanes
                                                       : at_rest(rest.position, translation_row);
        node.rotation = own.rotation != no_index ? self.rotations_ + own.rotation * lanes * 4
                                                 : at_rest(rest.rotation, rotation_row);
        if (!self.rigid_)
            node.scale = own.scale != no_index ? self.scalars_ + own.scale * lanes : at_rest(rest.scale, scale_row);
    }

    LocalView view() const { return {rotations_, scalars_}; }

private:
    template <class Sampler>
    HWY_INLINE void sample(float* all_rows, std::uint32_t& done, std::uint32_t needed) const {
        for (; done < needed; done += lanes) {
            const Sampler sampler(binding_, done / lanes);
            float* rows = all_rows + sampler.first_lane() * Sampler::components * lanes;
            switch (inertias_.empty() ? blending_for(sampler, blending_, *stacks_) : Blending::any) {
                case Blending::pairs:
                    sample_stacks<Blending::pairs>(sampler, rows);
                    break;
                case Blending::covered:
                    sample_stacks<Blending::covered>(sampler, rows);
                    break;
                case Blending::masked:
                    sample_stacks<Blending::masked>(sampler, rows);
                    break;
                case Blending::one_above:
                    sample_stacks<Blending::one_above>(sampler, rows);
                    break;
                case Blending::two_above:
                    sample_stacks<Blending::two_above>(sampler, rows);
                    break;
                case Blending::any:
                    sample_any(sampler, rows);
            }
            finish_transposing<4 * Sampler::components>(rows);
        }
    }

    template <Blending Kind, class Sampler>
    HWY_NOINLINE void sample_stacks(const Sampler sampler, float* rows) const {
        constexpr std::size_t stride = Sampler::components * lanes;
        for (const LocatedStack *four = stacks_, *end = four + lanes; four != end; four += 4, rows += 4 * stride) {
            store_transposed(sampler.template stacked<Kind>(four[0]), sampler.template stacked<Kind>(four[1]),
                             sampler.template stacked<Kind>(four[2]), sampler.template stacked<Kind>(four[3]), rows,
                             stride);
        }
    }

    /// A pass for each stage, not for each clone: the processor overlaps short, independent rounds.
    template <class Sampler>
    HWY_NOINLINE void sample_any(const Sampler sampler, float* rows) const {
        constexpr std::size_t stride = Sampler::components * lanes;
        const auto for_each_clone = [&](const auto& sample) HWY_ATTR {
            for (std::size_t clone = 0; clone < lanes; ++clone) store(sample(clone), rows + clone * stride);
        };
        if (const Blending kind = blending_for(sampler, blending_, *stacks_); kind == Blending::any) {
            for_each_clone([&](std::size_t clone) HWY_ATTR { return sampler.base(bases_[clone]); });
        } else if (kind == Blending::pairs || kind == Blending::covered) {
            for_each_clone([&](std::size_t clone) HWY_ATTR {
                return sampler.one_or_two(kind == Blending::pairs ? stacks_[clone].base : stacks_[clone].above);
            });
        } else {
            for_each_clone([&](std::size_t clone)
                               HWY_ATTR { return sampler.template stacked<Blending::two_above>(stacks_[clone]); });
        }
        for (const LocatedLayer& layer : layers_) {
            if (const std::size_t lane = layer.clone - first_clone_; lane < lanes)
                sampler.lay_over(layer, rows + lane * stride);
        }
        for (const LocatedInertia& each : inertias_) {
            if (const std::size_t lane = each.clone - first_clone_; lane < lanes)
                sampler.settle(each.inertia, rows + lane * stride);
        }
        for (float* four = rows; four != rows + lanes * stride; four += 4 * stride) {
            for (float* row = four; row != four + stride; row += lanes) {
                const Quats clones = load_quats(row, stride);
                store_transposed(clones.x, clones.y, clones.z, clones.w, row, stride);
            }
        }
    }

    /// Each group of four clones has left `count` rows whose quads belong to different bones.
    template <std::size_t count>
    static HWY_INLINE void finish_transposing(float* rows) {
        BUNSHIN_UNROLL
        for (std::size_t row = 0; row != (quads > 1 ? count : 0); ++row) {
            Floats parts[quads];
            load_across_quads(rows + row * lanes, count * lanes, parts);
            BUNSHIN_UNROLL
            for (std::size_t quad = 0; quad < quads; ++quad) store(parts[quad], rows + (quad * count + row) * lanes);
        }
    }

    const Binding& binding_;
    const Bone* bones_;
    const BoneLanes* lanes_;
    const LocatedStack* stacks_;
    const LocatedBlend* bases_;
    std::span<const LocatedLayer> layers_;
    std::span<const LocatedInertia> inertias_;
    std::size_t first_clone_;
    Blending blending_;
    bool rigid_;
    float* rotations_;
    float* scalars_;
    LaneCounts done_;
};

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
