#ifndef BUNSHIN_C_H
#define BUNSHIN_C_H

// Bunshin from C99, and from any language that can call C: link `bunshin::c` (libbunshin_c). Each call stands for the
// C++ one of a like name, whose header has the details. See docs/c.md.
//
// - A call that fails returns a status other than 0, and changes and writes nothing. No pointer may be null unless it
//   is called optional here, or is an empty array. A null `def` stands for the defaults.
// - Handles are checked, not followed: one that was destroyed gives BUNSHIN_STALE. Destroying null does nothing. An
//   object keeps alive what it needs, so handles may be destroyed in any order.
// - A struct whose name ends in `_def` starts with its size, and one that ends in `_info` is passed with its size, so
//   both can grow. All other structs are fixed.
// - Text is UTF-8 and ends in a zero. Times are in seconds. Joints, clips and the like are indices.

// NOLINTBEGIN(modernize-use-using)

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(BUNSHIN_C_EXPORTS)
#define BUNSHIN_API __declspec(dllexport)
#elif defined(BUNSHIN_C_EXPORTS)
#define BUNSHIN_API __attribute__((visibility("default"), used))
#else
#define BUNSHIN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Basics

/// It rises whenever a release adds to this header.
#define BUNSHIN_C_VERSION 1
#define BUNSHIN_NO_INDEX 0xFFFFFFFFu

typedef int32_t bunshin_status;
enum {
    BUNSHIN_OK,
    BUNSHIN_INVALID_ARGUMENT,
    BUNSHIN_NOT_FOUND,
    BUNSHIN_STALE,  ///< A handle or a clone that was destroyed, or never existed.
    BUNSHIN_BAD_DATA,
    BUNSHIN_UNSUPPORTED,
    BUNSHIN_LIMIT_EXCEEDED,
    BUNSHIN_SYSTEM  ///< The system refused, or memory ran out.
};

/// Any value but 0 is true.
typedef uint32_t bunshin_bool;

typedef struct bunshin_buffer bunshin_buffer;
typedef struct bunshin_library bunshin_library;
typedef struct bunshin_model bunshin_model;
typedef struct bunshin_controller bunshin_controller;
typedef struct bunshin_world bunshin_world;
typedef struct bunshin_snapshot bunshin_snapshot;
typedef struct bunshin_hit_rig bunshin_hit_rig;
typedef struct bunshin_hits bunshin_hits;
typedef struct bunshin_hit_snapshot bunshin_hit_snapshot;

// clang-format off
/// Names a clone of one world. All zeros names none. Slots are small, so they can index your own arrays.
typedef struct bunshin_clone { uint32_t slot, generation; } bunshin_clone;
typedef struct bunshin_vec2 { float x, y; } bunshin_vec2;
typedef struct bunshin_vec3 { float x, y, z; } bunshin_vec3;
typedef struct bunshin_vec4 { float x, y, z, w; } bunshin_vec4;
typedef struct bunshin_quat { float x, y, z, w; } bunshin_quat;
/// Linear light, not sRGB.
typedef struct bunshin_color { float r, g, b, a; } bunshin_color;
typedef struct bunshin_transform { bunshin_vec3 position; bunshin_quat rotation; bunshin_vec3 scale; } bunshin_transform;
/// Three rows, for column vectors; the last column is the translation.
typedef struct bunshin_matrix { float m[3][4]; } bunshin_matrix;
typedef struct bunshin_bounds { bunshin_vec3 min, max; } bunshin_bounds;
typedef struct bunshin_capsule { bunshin_vec3 from, to; float radius; } bunshin_capsule;
// clang-format on

/// The library's BUNSHIN_C_VERSION.
BUNSHIN_API uint32_t bunshin_version(void);
/// Whether it was built with the importer. If not, `bunshin_library_*` and `bunshin_convert` are BUNSHIN_UNSUPPORTED.
BUNSHIN_API bunshin_bool bunshin_has_importer(void);
/// One line about this thread's last failure, which lasts until its next. Never null.
BUNSHIN_API const char* bunshin_last_error(void);

/// The bytes last as long as the buffer. A zero follows them, so text can be read in place.
BUNSHIN_API bunshin_status bunshin_buffer_get(const bunshin_buffer* buffer, const void** bytes, size_t* size);
BUNSHIN_API bunshin_status bunshin_buffer_destroy(bunshin_buffer* buffer);

// ---- Loading. Each `warnings` is optional, and gets a buffer with a line for each thing that was mended or left out.

enum { BUNSHIN_PLUS_X, BUNSHIN_MINUS_X, BUNSHIN_PLUS_Y, BUNSHIN_MINUS_Y, BUNSHIN_PLUS_Z, BUNSHIN_MINUS_Z };

/// Bunshin's own is right-handed, with +Y up, +Z front, and metres.
typedef struct bunshin_convention {
    double metres_per_unit;
    bunshin_bool left_handed;
    uint16_t up, front;
} bunshin_convention;

typedef struct bunshin_strings {
    const char* const* items;
    size_t count;
} bunshin_strings;

typedef struct bunshin_limits_def {
    size_t size;
    size_t file_bytes, expanded_bytes, working_bytes;
    uint32_t nodes, nesting;
} bunshin_limits_def;

typedef struct bunshin_load_def {
    size_t size;
    const bunshin_limits_def* limits;  ///< Optional.
    bunshin_strings clip_files;        ///< Their clips are appended, bound by joint name.
    bunshin_strings retarget_files;    ///< Then theirs, moved onto this humanoid.
    bunshin_strings mirrored_clips;    ///< Then a mirror image of each of these clips.
    bunshin_strings clip_sets;         ///< Then those of these stored sets.
    bunshin_strings search_folders;    ///< For side files, besides the model's own folder.
    bunshin_strings movable_joints;    ///< Joints that code will move although no clip does.
    const char* retarget_map;          ///< Optional: the path of a TOML file.
    const char* encoding;              ///< Optional: of text that declares none, such as "Shift-JIS".
    /// Optional, for a model in memory: finds a texture or buffer, and returns whether it did. The bytes are copied at
    /// once. The path is as the model spells it, so do not trust it.
    bunshin_bool (*read_side_file)(void* user, const char* path, const void** bytes, size_t* size);
    void* user;
    bunshin_convention convention;
    double scale, ticks_per_second, error_at_keys, error_between_keys;
    uint32_t max_influences;
    bunshin_bool compact, clips_only, springs, plant_feet, keep_hands_together;
} bunshin_load_def;

/// Any number of threads may load through one library at once.
BUNSHIN_API bunshin_status bunshin_library_create(bunshin_library** library);
BUNSHIN_API bunshin_status bunshin_library_destroy(bunshin_library* library);
BUNSHIN_API bunshin_status bunshin_library_load(bunshin_library* library, const char* path, const bunshin_load_def* def,
                                                bunshin_model** model, bunshin_buffer** warnings);
/// `name` stands for the file in messages.
BUNSHIN_API bunshin_status bunshin_library_load_memory(bunshin_library* library, const void* bytes, size_t size,
                                                       const char* name, const bunshin_load_def* def,
                                                       bunshin_model** model, bunshin_buffer** warnings);
/// To the format of the destination's extension: .bunshin, .glb or .x.
BUNSHIN_API bunshin_status bunshin_convert(const char* source, const char* destination, const bunshin_load_def* def,
                                           bunshin_buffer** warnings);

/// These two read and make the bytes of a .bunshin file. Like all that follows, they need no importer.
BUNSHIN_API bunshin_status bunshin_model_read(const void* bytes, size_t size, const bunshin_limits_def* def,
                                              bunshin_model** model);
BUNSHIN_API bunshin_status bunshin_model_write(const bunshin_model* model, bunshin_buffer** bytes);
/// A new model that has the clips of a set after its own.
BUNSHIN_API bunshin_status bunshin_model_with_clips(const bunshin_model* model, const bunshin_model* set,
                                                    const bunshin_limits_def* def, bunshin_model** joined,
                                                    bunshin_buffer** warnings);
BUNSHIN_API bunshin_status bunshin_model_in_convention(const bunshin_model* model, const bunshin_convention* convention,
                                                       bunshin_model** restated);
BUNSHIN_API bunshin_status bunshin_model_destroy(bunshin_model* model);

// ---- What a model holds. It never changes, so any thread may ask. Pointers last as long as the model does.

typedef struct bunshin_model_info {
    uint64_t fingerprint;
    const void* key;  ///< The same through every handle of this model, and in its crowds.
    const char *name, *copyright, *extras;
    uint32_t joint_count, clip_count, mesh_count, material_count, morph_count;
    uint32_t palette_size, palette_stride;
    bunshin_bounds bounds;  ///< Around the stored pose.
} bunshin_model_info;

typedef struct bunshin_joint_info {
    const char *name, *extras;
    uint32_t parent;
    bunshin_transform rest;
} bunshin_joint_info;

typedef struct bunshin_clip_info {
    const char *name, *extras;
    float duration, frame_rate;
    bunshin_bool moves;
} bunshin_clip_info;

typedef struct bunshin_morph_info {
    const char* name;
    float rest_weight;
} bunshin_morph_info;

/// A run of a mesh's indices that has one material.
typedef struct bunshin_mesh_part {
    uint32_t first_index, index_count, material;
} bunshin_mesh_part;

/// A vertex's place in model space is the sum of weight * palette[entry] * position.
typedef struct bunshin_mesh_info {
    const char *name, *extras;
    const bunshin_vec3 *positions, *normals;
    const bunshin_vec4* tangents;  ///< Or null.
    const bunshin_color* colors;   ///< Or null.
    const uint16_t* entries;       ///< `influences` for each vertex, heaviest first.
    const float* weights;          ///< Likewise.
    const float* dual_quaternion;  ///< Each vertex's share of such skinning, or null.
    const uint32_t* indices;
    const bunshin_mesh_part* parts;
    uint32_t vertex_count, index_count, part_count, influences, uv_set_count, morph_target_count;
    uint32_t joint;
    bunshin_bool visible;           ///< In a new clone.
    bunshin_bool keyed_visibility;  ///< Whether clips show and hide it.
} bunshin_mesh_info;

/// Offsets for some vertices, added before skinning.
typedef struct bunshin_morph_target_info {
    const uint32_t* vertices;
    const bunshin_vec3* positions;
    const bunshin_vec3 *normals, *tangents;  ///< Or null.
    /// The share applied (y) as a polyline over the morph's weight (x), which continues straight past its ends. With
    /// no points the share is the weight.
    const bunshin_vec2* ramp;
    uint32_t vertex_count, ramp_count, morph;
} bunshin_morph_target_info;

enum { BUNSHIN_ALPHA_OPAQUE, BUNSHIN_ALPHA_MASK, BUNSHIN_ALPHA_BLEND };

typedef struct bunshin_material_info {
    const char *name, *extras;
    bunshin_color diffuse, ambient, specular, emissive;
    float shininess, metallic;
    float roughness;  ///< Negative where the source has only `specular` and `shininess`.
    float occlusion_strength, normal_scale, alpha_cutoff;
    uint32_t alpha_mode;
    bunshin_bool double_sided, unlit;
} bunshin_material_info;

enum {
    BUNSHIN_SLOT_DIFFUSE,
    BUNSHIN_SLOT_NORMAL,
    BUNSHIN_SLOT_EMISSIVE,
    BUNSHIN_SLOT_METALLIC_ROUGHNESS,
    BUNSHIN_SLOT_OCCLUSION
};
enum { BUNSHIN_WRAP_REPEAT, BUNSHIN_WRAP_CLAMP, BUNSHIN_WRAP_MIRROR };

/// One slot of a material. It is read at u * u_axis + v * v_axis + offset.
typedef struct bunshin_texture_info {
    const char* name;
    /// Red, green, blue and alpha, top row first; null for an empty slot. Slots that share an image share the address.
    const uint8_t* pixels;
    uint32_t width, height, uv_set, wrap_u, wrap_v;
    bunshin_bool smooth;
    bunshin_vec2 u_axis, v_axis, offset;
} bunshin_texture_info;

/// What can be found by name: the first five in a model, and clips and the last four in a controller.
enum {
    BUNSHIN_KIND_CLIP,
    BUNSHIN_KIND_JOINT,
    BUNSHIN_KIND_MESH,
    BUNSHIN_KIND_MATERIAL,
    BUNSHIN_KIND_MORPH,
    BUNSHIN_KIND_PARAMETER,  ///< Or a trigger.
    BUNSHIN_KIND_LAYER,
    BUNSHIN_KIND_GOAL,
    BUNSHIN_KIND_WINDOW
};

BUNSHIN_API bunshin_status bunshin_model_find(const bunshin_model* model, uint32_t kind, const char* name,
                                              uint32_t* index);
BUNSHIN_API bunshin_status bunshin_model_get(const bunshin_model* model, bunshin_model_info* info, size_t info_size);
BUNSHIN_API bunshin_status bunshin_model_get_joint(const bunshin_model* model, uint32_t joint, bunshin_joint_info* info,
                                                   size_t info_size);
BUNSHIN_API bunshin_status bunshin_model_get_clip(const bunshin_model* model, uint32_t clip, bunshin_clip_info* info,
                                                  size_t info_size);
BUNSHIN_API bunshin_status bunshin_model_get_morph(const bunshin_model* model, uint32_t morph, bunshin_morph_info* info,
                                                   size_t info_size);
BUNSHIN_API bunshin_status bunshin_model_get_mesh(const bunshin_model* model, uint32_t mesh, bunshin_mesh_info* info,
                                                  size_t info_size);
/// One for each vertex; v = 0 is the top of the image.
BUNSHIN_API bunshin_status bunshin_model_get_uvs(const bunshin_model* model, uint32_t mesh, uint32_t uv_set,
                                                 const bunshin_vec2** uvs);
BUNSHIN_API bunshin_status bunshin_model_get_morph_target(const bunshin_model* model, uint32_t mesh, uint32_t target,
                                                          bunshin_morph_target_info* info, size_t info_size);
BUNSHIN_API bunshin_status bunshin_model_get_material(const bunshin_model* model, uint32_t material,
                                                      bunshin_material_info* info, size_t info_size);
BUNSHIN_API bunshin_status bunshin_model_get_texture(const bunshin_model* model, uint32_t material, uint32_t slot,
                                                     bunshin_texture_info* info, size_t info_size);

/// Skinning on the CPU, into model space. Each output is optional, and has room for `vertex_count`.
typedef struct bunshin_skin_def {
    size_t size;
    const bunshin_matrix* palette;
    size_t palette_count;
    const float* morph_weights;  ///< With none, the rest weights.
    size_t morph_count;
    bunshin_vec3 *positions, *normals;
    bunshin_vec4* tangents;
    size_t vertex_count;
    bunshin_bool exact_normals;
} bunshin_skin_def;

BUNSHIN_API bunshin_status bunshin_model_skin(const bunshin_model* model, uint32_t mesh, const bunshin_skin_def* def);

// ---- Controllers: events, blend spaces, layers, state machines, goals and springs, as TOML. They never change.

/// `name` is optional, and stands for the file in messages.
BUNSHIN_API bunshin_status bunshin_controller_read(const bunshin_model* model, const char* toml, size_t size,
                                                   const char* name, bunshin_controller** controller,
                                                   bunshin_buffer** warnings);
/// Its clips include its blend spaces.
BUNSHIN_API bunshin_status bunshin_controller_find(const bunshin_controller* controller, uint32_t kind,
                                                   const char* name, uint32_t* index);
BUNSHIN_API bunshin_status bunshin_controller_destroy(bunshin_controller* controller);

// ---- The world. Any number of threads may make the calls that take it as const; the others need it to themselves.

enum { BUNSHIN_SIMD_SCALAR, BUNSHIN_SIMD_NEON, BUNSHIN_SIMD_AVX2, BUNSHIN_SIMD_AVX512, BUNSHIN_SIMD_WASM };

typedef struct bunshin_world_def {
    size_t size;
    size_t capacity;  ///< Clones to make room for at once.
    /// Optional: calls `task(data, index)` for each index below `count`, on any threads, and returns when all are done.
    void (*run)(void* user, uint32_t count, void (*task)(void* data, uint32_t index), void* data);
    void* run_user;
    /// Optional, both or neither: the memory of the world and its snapshots. Null from `allocate` fails the call.
    void* (*allocate)(void* user, size_t bytes, size_t alignment);
    void (*release)(void* user, void* memory, size_t bytes, size_t alignment);
    void* allocator_user;
    uint32_t workers;  ///< The most that `count` will be.
    uint32_t simd;     ///< A cap.
} bunshin_world_def;

typedef struct bunshin_world_info {
    uint64_t tick;
    double time;
    size_t clone_count, crowd_count;
    size_t state_bytes, palette_bytes;
    uint32_t simd;
} bunshin_world_info;

enum { BUNSHIN_EVENT_CLIP, BUNSHIN_EVENT_FINISHED, BUNSHIN_EVENT_STATE };

typedef struct bunshin_event_info {
    int64_t value;
    const char* name;  ///< It lasts until the next step or restore.
    bunshin_clone clone;
    uint32_t kind;
    float fraction;  ///< How far through the step it happened.
    uint32_t layer, track, clip;
} bunshin_event_info;

enum { BUNSHIN_DETAIL_FULL, BUNSHIN_DETAIL_MEDIUM, BUNSHIN_DETAIL_LOW };

typedef struct bunshin_pose_def {
    size_t size;
    const bunshin_clone* clones;  ///< Null for all.
    size_t clone_count;
    bunshin_matrix* into;  ///< Your memory, with a `palette_stride` for each clone; null for the world's.
    size_t into_count;
    float fraction;  ///< Of the last step, for a frame between ticks.
    uint32_t detail;
    float full_detail_distance;
    bunshin_vec3 viewer;
    bunshin_bool bounds;  ///< Measures them on the way. Off by default.
} bunshin_pose_def;

/// The clones that share a model and a controller. Pointers last until the next spawn, copy, destroy, restore or pose.
typedef struct bunshin_crowd_info {
    const void* model_key;
    const bunshin_clone* clones;
    size_t clone_count;
    const bunshin_matrix* palettes;  ///< Clone i's starts at i * `palette_stride`. They reach to the last posed clone.
    size_t matrix_count;
    const float* morph_weights;  ///< Likewise, `morph_count` for each.
    size_t weight_count;
} bunshin_crowd_info;

BUNSHIN_API bunshin_status bunshin_world_create(const bunshin_world_def* def, bunshin_world** world);
BUNSHIN_API bunshin_status bunshin_world_destroy(bunshin_world* world);
BUNSHIN_API bunshin_status bunshin_world_get(const bunshin_world* world, bunshin_world_info* info, size_t info_size);
/// Advances clocks, fades, states and root motion. It poses nothing.
BUNSHIN_API bunshin_status bunshin_world_step(bunshin_world* world, double seconds);
/// Copies the events of the last step, as many as fit. `count` gets how many there are, which may be more.
BUNSHIN_API bunshin_status bunshin_world_get_events(const bunshin_world* world, bunshin_event_info* events,
                                                    size_t info_size, size_t capacity, size_t* count);
/// Fills palettes and morph weights.
BUNSHIN_API bunshin_status bunshin_world_pose(bunshin_world* world, const bunshin_pose_def* def);
BUNSHIN_API bunshin_status bunshin_world_get_crowd(const bunshin_world* world, size_t crowd, bunshin_crowd_info* info,
                                                   size_t info_size);
/// From model space to the world, as last posed. Like the next, it needs room for each clone of the crowd.
BUNSHIN_API bunshin_status bunshin_world_get_crowd_matrices(const bunshin_world* world, size_t crowd,
                                                            bunshin_matrix* matrices, size_t capacity);
/// 1 for each clone that shows the mesh, as last posed, and otherwise 0.
BUNSHIN_API bunshin_status bunshin_world_get_crowd_visibility(const bunshin_world* world, size_t crowd, uint32_t mesh,
                                                              uint8_t* visible, size_t capacity);
/// The pull on all springs, in metres a second.
BUNSHIN_API bunshin_status bunshin_world_set_wind(bunshin_world* world, const bunshin_vec3* wind);

// ---- One clone

enum { BUNSHIN_PLAYBACK_LOOP, BUNSHIN_PLAYBACK_ONCE, BUNSHIN_PLAYBACK_PING_PONG };
enum { BUNSHIN_EASE_LINEAR, BUNSHIN_EASE_IN_OUT };
enum { BUNSHIN_BLEND_CROSS_FADE, BUNSHIN_BLEND_INERTIAL };
enum { BUNSHIN_ROOT_MOTION_APPLY, BUNSHIN_ROOT_MOTION_REPORT, BUNSHIN_ROOT_MOTION_IN_POSE };
enum { BUNSHIN_SPACE_WORLD, BUNSHIN_SPACE_MODEL };

typedef struct bunshin_clone_def {
    size_t size;
    const bunshin_model* model;            ///< Optional if there is a controller.
    const bunshin_controller* controller;  ///< Optional.
    double start;
    uint32_t clip;  ///< Loops on track 0. With BUNSHIN_NO_INDEX, the default, the state machines start.
    float speed;
    bunshin_transform transform;
    bunshin_bool has_seed;
    uint32_t seed;  ///< Of its choices among a state's random clips.
} bunshin_clone_def;

typedef struct bunshin_play_def {
    size_t size;
    double fade;  ///< 0 replaces at once.
    double start;
    bunshin_bool has_start;  ///< Otherwise a loop that is playing carries on, and any other clip begins.
    uint32_t playback, layer, ease, blend;
    float speed;
} bunshin_play_def;

typedef struct bunshin_track_def {
    size_t size;
    double position;
    uint32_t clip;  ///< BUNSHIN_NO_INDEX for the stored pose.
    uint32_t playback, layer;
    float weight, speed;
    bunshin_bool enabled, high_priority;
} bunshin_track_def;

/// When and how a value changes. The default is at once.
typedef struct bunshin_timing_def {
    size_t size;
    double delay, duration;
    uint32_t ease;
} bunshin_timing_def;

typedef struct bunshin_query_def {
    size_t size;
    uint32_t space;
    float fraction;  ///< From 0, as things were when the last step began, to 1.
    bunshin_bool before_ik;
} bunshin_query_def;

BUNSHIN_API bunshin_status bunshin_clone_spawn(bunshin_world* world, const bunshin_clone_def* def,
                                               bunshin_clone* clone);
BUNSHIN_API bunshin_status bunshin_clone_copy(bunshin_world* world, bunshin_clone original, bunshin_clone* copy);
BUNSHIN_API bunshin_status bunshin_clone_destroy(bunshin_world* world, bunshin_clone clone);
/// False also if the world is null or stale.
BUNSHIN_API bunshin_bool bunshin_clone_alive(const bunshin_world* world, bunshin_clone clone);

BUNSHIN_API bunshin_status bunshin_clone_get_transform(const bunshin_world* world, bunshin_clone clone,
                                                       bunshin_transform* transform);
BUNSHIN_API bunshin_status bunshin_clone_set_transform(bunshin_world* world, bunshin_clone clone,
                                                       const bunshin_transform* transform);
/// The same, with no path from the old place.
BUNSHIN_API bunshin_status bunshin_clone_teleport(bunshin_world* world, bunshin_clone clone,
                                                  const bunshin_transform* transform);
/// `offset` is optional.
BUNSHIN_API bunshin_status bunshin_clone_attach(bunshin_world* world, bunshin_clone clone, bunshin_clone parent,
                                                uint32_t joint, const bunshin_transform* offset);
BUNSHIN_API bunshin_status bunshin_clone_detach(bunshin_world* world, bunshin_clone clone);
BUNSHIN_API bunshin_status bunshin_clone_set_root_motion(bunshin_world* world, bunshin_clone clone, uint32_t mode);
/// The travel of the last step, in the clone's own space.
BUNSHIN_API bunshin_status bunshin_clone_get_root_motion(const bunshin_world* world, bunshin_clone clone,
                                                         bunshin_transform* travel);

BUNSHIN_API bunshin_status bunshin_clone_play(bunshin_world* world, bunshin_clone clone, uint32_t clip,
                                              const bunshin_play_def* def);
BUNSHIN_API bunshin_status bunshin_clone_stop(bunshin_world* world, bunshin_clone clone, uint32_t layer, double fade);
BUNSHIN_API bunshin_status bunshin_clone_set_time_scale(bunshin_world* world, bunshin_clone clone, float scale);
/// The track that the layer's last `play` or transition chose.
BUNSHIN_API bunshin_status bunshin_clone_get_current_track(const bunshin_world* world, bunshin_clone clone,
                                                           uint32_t layer, uint32_t* track);
BUNSHIN_API bunshin_status bunshin_clone_set_track(bunshin_world* world, bunshin_clone clone, uint32_t track,
                                                   const bunshin_track_def* def);
BUNSHIN_API bunshin_status bunshin_clone_get_track(const bunshin_world* world, bunshin_clone clone, uint32_t track,
                                                   bunshin_track_def* def, size_t def_size);
BUNSHIN_API bunshin_status bunshin_clone_clear_track(bunshin_world* world, bunshin_clone clone, uint32_t track);
BUNSHIN_API bunshin_status bunshin_clone_set_track_weight(bunshin_world* world, bunshin_clone clone, uint32_t track,
                                                          float weight, const bunshin_timing_def* def);
BUNSHIN_API bunshin_status bunshin_clone_set_track_speed(bunshin_world* world, bunshin_clone clone, uint32_t track,
                                                         float speed, const bunshin_timing_def* def);

BUNSHIN_API bunshin_status bunshin_clone_set_parameter(bunshin_world* world, bunshin_clone clone, uint32_t parameter,
                                                       float value, const bunshin_timing_def* def);
BUNSHIN_API bunshin_status bunshin_clone_get_parameter(const bunshin_world* world, bunshin_clone clone,
                                                       uint32_t parameter, float* value);
BUNSHIN_API bunshin_status bunshin_clone_set_layer_weight(bunshin_world* world, bunshin_clone clone, uint32_t layer,
                                                          float weight, const bunshin_timing_def* def);
BUNSHIN_API bunshin_status bunshin_clone_set_state(bunshin_world* world, bunshin_clone clone, uint32_t layer,
                                                   const char* state, double fade);
/// The name lasts as long as the clone.
BUNSHIN_API bunshin_status bunshin_clone_get_state(const bunshin_world* world, bunshin_clone clone, uint32_t layer,
                                                   const char** state);

/// Overrules the clips until it is released.
BUNSHIN_API bunshin_status bunshin_clone_set_morph(bunshin_world* world, bunshin_clone clone, uint32_t morph,
                                                   float weight);
BUNSHIN_API bunshin_status bunshin_clone_release_morph(bunshin_world* world, bunshin_clone clone, uint32_t morph);
BUNSHIN_API bunshin_status bunshin_clone_set_mesh_visible(bunshin_world* world, bunshin_clone clone, uint32_t mesh,
                                                          bunshin_bool visible);

/// A matrix for each joint, from the simulation. It needs no pose.
BUNSHIN_API bunshin_status bunshin_clone_get_joints(const bunshin_world* world, bunshin_clone clone,
                                                    const uint32_t* joints, size_t count, const bunshin_query_def* def,
                                                    bunshin_matrix* matrices);
/// These three are as last posed. Pointers last until the next destroy, restore or pose.
BUNSHIN_API bunshin_status bunshin_clone_get_palette(const bunshin_world* world, bunshin_clone clone,
                                                     const bunshin_matrix** palette, size_t* count);
BUNSHIN_API bunshin_status bunshin_clone_get_morph_weights(const bunshin_world* world, bunshin_clone clone,
                                                           const float** weights, size_t* count);
BUNSHIN_API bunshin_status bunshin_clone_get_bounds(const bunshin_world* world, bunshin_clone clone,
                                                    bunshin_bounds* bounds);

// ---- Many clones in one call. Each array has one value for each clone.

/// Each array is optional. With neither targets nor rotations, only the weights change.
typedef struct bunshin_goals_def {
    size_t size;
    const bunshin_vec3 *targets, *poles;
    const bunshin_quat* rotations;
    const float* weights;
} bunshin_goals_def;

/// Unlike any other call, it stops at the first clone that is refused, and those before it stay moved.
BUNSHIN_API bunshin_status bunshin_clones_set_transforms(bunshin_world* world, const bunshin_clone* clones,
                                                         size_t count, const bunshin_transform* transforms);
BUNSHIN_API bunshin_status bunshin_clones_set_parameter(bunshin_world* world, const bunshin_clone* clones, size_t count,
                                                        uint32_t parameter, const float* values);
BUNSHIN_API bunshin_status bunshin_clones_trigger(bunshin_world* world, const bunshin_clone* clones, size_t count,
                                                  uint32_t trigger);
/// 1 for each clone that is in that window of a clip, and otherwise 0.
BUNSHIN_API bunshin_status bunshin_clones_in_window(const bunshin_world* world, const bunshin_clone* clones,
                                                    size_t count, uint32_t window, uint8_t* inside);
/// Feeds one of the controller's goals: IK, a look-at, or a joint that code moves.
BUNSHIN_API bunshin_status bunshin_clones_set_goal(bunshin_world* world, const bunshin_clone* clones, size_t count,
                                                   uint32_t goal, const bunshin_goals_def* def);
/// Both arrays are optional. A wind is added to the world's; a weight of 0 turns the clone's springs off.
BUNSHIN_API bunshin_status bunshin_clones_set_springs(bunshin_world* world, const bunshin_clone* clones, size_t count,
                                                      const bunshin_vec3* winds, const float* weights);
/// `joint_count` matrices for each clone, as a pose would show them. Nothing simulated may depend on them.
BUNSHIN_API bunshin_status bunshin_clones_get_shown_joints(bunshin_world* world, const bunshin_clone* clones,
                                                           size_t count, const uint32_t* joints, size_t joint_count,
                                                           const bunshin_query_def* def, bunshin_matrix* matrices);

// ---- Rollback

/// What the bytes of a snapshot may refer to, besides all that the world's clones are using.
typedef struct bunshin_assets_def {
    size_t size;
    bunshin_model* const* models;
    size_t model_count;
    bunshin_controller* const* controllers;
    size_t controller_count;
} bunshin_assets_def;

/// Saving into the same one again reuses its memory.
BUNSHIN_API bunshin_status bunshin_snapshot_create(bunshin_snapshot** snapshot);
BUNSHIN_API bunshin_status bunshin_snapshot_destroy(bunshin_snapshot* snapshot);
/// For a file or a network.
BUNSHIN_API bunshin_status bunshin_snapshot_write(const bunshin_snapshot* snapshot, bunshin_buffer** bytes);
/// Names the first field that differs, such as "clone 12, track 1: position". The text is empty if none does.
BUNSHIN_API bunshin_status bunshin_snapshot_compare(const bunshin_snapshot* first, const bunshin_snapshot* second,
                                                    bunshin_buffer** difference);
BUNSHIN_API bunshin_status bunshin_world_save(const bunshin_world* world, bunshin_snapshot* into);
BUNSHIN_API bunshin_status bunshin_world_restore(bunshin_world* world, const bunshin_snapshot* snapshot);
BUNSHIN_API bunshin_status bunshin_world_restore_bytes(bunshin_world* world, const void* bytes, size_t size,
                                                       const bunshin_assets_def* def);
BUNSHIN_API bunshin_status bunshin_world_get_hash(const bunshin_world* world, uint64_t* hash);

// ---- Hit volumes. Lists are copied as `bunshin_world_get_events` copies its own.

enum { BUNSHIN_VOLUME_ATTACK, BUNSHIN_VOLUME_HURT, BUNSHIN_VOLUME_PUSH };

/// A stretch of a clip.
typedef struct bunshin_range {
    double start, stop;
    const char* clip;
} bunshin_range;

/// A sphere or, with an `end_joint` or `has_end_offset`, a capsule. Its names are all optional.
typedef struct bunshin_volume_def {
    size_t size;
    const char *name, *joint, *end_joint;
    const bunshin_range* active;  ///< With any, it is active only within them.
    size_t active_count;
    bunshin_vec3 offset, end_offset;
    bunshin_bool has_end_offset;
    float radius;
    uint32_t kind, group;
    bunshin_bool enabled;
} bunshin_volume_def;

typedef struct bunshin_hit_rig_def {
    size_t size;
    const bunshin_volume_def* volumes;  ///< A volume is known by its index here.
    size_t volume_count;
    uint32_t layer;
    float margin;
} bunshin_hit_rig_def;

typedef struct bunshin_detect_def {
    size_t size;
    bunshin_bool swept;  ///< At every moment of the last step, which is the default, or only as things are now.
    float tolerance;
} bunshin_detect_def;

/// Which active volumes a query sees.
typedef struct bunshin_filter_def {
    size_t size;
    uint32_t kind, ignore_team;
    bunshin_clone ignore_clone;
} bunshin_filter_def;

typedef struct bunshin_hit_info {
    bunshin_clone attacker, victim;
    uint32_t attack_volume, hurt_volume;
    bunshin_vec3 point, normal;
    float fraction;
} bunshin_hit_info;

/// Moving `second` by `normal * depth` ends the overlap.
typedef struct bunshin_push_info {
    bunshin_clone first, second;
    bunshin_vec3 normal;
    float depth;
} bunshin_push_info;

typedef struct bunshin_touch_info {
    bunshin_clone clone;
    uint32_t volume;
    bunshin_vec3 point, normal;
    float fraction;  ///< Of the way along a ray.
} bunshin_touch_info;

BUNSHIN_API bunshin_status bunshin_hit_rig_create(const bunshin_model* model, const bunshin_hit_rig_def* def,
                                                  bunshin_hit_rig** rig);
BUNSHIN_API bunshin_status bunshin_hit_rig_destroy(bunshin_hit_rig* rig);

/// The volumes of one world's clones.
BUNSHIN_API bunshin_status bunshin_hits_create(bunshin_hits** hits);
BUNSHIN_API bunshin_status bunshin_hits_destroy(bunshin_hits* hits);
/// Clones of one team never hit each other, unless it is team 0.
BUNSHIN_API bunshin_status bunshin_hits_add(bunshin_hits* hits, const bunshin_world* world, bunshin_clone clone,
                                            const bunshin_hit_rig* rig, uint32_t team);
BUNSHIN_API bunshin_status bunshin_hits_remove(bunshin_hits* hits, bunshin_clone clone);
BUNSHIN_API bunshin_status bunshin_hits_set_enabled(bunshin_hits* hits, bunshin_clone clone, uint32_t volume,
                                                    bunshin_bool enabled);
/// Lets the clone hit again those whom it has hit in this swing.
BUNSHIN_API bunshin_status bunshin_hits_restart_swing(bunshin_hits* hits, bunshin_clone clone);
/// Call it once after each step, when the clones have been moved.
BUNSHIN_API bunshin_status bunshin_hits_detect(bunshin_hits* hits, const bunshin_world* world,
                                               const bunshin_detect_def* def);
BUNSHIN_API bunshin_status bunshin_hits_get_hits(const bunshin_hits* hits, bunshin_hit_info* found, size_t info_size,
                                                 size_t capacity, size_t* count);
BUNSHIN_API bunshin_status bunshin_hits_get_pushes(const bunshin_hits* hits, bunshin_push_info* found, size_t info_size,
                                                   size_t capacity, size_t* count);
/// The first volume on the way of a sphere, or with a radius of 0 of a ray. If there is none, the clone is all zeros.
BUNSHIN_API bunshin_status bunshin_hits_cast(const bunshin_hits* hits, const bunshin_world* world,
                                             const bunshin_capsule* way, const bunshin_filter_def* def,
                                             bunshin_touch_info* found, size_t info_size);
BUNSHIN_API bunshin_status bunshin_hits_overlap(const bunshin_hits* hits, const bunshin_world* world,
                                                const bunshin_capsule* shape, const bunshin_filter_def* def,
                                                bunshin_touch_info* found, size_t info_size, size_t capacity,
                                                size_t* count);

/// Save and restore the hits together with their world.
BUNSHIN_API bunshin_status bunshin_hit_snapshot_create(bunshin_hit_snapshot** snapshot);
BUNSHIN_API bunshin_status bunshin_hit_snapshot_destroy(bunshin_hit_snapshot* snapshot);
BUNSHIN_API bunshin_status bunshin_hits_save(const bunshin_hits* hits, bunshin_hit_snapshot* into);
BUNSHIN_API bunshin_status bunshin_hits_restore(bunshin_hits* hits, const bunshin_hit_snapshot* snapshot);
BUNSHIN_API bunshin_status bunshin_hits_get_hash(const bunshin_hits* hits, uint64_t* hash);

// ---- Defaults. These fill a definition in, and take its sizeof.

BUNSHIN_API bunshin_status bunshin_init_limits_def(bunshin_limits_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_load_def(bunshin_load_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_skin_def(bunshin_skin_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_world_def(bunshin_world_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_pose_def(bunshin_pose_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_clone_def(bunshin_clone_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_play_def(bunshin_play_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_track_def(bunshin_track_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_timing_def(bunshin_timing_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_query_def(bunshin_query_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_goals_def(bunshin_goals_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_assets_def(bunshin_assets_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_volume_def(bunshin_volume_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_hit_rig_def(bunshin_hit_rig_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_detect_def(bunshin_detect_def* def, size_t size);
BUNSHIN_API bunshin_status bunshin_init_filter_def(bunshin_filter_def* def, size_t size);

// For C and C++, `bunshin_default_NAME_def()` returns the same.
#define BUNSHIN_DEFAULT(name)                                               \
    static inline bunshin_##name##_def bunshin_default_##name##_def(void) { \
        bunshin_##name##_def def;                                           \
        bunshin_init_##name##_def(&def, sizeof def);                        \
        return def;                                                         \
    }
BUNSHIN_DEFAULT(limits)
BUNSHIN_DEFAULT(load)
BUNSHIN_DEFAULT(skin)
BUNSHIN_DEFAULT(world)
BUNSHIN_DEFAULT(pose)
BUNSHIN_DEFAULT(clone)
BUNSHIN_DEFAULT(play)
BUNSHIN_DEFAULT(track)
BUNSHIN_DEFAULT(timing)
BUNSHIN_DEFAULT(query)
BUNSHIN_DEFAULT(goals)
BUNSHIN_DEFAULT(assets)
BUNSHIN_DEFAULT(volume)
BUNSHIN_DEFAULT(hit_rig)
BUNSHIN_DEFAULT(detect)
BUNSHIN_DEFAULT(filter)
#undef BUNSHIN_DEFAULT

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-use-using)

#endif
