#include "bunshin/draw_list.h"

#include <algorithm>
#include <cmath>

#include "base/finite.h"
#include "base/text.h"
#include "view/draw_world.h"

namespace bunshin {

using detail::size_of;

struct DrawList::State : detail::DrawContents {
    Camera camera;
    std::uint32_t frame = 1;
    std::vector<detail::StoredPose> poses;
    std::vector<SpriteBatch> sprite_batches;
    std::vector<Sprite> sprites;
};

DrawList::DrawList() : state_(std::make_unique<State>()) {}
DrawList::~DrawList() = default;
DrawList::DrawList(DrawList&& other) noexcept = default;
DrawList& DrawList::operator=(DrawList&& other) noexcept = default;

void DrawList::begin(const Camera& camera, const ShadowCulling& shadows) {
    State& state = *state_;
    state.camera = camera;
    state.begin({camera, shadows});
    ++state.frame;
    state.poses.clear();
    state.sprite_batches.clear();
    state.sprites.clear();
}

Status DrawList::add(const World& world, const DrawOptions& options) { return add_world(*state_, world, options); }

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
    const std::uint32_t first_morph = size_of(state.morph_weights);
    for (std::size_t morph = 0; morph < model->morphs().size(); ++morph) {
        state.morph_weights.push_back(morph_weights.empty() ? model->morphs()[morph].rest_weight
                                                            : morph_weights[morph]);
    }
    state.poses.push_back({state.list_model(model), state.store(palette.first(model->palette_size())), first_morph,
                           model->bounds(palette, morph_weights)});
    return PoseId{size_of(state.poses) - 1, state.frame};
}

Status DrawList::add(PoseId pose, const Mat3x4& transform, Color tint, const DrawOptions& options) {
    State& state = *state_;
    if (pose.frame != state.frame || pose.index >= state.poses.size()) {
        return Error{ErrorCode::stale_id, "the pose was not added since the draw list was last begun"};
    }
    const detail::StoredPose& stored = state.poses[pose.index];
    const Bounds bounds = transform_bounds(transform, stored.bounds);
    if (const std::optional<detail::Placement> placement = state.place(transform, bounds, options)) {
        state.objects.push_back({transform, tint, bounds, stored.first_matrix, stored.first_morph});
        state.list_parts(stored.model, *placement,
                         {.palette = &state.palettes[stored.first_matrix],
                          .morph_weights = state.morph_weights.data() + stored.first_morph});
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
    state.finish();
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
std::span<const std::span<const Mat3x4>> DrawList::borrowed_palettes() const { return state_->borrowed; }
std::span<const DrawPrevious> DrawList::previous() const { return state_->previous; }
std::span<const float> DrawList::morph_weights() const { return state_->morph_weights; }
std::span<const SpriteBatch> DrawList::sprite_batches() const { return state_->sprite_batches; }
std::span<const Sprite> DrawList::sprites() const { return state_->sprites; }

}  // namespace bunshin
