#pragma once

// What the passes of one frame share, and the passes themselves. Each pass finds the state that `reset_state` sets, and
// leaves it so.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "bunshin/render.h"
#include "render/gl.h"
#include "render/programs.h"
#include "render/resources.h"

namespace bunshin::gl {

inline constexpr std::uint32_t max_cascades = 4;

/// The `Frame` block in glsl_stage.cpp has the same layout.
struct FrameUniforms {
    Mat4 view_projection;
    Mat4 shadow_matrices[max_cascades];
    float shadow_ends[max_cascades] = {}, shadow_texels[max_cascades] = {};
    Vec4 point_places[max_point_lights];
    Color point_colors[max_point_lights];
    // clang-format off
    Vec3 eye;           float haze_rate = 0;
    Vec3 right;         float viewport_width = 0;
    Vec3 up;            float viewport_height = 0;
    Vec3 forward;       float tan_half_view = 0;
    Vec3 to_sun;        std::int32_t point_count = 0;
    Vec3 sun_color;     float shadow_distance = 0;
    Vec3 ambient_above; float ground_level = 0;
    Vec3 ambient_below; float ground_tile = 1;
    Vec3 zenith;        float ground_hills = 0;
    Vec3 horizon;       float ground_pattern = 0;
    Vec3 ground_color;  float aspect = 1;
    // clang-format on
};

/// Some of a batch's instances, in the buffer that holds them.
struct Run {
    const DrawBatch* batch = nullptr;
    GLuint buffer = 0;
    std::uint32_t first = 0, count = 0;
};

/// What lasts from frame to frame.
struct Device {
    Programs programs;
    Resources resources;
    Table palettes, objects, materials, morph_weights;
    Buffer uniforms, instances, scratch;
    VertexArray no_attributes, blob_array, sprite_array, line_array;

    TextureObject shadow_map;
    Framebuffer shadow_framebuffer;
    std::uint32_t shadow_size = 0, shadow_layers = 0;

    std::vector<Run> caster_runs;
    std::vector<DrawInstance> caster_instances;
    std::vector<Vec4> blobs;
    std::vector<std::uint32_t> blob_of;  ///< For each object.
    RenderStats stats;
};

struct Frame {
    Device& device;
    const DrawList& list;
    const Stage& stage;
    FrameUniforms uniforms{};
    std::uint32_t features = 0;  ///< Those that the stage and the framebuffer ask of every shader.
    GLuint framebuffer = 0;
    GLint viewport[4] = {};

    /// Which way front faces wind: mirroring and a left-handed camera each turn it round.
    void set_winding(bool mirrored) const {
        glFrontFace(mirrored != (list.camera().handedness == Handedness::left) ? GL_CW : GL_CCW);
    }
};

/// Depth-tested and written, with no blending, culling or stencil.
void reset_state();

// models.cpp

/// The sun is hidden on the second drawing of what lies inside shadow volumes.
enum class Sunlight : std::uint8_t { shining, hidden };

void draw_solid_models(Frame& frame, Sunlight sunlight);
void draw_blended_models(Frame& frame);
/// Draws casters with one of the shadow shaders. `prepare` sets that shader's own uniforms.
void draw_casters(Frame& frame, std::span<const Run> runs, Shader shader,
                  const std::function<void(const Program&)>& prepare = {});

// shadows.cpp

/// Fills in the shadow matrices, before the uniforms are uploaded.
void fit_cascades(Frame& frame);
void draw_shadow_map(Frame& frame);
void draw_blobs(Frame& frame);
void draw_planar_shadows(Frame& frame);
void draw_shadow_volumes(Frame& frame);

// scenery.cpp

void draw_ground(Frame& frame, Sunlight sunlight);
void draw_sky(Frame& frame);
void draw_sprites(Frame& frame);
void draw_lines(Frame& frame, std::span<const DebugLine> lines);

}  // namespace bunshin::gl
