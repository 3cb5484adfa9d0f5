#pragma once

#include "control/checks.h"
#include "world/clone_view.h"

namespace bunshin::detail {

inline Surface surface_of(const Material& material) {
    return {material.diffuse, material.ambient, material.specular, material.emissive, material.texture};
}

void check_override(Checks& checks, const MaterialOverride& changes);

/// For a Surface or an OwnMaterial.
template <class Colors>
void override_colors(Colors& own, const MaterialOverride& changes) {
    own.diffuse = changes.diffuse.value_or(own.diffuse);
    own.diffuse.a = changes.alpha.value_or(own.diffuse.a);
    own.ambient = changes.ambient.value_or(own.ambient);
    own.specular = changes.specular.value_or(own.specular);
    own.emissive = changes.emissive.value_or(own.emissive);
}

/// For an OwnMaterial that goes.
void release_texture(State& state, Link texture);
/// For a clone that still shares its original's list.
void copy_materials(const Clone& clone);
/// One material, or with `no_index` all.
void drop_materials(const Clone& clone, std::uint32_t material = no_index);

}  // namespace bunshin::detail
