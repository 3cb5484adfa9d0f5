#pragma once

// Owners of OpenGL objects, and the error that the renderer throws inside and returns outside.

#include <epoxy/gl.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "bunshin/math.h"
#include "bunshin/result.h"

namespace bunshin::gl {

/// Runs the body of a public call, which never throws.
template <class Outcome, class Body>
Outcome guarded(const Body& body) {
    try {
        return body();
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return Error{ErrorCode::system, "the renderer ran out of memory"};
    }
}

/// Throws unless a context with OpenGL 3.3 is current.
void require_context();
/// Drops the errors that the caller left pending, so that `check_errors` reports only ours.
void forget_errors();
void check_errors(const char* doing);
GLint integer(GLenum name);

enum class Kind : std::uint8_t { buffer, texture, vertex_array, framebuffer, renderbuffer, sampler, program };

GLuint make_object(Kind kind);
void delete_object(Kind kind, GLuint id);

template <Kind kind>
class Object {
public:
    Object() : id_(make_object(kind)) {}
    ~Object() { delete_object(kind, id_); }
    Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }

    operator GLuint() const { return id_; }

private:
    GLuint id_;
};

using Buffer = Object<Kind::buffer>;
using TextureObject = Object<Kind::texture>;
using VertexArray = Object<Kind::vertex_array>;
using Framebuffer = Object<Kind::framebuffer>;

/// The texture unit of each sampler in the shaders.
enum class Unit : std::uint8_t {
    palettes,
    objects,
    materials,
    weights,
    mesh_table,
    diffuse,
    normal,
    emissive,
    shadow,
    sky,
    count
};

void bind_texture(Unit unit, GLenum target, GLuint texture, GLuint sampler = 0);

/// Replaces a buffer's contents, and leaves it bound as GL_ARRAY_BUFFER.
void upload(GLuint buffer, std::span<const std::byte> bytes, GLenum usage);

/// Feed an attribute from the bound GL_ARRAY_BUFFER. A `divisor` of 1 steps it once for each instance.
void float_attribute(GLuint index, GLint count, std::size_t stride, std::size_t offset, GLuint divisor = 0);
void integer_attribute(GLuint index, GLint count, GLenum type, std::size_t stride, std::size_t offset,
                       GLuint divisor = 0);

inline void enable(GLenum capability, bool on) { on ? glEnable(capability) : glDisable(capability); }

/// An array that shaders index: a buffer texture, which holds far more than a uniform block.
class Table {
public:
    /// Throws if it is more than the driver allows. `what` names it in that error.
    void fill(std::span<const std::byte> bytes, GLenum format, GLenum usage, const char* what);
    /// The same with matrices from several places, end to end.
    void fill(std::span<const Mat3x4> first, std::span<const std::span<const Mat3x4>> others, GLenum usage,
              const char* what);
    void bind(Unit unit) const { bind_texture(unit, GL_TEXTURE_BUFFER, texture_); }

private:
    /// `bytes` may be null.
    void allocate(const std::byte* bytes, std::size_t size, GLenum format, GLenum usage, const char* what);

    Buffer buffer_;
    TextureObject texture_;
};

}  // namespace bunshin::gl
