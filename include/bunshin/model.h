#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/convention.h"
#include "bunshin/math.h"
#include "bunshin/result.h"
#include "bunshin/springs.h"

namespace bunshin {

namespace detail {
struct ModelData;
}

/// An index that refers to nothing.
inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

/// Four bytes a pixel (red, green, blue, alpha), top row first. Colours are sRGB.
struct Texture {
    std::string name;
    std::uint32_t width = 0, height = 0;
    std::vector<std::uint8_t> pixels;
};

using TexturePtr = std::shared_ptr<const Texture>;

enum class AlphaMode : std::uint8_t { opaque, mask, blend };
enum class TextureWrap : std::uint8_t { repeat, clamp, mirror };

/// How a texture is shrunk: within one mipmap level, then between two. `automatic` leaves it to the renderer.
enum class MinFilter : std::uint8_t {
    automatic,
    nearest,
    linear,
    nearest_mipmap_nearest,
    linear_mipmap_nearest,
    nearest_mipmap_linear,
    linear_mipmap_linear,
};

/// A texture is read at u * u_axis + v * v_axis + offset.
struct UvTransform {
    Vec2 u_axis{1, 0}, v_axis{0, 1}, offset{};
    bool operator==(const UvTransform&) const = default;
};

/// How one of a material's textures lies on a mesh.
struct TextureSampling {
    std::uint32_t uv_set = 0;  ///< A mesh that lacks it uses its first.
    TextureWrap wrap_u = TextureWrap::repeat, wrap_v = TextureWrap::repeat;
    bool smooth = true;  ///< False keeps magnified pixels square.
    MinFilter min_filter = MinFilter::automatic;
    UvTransform transform{};
    bool operator==(const TextureSampling&) const = default;
};

enum class TextureSlot : std::uint8_t { diffuse, normal, emissive, metallic_roughness, occlusion };
inline constexpr std::size_t texture_slots = 5;

/// `extras`, here and below, is what the author attached for the game to read: JSON text, or empty.
struct Material {
    std::string name;
    Color diffuse{};  ///< With the alpha. It multiplies the texture and the vertex colours.
    Color ambient{};  ///< How much ambient light the surface takes, on top of its diffuse colour.
    Color specular{0, 0, 0, 1};
    Color emissive{0, 0, 0, 1};
    float shininess = 16;  ///< The specular exponent.
    TexturePtr texture;
    TexturePtr normal_texture;    ///< Tangent-space, not sRGB.
    TexturePtr emissive_texture;  ///< Multiplies `emissive`.
    std::uint32_t uv_set = 0;
    TextureWrap wrap_u = TextureWrap::repeat, wrap_v = TextureWrap::repeat;
    bool smooth = true;  ///< False keeps magnified pixels square.
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5f;
    bool double_sided = false;
    bool unlit = false;

    // The physically based description, as glTF defines it. `diffuse` is the base colour.
    float metallic = 0;
    std::optional<float> roughness{};         ///< Empty where the source has only `specular` and `shininess`.
    TexturePtr metallic_roughness_texture{};  ///< Green multiplies `roughness` and blue `metallic`; not sRGB.
    TexturePtr occlusion_texture{};           ///< In red; not sRGB.
    float occlusion_strength = 1;
    float normal_scale = 1;       ///< Multiplies the x and y of `normal_texture`.
    float emissive_strength = 1;  ///< What `emissive` has already been multiplied by.
    /// By TextureSlot. One that is empty goes by `uv_set`, `wrap_u`, `wrap_v` and `smooth`.
    std::array<std::optional<TextureSampling>, texture_slots> samplings{};
    std::string extras{};

    const TexturePtr& map(TextureSlot slot) const;
    TextureSampling sampling(TextureSlot slot) const;
};

/// Any node of the source file: a bone, a socket, a group or the node of a mesh.
struct Joint {
    std::string name;
    std::uint32_t parent = no_index;  ///< Always below the joint's own index.
    Transform rest{};                 ///< The stored pose, relative to the parent.
    std::string extras{};
};

/// A named shape that clips and clones can weight.
struct Morph {
    std::string name;
    float rest_weight = 0;
    bool visibility = false;  ///< It has no shape, and carries keyed visibility: see Mesh::visibility_morphs.
};

/// Offsets for some vertices of a mesh, added before skinning.
struct MorphTarget {
    std::uint32_t morph = 0;
    /// For in-between shapes: maps the morph's weight (x, rising) to how much of this target is applied (y). The points
    /// are joined by straight lines, which continue past both ends. If it is empty, the weight is applied as it is.
    std::vector<Vec2> ramp;
    std::vector<std::uint32_t> vertices;
    std::vector<Vec3> positions;  ///< One for each of `vertices`.
    std::vector<Vec3> normals;    ///< Likewise, or empty.
    std::vector<Vec3> tangents;   ///< Likewise, or empty.

    float share(float weight) const;
};

/// A run of `Mesh::indices` that has one material.
struct MeshPart {
    std::uint32_t first_index = 0, index_count = 0;
    std::uint32_t material = 0;
};

/// A further vertex colour, which is named COLOR_1, COLOR_2 and so on, or an attribute of the author's own.
struct VertexAttribute {
    std::string name;
    std::uint32_t width = 1;    ///< Numbers for each vertex, from 1 to 4; a colour has 4.
    std::vector<float> values;  ///< As the file has them: no convention or skin changes them.
};

/// Triangles, counter-clockwise from the front (clockwise in a left-handed convention). Every mesh is skinned: a rigid
/// one has a single influence. A vertex's place in model space is the sum of weight * palette[entry] * position.
struct Mesh {
    std::string name;
    std::uint32_t joint = 0;  ///< The node that holds it in the source file.
    bool visible = true;      ///< Whether new clones show it.
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec4> tangents;              ///< Or empty. w is the sign of the bitangent.
    std::vector<std::vector<Vec2>> uv_sets;  ///< v = 0 is the top of the image.
    std::vector<Color> colors;               ///< Or empty.
    std::vector<std::uint32_t> indices;
    std::vector<MeshPart> parts;
    std::uint32_t influences = 1;        ///< Entries and weights for each vertex: heaviest first, padded with weight 0.
    std::vector<std::uint16_t> entries;  ///< Indices into the palette.
    std::vector<float> weights;          ///< A vertex's weights sum to 1.
    std::vector<float> dual_quaternion;  ///< Each vertex's share of dual-quaternion skinning, or empty for none.
    std::vector<MorphTarget> morph_targets;
    std::vector<VertexAttribute> attributes{};
    /// If there are any, they take the place of `visible`: the mesh shows while each has a weight of 0.5 or more.
    std::vector<std::uint32_t> visibility_morphs{};
    std::string extras{};
};

struct Clip {
    std::string name;
    float duration = 0;    ///< Seconds.
    float frame_rate = 0;  ///< Of the source, in frames a second.
    bool moves = false;    ///< False for a held pose.
    std::size_t bytes = 0;
    float error_at_keys = 0;       ///< The worst that the baker measured, as a share of the pose's diagonal.
    float error_between_keys = 0;  ///< Likewise; 0 for a baked export, which has no motion of its own there.
    std::string extras{};
};

/// What a model holds in memory, in bytes.
struct ModelMemory {
    std::size_t meshes = 0, clips = 0, textures = 0;
    std::size_t working = 0;  ///< Compact clips that have been unpacked so far; see Limits::working_bytes.
    bool operator==(const ModelMemory&) const = default;
};

/// Everything that clones share: hierarchy, meshes, materials and clips. It never changes, so any number of threads may
/// read it. Get one from a Library, or from `read_model`.
class Model {
public:
    explicit Model(std::unique_ptr<const detail::ModelData> data);
    ~Model();

    const std::string& name() const;
    /// The axes and unit of all its numbers, and of its clones' poses.
    const Convention& convention() const;
    /// As the file states it, or empty.
    const std::string& copyright() const;
    /// A JSON object that may have "file", "asset", "scene" and, for a VRM character's licence, "vrm"; or empty.
    const std::string& extras() const;
    std::span<const Joint> joints() const;
    std::span<const Mesh> meshes() const;
    std::span<const Material> materials() const;
    std::span<const Morph> morphs() const;
    std::span<const Clip> clips() const;
    /// Those that its file declares. Every clone has them, besides any of its controller.
    const SpringsDef& springs() const;

    /// The first index with that name. The error lists the names that exist.
    Result<std::uint32_t> find_joint(std::string_view name) const;
    Result<std::uint32_t> find_mesh(std::string_view name) const;
    Result<std::uint32_t> find_material(std::string_view name) const;
    Result<std::uint32_t> find_morph(std::string_view name) const;
    Result<std::uint32_t> find_clip(std::string_view name) const;

    /// The matrices in one clone's palette.
    std::uint32_t palette_size() const;
    /// The room that one palette takes in an array of them: `palette_size` rounded up to whole cache lines.
    std::uint32_t palette_stride() const;
    /// The joint that a palette entry follows, or `no_index` where it never moves.
    std::uint32_t palette_joint(std::uint32_t entry) const;

    /// Around the stored pose: its meshes or, where there are none, its joints.
    Bounds bounds() const;
    /// Around any pose, in model space: never too small, and usually a little too large.
    Bounds bounds(std::span<const Mat3x4> palette, std::span<const float> morph_weights = {}) const;

    /// A hash of all that a simulation can depend on: the hierarchy and the clips.
    std::uint64_t fingerprint() const;
    ModelMemory memory() const;

    /// For Bunshin's own libraries.
    const detail::ModelData& data() const { return *data_; }

private:
    std::unique_ptr<const detail::ModelData> data_;
};

using ModelPtr = std::shared_ptr<const Model>;

/// The same model in other axes or another unit. It is as exact and as fast as the original, and shares its textures.
Result<ModelPtr> in_convention(const ModelPtr& model, const Convention& convention);

}  // namespace bunshin
