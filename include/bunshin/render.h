#pragma once

// The OpenGL 3.3 renderer, in the target `bunshin::render`. It takes +Y as up, and its default lengths are metres.
// Make, use and destroy a Renderer or RenderTarget on one thread, with the same context current.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "bunshin/debug_draw.h"
#include "bunshin/draw_list.h"
#include "bunshin/result.h"

namespace bunshin {

/// The directional light, and the one that casts shadows.
struct Sun {
    Vec3 direction{0.5f, -0.72f, -0.48f};  ///< The way that its light travels.
    Color color{1.15f, 1.02f, 0.83f};
};

struct PointLight {
    Vec3 position{};
    Color color{};    ///< May exceed 1.
    float range = 5;  ///< Its light fades to nothing at this distance.
};

inline constexpr std::size_t max_point_lights = 8;

struct Lights {
    Sun sun{};
    Color ambient_above{0.36f, 0.43f, 0.56f};  ///< On surfaces that face up.
    Color ambient_below{0.26f, 0.23f, 0.2f};   ///< On those that face down.
    std::vector<PointLight> points;            ///< At most `max_point_lights`.
};

struct Sky {
    /// True clears the framebuffer and paints the sky. False draws over what it holds, against its depth.
    bool visible = true;
    Color zenith{0.12f, 0.33f, 0.78f};
    Color horizon{0.7f, 0.78f, 0.86f};
    /// Square faces of one size, in place of the gradient: +X, -X, +Y, -Y, +Z, -Z, as a DDS cube map has them.
    std::array<TexturePtr, 6> cube{};
    float haze_distance = 150;  ///< At which things have faded halfway into the sky; 0 for clear air.
};

/// An endless tiled floor.
struct Ground {
    bool visible = true;
    float height = 0;  ///< Blob and planar shadows lie here, also where the floor is your own.
    Color color{0.4f, 0.36f, 0.29f};
    float tile = 1;     ///< The side of one tile.
    float pattern = 1;  ///< How strongly the tiles show; 0 is plain.
    float hills = 0;    ///< How far it rises and falls within 24 tiles of the origin.
};

/// The y of the ground at a place.
float ground_height(const Ground& ground, float x, float z);

enum class ShadowKind : std::uint8_t {
    none,
    blob,    ///< A soft spot on the ground below each caster.
    planar,  ///< The caster flattened onto the ground. Needs a stencil buffer.
    map,     ///< Filtered cascades: soft edges, on any surface.
    volume,  ///< Exact hard edges, on any surface. Needs a stencil buffer.
};

struct Shadows {
    ShadowKind kind = ShadowKind::map;
    bool self_shadowing = true;  ///< For maps and volumes. False keeps shadows off everything that casts one.
    float distance = 40;         ///< How far from the camera maps and volumes reach.
    std::uint32_t map_size = 2048;
    std::uint32_t cascades = 3;  ///< From 1 to 4. Each reaches three times as far as the one before.
};

/// Everything about a picture that is not in the draw list. Any of it may change from frame to frame.
struct Stage {
    Lights lights{};
    Sky sky{};
    Ground ground{};
    Shadows shadows{};
    /// Distant meshes are simplified for as long as their shape moves by less than this many pixels. 0 never does.
    float detail_error = 1;
    /// Paints models with this joint's skin weights, from blue at 0 to red at 1.
    std::uint32_t heat_map_joint = no_index;
};

/// What `DrawList::begin` needs to keep this stage's shadow casters.
ShadowCulling shadow_culling(const Stage& stage);

struct RenderStats {
    std::size_t draw_calls = 0, triangles = 0;  ///< Of models in the last frame, over all passes.
    std::size_t models = 0, textures = 0;       ///< How many have a copy on the GPU.
};

class Renderer {
public:
    /// Fails unless the current context has OpenGL 3.3.
    static Result<std::unique_ptr<Renderer>> create();
    ~Renderer();

    /// Draws into the bound framebuffer and viewport, which need a depth buffer. Colours are encoded for it: sRGB
    /// unless it holds floats. It uploads models and textures on first use, and frees those that nobody holds.
    /// The framebuffer and viewport stay bound. Capabilities, masks and blend, depth and stencil functions are left at
    /// OpenGL's defaults; programs, vertex arrays, buffers and texture units 0 to 9 are left unbound.
    Status draw(const DrawList& list, const Stage& stage = {}, std::span<const DebugLine> lines = {});

    RenderStats stats() const;

private:
    struct State;
    explicit Renderer(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

/// A framebuffer with all that the renderer can use: sRGB colour, depth, stencil and multisampling.
class RenderTarget {
public:
    /// `samples` is lowered to what the driver has; 1 turns anti-aliasing off.
    static Result<std::unique_ptr<RenderTarget>> create(std::uint32_t width, std::uint32_t height,
                                                        std::uint32_t samples = 4);
    ~RenderTarget();

    std::uint32_t width() const;
    std::uint32_t height() const;

    /// Binds it and sets the viewport.
    void bind();
    /// Merges the samples into the finished picture and binds that, for panels to be drawn over it.
    void resolve();
    /// Copies the finished picture into a framebuffer of the same size, and binds that. 0 is the window's.
    void copy_to(std::uint32_t framebuffer) const;
    /// The finished picture.
    Texture read() const;

private:
    struct State;
    explicit RenderTarget(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

}  // namespace bunshin
