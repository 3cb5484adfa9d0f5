#include "view/draw_world.h"

#include <functional>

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
          shown_(world.shown_of(crowd.clones()[0])),
          model_(*crowd.model()),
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
        CloneView clone = CloneView::at(world_.state, crowd_.clones()[0].slot);
        for (const std::size_t rows = clone.group->size(); clone.row < rows; ++clone.row) {
            const bool outside = shown_.has(clone.row, Shown::outside) && shown_.has(clone.row, Shown::posed) &&
                                 outside_.holds(shown_.addresses[clone.row], size_);
            if (!outside && !shown_.has(clone.row, Shown::has_palette)) continue;
            any = true;
            add(clone, outside);
        }
        return any;
    }

private:
    BUNSHIN_INLINE void add(const CloneView& clone, bool outside) {
        const std::size_t row = clone.row;
        const Mat3x4* palette = outside ? shown_.addresses[row] : &shown_.palettes[row * stride_];
        const bool measured = shown_.has(row, Shown::has_bounds) && outside == shown_.has(row, Shown::outside);
        const Mat3x4 transform = shown_matrix(world_, clone);
        const Bounds bounds = inlined::transform_bounds(
            transform,
            measured ? shown_.bounds[row] : model_.bounds({palette, size_}, weights_in(shown_.morph_weights, row)));
        const std::optional<Placement> placement = list_.place(transform, bounds, options_);
        if (!placement) return;

        if (world_.keeps_previous) list_.fill_previous();
        const bool borrows = outside || options_.borrow_palettes;
        const std::uint32_t first =
            borrows ? (outside ? outside_ : inside_).lend(list_, palette) : list_.store({palette, size_});
        list_.objects.push_back({transform, {}, bounds, first, store_weights(shown_.morph_weights, row)});
        if (borrows) list_.mark_borrowed();
        if (world_.keeps_previous) add_previous(row, outside);

        const Details& details = clone.details();
        const bool customised = (details.materials | details.settings) != 0 && crowd_.customised(row);
        const bool may_mirror = !clone.model().binding.rigid || clone.header().constraints != 0;
        if (!customised && !(may_mirror && mirrors(palette))) return list_.list_plain(listed_, *placement);
        list_.list_parts(listed_, *placement, {may_mirror ? palette : nullptr, customised ? &crowd_ : nullptr, row});
    }

    bool mirrors(const Mat3x4* palette) const {
        return std::ranges::any_of(model_.meshes(), [&](const Mesh& mesh) {
            return !mesh.entries.empty() && inlined::determinant(palette[mesh.entries[0]]) < 0;
        });
    }

    std::span<const float> weights_in(const std::vector<float>& weights, std::size_t row) const {
        return {weights.data() + row * morphs_, morphs_};
    }

    std::uint32_t store_weights(const std::vector<float>& weights, std::size_t row) {
        const std::uint32_t first = size_of(list_.morph_weights);
        for (const float weight : weights_in(weights, row)) list_.morph_weights.push_back(weight);
        return first;
    }

    void add_previous(std::size_t row, bool outside) {
        list_.fill_previous();
        DrawPrevious& previous = list_.previous.back();
        if (shows_previous_matrix(world_, shown_, row)) previous.transform = shown_.previous_matrices[row];
        if (!shows_previous(world_, shown_, row, outside ? Shown::outside : Shown::inside)) return;
        previous.first_morph = store_weights(shown_.previous_morph_weights, row);
        if (outside) {
            const Mat3x4* palette = shown_.previous_addresses[row];
            if (outside_.holds(palette, size_)) previous.first_matrix = outside_.lend(list_, palette);
        } else {
            const Mat3x4* palette = &shown_.previous_palettes[row * stride_];
            previous.first_matrix =
                options_.borrow_palettes ? previous_.lend(list_, palette) : list_.store({palette, size_});
        }
    }

    DrawContents& list_;
    const WorldData& world_;
    const Crowd& crowd_;
    const DrawOptions& options_;
    const Shown& shown_;
    const Model& model_;
    std::uint32_t listed_;
    std::size_t size_, stride_, morphs_;
    Lender outside_, inside_, previous_;
};

}  // namespace

Status add_world(DrawContents& list, const World& world, const DrawOptions& options) {
    bool any_posed = false;
    for (const Crowd& crowd : world.crowds()) any_posed |= CrowdAdder(list, world.data(), crowd, options).add_all();
    if (any_posed || world.size() == 0) return {};
    return Error{ErrorCode::invalid_argument,
                 "no clone has been posed: call World::pose before drawing, or name the memory of World::pose_into in "
                 "DrawOptions::posed_into"};
}

}  // namespace bunshin::detail
