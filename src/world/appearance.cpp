// World: morph weights, hidden meshes and a clone's own materials.

#include "world/appearance.h"

#include <algorithm>

#include "base/model_parts.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

bool is_shared_texture(Link texture) { return texture != 0 && texture != no_index; }

Link hold_texture(State& state, const TexturePtr& texture) {
    if (!texture) return 0;
    auto place = std::find(state.textures.begin(), state.textures.end(), texture);
    if (place == state.textures.end()) place = std::find(state.textures.begin(), state.textures.end(), nullptr);
    if (place == state.textures.end()) place = state.textures.emplace(place);
    *place = texture;
    const auto index = static_cast<Link>(place - state.textures.begin());
    state.texture_users.resize(state.textures.size());
    ++state.texture_users[index];
    return index + 1;
}

template <bool Writable>
auto* own_material(const CloneRecords<Writable>& clone, std::uint32_t material) {
    return clone.state->materials.find(clone.details().materials,
                                       [&](const OwnMaterial& own) { return own.material == material; });
}

Surface surface_of(const CloneView& clone, std::uint32_t material) {
    const Material& shared = clone.model().materials[material];
    const OwnMaterial* own = own_material(clone, material);
    if (own == nullptr) return detail::surface_of(shared);
    Surface surface{own->diffuse, own->ambient, own->specular, own->emissive, nullptr};
    if (own->texture != 0) {
        surface.texture = own->texture == no_index ? shared.texture : clone.state->textures[own->texture - 1];
    }
    return surface;
}

auto is_setting(Setting::Kind kind, std::uint32_t index) {
    return [=](const Setting& setting) { return setting.kind == kind && setting.index == index; };
}

void put_setting(const Clone& clone, Setting::Kind kind, std::uint32_t index, float value) {
    Setting* setting = clone.state->settings.find(clone.details().settings, is_setting(kind, index));
    if (setting == nullptr) setting = &clone.state->settings.append(clone.details().settings, {kind, index});
    setting->value = value;
}

void drop_setting(const Clone& clone, Setting::Kind kind, std::uint32_t index) {
    clone.state->settings.erase_if(clone.details().settings, is_setting(kind, index));
}

bool shows_mesh(const CloneView& clone, std::uint32_t mesh) {
    const Setting* own = clone.state->settings.find(clone.details().settings, is_setting(Setting::mesh_visible, mesh));
    return own != nullptr ? own->value != 0 : shown_by_default(clone.model().meshes[mesh]);
}

}  // namespace

void detail::check_override(Checks& checks, const MaterialOverride& changes) {
    for (const std::optional<Color>& color : {changes.diffuse, changes.ambient, changes.specular, changes.emissive}) {
        if (!color) continue;
        for (const float part : {color->r, color->g, color->b, color->a}) checks.number("colour", part);
    }
    checks.number("alpha", changes.alpha.value_or(1), 0, 1);
    const Texture* texture = changes.texture ? changes.texture->get() : nullptr;
    if (texture != nullptr && (texture->pixels.empty() || texture->pixels.size() % 4 != 0 ||
                               texture->pixels.size() / 4 != std::size_t{texture->width} * texture->height)) {
        checks.fail("the texture does not have four bytes for each of its width times height pixels");
    }
}

void detail::release_texture(State& state, Link texture) {
    if (is_shared_texture(texture) && --state.texture_users[texture - 1] == 0) state.textures[texture - 1].reset();
}

void detail::copy_materials(const Clone& clone) {
    State& state = *clone.state;
    clone.details().materials = state.materials.copy(clone.details().materials);
    for (const OwnMaterial& own : state.materials.list(clone.details().materials)) {
        if (is_shared_texture(own.texture)) ++state.texture_users[own.texture - 1];
    }
}

void detail::drop_materials(const Clone& clone, std::uint32_t material) {
    clone.state->materials.erase_if(clone.details().materials, [&](const OwnMaterial& own) {
        if (material != no_index && own.material != material) return false;
        release_texture(*clone.state, own.texture);
        return true;
    });
}

Status World::set_morph(CloneId clone, Ref morph, float weight) {
    Call call(*data_, clone);
    const std::uint32_t index = call.morph(morph);
    call.number("weight", weight);
    if (call.failed()) return call.error();
    put_setting(call.clone, Setting::morph_weight, index, weight);
    return {};
}

Status World::release_morph(CloneId clone, Ref morph) {
    Call call(*data_, clone);
    const std::uint32_t index = call.morph(morph);
    if (call.failed()) return call.error();
    drop_setting(call.clone, Setting::morph_weight, index);
    return {};
}

Status World::set_mesh_visible(CloneId clone, Ref mesh, bool visible) {
    Call call(*data_, clone);
    const std::uint32_t index = call.mesh(mesh);
    if (call.failed()) return call.error();
    if (visible == shown_by_default(call.clone.model().meshes[index])) {
        drop_setting(call.clone, Setting::mesh_visible, index);
    } else {
        put_setting(call.clone, Setting::mesh_visible, index, visible ? 1 : 0);
    }
    return {};
}

Result<bool> World::mesh_visible(CloneId clone, Ref mesh) const {
    Call call(*data_, clone);
    const std::uint32_t index = call.mesh(mesh);
    if (call.failed()) return call.error();
    return shows_mesh(call.clone, index);
}

Status World::set_material(CloneId clone, Ref material, const MaterialOverride& changes) {
    Call call(*data_, clone);
    const std::uint32_t index = call.material(material);
    check_override(call, changes);
    if (call.failed()) return call.error();

    State& state = data_->state;
    if (changes.texture) {
        make_room(state.textures, 1);
        make_room(state.texture_users, 1);
    }
    OwnMaterial* own = own_material(call.clone, index);
    if (own == nullptr) {
        const Material& shared = call.clone.model().materials[index];
        own = &state.materials.append(call.clone.details().materials, {index, no_index, shared.diffuse, shared.ambient,
                                                                       shared.specular, shared.emissive});
    }
    override_colors(*own, changes);
    if (changes.texture) release_texture(state, std::exchange(own->texture, hold_texture(state, *changes.texture)));
    return {};
}

Status World::reset_material(CloneId clone, Ref material) {
    Call call(*data_, clone);
    const std::uint32_t index = call.material(material);
    if (call.failed()) return call.error();
    drop_materials(call.clone, index);
    return {};
}

Result<Surface> World::surface(CloneId clone, Ref material) const {
    Call call(*data_, clone);
    const std::uint32_t index = call.material(material);
    if (call.failed()) return call.error();
    return surface_of(call.clone, index);
}

bool Crowd::customised(std::size_t index) const {
    const State& state = world_->state;
    const Details& details = state.groups[group_].details[index];
    const auto of_mesh = [](const Setting& setting) { return setting.kind == Setting::mesh_visible; };
    return details.materials != 0 || model()->data().keys_visibility ||
           state.settings.find(details.settings, of_mesh) != nullptr;
}

Surface Crowd::surface(std::size_t index, std::uint32_t material) const {
    return surface_of(CloneView::in(world_->state, world_->state.groups[group_], index), material);
}

bool Crowd::mesh_visible(std::size_t index, std::uint32_t mesh) const {
    if (!shows_mesh(CloneView::in(world_->state, world_->state.groups[group_], index), mesh)) return false;
    const Mesh& own = model()->meshes()[mesh];
    if (own.visibility_morphs.empty()) return true;
    const Shown& shown = world_->shown[group_];
    if (!shown.has(index, Shown::posed)) return own.visible;
    return keyed_to_show(own, &shown.morph_weights[index * model()->morphs().size()]);
}

}  // namespace bunshin
