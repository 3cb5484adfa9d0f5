// The world as a whole: its frame, its crowds and its snapshots.

#include "base/text.h"
#include "bunshin/springs.h"
#include "c/handles.h"
#include "c/structs.h"

using namespace bunshin;
using namespace bunshin::c;

namespace {

bunshin_event_info from_event(const Event& event) {
    return {.value = event.value,
            .name = c_text(event.name),
            .clone = twin(event.clone),
            .kind = static_cast<std::uint32_t>(event.kind),
            .fraction = event.fraction,
            .layer = event.layer,
            .track = event.track,
            .clip = event.clip};
}

/// One value for each of the crowd's clones.
template <class T>
std::span<T> room_for(const Crowd& crowd, T* values, std::size_t capacity, const char* name) {
    const std::size_t count = crowd.clones().size();
    if (capacity < count) refuse(name, detail::concat("has room for ", capacity, ", but the crowd has ", count));
    return need_array(values, count, name);
}

}  // namespace

bunshin_status bunshin_world_create(const bunshin_world_def* def, bunshin_world** world) {
    return guard([&] {
        bunshin_world*& out = need(world, "world");
        const bunshin_world_def options = read_def(def);
        if ((options.allocate == nullptr) != (options.release == nullptr))
            refuse("allocate and release", "must be set together");
        out =
            make<bunshin_world>(WorldOptions{.executor = {options.run, options.run_user, options.workers},
                                             .simd = choice(options.simd, Simd::wasm, "simd"),
                                             .capacity = options.capacity,
                                             .allocator = {options.allocate, options.release, options.allocator_user}});
    });
}

bunshin_status bunshin_world_destroy(bunshin_world* world) { return destroy(world); }

bunshin_status bunshin_world_get(const bunshin_world* world, bunshin_world_info* info, size_t info_size) {
    return guard([&] {
        const World& own = object(world);
        const WorldMemory memory = own.memory();
        write_info({.tick = own.tick(),
                    .time = own.time(),
                    .clone_count = own.size(),
                    .crowd_count = own.crowds().size(),
                    .state_bytes = memory.state,
                    .palette_bytes = memory.palettes,
                    .simd = static_cast<std::uint32_t>(own.simd())},
                   info, info_size);
    });
}

bunshin_status bunshin_world_step(bunshin_world* world, double seconds) {
    return guard([&] { check(object(world).step(seconds)); });
}

bunshin_status bunshin_world_get_events(const bunshin_world* world, bunshin_event_info* events, size_t info_size,
                                        size_t capacity, size_t* count) {
    return guard([&] { write_list(object(world).events(), from_event, events, info_size, capacity, count); });
}

bunshin_status bunshin_world_pose(bunshin_world* world, const bunshin_pose_def* def) {
    return guard([&] {
        const bunshin_pose_def pose = read_def(def);
        PoseOptions options{.fraction = pose.fraction,
                            .detail = choice(pose.detail, PoseDetail::low, "detail"),
                            .full_detail_distance = pose.full_detail_distance,
                            .viewer = twin(pose.viewer),
                            .bounds = pose.bounds != 0};
        if (pose.clones != nullptr || pose.clone_count > 0)
            options.clones = need_twins(pose.clones, pose.clone_count, "clones");
        if (pose.into != nullptr || pose.into_count > 0) options.into = need_twins(pose.into, pose.into_count, "into");
        check(object(world).pose_with(options));
    });
}

bunshin_status bunshin_world_get_crowd(const bunshin_world* world, size_t crowd, bunshin_crowd_info* info,
                                       size_t info_size) {
    return guard([&] {
        const Crowd& own = item(object(world).crowds(), crowd, "crowd");
        write_info({.model_key = own.model().get(),
                    .clones = twin_data(own.clones()),
                    .clone_count = own.clones().size(),
                    .palettes = twin_data(own.palettes()),
                    .matrix_count = own.palettes().size(),
                    .morph_weights = data_or_null(own.morph_weights()),
                    .weight_count = own.morph_weights().size()},
                   info, info_size);
    });
}

bunshin_status bunshin_world_get_crowd_matrices(const bunshin_world* world, size_t crowd, bunshin_matrix* matrices,
                                                size_t capacity) {
    return guard([&] {
        const Crowd& own = item(object(world).crowds(), crowd, "crowd");
        const std::span out = room_for(own, matrices, capacity, "matrices");
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = twin(own.matrix(i));
    });
}

bunshin_status bunshin_world_get_crowd_visibility(const bunshin_world* world, size_t crowd, uint32_t mesh,
                                                  uint8_t* visible, size_t capacity) {
    return guard([&] {
        const Crowd& own = item(object(world).crowds(), crowd, "crowd");
        check_index(mesh, own.model()->meshes().size(), "mesh");
        const std::span out = room_for(own, visible, capacity, "visible");
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = own.mesh_visible(i, mesh);
    });
}

bunshin_status bunshin_world_set_wind(bunshin_world* world, const bunshin_vec3* wind) {
    return guard([&] { check(set_wind(object(world), twin(need(wind, "wind")))); });
}

bunshin_status bunshin_snapshot_create(bunshin_snapshot** snapshot) {
    return guard([&] {
        bunshin_snapshot*& out = need(snapshot, "snapshot");
        out = make<bunshin_snapshot>();
    });
}

bunshin_status bunshin_snapshot_destroy(bunshin_snapshot* snapshot) { return destroy(snapshot); }

bunshin_status bunshin_snapshot_write(const bunshin_snapshot* snapshot, bunshin_buffer** bytes) {
    return guard([&] {
        bunshin_buffer*& out = need(bytes, "bytes");
        if (object(snapshot).empty()) refuse("the snapshot", "is empty: no world has saved into it");
        out = make_buffer(object(snapshot).to_bytes());
    });
}

bunshin_status bunshin_snapshot_compare(const bunshin_snapshot* first, const bunshin_snapshot* second,
                                        bunshin_buffer** difference) {
    return guard([&] {
        bunshin_buffer*& out = need(difference, "difference");
        out = make<bunshin_buffer>(object(first).first_difference(object(second)).value_or(""));
    });
}

bunshin_status bunshin_world_save(const bunshin_world* world, bunshin_snapshot* into) {
    return guard([&] { object(world).save(object(into)); });
}

bunshin_status bunshin_world_restore(bunshin_world* world, const bunshin_snapshot* snapshot) {
    return guard([&] { check(object(world).restore(object(snapshot))); });
}

bunshin_status bunshin_world_restore_bytes(bunshin_world* world, const void* bytes, size_t size,
                                           const bunshin_assets_def* def) {
    return guard([&] {
        const bunshin_assets_def given = read_def(def);
        SnapshotAssets assets;
        for (const bunshin_model* model : need_array(given.models, given.model_count, "models"))
            assets.models.push_back(object(model));
        for (const bunshin_controller* controller :
             need_array(given.controllers, given.controller_count, "controllers")) {
            assets.controllers.push_back(object(controller));
        }
        check(object(world).restore(need_bytes(bytes, size), assets));
    });
}

bunshin_status bunshin_world_get_hash(const bunshin_world* world, uint64_t* hash) {
    return guard([&] { need(hash, "hash") = object(world).state_hash(); });
}
