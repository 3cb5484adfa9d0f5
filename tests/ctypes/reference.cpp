// Plays the scene of check.py through the C++ API, from the project's root, and prints its state hash and the sum of
// its events' values.

#include <bunshin/library.h>
#include <bunshin/world.h>

#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <sstream>

using namespace bunshin;

int main() {
    const Result<ModelPtr> ninja = Library().load("assets/ninja.glb");
    if (!ninja) return std::puts(ninja.error().message.c_str()), 1;
    std::stringstream toml;
    toml << std::ifstream("tests/ctypes/rules.toml").rdbuf();
    const Result<ControllerPtr> rules = read_controller(*ninja, toml.str());
    if (!rules) return std::puts(rules.error().message.c_str()), 1;

    World world;
    std::vector<CloneId> clones;
    std::vector<Vec3> targets;
    for (int i = 0; i < 40; ++i) {
        clones.push_back(*world.spawn({.controller = *rules, .transform = {{static_cast<float>(i), 0, 0}}}));
        targets.push_back({0, 2, static_cast<float>(i)});
    }
    std::int64_t values = 0;
    for (int tick = 0; tick < 120; ++tick) {
        for (int i = 0; i < 40; ++i) world.set_parameter(clones[i], "speed", static_cast<float>((i + tick) % 32) / 8);
        if (tick < 40) world.trigger(clones[tick], "attack");
        if (tick == 10) world.set_goals(clones, "look", {.targets = targets});
        if (tick == 50) world.set_layer_weight(clones[0], "arms", 0.5f);
        if (tick == 60) world.set_state(clones[1], "idle", 0.25);
        if (tick == 70) world.set_root_motion(clones[2], RootMotion::report);
        world.step(1.0 / 60);
        for (const Event& event : world.events()) values += event.value;
    }
    std::printf("%" PRIu64 " %" PRId64 "\n", world.state_hash(), values);
}
