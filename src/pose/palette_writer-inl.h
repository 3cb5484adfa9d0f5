// What leaves the crowd kernel: palettes and bounds.

#if defined(BUNSHIN_POSE_PALETTE_WRITER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_PALETTE_WRITER_INL_H
#undef BUNSHIN_POSE_PALETTE_WRITER_INL_H
#else
#define BUNSHIN_POSE_PALETTE_WRITER_INL_H
#endif

#include "pose/kernel_job.h"
#include "pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// Turns matrices with clones in the lanes into each clone's own palette, four entries (three cache lines) at a time.
/// Each entry that comes in sends a quarter of the four before it on their way, so the writes are spread evenly.
template <bool Streaming>
class PaletteWriter {
public:
    HWY_INLINE explicit PaletteWriter(Mat3x4* const* palettes) : palettes_(palettes) {}

    HWY_INLINE void write(std::size_t entry, const Affines& m) {
        float* rows = staged_ + entry % 8 * 3 * lanes;
        store_transposed(m.axes.x.x, m.axes.y.x, m.axes.z.x, m.origin.x, rows, quarter_size);
        store_transposed(m.axes.x.y, m.axes.y.y, m.axes.z.y, m.origin.y, rows + lanes, quarter_size);
        store_transposed(m.axes.x.z, m.axes.y.z, m.axes.z.z, m.origin.z, rows + 2 * lanes, quarter_size);
        if (HWY_LIKELY(entry >= 4)) send_quarter(entry - 4);
    }

    /// Gives the `count` entries after `entry`, which was the last to come in, the same matrix.
    HWY_NOINLINE void repeat(std::size_t entry, std::size_t count) {
        for (const std::size_t last = entry + count; entry < last; ++entry) {
            const float* from = staged_ + entry % 8 * 3 * lanes;
            float* to = staged_ + (entry + 1) % 8 * 3 * lanes;
            BUNSHIN_UNROLL
            for (std::size_t row = 0; row < 3; ++row) {
                store(load_quats(from + row * lanes, quarter_size), to + row * lanes, quarter_size);
            }
            if (entry >= 3) send_quarter(entry - 3);
        }
    }

    /// Pads the palettes with identities.
    HWY_NOINLINE void finish(std::size_t size) {
        alignas(16) static constexpr Mat3x4 identity;
        for (; size % 4 != 0; ++size) {
            for (std::size_t row = 0; row < 3; ++row) {
                const Floats values = hn::LoadDup128(FloatTag{}, identity.m[row]);
                store(Quats{values, values, values, values}, staged_ + (size % 8 * 3 + row) * lanes, quarter_size);
            }
            if (size >= 4) send_quarter(size - 4);
        }
        for (std::size_t turn = size - 4; turn < size; ++turn) send_quarter(turn);
    }

private:
    /// Every fourth clone's rows of the last eight entries.
    static constexpr std::size_t quarter_size = 8 * 3 * lanes;

    /// Sends the four entries that `turn` is among, of every fourth clone.
    HWY_INLINE void send_quarter(std::size_t turn) {
        constexpr std::size_t vectors = 48 / lanes;
        const std::size_t quarter = turn % 4;
        const float* rows = staged_ + quarter * quarter_size + (turn & 4) * 3 * lanes;
        Mat3x4* const* palettes = palettes_ + quarter;
        float* to[quads];
        BUNSHIN_UNROLL
        for (std::size_t quad = 0; quad < quads; ++quad)
            to[quad] = reinterpret_cast<float*>(palettes[quad * 4] + (turn - quarter));
        Floats parts[vectors][quads];
        BUNSHIN_UNROLL
        for (std::size_t i = 0; i < vectors; ++i) load_across_quads(rows + i * quads * lanes, lanes, parts[i]);
        BUNSHIN_UNROLL
        for (std::size_t quad = 0; quad < quads; ++quad) {
            BUNSHIN_UNROLL
            for (std::size_t i = 0; i < vectors; ++i) {
                if constexpr (Streaming) {
                    hn::Stream(parts[i][quad], FloatTag{}, to[quad] + i * lanes);
                } else {
                    store(parts[i][quad], to[quad] + i * lanes);
                }
            }
        }
    }

    HWY_ALIGN float staged_[4 * quarter_size];
    Mat3x4* const* palettes_;
};

/// The box around each clone's palette.
class BoundsMeter {
public:
    HWY_INLINE BoundsMeter(const KernelJob& job, std::size_t first_clone) : boxes_(job.boxes), outputs_(job.outputs) {
        if (boxes_ == nullptr) return;
        outputs_ += first_clone;
        HWY_ALIGN float margins[lanes];
        for (std::size_t lane = 0; lane < lanes; ++lane) margins[lane] = outputs_[lane].margin;
        margin_ = load(margins);
    }

    HWY_INLINE void include(std::size_t entry, const Affines& m) {
        if (boxes_ == nullptr || boxes_[entry].empty()) return;
        const Vectors middle = transform_point(m, all(boxes_[entry].centre));
        const Vectors extent =
            transform_vector(sizes_of(m.axes), plus(all(boxes_[entry].half), {margin_, margin_, margin_}));
        const Vectors low = minus(middle, extent), high = plus(middle, extent);
        low_ = {hn::Min(low_.x, low.x), hn::Min(low_.y, low.y), hn::Min(low_.z, low.z)};
        high_ = {hn::Max(high_.x, high.x), hn::Max(high_.y, high.y), hn::Max(high_.z, high.z)};
    }

    HWY_NOINLINE void finish() const {
        if (boxes_ == nullptr) return;
        Bounds unused;
        Bounds* out[lanes];
        for (std::size_t lane = 0; lane < lanes; ++lane)
            out[lane] = outputs_[lane].bounds != nullptr ? outputs_[lane].bounds : &unused;
        store_bounds(low_, high_, out, 0);
    }

private:
    const EntryBox* boxes_;
    const PoseOutput* outputs_;
    Floats margin_ = all(0.0f);
    Vectors low_ = all(Vec3{HUGE_VALF, HUGE_VALF, HUGE_VALF}), high_ = all(Vec3{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF});
};

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
