#include "formats/maya/meshes.h"

#include <set>

#include "base/text.h"
#include "formats/maya/materials.h"
#include "formats/maya/shape.h"
#include "formats/maya/skin.h"

namespace bunshin::maya {
namespace {

using detail::concat;
using detail::quote;

/// Where a node gets the geometry that it gives out through this plug.
const Plug* geometry_input(const Plug& output) {
    const Node& node = *output.node;
    if (node.type == "mesh") return node.input({"i"});
    if (const Plug* deformed = node.input({"ip.ig", output.attribute.index})) return deformed;
    if (const Plug* grouped = node.input({"ig"})) return grouped;
    return node.type == "polyUnite" ? nullptr : node.input({"ip"});
}

/// Whether what the node does to a mesh is done here too.
bool is_evaluated(const Node& node) {
    static const std::set<std::string_view> types = {
        "mesh", "groupParts", "tweak", "skinCluster", "polyTweak", "polyNormal", "transformGeometry"};
    return types.contains(node.type);
}

/// The mesh, then each node upstream of it. It stops at a mesh that has kept its polygons, if only Maya could make
/// them again.
std::vector<Plug> history_of(const Node& shape, const Graph& graph) {
    std::vector<Plug> history = {{&shape, {}}};
    std::set<const Node*> seen = {&shape};
    std::size_t kept = 0;
    for (;;) {
        const Node& node = *history.back().node;
        if (node.type == "mesh" && node.has("vt")) kept = history.size();
        const Plug* input = geometry_input(history.back());
        if (kept > 0 && (input == nullptr || (!is_evaluated(node) && node.type.starts_with("poly")))) {
            history.resize(kept);
            return history;
        }
        if (input == nullptr) return history;
        if (!seen.insert(input->node).second) {
            graph.document->fail(shape.place, concat("the history of mesh ", quote(shape.name), " forms a cycle"));
        }
        history.push_back(*input);
    }
}

void transform_shape(Shape& shape, const scene::Matrix& matrix) {
    for (Vec3& point : shape.mesh.points.values)
        point = scene::narrow(scene::transform_point(matrix, scene::widen(point)));
    if (glm::determinant(matrix) == 0) return;
    const glm::dmat3 turn = glm::transpose(glm::inverse(glm::dmat3(matrix)));
    for (Vec3& normal : shape.mesh.normals.values) {
        const scene::Vector turned = turn * scene::widen(normal);
        if (glm::length(turned) > 0) normal = scene::narrow(glm::normalize(turned));
    }
}

class MeshReader {
public:
    MeshReader(const Graph& graph, const Hierarchy& hierarchy, scene::Source& source, scene::Scene& scene)
        : graph_(graph),
          hierarchy_(hierarchy),
          source_(source),
          scene_(scene),
          materials_(scene, graph.units, source.warnings) {}

    void read() {
        std::map<const Node*, std::vector<const Placement*>> placements;
        for (const Placement& placement : hierarchy_.meshes) placements[placement.shape].push_back(&placement);
        for (const Placement& placement : hierarchy_.meshes) {
            if (placement.instance == 0) read_mesh(*placement.shape, placements[placement.shape]);
        }
        if (!procedural_.empty()) {
            source_.warnings.add(concat("the file stores no polygons for ", detail::quote_list(procedural_),
                                        ", only the steps that made them: in Maya, use Edit > Delete by Type > "
                                        "Non-Deformer History and save again"));
        }
    }

private:
    void read_mesh(const Node& node, const std::vector<const Placement*>& placements) {
        const std::vector<Plug> history = history_of(node, graph_);
        source_.expand(history.size(), sizeof(Plug));
        const Node& origin = *history.back().node;
        if (origin.type != "mesh" || !origin.has("fc")) {
            procedural_.push_back(node.name);
            return;
        }
        Shape shape = read_shape(origin, graph_, source_);
        const std::vector<scene::SkinJoint> skin = apply_history(history, shape);

        // Instances share a geometry unless their faces are divided among materials differently.
        std::map<std::vector<std::uint32_t>, std::uint32_t> geometries;
        for (const Placement* placement : placements) {
            source_.expand(shape.mesh.sizes.size() * sizeof(std::uint32_t) + skin.size() * sizeof(scene::SkinJoint));
            scene::Instance instance{.name = scene_.nodes[placement->node].name,
                                     .node = placement->node,
                                     .visible = placement->visible,
                                     .skin = skin,
                                     .extras = added_attributes(node),
                                     .hidden_itself = placement->hidden_itself,
                                     .visibility_morphs = placement->visibility_morphs};
            source_.expand(instance.extras.size());
            shape.mesh.materials = materials_.assign(node, placement->instance, history, shape.mesh.sizes.size());
            std::map<std::uint32_t, std::uint32_t> slots;
            for (std::uint32_t& material : shape.mesh.materials) {
                const auto [slot, is_new] = slots.try_emplace(material, instance.surfaces.size());
                if (is_new) instance.surfaces.push_back(material);
                material = slot->second;
            }
            const auto [geometry, is_new] = geometries.try_emplace(shape.mesh.materials, scene_.geometries.size());
            if (is_new) scene_.geometries.push_back(scene::triangulate(shape.mesh));
            instance.geometry = geometry->second;
            scene_.instances.push_back(std::move(instance));
        }
    }

    std::vector<scene::SkinJoint> apply_history(const std::vector<Plug>& history, Shape& shape) {
        std::vector<scene::SkinJoint> skin;
        std::vector<bool> reversed(shape.mesh.sizes.size());
        std::vector<std::string_view> left_out;
        const double unit = graph_.units.length;
        for (auto step = history.rbegin(); step != history.rend(); ++step) {
            const Node& node = *step->node;
            if (node.number("en", 1) == 0) continue;
            if (!is_evaluated(node) || (node.type == "skinCluster" && !skin.empty())) {
                left_out.push_back(node.name);
            } else if (node.type == "skinCluster") {
                skin = read_skin(node, hierarchy_, shape.mesh, source_.warnings);
            } else if (node.type == "mesh") {
                add_offsets(shape, node.all("pt"), unit);
            } else if (node.type == "polyTweak") {
                add_offsets(shape, node.all("tk"), unit);
            } else if (node.type == "tweak") {
                add_offsets(shape, node.all("vl.vt"), unit, 1, step->attribute.index[0]);
            } else if (node.type == "transformGeometry") {
                transform_shape(shape, node.matrix("txf"));
            } else if (node.type == "polyNormal") {
                mark_reversed(node, reversed);
            }
        }
        complete_normals(shape);
        reverse_faces(shape, reversed);
        if (!left_out.empty()) {
            source_.warnings.add(concat("mesh ", quote(history[0].node->name), " is read without the effect of ",
                                        detail::quote_list(left_out),
                                        ", which only Maya can evaluate: delete or bake that history, or export FBX"));
        }
        return skin;
    }

    /// Modes 1 and 2 only make neighbours agree; the others turn faces over.
    static void mark_reversed(const Node& node, std::vector<bool>& reversed) {
        const double mode = node.number("nm", 0);
        if (mode == 1 || mode == 2 || !node.has("ic")) return;
        const std::vector<bool> chosen = read_face_list(node.last("ic")->values, reversed.size());
        for (std::size_t face = 0; face < reversed.size(); ++face) reversed[face] = reversed[face] != chosen[face];
    }

    const Graph& graph_;
    const Hierarchy& hierarchy_;
    scene::Source& source_;
    scene::Scene& scene_;
    Materials materials_;
    std::vector<std::string_view> procedural_;
};

}  // namespace

void read_meshes(const Graph& graph, const Hierarchy& hierarchy, scene::Source& source, scene::Scene& scene) {
    MeshReader(graph, hierarchy, source, scene).read();
}

}  // namespace bunshin::maya
