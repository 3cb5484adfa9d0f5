// The shaders that skin and shade models.

#include "render/glsl.h"

namespace bunshin::gl::glsl {

const char* const skinning = R"(
layout(location = 0) in vec3 bind_position;
layout(location = 1) in vec3 bind_normal;
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in uvec4 entries;
layout(location = 4) in vec4 weights;
layout(location = 5) in float dual_share;
layout(location = 6) in uvec3 rows;  // in mesh_table: further influences from x, morph offsets from y, the end at z
layout(location = 7) in vec2 vertex_uv;
layout(location = 8) in float heat;
layout(location = 9) in uvec2 instance;
layout(location = 10) in vec2 vertex_normal_uv;
layout(location = 11) in vec2 vertex_emissive_uv;

uniform mat3x2 diffuse_placing, normal_placing, emissive_placing;
vec2 diffuse_uv() { return diffuse_placing * vec3(vertex_uv, 1); }

uniform samplerBuffer palettes, materials, morph_weights, mesh_table;
uniform usamplerBuffer objects;

// A mat3x4 here holds three rows: `vec4(point, 1) * matrix` transforms a point.
mat3x4 palette_matrix(int index) {
    return mat3x4(texelFetch(palettes, 3 * index), texelFetch(palettes, 3 * index + 1),
                  texelFetch(palettes, 3 * index + 2));
}

uvec4 object_row(int row) { return texelFetch(objects, 6 * int(instance.x) + row); }
vec4 object_floats(int row) { return uintBitsToFloat(object_row(row)); }
vec4 material_row(int row) { return texelFetch(materials, 4 * int(instance.y) + row); }

struct Blend {
    mat3x4 linear;
    vec4 pivot, real, dual;
    vec3 scale;
};

vec4 product(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

// Drops shear as `to_transform` does: the longest column keeps its direction, and the next its plane.
vec4 rotation_along(mat3 axes, vec3 lengths) {
    int first = lengths.x >= max(lengths.y, lengths.z) ? 0 : lengths.y >= lengths.z ? 1 : 2;
    int second = first == 0 ? 1 : 0;
    if (lengths[3 - first - second] > lengths[second]) second = 3 - first - second;
    if (lengths[first] == 0.0) return vec4(0, 0, 0, 1);
    vec3 a = axes[first] / lengths[first];
    vec3 b = axes[second] - a * dot(a, axes[second]);
    if (length(b) <= lengths[second] * 1e-4) b = cross(a, abs(a.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0));
    b = normalize(b);
    vec3 c = second == (first + 1) % 3 ? cross(a, b) : cross(b, a);
    vec3 x = first == 0 ? a : second == 0 ? b : c;
    vec3 y = first == 1 ? a : second == 1 ? b : c;
    vec3 z = cross(x, y);
    if (x.x + y.y + z.z > 0.0) return normalize(vec4(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z));
    if (x.x >= y.y && x.x >= z.z) return normalize(vec4(1.0 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y));
    if (y.y >= z.z) return normalize(vec4(y.x + x.y, 1.0 - x.x + y.y - z.z, z.y + y.z, z.x - x.z));
    return normalize(vec4(z.x + x.z, z.y + y.z, 1.0 - x.x - y.y + z.z, x.y - y.x));
}

// The heaviest influence comes first; the other rotations are flipped to its side. Scales are averaged apart.
void add_influence(inout Blend blend, int index, float weight) {
    mat3x4 m = palette_matrix(index);
    blend.linear += m * weight;
#if DUAL_QUATERNION
    mat4x3 columns = transpose(m);
    vec3 scale = vec3(length(columns[0]), length(columns[1]), length(columns[2]));
    float mirror = dot(columns[0], cross(columns[1], columns[2])) < 0.0 ? -1.0 : 1.0;
    vec4 rotation = rotation_along(mat3(columns[0] * mirror, columns[1], columns[2]), scale);
    scale.x *= mirror;
    if (blend.pivot == vec4(0)) blend.pivot = rotation;
    rotation *= dot(blend.pivot, rotation) < 0.0 ? -weight : weight;
    blend.real += rotation;
    blend.dual += product(vec4(columns[3], 0), rotation);
    blend.scale += scale * weight;
#endif
}

mat3x4 dual_quaternion_matrix(Blend blend) {
    vec3 shift = product(blend.dual, blend.real * vec4(-1, -1, -1, 1)).xyz / dot(blend.real, blend.real);
    vec4 q = normalize(blend.real);
    mat3 turned = mat3(blend.scale.x, 0, 0, 0, blend.scale.y, 0, 0, 0, blend.scale.z);
    for (int i = 0; i < 3; ++i) turned[i] += 2.0 * cross(q.xyz, cross(q.xyz, turned[i]) + q.w * turned[i]);
    return transpose(mat4x3(turned[0], turned[1], turned[2], shift));
}

mat3x4 skin_matrix(int first) {
#if RIGID
    return palette_matrix(first + int(entries.x));
#else
    Blend blend = Blend(mat3x4(0), vec4(0), vec4(0), vec4(0), vec3(0));
    for (int i = 0; i < 4; ++i) add_influence(blend, first + int(entries[i]), weights[i]);
#if MANY_INFLUENCES
    for (int row = int(rows.x); row < int(rows.y); ++row) {
        vec4 influence = texelFetch(mesh_table, row);
        add_influence(blend, first + int(influence.x), influence.y);
    }
#endif
#if DUAL_QUATERNION
    return blend.linear + (dual_quaternion_matrix(blend) - blend.linear) * dual_share;
#else
    return blend.linear;
#endif
#endif
}

// A ramp is stored as straight pieces: the weight at which each ends, its slope and its value at 0.
float morph_share(int ramp, float weight) {
    if (ramp < 0) return weight;
    vec4 piece = texelFetch(mesh_table, ramp);
    while (weight >= piece.x && piece.w == 0.0) piece = texelFetch(mesh_table, ++ramp);
    return piece.y * weight + piece.z;
}

struct Posed {
    vec3 place, normal;
};

Posed posed_vertex() {
    ivec2 first = ivec2(object_row(5).zw);
    vec3 position = bind_position, normal = bind_normal;
#if MORPHED
    for (int row = int(rows.y); row < int(rows.z); row += 2) {
        vec4 moves = texelFetch(mesh_table, row), turns = texelFetch(mesh_table, row + 1);
        float share = morph_share(int(turns.w), texelFetch(morph_weights, first.y + int(moves.w)).x);
        position += moves.xyz * share;
        normal += turns.xyz * share;
    }
#endif
    mat3x4 skin = skin_matrix(first.x);
    mat3x4 world = mat3x4(object_floats(0), object_floats(1), object_floats(2));
    // The cofactors turn a normal correctly under any scale.
    mat3 m = mat3(skin) * mat3(world);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    normal = normal * cofactors * (dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
    return Posed(vec4(vec4(position, 1) * skin, 1) * world, normal * inversesqrt(max(dot(normal, normal), 1e-36)));
}
)";

const char* const surface_vertex = R"(
out vec3 place, normal;
out vec2 uv;
#if NORMAL_MAPPED
out vec2 normal_uv;
#endif
#if EMISSIVE_MAPPED
out vec2 emissive_uv;
#endif
out vec4 color;
flat out vec4 diffuse;
flat out vec3 ambient, specular, emissive;
invariant gl_Position;

void main() {
    Posed posed = posed_vertex();
    place = posed.place;
    normal = posed.normal;
    uv = diffuse_uv();
#if NORMAL_MAPPED
    normal_uv = normal_placing * vec3(vertex_normal_uv, 1);
#endif
#if EMISSIVE_MAPPED
    emissive_uv = emissive_placing * vec3(vertex_emissive_uv, 1);
#endif
#if HEAT_MAPPED
    vec3 hue = clamp(vec3(4.0 * heat - 2.0, 2.0 - abs(4.0 * heat - 2.0), 2.0 - 4.0 * heat), 0.0, 1.0);
    color = vec4(hue * hue * (heat > 0.0 ? 1.0 : 0.25) + 0.02, 1);
    diffuse = vec4(0.6, 0.6, 0.6, 1);
    ambient = vec3(2);
    specular = emissive = vec3(0);
#else
    color = vertex_color;
    diffuse = material_row(0) * object_floats(3);
    ambient = material_row(1).rgb;
    specular = material_row(2).rgb;
    emissive = material_row(3).rgb;
#endif
    gl_Position = view_projection * vec4(place, 1);
}
)";

const char* const surface_fragment = R"(
uniform sampler2D diffuse_map, normal_map, emissive_map;
uniform float shininess, unlit, alpha_cutoff, least_alpha, takes_texture_alpha, normal_scale;
in vec3 place, normal;
in vec2 uv;
in vec4 color;
flat in vec4 diffuse;
flat in vec3 ambient, specular, emissive;
out vec4 pixel;

#if EMISSIVE_MAPPED
in vec2 emissive_uv;
#endif

#if NORMAL_MAPPED
in vec2 normal_uv;

// The tangent frame comes from how the texture lies on the posed surface, so it follows skin and morphs.
vec3 bumped(vec3 n) {
    vec3 across_y = cross(dFdy(place), n), across_x = cross(n, dFdx(place));
    float side = dot(dFdx(place), across_y) < 0.0 ? -1.0 : 1.0;
    vec3 along_u = across_y * dFdx(normal_uv.x) + across_x * dFdy(normal_uv.x);
    vec3 along_v = across_y * dFdx(normal_uv.y) + across_x * dFdy(normal_uv.y);
    float size = side * inversesqrt(max(max(dot(along_u, along_u), dot(along_v, along_v)), 1e-36));
    vec3 bump = (texture(normal_map, normal_uv).xyz * 2.0 - 1.0) * vec3(normal_scale, normal_scale, 1);
    return normalize(mat3(along_u * size, -along_v * size, n) * bump);
}
#endif

void main() {
    vec4 base = color;
#if TEXTURED
    base *= texture(diffuse_map, uv);
#endif
    vec3 smooth_normal = normal * inversesqrt(max(dot(normal, normal), 1e-12)) * (gl_FrontFacing ? 1.0 : -1.0);
    Surface surface = Surface(place, smooth_normal, base.rgb * diffuse.rgb, ambient, specular, shininess);
#if NORMAL_MAPPED
    surface.normal = bumped(smooth_normal);
#endif
    vec3 glow = emissive;
#if EMISSIVE_MAPPED
    glow *= texture(emissive_map, emissive_uv).rgb;
#endif
    vec3 lit = mix(shaded(surface, sunlight(place, smooth_normal)), surface.diffuse, unlit) + glow;
    pixel = vec4(encoded(hazy(lit, place)), diffuse.a * mix(1.0, base.a, takes_texture_alpha));
#if MASKED
    if (base.a < alpha_cutoff || pixel.a < least_alpha) discard;
#endif
}
)";

}  // namespace bunshin::gl::glsl
