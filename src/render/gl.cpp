#include "render/gl.h"

#include "base/text.h"

namespace bunshin::gl {

using detail::concat;

void require_context() {
    const int version = epoxy_gl_version();
    if (version == 0) throw Error{ErrorCode::system, "no OpenGL context is current"};
    if (version < 33 || !epoxy_is_desktop_gl()) {
        throw Error{ErrorCode::unsupported, concat("the renderer needs OpenGL 3.3, and this context has ",
                                                   reinterpret_cast<const char*>(glGetString(GL_VERSION)))};
    }
}

void forget_errors() {
    // A lost context reports an error for ever.
    for (int i = 0; i < 16 && glGetError() != GL_NO_ERROR; ++i) {
    }
}

void check_errors(const char* doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) throw Error{ErrorCode::system, concat("OpenGL ran out of memory while ", doing)};
    if (error != GL_NO_ERROR) throw Error{ErrorCode::system, concat("OpenGL reported error ", error, " while ", doing)};
}

GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

GLuint make_object(Kind kind) {
    GLuint id = 0;
    switch (kind) {
        case Kind::buffer:
            glGenBuffers(1, &id);
            break;
        case Kind::texture:
            glGenTextures(1, &id);
            break;
        case Kind::vertex_array:
            glGenVertexArrays(1, &id);
            break;
        case Kind::framebuffer:
            glGenFramebuffers(1, &id);
            break;
        case Kind::renderbuffer:
            glGenRenderbuffers(1, &id);
            break;
        case Kind::sampler:
            glGenSamplers(1, &id);
            break;
        case Kind::program:
            id = glCreateProgram();
            break;
    }
    return id;
}

void delete_object(Kind kind, GLuint id) {
    if (id == 0) return;
    switch (kind) {
        case Kind::buffer:
            glDeleteBuffers(1, &id);
            break;
        case Kind::texture:
            glDeleteTextures(1, &id);
            break;
        case Kind::vertex_array:
            glDeleteVertexArrays(1, &id);
            break;
        case Kind::framebuffer:
            glDeleteFramebuffers(1, &id);
            break;
        case Kind::renderbuffer:
            glDeleteRenderbuffers(1, &id);
            break;
        case Kind::sampler:
            glDeleteSamplers(1, &id);
            break;
        case Kind::program:
            glDeleteProgram(id);
            break;
    }
}

void bind_texture(Unit unit, GLenum target, GLuint texture, GLuint sampler) {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLuint>(unit));
    glBindTexture(target, texture);
    glBindSampler(static_cast<GLuint>(unit), sampler);
}

void upload(GLuint buffer, std::span<const std::byte> bytes, GLenum usage) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), usage);
}

void float_attribute(GLuint index, GLint count, std::size_t stride, std::size_t offset, GLuint divisor) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride),
                          reinterpret_cast<const void*>(offset));
    glVertexAttribDivisor(index, divisor);
}

void integer_attribute(GLuint index, GLint count, GLenum type, std::size_t stride, std::size_t offset, GLuint divisor) {
    glEnableVertexAttribArray(index);
    glVertexAttribIPointer(index, count, type, static_cast<GLsizei>(stride), reinterpret_cast<const void*>(offset));
    glVertexAttribDivisor(index, divisor);
}

void Table::fill(std::span<const std::byte> bytes, GLenum format, GLenum usage, const char* what) {
    allocate(bytes.data(), bytes.size(), format, usage, what);
}

void Table::fill(std::span<const Mat3x4> first, std::span<const std::span<const Mat3x4>> others, GLenum usage,
                 const char* what) {
    if (others.empty()) return fill(std::as_bytes(first), GL_RGBA32F, usage, what);
    std::size_t size = first.size_bytes();
    for (const std::span<const Mat3x4> part : others) size += part.size_bytes();
    allocate(nullptr, size, GL_RGBA32F, usage, what);
    GLintptr offset = 0;
    const auto put = [&](std::span<const Mat3x4> part) {
        glBufferSubData(GL_ARRAY_BUFFER, offset, static_cast<GLsizeiptr>(part.size_bytes()), part.data());
        offset += static_cast<GLintptr>(part.size_bytes());
    };
    put(first);
    for (const std::span<const Mat3x4> part : others) put(part);
}

void Table::allocate(const std::byte* bytes, std::size_t size, GLenum format, GLenum usage, const char* what) {
    const std::size_t texel_bytes = format == GL_R32F ? 4 : 16;
    const std::size_t limit = static_cast<std::size_t>(integer(GL_MAX_TEXTURE_BUFFER_SIZE)) * texel_bytes;
    if (size > limit) {
        throw Error{ErrorCode::limit_exceeded, concat(what, " take ", size, " bytes, and this driver's ",
                                                      "GL_MAX_TEXTURE_BUFFER_SIZE allows ", limit)};
    }
    static constexpr std::byte nothing[16] = {};
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(size == 0 ? sizeof nothing : size),
                 size == 0 ? nothing : bytes, usage);
    bind(Unit::mesh_table);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer_);
}

}  // namespace bunshin::gl
