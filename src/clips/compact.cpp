#include "clips/compact.h"

#include <bit>
#include <numeric>
#include <span>
#include <utility>

namespace bunshin::detail {
namespace {

constexpr std::uint32_t widest_code = 16;

/// One track on its way into the bits.
struct Coded {
    std::vector<std::array<std::uint32_t, 4>> frames;  ///< Three codes, and a rotation's correction.
    std::uint32_t correction_width = 0;
    CodePlace place;

    /// Of an anchor and the three frames after it.
    std::uint32_t group_bits() const { return place.anchor_width() + 3 * place.between_width() + 4 * correction_width; }
};

std::uint32_t bits_for(std::uint32_t code) { return static_cast<std::uint32_t>(std::bit_width(code)); }

/// For a signed difference that wraps around in `width` bits.
std::uint32_t bits_for_difference(std::uint32_t difference, std::uint32_t width) {
    const std::uint32_t range = 1u << width, wrapped = difference & (range - 1);
    return bits_for(2 * wrapped < range ? 2 * wrapped : 2 * (range - wrapped) - 1);
}

std::uint32_t off_the_line(const Coded& track, std::size_t frame, const FrameBits& at, std::size_t i) {
    const std::size_t before = frame / 4 * 4, after = std::min(before + 4, track.frames.size() - 1);
    return track.frames[frame][i] - at.predict(track.frames[before][i], track.frames[after][i]);
}

void find_widths(const CompactClip& clip, Coded& track) {
    std::array<std::uint32_t, 6> widths{};
    for (const auto& codes : track.frames) {
        for (std::size_t i = 0; i < 3; ++i) widths[i] = std::max(widths[i], bits_for(codes[i]));
        track.correction_width = std::max(track.correction_width, bits_for_difference(codes[3], widest_code));
    }
    for (std::size_t frame = 0; frame < track.frames.size(); ++frame) {
        const FrameBits at = clip.find(frame);
        for (std::size_t i = 0; at.twelfths != 0 && i < 3; ++i)
            widths[i + 3] = std::max(widths[i + 3], bits_for_difference(off_the_line(track, frame, at, i), widths[i]));
    }
    for (std::size_t i = 0; i < widths.size(); ++i) track.place.widths |= widths[i] << 5 * i;
}

/// Finds the grid of the components that `code.fourth` leaves.
Coded code_rotations(const CompactClip& clip, std::span<const RotationKey> keys, RotationCode& code) {
    const std::uint8_t* order = component_order[code.fourth % 4];
    for (std::size_t i = 0; i < 3; ++i) {
        int divisor = 0;
        code.base[i] = keys[0][order[i]];
        for (const RotationKey& key : keys) {
            code.base[i] = std::min(code.base[i], key[order[i]]);
            if (divisor != 1) divisor = std::gcd(divisor, key[order[i]] - keys[0][order[i]]);
        }
        code.steps[i] = static_cast<std::uint8_t>(std::clamp(divisor, 1, 255));
        while (divisor % code.steps[i] != 0) --code.steps[i];
    }
    Coded track;
    track.frames.reserve(keys.size());
    for (const RotationKey& key : keys) {
        const auto cell = [&](std::size_t i) {
            return static_cast<std::uint32_t>((key[order[i]] - code.base[i]) / code.steps[i]);
        };
        const int correction =
            key[order[3]] - code.sign() * fourth_component(key[order[0]], key[order[1]], key[order[2]]);
        track.frames.push_back({cell(0), cell(1), cell(2), static_cast<std::uint32_t>(correction)});
    }
    find_widths(clip, track);
    code.fourth = static_cast<std::uint8_t>(code.fourth + 8 * track.correction_width);
    return track;
}

/// Tries each component as the fourth.
Coded code_track(const CompactClip& clip, const RotationTrack& track, RotationCode& best) {
    Coded shortest;
    for (std::uint8_t fourth = 0; fourth < 4; ++fourth) {
        RotationCode code{.bone = static_cast<std::uint16_t>(track.bone),
                          .fourth = static_cast<std::uint8_t>(track.frames[0][fourth] < 0 ? fourth + 4 : fourth)};
        Coded coded = code_rotations(clip, track.frames, code);
        if (fourth > 0 && coded.group_bits() >= shortest.group_bits()) continue;
        shortest = std::move(coded);
        best = code;
    }
    return shortest;
}

Coded code_track(const CompactClip& clip, const VectorTrack& track) {
    Coded coded;
    coded.frames.reserve(track.frames.size());
    for (const auto& [x, y, z] : track.frames)
        coded.frames.push_back(
            {static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y), static_cast<std::uint16_t>(z), 0});
    find_widths(clip, coded);
    return coded;
}

/// Writes the low bits of a code into zeroed bits, and moves on.
void put_code(CompactClip& clip, std::size_t& at, std::uint32_t code, std::uint32_t width) {
    std::uint64_t word = 0;
    std::memcpy(&word, &clip.bits[at / 8], sizeof word);
    word |= std::uint64_t{code & ((1u << width) - 1)} << at % 8;
    std::memcpy(&clip.bits[at / 8], &word, sizeof word);
    at += width;
}

void put_codes(CompactClip& clip, const Coded& track) {
    const CodePlace& place = track.place;
    for (std::size_t frame = 0; frame < clip.frame_count; ++frame) {
        const FrameBits bits = clip.find(frame);
        const bool anchor = bits.twelfths == 0;
        std::size_t at = anchor ? bits.before + place.anchor_bit : bits.between + place.between_bit;
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint32_t width = place.width(anchor ? i : i + 3);
            put_code(clip, at,
                     anchor ? track.frames[frame][i] : off_the_line(track, frame, bits, i) + (1u << width) / 2, width);
        }
        put_code(clip, at, track.frames[frame][3] + (1u << track.correction_width) / 2, track.correction_width);
    }
}

std::size_t bytes_for_bits(const CompactClip& clip) {
    const std::size_t anchors = clip.anchor_count();
    return (anchors * clip.anchor_bits + (clip.frame_count - anchors) * clip.between_bits + 7) / 8 +
           CompactClip::padding;
}

}  // namespace

std::size_t CompactClip::bytes() const {
    std::size_t total = std::span(rotations).size_bytes() + std::span(vectors).size_bytes() +
                        std::span(constants).size_bytes() + bits.size();
    for (const SparseTrack& track : sparse) total += (track.times.size() + track.values.size()) * sizeof(float);
    return total;
}

CompactClip encode(const ClipTracks& tracks) {
    CompactClip clip{
        .duration = tracks.duration, .rate = tracks.rate, .frame_count = tracks.frame_count, .sparse = tracks.sparse};
    std::vector<Coded> coded;
    const auto place = [&](Coded track) {
        track.place.anchor_bit = clip.anchor_bits;
        track.place.between_bit = clip.between_bits;
        clip.anchor_bits += track.place.anchor_width() + track.correction_width;
        clip.between_bits += track.place.between_width() + track.correction_width;
        return coded.emplace_back(std::move(track)).place;
    };
    const auto hold = [&](std::uint32_t bone, Channel channel, Quat value) {
        clip.constants.push_back({.bone = static_cast<std::uint16_t>(bone), .channel = channel, .value = value});
    };
    for (const RotationTrack& track : tracks.rotations) {
        if (track.frames.empty()) {
            hold(track.bone, Channel::rotation, track.constant);
            continue;
        }
        RotationCode& code = clip.rotations.emplace_back();
        code.place = place(code_track(clip, track, code));
    }
    for (const Channel channel : {Channel::translation, Channel::scale}) {
        for (const VectorTrack& track : tracks.vectors(channel)) {
            if (!varies(track)) {
                hold(track.bone, channel, {track.offset.x, track.offset.y, track.offset.z, 0});
                continue;
            }
            clip.vectors.push_back({place(code_track(clip, track)), static_cast<std::uint16_t>(track.bone), channel, 0,
                                    track.offset, track.step});
        }
    }
    clip.bits.resize(bytes_for_bits(clip));
    for (const Coded& track : coded) put_codes(clip, track);
    clip.rotations.shrink_to_fit();
    clip.vectors.shrink_to_fit();
    clip.constants.shrink_to_fit();
    const auto by_channel = [](const auto& code) { return std::pair(code.bone, code.channel); };
    std::ranges::sort(clip.rotations, {}, &RotationCode::bone);
    std::ranges::sort(clip.vectors, {}, by_channel);
    std::ranges::sort(clip.constants, {}, by_channel);
    return clip;
}

bool is_decodable(const CompactClip& clip) {
    const auto fits = [&](const CodePlace& place, std::uint32_t correction_width) {
        std::uint32_t widest = correction_width;
        for (std::size_t i = 0; i < 6; ++i) widest = std::max(widest, place.width(i));
        return widest <= widest_code &&
               std::uint64_t{place.anchor_bit} + place.anchor_width() + correction_width <= clip.anchor_bits &&
               std::uint64_t{place.between_bit} + place.between_width() + correction_width <= clip.between_bits;
    };
    const auto rotation = [&](const RotationCode& code) { return fits(code.place, code.correction_width()); };
    const auto vector = [&](const VectorCode& code) {
        return fits(code.place, 0) && (code.channel == Channel::translation || code.channel == Channel::scale);
    };
    const auto constant = [](const ConstantCode& code) { return code.channel <= Channel::scale; };
    return clip.frame_count >= 2 && clip.bits.size() == bytes_for_bits(clip) &&
           std::ranges::all_of(clip.rotations, rotation) && std::ranges::all_of(clip.vectors, vector) &&
           std::ranges::all_of(clip.constants, constant);
}

ClipTracks decode(const CompactClip& clip) {
    ClipTracks tracks{
        .duration = clip.duration, .rate = clip.rate, .frame_count = clip.frame_count, .sparse = clip.sparse};
    const auto fill = [&](auto& track, const auto& code) {
        track.frames.resize(clip.frame_count);
        for (std::size_t frame = 0; frame < clip.frame_count; ++frame)
            track.frames[frame] = decode(clip, code, clip.find(frame));
    };
    for (const RotationCode& code : clip.rotations) fill(tracks.rotations.emplace_back(RotationTrack{code.bone}), code);
    for (const VectorCode& code : clip.vectors)
        fill(tracks.vectors(code.channel).emplace_back(VectorTrack{code.bone, code.offset, code.step}), code);
    for (const ConstantCode& code : clip.constants) add_track(tracks, code);
    return tracks;
}

void add_track(ClipTracks& tracks, const ConstantCode& code) {
    const Quat& value = code.value;
    if (code.channel == Channel::rotation) return tracks.rotations.push_back({code.bone, value});
    tracks.vectors(code.channel).push_back({code.bone, {value.x, value.y, value.z}});
}

}  // namespace bunshin::detail
