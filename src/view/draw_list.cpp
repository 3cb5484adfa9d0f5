// Adding a part files it under a bucket, one for each kind of draw. `finish` then counts the solid ones into place and
// sorts only the blended ones.

#include "bunshin/draw_list.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "base/finite.h"
#include "base/text.h"
#include "bunshin/world.h"
#include "view/view_culling.h"

namespace bunshin {
namespace {

using detail::size_classes;

template <class T>
std::uint32_t size_of(const std::vector<T>& items) {
    return static_cast<std::uint32_t>(items.size());
}

struct ListedModel {
    ModelPtr model;
    std::uint32_t first_material = 0;
    std::uint32_t first_head = 0;  ///< `size_classes` heads for each part of each mesh.
};

struct Pose {
    std::uint32_t model = 0, first_matrix = 0, first_morph = 0;
    Bounds bounds{};
};

/// What the parts of one object have in common.
struct Placement {
    bool in_view = false, casts_shadow = false, mirrored = false;
    std::uint32_t size_class = 0;
    float depth = 0;
};

struct Bucket {
    DrawBatch batch;
    std::uint32_t next = no_index;  ///< Another for the same part and size.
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

/// An opaque or masked material ignores its own alpha, so only a change from it fades the surface.
DrawMaterial draw_material(const Material& material, const Surface& surface) {
    DrawMaterial values{surface.diffuse, surface.ambient, surface.specular, surface.emissive};
    if (material.alpha_mode != AlphaMode::blend && surface.diffuse.a == material.diffuse.a) values.diffuse.a = 1;
    return values;
}

Surface surface_of(const Material& material) {
    return {material.diffuse, material.ambient, material.specular, material.emissive, material.texture};
}

}  // namespace

struct DrawList::State {
    Camera camera;
    detail::ViewCulling view{camera, {}};
    std::uint32_t frame = 1;

    std::vector<DrawBatch> batches;
    std::vector<DrawInstance> instances;
    std::vector<DrawObject> objects;
    std::vector<DrawMaterial> materials;
    std::vector<Mat3x4> palettes;
    std::vector<float> morph_weights;
    std::vector<SpriteBatch> sprite_batches;
    std::vector<Sprite> sprites;

    std::vector<ListedModel> models;
    std::vector<Pose> poses;
    std::vector<std::uint32_t> heads, bucket_order;
    std::vector<Bucket> buckets;
    std::vector<Entry> solid;
    std::vector<BlendedEntry> blended;
    std::vector<MaterialSlot> slots;

    std::uint32_t list_model(const ModelPtr& model) {
        for (std::uint32_t index = size_of(models); index-- > 0;) {
            if (models[index].model == model) return index;
        }
        models.push_back({model, size_of(materials), size_of(heads)});
        for (const Material& material : model->materials()) {
            materials.push_back(draw_material(material, surface_of(material)));
        }
        for (const Mesh& mesh : model->meshes())
            heads.resize(heads.size() + mesh.parts.size() * size_classes, no_index);
        return size_of(models) - 1;
    }

    Pose store_pose(std::uint32_t model, std::span<const Mat3x4> palette, std::span<const float> weights,
                    const Bounds& bounds) {
        const Pose pose{model, size_of(palettes), size_of(morph_weights), bounds};
        const Model& source = *models[model].model;
        palettes.insert(palettes.end(), palette.begin(), palette.begin() + source.palette_size());
        for (std::size_t morph = 0; morph < source.morphs().size(); ++morph) {
            morph_weights.push_back(weights.empty() ? source.morphs()[morph].rest_weight : weights[morph]);
        }
        return pose;
    }

    /// Nothing if neither the object nor its shadow can show.
    std::optional<Placement> place(const Mat3x4& transform, const Bounds& bounds, const DrawOptions& options) const {
        const bool in_view = view.sees(bounds), casts = options.casts_shadow && view.has_shadows();
        if (!(in_view || (casts && view.sees_shadow(bounds))) || !detail::is_finite(bounds)) return std::nullopt;
        return Placement{in_view, casts, determinant(transform) < 0, view.size_class(bounds),
                         view.depth(lerp(bounds.min, bounds.max, 0.5f))};
    }

    std::uint32_t find_bucket(std::uint32_t& head, const DrawBatch& kind, const ModelPtr& model,
                              const TexturePtr& texture) {
        for (std::uint32_t index = head; index != no_index; index = buckets[index].next) {
            const DrawBatch& batch = buckets[index].batch;
            if (batch.texture == texture && batch.blended == kind.blended && batch.mirrored == kind.mirrored &&
                batch.in_view == kind.in_view && batch.casts_shadow == kind.casts_shadow) {
                return index;
            }
        }
        buckets.push_back({kind, head});
        buckets.back().batch.model = model;
        buckets.back().batch.texture = texture;
        return head = size_of(buckets) - 1;
    }

    /// `own` is empty for the model's materials. `shows(mesh)` says which meshes to list.
    template <class Shows>
    void add_object(const Pose& pose, const DrawObject& object, const Placement& placement,
                    std::span<const MaterialSlot> own, const Shows& shows) {
        objects.push_back(object);
        const ListedModel& listed = models[pose.model];
        const std::span<const Mesh> meshes = listed.model->meshes();
        const std::span<const Material> sources = listed.model->materials();
        std::uint32_t first_head = listed.first_head + placement.size_class;
        for (std::uint32_t index = 0; index < meshes.size();
             first_head += size_of(meshes[index++].parts) * size_classes) {
            const Mesh& mesh = meshes[index];
            if (mesh.entries.empty() || !shows(index)) continue;
            DrawBatch kind{
                .mesh = index,
                .mirrored = placement.mirrored != (determinant(palettes[pose.first_matrix + mesh.entries[0]]) < 0),
                .in_view = placement.in_view,
                .screen_size = detail::ViewCulling::screen_size(placement.size_class)};
            for (; kind.part < mesh.parts.size(); ++kind.part) {
                const std::uint32_t slot = mesh.parts[kind.part].material;
                const std::uint32_t material = own.empty() ? listed.first_material + slot : own[slot].material;
                const float alpha = materials[material].diffuse.a * object.tint.a;
                kind.blended = alpha < 1 || sources[slot].alpha_mode == AlphaMode::blend;
                kind.casts_shadow = placement.casts_shadow && alpha >= 0.5f;
                if (!(alpha > 0) || !(kind.in_view || kind.casts_shadow)) continue;
                const Entry entry{find_bucket(heads[first_head + kind.part * size_classes], kind, listed.model,
                                              own.empty() ? sources[slot].texture : own[slot].texture),
                                  {size_of(objects) - 1, material}};
                if (kind.blended) {
                    blended.push_back({placement.depth, size_of(blended), entry});
                } else {
                    solid.push_back(entry);
                }
            }
        }
    }

    void add_clone(const Crowd& crowd, std::size_t index, std::uint32_t listed, const DrawOptions& options) {
        const Model& model = *crowd.model();
        const auto palette = crowd.palettes().subspan(index * model.palette_stride(), model.palette_size());
        const auto weights = crowd.morph_weights().subspan(index * model.morphs().size(), model.morphs().size());
        const Mat3x4 transform = crowd.matrix(index);
        const Bounds bounds = transform_bounds(transform, model.bounds(palette, weights));
        const std::optional<Placement> placement = place(transform, bounds, options);
        if (!placement) return;

        slots.clear();
        const bool customised = crowd.customised(index);
        for (std::uint32_t slot = 0; customised && slot < model.materials().size(); ++slot) {
            Surface surface = crowd.surface(index, slot);
            const DrawMaterial values = draw_material(model.materials()[slot], surface);
            std::uint32_t material = models[listed].first_material + slot;
            if (values != materials[material]) {
                material = size_of(materials);
                materials.push_back(values);
            }
            slots.push_back({material, std::move(surface.texture)});
        }
        const Pose pose = store_pose(listed, palette, weights, bounds);
        add_object(pose, {transform, {}, bounds, pose.first_matrix, pose.first_morph}, *placement, slots,
                   [&](std::uint32_t mesh) {
                       return customised ? crowd.mesh_visible(index, mesh) : model.meshes()[mesh].visible;
                   });
    }

    /// Near ones go first, so that the depth test spares the pixels of what they hide.
    void batch_solid() {
        bucket_order.clear();
        for (Bucket& bucket : buckets) bucket.batch.instance_count = 0;
        for (const Entry& entry : solid) {
            if (buckets[entry.bucket].batch.instance_count++ == 0) bucket_order.push_back(entry.bucket);
        }
        std::ranges::sort(bucket_order, {},
                          [&](std::uint32_t index) { return std::pair(-buckets[index].batch.screen_size, index); });
        std::uint32_t first = 0;
        for (const std::uint32_t index : bucket_order) {
            DrawBatch& batch = buckets[index].batch;
            batch.first_instance = first;
            first += batch.instance_count;
            batches.push_back(batch);
        }
        instances.resize(solid.size());
        for (const Entry& entry : solid) instances[buckets[entry.bucket].batch.first_instance++] = entry.instance;
    }

    void batch_blended() {
        std::ranges::sort(blended, {}, [](const BlendedEntry& each) { return std::pair(-each.depth, each.order); });
        std::uint32_t last_bucket = no_index;
        for (const BlendedEntry& each : blended) {
            if (std::exchange(last_bucket, each.entry.bucket) != each.entry.bucket) {
                batches.push_back(buckets[last_bucket].batch);
                batches.back().first_instance = size_of(instances);
            }
            ++batches.back().instance_count;
            instances.push_back(each.entry.instance);
        }
    }
};

DrawList::DrawList() : state_(std::make_unique<State>()) {}
DrawList::~DrawList() = default;
DrawList::DrawList(DrawList&& other) noexcept = default;
DrawList& DrawList::operator=(DrawList&& other) noexcept = default;

void DrawList::begin(const Camera& camera, const ShadowCulling& shadows) {
    State& state = *state_;
    state.camera = camera;
    state.view = {camera, shadows};
    ++state.frame;
    const auto clear = [](auto&... each) { (each.clear(), ...); };
    clear(state.batches, state.instances, state.objects, state.materials, state.palettes, state.morph_weights,
          state.sprite_batches, state.sprites, state.models, state.poses, state.heads, state.buckets, state.solid,
          state.blended, state.slots);
}

Status DrawList::add(const World& world, const DrawOptions& options) {
    bool any_posed = false;
    for (const Crowd& crowd : world.crowds()) {
        if (crowd.clones().empty()) continue;
        const std::uint32_t listed = state_->list_model(crowd.model());
        for (std::size_t index = 0; index < crowd.clones().size(); ++index) {
            if (!crowd.posed(index)) continue;
            any_posed = true;
            state_->add_clone(crowd, index, listed, options);
        }
    }
    if (any_posed || world.size() == 0) return {};
    return Error{ErrorCode::invalid_argument, "no clone has been posed: call World::pose before drawing"};
}

Result<PoseId> DrawList::add_pose(const ModelPtr& model, std::span<const Mat3x4> palette,
                                  std::span<const float> morph_weights) {
    if (!model) return Error{ErrorCode::invalid_argument, "a pose needs a model"};
    if (palette.size() < model->palette_size() ||
        (!morph_weights.empty() && morph_weights.size() != model->morphs().size())) {
        return Error{ErrorCode::invalid_argument,
                     detail::concat("a pose of ", detail::quote(model->name()), " needs ", model->palette_size(),
                                    " matrices and ", model->morphs().size(), " morph weights, not ", palette.size(),
                                    " and ", morph_weights.size())};
    }
    State& state = *state_;
    state.poses.push_back(
        state.store_pose(state.list_model(model), palette, morph_weights, model->bounds(palette, morph_weights)));
    return PoseId{size_of(state.poses) - 1, state.frame};
}

Status DrawList::add(PoseId pose, const Mat3x4& transform, Color tint, const DrawOptions& options) {
    State& state = *state_;
    if (pose.frame != state.frame || pose.index >= state.poses.size()) {
        return Error{ErrorCode::stale_id, "the pose was not added since the draw list was last begun"};
    }
    const Pose& stored = state.poses[pose.index];
    const Bounds bounds = transform_bounds(transform, stored.bounds);
    if (const std::optional<Placement> placement = state.place(transform, bounds, options)) {
        const std::span<const Mesh> meshes = state.models[stored.model].model->meshes();
        state.add_object(stored, {transform, tint, bounds, stored.first_matrix, stored.first_morph}, *placement, {},
                         [&](std::uint32_t mesh) { return meshes[mesh].visible; });
    }
    return {};
}

void DrawList::add(std::span<const Sprite> sprites, const SpriteStyle& style) {
    State& state = *state_;
    const std::uint32_t first = size_of(state.sprites);
    for (const Sprite& sprite : sprites) {
        const float reach = 1.5f * std::abs(sprite.radius) + (sprite.streak == Vec3{} ? 0 : length(sprite.streak));
        if (state.view.sees(sprite.position, reach) && detail::is_finite(sprite)) state.sprites.push_back(sprite);
    }
    if (size_of(state.sprites) == first) return;
    std::vector<SpriteBatch>& batches = state.sprite_batches;
    if (batches.empty() || batches.back().style != style) batches.push_back({style, first, 0});
    batches.back().sprite_count += size_of(state.sprites) - first;
}

void DrawList::finish() {
    State& state = *state_;
    state.batches.clear();
    state.batch_solid();
    state.batch_blended();
    for (const SpriteBatch& batch : state.sprite_batches) {
        if (batch.style.blend != SpriteBlend::alpha) continue;
        std::ranges::sort(std::span(state.sprites).subspan(batch.first_sprite, batch.sprite_count), {},
                          [&](const Sprite& sprite) { return -state.view.depth(sprite.position); });
    }
}

const Camera& DrawList::camera() const { return state_->camera; }
std::span<const DrawBatch> DrawList::batches() const { return state_->batches; }
std::span<const DrawInstance> DrawList::instances() const { return state_->instances; }
std::span<const DrawObject> DrawList::objects() const { return state_->objects; }
std::span<const DrawMaterial> DrawList::materials() const { return state_->materials; }
std::span<const Mat3x4> DrawList::palettes() const { return state_->palettes; }
std::span<const float> DrawList::morph_weights() const { return state_->morph_weights; }
std::span<const SpriteBatch> DrawList::sprite_batches() const { return state_->sprite_batches; }
std::span<const Sprite> DrawList::sprites() const { return state_->sprites; }

}  // namespace bunshin
