#include "pose/inertia.h"

#include <algorithm>
#include <cmath>

#include "base/inline_math.h"

namespace bunshin::detail {
namespace {

bool moves_morphs(const PackedSet& set) {
    return std::ranges::any_of(set.clips, [](const PackedClip& clip) {
        return std::ranges::find(clip.sparse, Channel::morph, &SparseTrack::channel) != clip.sparse.end();
    });
}

float time_left(const float* end, float elapsed) { return *end > elapsed ? *end - elapsed : 0; }

}  // namespace

InertiaLayout lay_out_inertia(const ModelData& model, OwnedVector<std::uint32_t> apart) {
    const PackedSet& set = *model.binding.set;
    InertiaLayout layout{.apart = std::move(apart),
                         .morphs = moves_morphs(set) ? static_cast<std::uint32_t>(model.morphs.size()) : 0,
                         .sampled_turns = set.rotation_blocks.total() * block_lanes,
                         .sampled_slides = set.scalar_blocks.total() * block_lanes};
    layout.turns = static_cast<std::uint32_t>(round_up(layout.sampled_turns + layout.apart.size(), block_lanes));
    layout.slides = static_cast<std::uint32_t>(round_up(layout.morph_slide() + layout.morphs, block_lanes));
    layout.live.resize(std::size_t{layout.turns} + layout.slides);
    const auto use = [&](std::size_t lane, std::size_t first, std::size_t rows) {
        layout.live[lane] = 1;
        for (std::size_t row = 0; row < rows; ++row)
            layout.order.push_back(static_cast<std::uint32_t>(first + row * block_lanes));
    };
    const auto use_turn = [&](std::size_t lane) {
        if (lane != no_index) use(lane, layout.turn(lane), rows_of_a_turn);
    };
    const auto use_slides = [&](std::size_t first, std::size_t count) {
        for (std::size_t lane = first; first != no_index && lane < first + count; ++lane)
            use(layout.turns + lane, layout.slide(lane), rows_of_a_slide);
    };
    OwnedVector<float> depths;
    for (std::uint32_t bone = 0, next = 0; bone < set.lanes.size(); ++bone) {
        const bool is_apart = next < layout.apart.size() && layout.apart[next] == bone;
        use_turn(is_apart ? layout.sampled_turns + next : set.lanes[bone].rotation);
        use_slides(is_apart ? layout.apart_slide(next++) : set.lanes[bone].translation, 3);
        use_slides(set.lanes[bone].scale, 3);
        // From the bones alone: the meshes are no part of a fingerprint.
        const Bone& own = model.binding.rig->bones[bone];
        depths.push_back(length(own.rest.position) + (own.parent != no_index ? depths[own.parent] : 0));
        layout.reach = std::max(layout.reach, depths.back());
    }
    use_slides(layout.travel_slide(), travel_channels + layout.morphs);
    return layout;
}

Quat Inertia::turn(std::size_t lane) const {
    const float* rows = offsets + layout->turn(lane);
    const float left = time_left(rows, elapsed);
    if (left == 0) return {};
    const auto along = [&](std::size_t axis) {
        return (rows[(1 + axis) * block_lanes] + rows[(4 + axis) * block_lanes] * left) * (left * left);
    };
    const Vec3 offset{along(0), along(1), along(2)};
    const float twice = 2 / (1 + inlined::dot(offset, offset));
    return {offset.x * twice, offset.y * twice, offset.z * twice, twice - 1};
}

float Inertia::slide(std::size_t lane) const {
    const float* rows = offsets + layout->slide(lane);
    const float left = time_left(rows, elapsed);
    return (rows[block_lanes] + rows[2 * block_lanes] * left) * (left * left);
}

float Inertia::slide_over(std::size_t lane, float seconds) const {
    const float* rows = offsets + layout->slide(lane);
    const auto to_the_end = [&](float left) {
        return (rows[block_lanes] * (1.0f / 3) + rows[2 * block_lanes] * 0.25f * left) * (left * left * left);
    };
    return to_the_end(time_left(rows, elapsed)) - to_the_end(time_left(rows, elapsed + seconds));
}

float Inertia::most_slide() const {
    float sum = 0;
    for (std::size_t lane = 0; lane < layout->travel_slide(); ++lane) {
        const float* rows = offsets + layout->slide(lane);
        const float left = time_left(rows, elapsed), a = rows[block_lanes];
        sum += std::max(std::abs(a), std::abs(a + rows[2 * block_lanes] * left)) * (left * left);
    }
    return sum;
}

Transform Inertia::settle(const BoneLanes& lanes, Transform local) const {
    if (lanes.rotation != no_index) local.rotation = inlined::multiply(turn(lanes.rotation), local.rotation);
    if (lanes.translation != no_index) local.position = inlined::add(local.position, slides(lanes.translation));
    if (lanes.scale != no_index) local.scale = inlined::add(local.scale, slides(lanes.scale));
    return local;
}

}  // namespace bunshin::detail
