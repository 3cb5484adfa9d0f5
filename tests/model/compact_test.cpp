#include "clips/compact.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/hash.h"
#include "bunshin/model_file.h"
#include "bunshin/world.h"
#include "clips/clip_source.h"
#include "clips/fingerprint.h"
#include "model/file_header.h"
#include "model/model_data.h"
#include "pose/decode_pair.h"
#include "support/allocations.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

/// Every joint query, then every palette, of clones that blend all the clips.
std::vector<Mat3x4> play_all(const ModelPtr& model) {
    World world;
    std::vector<CloneId> clones;
    const auto clips = static_cast<std::uint32_t>(model->clips().size());
    for (std::uint32_t i = 0; i < 19; ++i) {
        clones.push_back(value_of(world.spawn({.model = model, .clip = i % clips})));
        if (i % 2 == 0) world.cross_fade(clones.back(), (i + 1) % clips, 2);
        world.step(0.043);
    }
    std::vector<Mat3x4> seen;
    for (const CloneId clone : clones) {
        for (std::uint32_t joint = 0; joint < model->joints().size(); ++joint)
            seen.push_back(value_of(world.joint(clone, joint)));
    }
    world.pose();
    const std::span<const Mat3x4> palettes = world.crowds()[0].palettes();
    seen.insert(seen.end(), palettes.begin(), palettes.end());
    return seen;
}

TEST(Compact, GivesTheSameBitsWithAnyWorkingMemory) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        const ModelPtr plain = build(random_rig(seed, {.scaled = seed % 2 == 1, .sparse = seed % 4 >= 2}));
        const std::vector<Mat3x4> wanted = play_all(plain);
        const std::size_t one_clip = plain->clips()[0].bytes;
        for (const std::size_t limit : {std::size_t{0}, one_clip, std::size_t{1} << 20}) {
            const ModelPtr compact = compacted(plain, limit);
            EXPECT_EQ(compact->fingerprint(), compacted(plain)->fingerprint());
            EXPECT_EQ(compact->memory().working, 0u);
            EXPECT_TRUE(play_all(compact) == wanted) << "seed " << seed << ", limit " << limit;
            EXPECT_TRUE(play_all(compact) == wanted) << "again: seed " << seed << ", limit " << limit;
            EXPECT_LE(compact->memory().working, limit);
            EXPECT_EQ(compact->memory().working > 0, limit > 0);
        }
    }
}

TEST(Compact, PosesRightlyAfterMemoryRanOutWhileUnpacking) {
    const ModelPtr plain = build(random_rig(1));
    const std::vector<Mat3x4> wanted = play_all(plain);
    std::size_t failing = 0;
    for (;; ++failing) {
        const ModelPtr compact = compacted(plain);
        World world;
        for (std::uint32_t clip = 0; clip < 2; ++clip) value_of(world.spawn({.model = compact, .clip = clip}));
        if (!runs_out_of_memory(failing, [&] { world.pose(); })) break;
        EXPECT_TRUE(play_all(compact) == wanted) << "allocation " << failing;
        EXPECT_GT(compact->memory().working, 0u);
    }
    EXPECT_GT(failing, 2u);
}

TEST(Compact, DecodesTheBonesThatOnlyAnAttachmentNeeds) {
    const ModelPtr whole = build(random_rig(4));
    detail::Skeleton skeleton = *whole->data().binding.rig;
    skeleton.palette.resize(3);
    const std::vector<detail::ClipTracks> clips = {unpack(*whole->data().binding.set, 0), {}};
    detail::ModelData data = whole->data();
    data.clips.resize(1);
    const auto shown = [&](const detail::Packing& packing, bool carries) {
        World world;
        const CloneId clone =
            value_of(world.spawn({.model = value_of(seal_model(data, skeleton, clips, packing)), .clip = 0u}));
        if (carries) world.attach(value_of(world.spawn({.model = whole})), clone, "joint22");
        world.step(0.3);
        world.pose();
        return std::pair(value_of(world.palette(clone))[1], world.crowds().back().matrix(0));
    };
    for (const bool carries : {false, true}) EXPECT_TRUE(shown({.compact = true}, carries) == shown({}, carries));
}

TEST(Compact, UnpacksOnlyWhatIsPosedAndAllocatesOnlyInTheFirstPose) {
    const ModelPtr plain = build(random_rig(3));
    for (const std::size_t limit : {std::size_t{0}, std::size_t{1} << 20}) {
        const ModelPtr model = compacted(plain, limit);
        World world;
        const CloneId clone = value_of(world.spawn({.model = model, .clip = 1u}));
        world.step(0.1);
        world.pose();
        EXPECT_EQ(model->memory().working, std::min(limit, plain->clips()[1].bytes));
        EXPECT_TRUE(world.play(clone, 2u));
        world.step(0.1);
        const std::size_t before = allocations().count;
        world.pose();
        EXPECT_EQ(allocations().count, before);
        EXPECT_EQ(model->memory().working, std::min(limit, plain->clips()[1].bytes + plain->clips()[2].bytes));
    }
}

/// Tracks with codes of every width, up to 16 bits and a correction as wide.
detail::ClipTracks rough_tracks(Random& random, std::uint32_t bones, std::uint32_t frames) {
    detail::ClipTracks tracks{.duration = 1, .rate = 1, .frame_count = frames};
    for (std::uint32_t bone = 0; bone < bones; ++bone) {
        const float roughness = std::ldexp(4.0f, -static_cast<int>(random.below(16)));
        std::vector<Quat> turns = {random.rotation()};
        while (turns.size() < frames) turns.push_back(normalize(turns.back() * random.rotation(roughness)));
        if (random.below(5) != 0) tracks.rotations.push_back(detail::quantise(bone, turns));
        if (random.below(3) != 0) continue;
        detail::VectorTrack& track =
            tracks.vectors(bone % 2 == 0 ? detail::Channel::scale : detail::Channel::translation)
                .emplace_back(detail::VectorTrack{bone, {}, {1, 1, 1}});
        const auto key = [&, range = 1u << random.below(17)] { return static_cast<std::int16_t>(random.below(range)); };
        while (track.frames.size() < frames) track.frames.push_back({key(), key(), key()});
    }
    return tracks;
}

TEST(Compact, EveryInstructionSetDecodesEveryPairOfFramesExactly) {
    Random random(11);
    for (std::uint32_t frames = 2; frames < 24; ++frames) {
        const std::uint32_t bones = 1 + random.below(40);
        const detail::Rig rig = detail::make_rig({std::vector<detail::Bone>(bones), {{}}});
        const std::vector<detail::ClipTracks> clips = {rough_tracks(random, bones, frames), {}};
        const detail::PackedSet plain = value_of(pack_clips(rig, clips, {}));
        const detail::PackedSet compact = value_of(pack_clips(rig, clips, {.compact = true}));
        std::vector<std::int16_t> pair(2 * plain.frame_size());
        std::vector<float> constants(plain.constants_size());
        for (const Simd cap : {Simd::neon, Simd::avx2, Simd::avx512}) {
            const detail::PairDecoder decoder = detail::find_pair_decoder(best_simd(cap));
            for (std::size_t frame = 0; decoder != nullptr && frame + 1 < frames; ++frame) {
                unpack_still(compact, compact.clips[0], 2, pair.data(), constants.data());
                decoder(compact, compact.clips[0], frame, {no_index, 0, no_index}, pair.data());
                EXPECT_TRUE(
                    std::equal(pair.begin(), pair.end(), plain.clips[0].first_frame.get() + frame * plain.frame_size()))
                    << simd_name(cap) << ": frame " << frame << " of " << frames;
            }
        }
    }
}

TEST(Compact, TheFingerprintSeesEveryKindOfTrack) {
    const ModelPtr model = compacted(build(random_rig(5, {.scaled = true, .sparse = true})));
    const detail::Binding& binding = model->data().binding;
    const detail::ClipTracks clip = unpack(*binding.set, 0);
    std::vector<detail::ClipTracks> changed(6, clip);
    ++changed[1].rotations.front().frames.back()[2];
    changed[2].translations.back().offset.y += 1e-3f;
    ++changed[3].scales.front().frames.front()[0];
    changed[4].sparse.front().times.back() += 1;
    changed[5].duration += 1;
    std::ranges::reverse(changed[0].rotations);
    for (std::size_t i = 0; i < changed.size(); ++i) {
        EXPECT_EQ(fingerprint_tracks(*binding.rig, {&changed[i], 1}) == fingerprint_tracks(*binding.rig, {&clip, 1}),
                  i == 0)
            << i;
    }
}

TEST(Compact, FindsTheGridAndTheComponentThatCanBeLeftOut) {
    detail::ClipTracks tracks{.frame_count = 16, .rotations = {{.bone = 7}}};
    for (int frame = 0; frame < 16; ++frame) {
        const auto x = static_cast<std::int16_t>(40 * frame - 300), w = static_cast<std::int16_t>(9 * (frame % 2));
        tracks.rotations[0].frames.push_back({x, static_cast<std::int16_t>(-detail::fourth_component(x, 5, w)), 5, w});
    }
    const detail::CompactClip clip = encode(tracks);
    EXPECT_EQ(clip.anchor_bits, 4u + 0 + 1);
    EXPECT_EQ(clip.between_bits, 0u + 0 + 1);
    EXPECT_EQ(decode(clip).rotations[0].frames, tracks.rotations[0].frames);
}

TEST(Compact, StaysSoInAFileAndInAnotherConvention) {
    const ModelPtr plain = build(random_rig(5, {.scaled = true, .sparse = true})), model = compacted(plain);
    const std::vector<std::byte> file = value_of(write_model(*model));
    const ModelPtr loaded = value_of(read_model(file));
    EXPECT_EQ(loaded->fingerprint(), model->fingerprint());
    EXPECT_EQ(loaded->memory(), model->memory());
    EXPECT_TRUE(value_of(write_model(*loaded)) == file);
    EXPECT_TRUE(play_all(loaded) == play_all(plain));

    const Convention z_up{.up = Axis::plus_z, .front = Axis::minus_y, .metres_per_unit = 0.01};
    const ModelPtr turned = value_of(in_convention(model, z_up));
    EXPECT_TRUE(play_all(turned) == play_all(value_of(in_convention(plain, z_up))));
    EXPECT_GT(turned->memory().working, 0u);
}

TEST(Compact, DamageBehindARightChecksumIsRefusedOrHarmless) {
    const std::vector<std::byte> file =
        value_of(write_model(*compacted(build(random_rig(2, {.joints = 3, .clips = 1})))));
    std::size_t damaged_codes = 0;
    for (std::size_t at = sizeof(detail::FileHeader); at < file.size(); ++at) {
        std::vector<std::byte> changed = file;
        changed[at] ^= std::byte{0x44};
        const auto body = std::span(changed).subspan(sizeof(detail::FileHeader));
        const std::uint64_t checksum = detail::hash_bytes(body, detail::file_version);
        std::memcpy(&changed[offsetof(detail::FileHeader, checksum)], &checksum, sizeof checksum);
        const Result<ModelPtr> model = read_model(changed, {.expanded_bytes = 1 << 18, .working_bytes = at % 2 * 4096});
        if (model && !(*model)->clips().empty()) play_all(*model);
        if (!model && has(model.error().message, "codes are damaged")) ++damaged_codes;
    }
    EXPECT_GT(damaged_codes, 10u);
}

}  // namespace
}  // namespace bunshin::test
