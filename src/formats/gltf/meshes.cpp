#include "formats/gltf/meshes.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/model_parts.h"
#include "formats/gltf/morphs.h"
#include "formats/gltf/primitives.h"

namespace bunshin::gltf {
namespace {

/// What a vertex, less its UVs, weights and further attributes, and a morph's offset count against the limit.
constexpr std::size_t vertex_bytes = 56, moved_vertex_bytes = sizeof(std::uint32_t) + 3 * sizeof(Vec3);

/// Colours in the order of their numbers, then the rest by name.
bool attribute_comes_first(const VertexAttribute& a, const VertexAttribute& b) {
    const auto rank = [](const std::string& name) { return name.starts_with('_') ? SIZE_MAX : name.size(); };
    return rank(a.name) < rank(b.name);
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
        std::map<std::string, std::size_t> widths;
        for (const Primitive& primitive : primitives) {
            for (const auto& [name, array] : primitive.further)
                widths[name] = std::max(widths[name], name.starts_with('_') ? array->width : 4);
        }
        for (const auto& [name, width] : widths)
            geometry().attributes.push_back({name, static_cast<std::uint32_t>(width)});
        std::ranges::stable_sort(geometry().attributes, attribute_comes_first);
    }

    void add(const Primitive& primitive, const UvChange& transform) {
        const auto first = static_cast<std::uint32_t>(geometry().positions.size());
        geometry().parts.push_back({static_cast<std::uint32_t>(geometry().indices.size()),
                                    static_cast<std::uint32_t>(primitive.indices.size()),
                                    static_cast<std::uint32_t>(mesh_.surfaces.size())});
        mesh_.surfaces.push_back(primitive.material);
        const std::vector<std::uint32_t> vertices = add_indices(primitive, first);
        source_.expand(vertices.size(), vertex_bytes + 8 * geometry().uv_sets.size() + 6 * geometry().influences);
        add_attributes(primitive, vertices);
        add_uvs(primitive, vertices, transform);
        for (const std::uint32_t vertex : vertices) add_influences(primitive, vertex);
        add_further(primitive, vertices);

        const TargetSpreader spreader(primitive, vertices, has_tangents_);
        // All are counted before any is stored, since many targets may share one accessor.
        for (const Primitive::Target& target : primitive.targets) {
            source_.expand(1 + spreader.moved_by(target).size(), moved_vertex_bytes);
        }
        for (std::size_t target = 0; target < primitive.targets.size(); ++target) {
            spreader.add(primitive.targets[target], first, geometry().morph_targets[target]);
        }
    }

    MeshData finish() && {
        weight_loose_vertices();
        std::uint32_t morph = 0;
        const auto drop_if_zero = [](std::vector<Vec3>& offsets) {
            if (std::ranges::all_of(offsets, [](Vec3 offset) { return offset == Vec3{}; }))
                offsets = std::vector<Vec3>();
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

    void add_uvs(const Primitive& primitive, std::span<const std::uint32_t> vertices, const UvChange& transform) {
        for (std::size_t set = 0; set < primitive.uv_sets.size(); ++set) {
            for (const std::uint32_t vertex : vertices) {
                const Vec2 uv = {(*primitive.uv_sets[set])[vertex][0], (*primitive.uv_sets[set])[vertex][1]};
                geometry().uv_sets[set].push_back(set == transform.set ? detail::transform_uv(transform.transform, uv)
                                                                       : uv);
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
        if (geometry().weights.size() + geometry().influences == end && geometry().influences > 0) {
            const float listed = primitive.influences.empty() ? 0 : (*primitive.influences[0].joints)[vertex][0];
            loose_.emplace_back(geometry().weights.size(),
                                listed >= 0 && listed < 65536 ? static_cast<std::size_t>(listed) : 0);
        }
        geometry().joints.resize(end);
        geometry().weights.resize(end);
    }

    /// A primitive that lacks one gets white for a colour, and otherwise 0.
    void add_further(const Primitive& primitive, std::span<const std::uint32_t> vertices) {
        for (VertexAttribute& attribute : geometry().attributes) {
            source_.expand(vertices.size(), attribute.width * sizeof(float));
            const std::size_t start = attribute.values.size();
            attribute.values.resize(start + vertices.size() * attribute.width,
                                    attribute.name.starts_with('_') ? 0.0f : 1.0f);
            const auto found = primitive.further.find(attribute.name);
            for (std::size_t index = 0; found != primitive.further.end() && index < vertices.size(); ++index) {
                const Array& array = *found->second;
                std::copy_n(array[vertices[index]], array.width, &attribute.values[start + index * attribute.width]);
            }
        }
    }

    /// A skinned mesh's node does not move it, so a vertex with no weight would stay behind. It gets the first joint
    /// that it lists, as in other viewers. If that one carries nothing else it may never move, and the busiest serves.
    void weight_loose_vertices() {
        if (loose_.empty()) return;
        scene::Geometry& out = geometry();
        if (mesh_.joints_needed > 65536) return;  // the skin will be refused
        std::vector<double> loads(std::max<std::size_t>(mesh_.joints_needed, 1));
        for (std::size_t slot = 0; slot < out.weights.size(); ++slot) loads[out.joints[slot]] += out.weights[slot];
        const auto busiest = static_cast<std::size_t>(std::ranges::max_element(loads) - loads.begin());
        for (const auto& [slot, listed] : loose_) {
            out.joints[slot] =
                static_cast<std::uint16_t>(listed < loads.size() && loads[listed] > 0 ? listed : busiest);
            out.weights[slot] = 1;
        }
        mesh_.joints_needed = loads.size();
        mesh_.unweighted = loose_.size();
    }

    scene::Source& source_;
    MeshData mesh_;
    bool has_tangents_ = false, has_colors_ = false;
    std::vector<std::uint32_t> renumbered_;                   // all `no_index` between primitives
    std::vector<std::pair<std::size_t, std::size_t>> loose_;  // each one's first slot, and the joint that it lists
};

}  // namespace

std::size_t count_targets(const Value& mesh) {
    std::size_t count = 0;
    for (const Value& primitive : mesh["primitives"].items()) count = std::max(count, primitive["targets"].size());
    return count;
}

void check_mesh_sizes(std::span<const Value> meshes, Document& document) {
    const Value accessors = document.root["accessors"];
    // A count that its view cannot hold is left for reading, which names the fault.
    const auto stored_count = [&](const Value& count, const Value& owner) -> std::size_t {
        const Value view = owner["bufferView"];
        return view && count.whole() <= document.root["bufferViews"].item(view)["byteLength"].whole(0) ? count.whole()
                                                                                                       : 0;
    };
    const auto size_of_accessor = [&](const Value& reference) {
        return stored_count(accessors.item(reference)["count"], accessors.item(reference));
    };
    std::size_t bytes = 0;
    const auto add = [&](std::size_t count, std::size_t each) {
        document.source.check_expansion(count, each);
        document.source.check_expansion(bytes += count * each);
    };
    std::set<std::pair<std::size_t, std::size_t>> scanned;  // views and offsets
    std::set<std::size_t> decoded;
    for (const Value& mesh : meshes) {
        for (const Value& primitive : mesh["primitives"].items()) {
            const Value positions = primitive["attributes"]["POSITION"], indices = primitive["indices"];
            if (!positions || primitive["mode"].whole(4) < 4 || primitive.extension("KHR_draco_mesh_compression"))
                continue;
            if (decoded.insert(positions.whole()).second) add(size_of_accessor(positions), sizeof(Vec3));
            add(size_of_accessor(indices ? indices : positions),
                indices && primitive["attributes"]["NORMAL"] ? sizeof(std::uint32_t) : vertex_bytes);
            for (const Value& target : primitive["targets"].items()) {
                if (!target["POSITION"] || !decoded.insert(target["POSITION"].whole()).second) continue;
                const Value accessor = accessors.item(target["POSITION"]), sparse = accessor["sparse"];
                if (scanned.emplace(accessor["bufferView"].whole(no_index), accessor["byteOffset"].whole(0)).second)
                    add(size_of_accessor(target["POSITION"]), offset_bytes);
                add(stored_count(sparse["count"], sparse["values"]), offset_bytes);
            }
        }
    }
}

MeshData read_mesh(const Value& mesh, std::span<const UvChange> transforms, Document& document) {
    std::vector<Primitive> primitives;
    for (const Value& json : mesh["primitives"].items()) {
        if (std::optional<Primitive> primitive = read_primitive(json, document)) {
            primitives.push_back(*std::move(primitive));
        }
    }
    MeshBuilder builder(primitives, document.source);
    for (const Primitive& primitive : primitives) {
        builder.add(primitive, primitive.material != no_index ? transforms[primitive.material] : UvChange{});
    }
    return std::move(builder).finish();
}

}  // namespace bunshin::gltf
