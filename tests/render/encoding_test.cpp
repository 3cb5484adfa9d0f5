// Half of full light must be stored as 188 in any 8-bit target: 128 is never encoded, and 223 is encoded twice.

#include <epoxy/gl.h>
#ifdef __linux__
#include <epoxy/egl.h>
#endif

#include <utility>

#include "render/scenes.h"

namespace bunshin::test {
namespace {

constexpr Rgb encoded_once{188, 188, 188};
constexpr GLsizei target_side = 32;

/// Binds a new framebuffer with these colour attachments, and draws into the last of them.
void bind_target(std::initializer_list<GLenum> formats) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const auto attach = [](GLenum format, GLenum attachment) {
        GLuint buffer = 0;
        glGenRenderbuffers(1, &buffer);
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, format, target_side, target_side);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    };
    attach(GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT);
    GLenum next = GL_COLOR_ATTACHMENT0;
    for (const GLenum format : formats) attach(format, next++);
    glDrawBuffer(next - 1);
    glReadBuffer(next - 1);
}

/// Draws a grey cube under a grey sky into the bound framebuffer, and expects both to be stored as `want`.
void expect_grey(Renderer& renderer, Rgb want) {
    const Color grey{0.5f, 0.5f, 0.5f};
    Stage stage = flat_stage();
    stage.sky.zenith = stage.sky.horizon = grey;
    DrawList list;
    list.begin({.position = {0, 0, 4}, .target = {}, .aspect = 1});
    add_object(list, cube_model({.diffuse = grey}));
    list.finish();
    for (const bool left_enabled : {false, true}) {
        left_enabled ? glEnable(GL_FRAMEBUFFER_SRGB) : glDisable(GL_FRAMEBUFFER_SRGB);
        glViewport(0, 0, target_side, target_side);
        ASSERT_TRUE(succeeds(renderer.draw(list, stage)));
        Texture row{.pixels = std::vector<std::uint8_t>(4 * target_side)};
        glReadPixels(0, target_side / 2, target_side, 1, GL_RGBA, GL_UNSIGNED_BYTE, row.pixels.data());
        EXPECT_TRUE(near(pixel(row, target_side / 2), want)) << "the cube";
        EXPECT_TRUE(near(pixel(row, 0), want)) << "the sky";
    }
}

TEST(Encoding, EachKindOfTargetIsEncodedOnceOrHoldsLight) {
    Canvas canvas;
    RecordProperty("renderer", reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    for (const GLenum format : {GL_SRGB8_ALPHA8, GL_RGBA8, GL_RGB10_A2}) {
        SCOPED_TRACE(format);
        bind_target({format});
        expect_grey(canvas.renderer(), encoded_once);
    }
    bind_target({GL_RGBA16F});
    expect_grey(canvas.renderer(), {128, 128, 128});
}

TEST(Encoding, FollowsTheAttachmentThatIsDrawnTo) {
    Canvas canvas;
    bind_target({GL_RGBA8, GL_SRGB8_ALPHA8});
    expect_grey(canvas.renderer(), encoded_once);
    bind_target({GL_SRGB8_ALPHA8, GL_RGBA8});
    expect_grey(canvas.renderer(), encoded_once);
}

TEST(Encoding, HoldsOnADriverThatEncodesATargetWhichItCallsLinear) {
    Canvas canvas;
    bind_target({GL_SRGB8_ALPHA8});
    expect_grey(canvas.renderer(), encoded_once);  // libepoxy has now put the driver's function in its pointer
    static PFNGLGETFRAMEBUFFERATTACHMENTPARAMETERIVPROC truthful = nullptr;
    truthful = std::exchange(glGetFramebufferAttachmentParameteriv,
                             [](GLenum target, GLenum attachment, GLenum name, GLint* value) {
                                 truthful(target, attachment, name, value);
                                 if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) *value = GL_LINEAR;
                             });
    expect_grey(canvas.renderer(), encoded_once);
    glGetFramebufferAttachmentParameteriv = truthful;
}

#ifdef __linux__
TEST(Encoding, TheDriversOwnSurfacesAreEncodedOnce) {
    for (const EGLint space : {EGL_GL_COLORSPACE_LINEAR, EGL_GL_COLORSPACE_SRGB}) {
        SCOPED_TRACE(space == EGL_GL_COLORSPACE_SRGB ? "sRGB" : "linear");
        Canvas canvas;
        const EGLDisplay display = eglGetCurrentDisplay();
        const EGLint wanted[] = {EGL_SURFACE_TYPE,
                                 EGL_PBUFFER_BIT,
                                 EGL_RENDERABLE_TYPE,
                                 EGL_OPENGL_BIT,
                                 EGL_ALPHA_SIZE,
                                 8,
                                 EGL_DEPTH_SIZE,
                                 24,
                                 EGL_NONE};
        const EGLint attributes[] = {EGL_WIDTH,         target_side, EGL_HEIGHT, target_side,
                                     EGL_GL_COLORSPACE, space,       EGL_NONE};
        EGLConfig config = nullptr;
        EGLint count = 0;
        eglChooseConfig(display, wanted, &config, 1, &count);
        const EGLSurface surface = count > 0 ? eglCreatePbufferSurface(display, config, attributes) : EGL_NO_SURFACE;
        if (surface == EGL_NO_SURFACE ||
            eglMakeCurrent(display, surface, surface, eglGetCurrentContext()) == EGL_FALSE) {
            GTEST_SKIP() << "the driver has no such surface";
        }
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDrawBuffer(GL_BACK);
        glReadBuffer(GL_BACK);
        expect_grey(canvas.renderer(), encoded_once);
    }
}
#endif

}  // namespace
}  // namespace bunshin::test
