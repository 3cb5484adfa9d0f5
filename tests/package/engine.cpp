#include <bunshin/commands.h>
#include <bunshin/model_file.h>
#include <bunshin/render.h>
#include <bunshin/tbb.h>
#include <bunshin/world.h>

using namespace bunshin;

bool play_baked(const char* path) {
    WorldOptions options;
#ifdef WITH_TBB
    const TbbThreads threads(2);
    options.executor = threads.executor();
#endif
#ifdef WITH_PLAY
    if (!read_history("2 3 6x")) return false;
#endif
#ifdef WITH_RENDER
    if (ground_height({.height = 2}, 0, 0) != 2) return false;
#endif
    const Result<ModelPtr> model = read_model(path);
    if (!model) return false;
    World world(options);
    const Result<CloneId> clone = world.spawn({.model = *model, .clip = "walk"});
    world.step(0.5);
    world.pose();
    return clone && world.palette(*clone);
}
