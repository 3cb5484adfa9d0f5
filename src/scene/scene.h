#pragma once

// What a file said, before baking: right-handed, +Y up, +Z front, metres and seconds. A reader gets there by scaling
// lengths and turning the top-level nodes, so that joints keep the local axes that they were authored with.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "bunshin/face.h"
#include "bunshin/model.h"
#include "scene/channels.h"
#include "scene/roles.h"
#include "scene/signal.h"

namespace bunshin::scene {

struct Node {
    std::string name;                 ///< UTF-8; may be empty or repeat.
    std::uint32_t parent = no_index;  ///< Below the node's own index.
    Trs local;                        ///< The stored pose.
    bool helper = false;              ///< Added by a reader, where one Trs cannot express the file's transform.
    std::string extras{};
    // Only keyed visibility needs these: a reader also works out Instance::visible.
    bool hidden = false;
    bool inherits_visibility = true;
    std::uint32_t visibility_morph = no_index;  ///< Takes the place of `hidden`.
};

struct Image {
    std::string name;
    std::string path;              ///< UTF-8, as the file spells it. Used only where `bytes` is empty.
    std::vector<std::byte> bytes;  ///< An image file: embedded, or read from `path` by the library.
    TexturePtr texture;            ///< Decoded by the library; null if that failed.
};

struct Surface {
    Material material;  ///< Without its textures, which come from these images.
    std::uint32_t image = no_index, normal_image = no_index, emissive_image = no_index;
    /// The format does not say whether the image's alpha counts: the library sets `alpha_mode` from its pixels.
    bool alpha_from_image = false;
    std::uint32_t metallic_roughness_image = no_index, occlusion_image = no_index;
    /// Where the file keeps the two apart. The library joins them into `metallic_roughness_image`.
    std::uint32_t metallic_image = no_index, roughness_image = no_index;
    bool roughness_is_gloss = false;  ///< `roughness_image` is white where the surface is smooth.
};

/// By TextureSlot.
inline constexpr std::array<std::uint32_t Surface::*, texture_slots> surface_images = {
    &Surface::image, &Surface::normal_image, &Surface::emissive_image, &Surface::metallic_roughness_image,
    &Surface::occlusion_image};

/// Triangles, counter-clockwise from the front, on vertices that are already split wherever an attribute differs.
/// Several instances may share one.
struct Geometry {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;               ///< Or empty, and the baker makes smooth ones.
    std::vector<Vec4> tangents;              ///< Or empty.
    std::vector<std::vector<Vec2>> uv_sets;  ///< v = 0 is the top of the image.
    std::vector<Color> colors;               ///< Linear; or empty.
    std::vector<std::uint32_t> indices;
    std::vector<MeshPart> parts;  ///< They cover `indices`. `material` indexes Instance::surfaces.

    std::uint32_t influences = 0;        ///< Joints and weights for each vertex; 0 if it is not skinned.
    std::vector<std::uint16_t> joints;   ///< Indices into Instance::skin.
    std::vector<float> weights;          ///< In any order, padded with 0. They are divided by their sum.
    std::vector<float> dual_quaternion;  ///< Each vertex's share of dual-quaternion skinning, or empty for none.

    std::vector<MorphTarget> morph_targets;  ///< `morph` indexes Instance::morphs.
    std::vector<VertexAttribute> attributes{};
};

struct SkinJoint {
    std::uint32_t node = 0;
    Matrix inverse_bind{1};  ///< From the geometry's space to the node's.
};

/// A geometry placed in the scene. A vertex with weights goes to the sum of weight * node's world * inverse_bind *
/// position. One without, as all are where there is no skin, goes to this node's world * offset * position.
struct Instance {
    std::string name;
    std::uint32_t node = 0;
    std::uint32_t geometry = 0;
    Matrix offset{1};
    bool visible = true;
    std::vector<SkinJoint> skin;
    std::vector<std::uint32_t> surfaces;  ///< Indices into Scene::surfaces; `no_index` for a plain one.
    std::vector<std::uint32_t> morphs;    ///< Indices into Scene::morphs.
    std::string extras{};
    // What it has apart from its nodes; see visibility.h.
    bool hidden_itself = false;
    std::vector<std::uint32_t> visibility_morphs{};
};

struct NodeMotion {
    std::uint32_t node = 0;
    SignalPtr<Trs> local;
};

/// A node's motion by its parts, of which any may be null.
struct NodeParts {
    std::uint32_t node = 0;
    SignalPtr<Vector> translation, scale;
    SignalPtr<Quaternion> rotation;
};

struct MorphMotion {
    std::uint32_t morph = 0;
    SignalPtr<double> weight;
};

struct ExpressionMotion {
    std::string name;
    SignalPtr<double> weight;
};

/// What a VRM animation asks of whatever face plays it.
struct FaceMotion {
    std::vector<ExpressionMotion> expressions;
    SignalPtr<Quaternion> gaze;  ///< Turns +Z, which is straight ahead, to where the eyes look. May be null.
};

/// A clip as authored. Nodes and morphs that it does not name keep their stored values.
struct Take {
    std::string name;
    double start = 0;  ///< Time t in the clip is `start + t` on its signals.
    double duration = 0;
    double frame_rate = 0;  ///< 0 where the format has none.
    bool baked = false;     ///< Keyed on every frame by an exporter: nobody authored what lies between frames.
    bool keyed = false;     ///< It has keys, even if it names no motion because they all hold the stored pose.
    std::vector<NodeMotion> nodes;
    std::vector<MorphMotion> morphs;
    std::vector<NodeChannels> channels;  ///< In place of `nodes` where the file has no skeleton: for binding only.
    /// `nodes` again, from a file that has no hierarchy. Binding takes these as the character's own local values.
    std::vector<NodeParts> parts;
    std::string extras{};
    FaceMotion face{};
};

struct Scene {
    std::vector<Node> nodes;
    std::vector<Geometry> geometries;
    std::vector<Instance> instances;
    std::vector<Surface> surfaces;
    std::vector<Image> images;
    std::vector<Morph> morphs;
    std::vector<Take> takes;
    std::shared_ptr<const Rig> rig;          ///< Null where the format's nodes have no Euler channels.
    std::vector<anatomy::StatedRole> roles;  ///< A later one overrules an earlier.
    std::string copyright{}, extras{};
    SpringsDef springs{};  ///< Each joint is "#" and the index of a node.
    Face face{};           ///< Its joints are nodes, and its materials surfaces.

    /// Appends a node and returns its index.
    std::uint32_t add_node(Node node);
    /// Likewise from a matrix, with a helper node above it if the matrix has shear.
    std::uint32_t add_node(std::string name, std::uint32_t parent, const Matrix& local);
    /// After nodes have been inserted. `numbers` has the new index of each old node.
    void renumber_springs_and_gaze(const std::vector<std::uint32_t>& numbers);
};

}  // namespace bunshin::scene
