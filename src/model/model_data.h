#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "bunshin/face.h"
#include "bunshin/model.h"
#include "clips/binding.h"
#include "model/skin_blocks.h"

namespace bunshin::detail {

/// How a joint follows the bones.
struct JointPlacement {
    /// The joint's model-space matrix is this bone's times `offset`; with `no_index`, just `offset`.
    std::uint32_t bone = no_index;
    Mat3x4 offset{};
    /// Whether the bone is this joint's own. If so, the joint's local transform (t, r, s) gives the bone's:
    ///   translation = before applied to the point t
    ///   rotation    = before.rotation * r * after
    ///   scale       = s * scale_factor, for each axis
    bool movable = false;
    Transform before{};  ///< Its scale is the same on all axes.
    Quat after{};
    Vec3 scale_factor{1, 1, 1};
};

/// The box, before skinning, around the vertices that a palette entry moves.
struct EntryBounds {
    std::uint32_t entry = 0;
    Bounds bounds{};
};

/// A humanoid's role that the model's source stated. Only the importer gives the name a meaning.
struct JointRole {
    std::string role;
    std::uint32_t joint = no_index;  ///< `no_index` says that no joint has the role.
};

/// The same by its centre and half its size, for each palette entry, with those that repeat it.
struct EntryBox {
    Vec3 centre{}, half{-1, -1, -1};

    bool empty() const { return half.x < 0; }
};

struct ModelData {
    std::string name;
    Convention convention;
    std::vector<Joint> joints;
    std::vector<JointPlacement> placements;  ///< For each joint.
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<Morph> morphs;
    std::vector<Clip> clips;  ///< Those of `binding` but its last. `seal_model` fills in `duration` and `bytes`.
    std::vector<JointRole> roles;
    SpringsDef springs;
    Face face;
    std::string copyright, extras;
    std::vector<ModelPtr> clip_sets;  ///< Where the last of `clips` are from.

    // Derived by `seal_model`.
    Binding binding;
    std::uint64_t clips_fingerprint = 0;
    std::size_t clip_bytes = 0;              ///< As the kernels read them.
    std::vector<std::uint32_t> bone_joints;  ///< Each bone's movable joint, or `no_index`.
    std::vector<SkinBlocks> skin_blocks;     ///< For each mesh.
    std::vector<EntryBounds> entry_bounds;
    std::array<std::vector<EntryBox>, detail_levels> entry_boxes;
    std::vector<float> morph_reach;  ///< For each morph, the farthest that a weight of 1 can move a vertex.
    float bounds_slack = 0;          ///< How far outside the boxes dual-quaternion skinning can put a vertex.
    Bounds rest_bounds{};
    std::uint64_t fingerprint = 0;
    bool keys_visibility = false;  ///< Whether any mesh has visibility morphs.
};

/// How far outside the boxes of its entries a vertex can lie. Weights that are missing are at rest.
float bounds_margin(const ModelData& model, std::span<const float> morph_weights);

/// Around a palette's boxes, each grown by the margin.
Bounds bounds_of(std::span<const EntryBox> boxes, const Mat3x4* palette, float margin);

/// Checks every index, size and number, so the input may come from a damaged file, and derives the rest. The last
/// of `clips` is the rest pose.
Result<ModelPtr> seal_model(ModelData data, Skeleton skeleton, std::span<const ClipTracks> clips,
                            const Packing& packing = {});
/// The same for clips that are packed already.
Result<ModelPtr> seal_model(ModelData data, Skeleton skeleton, PackedSet set, std::size_t max_bytes);
/// The same for a changed copy of a model's data, which shares the original's rig and clips.
Result<ModelPtr> seal_model(ModelData data);

}  // namespace bunshin::detail
