#include "host/every_call.h"

#include <array>

#include "base/hash.h"
#include "bunshin/control.h"
#include "bunshin/ragdoll.h"
#include "bunshin/springs.h"

namespace bunshin::test {
namespace {

constexpr CloneId hero{0, 1}, extra{1, 1}, sword{2, 1}, loner{3, 1}, acrobat{4, 1}, stuntman{5, 1};
constexpr Quat askew{0.1f, 0.7f, 0.2f, 0.3f};
constexpr Transform somewhere{{0.1f, 0.2f, 0.3f}, askew};

ControllerDef busy_rules() {
    ControllerDef def{.parameters = {{"speed", 1.7f}}, .triggers = {"attack"}, .events = footstep_events()};
    def.blend_spaces = {{"gait", "speed", "", {{"stand", 0}, {"walk", 1.5f}, {"run", 4}}, {"left", "right"}}};
    def.layers = {{.name = "base",
                   .states = {{"move", "gait"}, {"turn", "turn", Playback::once, 3}},
                   .transitions = {{.from = "move", .to = "turn", .when = {"attack"}},
                                   {.from = "turn", .to = "move", .at_end = true}}},
                  {.name = "arms",
                   .mask = {{"arm"}},
                   .states = {{"rest"}, {"punch", "punch", Playback::once}},
                   .transitions = {{.to = "punch", .when = {"attack"}, .fade = 0.01},
                                   {.from = "punch", .to = "rest", .at_end = true}}}};
    def.root_motion = {"root"};
    def.goals = {{.name = "grip", .joint = "hand", .simulated = true},
                 {.name = "look", .kind = GoalKind::aim, .joint = "head"}};
    return def;
}

/// With a machine within a state, a waiting trigger, a warp, an inertial transition, a ragdoll and springs.
ControllerDef acrobat_rules() {
    ControllerDef def = busy_rules();
    def.waiting_triggers = {{"leap", 0.3}};
    def.windows = {{.name = "lunge", .clip = "turn", .to = 0.9, .warp = true}};
    def.blend_spaces[0].match_travel = true;
    def.layers[0].states = {{.name = "ground",
                             .states = {{.name = "move", .clip = "gait"},
                                        {.name = "hurry", .speed_parameter = "speed", .random = {{"walk"}, {"run"}}}},
                             .transitions = {{.from = "move", .to = "hurry", .after = 0.5, .in_phase = true}}},
                            {"turn", "turn", Playback::once}};
    def.layers[0].transitions = {
        {.from = "ground", .to = "turn", .when = {"leap and speed > 0.1"}, .blend = Blend::inertial},
        {.from = "turn", .to = "ground", .at_end = true}};
    def.ragdolls = {{"body", {"hips", "spine"}}};
    def.springs = {{{.joints = {"forearm", "hand"}, .settings = {{.gravity = 1}}}}};
    return def;
}

constexpr BodyPose bodies[] = {{{0.1f, 0.3f, 0.7f}, askew}, {{0.1f, 0.7f, 0.7f}, askew}};

SnapshotAssets make_busy_assets() {
    Rig long_names = random_rig(3, {.joints = 40});
    for (RigClip& clip : long_names.clips) clip.name += " with a name too long for a string to hold in place";
    ControllerDef other = busy_rules();
    other.parameters.push_back({"spare"});
    return {{figure(), build(random_rig(2)), build(long_names)},
            {value_of(make_controller(figure(), busy_rules())), value_of(make_controller(figure(), other)),
             value_of(make_controller(figure(), acrobat_rules()))},
            {std::make_shared<const Texture>(Texture{"red", 1, 1, {255, 0, 0, 255}}),
             std::make_shared<const Texture>(Texture{"blue", 1, 1, {0, 0, 255, 255}})}};
}

void add_simulated_calls(std::vector<NamedCall>& calls) {
    const SnapshotAssets& assets = busy_assets();
    static constexpr Vec3 targets[] = {{0.3f, 1.1f, 0.2f}};
    calls = {
        {"spawn",
         [&](World& w) {
             return w.spawn({.model = figure(), .transform = somewhere, .clip = "run", .start = 0.1, .speed = 0.7f});
         }},
        {"spawn with a controller", [&](World& w) { return w.spawn({.controller = assets.controllers[0]}); }},
        {"spawn of a new model", [&](World& w) { return w.spawn({.model = assets.models[2], .clip = 0}); }},
        {"spawn of a new controller", [&](World& w) { return w.spawn({.controller = assets.controllers[1]}); }},
        {"clone", [](World& w) { return w.clone(hero); }},
        {"clone of an attached one", [](World& w) { return w.clone(sword); }},
        {"step", [](World& w) { return w.step(tick); }},
        {"long step", [](World& w) { return w.step(7.3); }},
        {"play", [](World& w) { return w.play(hero, "punch", {.layer = "arms"}); }},
        {"cross_fade", [](World& w) { return w.cross_fade(extra, "turn", 0.3, {Playback::once}); }},
        {"stop", [](World& w) { return w.stop(hero, 0.1); }},
        {"set_state", [](World& w) { return w.set_state(hero, "turn", 0.3); }},
        {"trigger", [](World& w) { return w.trigger(hero, "attack"); }},
        {"set_track", [](World& w) { return w.set_track(extra, 9, {.clip = "run", .weight = 0.3f, .position = 7.7}); }},
        {"set_track_weight", [](World& w) { return w.set_track_weight(extra, 5, 1e-40f, {.duration = 0.3}); }},
        {"set_track_speed", [](World& w) { return w.set_track_speed(extra, 5, 40, {.delay = 0.01, .duration = 0.1}); }},
        {"set_track_position", [](World& w) { return w.set_track_position(extra, 5, 0.1, {.delay = 0.1}); }},
        {"set_priority_blend", [](World& w) { return w.set_priority_blend(extra, 0.3f, {.duration = 0.1}); }},
        {"set_parameter", [](World& w) { return w.set_parameter(hero, "speed", 0.1f, {.duration = 0.7}); }},
        {"set_layer_weight", [](World& w) { return w.set_layer_weight(hero, "arms", 0.3f, {.duration = 0.1}); }},
        {"set_transform", [](World& w) { return w.set_transform(hero, somewhere); }},
        {"move", [](World& w) { return w.move(hero, somewhere); }},
        {"teleport", [](World& w) { return w.teleport(loner, somewhere); }},
        {"attach", [](World& w) { return w.attach(loner, extra, "head", somewhere); }},
        {"attach elsewhere", [](World& w) { return w.attach(sword, hero, "head"); }},
        {"detach", [](World& w) { return w.detach(sword); }},
        {"set_joint", [](World& w) { return w.set_joint(extra, "spine", {.rotation = askew}); }},
        {"reach", [](World& w) { return w.reach(extra, "hand", {.target = targets[0]}); }},
        {"aim",
         [](World& w) {
             return w.aim(extra, "head", {.target = targets[0], .forward = {0.1f, 0.3f, 0.7f}});
         }},
        {"set_goals",
         [](World& w) {
             return w.set_goals({&hero, 1}, "grip", {.targets = targets, .rotations = {&askew, 1}});
         }},
        {"set_morph", [](World& w) { return w.set_morph(extra, "smile", 0.3f); }},
        {"set_mesh_visible", [](World& w) { return w.set_mesh_visible(extra, "hat", false); }},
        {"set_material", [&](World& w) { return w.set_material(extra, "skin", {.texture = assets.textures[1]}); }},
    };
}

void add_acrobats_calls(std::vector<NamedCall>& calls) {
    static constexpr CloneId both[] = {acrobat, stuntman};
    static constexpr float speeds[] = {2.3f, 0.7f};
    static constexpr Vec3 winds[] = {{0.1f, 0, 0.3f}, {}};
    static constexpr BodyVelocity velocities[] = {{{0.1f, 0, 0}, {0, 0.3f, 0}}, {}};
    const std::vector<NamedCall> more = {
        {"spawn with springs", [](World& w) { return w.spawn({.controller = busy_assets().controllers[2]}); }},
        {"clone of a ragdoll", [](World& w) { return w.clone(stuntman); }},
        {"inertial fade", [](World& w) { return w.cross_fade(extra, "run", 0.3, {.blend = Blend::inertial}); }},
        {"set_parameters", [](World& w) { return set_parameters(w, both, "speed", speeds); }},
        {"warp_to",
         [](World& w) {
             return warp_to(w, acrobat, "lunge", {{0.7f, 0, 1.3f}, askew});
         }},
        {"set_triggers", [](World& w) { return set_triggers(w, both, "leap"); }},
        {"set_wind", [](World& w) { return set_wind(w, winds[0]); }},
        {"set_springs", [](World& w) { return set_springs(w, both, {.winds = winds}); }},
        {"release_ragdolls",
         [](World& w) {
             return release_ragdolls(w, {&stuntman, 1}, 0.3, velocities);
         }},
        {"drive_ragdolls",
         [](World& w) {
             return drive_ragdolls(w, {&acrobat, 1}, "body", bodies);
         }},
    };
    calls.insert(calls.end(), more.begin(), more.end());
}

void add_shown_calls(std::vector<NamedCall>& calls) {
    static constexpr CloneId listed[] = {sword, hero, hero, hero, hero, hero, hero, hero, extra, acrobat, acrobat};
    static constexpr std::uint32_t joints[] = {3, 6};
    static std::vector<Mat3x4> memory(2000);
    const std::vector<NamedCall> more = {
        {"pose", [](World& w) { return w.pose(), Status(); }},
        {"pose a list", [](World& w) { return w.pose(listed); }},
        {"pose_into", [](World& w) { return w.pose_into(listed, memory); }},
        {"pose by distance", [](World& w) { return w.pose_with({.fraction = 0.3f, .full_detail_distance = 1}); }},
        {"keep_previous", [](World& w) { return w.pose_with({.keep_previous = true}); }},
        {"keep_previous of a list", [](World& w) { return w.pose_with({.clones = listed, .keep_previous = true}); }},
        {"shown_joints", [](World& w) { return w.shown_joints(listed, joints, memory); }},
    };
    calls.insert(calls.end(), more.begin(), more.end());
}

}  // namespace

const SnapshotAssets& busy_assets() {
    static const SnapshotAssets assets = make_busy_assets();
    return assets;
}

void make_busy(World& world) {
    const SnapshotAssets& assets = busy_assets();
    for (const CloneDef& def :
         {CloneDef{.controller = assets.controllers[0]}, CloneDef{.model = figure(), .clip = "walk"},
          CloneDef{.model = figure()}, CloneDef{.model = assets.models[1], .clip = 1}}) {
        value_of(world.spawn(def));
    }
    for (int i = 0; i < 2; ++i) value_of(world.spawn({.controller = assets.controllers[2]}));
    drive_ragdolls(world, {&stuntman, 1}, "body", bodies);
    world.attach(sword, hero, "hand");
    world.set_material(hero, "skin", {.texture = assets.textures[0]});
    world.set_morph(hero, "smile", 1);
    world.aim(hero, "spine", {.target = {1, 2, 3}});
    world.set_track(extra, 5, {.clip = "punch", .playback = Playback::once});
    world.set_track(hero, 7, {.clip = "walk", .layer = "arms"});
    for (int i = 0; i < 40; ++i)
        world.set_parameter(hero, "speed", i % 2 == 0 ? 0.9f : 3.1f,
                            {.delay = i % 3 == 0 ? 0.7 : 1.3, .duration = 0.3});
    world.step(0.6);
    world.trigger(hero, "attack");
    world.trigger(stuntman, "leap");
    warp_to(world, stuntman, "lunge", {{0.3f, 0, 0.7f}});
}

const std::vector<NamedCall>& every_call() {
    static const std::vector<NamedCall> calls = [] {
        std::vector<NamedCall> all;
        add_simulated_calls(all);
        add_acrobats_calls(all);
        add_shown_calls(all);
        all.push_back({"destroy", [](World& w) { return w.destroy(hero); }});
        all.push_back({"destroy the last of a model", [](World& w) { return w.destroy(loner); }});
        return all;
    }();
    return calls;
}

std::uint64_t digest_of(const World& world) {
    std::uint64_t hash = world.state_hash() + world.crowds().size() + world.memory().state;
    for (const Event& event : world.events())
        hash = detail::hash_values(std::array{event.fraction}, detail::hash_values(event.name, hash));
    for (const Crowd& crowd : world.crowds()) {
        for (std::size_t i = 0; i < crowd.clones().size(); ++i) {
            const CloneId clone = crowd.clones()[i];
            hash = detail::hash_values(std::array{*world.joint(clone, 6, {.fraction = 0.3f})}, hash);
            if (crowd.posed(i))
                hash = detail::hash_values(*world.palette(clone), detail::hash_values(crowd.previous_palette(i), hash));
        }
    }
    return hash;
}

}  // namespace bunshin::test
