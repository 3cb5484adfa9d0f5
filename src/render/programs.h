#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "bunshin/model.h"
#include "render/gl.h"

namespace bunshin::gl {

enum class Shader : std::uint8_t { surface, depth, planar, volume, blob, ground, sky, sprite, line };

/// Each is a macro in the shaders, so that a draw pays only for what it uses.
enum Feature : std::uint32_t {
    rigid = 1 << 0,
    many_influences = 1 << 1,
    dual_quaternion = 1 << 2,
    morphed = 1 << 3,
    textured = 1 << 4,
    normal_mapped = 1 << 5,
    emissive_mapped = 1 << 6,
    masked = 1 << 7,
    heat_mapped = 1 << 8,
    shadow_mapped = 1 << 9,
    cube_sky = 1 << 10,
    encode_srgb = 1 << 11,
};

/// A linked program. The setters need it to be in use, and ignore a name that this variant lacks.
class Program {
public:
    Program(Shader shader, std::uint32_t features);

    void use() const { glUseProgram(id_); }
    void set(const char* name, float value) const { glUniform1f(glGetUniformLocation(id_, name), value); }
    void set(const char* name, int value) const { glUniform1i(glGetUniformLocation(id_, name), value); }
    void set(const char* name, const UvTransform& by) const {
        const float columns[] = {by.u_axis.x, by.u_axis.y, by.v_axis.x, by.v_axis.y, by.offset.x, by.offset.y};
        glUniformMatrix3x2fv(glGetUniformLocation(id_, name), 1, GL_FALSE, columns);
    }

private:
    Object<Kind::program> id_;
};

/// Compiles each variant on its first use.
class Programs {
public:
    const Program& use(Shader shader, std::uint32_t features);

private:
    std::map<std::pair<Shader, std::uint32_t>, Program> programs_;
};

}  // namespace bunshin::gl
