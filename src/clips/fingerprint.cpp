// The fingerprint hashes the tracks in an order of its own, which is a stored format: it must never change. It shares
// nothing with PackedSet, however alike the two look, so that the layout in memory is free to.

#include "clips/fingerprint.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/aligned.h"
#include "base/hash.h"

namespace bunshin::detail {
namespace {

/// Rotations, and the numbers of translations and scales, are padded to multiples of this.
constexpr std::size_t hashed_group = 16;

/// Numbers each channel that has a track in any clip. Those with frames come first; among both kinds, those that the
/// palette depends on.
struct HashOrder {
    std::vector<std::array<std::uint32_t, 3>> places;  ///< For each bone, by Channel.
    std::size_t framed_rotations = 0, rotations = 0, framed_numbers = 0, numbers = 0;
};

bool has_frames(const RotationTrack& track) { return !track.frames.empty(); }
bool has_frames(const VectorTrack& track) { return !track.frames.empty() && track.step != Vec3{}; }

HashOrder hash_order(const Skeleton& skeleton, std::span<const ClipTracks> clips) {
    enum Use : std::uint8_t { unused, constant, framed };
    std::vector<std::array<Use, 3>> uses(skeleton.bones.size());
    const auto use = [&](std::uint32_t bone, std::size_t channel, bool frames) {
        uses[bone][channel] = std::max(uses[bone][channel], frames ? framed : constant);
    };
    for (const ClipTracks& clip : clips) {
        for (const RotationTrack& track : clip.rotations) use(track.bone, 0, has_frames(track));
        for (const VectorTrack& track : clip.translations) use(track.bone, 1, has_frames(track));
        for (const VectorTrack& track : clip.scales) use(track.bone, 2, has_frames(track));
        for (const SparseTrack& track : clip.sparse) {
            if (track.channel != Channel::morph) use(track.target, static_cast<std::size_t>(track.channel), false);
        }
    }
    const std::vector<bool> drawn = find_drawn(skeleton);
    HashOrder order{{uses.size(), {no_index, no_index, no_index}}};
    for (const Use kind : {framed, constant}) {
        for (std::size_t turn = 0; turn < 2 * uses.size(); ++turn) {
            const std::size_t bone = turn % uses.size();
            for (std::size_t channel = 0; drawn[bone] == (turn == bone) && channel < 3; ++channel) {
                if (uses[bone][channel] != kind) continue;
                std::size_t& count = channel == 0 ? order.rotations : order.numbers;
                order.places[bone][channel] = static_cast<std::uint32_t>(count);
                count += channel == 0 ? 1 : 3;
            }
        }
        order.rotations = round_up(order.rotations, hashed_group);
        if (kind == framed) order.framed_rotations = order.rotations;
        if (kind == framed) order.framed_numbers = round_up(order.numbers, hashed_group);
    }
    order.numbers = round_up(order.numbers, hashed_group);
    return order;
}

/// One clip at a time, as the keys and the floats that are hashed.
class HashedClip {
public:
    HashedClip(const Skeleton& skeleton, const HashOrder& order)
        : order_(order),
          frame_size_(order.framed_rotations * 4 + order.framed_numbers),
          keys_(frame_size_),
          floats_(order.numbers + order.framed_numbers + (order.rotations - order.framed_rotations) * 4) {
        for (std::size_t place = 0; place < order.rotations; ++place) put(place, RotationTrack{});
        for (std::size_t bone = 0; bone < order.places.size(); ++bone) {
            const auto [rotation, translation, scale] = order.places[bone];
            const Transform& rest = skeleton.bones[bone].rest;
            if (rotation != no_index) put(rotation, RotationTrack{.constant = rest.rotation});
            if (translation != no_index) put(translation, VectorTrack{.offset = rest.position});
            if (scale != no_index) put(scale, VectorTrack{.offset = rest.scale});
        }
        rest_frame_ = keys_;
        rest_floats_ = floats_;
    }

    std::uint64_t hash(const ClipTracks& clip, std::uint64_t seed) {
        floats_ = rest_floats_;
        keys_.clear();
        for (std::size_t frame = 0; frame_size_ > 0 && frame < clip.frame_count; ++frame) {
            keys_.insert(keys_.end(), rest_frame_.begin(), rest_frame_.end());
        }
        for (const RotationTrack& track : clip.rotations) put(order_.places[track.bone][0], track);
        for (const VectorTrack& track : clip.translations) put(order_.places[track.bone][1], track);
        for (const VectorTrack& track : clip.scales) put(order_.places[track.bone][2], track);
        const float timing[] = {clip.duration, clip.rate};
        return hash_values(keys_, hash_values(floats_, hash_values(timing, seed)));
    }

private:
    void put(std::size_t place, const RotationTrack& track) {
        const std::size_t within = place % hashed_group;
        if (place >= order_.framed_rotations) {
            const Quat q = track.constant;
            float* x = &floats_[order_.numbers + order_.framed_numbers +
                                (place - within - order_.framed_rotations) * 4 + within];
            x[0] = q.x, x[16] = q.y, x[32] = q.z, x[48] = q.w;
            return;
        }
        const std::array<Quat, 2> twice = {track.constant, track.constant};
        const auto held = has_frames(track) ? track.frames[0] : quantise(0, twice).frames[0];
        std::size_t at = (place - within) * 4 + within / 4 * 8 + within % 4;
        for (std::size_t frame = 0; at < keys_.size(); ++frame, at += frame_size_) {
            const auto key = has_frames(track) ? track.frames[frame] : held;
            keys_[at] = key[0], keys_[at + 4] = key[1], keys_[at + 32] = key[2], keys_[at + 36] = key[3];
        }
    }

    void put(std::size_t place, const VectorTrack& track) {
        const auto put_vector = [&](std::size_t at, Vec3 v) {
            floats_[at] = v.x, floats_[at + 1] = v.y, floats_[at + 2] = v.z;
        };
        put_vector(place, track.offset);
        if (!has_frames(track)) return;
        put_vector(order_.numbers + place, track.step);
        for (std::size_t frame = 0; frame < track.frames.size(); ++frame) {
            std::copy_n(track.frames[frame].data(), 3,
                        &keys_[frame * frame_size_ + order_.framed_rotations * 4 + place]);
        }
    }

    const HashOrder& order_;
    std::size_t frame_size_;
    std::vector<std::int16_t> keys_, rest_frame_;
    std::vector<float> floats_, rest_floats_;
};

std::uint64_t hash_target(Channel channel, std::uint32_t index, std::uint64_t seed) {
    const std::uint32_t target[] = {static_cast<std::uint32_t>(channel), index};
    return hash_values(target, seed);
}

std::uint64_t hash_sparse(const SparseTrack& track, std::uint64_t seed) {
    return hash_values(track.values, hash_values(track.times, hash_target(track.channel, track.target, seed)));
}

}  // namespace

std::uint64_t fingerprint_clips(const Skeleton& skeleton, std::span<const ClipTracks> clips, std::size_t morphs) {
    const HashOrder order = hash_order(skeleton, clips);
    std::uint64_t hash = hash_values(order.places, hash_values(skeleton.palette, hash_values(skeleton.bones)));
    HashedClip hashed(skeleton, order);
    for (const ClipTracks& clip : clips) {
        hash = hashed.hash(clip, hash);
        for (const SparseTrack& track : clip.sparse) {
            if (track.channel != Channel::morph || track.target < morphs) hash = hash_sparse(track, hash);
        }
    }
    return hash;
}

std::uint64_t fingerprint_tracks(const Skeleton& skeleton, std::span<const ClipTracks> clips, std::size_t morphs) {
    std::uint64_t hash = hash_values(skeleton.palette, hash_values(skeleton.bones));
    for (const ClipTracks& clip : clips) {
        std::uint64_t sum = clip.frame_count;
        for (const RotationTrack& track : clip.rotations) {
            const std::uint64_t seed = hash_target(Channel::rotation, track.bone, 0);
            sum +=
                has_frames(track) ? hash_values(track.frames, seed) : hash_values(std::span(&track.constant, 1), seed);
        }
        for (const Channel channel : {Channel::translation, Channel::scale}) {
            for (const VectorTrack& track : clip.vectors(channel)) {
                const Vec3 range[] = {track.offset, has_frames(track) ? track.step : Vec3{}};
                const std::uint64_t seed = hash_values(range, hash_target(channel, track.bone, 0));
                sum += has_frames(track) ? hash_values(track.frames, seed) : seed;
            }
        }
        for (const SparseTrack& track : clip.sparse) {
            if (track.channel != Channel::morph || track.target < morphs) sum += hash_sparse(track, 0);
        }
        const float timing[] = {clip.duration, clip.rate};
        hash = hash_values(timing, hash_values(std::span(&sum, 1), hash));
    }
    return hash;
}

}  // namespace bunshin::detail
