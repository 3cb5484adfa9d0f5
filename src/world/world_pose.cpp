// World: posing, and reading what was posed.

#include <algorithm>

#include "base/text.h"
#include "world/poser.h"
#include "world/shown_view.h"

namespace bunshin {

using namespace detail;

namespace {

/// Null, with the call failed, unless the clone has been posed.
const Shown* posed_rows(const WorldData& world, Call& call, Shown::Flag needed) {
    if (call.failed()) return nullptr;
    const Shown& shown = world.shown_of(call.clone.id());
    if (shown.has(call.clone.row, needed)) return &shown;
    call.fail(concat("clone ", call.clone.id().slot, " has not been posed in the world's memory; call World::pose"));
    return nullptr;
}

}  // namespace

Mat3x4 detail::shown_attached_matrix(const WorldData& world, const CloneView& clone, const Attachment& link) {
    const Mat3x4* socket = shown_socket(world, link);
    if (socket == nullptr) return world_matrix(clone, world.shown_fraction);
    const Mat3x4 joint =
        inlined::multiply(shown_matrix(world, CloneView::at(world.state, link.other_slot)), as_attached(link, *socket));
    return inlined::multiply(joint, own_matrix(clone, world.shown_fraction));
}

Status World::pose_with(const PoseOptions& options) {
    Entry checks(*data_);
    checks.number("fraction", options.fraction, 0, 1);
    checks.number("level of detail", static_cast<double>(options.detail), 0, detail_levels - 1);
    checks.number("distance of full detail", options.full_detail_distance, 0, HUGE_VAL);
    checks.vector("viewer", options.viewer);
    if (checks.failed()) return checks.error();
    std::size_t needed = options.into && !options.clones ? palette_matrices() : 0;
    for (const CloneId id : options.clones.value_or(std::span<const CloneId>())) {
        if (!data_->alive(id)) return checks.refuse(stale_id(*data_, id));
        if (options.into) needed += CloneView::at(data_->state, id.slot).rules->model->palette_stride();
    }
    if (options.into && options.into->size() < needed) {
        return checks.refuse({ErrorCode::invalid_argument, concat("the palettes need room for ", needed,
                                                                  " matrices, but were given ", options.into->size())});
    }
    pose_clones(*data_, options);
    return {};
}

void World::pose() { pose_clones(*data_, {.bounds = false}); }
Status World::pose(std::span<const CloneId> clones) { return pose_with({.clones = clones, .bounds = false}); }
Status World::pose_into(std::span<Mat3x4> palettes) { return pose_with({.into = palettes}); }

Status World::pose_into(std::span<const CloneId> clones, std::span<Mat3x4> palettes) {
    return pose_with({.clones = clones, .into = palettes});
}

std::size_t World::palette_matrices() const {
    std::size_t matrices = 0;
    for (const Crowd& crowd : crowds()) matrices += crowd.clones().size() * crowd.model()->palette_stride();
    return matrices;
}

Result<std::span<const Mat3x4>> World::palette(CloneId clone) const {
    Call call(*data_, clone);
    const Shown* shown = posed_rows(*data_, call, Shown::has_palette);
    if (call.failed()) return call.error();
    const Model& model = *call.clone.rules->model;
    return std::span(shown->palettes)
        .subspan(std::size_t{call.clone.row} * model.palette_stride(), model.palette_size());
}

Result<std::span<const float>> World::morph_weights(CloneId clone) const {
    Call call(*data_, clone);
    const Shown* shown = posed_rows(*data_, call, Shown::posed);
    if (call.failed()) return call.error();
    const std::size_t count = call.clone.model().morphs.size();
    return std::span(shown->morph_weights).subspan(call.clone.row * count, count);
}

Result<Bounds> World::bounds(CloneId clone) const {
    Call call(*data_, clone);
    const Shown* shown = posed_rows(*data_, call, Shown::posed);
    if (call.failed()) return call.error();
    const std::uint32_t row = call.clone.row;
    if (!shown->has(row, Shown::has_bounds) && !shown->has(row, Shown::inside)) {
        return call.refuse({ErrorCode::invalid_argument,
                            concat("clone ", clone.slot, " was posed into your memory without PoseOptions::bounds")});
    }
    return transform_bounds(shown_matrix(*data_, call.clone),
                            shown->has(row, Shown::has_bounds)
                                ? shown->bounds[row]
                                : call.clone.rules->model->bounds(*palette(clone), *morph_weights(clone)));
}

Mat3x4 Crowd::matrix(std::size_t index) const {
    return shown_matrix(*world_, CloneView::in(world_->state, world_->state.groups[group_], index));
}

bool Crowd::posed(std::size_t index) const { return world_->shown[group_].has(index, Shown::has_palette); }

std::span<const Mat3x4> Crowd::palettes() const {
    const Shown& shown = world_->shown[group_];
    return {shown.palettes.data(), std::min(shown.palettes.size(), shown.flags.size() * model()->palette_stride())};
}

std::span<const float> Crowd::morph_weights() const {
    const Shown& shown = world_->shown[group_];
    return {shown.morph_weights.data(),
            std::min(shown.morph_weights.size(), shown.flags.size() * model()->morphs().size())};
}

Mat3x4 Crowd::previous_matrix(std::size_t index) const {
    const Shown& shown = world_->shown[group_];
    return shows_previous_matrix(*world_, shown, index) ? shown.previous_matrices[index] : matrix(index);
}

std::span<const Mat3x4> Crowd::previous_palette(std::size_t index) const {
    if (!posed(index)) return {};
    const Shown& shown = world_->shown[group_];
    return std::span(shows_previous(*world_, shown, index, Shown::inside) ? shown.previous_palettes : shown.palettes)
        .subspan(index * model()->palette_stride(), model()->palette_size());
}

}  // namespace bunshin
