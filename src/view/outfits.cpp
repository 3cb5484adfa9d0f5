#include "view/outfits.h"

#include <algorithm>
#include <utility>

#include "base/model_parts.h"
#include "base/text.h"
#include "bunshin/world.h"
#include "control/checks.h"
#include "world/appearance.h"

namespace bunshin {
namespace detail {
namespace {

std::uint32_t take_stock(OutfitsData& outfits, const PiecePtr& piece) {
    std::vector<OutfitsData::Stock>& pieces = outfits.pieces;
    auto place = std::ranges::find(pieces, piece, &OutfitsData::Stock::piece);
    if (place == pieces.end()) place = std::ranges::find(pieces, 0u, &OutfitsData::Stock::wearers);
    if (place == pieces.end()) place = pieces.emplace(place);
    const PieceData& data = piece->data();
    const bool morphs = !data.body_morphs.empty();
    *place = {piece,
              place->wearers + 1,
              &data,
              data.body.get(),
              morphs || !data.derived.empty(),
              data.reach && !morphs ? *data.reach + data.model->data().bounds_slack * data.stretch : -1};
    return static_cast<std::uint32_t>(place - pieces.begin());
}

/// A null piece stands for all.
void take_off_from(OutfitsData& outfits, OutfitsData::Wearer& wearer, const PiecePtr& piece) {
    std::erase_if(wearer.worn, [&](const WornPiece& worn) {
        OutfitsData::Stock& stock = outfits.pieces[worn.piece];
        if (piece && stock.piece != piece) return false;
        if (--stock.wearers == 0) stock = {};
        return true;
    });
}

/// A new clone in a slot ages those before it, and the oldest is forgotten.
OutfitsData::Wearer& wearer_for(OutfitsData& outfits, CloneId clone) {
    if (const std::size_t age = outfits.age_of(clone); age < outfits.wearers.size())
        return outfits.wearers[age][clone.slot];
    OutfitsData::Wearer moved{clone.generation};
    for (std::vector<OutfitsData::Wearer>& wearers : outfits.wearers) {
        if (wearers.size() <= clone.slot) wearers.resize(clone.slot + std::size_t{1});
        std::swap(moved, wearers[clone.slot]);
        if (moved.worn.empty()) break;
    }
    take_off_from(outfits, moved, nullptr);
    return outfits.wearers[0][clone.slot];
}

WornPiece* find_worn(OutfitsData& outfits, CloneId clone, const PiecePtr& piece) {
    const std::size_t age = outfits.age_of(clone);
    if (age == outfits.wearers.size()) return nullptr;
    for (WornPiece& worn : outfits.wearers[age][clone.slot].worn) {
        if (outfits.pieces[worn.piece].piece == piece) return &worn;
    }
    return nullptr;
}

/// The checks of a call about a piece that a clone wears.
class PieceCall : public Checks {
public:
    PieceCall(OutfitsData& outfits, CloneId clone, const PiecePtr& piece)
        : worn_(find_worn(outfits, clone, piece)), model_(piece ? &piece->model()->data() : nullptr) {
        if (worn_ != nullptr) return;
        fail({ErrorCode::not_found,
              concat("clone ", clone.slot, " does not wear ", piece ? quote(model_->name) : "a null piece")});
    }

    template <class Items>
    std::uint32_t in_piece(std::string_view kind, const Ref& ref, Items ModelData::*items) {
        return failed() ? 0 : find(kind, ref, model_->name, model_->*items);
    }

    PieceLooks& own_looks() {
        std::shared_ptr<PieceLooks>& looks = worn_->looks;
        if (!looks) looks = std::make_shared<PieceLooks>();
        if (looks.use_count() > 1) looks = std::make_shared<PieceLooks>(*looks);
        looks->morphs.resize(model_->morphs.size());
        return *looks;
    }

    PieceLooks& customised_looks() {
        PieceLooks& looks = own_looks();
        if (!looks.visible.empty()) return looks;
        for (const Material& material : model_->materials) looks.surfaces.push_back(surface_of(material));
        for (const Mesh& mesh : model_->meshes) looks.visible.push_back(shown_by_default(mesh));
        return looks;
    }

private:
    WornPiece* worn_;
    const ModelData* model_;
};

}  // namespace
}  // namespace detail

Outfits::Outfits() : data_(std::make_unique<detail::OutfitsData>()) {}
Outfits::Outfits(const Outfits& other) : data_(std::make_unique<detail::OutfitsData>(*other.data_)) {}
Outfits::Outfits(Outfits&& other) noexcept = default;
Outfits& Outfits::operator=(Outfits&& other) noexcept = default;
Outfits::~Outfits() = default;

Outfits& Outfits::operator=(const Outfits& other) {
    if (this == &other) return *this;
    if (!data_) data_ = std::make_unique<detail::OutfitsData>();
    *data_ = *other.data_;
    return *this;
}

Status Outfits::wear(const World& world, CloneId clone, const PiecePtr& piece) {
    using detail::quote;
    const Result<ModelPtr> model = world.model(clone);
    if (!model) return model.error();
    if (!piece) return Error{ErrorCode::invalid_argument, "there is no piece to wear"};
    if (*model != piece->body()) {
        return Error{
            ErrorCode::invalid_argument,
            detail::concat("the piece ", quote(piece->model()->name()), " was fitted to another model than the ",
                           quote((*model)->name()), " of clone ", clone.slot, "; fit it to that one")};
    }
    if (detail::WornPiece* worn = detail::find_worn(*data_, clone, piece)) {
        worn->looks.reset();
    } else {
        detail::wearer_for(*data_, clone).worn.push_back({detail::take_stock(*data_, piece)});
    }
    return {};
}

void Outfits::take_off(CloneId clone, const PiecePtr& piece) {
    const std::size_t age = data_->age_of(clone);
    if (age < data_->wearers.size()) detail::take_off_from(*data_, data_->wearers[age][clone.slot], piece);
}

std::vector<PiecePtr> Outfits::pieces(CloneId clone) const {
    std::vector<PiecePtr> pieces;
    for (const detail::WornPiece& worn : data_->worn_by(clone)) pieces.push_back(data_->pieces[worn.piece].piece);
    return pieces;
}

Status Outfits::set_material(CloneId clone, const PiecePtr& piece, Ref material, const MaterialOverride& changes) {
    detail::PieceCall call(*data_, clone, piece);
    const std::uint32_t index = call.in_piece("material", material, &detail::ModelData::materials);
    check_override(call, changes);
    if (call.failed()) return call.error();
    Surface& surface = call.customised_looks().surfaces[index];
    detail::override_colors(surface, changes);
    surface.texture = changes.texture.value_or(surface.texture);
    return {};
}

Status Outfits::set_mesh_visible(CloneId clone, const PiecePtr& piece, Ref mesh, bool visible) {
    detail::PieceCall call(*data_, clone, piece);
    const std::uint32_t index = call.in_piece("mesh", mesh, &detail::ModelData::meshes);
    if (call.failed()) return call.error();
    call.customised_looks().visible[index] = visible;
    return {};
}

Status Outfits::set_morph(CloneId clone, const PiecePtr& piece, Ref morph, float weight) {
    detail::PieceCall call(*data_, clone, piece);
    const std::uint32_t index = call.in_piece("morph", morph, &detail::ModelData::morphs);
    call.number("weight", weight);
    if (call.failed()) return call.error();
    call.own_looks().morphs[index] = weight;
    return {};
}

}  // namespace bunshin
