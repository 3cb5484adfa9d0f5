// Speed-blended locomotion with root motion, footsteps, an upper-body attack and a held sword.

#include <bunshin/library.h>
#include <bunshin/world.h>

#include <cstdlib>
#include <iostream>

constexpr std::string_view rules = R"(
parameters = { speed = 1.3 }
triggers = ["attack"]
root_motion = { joint = "root" }
footfalls = [{ name = "left", joint = "foot_l", clips = ["walk_forward_root", "run_forward_root"] },
             { name = "right", joint = "foot_r", clips = ["walk_forward_root", "run_forward_root"] }]
[[blend_spaces]]
name = "move"
x = "speed"
points = [{ clip = "walk_forward_root", x = 1.3 }, { clip = "run_forward_root", x = 4 }]
markers = ["left", "right"]
[[layers]]
name = "legs"
[[layers]]
name = "arms"
mask = [{ name = "spine" }]
states = [{ name = "free" }, { name = "cut", clip = "slash", playback = "once" },
          { name = "stab", clip = "thrust", playback = "once" }]
transitions = [{ from = "free", to = "cut", when = "attack", fade = 0.1 }, { from = "cut", to = "stab", after = 0.6 },
               { from = "stab", to = "free", at_end = true }])";

template <class Result>
Result must(Result result) {
    if (result) return result;
    std::cerr << result.error().message << '\n';
    std::exit(1);
}

int main() {
    using namespace bunshin;
    Library library;
    const ModelPtr ninja = *must(library.load("assets/ninja.glb", {.clip_files = {"assets/ninja_thrust.glb"}}));

    World world;
    const CloneId hero = *must(world.spawn({.controller = *must(read_controller(ninja, rules)), .clip = "move"}));
    const CloneId sword = *must(world.spawn({.model = *must(library.load("assets/sword.glb"))}));
    must(world.attach(sword, hero, "grip_r", {}, {.joint_scale = false}));
    must(world.set_parameter(hero, "speed", 4, {.delay = 0.5, .duration = 2}));

    for (int tick = 0; tick < 180; ++tick) {
        if (tick == 60) must(world.trigger(hero, "attack"));
        world.step(1.0 / 60);
        for (const Event& event : world.events()) {
            std::cout << "tick " << tick << ", " << world.transform(hero)->position.z << " m: " << event.name << '\n';
        }
        world.pose();  // and draw world.crowds()
    }
}
