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
            put_vector(key, source.fit(track.target, track.channel).value({key[0], key[1], key[2]}));
        }
        track.target = track.channel == Channel::morph ? source.morphs[track.target] : source.bone_for(track.target);
    }
    std::erase_if(tracks, [](const SparseTrack& track) { return track.target == no_index; });
    return tracks;
}

template <class Track>
void move_to_model(const ClipSource& source, std::vector<Track>& tracks) {
    for (Track& track : tracks) track.bone = source.bone_for(track.bone);
    std::erase_if(tracks, [](const Track& track) { return track.bone == no_index; });
}

/// Those that none of the clip's tracks replaces.
void add_defaults(const ClipSource& source, ClipTracks& tracks) {
    if (source.defaults.empty()) return;
    std::vector<std::pair<std::uint32_t, Channel>> taken;
    taken.reserve(tracks.rotations.size() + tracks.translations.size() + tracks.scales.size());
    for (const RotationTrack& track : tracks.rotations) taken.emplace_back(track.bone, Channel::rotation);
    for (const VectorTrack& track : tracks.translations) taken.emplace_back(track.bone, Channel::translation);
    for (const SparseTrack& track : tracks.sparse) taken.emplace_back(track.target, track.channel);
    std::sort(taken.begin(), taken.end());
    for (const ConstantCode& code : source.defaults) {
        if (!std::ranges::binary_search(taken, std::pair(std::uint32_t{code.bone}, code.channel)))
            add_track(tracks, code);
    }
}

std::shared_ptr<FrameShelf> find_shelf(const CompactClips& compact, const PackedSet& set, std::vector<BoneLanes> lanes,
                                       const AlignedVector<std::int16_t>& blank_frame) {
    const std::scoped_lock lock(compact.mutex);
    std::erase_if(compact.shelves, [](const std::weak_ptr<FrameShelf>& shelf) { return shelf.expired(); });
    for (const std::weak_ptr<FrameShelf>& known : compact.shelves) {
        std::shared_ptr<FrameShelf> shelf = known.lock();
        if (shelf && shelf->first_scalar_key == set.first_scalar_key() && shelf->limit == set.working->limit &&
            shelf->lanes == lanes && shelf->blank_frame == blank_frame) {
            return shelf;
        }
    }
    auto shelf = std::make_shared<FrameShelf>();
    shelf->lanes = std::move(lanes);
    shelf->first_scalar_key = set.first_scalar_key();
    shelf->limit = set.working->limit;
    shelf->blank_frame = blank_frame;
    shelf->rotation_keys.reserve(shelf->lanes.size());
    for (const BoneLanes& each : shelf->lanes)
        shelf->rotation_keys.push_back(static_cast<std::uint32_t>(rotation_key_index(each.rotation, 0)));
    shelf->frames.resize(compact.clips.size());
    compact.shelves.push_back(shelf);
    return shelf;
}

}  // namespace

std::shared_ptr<const CompactClips> make_compact(std::span<const ClipTracks> clips) {
    const auto compact = std::make_shared<CompactClips>();
    compact->clips.reserve(clips.size());
    for (const ClipTracks& clip : clips) {
        std::vector<std::uint8_t>& bits = compact->clips.emplace_back(encode(clip)).bits;
        bits.reserve(bits.size() + 16 - CompactClip::padding);
        bits.resize(bits.size() + 16 - CompactClip::padding);
    }
    return compact;
}

ClipSource own_source(std::shared_ptr<const CompactClips> compact, std::size_t morphs) {
    ClipSource source{.compact = std::move(compact), .morphs = std::vector<std::uint32_t>(morphs)};
    std::iota(source.morphs.begin(), source.morphs.end(), 0);
    return source;
}

std::shared_ptr<const ClipSource> seat(ClipSource source, const PackedSet& set, std::vector<BoneLanes> lanes,
                                       const PackedClip& blank) {
    source.shelf = find_shelf(*source.compact, set, std::move(lanes), blank.keys->frames);
    source.blank_constants = blank.keys->constants;
    source.defaults.shrink_to_fit();
    source.owners.assign(source.fits.empty() ? 0 : set.lanes.size(), no_index);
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
    move_to_model(source, tracks.rotations);
    for (const Channel channel : {Channel::translation, Channel::scale}) {
        for (VectorTrack& track : tracks.vectors(channel)) {
            const VectorFit& fit = source.fit(track.bone, channel);
            track.offset = fit.value(track.offset);
            if (!track.frames.empty()) track.step = fit.step(track.step);
        }
        move_to_model(source, tracks.vectors(channel));
    }
    add_defaults(source, tracks);
    return tracks;
}

void unpack_still(const PackedSet& set, const PackedClip& clip, std::size_t count, std::int16_t* frames,
                  float* constants) {
    const CompactClip& compact = compact_of(clip);
    const ClipSource& source = *clip.source;
    const FrameShelf& shelf = *source.shelf;
    const std::size_t size = set.frame_size();
    for (std::size_t frame = 0; frame < count; ++frame)
        std::copy_n(shelf.blank_frame.data(), size, frames + frame * size);
    std::copy(source.blank_constants.begin(), source.blank_constants.end(), constants);
    const BoneLanes* const bone_lanes = shelf.lanes.data();
    const std::uint32_t first_held = set.rotation_blocks.keyed * block_lanes;
    float* const held = constants + set.first_held_rotation();
    for (const ConstantCode& code : compact.constants) {
        const std::uint32_t lane = bone_lanes[code.bone].rotation;
        if (code.channel != Channel::rotation) {
            put_vector(constants + bone_lanes[code.bone].of(code.channel),
                       source.fit(code.bone, code.channel).value(vector_of(code)));
        } else if (lane < first_held) {
            const RotationKey key = constant_key(code.value);
            for (std::size_t frame = 0; frame < count; ++frame)
                put_rotation(frames + frame * size + shelf.rotation_keys[code.bone], key);
        } else {
            float* const x = held + held_rotation_offset(lane - first_held, 0);
            x[0] = code.value.x, x[block_lanes] = code.value.y;
            x[2 * block_lanes] = code.value.z, x[3 * block_lanes] = code.value.w;
        }
    }
    for (const VectorCode& code : compact.vectors) {
        const std::uint32_t lane = shelf.lanes[code.bone].of(code.channel);
        const VectorFit& fit = source.fit(code.bone, code.channel);
        put_vector(constants + lane, fit.value(code.offset));
        put_vector(constants + set.first_step() + lane, fit.step(code.step));
    }
}

void unpack_moving(const PackedSet& set, const PackedClip& clip, std::int16_t* frames) {
    const CompactClip& compact = compact_of(clip);
    const FrameShelf& shelf = *clip.source->shelf;
    for (std::size_t frame = 0; frame < clip.frame_count; ++frame, frames += set.frame_size()) {
        const FrameBits bits = compact.find(frame);
        for (const RotationCode& code : compact.rotations)
            put_rotation(frames + shelf.rotation_keys[code.bone], decode(compact, code, bits));
        for (const VectorCode& code : compact.vectors) {
            std::int16_t* keys = frames + set.first_scalar_key() + shelf.lanes[code.bone].of(code.channel);
            const auto [x, y, z] = decode(compact, code, bits);
            keys[0] = x, keys[1] = y, keys[2] = z;
        }
    }
}

RotationSpan rotation_span(const PackedSet& set, const PackedClip& clip, std::size_t frame, std::uint32_t bone) {
    const CompactClip& compact = compact_of(clip);
    const ClipSource& source = *clip.source;
    const std::uint32_t own = source.owner_of(bone), lane = set.lanes[bone].rotation;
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
    const std::uint32_t own = source.owner_of(bone);
    if (const VectorCode* code = find_code(compact.vectors, own, channel)) {
        const VectorFit& fit = source.fit(own, channel);
        return {fit.value(code->offset),
                fit.step(code->step),
                {decode(compact, *code, compact.find(frame)), decode(compact, *code, compact.find(frame + 1))}};
    }
    if (const ConstantCode* constant = find_code(compact.constants, own, channel))
        return {source.fit(own, channel).value(vector_of(*constant)), {}};
    const float* blank = &source.blank_constants[set.lanes[bone].of(channel)];
    return {{blank[0], blank[1], blank[2]}, {}};
}

}  // namespace bunshin::detail
