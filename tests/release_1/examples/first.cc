#include <bunshin/library.h>
#include <bunshin/world.h>

#include <cstdio>

using namespace bunshin;

int main() {
    const Result<ModelPtr> ninja = Library().load("assets/ninja.glb");
    if (!ninja) return std::puts(ninja.error().message.c_str()), 1;

    World world;
    CloneId last;
    for (int i = 0; i < 10000; ++i) {
        last = *world.spawn({.model = *ninja, .clip = "walk", .start = i * 0.01});
        if (i % 2 == 1) world.cross_fade(last, "run", 0.5);
    }
    for (int frame = 0; frame < 60; ++frame) {
        world.step(1.0 / 60);  // clocks, fades and events: all that a rollback repeats
        world.pose();          // 10,000 skinning palettes, ready for the GPU
    }
    const Vec3 hand = position_of(*world.joint(last, "hand_r"));
    std::printf("%zu matrices each; a hand is %.2f m up\n", world.palette(last)->size(), hand.y);
}
