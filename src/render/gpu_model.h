#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "bunshin/model.h"
#include "render/gl.h"

namespace bunshin::gl {

/// The locations that the skinning shader declares.
enum Attribute : GLuint {
    position_attribute,
    normal_attribute,
    color_attribute,
    entries_attribute,
    weights_attribute,
    dual_attribute,
    rows_attribute,
    uv_attribute,
    heat_attribute,
    instance_attribute,
    normal_uv_attribute,
    emissive_uv_attribute,
};

/// A mesh on the GPU. It keeps no reference to the Mesh, so calls take it again.
class GpuMesh {
public:
    /// `model_size` is the diagonal of all the model's meshes before skinning.
    GpuMesh(const Mesh& mesh, float model_size);

    /// The shader features that its skinning needs.
    std::uint32_t features() const { return features_; }

    /// With the UV sets of the material's textures.
    void bind(const Mesh& mesh, const Material& material) const;
    /// After `bind`.
    void bind_heat(const Model& model, const Mesh& mesh, std::uint32_t joint);
    /// After `bind`: binds a part's indices, made on first use, and gives their count.
    /// `error` is how far the shape may move, as a share of the model's diagonal.
    GLsizei bind_indices(const Mesh& mesh, std::uint32_t part, float error, bool with_adjacency);

private:
    struct Indices {
        Buffer buffer;
        GLsizei count = 0;
    };

    VertexArray array_;
    Buffer vertices_, uvs_, heat_;
    Table table_;
    std::uint32_t features_ = 0;
    std::uint32_t heat_joint_ = no_index;
    float share_of_model_ = 1;
    std::vector<std::uint32_t> welded_;
    std::map<std::tuple<std::uint32_t, int, bool>, Indices> indices_;  ///< By part, level and adjacency.
};

/// What a blob shadow follows: a point that rides on the weighted joint nearest the root, so limbs do not move it.
struct BlobAnchor {
    std::uint32_t entry = 0;
    Vec3 point{};
    float radius = 0;
};

class GpuModel {
public:
    explicit GpuModel(const Model& model);

    /// Uploads it on first use.
    GpuMesh& mesh(const Model& model, std::uint32_t index);
    const BlobAnchor& anchor() const { return anchor_; }

private:
    std::vector<std::optional<GpuMesh>> meshes_;
    float size_ = 0;
    BlobAnchor anchor_;
};

}  // namespace bunshin::gl
