#include "view/draw_pieces.h"

#include <algorithm>
#include <cmath>

namespace bunshin::detail {
namespace {

float piece_weight(const PieceData& piece, const WornPiece& worn, const WearerPose& pose, std::size_t morph) {
    if (worn.looks && worn.looks->morphs[morph]) return *worn.looks->morphs[morph];
    const std::uint32_t followed = piece.body_morphs[morph];
    return followed != no_index ? pose.morph_weights[followed] : piece.model->data().morphs[morph].rest_weight;
}

}  // namespace

void PieceAdder::enclose(std::span<const WornPiece> worn, const WearerPose& pose, bool edited, Bounds& bounds) const {
    float reach = 0;
    for (const WornPiece& each : worn) {
        const OutfitsData::Stock& stock = outfits_.pieces[each.piece];
        if (stock.body != body_) continue;
        if (stock.steady_reach >= 0 && !edited) {
            reach = std::max(reach, stock.steady_reach);
            continue;
        }
        const PieceData& piece = *stock.data;
        const ModelData& model = piece.model->data();
        float margin = model.bounds_slack;
        for (std::size_t morph = 0; morph < piece.body_morphs.size(); ++morph)
            margin += model.morph_reach[morph] * std::abs(piece_weight(piece, each, pose, morph));
        margin *= piece.stretch;
        if (piece.reach && !edited) {
            reach = std::max(reach, *piece.reach + margin);
        } else {
            bounds = merge(bounds, bounds_of(piece.boxes, pose.palette, margin));
        }
    }
    bounds = {inlined::subtract(bounds.min, {reach, reach, reach}), inlined::add(bounds.max, {reach, reach, reach})};
}

void PieceAdder::add(std::span<const WornPiece> worn, const Placement& placement, const ListedWearer& wearer) {
    const std::uint32_t of_wearer = size_of(list_.objects) - 1;
    const Mat3x4* const mirroring = wearer.may_mirror ? wearer.now.palette : nullptr;
    bool more_objects = false;
    for (const WornPiece& each : worn) {
        const OutfitsData::Stock& stock = outfits_.pieces[each.piece];
        if (stock.body != body_) continue;
        const std::uint32_t listed = list_.listed_pieces[each.piece];
        if (stock.needs_object) {
            more_objects = true;
        } else if (listed != no_index && !each.looks && mirroring == nullptr) {
            list_.list_plain(listed, placement);
        } else {
            list_parts(each, placement, mirroring);
        }
    }
    if (!more_objects) return;
    for (const WornPiece& each : worn) {
        const OutfitsData::Stock& stock = outfits_.pieces[each.piece];
        if (stock.body != body_ || !stock.needs_object) continue;
        add_object(each, of_wearer, wearer);
        list_parts(each, placement,
                   stock.data->derived.empty() ? mirroring : &list_.palettes[list_.objects.back().first_matrix]);
    }
}

void PieceAdder::add_object(const WornPiece& worn, std::uint32_t of_wearer, const ListedWearer& wearer) {
    const PieceData& piece = *outfits_.pieces[worn.piece].data;
    const auto store = [&](const WearerPose& pose, auto& record) {
        record.first_morph = size_of(list_.morph_weights);
        for (std::size_t morph = 0; morph < piece.body_morphs.size(); ++morph)
            list_.morph_weights.push_back(piece_weight(piece, worn, pose, morph));
        if (piece.derived.empty()) return;
        record.first_matrix = size_of(list_.palettes);
        list_.palettes.resize(record.first_matrix + piece.derived.size());
        piece.derive_palette(pose.palette, &list_.palettes[record.first_matrix]);
    };
    list_.objects.push_back(list_.objects[of_wearer]);
    DrawObject& object = list_.objects.back();
    store(wearer.now, object);
    if (wearer.borrowed && piece.derived.empty()) list_.mark_borrowed();
    if (list_.previous.size() <= of_wearer) return;

    list_.previous.push_back(list_.previous[of_wearer]);
    DrawPrevious& previous = list_.previous.back();
    if (wearer.before.palette != nullptr) return store(wearer.before, previous);
    previous.first_matrix = object.first_matrix;
    previous.first_morph = object.first_morph;
}

void PieceAdder::list_parts(const WornPiece& worn, const Placement& placement, const Mat3x4* mirroring) {
    const ModelPtr& model = outfits_.pieces[worn.piece].data->model;
    std::uint32_t& listed = list_.listed_pieces[worn.piece];
    if (listed == no_index) listed = list_.list_model(model);
    const PieceLooks* looks = worn.looks && !worn.looks->visible.empty() ? worn.looks.get() : nullptr;
    // Keyed visibility is a morph, so such a piece has an object of its own.
    const float* weights =
        model->data().keys_visibility ? &list_.morph_weights[list_.objects.back().first_morph] : nullptr;
    if (looks == nullptr && weights == nullptr && !(mirroring != nullptr && mirrors_a_mesh(*model, mirroring)))
        return list_.list_plain(listed, placement);
    list_.list_parts(listed, placement, {.palette = mirroring, .piece = looks, .morph_weights = weights});
}

}  // namespace bunshin::detail
