// A third-person hero on hills, among a crowd that does the same. docs/tutorial.md explains each part.

#include <bunshin/control.h>
#include <bunshin/feet.h>
#include <bunshin/hits.h>
#include <bunshin/library.h>

#include <cmath>

#include "window.h"

using namespace bunshin;

const Stage hills{.ground = {.color = {0.25f, 0.36f, 0.16f}, .tile = 2.5f, .hills = 1.5f}};

GroundSample ground_at(Vec3 p) {
    const auto height = [&](float x, float z) { return ground_height(hills.ground, p.x + x, p.z + z); };
    return {height(0, 0), {height(0, 0) - height(0.02f, 0), 0.02f, height(0, 0) - height(0, 0.02f)}};
}

/// The crowd's players: each wanders by its own rhythm, and strikes now and then.
Input wander(std::size_t index, std::uint64_t now) {
    const float phase = static_cast<float>(now) / 90 + static_cast<float>(index) * 2.4f;
    return {std::max(std::sin(phase), 0.0f), std::sin(phase * 0.7f) / 3, (now + index * 37) % 300 == 0};
}

struct Game {
    World world;
    Hits hits;
    FootPlanter planter;
    std::vector<CloneId> ogres;  ///< The first is the hero.
    std::vector<float> speeds;
    std::vector<GroundSample> ground;
    int blows = 0;

    explicit Game(long crowd) {
        Library library;
        const ModelPtr ogre = *must(library.load("assets/ogre.glb", {.retarget = {.files = {"assets/ninja.glb"}}}));
        const ModelPtr sword = *must(library.load("assets/sword.glb"));
        const ControllerPtr rules = *must(read_controller(ogre, read_text("hero.toml"), "hero.toml"));
        const Transform grip{
            {-0.1f, -0.08f, 0}, axis_angle({0, 0, 1}, -0.9f) * axis_angle({1, 0, 0}, 1.57f), {1.5f, 1.5f, 1.5f}};
        const VolumeDef body{.name = "body", .joint = "pelvis", .end_joint = "neck", .radius = 0.5f};
        const VolumeDef blade{.name = "blade",
                              .kind = VolumeKind::attack,
                              .joint = "wrist_r",
                              .offset = grip.position,
                              .end_offset = transform_point(to_matrix(grip), {0, 0.8f, 0}),
                              .active = {{"slash", 0.3, 0.42}}};
        const VolumeDef foot{.name = "foot",
                             .kind = VolumeKind::attack,
                             .joint = "ankle_r",
                             .radius = 0.3f,
                             .active = {{"kick", 0.2, 0.3}}};
        const HitRigPtr volumes = *must(make_hit_rig(ogre, {{body, blade, foot}}));
        for (int i = 0; i <= crowd; ++i) {
            const Quat heading = axis_angle({0, 1, 0}, 2.4f * static_cast<float>(i));
            const Vec3 place = rotate(heading, {0, 0, 3 * std::sqrt(static_cast<float>(i))});
            ogres.push_back(*must(world.spawn({.controller = rules, .transform = {place, heading}})));
            must(world.attach(*must(world.spawn({.model = sword})), ogres.back(), "wrist_r", grip));
            must(hits.add(world, {ogres.back(), volumes}));
        }
        must(world.set_material(ogres[0], "hide", {.diffuse = Color{1.6f, 0.8f, 0.7f}}));
        speeds.resize(ogres.size());
    }

    void step(const Input& player) {
        const auto input_of = [&](std::size_t i) { return i == 0 ? player : wander(i, world.tick()); };
        for (std::size_t i = 0; i < ogres.size(); ++i) {
            speeds[i] += (3.6f * input_of(i).speed - speeds[i]) * 6 * tick;
            if (input_of(i).attack) must(world.trigger(ogres[i], "attack"));
        }
        must(set_parameters(world, ogres, "speed", speeds));
        must(world.step(tick));
        for (std::size_t i = 0; i < ogres.size(); ++i) {
            Transform place = *world.transform(ogres[i]);
            place.rotation = axis_angle({0, 1, 0}, 3 * input_of(i).turn * tick) * place.rotation;
            place.position.y = ground_at(place.position).height;
            must(world.set_transform(ogres[i], place));
        }
        must(hits.detect(world));
        for (const Hit& hit : hits.hits()) must(world.trigger(hit.victim, "hurt"));
        blows += static_cast<int>(hits.hits().size());
    }

    void pose(float seconds, float fraction) {
        ground.clear();
        for (const Vec3 point : *must(planter.probe(world, seconds, fraction))) ground.push_back(ground_at(point));
        must(planter.plant(world, ground));
        must(world.pose_with({.fraction = fraction}));
    }
};

int main(int argc, char** argv) {
    const bool demo = argc > 1 && std::string_view(argv[1]) == "--demo";
    Game game(demo ? 20 : argc > 1 ? std::strtol(argv[1], nullptr, 10) : 200);
    Window window(demo);
    FollowCamera camera{.offset = {0, 5, -9}, .aim = {0, 1.6f, 0}};
    DrawList list;
    while (window.next_frame()) {
        for (Input input; window.next_tick(input);) game.step(input);
        game.pose(window.seconds(), window.fraction());
        const Transform hero = to_transform(*game.world.matrix(game.ogres[0], window.fraction()));
        list.begin(camera.update(hero, window.aspect(), window.seconds()), shadow_culling(hills));
        must(list.add(game.world, {.borrow_palettes = true}));
        list.finish();
        window.draw(list, hills);
    }
    std::cout << game.blows << " blows landed\n";
    return demo && game.blows == 0 ? 1 : 0;
}
