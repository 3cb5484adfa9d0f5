#include <algorithm>

#include "base/text.h"
#include "bunshin/render.h"
#include "render/gl.h"

namespace bunshin {

struct RenderTarget::State {
    GLsizei width = 0, height = 0;
    bool multisampled = false;
    gl::Framebuffer scene, picture;
    gl::Object<gl::Kind::renderbuffer> color, depth, resolved;

    void attach(GLuint buffer, GLenum attachment, GLenum format, GLsizei samples) const {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    }

    GLuint finished() const { return multisampled ? picture : scene; }

    void blit(GLuint from, GLuint to) const {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
};

RenderTarget::RenderTarget(std::unique_ptr<State> state) : state_(std::move(state)) {}
RenderTarget::~RenderTarget() = default;

Result<std::unique_ptr<RenderTarget>> RenderTarget::create(std::uint32_t width, std::uint32_t height,
                                                           std::uint32_t samples) {
    return gl::guarded<Result<std::unique_ptr<RenderTarget>>>([&] {
        gl::require_context();
        gl::forget_errors();
        const auto limit = static_cast<std::uint32_t>(gl::integer(GL_MAX_RENDERBUFFER_SIZE));
        if (std::min(width, height) == 0 || std::max(width, height) > limit) {
            throw Error{ErrorCode::limit_exceeded, detail::concat("a picture cannot be ", width, " by ", height,
                                                                  " pixels: this driver allows from 1 to ", limit)};
        }
        auto state = std::make_unique<State>();
        state->width = static_cast<GLsizei>(width);
        state->height = static_cast<GLsizei>(height);
        const auto count = std::min(samples, static_cast<std::uint32_t>(gl::integer(GL_MAX_SAMPLES)));
        state->multisampled = count > 1;
        if (state->multisampled) {
            glBindFramebuffer(GL_FRAMEBUFFER, state->picture);
            state->attach(state->resolved, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 0);
        }
        const auto used = static_cast<GLsizei>(state->multisampled ? count : 0);
        glBindFramebuffer(GL_FRAMEBUFFER, state->scene);
        state->attach(state->color, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, used);
        state->attach(state->depth, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, used);
        gl::check_errors("making a framebuffer");
        if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            throw Error{ErrorCode::system,
                        detail::concat("the OpenGL driver cannot make a framebuffer of ", width, " by ", height)};
        }
        return std::unique_ptr<RenderTarget>(new RenderTarget(std::move(state)));
    });
}

std::uint32_t RenderTarget::width() const { return static_cast<std::uint32_t>(state_->width); }
std::uint32_t RenderTarget::height() const { return static_cast<std::uint32_t>(state_->height); }

void RenderTarget::bind() {
    glBindFramebuffer(GL_FRAMEBUFFER, state_->scene);
    glViewport(0, 0, state_->width, state_->height);
}

void RenderTarget::resolve() {
    if (state_->multisampled) {
        glEnable(GL_FRAMEBUFFER_SRGB);  // samples are averaged as light
        state_->blit(state_->scene, state_->picture);
        glDisable(GL_FRAMEBUFFER_SRGB);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, state_->finished());
}

void RenderTarget::copy_to(std::uint32_t framebuffer) const {
    glDisable(GL_FRAMEBUFFER_SRGB);
    state_->blit(state_->finished(), framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

Texture RenderTarget::read() const {
    const std::size_t row = std::size_t{4} * width();
    Texture picture{.width = width(), .height = height(), .pixels = std::vector<std::uint8_t>(row * height())};
    glBindFramebuffer(GL_READ_FRAMEBUFFER, state_->finished());
    glReadPixels(0, 0, state_->width, state_->height, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
    std::uint8_t* const pixels = picture.pixels.data();
    for (std::size_t top = 0, bottom = height() - 1; top < bottom; ++top, --bottom) {
        std::swap_ranges(pixels + top * row, pixels + (top + 1) * row, pixels + bottom * row);
    }
    return picture;
}

}  // namespace bunshin
