#include "bake/meshes.h"

#include <algorithm>
#include <array>
#include <bit>

#include "bake/shading.h"
#include "base/model_parts.h"
#include "scene/visibility.h"

namespace bunshin::bake {
namespace {

using detail::concat;
using detail::quote;
using scene::narrow;
using scene::widen;

/// Zeroes the floats of a value that are not finite, and returns whether there were any.
template <class T>
bool repair(T& value) {
    constexpr std::size_t bytes = sizeof(T);
    auto numbers = std::bit_cast<std::array<float, bytes / sizeof(float)>>(value);
    bool repaired = false;
    for (float& number : numbers) {
        if (std::abs(number) < 1e18f) continue;
        number = 0;
        repaired = true;
    }
    if (repaired) value = std::bit_cast<T>(numbers);
    return repaired;
}

Material make_material(Job& job, const scene::Surface& surface) {
    const auto texture = [&](std::uint32_t image) {
        return image == no_index ? nullptr : job.scene.images[image].texture;
    };
    Material material = surface.material;
    bool repaired = false;
    for (std::size_t slot = 0; slot < texture_slots; ++slot) {
        material.*detail::material_textures[slot] = texture(surface.*scene::surface_images[slot]);
        if (material.samplings[slot]) repaired |= repair(material.samplings[slot]->transform);
    }
    for (Color* color : {&material.diffuse, &material.ambient, &material.specular, &material.emissive}) {
        repaired |= repair(*color);
    }
    for (float* number : {&material.shininess, &material.alpha_cutoff, &material.metallic, &material.occlusion_strength,
                          &material.normal_scale, &material.emissive_strength}) {
        repaired |= repair(*number);
    }
    if (material.roughness) repaired |= repair(*material.roughness);
    if (repaired) job.warnings.add(concat("material ", quote(material.name), ": numbers that are not finite became 0"));
    return material;
}

/// A change of space for the vectors of a surface.
class Space {
public:
    explicit Space(const Matrix& matrix) : axes_(matrix), mirrors_(glm::determinant(axes_) < 0) {
        normal_axes_ = {glm::cross(axes_[1], axes_[2]), glm::cross(axes_[2], axes_[0]), glm::cross(axes_[0], axes_[1])};
        if (mirrors_) normal_axes_ = -normal_axes_;
    }
    bool mirrors() const { return mirrors_; }
    Vector along(Vec3 vector) const { return axes_ * widen(vector); }
    Vector across(Vec3 normal) const { return normal_axes_ * widen(normal); }

private:
    glm::dmat3 axes_, normal_axes_{1};
    bool mirrors_;
};

Vec3 direction_of(Vec4 tangent) { return {tangent.x, tangent.y, tangent.z}; }

/// The factor that gives a vector unit length, or 0 if it has none.
double unit_factor(const Vector& vector) {
    const double square = glm::dot(vector, vector);
    return square > 0 ? 1 / std::sqrt(square) : 0;
}

class MeshMaker {
public:
    MeshMaker(const Skin& skin, const MeshBinding& binding)
        : skin_(skin), geometry_(*skin.geometry), binding_(binding), space_(binding.to_mesh) {}

    /// Without materials, and without tangents unless the geometry has them.
    Mesh make() {
        mesh_ = {.name = skin_.instance->name, .joint = skin_.instance->node, .visible = skin_.instance->visible};
        sort_vertices();
        copy_triangles();
        copy_influences();
        mesh_.positions = in_order(geometry_.positions);
        for (Vec3& position : mesh_.positions)
            position = narrow(scene::transform_point(binding_.to_mesh, widen(position)));
        for (const std::vector<Vec2>& uvs : geometry_.uv_sets) mesh_.uv_sets.push_back(in_order(uvs));
        mesh_.colors = in_order(geometry_.colors);
        for (const VertexAttribute& attribute : geometry_.attributes) copy_attribute(attribute);
        if (skin_.dual_quaternion()) mesh_.dual_quaternion = in_order(geometry_.dual_quaternion);
        for (float& share : mesh_.dual_quaternion) share = std::clamp(share, 0.0f, 1.0f);
        mesh_.normals = in_order(geometry_.normals);
        mesh_.tangents = in_order(geometry_.tangents);
        for (const MorphTarget& target : geometry_.morph_targets) copy_morph_target(target);
        move_normals();
        move_tangents();
        return std::move(mesh_);
    }

    bool repaired() const { return repaired_; }

private:
    /// By their lowest four entries, so that vertices with the same entries stand together.
    void sort_vertices() {
        order_ = skin_.weights->vertices;
        if (!skin_.instance->skin.empty()) {
            std::vector<std::pair<std::uint64_t, std::uint32_t>> keys;
            keys.reserve(order_.size());
            for (const std::uint32_t vertex : order_) keys.emplace_back(entry_set(vertex), vertex);
            std::stable_sort(keys.begin(), keys.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
            for (std::size_t place = 0; place < keys.size(); ++place) order_[place] = keys[place].second;
        }
        places_.assign(geometry_.positions.size(), no_index);
        for (std::uint32_t place = 0; place < order_.size(); ++place) places_[order_[place]] = place;
    }

    std::uint64_t entry_set(std::uint32_t vertex) const {
        std::array<std::uint32_t, 4> lowest = {0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF};
        for (const Influence& influence : skin_.weights->of(vertex)) {
            std::uint32_t entry = binding_.entries[influence.slot];
            for (std::uint32_t& kept : lowest) {
                if (entry < kept) std::swap(entry, kept);
            }
        }
        std::uint64_t key = 0;
        for (const std::uint32_t entry : lowest) key = key << 16 | entry;
        return key;
    }

    template <class T>
    std::vector<T> in_order(const std::vector<T>& values) {
        if (values.empty()) return {};
        std::vector<T> out(order_.size());
        for (std::size_t place = 0; place < out.size(); ++place) {
            out[place] = values[order_[place]];
            repaired_ |= repair(out[place]);
        }
        return out;
    }

    void copy_attribute(const VertexAttribute& source) {
        VertexAttribute& out = mesh_.attributes.emplace_back(VertexAttribute{source.name, source.width});
        out.values.reserve(order_.size() * source.width);
        for (const std::size_t vertex : order_) {
            for (std::size_t part = 0; part < source.width; ++part) {
                const float value = source.values[vertex * source.width + part];
                repaired_ |= !std::isfinite(value);
                out.values.push_back(std::isfinite(value) ? value : 0);
            }
        }
    }

    void copy_triangles() {
        mesh_.indices = geometry_.indices;
        for (std::uint32_t& index : mesh_.indices) index = places_[index];
        for (std::size_t first = 0; first < mesh_.indices.size() && space_.mirrors(); first += 3) {
            std::swap(mesh_.indices[first + 1], mesh_.indices[first + 2]);
        }
        mesh_.parts = geometry_.parts;
    }

    void copy_influences() {
        std::vector<std::uint32_t> used = binding_.entries;
        std::erase(used, no_index);
        std::sort(used.begin(), used.end());
        const bool slots_share = std::adjacent_find(used.begin(), used.end()) != used.end();
        std::vector<Influence> own;
        const auto influences_of = [&](std::uint32_t vertex) -> const std::vector<Influence>& {
            own.clear();
            for (const Influence& each : skin_.weights->of(vertex))
                own.push_back({binding_.entries[each.slot], each.weight});
            if (slots_share) tidy(own);
            return own;
        };
        std::size_t width = 1;
        for (const std::uint32_t vertex : order_) {
            if (skin_.weights->of(vertex).size() > width) width = std::max(width, influences_of(vertex).size());
        }
        mesh_.influences = static_cast<std::uint32_t>(width);
        mesh_.entries.resize(order_.size() * width);
        mesh_.weights.resize(order_.size() * width);
        for (std::size_t place = 0; place < order_.size(); ++place) {
            const std::vector<Influence>& influences = influences_of(order_[place]);
            for (std::size_t i = 0; i < width; ++i) {
                const Influence each = i < influences.size() ? influences[i] : Influence{influences[0].slot, 0};
                mesh_.entries[place * width + i] = static_cast<std::uint16_t>(each.slot);
                mesh_.weights[place * width + i] = each.weight;
            }
        }
    }

    /// Offsets to normals and tangents are scaled as the vectors that they add to will be, so this comes before those.
    void copy_morph_target(const MorphTarget& source) {
        MorphTarget target{.morph = skin_.instance->morphs[source.morph], .ramp = source.ramp};
        const auto sound = [&](Vec3 offset) {
            repaired_ |= repair(offset);
            return offset;
        };
        for (std::size_t i = 0; i < source.vertices.size(); ++i) {
            const std::uint32_t place = places_[source.vertices[i]];
            if (place == no_index) continue;
            target.vertices.push_back(place);
            target.positions.push_back(narrow(space_.along(source.positions[i])));
            if (!source.normals.empty() && !mesh_.normals.empty()) {
                const double factor = unit_factor(space_.across(mesh_.normals[place]));
                target.normals.push_back(narrow(space_.across(sound(source.normals[i])) * factor));
            }
            if (!source.tangents.empty() && !mesh_.tangents.empty()) {
                const double factor = unit_factor(space_.along(direction_of(mesh_.tangents[place])));
                target.tangents.push_back(narrow(space_.along(sound(source.tangents[i])) * factor));
            }
        }
        mesh_.morph_targets.push_back(std::move(target));
    }

    void move_normals() {
        mesh_.normals.resize(order_.size());
        std::vector<Vec3> smooth;
        for (std::size_t place = 0; place < order_.size(); ++place) {
            const Vector normal = space_.across(mesh_.normals[place]);
            const double factor = unit_factor(normal);
            if (factor == 0 && smooth.empty()) smooth = smooth_normals(mesh_);
            mesh_.normals[place] = factor == 0 ? smooth[place] : narrow(normal * factor);
        }
    }

    void move_tangents() {
        for (Vec4& tangent : mesh_.tangents) {
            const Vector along = space_.along(direction_of(tangent));
            const Vec3 unit = narrow(along * unit_factor(along));
            tangent = {unit.x, unit.y, unit.z, (tangent.w < 0) != space_.mirrors() ? -1.0f : 1.0f};
        }
    }

    const Skin& skin_;
    const scene::Geometry& geometry_;
    const MeshBinding& binding_;
    Space space_;
    std::vector<std::uint32_t> order_;   ///< For each vertex of the mesh, the geometry's.
    std::vector<std::uint32_t> places_;  ///< The reverse.
    Mesh mesh_;
    bool repaired_ = false;
};

/// Parts that have no material share a plain one, which comes after the scene's.
void assign_materials(const scene::Scene& scene, const scene::Instance& instance, Mesh& mesh,
                      std::vector<Material>& materials) {
    for (MeshPart& part : mesh.parts) {
        part.material = part.material < instance.surfaces.size() ? instance.surfaces[part.material] : no_index;
        if (part.material == no_index) {
            part.material = static_cast<std::uint32_t>(scene.surfaces.size());
            if (materials.size() == part.material) materials.push_back({.name = "default"});
        }
        const Material& material = materials[part.material];
        const TextureSampling sampling = material.sampling(TextureSlot::normal);
        if (material.normal_texture && mesh.tangents.empty() && sampling.uv_set < mesh.uv_sets.size()) {
            std::vector<Vec2> uvs = mesh.uv_sets[sampling.uv_set];
            for (Vec2& uv : uvs) repair(uv = detail::transform_uv(sampling.transform, uv));
            mesh.tangents = make_tangents(mesh, uvs);
        }
    }
}

}  // namespace

void make_meshes(Job& job, std::span<const Skin> skins, const Palette& palette, detail::ModelData& model) {
    for (const scene::Surface& surface : job.scene.surfaces) model.materials.push_back(make_material(job, surface));
    for (std::size_t index = 0; index < skins.size(); ++index) {
        MeshMaker maker(skins[index], palette.bindings[index]);
        Mesh& mesh = model.meshes.emplace_back(maker.make());
        assign_materials(job.scene, *skins[index].instance, mesh, model.materials);
        mesh.visibility_morphs = scene::visibility_morphs_of(job.scene, *skins[index].instance);
        job.claim(static_cast<double>(mesh.visibility_morphs.size() * sizeof(std::uint32_t)), "mesh", mesh.name);
        mesh.extras = skins[index].instance->extras;
        if (maker.repaired()) {
            job.warnings.add(
                concat("mesh ", quote(mesh.name),
                       ": normals, tangents, texture coordinates or colours that are not finite became 0"));
        }
    }
}

}  // namespace bunshin::bake
