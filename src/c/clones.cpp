// The calls on one clone.

#include "c/handles.h"
#include "c/structs.h"

using namespace bunshin;
using namespace bunshin::c;

namespace {

Timing to_timing(const bunshin_timing_def* def) {
    const bunshin_timing_def timing = read_def(def);
    return {timing.delay, timing.duration, choice(timing.ease, Ease::in_out, "ease")};
}

}  // namespace

bunshin_bool bunshin_clone_alive(const bunshin_world* world, bunshin_clone clone) {
    const auto* own = static_cast<const World*>(find_handle(world, &kind_of<bunshin_world>));
    return own != nullptr && own->alive(twin(clone));
}

bunshin_status bunshin_clone_spawn(bunshin_world* world, const bunshin_clone_def* def, bunshin_clone* clone) {
    return guard([&] {
        bunshin_clone& out = need(clone, "clone");
        const bunshin_clone_def given = read_def(def);
        CloneDef spawned{.transform = twin(given.transform),
                         .clip = optional_index(given.clip),
                         .start = given.start,
                         .speed = given.speed};
        if (given.model != nullptr) spawned.model = object(given.model);
        if (given.controller != nullptr) spawned.controller = object(given.controller);
        if (given.has_seed != 0) spawned.seed = given.seed;
        out = twin(take(object(world).spawn(spawned)));
    });
}

bunshin_status bunshin_clone_copy(bunshin_world* world, bunshin_clone original, bunshin_clone* copy) {
    return guard([&] {
        bunshin_clone& out = need(copy, "copy");
        out = twin(take(object(world).clone(twin(original))));
    });
}

bunshin_status bunshin_clone_destroy(bunshin_world* world, bunshin_clone clone) {
    return guard([&] { check(object(world).destroy(twin(clone))); });
}

bunshin_status bunshin_clone_get_transform(const bunshin_world* world, bunshin_clone clone,
                                           bunshin_transform* transform) {
    return guard([&] { need(transform, "transform") = twin(take(object(world).transform(twin(clone)))); });
}

bunshin_status bunshin_clone_set_transform(bunshin_world* world, bunshin_clone clone,
                                           const bunshin_transform* transform) {
    return guard([&] { check(object(world).set_transform(twin(clone), twin(need(transform, "transform")))); });
}

bunshin_status bunshin_clone_teleport(bunshin_world* world, bunshin_clone clone, const bunshin_transform* transform) {
    return guard([&] { check(object(world).teleport(twin(clone), twin(need(transform, "transform")))); });
}

bunshin_status bunshin_clone_attach(bunshin_world* world, bunshin_clone clone, bunshin_clone parent, uint32_t joint,
                                    const bunshin_transform* offset) {
    return guard([&] {
        check(object(world).attach(twin(clone), twin(parent), joint, offset != nullptr ? twin(*offset) : Transform{}));
    });
}

bunshin_status bunshin_clone_detach(bunshin_world* world, bunshin_clone clone) {
    return guard([&] { check(object(world).detach(twin(clone))); });
}

bunshin_status bunshin_clone_set_root_motion(bunshin_world* world, bunshin_clone clone, uint32_t mode) {
    return guard([&] { check(object(world).set_root_motion(twin(clone), choice(mode, RootMotion::in_pose, "mode"))); });
}

bunshin_status bunshin_clone_get_root_motion(const bunshin_world* world, bunshin_clone clone,
                                             bunshin_transform* travel) {
    return guard([&] { need(travel, "travel") = twin(take(object(world).root_motion(twin(clone)))); });
}

bunshin_status bunshin_clone_play(bunshin_world* world, bunshin_clone clone, uint32_t clip,
                                  const bunshin_play_def* def) {
    return guard([&] {
        const bunshin_play_def play = read_def(def);
        PlayOptions options{.playback = choice(play.playback, Playback::ping_pong, "playback"),
                            .speed = play.speed,
                            .layer = play.layer,
                            .ease = choice(play.ease, Ease::in_out, "ease"),
                            .blend = choice(play.blend, Blend::inertial, "blend")};
        if (play.has_start != 0) options.start = play.start;
        World& own = object(world);
        check(play.fade == 0 ? own.play(twin(clone), clip, options)
                             : own.cross_fade(twin(clone), clip, play.fade, options));
    });
}

bunshin_status bunshin_clone_stop(bunshin_world* world, bunshin_clone clone, uint32_t layer, double fade) {
    return guard([&] { check(object(world).stop(twin(clone), fade, layer)); });
}

bunshin_status bunshin_clone_set_time_scale(bunshin_world* world, bunshin_clone clone, float scale) {
    return guard([&] { check(object(world).set_time_scale(twin(clone), scale)); });
}

bunshin_status bunshin_clone_get_current_track(const bunshin_world* world, bunshin_clone clone, uint32_t layer,
                                               uint32_t* track) {
    return guard([&] { need(track, "track") = take(object(world).current_track(twin(clone), layer)); });
}

bunshin_status bunshin_clone_set_track(bunshin_world* world, bunshin_clone clone, uint32_t track,
                                       const bunshin_track_def* def) {
    return guard([&] {
        const bunshin_track_def given = read_def(def);
        check(object(world).set_track(twin(clone), track,
                                      {.clip = optional_index(given.clip),
                                       .weight = given.weight,
                                       .speed = given.speed,
                                       .position = given.position,
                                       .playback = choice(given.playback, Playback::ping_pong, "playback"),
                                       .enabled = given.enabled != 0,
                                       .priority = given.high_priority != 0 ? Priority::high : Priority::low,
                                       .layer = given.layer}));
    });
}

bunshin_status bunshin_clone_get_track(const bunshin_world* world, bunshin_clone clone, uint32_t track,
                                       bunshin_track_def* def, size_t def_size) {
    return guard([&] { write_def(from_track(take(object(world).track(twin(clone), track))), def, def_size); });
}

bunshin_status bunshin_clone_clear_track(bunshin_world* world, bunshin_clone clone, uint32_t track) {
    return guard([&] { check(object(world).clear_track(twin(clone), track)); });
}

bunshin_status bunshin_clone_set_track_weight(bunshin_world* world, bunshin_clone clone, uint32_t track, float weight,
                                              const bunshin_timing_def* def) {
    return guard([&] { check(object(world).set_track_weight(twin(clone), track, weight, to_timing(def))); });
}

bunshin_status bunshin_clone_set_track_speed(bunshin_world* world, bunshin_clone clone, uint32_t track, float speed,
                                             const bunshin_timing_def* def) {
    return guard([&] { check(object(world).set_track_speed(twin(clone), track, speed, to_timing(def))); });
}

bunshin_status bunshin_clone_set_parameter(bunshin_world* world, bunshin_clone clone, uint32_t parameter, float value,
                                           const bunshin_timing_def* def) {
    return guard([&] { check(object(world).set_parameter(twin(clone), parameter, value, to_timing(def))); });
}

bunshin_status bunshin_clone_get_parameter(const bunshin_world* world, bunshin_clone clone, uint32_t parameter,
                                           float* value) {
    return guard([&] { need(value, "value") = take(object(world).parameter(twin(clone), parameter)); });
}

bunshin_status bunshin_clone_set_layer_weight(bunshin_world* world, bunshin_clone clone, uint32_t layer, float weight,
                                              const bunshin_timing_def* def) {
    return guard([&] { check(object(world).set_layer_weight(twin(clone), layer, weight, to_timing(def))); });
}

bunshin_status bunshin_clone_set_state(bunshin_world* world, bunshin_clone clone, uint32_t layer, const char* state,
                                       double fade) {
    return guard([&] { check(object(world).set_state(twin(clone), need_text(state, "state"), fade, layer)); });
}

bunshin_status bunshin_clone_get_state(const bunshin_world* world, bunshin_clone clone, uint32_t layer,
                                       const char** state) {
    return guard([&] { need(state, "state") = c_text(take(object(world).state(twin(clone), layer))); });
}

bunshin_status bunshin_clone_set_morph(bunshin_world* world, bunshin_clone clone, uint32_t morph, float weight) {
    return guard([&] { check(object(world).set_morph(twin(clone), morph, weight)); });
}

bunshin_status bunshin_clone_release_morph(bunshin_world* world, bunshin_clone clone, uint32_t morph) {
    return guard([&] { check(object(world).release_morph(twin(clone), morph)); });
}

bunshin_status bunshin_clone_set_mesh_visible(bunshin_world* world, bunshin_clone clone, uint32_t mesh,
                                              bunshin_bool visible) {
    return guard([&] { check(object(world).set_mesh_visible(twin(clone), mesh, visible != 0)); });
}

bunshin_status bunshin_clone_get_joints(const bunshin_world* world, bunshin_clone clone, const uint32_t* joints,
                                        size_t count, const bunshin_query_def* def, bunshin_matrix* matrices) {
    return guard([&] {
        check(object(world).joints(twin(clone), need_array(joints, count, "joints"),
                                   need_twins(matrices, count, "matrices"), to_query(def)));
    });
}

bunshin_status bunshin_clone_get_palette(const bunshin_world* world, bunshin_clone clone,
                                         const bunshin_matrix** palette, size_t* count) {
    return guard([&] {
        const std::span found = take(object(world).palette(twin(clone)));
        need(palette, "palette");
        need(count, "count") = found.size();
        *palette = twin_data(found);
    });
}

bunshin_status bunshin_clone_get_morph_weights(const bunshin_world* world, bunshin_clone clone, const float** weights,
                                               size_t* count) {
    return guard([&] {
        const std::span found = take(object(world).morph_weights(twin(clone)));
        need(weights, "weights");
        need(count, "count") = found.size();
        *weights = data_or_null(found);
    });
}

bunshin_status bunshin_clone_get_bounds(const bunshin_world* world, bunshin_clone clone, bunshin_bounds* bounds) {
    return guard([&] { need(bounds, "bounds") = twin(take(object(world).bounds(twin(clone)))); });
}
