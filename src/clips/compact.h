#pragma once

// The compact encoding; see docs/formats/bunshin.md. It holds any ClipTracks without loss, and is small where keys lie
// on a coarse grid, as the baker puts them. A frame's place follows from its number, so seeking is free.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "base/compiler.h"
#include "clips/tracks.h"

namespace bunshin::detail {

inline constexpr std::size_t most_compact_bones = 0x10000;

/// Every fourth frame and the last are anchors, which hold a track's three codes. The frames between them hold how far
/// those are from the line between two anchors.
struct CodePlace {
    std::uint32_t anchor_bit = 0, between_bit = 0;  ///< Within a frame of each kind.
    std::uint32_t widths = 0;                       ///< Five bits each: the three in an anchor, then between.

    std::uint32_t width(std::size_t i) const { return widths >> 5 * i & 31; }
    std::uint32_t anchor_width() const { return width(0) + width(1) + width(2); }
    std::uint32_t between_width() const { return width(3) + width(4) + width(5); }
};

/// Three components are each `base + step * code`. The fourth gives the key the length 32767, plus a correction.
struct RotationCode {
    CodePlace place{};
    std::uint16_t bone = 0;
    std::array<std::int16_t, 3> base{};
    std::array<std::uint8_t, 3> steps{};
    std::uint8_t fourth =
        0;  ///< Which component that is, plus 4 if it is negative, plus 8 times the correction's width.

    int sign() const { return 1 - (fourth & 4) / 2; }
    std::uint32_t correction_width() const { return fourth / 8u; }
};

/// The codes are the keys of a VectorTrack; only one of 16 bits can be negative.
struct VectorCode {
    CodePlace place{};
    std::uint16_t bone = 0;
    Channel channel = Channel::translation;
    std::uint8_t spare = 0;
    Vec3 offset{}, step{};
};

/// Where a frame lies in CompactClip::bits.
struct FrameBits {
    std::size_t before = 0, after = 0;  ///< Of the anchors around it; an anchor's own is `before`.
    std::size_t between = 0;
    std::uint32_t twelfths = 0;  ///< Of the way from one anchor to the next; 0 for an anchor.

    std::uint32_t predict(std::uint32_t from, std::uint32_t to) const {
        return (from * (12 - twelfths) + to * twelfths + 6) / 12;
    }
};

struct ConstantCode {
    std::uint16_t bone = 0;
    Channel channel = Channel::rotation;
    std::uint8_t spare = 0;
    Quat value{};  ///< A translation or scale is in x, y and z.
};

struct CompactClip {
    /// Follows the last frame, so that eight bytes can be read at any code.
    static constexpr std::size_t padding = 8;

    float duration = 0;
    float rate = 0;
    std::uint32_t frame_count = 2;
    std::uint32_t anchor_bits = 0, between_bits = 0;  ///< Of a frame of each kind. All the anchors come first.
    std::vector<RotationCode> rotations;              ///< These three are by bone, then by channel.
    std::vector<VectorCode> vectors;
    std::vector<ConstantCode> constants;
    std::vector<std::uint8_t> bits;
    std::vector<SparseTrack> sparse;

    std::size_t bytes() const;

    std::size_t anchor_count() const { return (std::size_t{frame_count} + 2) / 4 + 1; }

    FrameBits find(std::size_t frame) const {
        const std::size_t anchor = frame / 4, past = frame % 4;
        if (past == 0 || frame + 1 == frame_count) return {(frame + 3) / 4 * anchor_bits};
        const std::size_t span = std::min<std::size_t>(4, frame_count - 1 - 4 * anchor);
        return {anchor * anchor_bits, (anchor + 1) * anchor_bits,
                anchor_count() * anchor_bits + (frame - anchor - 1) * between_bits,
                static_cast<std::uint32_t>(past * 12 / span)};
    }

    /// At least 57 bits from that one on.
    std::uint64_t read(std::size_t at) const {
        std::uint64_t word = 0;
        std::memcpy(&word, &bits[at / 8], sizeof word);
        return word >> at % 8;
    }
};

using RotationKey = std::array<std::int16_t, 4>;

/// The size of the component that was left out.
inline std::int16_t fourth_component(std::int16_t a, std::int16_t b, std::int16_t c) {
    const std::int64_t left =
        std::int64_t{32767} * 32767 - std::int64_t{a} * a - std::int64_t{b} * b - std::int64_t{c} * c;
    const float twice = 2 * std::sqrt(static_cast<float>(std::max<std::int64_t>(left, 0)));
    return static_cast<std::int16_t>((static_cast<std::int32_t>(twice) + 1) >> 1);
}

/// Removes a code from the low end of the word.
inline std::uint32_t take_code(std::uint64_t& word, std::uint32_t width) {
    const auto code = static_cast<std::uint32_t>(word) & ((1u << width) - 1);
    word >>= width;
    return code;
}

BUNSHIN_INLINE std::array<std::uint32_t, 3> read_codes(const CompactClip& clip, CodePlace place,
                                                       const FrameBits& frame) {
    std::uint64_t before = clip.read(frame.before + place.anchor_bit);
    if (frame.twelfths == 0)
        return {take_code(before, place.width(0)), take_code(before, place.width(1)),
                take_code(before, place.width(2))};
    std::uint64_t after = clip.read(frame.after + place.anchor_bit), own = clip.read(frame.between + place.between_bit);
    const auto next = [&](std::size_t i) BUNSHIN_INLINE_LAMBDA {
        const std::uint32_t width = place.width(i), own_width = place.width(i + 3);
        const std::uint32_t line = frame.predict(take_code(before, width), take_code(after, width));
        return (line + take_code(own, own_width) - (1u << own_width) / 2) & ((1u << width) - 1);
    };
    return {next(0), next(1), next(2)};
}

/// For each fourth component, the three that the codes give, and then itself.
inline constexpr std::uint8_t component_order[4][4] = {{1, 2, 3, 0}, {0, 2, 3, 1}, {0, 1, 3, 2}, {0, 1, 2, 3}};

/// In that order.
BUNSHIN_INLINE RotationKey decode_unsorted(const CompactClip& clip, const RotationCode& code, const FrameBits& frame) {
    const auto [i, j, k] = read_codes(clip, code.place, frame);
    const auto a = static_cast<std::int16_t>(code.base[0] + code.steps[0] * i);
    const auto b = static_cast<std::int16_t>(code.base[1] + code.steps[1] * j);
    const auto c = static_cast<std::int16_t>(code.base[2] + code.steps[2] * k);
    auto d = static_cast<std::uint32_t>(code.sign() * fourth_component(a, b, c));
    if (const std::uint32_t width = code.correction_width(); width != 0) {
        const CodePlace& place = code.place;
        std::uint64_t word = clip.read(frame.twelfths == 0 ? frame.before + place.anchor_bit + place.anchor_width()
                                                           : frame.between + place.between_bit + place.between_width());
        d += take_code(word, width) - (1u << width) / 2;
    }
    return {a, b, c, static_cast<std::int16_t>(d)};
}

inline RotationKey decode(const CompactClip& clip, const RotationCode& code, const FrameBits& frame) {
    const RotationKey unsorted = decode_unsorted(clip, code, frame);
    RotationKey key{};
    for (std::size_t i = 0; i < 4; ++i) key[component_order[code.fourth % 4][i]] = unsorted[i];
    return key;
}

BUNSHIN_INLINE std::array<std::int16_t, 3> decode(const CompactClip& clip, const VectorCode& code,
                                                  const FrameBits& frame) {
    const auto [x, y, z] = read_codes(clip, code.place, frame);
    return {static_cast<std::int16_t>(x), static_cast<std::int16_t>(y), static_cast<std::int16_t>(z)};
}

/// The tracks have passed `check_tracks`, on at most `most_compact_bones`.
CompactClip encode(const ClipTracks& tracks);

/// Whether a clip from a file can be decoded. What comes out must still pass `check_tracks`.
bool is_decodable(const CompactClip& clip);

ClipTracks decode(const CompactClip& clip);
void add_track(ClipTracks& tracks, const ConstantCode& code);

}  // namespace bunshin::detail
