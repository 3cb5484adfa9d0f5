// Turns a draw list's batches into instanced draws.

#include <algorithm>

#include "render/frame.h"

namespace bunshin::gl {
namespace {

/// Blended materials are often solid nearly all over. What is at least this opaque is drawn with the solid batches,
/// where the depth buffer sorts it.
constexpr float nearly_solid = 0.99f;

struct Part {
    const Model& model;
    const Mesh& mesh;
    const Material& material;
    GpuMesh& gpu;
};

Part bind_part(Frame& frame, const DrawBatch& batch) {
    const Model& model = *batch.model;
    const Mesh& mesh = model.meshes()[batch.mesh];
    const Part part{model, mesh, model.materials()[mesh.parts[batch.part].material],
                    frame.device.resources.model(batch.model).mesh(model, batch.mesh)};
    part.gpu.bind(mesh, part.material);
    return part;
}

/// The alpha of texture and vertex below which a masked material has a hole.
float mask_cutoff(const Material& material) {
    return material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff / std::max(material.diffuse.a, 1e-6f) : 0;
}

void submit(Frame& frame, const Part& part, const Run& run, bool with_adjacency) {
    const float error = frame.stage.detail_error / (run.batch->screen_size * frame.uniforms.viewport_height);
    const GLsizei count = part.gpu.bind_indices(part.mesh, run.batch->part, error, with_adjacency);
    if (count == 0) return;
    glBindBuffer(GL_ARRAY_BUFFER, run.buffer);
    integer_attribute(instance_attribute, 2, GL_UNSIGNED_INT, sizeof(DrawInstance), run.first * sizeof(DrawInstance),
                      1);
    glDrawElementsInstanced(with_adjacency ? GL_TRIANGLES_ADJACENCY : GL_TRIANGLES, count, GL_UNSIGNED_INT, nullptr,
                            static_cast<GLsizei>(run.count));
    ++frame.device.stats.draw_calls;
    frame.device.stats.triangles += static_cast<std::size_t>(count) / (with_adjacency ? 6 : 3) * run.count;
}

/// Binds the textures that a batch has, and gives the features that use them.
std::uint32_t bind_maps(Resources& resources, const DrawBatch& batch, const Material& material) {
    const auto bind = [&](Unit unit, const TexturePtr& texture, TextureSlot slot, std::uint32_t feature) {
        if (texture) resources.bind(unit, texture, material.sampling(slot));
        return texture ? feature : 0;
    };
    return bind(Unit::diffuse, batch.texture, TextureSlot::diffuse, textured) |
           (material.normal_scale != 0 ? bind(Unit::normal, material.normal_texture, TextureSlot::normal, normal_mapped)
                                       : 0) |
           bind(Unit::emissive, material.emissive_texture, TextureSlot::emissive, emissive_mapped);
}

void place_maps(const Program& program, std::uint32_t features, const Material& material) {
    if (features & textured) program.set("diffuse_placing", material.sampling(TextureSlot::diffuse).transform);
    if (features & emissive_mapped) program.set("emissive_placing", material.sampling(TextureSlot::emissive).transform);
    if (features & normal_mapped) {
        program.set("normal_placing", material.sampling(TextureSlot::normal).transform);
        program.set("normal_scale", material.normal_scale);
    }
}

void draw_surface(Frame& frame, const DrawBatch& batch, Sunlight sunlight, float least_alpha) {
    const Part part = bind_part(frame, batch);
    const Material& material = part.material;
    std::uint32_t features = frame.features | part.gpu.features();
    if (batch.casts_shadow && !frame.stage.shadows.self_shadowing) features &= ~shadow_mapped;
    if (material.alpha_mode == AlphaMode::mask || least_alpha > 0) features |= masked;
    const bool heat = frame.stage.heat_map_joint != no_index;
    if (heat) part.gpu.bind_heat(part.model, part.mesh, frame.stage.heat_map_joint);
    features |= heat ? heat_mapped : bind_maps(frame.device.resources, batch, material);

    const Program& program = frame.device.programs.use(Shader::surface, features);
    place_maps(program, features, material);
    program.set("sun_share", sunlight == Sunlight::shining ? 1.0f : 0.0f);
    program.set("shininess", std::max(material.shininess, 1.0f));
    program.set("unlit", material.unlit && !heat ? 1.0f : 0.0f);
    program.set("alpha_cutoff", mask_cutoff(material));
    program.set("least_alpha", least_alpha);
    program.set("takes_texture_alpha", material.alpha_mode == AlphaMode::blend ? 1.0f : 0.0f);
    enable(GL_CULL_FACE, !material.double_sided);
    frame.set_winding(batch.mirrored);
    submit(frame, part, {&batch, frame.device.instances, batch.first_instance, batch.instance_count}, false);
}

bool has_solid_pixels(const Frame& frame, const DrawBatch& batch) {
    const auto instances = frame.list.instances().subspan(batch.first_instance, batch.instance_count);
    return std::ranges::any_of(instances, [&](DrawInstance instance) {
        return frame.list.materials()[instance.material].diffuse.a * frame.list.objects()[instance.object].tint.a >=
               nearly_solid;
    });
}

}  // namespace

void draw_solid_models(Frame& frame, Sunlight sunlight) {
    for (const DrawBatch& batch : frame.list.batches()) {
        if (!batch.in_view || (batch.blended && !has_solid_pixels(frame, batch))) continue;
        if (sunlight == Sunlight::hidden && batch.casts_shadow && !frame.stage.shadows.self_shadowing) continue;
        draw_surface(frame, batch, sunlight, batch.blended ? nearly_solid : 0);
    }
    glDisable(GL_CULL_FACE);
}

void draw_blended_models(Frame& frame) {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    for (const DrawBatch& batch : frame.list.batches()) {
        if (batch.in_view && batch.blended) draw_surface(frame, batch, Sunlight::shining, 0);
    }
    reset_state();
}

void draw_casters(Frame& frame, std::span<const Run> runs, Shader shader,
                  const std::function<void(const Program&)>& prepare) {
    for (const Run& run : runs) {
        const Part part = bind_part(frame, *run.batch);
        std::uint32_t features = part.gpu.features() | (frame.features & encode_srgb);
        if (shader != Shader::volume && run.batch->texture && part.material.alpha_mode != AlphaMode::opaque) {
            frame.device.resources.bind(Unit::diffuse, run.batch->texture,
                                        part.material.sampling(TextureSlot::diffuse));
            features |= masked;
        }
        const Program& program = frame.device.programs.use(shader, features);
        program.set("alpha_cutoff", part.material.alpha_mode == AlphaMode::mask ? mask_cutoff(part.material) : 0.5f);
        if (features & masked) place_maps(program, textured, part.material);
        if (prepare) prepare(program);
        submit(frame, part, run, shader == Shader::volume);
    }
}

}  // namespace bunshin::gl
