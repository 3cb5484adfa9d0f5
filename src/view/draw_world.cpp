#include "view/draw_world.h"

#include <functional>

#include "view/draw_pieces.h"
#include "view/place_batch.h"
#include "world/shown_view.h"

namespace bunshin::detail {
namespace {

/// Memory that holds palettes, and that the list may come to borrow.
class Lender {
public:
    explicit Lender(std::span<const Mat3x4> memory) : memory_(memory) {}

    bool holds(const Mat3x4* palette, std::size_t size) const {
        return memory_.size() >= size && std::less_equal()(memory_.data(), palette) &&
               std::less_equal()(palette, memory_.data() + (memory_.size() - size));
    }
    std::uint32_t lend(DrawContents& list, const Mat3x4* palette) {
        if (first_ == no_index) first_ = list.borrow(memory_);
        return first_ + static_cast<std::uint32_t>(palette - memory_.data());
    }

private:
    std::span<const Mat3x4> memory_;
    std::uint32_t first_ = no_index;
};

class CrowdAdder {
public:
    CrowdAdder(DrawContents& list, const WorldData& world, const Crowd& crowd, const DrawOptions& options)
        : list_(list),
          world_(world),
          crowd_(crowd),
          options_(options),
          outfits_(options.outfits != nullptr ? &options.outfits->data() : nullptr),
          shown_(world.shown_of(crowd.clones()[0])),
          model_(*crowd.model()),
          first_(CloneView::at(world.state, crowd.clones()[0].slot)),
          kernel_(find_place_kernel(world.options.simd)),
          rigid_(first_.model().binding.rigid),
          blinks_(first_.model().keys_visibility),
          listed_(list.list_model(crowd.model())),
          size_(model_.palette_size()),
          stride_(model_.palette_stride()),
          morphs_(model_.morphs().size()),
          outside_(options.posed_into),
          inside_(crowd.palettes()),
          previous_(std::span(shown_.previous_palettes)
                        .first(std::min(shown_.previous_palettes.size(), shown_.flags.size() * stride_))) {}

    /// Whether any clone has a pose to draw.
    bool add_all() {
        bool any = false;
        CloneView clone = first_;
        for (const std::size_t rows = clone.group->size(); clone.row < rows; ++clone.row) {
            const bool outside = shown_.has(clone.row, Shown::outside) && shown_.has(clone.row, Shown::posed) &&
                                 outside_.holds(shown_.addresses[clone.row], size_);
            if (!outside && !shown_.has(clone.row, Shown::has_palette)) continue;
            any = true;
            if (kernel_ == nullptr || !queue(clone, outside)) add_alone(clone, outside);
        }
        flush();
        return any;
    }

private:
    const Mat3x4* palette_of(std::size_t row, bool outside) const {
        return outside ? shown_.addresses[row] : &shown_.palettes[row * stride_];
    }

    /// In model space. `room` is for those that the pose has not measured.
    BUNSHIN_INLINE const Bounds* bounds_of(std::size_t row, bool outside, Bounds& room) const {
        const Bounds* bare = bare_bounds_of(row, outside, room);
        const std::span<const WornPiece> worn = worn_by(row);
        if (worn.empty()) return bare;
        room = *bare;
        pieces().enclose(worn, {palette_of(row, outside), weights_in(shown_.morph_weights, row)}, is_edited(row), room);
        return &room;
    }

    std::span<const WornPiece> worn_by(std::size_t row) const {
        return outfits_ != nullptr ? outfits_->worn_by(first_.group->ids[row]) : std::span<const WornPiece>();
    }
    PieceAdder pieces() const { return {list_, *outfits_, model_}; }
    /// Whether code may have scaled a joint.
    bool is_edited(std::size_t row) const { return first_.group->headers[row].constraints != 0; }

    BUNSHIN_INLINE const Bounds* bare_bounds_of(std::size_t row, bool outside, Bounds& room) const {
        if (shown_.has(row, Shown::has_bounds) && outside == shown_.has(row, Shown::outside))
            return &shown_.bounds[row];
        room = model_.bounds({palette_of(row, outside), size_}, weights_in(shown_.morph_weights, row));
        return &room;
    }

    BUNSHIN_INLINE const Transform* transform_of(const CloneView& clone, Transform& room) const {
        return world_.shown_fraction == 1 ? &clone.transform()
                                          : new (&room) Transform(own_transform(clone, world_.shown_fraction));
    }

    /// False for a clone that the kernel cannot place.
    BUNSHIN_INLINE bool queue(const CloneView& clone, bool outside) {
        const Attachment* link = parent_link(clone);
        if (count_ == PlaceBatch::size || batch_.attached != (link != nullptr)) flush();
        batch_.attached = link != nullptr;
        Waiting& waiting = waiting_[count_];
        if (link != nullptr) {
            const CloneView parent = CloneView::at(world_.state, link->other_slot);
            batch_.sockets[count_] = shown_socket(world_, *link);
            if (batch_.sockets[count_] == nullptr || parent_link(parent) != nullptr) return false;
            batch_.parents[count_] = transform_of(parent, waiting.parent);
            batch_.drops_scale[count_] = link->drops_scale() ? 1 : 0;
        }
        waiting.row = clone.row;
        waiting.outside = outside;
        batch_.transforms[count_] = transform_of(clone, waiting.transform);
        batch_.bounds[count_] = bounds_of(clone.row, outside, waiting.bounds);
        ++count_;
        return true;
    }

    BUNSHIN_NOINLINE void flush() {
        if (count_ == 0) return;
        for (std::size_t lane = 0; lane < PlaceBatch::size; ++lane) batch_.objects[lane] = &waiting_[lane].object;
        for (std::size_t lane = count_; lane < PlaceBatch::size; ++lane) {
            batch_.transforms[lane] = batch_.transforms[0];
            batch_.bounds[lane] = batch_.bounds[0];
            batch_.parents[lane] = batch_.parents[0];
            batch_.sockets[lane] = batch_.sockets[0];
        }
        kernel_(list_.view, batch_);
        const bool casts = options_.casts_shadow && list_.view.has_shadows();
        for (std::size_t lane = 0; lane < count_; ++lane) {
            const Waiting& each = waiting_[lane];
            const auto result = static_cast<std::uint32_t>(batch_.results[lane]);
            const Placement placement{(result & PlaceBatch::in_view) != 0, casts, (result & PlaceBatch::mirrored) != 0,
                                      result / PlaceBatch::size_class_step};
            const bool shows = placement.in_view || (casts && list_.view.sees_shadow(each.object.bounds));
            if (shows && (result & PlaceBatch::finite) != 0) add(each.row, each.outside, each.object, placement);
        }
        count_ = 0;
    }

    BUNSHIN_NOINLINE void add_alone(const CloneView& clone, bool outside) {
        flush();  // objects stay in the order of the clones
        Bounds room;
        DrawObject object{.transform = shown_matrix(world_, clone)};
        object.bounds = transform_bounds(object.transform, *bounds_of(clone.row, outside, room));
        if (const std::optional<Placement> placement = list_.place(object.transform, object.bounds, options_))
            add(clone.row, outside, object, *placement);
    }

    /// Takes the transform and bounds of `placed`.
    BUNSHIN_INLINE void add(std::size_t row, bool outside, const DrawObject& placed, const Placement& placement) {
        if (world_.keeps_previous) list_.fill_previous();
        const Mat3x4* palette = palette_of(row, outside);
        const bool borrows = outside || options_.borrow_palettes;
        DrawObject& object = list_.objects.emplace_back(placed);
        object.first_matrix =
            borrows ? (outside ? outside_ : inside_).lend(list_, palette) : list_.store({palette, size_});
        object.first_morph = store_weights(shown_.morph_weights, row);
        if (borrows) list_.mark_borrowed();
        const WearerPose before = world_.keeps_previous ? add_previous(row, outside) : WearerPose{};

        const Details& details = first_.group->details[row];
        const bool customised = (details.materials | details.settings) != 0 && crowd_.customised(row);
        const bool may_mirror = !rigid_ || is_edited(row);
        if (!customised && !blinks_ && !(may_mirror && mirrors_a_mesh(model_, palette))) {
            list_.list_plain(listed_, placement);
        } else {
            list_.list_parts(listed_, placement,
                             {may_mirror ? palette : nullptr, customised ? &crowd_ : nullptr, row, nullptr,
                              weights_in(shown_.morph_weights, row).data()});
        }
        if (const std::span<const WornPiece> worn = worn_by(row); !worn.empty())
            pieces().add(worn, placement,
                         {{palette, weights_in(shown_.morph_weights, row)}, before, borrows, may_mirror});
    }

    std::span<const float> weights_in(std::span<const float> weights, std::size_t row) const {
        return {weights.data() + row * morphs_, morphs_};
    }

    std::uint32_t store_weights(std::span<const float> weights, std::size_t row) {
        const std::uint32_t first = size_of(list_.morph_weights);
        for (const float weight : weights_in(weights, row)) list_.morph_weights.push_back(weight);
        return first;
    }

    /// Gives that pose, unless there is none.
    WearerPose add_previous(std::size_t row, bool outside) {
        list_.fill_previous();
        DrawPrevious& previous = list_.previous.back();
        if (shows_previous_matrix(world_, shown_, row)) previous.transform = shown_.previous_matrices[row];
        if (!shows_previous(world_, shown_, row, outside ? Shown::outside : Shown::inside)) return {};
        previous.first_morph = store_weights(shown_.previous_morph_weights, row);
        const Mat3x4* palette = outside ? shown_.previous_addresses[row] : &shown_.previous_palettes[row * stride_];
        if (outside) {
            if (!outside_.holds(palette, size_)) palette = shown_.addresses[row];
            previous.first_matrix = outside_.lend(list_, palette);
        } else {
            previous.first_matrix =
                options_.borrow_palettes ? previous_.lend(list_, palette) : list_.store({palette, size_});
        }
        return {palette, weights_in(shown_.previous_morph_weights, row)};
    }

    DrawContents& list_;
    const WorldData& world_;
    const Crowd& crowd_;
    const DrawOptions& options_;
    const OutfitsData* outfits_;
    const Shown& shown_;
    const Model& model_;
    CloneView first_;
    PlaceKernel kernel_;
    bool rigid_, blinks_;
    std::uint32_t listed_;
    std::size_t size_, stride_, morphs_;
    Lender outside_, inside_, previous_;

    /// A clone in the batch, and room for what that points at.
    struct Waiting {
        DrawObject object;
        Transform transform, parent;
        Bounds bounds;
        std::uint32_t row = 0;
        bool outside = false;
    };
    PlaceBatch batch_{};
    Waiting waiting_[PlaceBatch::size];
    std::size_t count_ = 0;
};

}  // namespace

Status add_world(DrawContents& list, const World& world, const DrawOptions& options) {
    bool any_posed = false;
    if (options.outfits != nullptr) list.listed_pieces.assign(options.outfits->data().pieces.size(), no_index);
    for (const Crowd& crowd : world.crowds()) any_posed |= CrowdAdder(list, world.data(), crowd, options).add_all();
    if (any_posed || world.size() == 0) return {};
    return Error{ErrorCode::invalid_argument,
                 "no clone has been posed: call World::pose before drawing, or name the memory of World::pose_into in "
                 "DrawOptions::posed_into"};
}

}  // namespace bunshin::detail
