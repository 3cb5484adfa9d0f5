#include "render/gpu_model.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "render/programs.h"
#include "render/topology.h"

namespace bunshin::gl {
namespace {

constexpr std::uint32_t attribute_influences = 4;
/// Level n is within 2^-n of the mesh's size. Finer ones would save too little; 0 stands for the mesh itself.
constexpr int coarsest_level = 4, finest_seamless_level = 5, finest_level = 7;

struct Vertex {
    Vec3 position{}, normal{};
    Color color{};
    std::uint16_t entries[attribute_influences] = {};
    float weights[attribute_influences] = {};
    float dual_share = 0;
    std::uint32_t first_influence_row = 0, first_morph_row = 0, end_row = 0;
};

/// Appends a ramp's straight pieces, as `morph_share` in the shader reads them, and gives the row of the first.
float append_ramp(std::span<const Vec2> ramp, std::vector<Vec4>& table) {
    if (ramp.empty()) return -1;
    const auto first = static_cast<float>(table.size());
    if (ramp.size() == 1) table.push_back({0, 0, ramp[0].y, 0});
    for (std::size_t i = 1; i < ramp.size(); ++i) {
        const Vec2 from = ramp[i - 1], to = ramp[i];
        const float slope = to.x > from.x ? (to.y - from.y) / (to.x - from.x) : 0;
        table.push_back({to.x, slope, to.y - slope * to.x, 0});
    }
    table.back().w = 1;
    return first;
}

/// Lays out what does not fit attributes: the ramps, then for each vertex its further influences and morph offsets.
std::vector<Vec4> make_table(const Mesh& mesh, std::span<Vertex> vertices) {
    std::vector<Vec4> table;
    std::vector<float> ramps;
    std::vector<std::uint32_t> offsets(vertices.size());
    for (const MorphTarget& target : mesh.morph_targets) {
        ramps.push_back(append_ramp(target.ramp, table));
        for (const std::uint32_t vertex : target.vertices) ++offsets[vertex];
    }
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        Vertex& vertex = vertices[index];
        vertex.first_influence_row = static_cast<std::uint32_t>(table.size());
        for (std::size_t i = index * mesh.influences + attribute_influences; i < (index + 1) * mesh.influences; ++i) {
            if (mesh.weights[i] != 0) table.push_back({static_cast<float>(mesh.entries[i]), mesh.weights[i]});
        }
        vertex.first_morph_row = vertex.end_row = static_cast<std::uint32_t>(table.size());
        table.resize(table.size() + 2 * std::size_t{offsets[index]});
    }
    for (std::size_t index = 0; index < mesh.morph_targets.size(); ++index) {
        const MorphTarget& target = mesh.morph_targets[index];
        for (std::size_t i = 0; i < target.vertices.size(); ++i) {
            const Vec3 moves = target.positions[i], turns = target.normals.empty() ? Vec3{} : target.normals[i];
            std::uint32_t& row = vertices[target.vertices[i]].end_row;
            table[row++] = {moves.x, moves.y, moves.z, static_cast<float>(target.morph)};
            table[row++] = {turns.x, turns.y, turns.z, ramps[index]};
        }
    }
    return table;
}

std::vector<Vertex> make_vertices(const Mesh& mesh) {
    std::vector<Vertex> vertices(mesh.positions.size());
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        Vertex& vertex = vertices[index];
        vertex.position = mesh.positions[index];
        vertex.normal = mesh.normals[index];
        if (!mesh.colors.empty()) vertex.color = mesh.colors[index];
        if (!mesh.dual_quaternion.empty()) vertex.dual_share = mesh.dual_quaternion[index];
        for (std::size_t i = 0; i < std::min(mesh.influences, attribute_influences); ++i) {
            vertex.entries[i] = mesh.entries[index * mesh.influences + i];
            vertex.weights[i] = mesh.weights[index * mesh.influences + i];
        }
    }
    return vertices;
}

float diagonal(const Bounds& bounds) { return length(bounds.max - bounds.min); }

BlobAnchor find_anchor(const Model& model) {
    BlobAnchor anchor;
    float count = 0;
    for (const Mesh& mesh : model.meshes()) {
        if (!mesh.visible) continue;
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const std::uint32_t entry = mesh.entries[vertex * mesh.influences];
            if (count == 0 || model.palette_joint(entry) < model.palette_joint(anchor.entry)) {
                anchor = {.entry = entry};
                count = 0;
            }
            if (entry == anchor.entry) anchor.point = lerp(anchor.point, mesh.positions[vertex], 1 / ++count);
        }
    }
    // Arms held out make a rest pose wider than the body, so its height is the better guide.
    const Vec3 size = model.bounds().max - model.bounds().min;
    const auto [narrow, wide] = std::minmax(size.x, size.z);
    anchor.radius = std::min(std::max(0.7f * narrow, 0.3f * size.y), 0.9f * wide);
    return anchor;
}

}  // namespace

GpuMesh::GpuMesh(const Mesh& mesh, float model_size) {
    if (mesh.influences > attribute_influences) features_ |= many_influences;
    if (!mesh.dual_quaternion.empty()) features_ |= dual_quaternion;
    if (mesh.influences == 1 && mesh.dual_quaternion.empty()) features_ |= rigid;
    if (!mesh.morph_targets.empty()) features_ |= morphed;
    if (model_size > 0) share_of_model_ = std::clamp(diagonal(bind_bounds(mesh)) / model_size, 0.25f, 1.0f);

    std::vector<Vertex> vertices = make_vertices(mesh);
    const std::vector<Vec4> table = make_table(mesh, vertices);
    table_.fill(std::as_bytes(std::span(table)), GL_RGBA32F, GL_STATIC_DRAW, "a mesh's morph targets");

    std::vector<Vec2> uvs;
    for (const std::vector<Vec2>& set : mesh.uv_sets) uvs.insert(uvs.end(), set.begin(), set.end());
    if (uvs.empty()) uvs.resize(vertices.size());
    upload(uvs_, std::as_bytes(std::span(uvs)), GL_STATIC_DRAW);

    glBindVertexArray(array_);
    upload(vertices_, std::as_bytes(std::span(vertices)), GL_STATIC_DRAW);
    float_attribute(position_attribute, 3, sizeof(Vertex), offsetof(Vertex, position));
    float_attribute(normal_attribute, 3, sizeof(Vertex), offsetof(Vertex, normal));
    float_attribute(color_attribute, 4, sizeof(Vertex), offsetof(Vertex, color));
    integer_attribute(entries_attribute, 4, GL_UNSIGNED_SHORT, sizeof(Vertex), offsetof(Vertex, entries));
    float_attribute(weights_attribute, 4, sizeof(Vertex), offsetof(Vertex, weights));
    float_attribute(dual_attribute, 1, sizeof(Vertex), offsetof(Vertex, dual_share));
    integer_attribute(rows_attribute, 3, GL_UNSIGNED_INT, sizeof(Vertex), offsetof(Vertex, first_influence_row));
}

void GpuMesh::bind(const Mesh& mesh, const Material& material) const {
    glBindVertexArray(array_);
    table_.bind(Unit::mesh_table);
    glBindBuffer(GL_ARRAY_BUFFER, uvs_);
    const auto feed = [&](Attribute attribute, TextureSlot slot) {
        const std::uint32_t wanted = material.sampling(slot).uv_set;
        const std::size_t set = wanted < mesh.uv_sets.size() ? wanted : 0;
        float_attribute(attribute, 2, sizeof(Vec2), set * mesh.positions.size() * sizeof(Vec2));
    };
    feed(uv_attribute, TextureSlot::diffuse);
    if (material.normal_texture) feed(normal_uv_attribute, TextureSlot::normal);
    if (material.emissive_texture) feed(emissive_uv_attribute, TextureSlot::emissive);
}

void GpuMesh::bind_heat(const Model& model, const Mesh& mesh, std::uint32_t joint) {
    if (std::exchange(heat_joint_, joint) == joint) return;
    std::vector<float> heat(mesh.positions.size());
    for (std::size_t i = 0; i < mesh.entries.size(); ++i) {
        if (model.palette_joint(mesh.entries[i]) == joint) heat[i / mesh.influences] += mesh.weights[i];
    }
    upload(heat_, std::as_bytes(std::span(heat)), GL_STATIC_DRAW);
    float_attribute(heat_attribute, 1, sizeof(float), 0);
}

GLsizei GpuMesh::bind_indices(const Mesh& mesh, std::uint32_t part, float error, bool with_adjacency) {
    int level = coarsest_level;
    while (level <= finest_level && std::ldexp(share_of_model_, -level) > error) ++level;
    if (level > finest_level) level = 0;

    auto found = indices_.find({part, level, with_adjacency});
    if (found == indices_.end()) {
        const auto first = mesh.indices.begin() + mesh.parts[part].first_index;
        std::vector<std::uint32_t> indices(first, first + mesh.parts[part].index_count);
        const bool seamless = level != 0 && level <= finest_seamless_level;
        if (welded_.empty() && (seamless || with_adjacency)) welded_ = weld(mesh);
        if (seamless) {
            indices = simplify_across_seams(mesh, indices, welded_, std::ldexp(1.0f, -level));
        } else if (level != 0) {
            indices = simplify(mesh, indices, std::ldexp(1.0f, -level));
        }
        if (with_adjacency) indices = adjacency(indices, welded_);
        found = indices_.try_emplace({part, level, with_adjacency}).first;
        found->second.count = static_cast<GLsizei>(indices.size());
        upload(found->second.buffer, std::as_bytes(std::span(indices)), GL_STATIC_DRAW);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, found->second.buffer);
    return found->second.count;
}

GpuModel::GpuModel(const Model& model) : meshes_(model.meshes().size()), anchor_(find_anchor(model)) {
    std::optional<Bounds> all;
    for (const Mesh& mesh : model.meshes()) all = all ? merge(*all, bind_bounds(mesh)) : bind_bounds(mesh);
    size_ = diagonal(all.value_or(Bounds{}));
}

GpuMesh& GpuModel::mesh(const Model& model, std::uint32_t index) {
    if (!meshes_[index]) meshes_[index].emplace(model.meshes()[index], size_);
    return *meshes_[index];
}

}  // namespace bunshin::gl
