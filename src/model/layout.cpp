#include "model/layout.h"

#include <algorithm>
#include <array>

namespace bunshin::detail {
namespace {

/// The rigid kernel multiplies quaternions as short as 0.5 down a chain without normalising them; far deeper than this,
/// their squares would underflow.
constexpr std::uint32_t deepest_rigid_chain = 48;

enum class Storage : std::uint8_t { rest, held, keyed };

/// By Channel: rotation, translation, scale.
using BoneStorage = std::array<Storage, 3>;

std::vector<BoneStorage> classify(std::size_t bone_count, std::span<const ClipTracks> clips) {
    std::vector<BoneStorage> bones(bone_count, BoneStorage{});
    const auto need = [&](std::uint32_t bone, Channel channel, bool keyed) {
        Storage& storage = bones[bone][static_cast<std::size_t>(channel)];
        storage = std::max(storage, keyed ? Storage::keyed : Storage::held);
    };
    for (const ClipTracks& clip : clips) {
        for (const RotationTrack& track : clip.rotations) need(track.bone, Channel::rotation, !track.frames.empty());
        for (const VectorTrack& track : clip.translations) need(track.bone, Channel::translation, varies(track));
        for (const VectorTrack& track : clip.scales) need(track.bone, Channel::scale, varies(track));
        for (const SparseTrack& track : clip.sparse) {
            if (track.channel != Channel::morph) need(track.target, track.channel, false);
        }
    }
    return bones;
}

/// Whether the palette depends on each bone.
std::vector<bool> find_drawn(const Skeleton& skeleton) {
    std::vector<bool> drawn(skeleton.bones.size());
    for (const PaletteEntry& entry : skeleton.palette) {
        for (std::uint32_t bone = entry.bone; bone != no_index && !drawn[bone]; bone = skeleton.bones[bone].parent) {
            drawn[bone] = true;
        }
    }
    return drawn;
}

std::uint32_t blocks_for(std::uint32_t lanes) { return (lanes + block_lanes - 1) / block_lanes; }

void assign_lanes(Animation& animation, const std::vector<BoneStorage>& storage, const std::vector<bool>& drawn) {
    animation.lanes.assign(storage.size(), {});
    std::uint32_t rotations = 0;
    std::uint32_t scalars = 0;
    const auto assign = [&](Storage wanted) {
        for (const bool first : {true, false}) {
            for (std::size_t bone = 0; bone < storage.size(); ++bone) {
                if (drawn[bone] != first) continue;
                BoneLanes& lanes = animation.lanes[bone];
                if (storage[bone][0] == wanted) lanes.rotation = rotations++;
                if (storage[bone][1] == wanted) lanes.translation = (scalars += 3) - 3;
                if (storage[bone][2] == wanted) lanes.scale = (scalars += 3) - 3;
            }
        }
    };
    assign(Storage::keyed);
    animation.rotation_blocks.keyed = blocks_for(rotations);
    animation.scalar_blocks.keyed = blocks_for(scalars);
    // Held scalars fill up the last keyed block, where a step of 0 keeps them exact. A rotation would lose bits there.
    rotations = animation.rotation_blocks.keyed * block_lanes;
    assign(Storage::held);
    animation.rotation_blocks.held = blocks_for(rotations) - animation.rotation_blocks.keyed;
    animation.scalar_blocks.held = blocks_for(scalars) - animation.scalar_blocks.keyed;
}

void reach_lanes(const BlockCounts& blocks, std::uint32_t first_lane, std::uint32_t count, std::uint32_t& keyed,
                 std::uint32_t& held) {
    if (first_lane == no_index) return;
    const std::uint32_t end = first_lane + count;
    const std::uint32_t first_held = blocks.keyed * block_lanes;
    if (first_lane < first_held) keyed = std::max(keyed, std::min(end, first_held));
    if (end > first_held) held = std::max(held, end - first_held);
}

void plan_steps(Animation& animation, const std::vector<bool>& drawn) {
    const Skeleton& skeleton = animation.skeleton;
    std::vector<std::uint32_t> step_of(skeleton.bones.size(), no_index);
    std::uint32_t entry = 0;
    LaneCounts sampled;
    for (std::uint32_t bone = 0; bone < skeleton.bones.size(); ++bone) {
        if (!drawn[bone]) continue;
        ComposeStep step{.bone = bone, .lanes = animation.lanes[bone], .first_entry = entry};
        if (const std::uint32_t parent = skeleton.bones[bone].parent; parent != no_index)
            step.parent_step = step_of[parent];
        while (entry < skeleton.palette.size() && skeleton.palette[entry].bone == bone) ++entry;
        step.entry_count = entry - step.first_entry;

        reach_lanes(animation.rotation_blocks, step.lanes.rotation, 1, sampled.keyed_rotations, sampled.held_rotations);
        for (const std::uint32_t lane : {step.lanes.translation, step.lanes.scale}) {
            reach_lanes(animation.scalar_blocks, lane, 3, sampled.keyed_scalars, sampled.held_scalars);
        }
        step.sampled = sampled;
        step_of[bone] = static_cast<std::uint32_t>(animation.steps.size());
        animation.steps.push_back(step);
    }
}

void round_to_blocks(std::vector<ComposeStep>& steps) {
    const LaneCounts all = steps.back().sampled;
    LaneCounts before;
    for (ComposeStep& step : steps) {
        for (const auto group : {&LaneCounts::keyed_rotations, &LaneCounts::held_rotations, &LaneCounts::keyed_scalars,
                                 &LaneCounts::held_scalars}) {
            step.sampled.*group = std::min(blocks_for(step.sampled.*group) * block_lanes, all.*group);
        }
        step.samples = step.sampled != before;
        before = step.sampled;
    }
}

/// A bone's slot is free again once its last child has loaded it.
void assign_slots(Animation& animation) {
    std::vector<ComposeStep>& steps = animation.steps;
    std::vector<std::uint32_t> last_child(steps.size(), 0);
    for (std::uint32_t index = 0; index < steps.size(); ++index) {
        if (steps[index].parent_step != no_index) last_child[steps[index].parent_step] = index;
    }
    std::vector<std::uint32_t> free_slots;
    for (std::uint32_t index = 0; index < steps.size(); ++index) {
        ComposeStep& step = steps[index];
        if (step.parent_step != no_index && step.parent_step + 1 != index) {
            step.load_slot = steps[step.parent_step].save_slot;
            if (last_child[step.parent_step] == index) free_slots.push_back(step.load_slot);
        }
        if (last_child[index] <= index + 1) continue;
        if (free_slots.empty()) free_slots.push_back(animation.save_slots++);
        step.save_slot = free_slots.back();
        free_slots.pop_back();
    }
}

bool is_rigid(const Animation& animation) {
    std::vector<std::uint32_t> depths;
    for (const ComposeStep& step : animation.steps) {
        depths.push_back(step.parent_step == no_index ? 1 : depths[step.parent_step] + 1);
        const bool scaled =
            step.lanes.scale != no_index || animation.skeleton.bones[step.bone].rest.scale != Vec3{1, 1, 1};
        if (scaled || depths.back() > deepest_rigid_chain) return false;
    }
    return std::all_of(animation.skeleton.palette.begin(), animation.skeleton.palette.end(),
                       [](const PaletteEntry& entry) {
                           return entry.inverse_bind == to_matrix({.position = position_of(entry.inverse_bind)});
                       });
}

}  // namespace

void lay_out(Animation& animation, std::span<const ClipTracks> clips) {
    const std::vector<bool> drawn = find_drawn(animation.skeleton);
    assign_lanes(animation, classify(animation.skeleton.bones.size(), clips), drawn);
    plan_steps(animation, drawn);
    round_to_blocks(animation.steps);
    assign_slots(animation);
    animation.rigid = is_rigid(animation);
}

}  // namespace bunshin::detail
