#include "formats/gltf/meshes.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "formats/gltf/primitives.h"

namespace bunshin::gltf {
namespace {

Vec3 face_normal(Vec3 a, Vec3 b, Vec3 c) {
    const scene::Vector normal = glm::cross(scene::widen(b - a), scene::widen(c - a));
    const double length = glm::length(normal);
    return length > 0 ? scene::narrow(normal / length) : Vec3{0, 1, 0};
}

/// Joins primitives into one geometry. Each gets vertices of its own, and defaults for the attributes that it lacks.
class MeshBuilder {
public:
    MeshBuilder(std::span<const Primitive> primitives, scene::Source& source) : source_(source) {
        std::size_t uv_sets = 0, targets = 0, with_tangents = 0;
        for (const Primitive& primitive : primitives) {
            uv_sets = std::max(uv_sets, primitive.uv_sets.size());
            targets = std::max(targets, primitive.targets.size());
            geometry().influences = std::max<std::uint32_t>(geometry().influences, 4 * primitive.influences.size());
            has_colors_ = has_colors_ || primitive.colors;
            with_tangents += primitive.tangents ? 1 : 0;
        }
        has_tangents_ = with_tangents == primitives.size();
        if (with_tangents > 0 && !has_tangents_) {
            source.warnings.add("tangents are left out of a mesh in which some primitives have none");
        }
        geometry().uv_sets.resize(uv_sets);
        geometry().morph_targets.resize(targets);
    }

    void add(const Primitive& primitive, const UvTransform& transform) {
        const auto first = static_cast<std::uint32_t>(geometry().positions.size());
        geometry().parts.push_back({static_cast<std::uint32_t>(geometry().indices.size()),
                                    static_cast<std::uint32_t>(primitive.indices.size()),
                                    static_cast<std::uint32_t>(mesh_.surfaces.size())});
        mesh_.surfaces.push_back(primitive.material);
        const std::vector<std::uint32_t> vertices = add_indices(primitive, first);
        source_.expand(vertices.size(), 56 + 8 * geometry().uv_sets.size() + 6 * geometry().influences);
        add_attributes(primitive, vertices);
        add_uvs(primitive, vertices, transform);
        for (const std::uint32_t vertex : vertices) add_influences(primitive, vertex);
        for (std::size_t target = 0; target < primitive.targets.size(); ++target) {
            add_target(primitive, target, vertices, first);
        }
    }

    MeshData finish() && {
        std::uint32_t morph = 0;
        const auto drop_if_zero = [](std::vector<Vec3>& offsets) {
            if (std::ranges::all_of(offsets, [](Vec3 offset) { return offset == Vec3{}; })) offsets = {};
        };
        for (MorphTarget& target : geometry().morph_targets) {
            target.morph = morph++;
            drop_if_zero(target.normals);
            drop_if_zero(target.tangents);
        }
        std::erase_if(geometry().morph_targets, [](const MorphTarget& target) { return target.vertices.empty(); });
        return std::move(mesh_);
    }

private:
    scene::Geometry& geometry() { return mesh_.geometry; }

    /// Gives the primitive's vertex for each new one: those in use or, for flat normals, one for each corner.
    std::vector<std::uint32_t> add_indices(const Primitive& primitive, std::uint32_t first) {
        std::vector<std::uint32_t>& indices = geometry().indices;
        if (!primitive.normals) {
            indices.resize(indices.size() + primitive.indices.size());
            std::iota(indices.end() - static_cast<std::ptrdiff_t>(primitive.indices.size()), indices.end(), first);
            return primitive.indices;
        }
        renumbered_.resize(std::max(renumbered_.size(), primitive.positions->size()), no_index);
        std::vector<std::uint32_t> used;
        for (const std::uint32_t vertex : primitive.indices) {
            if (std::exchange(renumbered_[vertex], 0) == no_index) used.push_back(vertex);
        }
        std::ranges::sort(used);
        for (std::uint32_t index = 0; index < used.size(); ++index) renumbered_[used[index]] = first + index;
        for (const std::uint32_t vertex : primitive.indices) indices.push_back(renumbered_[vertex]);
        for (const std::uint32_t vertex : used) renumbered_[vertex] = no_index;
        return used;
    }

    /// The normal of the triangle that has this corner, with a morph target's offsets if there are any.
    static Vec3 flat_normal(const Primitive& primitive, std::size_t corner, const Array* offsets = nullptr) {
        const auto position = [&](std::size_t index) {
            const std::uint32_t vertex = primitive.indices[corner / 3 * 3 + index];
            return primitive.positions->vec3(vertex) + (offsets != nullptr ? offsets->vec3(vertex) : Vec3{});
        };
        return face_normal(position(0), position(1), position(2));
    }

    void add_attributes(const Primitive& primitive, std::span<const std::uint32_t> vertices) {
        scene::Geometry& out = geometry();
        for (std::size_t index = 0; index < vertices.size(); ++index) {
            const std::uint32_t vertex = vertices[index];
            out.positions.push_back(primitive.positions->vec3(vertex));
            out.normals.push_back(primitive.normals ? primitive.normals->vec3(vertex) : flat_normal(primitive, index));
            if (has_tangents_) {
                const float* tangent = (*primitive.tangents)[vertex];
                out.tangents.push_back({tangent[0], tangent[1], tangent[2], tangent[3] < 0 ? -1.0f : 1.0f});
            }
            if (primitive.colors) {
                const float* color = (*primitive.colors)[vertex];
                out.colors.push_back({color[0], color[1], color[2], primitive.colors->width == 4 ? color[3] : 1});
            }
        }
        if (has_colors_) out.colors.resize(out.positions.size());
    }

    void add_uvs(const Primitive& primitive, std::span<const std::uint32_t> vertices, const UvTransform& transform) {
        for (std::size_t set = 0; set < primitive.uv_sets.size(); ++set) {
            for (const std::uint32_t vertex : vertices) {
                const Vec2 uv = {(*primitive.uv_sets[set])[vertex][0], (*primitive.uv_sets[set])[vertex][1]};
                geometry().uv_sets[set].push_back(set == transform.set ? transform.apply(uv) : uv);
            }
        }
        for (std::vector<Vec2>& uvs : geometry().uv_sets) uvs.resize(geometry().positions.size());
    }

    void add_influences(const Primitive& primitive, std::uint32_t vertex) {
        const std::size_t end = geometry().weights.size() + geometry().influences;
        for (const Primitive::Influences& set : primitive.influences) {
            for (std::size_t slot = 0; slot < 4; ++slot) {
                const float weight = (*set.weights)[vertex][slot], joint = (*set.joints)[vertex][slot];
                if (weight < 0) source_.warnings.add("negative skin weights are left out");
                if (weight <= 0) continue;
                // One that 16 bits cannot hold needs more joints than any skin has, and so is refused.
                const auto index = static_cast<std::size_t>(joint >= 0 && joint < 65536 ? joint : 1e9f);
                mesh_.joints_needed = std::max(mesh_.joints_needed, index + 1);
                geometry().joints.push_back(static_cast<std::uint16_t>(index));
                geometry().weights.push_back(weight);
            }
        }
        geometry().joints.resize(end);
        geometry().weights.resize(end);
    }

    void add_target(const Primitive& primitive, std::size_t target, std::span<const std::uint32_t> vertices,
                    std::uint32_t first) {
        const Primitive::Target& from = primitive.targets[target];
        MorphTarget& out = geometry().morph_targets[target];
        const std::size_t before = out.vertices.size();
        for (std::uint32_t index = 0; index < vertices.size(); ++index) {
            const auto offset = [&](const ArrayPtr& array) { return array ? array->vec3(vertices[index]) : Vec3{}; };
            const Vec3 position = offset(from.positions), tangent = has_tangents_ ? offset(from.tangents) : Vec3{};
            const Vec3 normal = primitive.normals ? offset(from.normals)
                                                  : flat_normal(primitive, index, from.positions.get()) -
                                                        geometry().normals[first + index];
            if (position == Vec3{} && normal == Vec3{} && tangent == Vec3{}) continue;
            out.vertices.push_back(first + index);
            out.positions.push_back(position);
            out.normals.push_back(normal);
            out.tangents.push_back(tangent);
        }
        // Vertices that stay put take no room, but counting them bounds the time that a file can ask for.
        source_.expand(vertices.size() * sizeof(float) + (out.vertices.size() - before) * 3 * sizeof(Vec3));
    }

    scene::Source& source_;
    MeshData mesh_;
    bool has_tangents_ = false, has_colors_ = false;
    std::vector<std::uint32_t> renumbered_;  // all `no_index` between primitives
};

}  // namespace

std::size_t count_targets(const Value& mesh) {
    std::size_t count = 0;
    for (const Value& primitive : mesh["primitives"].items()) count = std::max(count, primitive["targets"].size());
    return count;
}

MeshData read_mesh(const Value& mesh, std::span<const UvTransform> transforms, Document& document) {
    std::vector<Primitive> primitives;
    for (const Value& json : mesh["primitives"].items()) {
        if (std::optional<Primitive> primitive = read_primitive(json, document)) {
            primitives.push_back(*std::move(primitive));
        }
    }
    MeshBuilder builder(primitives, document.source);
    for (const Primitive& primitive : primitives) {
        builder.add(primitive, primitive.material != no_index ? transforms[primitive.material] : UvTransform{});
    }
    return std::move(builder).finish();
}

}  // namespace bunshin::gltf
