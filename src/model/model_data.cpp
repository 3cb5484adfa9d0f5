#include "model/model_data.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/hash.h"
#include "clips/check_tracks.h"
#include "clips/fingerprint.h"
#include "model/check_model.h"
#include "model/detail_levels.h"

namespace bunshin::detail {
namespace {

/// Grows around points. It is visited for every influence of every vertex, so its arithmetic is inline.
class Box {
public:
    void include(const Vec3& p) {
        bounds_.min = {std::min(bounds_.min.x, p.x), std::min(bounds_.min.y, p.y), std::min(bounds_.min.z, p.z)};
        bounds_.max = {std::max(bounds_.max.x, p.x), std::max(bounds_.max.y, p.y), std::max(bounds_.max.z, p.z)};
    }
    bool empty() const { return bounds_.min.x > bounds_.max.x; }
    Bounds bounds() const { return empty() ? Bounds{} : bounds_; }

private:
    Bounds bounds_{{HUGE_VALF, HUGE_VALF, HUGE_VALF}, {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF}};
};

/// The boxes of the palette entries and of the rest pose, as they are gathered.
struct Boxes {
    std::vector<Box> entries;
    Box rest;
};

void include_meshes(const ModelData& model, const Skeleton& skeleton, const std::vector<Mat3x4>& bones, Boxes& boxes) {
    std::vector<Mat3x4> palette;
    palette.reserve(skeleton.palette.size());
    for (const PaletteEntry& entry : skeleton.palette) palette.push_back(bones[entry.bone] * entry.inverse_bind);
    for (const Mesh& mesh : model.meshes) {
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const Vec3 p = mesh.positions[vertex];
            Vec3 posed;
            for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
                const float weight = mesh.weights[i];
                if (weight == 0) continue;
                boxes.entries[mesh.entries[i]].include(p);
                const auto& rows = palette[mesh.entries[i]].m;
                const auto along = [&](const float* row) {
                    return (row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3]) * weight;
                };
                posed = {posed.x + along(rows[0]), posed.y + along(rows[1]), posed.z + along(rows[2])};
            }
            boxes.rest.include(posed);
        }
    }
}

void include_joints(const ModelData& model, const Skeleton& skeleton, const std::vector<Mat3x4>& bones, Boxes& boxes) {
    for (const JointPlacement& placement : model.placements) {
        const Vec3 offset = position_of(placement.offset);
        boxes.rest.include(placement.bone == no_index ? offset : transform_point(bones[placement.bone], offset));
        if (const std::uint32_t entry = first_entry_of(skeleton, placement.bone); entry != no_index) {
            boxes.entries[entry].include(transform_point(inverse(skeleton.palette[entry].inverse_bind), offset));
        }
    }
}

void derive_bounds(ModelData& model, const Skeleton& skeleton) {
    const std::vector<Mat3x4> bones = rest_matrices(skeleton);
    Boxes boxes;
    boxes.entries.resize(skeleton.palette.size());
    include_meshes(model, skeleton, bones, boxes);
    if (boxes.rest.empty()) include_joints(model, skeleton, bones, boxes);
    model.rest_bounds = boxes.rest.bounds();

    const bool curved = std::any_of(model.meshes.begin(), model.meshes.end(),
                                    [](const Mesh& mesh) { return !mesh.dual_quaternion.empty(); });
    model.entry_bounds.clear();
    for (std::uint32_t entry = 0; entry < boxes.entries.size(); ++entry) {
        if (boxes.entries[entry].empty()) continue;
        const Bounds box = boxes.entries[entry].bounds();
        model.entry_bounds.push_back({entry, box});
        // Dual quaternions move a vertex along an arc about the joint, not its chord: they differ by the radius at
        // most.
        if (curved) model.bounds_slack = std::max(model.bounds_slack, length(box.max - box.min));
    }
}

std::vector<EntryBox> boxes_of(const ModelData& model, const ComposePlan& plan) {
    std::vector<std::uint32_t> owners(model.binding.rig->palette.size());
    for (const ComposeStep& step : plan.steps) {
        for (std::uint32_t entry = step.first_entry; entry < step.first_entry + step.entry_count; ++entry) {
            owners[entry] = step.repeats != no_index ? step.repeats : entry;
        }
    }
    std::vector<Box> merged(owners.size());
    std::vector<bool> has_vertices(owners.size());
    for (const auto& [entry, bounds] : model.entry_bounds) {
        has_vertices[entry] = true;
        for (const Vec3 corner : {bounds.min, bounds.max}) merged[owners[entry]].include(corner);
    }
    // An entry with no vertices is there for pieces, whose bounds start from its bone's origin.
    for (std::size_t entry = 0; entry < owners.size(); ++entry) {
        if (!has_vertices[entry])
            merged[owners[entry]].include(position_of(inverse(model.binding.rig->palette[entry].inverse_bind)));
    }
    std::vector<EntryBox> boxes(owners.size());
    for (std::size_t entry = 0; entry < boxes.size(); ++entry) {
        const auto [low, high] = merged[entry].bounds();
        const Vec3 centre = (low + high) * 0.5f;
        if (!merged[entry].empty()) boxes[entry] = {centre, high - centre};
    }
    return boxes;
}

float reach_of(const MorphTarget& target) {
    float longest = 0;
    for (const Vec3 offset : target.positions) longest = std::max(longest, length(offset));
    float steepest = target.ramp.size() < 2 ? 1 : 0;
    for (std::size_t i = 1; i < target.ramp.size(); ++i) {
        const float run = target.ramp[i].x - target.ramp[i - 1].x;
        if (run > 0) steepest = std::max(steepest, std::abs(target.ramp[i].y - target.ramp[i - 1].y) / run);
    }
    return longest * steepest;
}

/// Visibility morphs come last, and stay out of the fingerprint: nothing simulated reads them, and release 1 had none.
std::size_t hashed_morphs(const ModelData& model) {
    std::size_t count = model.morphs.size();
    while (count > 0 && model.morphs[count - 1].visibility) --count;
    return count;
}

std::uint64_t fingerprint_of(const ModelData& model) {
    std::uint64_t hash = model.clips_fingerprint;
    for (std::size_t joint = 0; joint < model.joints.size(); ++joint) {
        const std::uint32_t links[] = {model.joints[joint].parent, model.placements[joint].bone};
        hash = hash_values(std::span(&model.placements[joint].offset, 1), hash_values(links, hash));
    }
    const std::uint64_t counts[] = {model.meshes.size(), model.materials.size(), hashed_morphs(model)};
    return hash_values(counts, hash);
}

ModelPtr finish(ModelData data) {
    data.clip_bytes = 0;
    for (std::size_t clip = 0; clip < data.clips.size(); ++clip) {
        const PackedClip& packed = data.binding.set->clips[clip];
        data.clips[clip].duration = packed.duration;
        data.clips[clip].bytes = packed.bytes();
        data.clip_bytes += data.binding.set->unpacked_bytes(packed.frame_count);
    }
    data.bone_joints.assign(data.binding.rig->bones.size(), no_index);
    for (std::uint32_t joint = 0; joint < data.joints.size(); ++joint) {
        if (data.placements[joint].movable) data.bone_joints[data.placements[joint].bone] = joint;
    }
    data.skin_blocks.clear();
    data.morph_reach.assign(data.morphs.size(), 0);
    for (const Mesh& mesh : data.meshes) {
        data.skin_blocks.push_back(make_skin_blocks(mesh));
        for (const MorphTarget& target : mesh.morph_targets) data.morph_reach[target.morph] += reach_of(target);
    }
    for (std::size_t level = 0; level < detail_levels; ++level) {
        data.entry_boxes[level] = boxes_of(data, data.binding.rig->plans[level]);
    }
    data.keys_visibility =
        std::ranges::any_of(data.meshes, [](const Mesh& mesh) { return !mesh.visibility_morphs.empty(); });
    data.fingerprint = fingerprint_of(data);
    return std::make_shared<Model>(std::make_unique<const ModelData>(std::move(data)));
}

template <class Pack>
Result<ModelPtr> seal(ModelData data, Skeleton skeleton, std::span<const ClipTracks> clips, const Pack& pack) {
    const auto morphs = static_cast<std::uint32_t>(data.morphs.size());
    if (const Status sound = check_tracks(skeleton, clips, morphs); !sound) return sound.error();
    if (const Status sound = check_model(data, skeleton, clips.size()); !sound) return sound.error();
    derive_bounds(data, skeleton);
    std::vector<std::uint8_t> levels = choose_levels(data, skeleton, clips);
    auto rig = std::make_shared<const Rig>(make_rig(std::move(skeleton), std::move(levels)));
    Result<PackedSet> set = pack(*rig);
    if (!set) return set.error();
    data.clips_fingerprint = (set->working ? fingerprint_tracks : fingerprint_clips)(*rig, clips, hashed_morphs(data));
    data.binding = bind_set(std::move(rig), std::make_shared<const PackedSet>(*std::move(set)));
    return finish(std::move(data));
}

}  // namespace

float bounds_margin(const ModelData& model, std::span<const float> morph_weights) {
    float reach = 0;
    for (std::size_t morph = 0; morph < model.morphs.size(); ++morph) {
        const float weight = morph < morph_weights.size() ? morph_weights[morph] : model.morphs[morph].rest_weight;
        reach += model.morph_reach[morph] * std::abs(weight);
    }
    return reach + model.bounds_slack;
}

// It can run for every clone, so transform_bounds and merge are written out.
Bounds bounds_of(std::span<const EntryBox> boxes, const Mat3x4* palette, float margin) {
    float low[3] = {HUGE_VALF, HUGE_VALF, HUGE_VALF};
    float high[3] = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    for (std::size_t entry = 0; entry < boxes.size(); ++entry) {
        const EntryBox& box = boxes[entry];
        if (box.empty()) continue;
        const Vec3 centre = box.centre, half{box.half.x + margin, box.half.y + margin, box.half.z + margin};
        const auto widen = [&](const float* row, float& least, float& most) {
            const float middle = row[0] * centre.x + row[1] * centre.y + row[2] * centre.z + row[3];
            const float extent = std::abs(row[0]) * half.x + std::abs(row[1]) * half.y + std::abs(row[2]) * half.z;
            least = std::min(least, middle - extent);
            most = std::max(most, middle + extent);
        };
        widen(palette[entry].m[0], low[0], high[0]);
        widen(palette[entry].m[1], low[1], high[1]);
        widen(palette[entry].m[2], low[2], high[2]);
    }
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

Result<ModelPtr> seal_model(ModelData data, Skeleton skeleton, std::span<const ClipTracks> clips,
                            const Packing& packing) {
    data.clip_sets.clear();
    return seal(std::move(data), std::move(skeleton), clips,
                [&](const Rig& rig) { return pack_clips(rig, clips, packing); });
}

Result<ModelPtr> seal_model(ModelData data, Skeleton skeleton, PackedSet set, std::size_t max_bytes) {
    std::vector<ClipTracks> clips;
    clips.reserve(set.clips.size());
    for (const PackedClip& clip : set.clips) clips.push_back({.frame_count = clip.frame_count});
    if (const Status fits = check_size(set, clips, {max_bytes}); !fits) return fits.error();
    for (std::uint32_t clip = 0; clip < clips.size(); ++clip) clips[clip] = unpack(set, clip);
    return seal(std::move(data), std::move(skeleton), clips, [&](const Rig&) { return std::move(set); });
}

Result<ModelPtr> seal_model(ModelData data) {
    const Binding& binding = data.binding;
    if (const Status sound = check_model(data, *binding.rig, binding.set->clips.size()); !sound) return sound.error();
    derive_bounds(data, *binding.rig);
    return finish(std::move(data));
}

}  // namespace bunshin::detail
