#include "formats/gltf/write/vertices.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace bunshin::gltf {
namespace {

using detail::concat;
using scene::Geometry;

float finite(float number) { return std::isfinite(number) ? number : 0; }

void append(std::vector<float>& out, Vec3 v) { out.insert(out.end(), {finite(v.x), finite(v.y), finite(v.z)}); }

Vec3 unit(Vec3 v, Vec3 fallback) {
    const double length = glm::length(scene::widen(v));
    return length > 0 && std::isfinite(length) ? scene::narrow(scene::widen(v) / length) : fallback;
}

void write_shape(const Geometry& geometry, Binary& binary, Attributes& attributes) {
    std::vector<float> positions, normals, tangents;
    for (const Vec3 position : geometry.positions) append(positions, position);
    for (const Vec3 normal : geometry.normals) append(normals, unit(normal, {0, 1, 0}));
    for (const Vec4 tangent : geometry.tangents) {
        append(tangents, unit({tangent.x, tangent.y, tangent.z}, {1, 0, 0}));
        tangents.push_back(tangent.w < 0 ? -1 : 1);
    }
    attributes["POSITION"] = binary.add_floats(positions, 3, Usage::vertices, true);
    if (!normals.empty()) attributes["NORMAL"] = binary.add_floats(normals, 3, Usage::vertices);
    if (!tangents.empty()) attributes["TANGENT"] = binary.add_floats(tangents, 4, Usage::vertices);
}

void write_uvs(const Geometry& geometry, std::size_t uv_sets, Binary& binary, Attributes& attributes) {
    for (std::size_t set = 0; set < uv_sets; ++set) {
        // A renderer takes the first set in place of one that a mesh lacks.
        std::vector<float> uvs;
        if (!geometry.uv_sets.empty()) {
            for (const Vec2 uv : geometry.uv_sets[set < geometry.uv_sets.size() ? set : 0])
                uvs.insert(uvs.end(), {finite(uv.x), finite(uv.y)});
        }
        uvs.resize(2 * geometry.positions.size());
        attributes[concat("TEXCOORD_", set)] = binary.add_floats(uvs, 2, Usage::vertices);
    }
}

/// glTF numbers its colours without gaps, and lets an author's attribute start only with an underscore.
void write_paint(const Geometry& geometry, Binary& binary, Attributes& attributes, scene::Warnings& warnings) {
    std::size_t sets = 0;
    const auto add_colors = [&](std::vector<float> parts) {
        bool clamped = false;
        for (float& part : parts) {
            clamped |= !(part >= 0 && part <= 1);
            part = std::clamp(finite(part), 0.0f, 1.0f);
        }
        if (clamped) warnings.add("glTF's vertex colours run from 0 to 1, so some are clamped");
        attributes[concat("COLOR_", sets++)] = binary.add_floats(parts, 4, Usage::vertices);
    };
    std::vector<float> first;
    for (const Color& color : geometry.colors) first.insert(first.end(), {color.r, color.g, color.b, color.a});
    if (!first.empty()) add_colors(std::move(first));
    for (const VertexAttribute& attribute : geometry.attributes) {
        std::string name = attribute.name;
        if (name.starts_with("COLOR_") && attribute.width == 4) {
            if (sets == 0) add_colors(std::vector<float>(attribute.values.size(), 1));
            name = concat("COLOR_", sets);
            add_colors(attribute.values);
        } else {
            while (!name.starts_with('_') || attributes.contains(name)) name = concat('_', attributes.size(), name);
            attributes[name] = binary.add_floats(attribute.values, attribute.width, Usage::vertices);
        }
        if (name != attribute.name)
            warnings.add(concat("the attribute ", detail::quote(attribute.name), " becomes ", detail::quote(name)));
    }
}

/// Heaviest first, each joint once, and with a sum of 1.
std::vector<std::pair<float, std::uint16_t>> influences_of(const Geometry& geometry, std::size_t vertex) {
    std::map<std::uint16_t, double> merged;
    double sum = 0;
    for (std::size_t slot = vertex * geometry.influences; slot < (vertex + 1) * geometry.influences; ++slot) {
        if (!(geometry.weights[slot] > 0)) continue;
        merged[geometry.joints[slot]] += geometry.weights[slot];
        sum += geometry.weights[slot];
    }
    std::vector<std::pair<float, std::uint16_t>> influences;
    influences.reserve(merged.size());
    for (const auto& [joint, weight] : merged) influences.emplace_back(static_cast<float>(weight / sum), joint);
    std::ranges::sort(influences, std::greater<>());
    return influences;
}

void write_weights(const Geometry& geometry, Binary& binary, Attributes& attributes) {
    struct Set {
        std::vector<std::uint16_t> joints;
        std::vector<float> weights;
    };
    const std::size_t vertices = geometry.positions.size();
    std::vector<Set> sets;
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        const auto influences = influences_of(geometry, vertex);
        for (std::size_t slot = 0; slot < influences.size(); ++slot) {
            if (slot / 4 == sets.size()) {
                sets.push_back({std::vector<std::uint16_t>(4 * vertices), std::vector<float>(4 * vertices)});
            }
            sets[slot / 4].weights[4 * vertex + slot % 4] = influences[slot].first;
            sets[slot / 4].joints[4 * vertex + slot % 4] = influences[slot].second;
        }
    }
    for (std::size_t set = 0; set < sets.size(); ++set) {
        attributes[concat("JOINTS_", set)] = binary.add_joints(sets[set].joints);
        attributes[concat("WEIGHTS_", set)] = binary.add_floats(sets[set].weights, 4, Usage::vertices);
    }
}

Attributes write_target(const Geometry& geometry, const MorphTarget& shape, Binary& binary) {
    const auto write = [&](const std::vector<Vec3>& offsets) {
        return binary.add_offsets(geometry.positions.size(), shape.vertices, offsets);
    };
    Attributes attributes = {{"POSITION", write(shape.positions)}};
    if (!shape.normals.empty() && !geometry.normals.empty()) attributes["NORMAL"] = write(shape.normals);
    if (!shape.tangents.empty() && !geometry.tangents.empty()) attributes["TANGENT"] = write(shape.tangents);
    return attributes;
}

}  // namespace

std::vector<TargetSlot> target_slots(const scene::Scene& scene, const scene::Instance& instance) {
    std::vector<TargetSlot> slots;
    std::vector<bool> has_shape(instance.morphs.size());
    for (const MorphTarget& shape : scene.geometries[instance.geometry].morph_targets) {
        slots.push_back({shape.morph, &shape});
        has_shape[shape.morph] = true;
    }
    for (std::uint32_t morph = 0; morph < has_shape.size(); ++morph) {
        if (!has_shape[morph]) slots.push_back({morph});
    }
    std::ranges::stable_sort(slots, {}, &TargetSlot::morph);
    return slots;
}

std::size_t uv_sets_of(const scene::Scene& scene, const scene::Instance& instance) {
    std::size_t count = scene.geometries[instance.geometry].uv_sets.size();
    for (const std::uint32_t index : instance.surfaces) {
        if (index == no_index) continue;
        const scene::Surface& surface = scene.surfaces[index];
        for (std::size_t slot = 0; slot < texture_slots; ++slot) {
            if (surface.*scene::surface_images[slot] == no_index) continue;
            count = std::max<std::size_t>(count, surface.material.sampling(static_cast<TextureSlot>(slot)).uv_set + 1);
        }
    }
    return count;
}

MeshRecord write_vertices(const scene::Scene& scene, const scene::Instance& instance, Binary& binary,
                          scene::Warnings& warnings) {
    const Geometry& geometry = scene.geometries[instance.geometry];
    MeshRecord mesh;
    write_shape(geometry, binary, mesh.attributes);
    write_uvs(geometry, uv_sets_of(scene, instance), binary, mesh.attributes);
    write_paint(geometry, binary, mesh.attributes, warnings);
    if (!instance.skin.empty()) write_weights(geometry, binary, mesh.attributes);
    for (const MeshPart& part : geometry.parts) {
        const auto indices = std::span(geometry.indices).subspan(part.first_index, part.index_count);
        mesh.indices.push_back(indices.empty() ? no_index : binary.add_indices(indices));
    }
    const MorphTarget no_shape;
    for (const TargetSlot& slot : target_slots(scene, instance)) {
        mesh.targets.push_back(write_target(geometry, slot.shape != nullptr ? *slot.shape : no_shape, binary));
    }
    return mesh;
}

}  // namespace bunshin::gltf
