// What a plug-in inside an authoring tool does: describes a scene in the tool's own terms, and bakes it.
// Here the tool is Z-up, works in centimetres, gives global matrices, and keeps its weights in percent.

#include <bunshin/model_file.h>
#include <bunshin/scene.h>

#include <cstdio>

using namespace bunshin;

int main() {
    SceneDef scene{.name = "flag", .convention = {.up = Axis::plus_z, .front = Axis::minus_y, .metres_per_unit = 0.01}};
    scene.nodes = {{"pole", no_index, to_matrix({.position = {0, 0, 200}}), MatrixSpace::global},
                   {"tip", 0, to_matrix({.position = {50, 0, 200}}), MatrixSpace::global}};
    scene.materials = {{.name = "cloth", .diffuse = {0.8f, 0.1f, 0.1f, 1}, .double_sided = true}};
    scene.meshes = {
        {.name = "cloth",
         .node = 0,
         .points = {{0, 0, 0}, {50, 0, 0}, {100, 0, 0}, {0, 0, 60}, {50, 0, 60}, {100, 0, 60}},
         .corners = {0, 1, 4, 3, 1, 2, 5, 4},
         .sizes = {4, 4},
         .materials = {0},
         .skin = {.nodes = {0, 1}, .weights = {100, 0, 50, 50, 0, 100, 100, 0, 50, 50, 0, 100}, .whole = 100}}};
    const NodeKeys flap{.node = 1,
                        .times = {0, 0.5, 1},
                        .angles = {{0, 0, -0.5f}, {0.1f, 0, 0.5f}, {0, 0, -0.5f}},
                        .order = EulerOrder::zxy};
    scene.clips = {{.name = "flap", .frame_rate = 30, .nodes = {flap}}};

    const Result<ModelPtr> model = make_model(scene);
    if (!model) return std::fprintf(stderr, "%s\n", model.error().message.c_str()), 1;
    const Result<std::vector<std::byte>> file = write_model(**model);  // or convert(**model, "flag.glb")
    if (!file) return std::fprintf(stderr, "%s\n", file.error().message.c_str()), 1;
    std::printf("The flag flies %.1f m up, and takes %zu bytes.\n", (*model)->bounds().max.y, file->size());
}
