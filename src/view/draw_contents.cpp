#include "view/draw_contents.h"

#include <algorithm>
#include <utility>

#include "base/model_parts.h"
#include "view/outfits.h"
#include "world/appearance.h"

namespace bunshin::detail {
namespace {

/// An opaque or masked material ignores its own alpha, so only a change from it fades the surface.
DrawMaterial draw_material(const Material& material, const Surface& surface) {
    DrawMaterial values{surface.diffuse, surface.ambient, surface.specular, surface.emissive};
    if (material.alpha_mode != AlphaMode::blend && surface.diffuse.a == material.diffuse.a) values.diffuse.a = 1;
    return values;
}

}  // namespace

bool Looks::shows(const Mesh& mesh, std::uint32_t number) const {
    if (crowd != nullptr) return crowd->mesh_visible(index, number);
    if (piece != nullptr)
        return piece->visible[number] && (morph_weights == nullptr || keyed_to_show(mesh, morph_weights));
    return morph_weights != nullptr && !mesh.visibility_morphs.empty() ? keyed_to_show(mesh, morph_weights)
                                                                       : mesh.visible;
}

bool mirrors_a_mesh(const Model& model, const Mat3x4* palette) {
    return std::ranges::any_of(model.meshes(), [&](const Mesh& mesh) {
        return !mesh.entries.empty() && inlined::determinant(palette[mesh.entries[0]]) < 0;
    });
}

void DrawContents::begin(const ViewCulling& culling) {
    view = culling;
    borrowed_from_ = 0;
    const auto clear = [](auto&... each) { (each.clear(), ...); };
    clear(batches, instances, objects, previous, materials, palettes, borrowed, morph_weights, models_, heads_,
          buckets_, solid_, kit_entries_, blended_, slots_, kit_of_, kits_, kitted_, borrowers_);
}

std::uint32_t DrawContents::list_model(const ModelPtr& model) {
    for (std::uint32_t index = size_of(models_); index-- > 0;) {
        if (models_[index].model == model) return index;
    }
    models_.push_back({model, size_of(materials), size_of(heads_)});
    for (const Material& material : model->materials())
        materials.push_back(draw_material(material, surface_of(material)));
    for (const Mesh& mesh : model->meshes()) heads_.resize(heads_.size() + mesh.parts.size() * size_classes, no_index);
    kit_of_.resize(models_.size() * Placement::kinds, no_index);
    return size_of(models_) - 1;
}

std::uint32_t DrawContents::store(std::span<const Mat3x4> palette) {
    const std::uint32_t first = size_of(palettes);
    palettes.insert(palettes.end(), palette.begin(), palette.end());
    return first;
}

std::uint32_t DrawContents::borrow(std::span<const Mat3x4> memory) {
    std::size_t first = borrowed_from_, index = 0;
    for (; index < borrowed.size() &&
           (borrowed[index].data() != memory.data() || borrowed[index].size() != memory.size());
         ++index) {
        first += borrowed[index].size();
    }
    if (index == borrowed.size()) borrowed.push_back(memory);
    return static_cast<std::uint32_t>(first);
}

void DrawContents::fill_previous() {
    for (const DrawObject& object : std::span(objects).subspan(previous.size())) {
        previous.push_back({object.transform, object.first_matrix, object.first_morph});
    }
}

std::uint32_t DrawContents::find_bucket(std::uint32_t& head, const DrawBatch& kind, const ModelPtr& model,
                                        const TexturePtr& texture) {
    for (std::uint32_t index = head; index != no_index; index = buckets_[index].next) {
        const DrawBatch& batch = buckets_[index].batch;
        if (batch.texture == texture && batch.blended == kind.blended && batch.mirrored == kind.mirrored &&
            batch.in_view == kind.in_view && batch.casts_shadow == kind.casts_shadow) {
            return index;
        }
    }
    buckets_.push_back({kind, head});
    buckets_.back().batch.model = model;
    buckets_.back().batch.texture = texture;
    return head = size_of(buckets_) - 1;
}

/// Fills `slots_`, which stays empty for the model's own materials.
void DrawContents::find_own_materials(const ListedModel& listed, const Looks& looks) {
    slots_.clear();
    const std::span<const Material> sources = listed.model->materials();
    for (std::uint32_t slot = 0; (looks.crowd != nullptr || looks.piece != nullptr) && slot < sources.size(); ++slot) {
        Surface surface =
            looks.crowd != nullptr ? looks.crowd->surface(looks.index, slot) : looks.piece->surfaces[slot];
        const DrawMaterial values = draw_material(sources[slot], surface);
        std::uint32_t material = listed.first_material + slot;
        if (values != materials[material]) {
            material = size_of(materials);
            materials.push_back(values);
        }
        slots_.push_back({material, std::move(surface.texture)});
    }
}

/// Calls `add(entry, blended)` for each part of the last object that can show.
template <class Add>
void DrawContents::for_each_part(std::uint32_t model, const Placement& placement, const Looks& looks, const Add& add) {
    const ListedModel& listed = models_[model];
    find_own_materials(listed, looks);
    const std::span<const Mesh> meshes = listed.model->meshes();
    const std::span<const Material> sources = listed.model->materials();
    std::uint32_t first_head = listed.first_head + placement.size_class;
    for (std::uint32_t index = 0; index < meshes.size(); first_head += size_of(meshes[index++].parts) * size_classes) {
        const Mesh& mesh = meshes[index];
        if (mesh.entries.empty() || !looks.shows(mesh, index)) continue;
        const bool flipped = looks.palette != nullptr && inlined::determinant(looks.palette[mesh.entries[0]]) < 0;
        DrawBatch kind{.mesh = index,
                       .mirrored = placement.mirrored != flipped,
                       .in_view = placement.in_view,
                       .screen_size = ViewCulling::screen_size(placement.size_class)};
        for (; kind.part < mesh.parts.size(); ++kind.part) {
            const std::uint32_t slot = mesh.parts[kind.part].material;
            const std::uint32_t material = slots_.empty() ? listed.first_material + slot : slots_[slot].material;
            const float alpha = materials[material].diffuse.a * objects.back().tint.a;
            kind.blended = alpha < 1 || sources[slot].alpha_mode == AlphaMode::blend;
            kind.casts_shadow = placement.casts_shadow && alpha >= 0.5f;
            if (!(alpha > 0) || !(kind.in_view || kind.casts_shadow)) continue;
            add(Entry{find_bucket(heads_[first_head + kind.part * size_classes], kind, listed.model,
                                  slots_.empty() ? sources[slot].texture : slots_[slot].texture),
                      {size_of(objects) - 1, material}},
                kind.blended);
        }
    }
}

void DrawContents::list_parts(std::uint32_t model, const Placement& placement, const Looks& looks) {
    for_each_part(model, placement, looks, [&](const Entry& entry, bool blended) {
        if (!blended) return solid_.push_back(entry);
        const Bounds& bounds = objects.back().bounds;
        blended_.push_back({view.depth(lerp(bounds.min, bounds.max, 0.5f)), size_of(blended_), entry});
    });
}

std::uint32_t DrawContents::make_kit(std::uint32_t model, const Placement& placement) {
    Kit& kit = kits_.emplace_back(Kit{size_of(kit_entries_)});
    for_each_part(model, placement, {}, [&](const Entry& entry, bool blended) {
        kit_entries_.push_back(entry);
        ++kit.entries;
        kit.blended |= blended;
    });
    return size_of(kits_) - 1;
}

/// Near ones go first, so that the depth test spares the pixels of what they hide.
void DrawContents::batch_solid() {
    const auto entries_of = [&](const Kit& kit) {
        return std::span(kit_entries_).subspan(kit.first_entry, kit.entries);
    };
    for (Bucket& bucket : buckets_) bucket.batch.instance_count = 0;
    for (const Entry& entry : solid_) ++buckets_[entry.bucket].batch.instance_count;
    std::uint32_t first = 0;
    for (Kit& kit : kits_) {
        for (const Entry& entry : entries_of(kit)) buckets_[entry.bucket].batch.instance_count += kit.objects;
        kit.end = std::exchange(first, first + kit.objects);
    }
    kit_objects_.resize(kitted_.size());
    for (const Kitted& each : kitted_) kit_objects_[kits_[each.kit].end++] = each.object;

    bucket_order_.clear();
    for (std::uint32_t index = 0; index < buckets_.size(); ++index) {
        if (buckets_[index].batch.instance_count > 0) bucket_order_.push_back(index);
    }
    std::ranges::sort(bucket_order_, {},
                      [&](std::uint32_t index) { return std::pair(-buckets_[index].batch.screen_size, index); });
    first = 0;
    for (const std::uint32_t index : bucket_order_) {
        Bucket& bucket = buckets_[index];
        bucket.kitted_end = bucket.batch.first_instance = first;
        bucket.placed = first += bucket.batch.instance_count;
        batches.push_back(bucket.batch);
    }
    instances.resize(first);
    for (const Kit& kit : kits_) {
        for (const Entry& entry : entries_of(kit)) {
            std::uint32_t& next = buckets_[entry.bucket].kitted_end;
            DrawInstance* out = instances.data() + std::exchange(next, next + kit.objects);
            for (std::uint32_t i = kit.end - kit.objects; i < kit.end; ++i)
                *out++ = {kit_objects_[i], entry.instance.material};
        }
    }
    // A bucket has one kit at most, so a merge from the back leaves each batch in the order of its objects.
    for (auto entry = solid_.rbegin(); entry != solid_.rend(); ++entry) {
        Bucket& bucket = buckets_[entry->bucket];
        while (bucket.kitted_end > bucket.batch.first_instance &&
               instances[bucket.kitted_end - 1].object > entry->instance.object) {
            instances[--bucket.placed] = instances[--bucket.kitted_end];
        }
        instances[--bucket.placed] = entry->instance;
    }
}

void DrawContents::batch_blended() {
    std::ranges::sort(blended_, {}, [](const BlendedEntry& each) { return std::pair(-each.depth, each.order); });
    std::uint32_t last_bucket = no_index;
    for (const BlendedEntry& each : blended_) {
        if (std::exchange(last_bucket, each.entry.bucket) != each.entry.bucket) {
            batches.push_back(buckets_[last_bucket].batch);
            batches.back().first_instance = size_of(instances);
        }
        ++batches.back().instance_count;
        instances.push_back(each.entry.instance);
    }
}

void DrawContents::finish() {
    if (!previous.empty()) fill_previous();
    if (const std::uint32_t further = size_of(palettes) - std::exchange(borrowed_from_, size_of(palettes));
        further != 0) {
        for (const std::uint32_t object : borrowers_) {
            objects[object].first_matrix += further;
            if (!previous.empty()) previous[object].first_matrix += further;
        }
    }
    batches.clear();
    batch_solid();
    batch_blended();
}

}  // namespace bunshin::detail
