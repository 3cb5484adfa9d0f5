#pragma once

// A draw list's objects on their way into batches. Each part is filed under a bucket, one for each kind of draw;
// `finish` then counts the solid ones into place and sorts only the blended ones.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/compiler.h"
#include "base/finite.h"
#include "base/inline_math.h"
#include "bunshin/world.h"
#include "view/view_culling.h"

namespace bunshin::detail {

template <class T>
std::uint32_t size_of(const std::vector<T>& items) {
    return static_cast<std::uint32_t>(items.size());
}

struct StoredPose {
    std::uint32_t model = 0, first_matrix = 0, first_morph = 0;
    Bounds bounds{};
};

/// What the parts of one object have in common.
struct Placement {
    static constexpr std::uint32_t kinds = size_classes * 8;

    bool in_view = false, casts_shadow = false, mirrored = false;
    std::uint32_t size_class = 0;

    std::uint32_t kind() const {
        return size_class * 8 + (in_view ? 4 : 0) + (casts_shadow ? 2 : 0) + (mirrored ? 1 : 0);
    }
};

struct PieceLooks;

/// How an object differs from its model.
struct Looks {
    const Mat3x4* palette = nullptr;  ///< Null if it is known to mirror no mesh.
    const Crowd* crowd = nullptr;     ///< Set for a clone that is customised.
    std::size_t index = 0;
    const PieceLooks* piece = nullptr;     ///< Set for a piece that is.
    const float* morph_weights = nullptr;  ///< Set where keyed visibility plays.

    bool shows(const Mesh& mesh, std::uint32_t number) const;
};

bool mirrors_a_mesh(const Model& model, const Mat3x4* palette);

class DrawContents {
public:
    ViewCulling view{{}, {}};
    std::vector<DrawBatch> batches;
    std::vector<DrawInstance> instances;
    std::vector<DrawObject> objects;
    std::vector<DrawPrevious> previous;  ///< It may stop short of the objects until `finish`.
    std::vector<DrawMaterial> materials;
    std::vector<Mat3x4> palettes;
    std::vector<std::span<const Mat3x4>> borrowed;
    std::vector<float> morph_weights;
    /// While a world is added: for each of OutfitsData::pieces, what `list_model` gave, or `no_index` so far.
    std::vector<std::uint32_t> listed_pieces;

    void begin(const ViewCulling& culling);
    void finish();

    std::uint32_t list_model(const ModelPtr& model);
    /// These two give the number of the first matrix. For borrowed ones, `finish` adds the count of the list's own.
    std::uint32_t store(std::span<const Mat3x4> palette);
    std::uint32_t borrow(std::span<const Mat3x4> memory);
    /// Says that the last object's palettes are borrowed.
    void mark_borrowed() { borrowers_.push_back(size_of(objects) - 1); }
    /// Gives the objects that have no previous pose their present one.
    void fill_previous();

    /// Nothing if neither the object nor its shadow can show.
    std::optional<Placement> place(const Mat3x4& transform, const Bounds& bounds, const DrawOptions& options) const {
        const bool in_view = view.sees(bounds), casts = options.casts_shadow && view.has_shadows();
        if (!(in_view || (casts && view.sees_shadow(bounds))) || !is_finite(bounds)) return std::nullopt;
        return Placement{in_view, casts, inlined::determinant(transform) < 0, view.size_class(bounds)};
    }

    /// Lists the parts of the last object.
    void list_parts(std::uint32_t model, const Placement& placement, const Looks& looks);

    /// The same for an untinted object that looks as its model does. Those that are placed alike share the work.
    BUNSHIN_INLINE void list_plain(std::uint32_t model, const Placement& placement) {
        std::uint32_t& kit = kit_of_[model * Placement::kinds + placement.kind()];
        if (kit == no_index) kit = make_kit(model, placement);
        if (kits_[kit].blended) return list_parts(model, placement, {});
        ++kits_[kit].objects;
        kitted_.emplace_back() = {kit, size_of(objects) - 1};  // in place: a copy would stall
    }

private:
    struct ListedModel {
        ModelPtr model;
        std::uint32_t first_material = 0;
        std::uint32_t first_head = 0;  ///< `size_classes` heads for each part of each mesh.
    };
    struct Bucket {
        DrawBatch batch;
        std::uint32_t next = no_index;  ///< Another for the same part and size.
        /// While `instances` is filled: the end of those from a kit, and the start of those that are in their place.
        std::uint32_t kitted_end = 0, placed = 0;
    };
    struct Entry {
        std::uint32_t bucket = 0;
        DrawInstance instance{};
    };
    struct BlendedEntry {
        float depth = 0;
        std::uint32_t order = 0;
        Entry entry{};
    };
    /// A material slot of the object that is being added.
    struct MaterialSlot {
        std::uint32_t material = 0;
        TexturePtr texture;
    };
    /// The entries that plain objects of one model and placement have, but for their object.
    struct Kit {
        std::uint32_t first_entry = 0, entries = 0;
        std::uint32_t objects = 0, end = 0;  ///< In `kit_objects_`.
        bool blended = false;
    };
    struct Kitted {
        std::uint32_t kit = 0, object = 0;
    };

    std::uint32_t find_bucket(std::uint32_t& head, const DrawBatch& kind, const ModelPtr& model,
                              const TexturePtr& texture);
    void find_own_materials(const ListedModel& listed, const Looks& looks);
    template <class Add>
    void for_each_part(std::uint32_t model, const Placement& placement, const Looks& looks, const Add& add);
    std::uint32_t make_kit(std::uint32_t model, const Placement& placement);
    void batch_solid();
    void batch_blended();

    std::vector<ListedModel> models_;
    std::vector<std::uint32_t> heads_, bucket_order_;
    std::vector<Bucket> buckets_;
    std::vector<Entry> solid_, kit_entries_;
    std::vector<BlendedEntry> blended_;
    std::vector<MaterialSlot> slots_;
    std::vector<std::uint32_t> kit_of_, kit_objects_;
    std::vector<Kit> kits_;
    std::vector<Kitted> kitted_;
    std::vector<std::uint32_t> borrowers_;
    std::uint32_t borrowed_from_ = 0;  ///< The number that the first borrowed matrix has in `objects`.
};

}  // namespace bunshin::detail
