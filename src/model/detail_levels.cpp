#include "model/detail_levels.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/inline_math.h"

namespace bunshin::detail {
namespace {

/// For each level, the largest share of the model's diagonal that a folded bone may carry.
constexpr float largest_folded[detail_levels] = {0, 0.09f, 0.19f};

/// How far the clips take a bone from its rest pose, apart from turning it.
struct Excursion {
    float travel = 0;  ///< In its parent's space.
    float growth = 1;
};

/// How far the keys go from the offset, along each axis.
Vec3 swing_of(const VectorTrack& track) {
    const auto farther = [](float most, std::int16_t key) { return std::max(most, std::abs(static_cast<float>(key))); };
    Vec3 most;
    for (const auto& [x, y, z] : track.frames) most = {farther(most.x, x), farther(most.y, y), farther(most.z, z)};
    return {most.x * track.step.x, most.y * track.step.y, most.z * track.step.z};
}

std::vector<Excursion> measure_excursions(const Skeleton& skeleton, std::span<const ClipTracks> clips) {
    std::vector<Excursion> all(skeleton.bones.size());
    const auto note = [&](Channel channel, std::uint32_t bone, Vec3 middle, Vec3 half_range) {
        const Transform& rest = skeleton.bones[bone].rest;
        if (channel == Channel::translation) {
            all[bone].travel = std::max(all[bone].travel, length(middle - rest.position) + length(half_range));
        } else {
            all[bone].growth = std::max(all[bone].growth, (length(middle) + length(half_range)) / length(rest.scale));
        }
    };
    for (const ClipTracks& clip : clips) {
        for (const VectorTrack& t : clip.translations) note(Channel::translation, t.bone, t.offset, swing_of(t));
        for (const VectorTrack& t : clip.scales) note(Channel::scale, t.bone, t.offset, swing_of(t));
        for (const SparseTrack& track : clip.sparse) {
            const std::vector<float>& v = track.values;
            for (std::size_t i = 0; width(track.channel) == 3 && i < v.size(); i += 3) {
                note(track.channel, track.target, {v[i], v[i + 1], v[i + 2]}, {});
            }
        }
    }
    return all;
}

/// The farthest that two matrices put a corner of the box from each other.
float farthest_apart(const Mat3x4& a, const Mat3x4& b, const Bounds& box) {
    float most = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 point{(corner & 1 ? box.max : box.min).x, (corner & 2 ? box.max : box.min).y,
                         (corner & 4 ? box.max : box.min).z};
        most = std::max(most, length(transform_point(a, point) - transform_point(b, point)));
    }
    return most;
}

/// What a bone and those below it carry, in the rest pose.
struct Load {
    std::optional<Bounds> box;  ///< Before skinning.
    float reach = 0;            ///< From the bone's origin.
    float misfit = 0;           ///< How far it moves by taking the palette matrix of the bone above.
};

/// For each bone, how far off folding it can put a vertex.
std::vector<float> folding_errors(const ModelData& model, const Skeleton& skeleton, std::span<const ClipTracks> clips) {
    const std::vector<Mat3x4> rest = rest_matrices(skeleton);
    std::vector<Mat3x4> skinning(rest.size());  // of the bone's first entry, or else of the nearest above
    for (std::uint32_t bone = 0; bone < rest.size(); ++bone) {
        const std::uint32_t entry = first_entry_of(skeleton, bone), parent = skeleton.bones[bone].parent;
        if (parent != no_index) skinning[bone] = skinning[parent];
        if (entry != no_index) skinning[bone] = rest[bone] * skeleton.palette[entry].inverse_bind;
    }
    std::vector<Load> loads(rest.size());
    for (const auto& [entry, box] : model.entry_bounds) {
        const std::uint32_t bone = skeleton.palette[entry].bone;
        const Mat3x4 own = rest[bone] * skeleton.palette[entry].inverse_bind;
        const Mat3x4 origin = to_matrix({.position = position_of(rest[bone]), .scale = {}});
        Load& load = loads[bone];
        load = {merge(load.box.value_or(box), box), std::max(load.reach, farthest_apart(own, origin, box)),
                std::max(load.misfit, farthest_apart(own, skinning[bone], box))};
    }
    // An entry with no vertices is there for pieces, of any size.
    for (const PaletteEntry& entry : skeleton.palette) {
        if (!loads[entry.bone].box) loads[entry.bone] = {Bounds{}, HUGE_VALF};
    }
    const std::vector<Excursion> excursions = measure_excursions(skeleton, clips);
    std::vector<float> errors(rest.size(), HUGE_VALF);
    for (std::size_t bone = rest.size(); bone-- > 0;) {
        const std::uint32_t parent = skeleton.bones[bone].parent;
        const Load& load = loads[bone];
        if (parent == no_index || !load.box) continue;
        const float stretch =
            std::max({length(inlined::column(rest[parent], 0)), length(inlined::column(rest[parent], 1)),
                      length(inlined::column(rest[parent], 2))});
        const float reach = load.reach * excursions[bone].growth + excursions[bone].travel * stretch;
        const float misfit = load.misfit + farthest_apart(skinning[bone], skinning[parent], *load.box);
        errors[bone] = reach + misfit;
        Load& above = loads[parent];
        above = {merge(above.box.value_or(*load.box), *load.box),
                 std::max(above.reach, reach + length(position_of(rest[bone]) - position_of(rest[parent]))),
                 std::max(above.misfit, misfit)};
    }
    return errors;
}

}  // namespace

std::vector<std::uint8_t> choose_levels(const ModelData& model, const Skeleton& skeleton,
                                        std::span<const ClipTracks> clips) {
    const std::vector<float> errors = folding_errors(model, skeleton, clips);
    const float diagonal = length(model.rest_bounds.max - model.rest_bounds.min);
    std::vector<std::uint8_t> levels(errors.size(), detail_levels);
    for (std::uint32_t bone = 0; bone < levels.size(); ++bone) {
        const std::uint32_t parent = skeleton.bones[bone].parent;
        if (parent == no_index) continue;
        levels[bone] = levels[parent];
        if (first_entry_of(skeleton, parent) == no_index) continue;
        while (levels[bone] > 1 && errors[bone] < largest_folded[levels[bone] - 1] * diagonal) --levels[bone];
    }
    return levels;
}

}  // namespace bunshin::detail
