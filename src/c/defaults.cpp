// The defaults of every definition. A field that is not named here is 0.

#include "bunshin/hits.h"
#include "c/structs.h"

namespace bunshin::c {

template <>
bunshin_limits_def defaults() {
    const Limits limits;
    return {.file_bytes = limits.file_bytes,
            .expanded_bytes = limits.expanded_bytes,
            .working_bytes = limits.working_bytes,
            .nodes = limits.nodes,
            .nesting = limits.nesting};
}

template <>
bunshin_load_def defaults() {
    const LoadOptions options;
    return {.convention = {1, false, BUNSHIN_PLUS_Y, BUNSHIN_PLUS_Z},
            .scale = options.scale,
            .error_at_keys = options.bake.error_at_keys,
            .error_between_keys = options.bake.error_between_keys,
            .plant_feet = options.retarget.plant_feet};
}

template <>
bunshin_skin_def defaults() {
    return {.exact_normals = true};
}

template <>
bunshin_world_def defaults() {
    return {.workers = 1, .simd = BUNSHIN_SIMD_AVX512};
}

template <>
bunshin_pose_def defaults() {
    return {.fraction = 1, .full_detail_distance = PoseOptions{}.full_detail_distance};
}

template <>
bunshin_clone_def defaults() {
    return {.clip = no_index, .speed = 1, .transform = twin(Transform{})};
}

template <>
bunshin_play_def defaults() {
    return {.speed = 1};
}

template <>
bunshin_track_def defaults() {
    return from_track({});
}

template <>
bunshin_timing_def defaults() {
    return {};
}

template <>
bunshin_query_def defaults() {
    return {.fraction = 1};
}

template <>
bunshin_goals_def defaults() {
    return {};
}

template <>
bunshin_assets_def defaults() {
    return {};
}

template <>
bunshin_volume_def defaults() {
    return {.radius = VolumeDef{}.radius, .kind = BUNSHIN_VOLUME_HURT, .enabled = true};
}

template <>
bunshin_hit_rig_def defaults() {
    return {};
}

template <>
bunshin_detect_def defaults() {
    return {.swept = true, .tolerance = DetectOptions{}.tolerance};
}

template <>
bunshin_filter_def defaults() {
    return {.kind = BUNSHIN_VOLUME_HURT};
}

namespace {

template <class Def>
bunshin_status init(Def* def, std::size_t size) {
    return guard([&] { write_def(defaults<Def>(), def, size); });
}

}  // namespace
}  // namespace bunshin::c

using namespace bunshin::c;

bunshin_status bunshin_init_limits_def(bunshin_limits_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_load_def(bunshin_load_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_skin_def(bunshin_skin_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_world_def(bunshin_world_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_pose_def(bunshin_pose_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_clone_def(bunshin_clone_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_play_def(bunshin_play_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_track_def(bunshin_track_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_timing_def(bunshin_timing_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_query_def(bunshin_query_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_goals_def(bunshin_goals_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_assets_def(bunshin_assets_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_volume_def(bunshin_volume_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_hit_rig_def(bunshin_hit_rig_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_detect_def(bunshin_detect_def* def, size_t size) { return init(def, size); }
bunshin_status bunshin_init_filter_def(bunshin_filter_def* def, size_t size) { return init(def, size); }
