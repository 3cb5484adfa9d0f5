#include <bunshin/c.h>
#include <stdio.h>
#include <stdlib.h>

static void check(bunshin_status status) {
    if (status == BUNSHIN_OK) return;
    puts(bunshin_last_error());
    exit(1);
}

int main(void) {
    bunshin_library* library;
    bunshin_model* ninja;
    check(bunshin_library_create(&library));
    check(bunshin_library_load(library, "assets/ninja.glb", NULL, &ninja, NULL));

    uint32_t walk, run, hand;
    check(bunshin_model_find(ninja, BUNSHIN_KIND_CLIP, "walk", &walk));
    check(bunshin_model_find(ninja, BUNSHIN_KIND_CLIP, "run", &run));
    check(bunshin_model_find(ninja, BUNSHIN_KIND_JOINT, "hand_r", &hand));

    bunshin_clone_def walker = bunshin_default_clone_def();
    walker.model = ninja;
    walker.clip = walk;
    bunshin_play_def gently = bunshin_default_play_def();
    gently.fade = 0.5;

    bunshin_world* world;
    bunshin_clone last;
    check(bunshin_world_create(NULL, &world));
    for (int i = 0; i < 10000; ++i) {
        walker.start = i * 0.01;
        check(bunshin_clone_spawn(world, &walker, &last));
        if (i % 2 == 1) check(bunshin_clone_play(world, last, run, &gently));
    }
    for (int frame = 0; frame < 60; ++frame) {
        check(bunshin_world_step(world, 1.0 / 60));  // clocks, fades and events: all that a rollback repeats
        check(bunshin_world_pose(world, NULL));      // 10,000 skinning palettes, ready for the GPU
    }

    bunshin_matrix joint;
    const bunshin_matrix* palette;
    size_t matrices;
    check(bunshin_clone_get_joints(world, last, &hand, 1, NULL, &joint));
    check(bunshin_clone_get_palette(world, last, &palette, &matrices));
    printf("%zu matrices each; a hand is %.2f m up\n", matrices, joint.m[1][3]);

    bunshin_world_destroy(world);
    bunshin_model_destroy(ninja);
    bunshin_library_destroy(library);
    return 0;
}
