#include "clips/clip_source.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace bunshin::detail {
namespace {

const CompactClip& compact_of(const PackedClip& clip) { return clip.source->compact->clips[clip.source_index]; }

Vec3 vector_of(const ConstantCode& code) { return {code.value.x, code.value.y, code.value.z}; }

void put_vector(float* out, Vec3 v) { out[0] = v.x, out[1] = v.y, out[2] = v.z; }

/// Of each component of a key, from its x.
constexpr std::size_t key_places[] = {0, rotation_key_index(0, 1), rotation_key_index(0, 2), rotation_key_index(0, 3)};

void put_rotation(std::int16_t* x, const RotationKey& key) {
    x[0] = key[0], x[key_places[1]] = key[1], x[key_places[2]] = key[2], x[key_places[3]] = key[3];
}

template <class Code>
const Code* find_code(const std::vector<Code>& codes, std::uint32_t bone, Channel channel) {
    for (auto code = std::ranges::lower_bound(codes, bone, {}, &Code::bone); code != codes.end(); ++code) {
        if (code->bone != bone) break;
        if (code->channel == channel) return &*code;
    }
    return nullptr;
}

std::vector<SparseTrack> fitted_sparse(const ClipSource& source, std::vector<SparseTrack> tracks) {
    for (SparseTrack& track : tracks) {
        for (std::size_t at = 0; width(track.channel) == 3 && at < track.values.size(); at += 3) {
            float* key = &track.values[at];
            put_vector(key, source.fits[track.target].of(track.channel).value({key[0], key[1], key[2]}));
        }
        track.target = track.channel == Channel::morph ? source.morphs[track.target] : source.fits[track.target].bone;
    }
    std::erase_if(tracks, [](const SparseTrack& track) { return track.target == no_index; });
    return tracks;
}

/// Moves the tracks onto the model's bones, and adds the defaults that none of the clip's tracks replaces.
template <class Track>
void move_to_model(const ClipSource& source, Channel channel, std::span<const SparseTrack> sparse,
                   const std::vector<Track>& defaults, std::vector<Track>& tracks) {
    for (Track& track : tracks) track.bone = source.fits[track.bone].bone;
    std::erase_if(tracks, [](const Track& track) { return track.bone == no_index; });
    if (defaults.empty()) return;
    std::vector<std::uint32_t> taken;
    taken.reserve(tracks.size());
    for (const Track& track : tracks) taken.push_back(track.bone);
    for (const SparseTrack& track : sparse) {
        if (track.channel == channel) taken.push_back(track.target);
    }
    std::sort(taken.begin(), taken.end());
    for (const Track& track : defaults) {
        if (!std::binary_search(taken.begin(), taken.end(), track.bone)) tracks.push_back(track);
    }
}

std::shared_ptr<FrameShelf> find_shelf(const CompactClips& compact, FrameShelf wanted) {
    const std::scoped_lock lock(compact.mutex);
    std::erase_if(compact.shelves, [](const std::weak_ptr<FrameShelf>& shelf) { return shelf.expired(); });
    for (const std::weak_ptr<FrameShelf>& known : compact.shelves) {
        std::shared_ptr<FrameShelf> shelf = known.lock();
        if (shelf && shelf->first_scalar_key == wanted.first_scalar_key && shelf->lanes == wanted.lanes &&
            shelf->blank_frame == wanted.blank_frame) {
            return shelf;
        }
    }
    wanted.frames.resize(compact.clips.size());
    auto shelf = std::make_shared<FrameShelf>(std::move(wanted));
    compact.shelves.push_back(shelf);
    return shelf;
}

}  // namespace

std::shared_ptr<const CompactClips> make_compact(std::span<const ClipTracks> clips) {
    const auto compact = std::make_shared<CompactClips>();
    compact->clips.reserve(clips.size());
    for (const ClipTracks& clip : clips) compact->clips.push_back(encode(clip));
    return compact;
}

ClipSource own_source(std::shared_ptr<const CompactClips> compact, std::size_t bones, std::size_t morphs) {
    ClipSource source{.compact = std::move(compact), .morphs = std::vector<std::uint32_t>(morphs)};
    std::iota(source.morphs.begin(), source.morphs.end(), 0);
    source.fits.reserve(bones);
    for (std::uint32_t bone = 0; bone < bones; ++bone) source.fits.push_back({bone});
    return source;
}

std::shared_ptr<const ClipSource> seat(ClipSource source, const PackedSet& set, std::vector<BoneLanes> lanes,
                                       PackedClip blank) {
    source.shelf = find_shelf(*source.compact, {std::move(lanes), set.first_scalar_key(), *blank.frames});
    source.blank_constants = std::move(blank.constants);
    source.owners.assign(set.lanes.size(), no_index);
    for (std::uint32_t own = 0; own < source.fits.size(); ++own) {
        if (source.fits[own].bone != no_index) source.owners[source.fits[own].bone] = own;
    }
    return std::make_shared<const ClipSource>(std::move(source));
}

void add_clip(PackedSet& set, const ClipSource& source, std::size_t index) {
    const CompactClip& compact = source.compact->clips[index];
    PackedClip& clip = set.clips.emplace_back(PackedClip{compact.duration, compact.rate, compact.frame_count});
    clip.source = &source;
    clip.source_index = static_cast<std::uint32_t>(index);
    clip.sparse = fitted_sparse(source, compact.sparse);
    add_patches(set, clip);
}

void add_clips(PackedSet& set, const std::shared_ptr<const ClipSource>& source, std::size_t first, std::size_t end) {
    set.sources.push_back(source);
    for (std::size_t index = first; index < end; ++index) add_clip(set, *source, index);
}

ClipTracks fitted_tracks(const ClipSource& source, std::size_t clip) {
    ClipTracks tracks = decode(source.compact->clips[clip]);
    tracks.sparse = fitted_sparse(source, std::move(tracks.sparse));
    move_to_model(source, Channel::rotation, tracks.sparse, source.defaults.rotations, tracks.rotations);
    for (const Channel channel : {Channel::translation, Channel::scale}) {
        for (VectorTrack& track : tracks.vectors(channel)) {
            const VectorFit& fit = source.fits[track.bone].of(channel);
            track.offset = fit.value(track.offset);
            if (!track.frames.empty()) track.step = fit.step(track.step);
        }
        move_to_model(source, channel, tracks.sparse, source.defaults.vectors(channel), tracks.vectors(channel));
    }
    return tracks;
}

void unpack_frames(const PackedSet& set, const PackedClip& clip, std::size_t first, std::size_t count,
                   std::int16_t* frames) {
    const CompactClip& compact = compact_of(clip);
    const FrameShelf& shelf = *clip.source->shelf;
    const std::size_t size = set.frame_size();
    std::copy_n(shelf.blank_frame.data(), size, frames);
    for (const ConstantCode& code : compact.constants) {
        const std::uint32_t lane = shelf.lanes[code.bone].rotation;
        if (code.channel == Channel::rotation && set.rotation_blocks.is_keyed(lane))
            put_rotation(frames + rotation_key_index(lane, 0), constant_key(code.value));
    }
    for (std::size_t frame = 1; frame < count; ++frame) std::copy_n(frames, size, frames + frame * size);
    for (std::size_t frame = 0; frame < count; ++frame, frames += size) {
        const FrameBits bits = compact.find(first + frame);
        for (const RotationCode& code : compact.rotations) {
            std::int16_t* x = frames + rotation_key_index(shelf.lanes[code.bone].rotation, 0);
            const std::uint8_t* order = component_order[code.fourth % 4];
            const auto [a, b, c, d] = decode_unsorted(compact, code, bits);
            x[key_places[order[0]]] = a, x[key_places[order[1]]] = b, x[key_places[order[2]]] = c,
            x[key_places[order[3]]] = d;
        }
        for (const VectorCode& code : compact.vectors) {
            std::int16_t* keys = frames + set.first_scalar_key() + shelf.lanes[code.bone].of(code.channel);
            const auto [x, y, z] = decode(compact, code, bits);
            keys[0] = x, keys[1] = y, keys[2] = z;
        }
    }
}

void unpack_constants(const PackedSet& set, const PackedClip& clip, float* constants) {
    const CompactClip& compact = compact_of(clip);
    const ClipSource& source = *clip.source;
    std::copy(source.blank_constants.begin(), source.blank_constants.end(), constants);
    for (const ConstantCode& code : compact.constants) {
        const std::uint32_t lane = source.shelf->lanes[code.bone].of(code.channel);
        if (code.channel != Channel::rotation) {
            put_vector(constants + lane, source.fits[code.bone].of(code.channel).value(vector_of(code)));
        } else if (!set.rotation_blocks.is_keyed(lane)) {
            const float value[] = {code.value.x, code.value.y, code.value.z, code.value.w};
            for (std::uint32_t i = 0; i < 4; ++i) constants[set.held_rotation_index(lane, i)] = value[i];
        }
    }
    for (const VectorCode& code : compact.vectors) {
        const std::uint32_t lane = source.shelf->lanes[code.bone].of(code.channel);
        const VectorFit& fit = source.fits[code.bone].of(code.channel);
        put_vector(constants + lane, fit.value(code.offset));
        put_vector(constants + set.first_step() + lane, fit.step(code.step));
    }
}

bool try_to_unpack(const PackedSet& set, const PackedClip& clip) {
    WorkingMemory& memory = *set.working;
    const std::size_t bytes = set.unpacked_bytes(clip.frame_count);
    const auto has_room = [&] { return bytes <= memory.limit - memory.used.load(); };
    if (!has_room()) return false;
    const std::scoped_lock lock(memory.mutex, clip.source->compact->mutex);
    if (clip.first_frame.get() != nullptr) return true;
    if (!has_room()) return false;
    auto& shared = clip.source->shelf->frames[clip.source_index];
    clip.frames = shared.lock();
    if (!clip.frames) {
        const auto frames = std::make_shared<AlignedVector<std::int16_t>>(clip.frame_count * set.frame_size());
        unpack_frames(set, clip, 0, clip.frame_count, frames->data());
        shared = clip.frames = frames;
    }
    clip.constants.resize(set.constants_size());
    unpack_constants(set, clip, clip.constants.data());
    memory.used += bytes;
    clip.first_frame.publish(*clip.frames);
    return true;
}

RotationSpan rotation_span(const PackedSet& set, const PackedClip& clip, std::size_t frame, std::uint32_t bone) {
    const CompactClip& compact = compact_of(clip);
    const ClipSource& source = *clip.source;
    const std::uint32_t own = source.owners[bone], lane = set.lanes[bone].rotation;
    const auto moving = std::ranges::lower_bound(compact.rotations, own, {}, &RotationCode::bone);
    if (moving != compact.rotations.end() && moving->bone == own)
        return {{}, {decode(compact, *moving, compact.find(frame)), decode(compact, *moving, compact.find(frame + 1))}};
    if (const ConstantCode* constant = find_code(compact.constants, own, Channel::rotation))
        return {constant->value, {constant_key(constant->value), constant_key(constant->value)}};
    if (set.rotation_blocks.is_keyed(lane)) {
        const auto at = [&](std::uint32_t i) { return source.shelf->blank_frame[rotation_key_index(lane, i)]; };
        const RotationKey key = {at(0), at(1), at(2), at(3)};
        return {{}, {key, key}};
    }
    const auto at = [&](std::uint32_t i) { return source.blank_constants[set.held_rotation_index(lane, i)]; };
    return {{at(0), at(1), at(2), at(3)}, {}};
}

VectorSpan vector_span(const PackedSet& set, const PackedClip& clip, std::size_t frame, std::uint32_t bone,
                       Channel channel) {
    const CompactClip& compact = compact_of(clip);
    const ClipSource& source = *clip.source;
    const std::uint32_t own = source.owners[bone];
    if (const VectorCode* code = find_code(compact.vectors, own, channel)) {
        const VectorFit& fit = source.fits[own].of(channel);
        return {fit.value(code->offset),
                fit.step(code->step),
                {decode(compact, *code, compact.find(frame)), decode(compact, *code, compact.find(frame + 1))}};
    }
    if (const ConstantCode* constant = find_code(compact.constants, own, channel))
        return {source.fits[own].of(channel).value(vector_of(*constant)), {}};
    const float* blank = &source.blank_constants[set.lanes[bone].of(channel)];
    return {{blank[0], blank[1], blank[2]}, {}};
}

}  // namespace bunshin::detail
