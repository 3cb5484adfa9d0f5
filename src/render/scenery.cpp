// All that is drawn and is not a model or a shadow.

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "render/frame.h"

namespace bunshin {

// The shaders have a twin of this, in glsl_stage.cpp.
float ground_height(const Ground& ground, float x, float z) {
    if (ground.hills == 0 || !(ground.tile > 0)) return ground.height;
    x /= ground.tile;
    z /= ground.tile;
    const float wave = 0.6f * std::sin(0.9f * x) * std::cos(0.7f * z) + 0.4f * std::sin(0.5f * x + 1.1f * z);
    return ground.height + ground.hills * wave * std::clamp((24 - std::hypot(x, z)) / 8, 0.0f, 1.0f);
}

}  // namespace bunshin

namespace bunshin::gl {
namespace {

void begin_premultiplied_blending() {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
}

}  // namespace

void draw_ground(Frame& frame, Sunlight sunlight) {
    const Ground& ground = frame.stage.ground;
    if (!ground.visible) return;
    const bool hilly = ground.hills != 0;
    const int even_cells = hilly ? 48 : 1, rings = 5;
    const float eye_height = std::abs(frame.uniforms.eye.y - ground.height);
    const Program& program = frame.device.programs.use(Shader::ground, frame.features);
    program.set("even_cells", even_cells);
    program.set("rings", rings);
    program.set("cell_size", hilly ? ground.tile / 2 : 8 * std::max(ground.tile, eye_height));
    program.set("sun_share", sunlight == Sunlight::shining ? 1.0f : 0.0f);
    glEnable(GL_CULL_FACE);  // a camera below the ground sees through it
    frame.set_winding(false);
    glBindVertexArray(frame.device.no_attributes);
    const int cells = 2 * (even_cells + rings);
    glDrawArrays(GL_TRIANGLES, 0, 6 * cells * cells);
    glDisable(GL_CULL_FACE);
}

void draw_sky(Frame& frame) {
    if (!frame.stage.sky.visible) return;
    frame.device.programs.use(Shader::sky, frame.features & ~shadow_mapped);
    glDepthFunc(GL_LEQUAL);
    glBindVertexArray(frame.device.no_attributes);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    reset_state();
}

void draw_sprites(Frame& frame) {
    if (frame.list.sprites().empty()) return;
    Device& device = frame.device;
    const TextureSampling clamped{.wrap_u = TextureWrap::clamp, .wrap_v = TextureWrap::clamp};
    glBindVertexArray(device.sprite_array);
    upload(device.scratch, std::as_bytes(frame.list.sprites()), GL_STREAM_DRAW);
    begin_premultiplied_blending();
    for (const SpriteBatch& batch : frame.list.sprite_batches()) {
        std::uint32_t features = frame.features & encode_srgb;
        if (batch.style.texture) {
            device.resources.bind(Unit::diffuse, batch.style.texture, clamped);
            features |= textured;
        }
        const float covers = batch.style.blend == SpriteBlend::alpha ? 1 : 0;
        device.programs.use(Shader::sprite, features).set("covers", covers);
        const std::size_t first = batch.first_sprite * sizeof(Sprite);
        float_attribute(0, 4, sizeof(Sprite), first + offsetof(Sprite, position), 1);
        float_attribute(1, 4, sizeof(Sprite), first + offsetof(Sprite, color), 1);
        float_attribute(2, 3, sizeof(Sprite), first + offsetof(Sprite, streak), 1);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(batch.sprite_count));
    }
    reset_state();
}

void draw_lines(Frame& frame, std::span<const DebugLine> lines) {
    if (lines.empty()) return;
    Device& device = frame.device;
    glBindVertexArray(device.line_array);
    upload(device.scratch, std::as_bytes(lines), GL_STREAM_DRAW);
    float_attribute(0, 3, sizeof(DebugLine), offsetof(DebugLine, from), 1);
    float_attribute(1, 3, sizeof(DebugLine), offsetof(DebugLine, to), 1);
    float_attribute(2, 4, sizeof(DebugLine), offsetof(DebugLine, color), 1);
    const Program& program = device.programs.use(Shader::line, frame.features & encode_srgb);
    begin_premultiplied_blending();
    for (const bool hidden : {true, false}) {
        glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
        program.set("strength", hidden ? 0.55f : 1.0f);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(lines.size()));
    }
    reset_state();
}

}  // namespace bunshin::gl
