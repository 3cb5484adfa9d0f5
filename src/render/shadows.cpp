// The four shadows. docs/rendering.md explains how each works.

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "render/frame.h"

namespace bunshin::gl {
namespace {

/// The sine of the lowest sun whose shadows still reach the ground at a useful distance.
constexpr float lowest_sun = 0.02f;

Vec3 centre_of(const Bounds& bounds) { return lerp(bounds.min, bounds.max, 0.5f); }
float radius_of(const Bounds& bounds) { return length(bounds.max - bounds.min) / 2; }

/// The casters whose bounds pass a test, uploaded.
template <class Test>
std::span<const Run> select_casters(Frame& frame, const Test& passes) {
    Device& device = frame.device;
    device.caster_runs.clear();
    device.caster_instances.clear();
    const std::span<const DrawObject> objects = frame.list.objects();
    for (const DrawBatch& batch : frame.list.batches()) {
        if (!batch.casts_shadow) continue;
        const auto first = static_cast<std::uint32_t>(device.caster_instances.size());
        for (const DrawInstance instance : frame.list.instances().subspan(batch.first_instance, batch.instance_count)) {
            if (passes(objects[instance.object].bounds)) device.caster_instances.push_back(instance);
        }
        const auto count = static_cast<std::uint32_t>(device.caster_instances.size()) - first;
        if (count > 0) device.caster_runs.push_back({&batch, device.scratch, first, count});
    }
    upload(device.scratch, std::as_bytes(std::span(device.caster_instances)), GL_STREAM_DRAW);
    return device.caster_runs;
}

void make_shadow_map(Device& device, const Shadows& shadows) {
    bind_texture(Unit::shadow, GL_TEXTURE_2D_ARRAY, device.shadow_map);
    if (device.shadow_size == shadows.map_size && device.shadow_layers == shadows.cascades) return;
    const auto size = static_cast<GLsizei>(shadows.map_size);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT16, size, size, static_cast<GLsizei>(shadows.cascades), 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, nullptr);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    device.shadow_size = shadows.map_size;
    device.shadow_layers = shadows.cascades;
}

float clip_coordinate(const Mat4& matrix, int row, Vec3 point) {
    const float* m = matrix.m[row];
    return dot({m[0], m[1], m[2]}, point) + m[3];
}

/// Multiplies the picture by what is drawn.
void begin_darkening() {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    glDepthMask(GL_FALSE);
}

const Mat3x4& matrix_in(const DrawList& list, std::size_t index) {
    std::span<const Mat3x4> part = list.palettes();
    for (std::size_t next = 0; index >= part.size(); part = list.borrowed_palettes()[next++]) index -= part.size();
    return part[index];
}

Vec4 make_blob(const Frame& frame, const DrawObject& object, const BlobAnchor& anchor) {
    const Mat3x4& matrix = matrix_in(frame.list, object.first_matrix + anchor.entry);
    const Vec3 centre = transform_point(object.transform, transform_point(matrix, anchor.point));
    const float radius = anchor.radius * std::cbrt(std::abs(determinant(object.transform)));
    const float ground = ground_height(frame.stage.ground, centre.x, centre.z);
    // It spreads and fades as its caster leaves the ground.
    const float spread = 1 + 0.2f * std::max(object.bounds.min.y - ground, 0.0f) / std::max(radius, 1e-12f);
    return {centre.x, centre.z, radius * std::min(spread, 1.5f), object.bounds.max.y > ground ? 1 / spread : 0};
}

}  // namespace

// A cascade covers a sphere around its slice of the view, so its size does not change as the camera turns, and it moves
// by whole texels. Together these keep edges from shimmering.
void fit_cascades(Frame& frame) {
    FrameUniforms& uniforms = frame.uniforms;
    const Shadows& shadows = frame.stage.shadows;
    const CameraAxes light = camera_axes({.position = {}, .target = -uniforms.to_sun});
    const float slope_squared = std::pow(uniforms.tan_half_view * std::hypot(1.0f, uniforms.aspect), 2.0f);
    std::ranges::fill(uniforms.shadow_ends, std::numeric_limits<float>::max());
    float start = 0;
    for (std::uint32_t cascade = 0; cascade < shadows.cascades; ++cascade) {
        const float end = shadows.distance / std::pow(3.0f, static_cast<float>(shadows.cascades - 1 - cascade));
        const float middle = std::min(end, (start + end) / 2 * (1 + slope_squared));
        const float margin = 1 + 8 / static_cast<float>(shadows.map_size);
        const float radius = std::sqrt((end - middle) * (end - middle) + end * end * slope_squared) * margin;
        const float texel = 2 * radius / static_cast<float>(shadows.map_size);
        const Vec3 centre = uniforms.eye + uniforms.forward * middle;
        const Vec3 axes[] = {light.right, light.up, light.forward};
        for (int row = 0; row < 3; ++row) {
            const Vec3 scaled = axes[row] * (1 / radius);
            const float shift = std::round(dot(axes[row], centre) / texel) * texel / radius;
            std::ranges::copy(std::array{scaled.x, scaled.y, scaled.z, -shift},
                              uniforms.shadow_matrices[cascade].m[row]);
        }
        uniforms.shadow_texels[cascade] = texel;
        if (cascade + 1 < shadows.cascades) uniforms.shadow_ends[cascade] = end;
        start = end;
    }
}

void draw_shadow_map(Frame& frame) {
    Device& device = frame.device;
    const Shadows& shadows = frame.stage.shadows;
    make_shadow_map(device, shadows);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, device.shadow_framebuffer);
    glDrawBuffer(GL_NONE);
    glViewport(0, 0, static_cast<GLsizei>(shadows.map_size), static_cast<GLsizei>(shadows.map_size));
    glEnable(GL_DEPTH_CLAMP);  // casters between the sun and the cascade land on its near plane
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5f, 4);
    for (int cascade = 0; cascade < static_cast<int>(shadows.cascades); ++cascade) {
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, device.shadow_map, 0, cascade);
        glClear(GL_DEPTH_BUFFER_BIT);
        const Mat4& matrix = frame.uniforms.shadow_matrices[cascade];
        const float scale = 2 / (frame.uniforms.shadow_texels[cascade] * static_cast<float>(shadows.map_size));
        const auto reaches_cascade = [&](const Bounds& bounds) {
            const Vec3 centre = centre_of(bounds);
            return std::max({std::abs(clip_coordinate(matrix, 0, centre)), std::abs(clip_coordinate(matrix, 1, centre)),
                             clip_coordinate(matrix, 2, centre)}) <= 1 + radius_of(bounds) * scale;
        };
        draw_casters(frame, select_casters(frame, reaches_cascade), Shader::depth,
                     [&](const Program& program) { program.set("cascade", cascade); });
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame.framebuffer);
    glViewport(frame.viewport[0], frame.viewport[1], frame.viewport[2], frame.viewport[3]);
    reset_state();
}

void draw_blobs(Frame& frame) {
    Device& device = frame.device;
    device.blobs.clear();
    // The objects of a clone's pieces follow its own, in the same place and bounds. They share the widest of their
    // blobs.
    const std::span<const DrawObject> objects = frame.list.objects();
    device.blob_of.resize(objects.size());
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (i == 0 || objects[i].bounds != objects[i - 1].bounds || objects[i].transform != objects[i - 1].transform)
            device.blobs.emplace_back();
        device.blob_of[i] = static_cast<std::uint32_t>(device.blobs.size() - 1);
    }
    for (const DrawBatch& batch : frame.list.batches()) {
        if (!batch.casts_shadow) continue;
        const BlobAnchor& anchor = device.resources.model(batch.model).anchor();
        for (const DrawInstance instance : frame.list.instances().subspan(batch.first_instance, batch.instance_count)) {
            const Vec4 blob = make_blob(frame, objects[instance.object], anchor);
            Vec4& widest = device.blobs[device.blob_of[instance.object]];
            if (blob.z > widest.z) widest = blob;
        }
    }
    std::erase(device.blobs, Vec4{});
    glBindVertexArray(device.blob_array);
    upload(device.scratch, std::as_bytes(std::span(device.blobs)), GL_STREAM_DRAW);
    float_attribute(0, 4, sizeof(Vec4), 0, 1);
    const int cells = frame.stage.ground.hills != 0 ? 4 : 1;
    device.programs.use(Shader::blob, frame.features & encode_srgb).set("cells", cells);
    begin_darkening();
    glDrawArraysInstanced(GL_TRIANGLES, 0, 6 * cells * cells, static_cast<GLsizei>(device.blobs.size()));
    reset_state();
}

void draw_planar_shadows(Frame& frame) {
    if (frame.uniforms.to_sun.y < lowest_sun) return;
    begin_darkening();
    glEnable(GL_CLIP_DISTANCE0);
    // The stencil lets each sample be darkened once, however many triangles fall on it.
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xFF);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    draw_casters(frame, select_casters(frame, [](const Bounds&) { return true; }), Shader::planar);
    reset_state();
}

void draw_shadow_volumes(Frame& frame) {
    const FrameUniforms& uniforms = frame.uniforms;
    const Stage& stage = frame.stage;
    const auto within_reach = [&](const Bounds& bounds) {
        const Vec3 way = uniforms.eye - centre_of(bounds);
        const Vec3 past_shadow = way - uniforms.to_sun * std::min(dot(way, uniforms.to_sun), 0.0f);
        return length(past_shadow) - radius_of(bounds) <= stage.shadows.distance;
    };
    // Volumes that end just under the ground cover far fewer pixels than endless ones.
    const float floor = shadow_culling(stage).floor;
    const bool endless = !std::isfinite(floor) || uniforms.to_sun.y < lowest_sun || uniforms.eye.y <= floor;
    const float lowest = endless ? 0 : floor - 0.05f * stage.ground.tile - 0.01f * (uniforms.eye.y - floor);

    // Depth-fail: count the walls behind each visible point, which stays right with the camera inside a volume.
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glEnable(GL_STENCIL_TEST);
    glStencilOpSeparate(GL_BACK, GL_KEEP, GL_INCR_WRAP, GL_KEEP);
    glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_DECR_WRAP, GL_KEEP);
    const std::span<const Run> runs = select_casters(frame, within_reach);
    draw_casters(frame, runs, Shader::volume, [lowest, endless](const Program& program) {
        program.set("lowest", lowest);
        program.set("endless", endless ? 1 : 0);
    });

    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glStencilFunc(GL_NOTEQUAL, 0, 0xFF);
    glDepthFunc(GL_EQUAL);
    draw_solid_models(frame, Sunlight::hidden);
    draw_ground(frame, Sunlight::hidden);
    reset_state();
}

}  // namespace bunshin::gl
