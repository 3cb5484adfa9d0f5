#pragma once

// What a file said, before baking: right-handed, +Y up, +Z front, metres and seconds. A reader gets there by scaling
// lengths and turning the top-level nodes, so that joints keep the local axes that they were authored with.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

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
};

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

    /// Appends a node and returns its index.
    std::uint32_t add_node(Node node);
    /// Likewise from a matrix, with a helper node above it if the matrix has shear.
    std::uint32_t add_node(std::string name, std::uint32_t parent, const Matrix& local);
};

}  // namespace bunshin::scene
