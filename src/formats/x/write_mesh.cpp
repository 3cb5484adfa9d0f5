#include <algorithm>
#include <bit>
#include <map>

#include "base/text.h"
#include "formats/x/facing.h"
#include "formats/x/write_parts.h"

namespace bunshin::x {
namespace {

using detail::concat;
using detail::quote;
using scene::Vector;

struct Bone {
    std::vector<std::uint32_t> vertices;
    std::vector<float> weights;
};

class MeshWriter {
public:
    MeshWriter(Writing& writing, const scene::Instance& instance)
        : writing_(writing),
          out_(writing.out),
          instance_(instance),
          geometry_(writing.scene.geometries[instance.geometry]),
          skinned_(geometry_.influences > 0 && !instance.skin.empty()),
          offset_(skinned_ ? scene::Matrix{1} : instance.offset),
          mirrored_(glm::determinant(glm::dmat3(offset_)) < 0) {}

    void write() {
        if (geometry_.indices.empty()) return;
        warn_of_losses();
        out_.open("Mesh", writing_.names.spell(instance_.name));
        write_positions();
        write_normals();
        const std::size_t first_set = write_texture_coords();
        write_colors();
        write_decl_data(first_set);
        write_material_list();
        if (skinned_) write_skin();
        out_.close();
    }

private:
    std::size_t vertex_count() const { return geometry_.positions.size(); }
    std::size_t face_count() const { return geometry_.indices.size() / 3; }

    void warn(std::string_view what) const {
        writing_.warnings.add(concat("mesh ", quote(instance_.name), ": ", what));
    }

    void warn_of_losses() const {
        const std::vector<float>& shares = geometry_.dual_quaternion;
        if (skinned_ && std::any_of(shares.begin(), shares.end(), [](float share) { return share > 0; })) {
            warn("a .x file cannot hold dual-quaternion skinning; it becomes linear, so the pose changes");
        }
        if (!geometry_.morph_targets.empty()) {
            warn(
                "a .x file cannot hold morph targets; their stored weights are applied, so the pose changes wherever "
                "they are animated");
        }
        if (!instance_.visible) warn("a .x file cannot hide a mesh; it becomes visible");
    }

    /// `base` with each morph target at its stored weight.
    std::vector<Vec3> morphed(std::vector<Vec3> base, std::vector<Vec3> MorphTarget::*offsets) const {
        for (const MorphTarget& target : geometry_.morph_targets) {
            const float share = target.share(writing_.scene.morphs[instance_.morphs[target.morph]].rest_weight);
            for (std::size_t i = 0; i < (target.*offsets).size(); ++i) {
                Vec3& value = base[target.vertices[i]];
                value = value + (target.*offsets)[i] * share;
            }
        }
        return base;
    }

    /// Clockwise from the front, in the stored pose.
    void write_faces() {
        const bool reversed = is_mirrored(writing_.scene, instance_, writing_.stored_pose);
        out_.count(face_count());
        out_.array(face_count(), [&](std::size_t face) {
            const std::uint32_t* corners = &geometry_.indices[3 * face];
            return concat("3;", corners[0], ',', corners[reversed ? 1 : 2], ',', corners[reversed ? 2 : 1], ';');
        });
    }

    void write_positions() {
        const std::vector<Vec3> positions = morphed(geometry_.positions, &MorphTarget::positions);
        out_.count(vertex_count());
        out_.array(vertex_count(),
                   [&](std::size_t i) { return spell(scene::transform_point(offset_, scene::widen(positions[i]))); });
        write_faces();
    }

    static Vec3 unit(const Vector& direction) { return normalize(scene::narrow(direction)); }

    void write_normals() {
        if (geometry_.normals.empty()) return;
        // The cofactors turn normals as the inverse transpose does, and exist for a flattening offset too.
        const glm::dmat3 m(offset_);
        const glm::dmat3 turn(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
        normals_ = morphed(geometry_.normals, &MorphTarget::normals);
        for (Vec3& normal : normals_) normal = unit(turn * scene::widen(normal) * (mirrored_ ? -1.0 : 1.0));
        out_.open("MeshNormals");
        out_.count(vertex_count());
        out_.array(vertex_count(), [&](std::size_t i) { return spell(scene::widen(normals_[i])); });
        write_faces();
        out_.close();
    }

    std::uint32_t surface_of(const MeshPart& part) const {
        return part.material < instance_.surfaces.size() ? instance_.surfaces[part.material] : no_index;
    }

    /// A .x texture always takes the first UV set, so the one that the textures use goes there. Returns its index.
    std::size_t write_texture_coords() {
        if (geometry_.uv_sets.empty()) return 0;
        std::uint32_t set = no_index;
        for (const MeshPart& part : geometry_.parts) {
            if (surface_of(part) == no_index) continue;
            const scene::Surface& surface = writing_.scene.surfaces[surface_of(part)];
            if (surface.image == no_index) continue;
            const std::uint32_t own = surface.material.sampling(TextureSlot::diffuse).uv_set;
            if (set == no_index) set = own;
            if (set != own) warn("a .x file gives all the textures of a mesh the same UV set");
        }
        if (set >= geometry_.uv_sets.size()) set = 0;
        const std::vector<Vec2>& uvs = geometry_.uv_sets[set];
        out_.open("MeshTextureCoords");
        out_.count(vertex_count());
        out_.array(vertex_count(), [&](std::size_t i) { return members({uvs[i].x, uvs[i].y}); });
        out_.close();
        return set;
    }

    void write_colors() {
        if (geometry_.colors.empty()) return;
        out_.open("MeshVertexColors");
        out_.count(vertex_count());
        out_.array(vertex_count(),
                   [&](std::size_t i) { return concat(i, ';', spell(geometry_.colors[i], true), ';'); });
        out_.close();
    }

    /// Tangents, binormals and the UV sets other than `first_set`.
    void write_decl_data(std::size_t first_set) {
        const bool tangents = !geometry_.tangents.empty() && !normals_.empty();
        std::vector<std::string> declaration;
        if (tangents) declaration = {"2;0;6;0;", "2;0;7;0;"};
        for (std::size_t set = 1; set < geometry_.uv_sets.size(); ++set)
            declaration.push_back(concat("1;0;5;", set, ';'));
        if (declaration.empty()) return;

        std::vector<float> data;
        for (std::size_t vertex = 0; vertex < vertex_count(); ++vertex) {
            if (tangents) {
                const Vec4 stored = geometry_.tangents[vertex];
                const Vec3 tangent = unit(glm::dmat3(offset_) * Vector(stored.x, stored.y, stored.z));
                const Vec3 binormal = cross(normals_[vertex], tangent) * (mirrored_ ? -stored.w : stored.w);
                data.insert(data.end(), {tangent.x, tangent.y, -tangent.z, binormal.x, binormal.y, -binormal.z});
            }
            for (std::size_t set = 0; set < geometry_.uv_sets.size(); ++set) {
                const Vec2 uv = geometry_.uv_sets[set][vertex];
                if (set != first_set) data.insert(data.end(), {uv.x, uv.y});
            }
        }
        out_.open("DeclData");
        out_.count(declaration.size());
        out_.array(declaration.size(), [&](std::size_t i) { return declaration[i]; });
        out_.count(data.size());
        out_.array(data.size(), [&](std::size_t i) { return concat(std::bit_cast<std::uint32_t>(data[i])); });
        out_.close();
    }

    void write_material_list() {
        const std::vector<MeshPart>& parts = geometry_.parts;
        if (std::all_of(parts.begin(), parts.end(),
                        [&](const MeshPart& part) { return surface_of(part) == no_index; })) {
            return;
        }
        std::vector<std::size_t> part_of_face(face_count());
        for (std::size_t part = 0; part < parts.size(); ++part) {
            std::fill_n(part_of_face.begin() + parts[part].first_index / 3, parts[part].index_count / 3, part);
        }
        out_.open("MeshMaterialList");
        out_.count(parts.size());
        out_.count(face_count());
        out_.array(face_count(), [&](std::size_t face) { return concat(part_of_face[face]); });
        for (const MeshPart& part : parts) {
            if (surface_of(part) == no_index) {
                write_material(out_, {}, Material{}, {});
            } else {
                out_.reference(writing_.material_names[surface_of(part)]);
            }
        }
        out_.close();
    }

    /// A vertex's weights by joint, summing to 1. Other readers put a vertex with no weights at the origin, so it gets
    /// the mesh's own frame, as the joint after the skin's last.
    std::map<std::size_t, float> weights_of(std::size_t vertex) const {
        std::map<std::size_t, float> weights;
        float sum = 0;
        for (std::size_t i = vertex * geometry_.influences; i < (vertex + 1) * geometry_.influences; ++i) {
            if (geometry_.weights[i] == 0) continue;
            weights[geometry_.joints[i]] += geometry_.weights[i];
            sum += geometry_.weights[i];
        }
        if (sum <= 0) return {{instance_.skin.size(), 1.0f}};
        for (auto& [joint, weight] : weights) weight /= sum;
        return weights;
    }

    std::size_t most_bones_in_a_face() const {
        std::size_t most = 0;
        for (std::size_t face = 0; face < face_count(); ++face) {
            std::map<std::size_t, float> bones;
            for (std::size_t corner = 0; corner < 3; ++corner)
                bones.merge(weights_of(geometry_.indices[3 * face + corner]));
            most = std::max(most, bones.size());
        }
        return most;
    }

    void write_skin() {
        std::map<std::size_t, Bone> bones;
        std::size_t most_weights = 0;
        for (std::uint32_t vertex = 0; vertex < vertex_count(); ++vertex) {
            const std::map<std::size_t, float> weights = weights_of(vertex);
            most_weights = std::max(most_weights, weights.size());
            for (const auto& [joint, weight] : weights) {
                bones[joint].vertices.push_back(vertex);
                bones[joint].weights.push_back(weight);
            }
        }
        out_.open("XSkinMeshHeader");
        for (const std::size_t count : {most_weights, most_bones_in_a_face(), bones.size()}) out_.count(count);
        out_.close();
        for (const auto& [joint, bone] : bones) {
            const bool own_frame = joint == instance_.skin.size();
            write_bone(own_frame ? scene::SkinJoint{instance_.node, instance_.offset} : instance_.skin[joint], bone);
        }
    }

    void write_bone(const scene::SkinJoint& joint, const Bone& bone) {
        out_.open("SkinWeights");
        out_.line(concat('"', writing_.frame_names[joint.node], "\";"));
        out_.count(bone.vertices.size());
        out_.array(bone.vertices.size(), [&](std::size_t i) { return concat(bone.vertices[i]); });
        out_.array(bone.weights.size(), [&](std::size_t i) { return spell(bone.weights[i]); });
        out_.line(spell(joint.inverse_bind) + ';');
        out_.close();
    }

    Writing& writing_;
    Output& out_;
    const scene::Instance& instance_;
    const scene::Geometry& geometry_;
    bool skinned_;
    scene::Matrix offset_;  // applied to the vertices, since a Mesh has no matrix of its own
    bool mirrored_;
    std::vector<Vec3> normals_;  // as written
};

}  // namespace

void write_mesh(Writing& writing, const scene::Instance& instance) { MeshWriter(writing, instance).write(); }

}  // namespace bunshin::x
