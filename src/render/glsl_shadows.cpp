// The shaders of the four shadows.

#include "render/glsl.h"

namespace bunshin::gl::glsl {

const char* const depth_vertex = R"(
uniform int cascade;
out vec2 uv;

void main() {
    uv = diffuse_uv();
    gl_Position = shadow_matrices[cascade] * vec4(posed_vertex().place, 1);
}
)";

const char* const depth_fragment = R"(
uniform sampler2D diffuse_map;
uniform float alpha_cutoff;
in vec2 uv;

void main() {
#if MASKED
    if (texture(diffuse_map, uv).a < alpha_cutoff) discard;
#endif
}
)";

const char* const planar_vertex = R"(
out vec2 uv;
out vec3 place;

void main() {
    uv = diffuse_uv();
    vec3 origin = vec3(object_floats(0).w, object_floats(1).w, object_floats(2).w);
    vec3 caster = posed_vertex().place;
    float height = caster.y - (ground_hills == 0.0 ? ground_level : ground_height(origin.xz));
    place = caster - to_sun * (height / to_sun.y);
    gl_ClipDistance[0] = height;
    // A step towards the eye wins the depth test against the floor, and moves nothing in the picture.
    gl_Position = view_projection * vec4(mix(place, eye, 0.001), 1);
}
)";

const char* const planar_fragment = R"(
uniform sampler2D diffuse_map;
uniform float alpha_cutoff;
in vec2 uv;
in vec3 place;
out vec4 pixel;

void main() {
#if MASKED
    if (texture(diffuse_map, uv).a < alpha_cutoff) discard;
#endif
    pixel = vec4(encoded(mix(vec3(1), shade_factor(), clearness(place))), 1);
}
)";

const char* const volume_vertex = R"(
out Corner {
    vec3 place;
    flat int id;
    float bias;
} corner;

void main() {
    vec4 low = object_floats(4), high = object_floats(5);
    corner.place = posed_vertex().place;
    corner.id = gl_VertexID;
    corner.bias = 0.004 * distance(low.xyz, vec3(low.w, high.xy));
}
)";

// Each triangle casts a closed volume of its own, whichever way it faces, so a mesh need not be closed. Where two
// neighbours face the same way, the walls on their shared edge would cancel and are left out: only silhouettes and the
// rims of holes remain.
const char* const volume_geometry = R"(
layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 18) out;
uniform float lowest;  // the y below which nothing receives a shadow
uniform int endless;
in Corner {
    vec3 place;
    flat int id;
    float bias;
} corners[];

// Starts from the lowest id, so that rounding gives a triangle the same answer here and when it is a neighbour.
bool faces_sun(int a, int b, int c) {
    ivec3 order = ivec3(a, b, c), ids = ivec3(corners[a].id, corners[b].id, corners[c].id);
    if (ids.y < ids.x && ids.y < ids.z) order = order.yzx;
    else if (ids.z < ids.x) order = order.zxy;
    vec3 first = corners[order.x].place;
    return dot(cross(corners[order.y].place - first, corners[order.z].place - first), to_sun) > 0.0;
}

void emit(vec4 position) {
    gl_Position = position;
    EmitVertex();
}

void main() {
    vec4 near[3], far[3];
    for (int i = 0; i < 3; ++i) {
        vec3 start = corners[2 * i].place - to_sun * corners[0].bias;
        near[i] = view_projection * vec4(start, 1);
        vec4 end = endless != 0 ? vec4(-to_sun, 0) : vec4(start - to_sun * max((start.y - lowest) / to_sun.y, 0.0), 1);
        far[i] = view_projection * end;
    }
    bool lit = faces_sun(0, 2, 4);
    int second = lit ? 1 : 2, third = 3 - second;
    emit(near[0]); emit(near[second]); emit(near[third]);
    EndPrimitive();
    emit(far[0]); emit(far[third]); emit(far[second]);
    EndPrimitive();
    for (int i = 0; i < 3; ++i) {
        int next = (i + 1) % 3;
        bool open = corners[2 * i + 1].id == corners[2 * i].id;
        if (!open && faces_sun(2 * next, 2 * i, 2 * i + 1) == lit) continue;
        int a = lit ? i : next, b = lit ? next : i;
        emit(near[a]); emit(far[a]); emit(near[b]); emit(far[b]);
        EndPrimitive();
    }
}
)";

const char* const blob_vertex = R"(
layout(location = 0) in vec4 blob;  // x, z, radius, strength
uniform int cells;
out vec2 offset;
flat out float strength;

void main() {
    offset = vec2(grid_vertex(gl_VertexID, cells)) * 2.0 / float(cells) - 1.0;
    vec2 p = blob.xy + offset * blob.z;
    vec3 place = vec3(p.x, ground_height(p) + 0.08 * abs(ground_hills), p.y);
    strength = blob.w * clearness(vec3(blob.x, ground_level, blob.y));
    gl_Position = view_projection * vec4(mix(place, eye, 0.001), 1);
}
)";

const char* const blob_fragment = R"(
in vec2 offset;
flat in float strength;
out vec4 pixel;

void main() {
    float depth = strength * (1.0 - smoothstep(0.35, 1.0, length(offset)));
    pixel = vec4(encoded(mix(vec3(1), shade_factor(), depth)), 1);
}
)";

}  // namespace bunshin::gl::glsl
