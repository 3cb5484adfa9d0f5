// Fills a draw list and walks it as a renderer of your own would. It needs no OpenGL.

#include <bunshin/draw_list.h>
#include <bunshin/library.h>
#include <bunshin/world.h>

#include <cstdio>

int main() {
    using namespace bunshin;
    const Result<ModelPtr> ninja = Library().load("assets/ninja.glb");
    if (!ninja) {
        std::puts(ninja.error().message.c_str());
        return 1;
    }
    World world;
    for (int i = 0; i < 100; ++i) {
        const Vec3 place{static_cast<float>(i - 50), 0, 0};
        if (!world.spawn({.model = *ninja, .transform = {place}, .clip = "walk", .start = 0.1 * i})) return 1;
    }
    world.pose();

    DrawList list;
    list.begin({.position = {0, 2, 10}, .target = {0, 1, 0}});
    if (!list.add(world)) return 1;
    list.finish();

    // Upload list.objects(), materials(), palettes() and instances() here, once a frame.
    std::printf("%zu of %zu clones are in view\n", list.objects().size(), world.size());
    for (const DrawBatch& batch : list.batches()) {
        const Mesh& mesh = batch.model->meshes()[batch.mesh];
        const MeshPart& part = mesh.parts[batch.part];
        std::printf("draw %u indices of '%s' from %u, for %u instances from %u\n", part.index_count, mesh.name.c_str(),
                    part.first_index, batch.instance_count, batch.first_instance);
    }
    return list.batches().empty() ? 1 : 0;
}
