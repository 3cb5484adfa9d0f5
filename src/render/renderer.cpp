#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "render/frame.h"

namespace bunshin::gl {
namespace {

static_assert(sizeof(DrawObject) == 6 * 16 && sizeof(DrawMaterial) == 4 * 16, "the shaders read these as rows");

void require(bool holds, const char* message) {
    if (!holds) throw Error{ErrorCode::invalid_argument, message};
}

void check_stage(const Stage& stage) {
    const Shadows& shadows = stage.shadows;
    require(stage.lights.points.size() <= max_point_lights, "a stage may have 8 point lights at most");
    require(length(stage.lights.sun.direction) > 0, "the sun needs a direction");
    require(stage.ground.tile > 0, "the ground's tiles need a size above 0");
    if (shadows.kind != ShadowKind::map) return;
    require(shadows.distance > 0 && std::isfinite(shadows.distance), "a shadow map needs a finite distance above 0");
    require(shadows.cascades >= 1 && shadows.cascades <= max_cascades, "a shadow map needs from 1 to 4 cascades");
    require(shadows.map_size >= 16 && shadows.map_size <= static_cast<std::uint32_t>(integer(GL_MAX_TEXTURE_SIZE)),
            "a shadow map's size must be from 16 to the driver's GL_MAX_TEXTURE_SIZE");
}

/// A property of one of the bound framebuffer's attachments; 0 if it has no such attachment.
GLint attachment_property(GLenum attachment, GLenum name) {
    GLint type = GL_NONE, value = 0;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
                                          &type);
    if (type != GL_NONE) glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

bool uses_stencil(const Stage& stage) {
    return stage.shadows.kind == ShadowKind::planar || stage.shadows.kind == ShadowKind::volume;
}

/// The attachment that fragments are written to.
GLenum color_attachment(bool window) {
    const auto buffer = static_cast<GLenum>(integer(GL_DRAW_BUFFER));
    if (window) return buffer == GL_FRONT || buffer == GL_FRONT_LEFT ? GL_FRONT_LEFT : GL_BACK_LEFT;
    return buffer == GL_NONE ? GL_COLOR_ATTACHMENT0 : buffer;
}

void inspect_framebuffer(Frame& frame) {
    frame.framebuffer = static_cast<GLuint>(integer(GL_DRAW_FRAMEBUFFER_BINDING));
    glGetIntegerv(GL_VIEWPORT, frame.viewport);
    const bool window = frame.framebuffer == 0;
    require(glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE,
            "no complete framebuffer is bound");
    require(attachment_property(window ? GL_DEPTH : GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) > 0,
            "the bound framebuffer has no depth buffer");
    const GLenum stencil = window ? GL_STENCIL : GL_STENCIL_ATTACHMENT;
    require(!uses_stencil(frame.stage) || attachment_property(stencil, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) >= 8,
            "planar and volume shadows need a framebuffer with an 8-bit stencil buffer");
    const GLenum color = color_attachment(window);
    if (attachment_property(color, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) != GL_SRGB &&
        attachment_property(color, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) != GL_FLOAT) {
        frame.features |= encode_srgb;
    }
}

Vec3 rgb(Color color) { return {color.r, color.g, color.b}; }

void describe_stage(Frame& frame) {
    FrameUniforms& uniforms = frame.uniforms;
    const Camera& camera = frame.list.camera();
    const CameraAxes axes = camera_axes(camera);
    uniforms.view_projection = view_projection(camera);
    uniforms.eye = camera.position;
    uniforms.right = axes.right;
    uniforms.up = axes.up;
    uniforms.forward = axes.forward;
    uniforms.tan_half_view = std::tan(camera.field_of_view / 2);
    uniforms.aspect = camera.aspect;
    uniforms.viewport_width = static_cast<float>(frame.viewport[2]);
    uniforms.viewport_height = static_cast<float>(frame.viewport[3]);

    const auto& [lights, sky, ground, shadows, detail_error, heat_map_joint] = frame.stage;
    uniforms.to_sun = -normalize(lights.sun.direction);
    uniforms.sun_color = rgb(lights.sun.color);
    uniforms.ambient_above = rgb(lights.ambient_above);
    uniforms.ambient_below = rgb(lights.ambient_below);
    for (const PointLight& light : lights.points) {
        if (!(light.range > 0)) continue;
        const Vec3 place = light.position;
        uniforms.point_places[uniforms.point_count] = {place.x, place.y, place.z, light.range};
        uniforms.point_colors[uniforms.point_count++] = light.color;
    }
    uniforms.zenith = rgb(sky.zenith);
    uniforms.horizon = rgb(sky.horizon);
    uniforms.haze_rate = sky.haze_distance > 0 ? 1 / sky.haze_distance : 0;
    uniforms.ground_color = rgb(ground.color);
    uniforms.ground_level = ground.height;
    uniforms.ground_tile = ground.tile;
    uniforms.ground_hills = ground.hills;
    uniforms.ground_pattern = ground.pattern;
    uniforms.shadow_distance = shadows.distance;
}

void upload_frame(Frame& frame) {
    Device& device = frame.device;
    const DrawList& list = frame.list;
    device.palettes.fill(list.palettes(), list.borrowed_palettes(), GL_STREAM_DRAW, "the frame's palettes");
    device.objects.fill(std::as_bytes(list.objects()), GL_RGBA32UI, GL_STREAM_DRAW, "the frame's objects");
    device.materials.fill(std::as_bytes(list.materials()), GL_RGBA32F, GL_STREAM_DRAW, "the frame's materials");
    device.morph_weights.fill(std::as_bytes(list.morph_weights()), GL_R32F, GL_STREAM_DRAW,
                              "the frame's morph weights");
    device.palettes.bind(Unit::palettes);
    device.objects.bind(Unit::objects);
    device.materials.bind(Unit::materials);
    device.morph_weights.bind(Unit::weights);
    upload(device.instances, std::as_bytes(list.instances()), GL_STREAM_DRAW);
    upload(device.uniforms, std::as_bytes(std::span(&frame.uniforms, 1)), GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, device.uniforms);
}

/// Only the viewport: the rest of the framebuffer may be another player's half.
void clear(const Frame& frame) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(frame.viewport[0], frame.viewport[1], frame.viewport[2], frame.viewport[3]);
    glClear((frame.stage.sky.visible ? GL_DEPTH_BUFFER_BIT : 0) |
            (frame.stage.sky.visible || uses_stencil(frame.stage) ? GL_STENCIL_BUFFER_BIT : 0));
    glDisable(GL_SCISSOR_TEST);
}

/// Sets what the passes rely on, whatever the caller left, and hands the context back tidy even after an error.
class Borrowed {
public:
    explicit Borrowed(const Frame& frame) : frame_(frame) {
        reset_state();
        for (const GLenum capability : {GL_SCISSOR_TEST, GL_PRIMITIVE_RESTART, GL_RASTERIZER_DISCARD}) {
            glDisable(capability);
        }
        for (const GLenum capability : {GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_MULTISAMPLE}) glEnable(capability);
        // Either the shaders encode or the driver may, never both: some drivers encode for a window that they call
        // linear.
        enable(GL_FRAMEBUFFER_SRGB, (frame.features & encode_srgb) == 0);
        glBlendEquation(GL_FUNC_ADD);
        glCullFace(GL_BACK);
        glStencilMask(~0u);
        glClearDepth(1);
        glClearStencil(0);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    }
    Borrowed(const Borrowed&) = delete;
    Borrowed& operator=(const Borrowed&) = delete;

    ~Borrowed() {
        reset_state();
        for (const GLenum capability : {GL_DEPTH_TEST, GL_FRAMEBUFFER_SRGB, GL_TEXTURE_CUBE_MAP_SEAMLESS}) {
            glDisable(capability);
        }
        for (int unit = static_cast<int>(Unit::count) - 1; unit >= 0; --unit) {
            for (const GLenum target : {GL_TEXTURE_BUFFER, GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP}) {
                bind_texture(static_cast<Unit>(unit), target, 0);
            }
        }
        glUseProgram(0);
        glBindVertexArray(0);
        glBindBuffer(GL_ARRAY_BUFFER, 0);
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, 0);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame_.framebuffer);
        glViewport(frame_.viewport[0], frame_.viewport[1], frame_.viewport[2], frame_.viewport[3]);
    }

private:
    const Frame& frame_;
};

void draw_frame(Frame& frame, std::span<const DebugLine> lines) {
    const ShadowKind shadow = frame.stage.shadows.kind;
    describe_stage(frame);
    if (shadow == ShadowKind::map) fit_cascades(frame);
    upload_frame(frame);
    if (frame.stage.sky.cube != CubeFaces{}) {
        frame.device.resources.bind_cube(frame.stage.sky.cube);
        frame.features |= cube_sky;
    }
    if (shadow == ShadowKind::map) {
        draw_shadow_map(frame);
        frame.features |= shadow_mapped;
    }
    clear(frame);
    draw_solid_models(frame, Sunlight::shining);
    draw_ground(frame, Sunlight::shining);
    draw_sky(frame);
    if (shadow == ShadowKind::blob) draw_blobs(frame);
    if (shadow == ShadowKind::planar) draw_planar_shadows(frame);
    if (shadow == ShadowKind::volume) draw_shadow_volumes(frame);
    draw_blended_models(frame);
    draw_sprites(frame);
    draw_lines(frame, lines);
}

}  // namespace

void reset_state() {
    for (const GLenum capability :
         {GL_BLEND, GL_CULL_FACE, GL_STENCIL_TEST, GL_DEPTH_CLAMP, GL_POLYGON_OFFSET_FILL, GL_CLIP_DISTANCE0}) {
        glDisable(capability);
    }
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBlendFunc(GL_ONE, GL_ZERO);
    glStencilFunc(GL_ALWAYS, 0, ~0u);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glFrontFace(GL_CCW);
}

}  // namespace bunshin::gl

namespace bunshin {

ShadowCulling shadow_culling(const Stage& stage) {
    ShadowCulling culling;
    const ShadowKind kind = stage.shadows.kind;
    if (kind == ShadowKind::none) return culling;
    culling.direction = kind == ShadowKind::blob ? Vec3{0, -1, 0} : stage.lights.sun.direction;
    if (stage.ground.visible || kind == ShadowKind::blob || kind == ShadowKind::planar) {
        culling.floor = stage.ground.height - std::abs(stage.ground.hills);
    }
    return culling;
}

struct Renderer::State : gl::Device {};

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::~Renderer() = default;

Result<std::unique_ptr<Renderer>> Renderer::create() {
    return gl::guarded<Result<std::unique_ptr<Renderer>>>([] {
        gl::require_context();
        return std::unique_ptr<Renderer>(new Renderer(std::make_unique<State>()));
    });
}

Status Renderer::draw(const DrawList& list, const Stage& stage, std::span<const DebugLine> lines) {
    return gl::guarded<Status>([&] {
        gl::forget_errors();
        gl::check_stage(stage);
        state_->resources.collect();
        state_->stats = {};
        gl::Frame frame{*state_, list, stage};
        gl::inspect_framebuffer(frame);
        if (frame.viewport[2] <= 0 || frame.viewport[3] <= 0) return Status{};
        const gl::Borrowed context(frame);
        gl::draw_frame(frame, lines);
        gl::check_errors("drawing");
        return Status{};
    });
}

RenderStats Renderer::stats() const {
    RenderStats stats = state_->stats;
    stats.models = state_->resources.model_count();
    stats.textures = state_->resources.texture_count();
    return stats;
}

}  // namespace bunshin
