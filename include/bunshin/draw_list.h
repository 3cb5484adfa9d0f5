#pragma once

// What to draw this frame, for any renderer. It is part of `bunshin::runtime` and knows no graphics API.

#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "bunshin/camera.h"
#include "bunshin/model.h"
#include "bunshin/result.h"

namespace bunshin {

class Outfits;
class World;

/// One placed and posed model. Six 16-byte rows, ready to upload.
struct DrawObject {
    Mat3x4 transform{};              ///< From model space to the world.
    Color tint{};                    ///< Multiplies the diffuse colour of each of its materials.
    Bounds bounds{};                 ///< Around the pose, in the world.
    std::uint32_t first_matrix = 0;  ///< Where its palette starts in `DrawList::palettes`.
    std::uint32_t first_morph = 0;   ///< Where its weights start in `DrawList::morph_weights`.
};

/// What an object showed a frame ago, for motion vectors. Four 16-byte rows.
struct DrawPrevious {
    Mat3x4 transform{};
    std::uint32_t first_matrix = 0, first_morph = 0;
    std::uint32_t unused[2] = {};
};

/// A material's colours after a clone's overrides. Four 16-byte rows. Its diffuse alpha is 1 unless it should blend.
struct DrawMaterial {
    Color diffuse{}, ambient{}, specular{}, emissive{};
    bool operator==(const DrawMaterial&) const = default;
};

/// One mesh part of one object.
struct DrawInstance {
    std::uint32_t object = 0;    ///< Index into `DrawList::objects`.
    std::uint32_t material = 0;  ///< Index into `DrawList::materials`.
};

/// One instanced draw.
struct DrawBatch {
    ModelPtr model;
    std::uint32_t mesh = 0, part = 0;
    TexturePtr texture;  ///< After overrides; may be null.
    std::uint32_t first_instance = 0, instance_count = 0;
    bool blended = false;       ///< See-through, by its material or by an alpha below 1.
    bool mirrored = false;      ///< Its front faces wind clockwise.
    bool in_view = true;        ///< False for objects that are listed only because their shadows may show.
    bool casts_shadow = false;  ///< False below half alpha, and in a list that was begun without shadows.
    /// No object's diagonal spans more than this share of the picture's height: a guide to the level of detail.
    /// Infinity for those that are close.
    float screen_size = 0;
};

/// A picture that always faces the camera: a bullet, a spark.
struct Sprite {
    Vec3 position{};
    float radius = 0.1f;
    Color color{};
    Vec3 streak{};  ///< Stretches it forwards and back by this vector, and turns its top that way.
};

enum class SpriteBlend : std::uint8_t { additive, alpha };

struct SpriteStyle {
    TexturePtr texture;  ///< Null for a round glow with a white core.
    SpriteBlend blend = SpriteBlend::additive;
    bool operator==(const SpriteStyle&) const = default;
};

struct SpriteBatch {
    SpriteStyle style;
    std::uint32_t first_sprite = 0, sprite_count = 0;
};

/// Where shadows fall, so that a caster outside the picture is kept when its shadow may be inside.
struct ShadowCulling {
    Vec3 direction{};                                       ///< The way that the light travels. Zero for no shadows.
    float floor = -std::numeric_limits<float>::infinity();  ///< Nothing below this y receives a shadow.
};

struct DrawOptions {
    bool casts_shadow = true;  ///< False for scenery, which only receives shadows, and for things that glow.
    /// For a world: refers to its palettes where they lie, and copies none; see `DrawList::borrowed_palettes`. Draw
    /// the list before the world's next pose, destroy or restore.
    bool borrow_palettes = false;
    /// For a world: memory that holds what `World::pose_into` wrote. It is always borrowed. To get previous poses, it
    /// must also hold those of the frame before.
    std::span<const Mat3x4> posed_into{};
    /// For a world: the pieces that its clones wear. Their batches have Piece::model.
    const Outfits* outfits = nullptr;
};

/// A pose that `DrawList::add_pose` stored. It is good until the next `begin`.
struct PoseId {
    std::uint32_t index = 0, frame = 0;
};

/// Fill it between `begin` and `finish`, then read it. It copies what it is given, and holds its models and textures
/// until the next `begin`. It allocates nothing once it has seen its largest frame. One thread at a time may fill it.
class DrawList {
public:
    DrawList();
    ~DrawList();
    DrawList(DrawList&& other) noexcept;
    DrawList& operator=(DrawList&& other) noexcept;

    /// Empties the list. What is added next is culled against this camera.
    void begin(const Camera& camera, const ShadowCulling& shadows = {});

    /// Every clone that has been posed, in the world's memory or in `DrawOptions::posed_into`, as it was last posed. It
    /// is an error if the world has clones and none of them has been posed.
    Status add(const World& world, const DrawOptions& options = {});

    /// Stores a pose that any number of objects can share. `palette` has `Model::palette_size` matrices or more;
    /// `morph_weights` has one for each morph, or none for their rest weights.
    Result<PoseId> add_pose(const ModelPtr& model, std::span<const Mat3x4> palette,
                            std::span<const float> morph_weights = {});
    /// One object in that pose, with the model's own materials and visible meshes.
    Status add(PoseId pose, const Mat3x4& transform, Color tint = {}, const DrawOptions& options = {});

    /// Calls in a row with the same style make one batch. Sprites are drawn after models, batch by batch.
    void add(std::span<const Sprite> sprites, const SpriteStyle& style = {});

    /// Sorts what was added into batches.
    void finish();

    const Camera& camera() const;
    /// In drawing order: solid batches first, then blended ones from back to front.
    std::span<const DrawBatch> batches() const;
    std::span<const DrawInstance> instances() const;
    std::span<const DrawObject> objects() const;
    std::span<const DrawMaterial> materials() const;
    /// One for each object, or empty unless a world was posed with PoseOptions::keep_previous.
    std::span<const DrawPrevious> previous() const;
    std::span<const Mat3x4> palettes() const;
    /// Memory that the list only refers to. `first_matrix` counts through `palettes` and then through each of these, so
    /// upload them end to end.
    std::span<const std::span<const Mat3x4>> borrowed_palettes() const;
    std::span<const float> morph_weights() const;
    std::span<const SpriteBatch> sprite_batches() const;
    /// Within a batch of `SpriteBlend::alpha`, from back to front.
    std::span<const Sprite> sprites() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace bunshin
