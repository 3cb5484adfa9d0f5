// The compact encoding, with a track in each lane. A frame and the next always lie on or between the same two anchors,
// so those are read once for both. Nothing branches on the kind of frame, which differs from clone to clone.

#include "pose/decode_pair.h"

#include <algorithm>

#include "base/dispatch.h"
#include "clips/clip_source.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/decode_pair.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if BUNSHIN_SIMD_TARGET
#include "pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {
namespace {

using WordTag = hn::RebindToUnsigned<FloatTag>;
using Words = hn::Vec<WordTag>;

HWY_INLINE Words words(std::size_t value) { return hn::Set(WordTag{}, static_cast<std::uint32_t>(value)); }
HWY_INLINE Words as_words(Floats value) { return hn::BitCast(WordTag{}, value); }
HWY_INLINE Floats to_floats(Words value) { return hn::ConvertTo(FloatTag{}, hn::BitCast(IntTag{}, value)); }
HWY_INLINE Words truncated(Floats value) { return hn::BitCast(WordTag{}, hn::ConvertTo(IntTag{}, value)); }
HWY_INLINE Words low_bits(Words count) { return (words(1) << count) - words(1); }

template <int Shift>
HWY_INLINE Words field(Words packed, std::uint32_t mask) {
    return hn::And(hn::ShiftRight<Shift>(packed), words(mask));
}

/// The 32 bits from `shift` on, which is at most 32. A shift by 32 gives 0, except in WebAssembly.
HWY_INLINE Words window(Words low, Words high, Words shift) {
#if HWY_TARGET == HWY_WASM
    return hn::IfThenElse(shift == words(32), high,
                          hn::Or(low >> shift, hn::ShiftLeft<1>(high) << (words(31) - shift)));
#else
    return hn::Or(low >> shift, high << (words(32) - shift));
#endif
}

/// Three components, and a rotation's correction.
struct Codes {
    Words of[4];
};

/// How the tracks lie in one kind of frame.
struct CodeLayout {
    Words first_bit, width[3], mask[3];
    const std::uint32_t* bytes;  ///< Of each track, from the frame's first.

    HWY_INLINE CodeLayout(Words bit, Words widths, std::uint32_t* room)
        : first_bit(hn::And(bit, words(7))),
          width{field<0>(widths, 31), field<5>(widths, 31), field<10>(widths, 31)},
          mask{low_bits(width[0]), low_bits(width[1]), low_bits(width[2])},
          bytes(room) {
        hn::Store(hn::ShiftRight<3>(bit), WordTag{}, room);
    }
};

/// One of the two frames.
struct Side {
    std::size_t own_bit;    ///< Of its differences; any that can be read, for an anchor.
    float share;            ///< Of the later anchor.
    std::uint32_t between;  ///< All ones, or 0 for an anchor.
};

struct Interval {
    std::size_t before_bit, after_bit;
    Side sides[2];

    Interval(const CompactClip& clip, std::size_t frame)
        : before_bit(frame / 4 * clip.anchor_bits), after_bit(before_bit + clip.anchor_bits) {
        static constexpr float steps[] = {0, 1, 1.0f / 2, 1.0f / 3, 1.0f / 4};
        const std::size_t span = std::min<std::size_t>(4, clip.frame_count - 1 - frame / 4 * 4);
        for (std::size_t side = 0; side < 2; ++side) {
            const std::size_t past = frame % 4 + side, between = past - 1 < span - 1 ? SIZE_MAX : 0;
            const std::size_t bit =
                clip.anchor_count() * clip.anchor_bits + (frame + side - frame / 4 - 1) * clip.between_bits;
            sides[side] = {bit & between, static_cast<float>(static_cast<int>(past)) * steps[span],
                           static_cast<std::uint32_t>(between)};
        }
    }
};

/// A vector's worth of a clip's rotations and then its other tracks. Those count as rotations with a base of 0 and
/// steps of 1, whose fourth component is the last.
class TrackLanes {
public:
    HWY_INLINE TrackLanes(const CompactClip& clip, const CodePlace* const* places, std::size_t rotations)
        : bits_(clip.bits.data()) {
        static_assert(sizeof(RotationCode) == 24 && offsetof(RotationCode, base) == 14 && sizeof(VectorCode) >= 24);
        const Quats front = load_records(places, 0), back = load_records(places, 2);
        anchor_bit_ = as_words(front.x), between_bit_ = as_words(front.y), widths_ = as_words(front.z);
        const auto turns = hn::FirstN(WordTag{}, rotations);
        const Words bases = hn::IfThenElseZero(turns, as_words(back.z));
        base_[0] = hn::IfThenElseZero(turns, hn::ShiftRight<16>(as_words(back.y)));
        base_[1] = bases, base_[2] = hn::ShiftRight<16>(bases);
        steps_ = hn::IfThenElse(turns, as_words(back.w), words(0x03010101));
    }

    /// Stores rows of x, y, z and w. A word has the first frame's key in its low half, and the next one's above.
    HWY_INLINE void decode(const Interval& interval, std::uint32_t* rows) const {
        // The rows serve as room until the end.
        const CodeLayout anchors(anchor_bit_, widths_, rows),
            others(between_bit_, hn::ShiftRight<15>(widths_), rows + lanes);
        const Codes before = read(anchors, interval.before_bit);
        const Codes after = read(anchors, interval.after_bit);
        const Codes first = keys(interval.sides[0], anchors, others, before, after, before.of[3]);
        const Codes next = keys(interval.sides[1], anchors, others, before, after, after.of[3]);
        const auto both = [&](int i) HWY_ATTR {
            return hn::Or(hn::And(first.of[i], words(0xFFFF)), hn::ShiftLeft<16>(next.of[i]));
        };
        const Words a = both(0), b = both(1), c = both(2), d = both(3), fourth = field<24>(steps_, 3);
        const auto is = [&](std::size_t component) HWY_ATTR { return fourth == words(component); };
        const auto late = hn::TestBit(fourth, words(2));
        hn::Store(hn::IfThenElse(is(0), d, a), WordTag{}, rows);
        hn::Store(hn::IfThenElse(late, b, hn::IfThenElse(is(0), a, d)), WordTag{}, rows + lanes);
        hn::Store(hn::IfThenElse(late, hn::IfThenElse(is(2), d, c), b), WordTag{}, rows + 2 * lanes);
        hn::Store(hn::IfThenElse(is(3), d, c), WordTag{}, rows + 3 * lanes);
    }

private:
    /// The correction keeps whatever lies above it.
    HWY_INLINE Codes read(const CodeLayout& layout, std::size_t frame_bit) const {
        const std::uint8_t* const frame = bits_ + frame_bit / 8;
        const auto every_fourth = [&](std::size_t lane) HWY_ATTR {
            return join_quads([&](std::size_t quad) { return frame + layout.bytes[lane + 4 * quad]; });
        };
        Quats loaded{every_fourth(0), every_fourth(1), every_fourth(2), every_fourth(3)};
        transpose_in_quads(loaded.x, loaded.y, loaded.z, loaded.w);
        const Words shift = layout.first_bit + words(frame_bit % 8);
        const Words low = window(as_words(loaded.x), as_words(loaded.y), shift);
        const Words high = window(as_words(loaded.y), as_words(loaded.z), shift);
        const Words last = window(low, high, layout.width[0] + layout.width[1]);
        return {{hn::And(low, layout.mask[0]), hn::And(low >> layout.width[0], layout.mask[1]),
                 hn::And(last, layout.mask[2]), last >> layout.width[2]}};
    }

    /// Only their low 16 bits count.
    HWY_INLINE Codes keys(const Side& side, const CodeLayout& anchors, const CodeLayout& others, const Codes& before,
                          const Codes& after, Words anchors_correction) const {
        const Codes own = read(others, side.own_bit);
        const Words between = words(side.between);
        const auto centred = [](Words code, Words mask) HWY_ATTR { return code - hn::ShiftRight<1>(mask + words(1)); };
        Codes out;
        Words squares = words(0);
        BUNSHIN_UNROLL
        for (int i = 0; i < 3; ++i) {
            // The line's value is a whole number of twelfths, so half of one more outweighs the floats' rounding.
            const Floats from = to_floats(before.of[i]);
            const Words line =
                truncated(hn::MulAdd(to_floats(after.of[i]) - from, all(side.share), from + all(6.5f / 12)));
            const Words code = hn::And(line + hn::And(centred(own.of[i], others.mask[i]), between), anchors.mask[i]);
            const Words step = i == 0 ? field<0>(steps_, 255) : i == 1 ? field<8>(steps_, 255) : field<16>(steps_, 255);
            out.of[i] = base_[i] + step * code;
            const auto key = hn::ShiftRight<16>(hn::BitCast(IntTag{}, hn::ShiftLeft<16>(out.of[i])));
            squares += hn::BitCast(WordTag{}, key * key);
        }
        const Words whole = words(32767 * 32767);
        const Floats root = hn::Sqrt(to_floats(whole - hn::Min(squares, whole)));
        const Words size = hn::ShiftRight<1>(truncated(root + root) + words(1));
        const Words mask = low_bits(hn::ShiftRight<27>(steps_));
        const Words correction = hn::Or(hn::And(between, own.of[3]), hn::AndNot(between, anchors_correction));
        out.of[3] = hn::IfThenElse(hn::TestBit(steps_, words(4 << 24)), words(0) - size, size) +
                    centred(hn::And(correction, mask), mask);
        return out;
    }

    const std::uint8_t* bits_;
    Words anchor_bit_, between_bit_, widths_, base_[3];
    Words steps_;  ///< A byte each, and then RotationCode::fourth.
};

HWY_INLINE void put_pair(std::uint32_t both, std::int16_t* key, std::size_t frame_size) {
    key[0] = static_cast<std::int16_t>(both);
    key[frame_size] = static_cast<std::int16_t>(both >> 16);
}

/// Tracks that wait to be decoded, rotations first.
struct TrackQueue {
    const CodePlace* places[lanes];
    std::uint32_t keys[lanes];  ///< Where the x of each goes in a frame.
};

HWY_NOINLINE void decode_queue(const CompactClip& clip, const Interval& interval, const TrackQueue& queue,
                               std::size_t count, std::size_t rotations, std::int16_t* frames, std::size_t frame_size) {
    HWY_ALIGN std::uint32_t rows[4 * lanes];
    TrackLanes(clip, queue.places, rotations).decode(interval, rows);
    for (std::size_t lane = 0; lane < rotations; ++lane) {
        BUNSHIN_UNROLL
        for (std::uint32_t i = 0; i < 4; ++i)
            put_pair(rows[i * lanes + lane], frames + queue.keys[lane] + rotation_key_index(0, i), frame_size);
    }
    for (std::size_t lane = rotations; lane < count; ++lane) {
        BUNSHIN_UNROLL
        for (std::size_t i = 0; i < 3; ++i) put_pair(rows[i * lanes + lane], frames + queue.keys[lane] + i, frame_size);
    }
}

void decode_pair(const PackedSet& set, const PackedClip& clip, std::size_t frame, const LaneCounts& wanted,
                 std::int16_t* frames) {
    const CompactClip& compact = clip.source->compact->clips[clip.source_index];
    if (compact.rotations.empty() && compact.vectors.empty()) return;
    const BoneLanes* const bone_lanes = clip.source->shelf->lanes.data();
    const std::uint32_t* const rotation_keys = clip.source->shelf->rotation_keys.data();
    const std::uint32_t wanted_rotations = wanted.keyed_rotations, wanted_scalars = wanted.keyed_scalars;
    const auto first_scalar = static_cast<std::uint32_t>(set.first_scalar_key());
    const Interval interval(compact, frame);
    TrackQueue queue;
    // Lanes that are left over decode any track.
    std::fill_n(queue.places, lanes, compact.vectors.empty() ? &compact.rotations[0].place : &compact.vectors[0].place);
    std::size_t count = 0;
    for (const RotationCode& code : compact.rotations) {
        queue.places[count] = &code.place;
        queue.keys[count] = rotation_keys[code.bone];
        count += bone_lanes[code.bone].rotation < wanted_rotations ? 1 : 0;
        if (count < lanes) continue;
        decode_queue(compact, interval, queue, lanes, lanes, frames, set.frame_size());
        count = 0;
    }
    std::size_t rotations = count;
    for (const VectorCode& code : compact.vectors) {
        const std::uint32_t lane = bone_lanes[code.bone].of(code.channel);
        queue.places[count] = &code.place;
        queue.keys[count] = first_scalar + lane;
        count += lane < wanted_scalars ? 1 : 0;
        if (count < lanes) continue;
        decode_queue(compact, interval, queue, lanes, rotations, frames, set.frame_size());
        count = rotations = 0;
    }
    if (count > 0) decode_queue(compact, interval, queue, count, rotations, frames, set.frame_size());
}

}  // namespace
}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace bunshin::detail {

PairDecoder find_pair_decoder(Simd simd) {
    return choose_build<PairDecoder>(simd, nullptr, BUNSHIN_BUILDS(decode_pair));
}

}  // namespace bunshin::detail
#endif
