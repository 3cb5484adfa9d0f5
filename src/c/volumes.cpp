// Hit volumes.

#include <cmath>

#include "base/finite.h"
#include "c/handles.h"
#include "c/structs.h"

using namespace bunshin;
using namespace bunshin::c;

namespace {

VolumeDef to_volume(const bunshin_volume_def& def) {
    VolumeDef volume{.name = std::string(optional_text(def.name)),
                     .kind = choice(def.kind, VolumeKind::push, "kind"),
                     .joint = std::string(optional_text(def.joint)),
                     .offset = twin(def.offset),
                     .end_joint = std::string(optional_text(def.end_joint)),
                     .radius = def.radius,
                     .enabled = def.enabled != 0,
                     .group = def.group};
    if (def.has_end_offset != 0) volume.end_offset = twin(def.end_offset);
    for (const bunshin_range& range : need_array(def.active, def.active_count, "active")) {
        volume.active.push_back({std::string(need_text(range.clip, "a range's clip")), range.start, range.stop});
    }
    return volume;
}

VolumeFilter to_filter(const bunshin_filter_def* def) {
    const bunshin_filter_def filter = read_def(def);
    return {choice(filter.kind, VolumeKind::push, "kind"), filter.ignore_team, twin(filter.ignore_clone)};
}

Capsule to_capsule(const bunshin_capsule* given, const char* name) {
    const Capsule capsule = twin(need(given, name));
    if (!detail::is_finite(capsule.from) || !detail::is_finite(capsule.to) || !std::isfinite(capsule.radius) ||
        capsule.radius < 0) {
        refuse(name, "needs finite ends, and a radius of 0 or more");
    }
    return capsule;
}

bunshin_hit_info from_hit(const Hit& hit) {
    return {twin(hit.attacker), twin(hit.victim), hit.attack_volume, hit.hurt_volume,
            twin(hit.point),    twin(hit.normal), hit.fraction};
}

bunshin_push_info from_push(const Push& push) {
    return {twin(push.first), twin(push.second), twin(push.normal), push.depth};
}

bunshin_touch_info from_touch(const Touch& touch) {
    return {twin(touch.clone), touch.volume, twin(touch.point), twin(touch.normal), touch.fraction};
}

}  // namespace

bunshin_status bunshin_hit_rig_create(const bunshin_model* model, const bunshin_hit_rig_def* def,
                                      bunshin_hit_rig** rig) {
    return guard([&] {
        const bunshin_hit_rig_def given = read_def(def);
        need_array(given.volumes, given.volume_count, "volumes");
        HitRigDef rules{.layer = given.layer, .margin = given.margin};
        // The caller's volumes lie as far apart as its own header has them.
        const auto* next = reinterpret_cast<const std::byte*>(given.volumes);
        for (std::size_t i = 0; i < given.volume_count; ++i) {
            const bunshin_volume_def volume = read_def(reinterpret_cast<const bunshin_volume_def*>(next));
            rules.volumes.push_back(to_volume(volume));
            next += volume.size;
        }
        give(make_hit_rig(object(model), rules), need(rig, "rig"));
    });
}

bunshin_status bunshin_hit_rig_destroy(bunshin_hit_rig* rig) { return destroy(rig); }

bunshin_status bunshin_hits_create(bunshin_hits** hits) {
    return guard([&] {
        bunshin_hits*& out = need(hits, "hits");
        out = make<bunshin_hits>();
    });
}

bunshin_status bunshin_hits_destroy(bunshin_hits* hits) { return destroy(hits); }

bunshin_status bunshin_hits_add(bunshin_hits* hits, const bunshin_world* world, bunshin_clone clone,
                                const bunshin_hit_rig* rig, uint32_t team) {
    return guard([&] { check(object(hits).add(object(world), {twin(clone), object(rig), team})); });
}

bunshin_status bunshin_hits_remove(bunshin_hits* hits, bunshin_clone clone) {
    return guard([&] { check(object(hits).remove(twin(clone))); });
}

bunshin_status bunshin_hits_set_enabled(bunshin_hits* hits, bunshin_clone clone, uint32_t volume,
                                        bunshin_bool enabled) {
    return guard([&] { check(object(hits).set_enabled(twin(clone), volume, enabled != 0)); });
}

bunshin_status bunshin_hits_restart_swing(bunshin_hits* hits, bunshin_clone clone) {
    return guard([&] { check(object(hits).restart_swing(twin(clone))); });
}

bunshin_status bunshin_hits_detect(bunshin_hits* hits, const bunshin_world* world, const bunshin_detect_def* def) {
    return guard([&] {
        const bunshin_detect_def options = read_def(def);
        check(object(hits).detect(object(world),
                                  {options.swept != 0 ? HitTest::swept : HitTest::overlap, options.tolerance}));
    });
}

bunshin_status bunshin_hits_get_hits(const bunshin_hits* hits, bunshin_hit_info* found, size_t info_size,
                                     size_t capacity, size_t* count) {
    return guard([&] { write_list(object(hits).hits(), from_hit, found, info_size, capacity, count); });
}

bunshin_status bunshin_hits_get_pushes(const bunshin_hits* hits, bunshin_push_info* found, size_t info_size,
                                       size_t capacity, size_t* count) {
    return guard([&] { write_list(object(hits).pushes(), from_push, found, info_size, capacity, count); });
}

bunshin_status bunshin_hits_cast(const bunshin_hits* hits, const bunshin_world* world, const bunshin_capsule* way,
                                 const bunshin_filter_def* def, bunshin_touch_info* found, size_t info_size) {
    return guard([&] {
        const Capsule ray = to_capsule(way, "way");
        const std::optional<Touch> touch =
            object(hits).cast(object(world), ray.from, ray.to, ray.radius, to_filter(def));
        write_info(from_touch(touch.value_or(Touch{})), found, info_size);
    });
}

bunshin_status bunshin_hits_overlap(const bunshin_hits* hits, const bunshin_world* world, const bunshin_capsule* shape,
                                    const bunshin_filter_def* def, bunshin_touch_info* found, size_t info_size,
                                    size_t capacity, size_t* count) {
    return guard([&] {
        std::vector<Touch> touches;
        object(hits).overlap(object(world), to_capsule(shape, "shape"), touches, to_filter(def));
        write_list(touches, from_touch, found, info_size, capacity, count);
    });
}

bunshin_status bunshin_hit_snapshot_create(bunshin_hit_snapshot** snapshot) {
    return guard([&] {
        bunshin_hit_snapshot*& out = need(snapshot, "snapshot");
        out = make<bunshin_hit_snapshot>();
    });
}

bunshin_status bunshin_hit_snapshot_destroy(bunshin_hit_snapshot* snapshot) { return destroy(snapshot); }

bunshin_status bunshin_hits_save(const bunshin_hits* hits, bunshin_hit_snapshot* into) {
    return guard([&] { object(hits).save(object(into)); });
}

bunshin_status bunshin_hits_restore(bunshin_hits* hits, const bunshin_hit_snapshot* snapshot) {
    return guard([&] { object(hits).restore(object(snapshot)); });
}

bunshin_status bunshin_hits_get_hash(const bunshin_hits* hits, uint64_t* hash) {
    return guard([&] { need(hash, "hash") = object(hits).state_hash(); });
}
