// The shaders' shared parts, and those of everything that is not a model.

#include "render/glsl.h"

namespace bunshin::gl::glsl {

const char* const common = R"(
// FrameUniforms in frame.h has the same layout.
layout(std140, row_major) uniform Frame {
    mat4 view_projection;
    mat4 shadow_matrices[4];
    vec4 shadow_ends, shadow_texels;
    vec4 point_places[8], point_colors[8];
    vec3 eye;           float haze_rate;
    vec3 right;         float viewport_width;
    vec3 up;            float viewport_height;
    vec3 forward;       float tan_half_view;
    vec3 to_sun;        int point_count;
    vec3 sun_color;     float shadow_distance;
    vec3 ambient_above; float ground_level;
    vec3 ambient_below; float ground_tile;
    vec3 zenith;        float ground_hills;
    vec3 horizon;       float ground_pattern;
    vec3 ground_color;  float aspect;
};

vec3 encoded(vec3 color) {
#if ENCODE_SRGB
    color = clamp(color, 0.0, 1.0);
    return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
#else
    return color;
#endif
}

// How much of a point's own colour gets through the haze.
float clearness(vec3 place) {
    vec3 way = (place - eye) * haze_rate;
    return exp2(-dot(way, way));
}

// The twin of `ground_height` in scenery.cpp.
float ground_height(vec2 place) {
    vec2 p = place / ground_tile;
    float wave = 0.6 * sin(0.9 * p.x) * cos(0.7 * p.y) + 0.4 * sin(0.5 * p.x + 1.1 * p.y);
    return ground_level + ground_hills * wave * clamp((24.0 - length(p)) / 8.0, 0.0, 1.0);
}

// What a level surface's colour is multiplied by where the sun is hidden.
vec3 shade_factor() {
    return (ambient_above + 1e-4) / (ambient_above + 1e-4 + sun_color * max(to_sun.y, 0.0));
}

// For a triangle strip of four vertices: each coordinate is -1 or 1.
vec2 quad_corner(int vertex) { return vec2(vertex & 1, vertex >> 1) * 2.0 - 1.0; }

// For triangles that cover a square grid, counter-clockwise from above: the vertex's column and row.
ivec2 grid_vertex(int vertex, int cells) {
    int cell = vertex / 6, corner = vertex % 6;
    return ivec2(cell % cells + ((0x2C >> corner) & 1), cell / cells + ((0x32 >> corner) & 1));
}
)";

const char* const lighting = R"(
uniform sampler2DArrayShadow shadow_map;
uniform samplerCube sky_map;
uniform float sun_share;

vec3 sky_color(vec3 direction) {
#if CUBE_SKY
    return textureLod(sky_map, direction * vec3(1, 1, -1), 0.0).rgb;  // cube maps are laid out left-handed
#else
    float near_sun = max(dot(direction, to_sun), 0.0);
    near_sun *= near_sun;
    near_sun *= near_sun;
    return mix(zenith, horizon, exp2(-9.0 * max(direction.y, 0.0))) + sun_color * near_sun * near_sun * 0.2;
#endif
}

vec3 hazy(vec3 color, vec3 place) { return mix(sky_color(normalize(place - eye)), color, clearness(place)); }

float sunlight(vec3 place, vec3 normal) {
#if SHADOW_MAPPED
    float depth = dot(place - eye, forward);
    int cascade = int(dot(vec3(greaterThan(vec3(depth), shadow_ends.xyz)), vec3(1)));
    // Looking up from a little above the surface keeps it from shadowing itself.
    vec3 lifted = place + normal * shadow_texels[cascade] * 1.5;
    vec3 at = (shadow_matrices[cascade] * vec4(lifted, 1)).xyz * 0.5 + 0.5;
    float spread = 0.6 / float(textureSize(shadow_map, 0).x);
    float lit = 0.0;
    for (int i = 0; i < 4; ++i) lit += texture(shadow_map, vec4(at.xy + quad_corner(i) * spread, cascade, at.z));
    return sun_share * mix(lit * 0.25, 1.0, smoothstep(0.85, 1.0, depth / shadow_distance));
#else
    return sun_share;
#endif
}

struct Surface {
    vec3 place, normal, diffuse, ambient, specular;
    float shininess;
};

vec3 reflected(Surface surface, vec3 to_light) {
    float facing = max(dot(surface.normal, to_light), 0.0);
    vec3 halfway = normalize(to_light + normalize(eye - surface.place));
    float highlight = pow(max(dot(surface.normal, halfway), 1e-6), surface.shininess);
    highlight *= surface.shininess / (surface.shininess + 8.0);  // a wide highlight spreads its light thinly
    return (surface.diffuse + surface.specular * highlight) * facing;
}

vec3 shaded(Surface surface, float sun) {
    vec3 color = surface.diffuse * surface.ambient * mix(ambient_below, ambient_above, surface.normal.y * 0.5 + 0.5);
    color += sun_color * sun * reflected(surface, to_sun);
    for (int i = 0; i < point_count; ++i) {
        vec3 way = (point_places[i].xyz - surface.place) / point_places[i].w;
        float reach = max(1.0 - dot(way, way), 0.0);
        color += point_colors[i].rgb * reach * reach * reflected(surface, way / max(length(way), 1e-6));
    }
    return color;
}
)";

const char* const ground_vertex = R"(
uniform int even_cells, rings;
uniform float cell_size;
out vec3 place, normal;
invariant gl_Position;

void main() {
    // Even cells in the middle, then rings that each reach four times as far.
    int half_cells = even_cells + rings;
    vec2 index = vec2(grid_vertex(gl_VertexID, 2 * half_cells) - half_cells);
    vec2 even = clamp(index, -even_cells, even_cells);
    vec2 p = even * cell_size * exp2(2.0 * abs(index - even)) + (ground_hills == 0.0 ? eye.xz : vec2(0));
    place = vec3(p.x, ground_height(p), p.y);
    vec2 nudge = vec2(0.05 * ground_tile, 0);
    normal = vec3(place.y - ground_height(p + nudge), nudge.x, place.y - ground_height(p + nudge.yx)) / nudge.x;
    gl_Position = view_projection * vec4(place, 1);
}
)";

const char* const ground_fragment = R"(
in vec3 place, normal;
out vec4 pixel;

void main() {
    // Both patterns are averaged over the pixel's footprint, so they fade with distance and never flicker.
    vec2 p = place.xz / ground_tile + 0.5;
    vec2 footprint = fwidth(p) + 1e-5;
    vec2 sides = 2.0 * (abs(fract((p - 0.5 * footprint) * 0.5) - 0.5) - abs(fract((p + 0.5 * footprint) * 0.5) - 0.5));
    sides /= footprint;
    const float gap = 0.016;
    vec2 high = p + 0.5 * (footprint + gap), low = p - 0.5 * (footprint - gap);
    vec2 seams = ((floor(high) - floor(low)) * gap + min(fract(high), gap) - min(fract(low), gap)) / footprint;
    float pattern = 0.05 * sides.x * sides.y - 0.25 * clamp(max(seams.x, seams.y), 0.0, 1.0);

    Surface surface = Surface(place, normalize(normal), ground_color * (1.0 + ground_pattern * pattern), vec3(1),
                              vec3(0), 1.0);
    pixel = vec4(encoded(hazy(shaded(surface, sunlight(place, surface.normal)), place)), 1);
}
)";

const char* const sky_vertex = R"(
out vec3 direction;

void main() {
    vec2 corner = quad_corner(gl_VertexID);
    direction = forward + (right * corner.x * aspect + up * corner.y) * tan_half_view;
    gl_Position = vec4(corner, 1, 1);
}
)";

const char* const sky_fragment = R"(
in vec3 direction;
out vec4 pixel;

void main() {
    vec3 way = normalize(direction);
    vec3 color = sky_color(way);
#if !CUBE_SKY
    color += sun_color * smoothstep(0.9992, 0.9998, dot(way, to_sun));
#endif
    pixel = vec4(encoded(color), 1);
}
)";

const char* const sprite_vertex = R"(
layout(location = 0) in vec4 centre_and_radius;
layout(location = 1) in vec4 sprite_color;
layout(location = 2) in vec3 streak;
out vec2 corner;
flat out vec4 color;

void main() {
    corner = quad_corner(gl_VertexID);
    vec3 centre = centre_and_radius.xyz;
    vec2 seen = vec2(dot(streak, right), dot(streak, up));
    float stretch = length(seen);
    vec2 along = stretch > 0.0 ? seen / stretch : vec2(0, 1);
    vec2 offset = (vec2(along.y, -along.x) * corner.x + along * corner.y) * centre_and_radius.w + seen * corner.y;
    color = vec4(sprite_color.rgb, sprite_color.a * clearness(centre));
    gl_Position = view_projection * vec4(centre + right * offset.x + up * offset.y, 1);
}
)";

const char* const sprite_fragment = R"(
uniform sampler2D diffuse_map;
uniform float covers;  // 0 adds light, 1 hides what is behind
in vec2 corner;
flat in vec4 color;
out vec4 pixel;

void main() {
#if TEXTURED
    vec4 seen = color * texture(diffuse_map, corner * vec2(0.5, -0.5) + 0.5);
#else
    float glow = max(1.0 - dot(corner, corner), 0.0);
    float brightest = max(color.r, max(color.g, color.b));
    vec4 seen = vec4(mix(color.rgb, vec3(brightest), smoothstep(0.75, 0.97, glow)), color.a * glow * glow);
#endif
    pixel = vec4(encoded(seen.rgb) * seen.a, seen.a * covers);
}
)";

const char* const line_vertex = R"(
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 line_color;
flat out vec4 color;

// A core profile has no wide lines, so each is a quad, cut here at the near plane.
void main() {
    vec2 corner = quad_corner(gl_VertexID), viewport = vec2(viewport_width, viewport_height);
    vec4 a = view_projection * vec4(from, 1), b = view_projection * vec4(to, 1);
    float a_inside = a.z + a.w, b_inside = b.z + b.w;
    if ((a_inside < 0.0) != (b_inside < 0.0)) {
        vec4 cut = mix(a, b, a_inside / (a_inside - b_inside));
        if (a_inside < 0.0) a = cut; else b = cut;
    }
    vec2 along = (b.xy / b.w - a.xy / a.w) * viewport;
    along /= max(length(along), 1e-6);
    gl_Position = corner.x < 0.0 ? a : b;
    gl_Position.xy += vec2(-along.y, along.x) * corner.y * max(1.25, viewport_height / 500.0) / viewport * gl_Position.w;
    color = line_color;
}
)";

const char* const line_fragment = R"(
uniform float strength;
flat in vec4 color;
out vec4 pixel;

void main() { pixel = vec4(encoded(color.rgb), 1) * color.a * strength; }
)";

}  // namespace bunshin::gl::glsl
