// A ninja punches another: hit volumes on joints, swept between ticks.

#include <bunshin/hits.h>
#include <bunshin/library.h>
#include <bunshin/world.h>

#include <cstdio>

using namespace bunshin;

int fail(const Status& status) {
    std::fprintf(stderr, "%s\n", status.error().message.c_str());
    return 1;
}

int main() {
    const Result<ModelPtr> ninja = Library().load("assets/ninja.glb");
    if (!ninja) return fail(ninja);
    const VolumeDef head{.name = "head", .joint = "head", .offset = {0, 0.1f, 0}, .radius = 0.14f};
    const VolumeDef torso{.name = "torso", .joint = "hips", .end_joint = "neck", .radius = 0.18f};
    const VolumeDef fist{.name = "fist",
                         .kind = VolumeKind::attack,
                         .joint = "hand_l",
                         .radius = 0.09f,
                         .active = {{"punch", 5 / 60.0, 10 / 60.0}}};
    const Result<HitRigPtr> rig = make_hit_rig(*ninja, {.volumes = {head, torso, fist}});
    if (!rig) return fail(rig);

    World world;
    Hits hits;
    const Transform opposite{{0, 0, 1}, axis_angle({0, 1, 0}, 3.14159f)};
    hits.add(world, {*world.spawn({.model = *ninja, .clip = "punch"}), *rig});
    hits.add(world, {*world.spawn({.model = *ninja, .transform = opposite, .clip = "stance"}), *rig});

    int landed = 0;
    for (int tick = 0; tick < 60; ++tick) {
        world.step(1.0 / 60);
        hits.detect(world);
        for (const Hit& hit : hits.hits()) {
            std::printf("tick %.2f: %s, %.2f m up\n", tick + hit.fraction,
                        (*rig)->volumes()[hit.hurt_volume].name.c_str(), hit.point.y);
            ++landed;
        }
    }
    return landed == 3 ? 0 : 1;  // once for each of three punches
}
