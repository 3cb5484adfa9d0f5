#include "render/programs.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.h"
#include "render/glsl.h"

namespace bunshin::gl {
namespace {

/// In the order of Feature's bits.
constexpr std::array feature_names = {"RIGID",       "MANY_INFLUENCES", "DUAL_QUATERNION", "MORPHED",
                                      "TEXTURED",    "NORMAL_MAPPED",   "EMISSIVE_MAPPED", "MASKED",
                                      "HEAT_MAPPED", "SHADOW_MAPPED",   "CUBE_SKY",        "ENCODE_SRGB"};
/// In the order of Unit.
constexpr std::array sampler_names = {"palettes",    "objects",    "materials",    "morph_weights", "mesh_table",
                                      "diffuse_map", "normal_map", "emissive_map", "shadow_map",    "sky_map"};

struct Sources {
    std::string vertex, fragment, geometry;
};

Sources sources_of(Shader shader) {
    using detail::concat;
    switch (shader) {
        case Shader::surface:
            return {concat(glsl::skinning, glsl::surface_vertex), concat(glsl::lighting, glsl::surface_fragment)};
        case Shader::depth:
            return {concat(glsl::skinning, glsl::depth_vertex), glsl::depth_fragment};
        case Shader::planar:
            return {concat(glsl::skinning, glsl::planar_vertex), glsl::planar_fragment};
        case Shader::volume:
            return {concat(glsl::skinning, glsl::volume_vertex), "void main() {}", glsl::volume_geometry};
        case Shader::blob:
            return {glsl::blob_vertex, glsl::blob_fragment};
        case Shader::ground:
            return {glsl::ground_vertex, concat(glsl::lighting, glsl::ground_fragment)};
        case Shader::sky:
            return {glsl::sky_vertex, concat(glsl::lighting, glsl::sky_fragment)};
        case Shader::sprite:
            return {glsl::sprite_vertex, glsl::sprite_fragment};
        case Shader::line:
            return {glsl::line_vertex, glsl::line_fragment};
    }
    return {};
}

[[noreturn]] void throw_log(GLuint id, PFNGLGETSHADERINFOLOGPROC read_log) {
    std::array<char, 1024> log{};
    read_log(id, static_cast<GLsizei>(log.size()), nullptr, log.data());
    std::ranges::replace(log, '\n', ' ');
    throw Error{ErrorCode::system, detail::concat("the OpenGL driver refused a shader: ", log.data())};
}

void attach(GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // it lives on until the program goes
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) throw_log(shader, glGetShaderInfoLog);
}

}  // namespace

Program::Program(Shader shader, std::uint32_t features) {
    std::string head = "#version 330 core\n";
    for (std::size_t bit = 0; bit < feature_names.size(); ++bit) {
        head += detail::concat("#define ", feature_names[bit], ' ', (features >> bit) & 1, '\n');
    }
    head += glsl::common;
    const Sources sources = sources_of(shader);
    attach(id_, GL_VERTEX_SHADER, head + sources.vertex);
    attach(id_, GL_FRAGMENT_SHADER, head + sources.fragment);
    if (!sources.geometry.empty()) attach(id_, GL_GEOMETRY_SHADER, head + sources.geometry);
    glLinkProgram(id_);
    GLint linked = GL_FALSE;
    glGetProgramiv(id_, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) throw_log(id_, glGetProgramInfoLog);

    use();
    for (std::size_t unit = 0; unit < sampler_names.size(); ++unit) set(sampler_names[unit], static_cast<int>(unit));
}

const Program& Programs::use(Shader shader, std::uint32_t features) {
    const Program& program = programs_.try_emplace({shader, features}, shader, features).first->second;
    program.use();
    return program;
}

}  // namespace bunshin::gl
