#pragma once

// The shaders' text, in pieces that programs.cpp joins. Every stage starts with `common`.

namespace bunshin::gl::glsl {

extern const char* const common;
extern const char* const lighting;
extern const char* const skinning;

extern const char* const surface_vertex;
extern const char* const surface_fragment;

extern const char* const depth_vertex;
extern const char* const depth_fragment;
extern const char* const planar_vertex;
extern const char* const planar_fragment;
extern const char* const volume_vertex;
extern const char* const volume_geometry;
extern const char* const blob_vertex;
extern const char* const blob_fragment;

extern const char* const ground_vertex;
extern const char* const ground_fragment;
extern const char* const sky_vertex;
extern const char* const sky_fragment;
extern const char* const sprite_vertex;
extern const char* const sprite_fragment;
extern const char* const line_vertex;
extern const char* const line_fragment;

}  // namespace bunshin::gl::glsl
