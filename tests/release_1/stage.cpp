#include "release_1/scenes.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

class Stage {
public:
    Stage(World& world, const FrozenAssets& assets) : world_(world), assets_(assets) {}

    Cast fill() {
        tracks();
        controllers();
        root_motion();
        reaches();
        aims_and_poses();
        attachments();
        for (int i = 0; i < 21; ++i) cast_.crowd.push_back(runner());
        for (int i = 0; i < 12; ++i) {
            const ControllerPtr rules[] = {assets_.controller, assets_.controller, assets_.hips, nullptr};
            cast_.extras.push_back(spawn(rules[i % 4], "turn"));
        }
        // Free slots and a second generation.
        const CloneId first = spawn(nullptr, "idle"), second = runner();
        must(world_.destroy(first));
        must(world_.destroy(second));
        role("reused slot", spawn(nullptr, "run"));
        for (int tick = 0; tick < 7; ++tick) must(world_.step(1.0 / 60));
        return cast_;
    }

private:
    CloneId spawn(const ControllerPtr& controller, Ref clip, Vec3 scale = {1, 1, 1}) {
        const Transform place{random_.vector(0.6f), random_.rotation(), scale};
        const double start = clip.empty() ? 0 : random_.unit();
        return value_of(world_.spawn({assets_.model, controller, place, clip, start}));
    }
    CloneId runner(Vec3 scale = {1, 1, 1}) {
        const CloneId clone = spawn(assets_.controller, {}, scale);
        must(world_.set_parameter(clone, "speed", random_.between(0.5f, 3.7f)));
        must(world_.play(clone, "punch", {.start = random_.unit(), .layer = "arms"}));
        return clone;
    }
    CloneId role(const std::string& name, CloneId clone) {
        cast_.roles.push_back({name, clone});
        return clone;
    }
    /// In the world, for a point of the clone's model space.
    Vec3 beside(CloneId clone, Vec3 point) const { return transform_point(value_of(world_.matrix(clone)), point); }

    void tracks() {
        role("stored pose", spawn(nullptr, {}));
        role("one clip", spawn(nullptr, "punch"));

        CloneId clone = role("fades", spawn(nullptr, "walk"));
        must(world_.cross_fade(clone, "run", 0.4));
        must(world_.step(0.05));
        must(world_.cross_fade(clone, "leap", 0.5, {.playback = Playback::once, .speed = -0.9f, .ease = Ease::in_out}));

        clone = role("priorities", spawn(nullptr, "idle"));
        must(world_.set_track(clone, 3, {"crouch", 0.4f}));
        must(world_.set_track(clone, 9, {"punch", 0.7f, 1.7f, 0.2, Playback::ping_pong, true, Priority::high}));
        must(world_.set_track(clone, 31, {.clip = "turn", .enabled = false}));
        must(world_.set_priority_blend(clone, 0.3f, {0.05, 0.4, Ease::in_out, 7}));
        must(world_.set_track_speed(clone, 9, -1, {0.2, 0.3}));
        must(world_.set_track_weight(clone, 3, 2, {0, 0.6}));
        must(world_.set_track_position(clone, 0, 0.77, {0.31}));
        must(world_.set_track_enabled(clone, 31, true, {0.4}));
        must(world_.set_time_scale(clone, 1.3f));

        clone = role("appearance", spawn(nullptr, "punch"));
        must(world_.set_morph(clone, "smile", 0.4f));
        must(world_.set_mesh_visible(clone, "body", false));
        must(world_.set_material(clone, "cloth", {.diffuse = Color{1, 0, 0.5f, 1}, .texture = assets_.texture}));
    }

    void controllers() {
        CloneId clone = role("machine", spawn(assets_.controller, {}));
        must(world_.set_parameter(clone, "speed", 3.5f, {0.1, 0.5}));
        must(world_.set_parameter(clone, "side", -0.5f, {0.6}));
        must(world_.trigger(clone, "attack"));

        clone = role("plane", spawn(assets_.controller, {}));
        must(world_.set_state(clone, "steering", 0.2));
        must(world_.set_parameter(clone, "speed", 2.4f));
        must(world_.set_parameter(clone, "side", 1.5f, {0, 0.8}));

        clone = role("additive layers", runner());
        must(world_.cross_fade(clone, "idle", 0.3, {.layer = "sway"}));
        must(world_.play(clone, "leap", {.layer = "lean"}));
        must(world_.set_layer_weight(clone, "lean", 0.2f, {0.1, 0.5}));

        clone = role("frozen with a trigger", runner());
        must(world_.set_time_scale(clone, 0));
        must(world_.trigger(clone, "jump"));
    }

    void root_motion() {
        const std::pair<const char*, ControllerPtr> kinds[] = {
            {"root", assets_.controller}, {"hips", assets_.hips}, {"slope", assets_.slope}};
        const std::pair<const char*, RootMotion> modes[] = {
            {" applied", RootMotion::apply}, {" reported", RootMotion::report}, {" in pose", RootMotion::in_pose}};
        for (const auto& [kind, controller] : kinds) {
            for (const auto& [name, mode] : modes) {
                const CloneId clone = role(std::string(kind) + name, spawn(controller, "turn"));
                must(world_.cross_fade(clone, "leap", 1.5));
                must(world_.set_root_motion(clone, mode));
            }
        }
        must(world_.play(role("root backwards", spawn(assets_.controller, "turn", {-1, 1, 1})), "turn", {.speed = -2}));
        role("hips scaled", spawn(assets_.hips, "turn", {1.5f, 0.7f, 2}));
    }

    void reaches() {
        const auto both_feet = [&](CloneId clone) {
            must(world_.reach(clone, "foot_l", {beside(clone, {0.2f, 0.3f, 0.2f}), beside(clone, {0.3f, 0.6f, 2})}));
            must(world_.reach(clone, "foot_r", {beside(clone, {-0.2f, 0.25f, 0})}));
            must(world_.aim(clone, "head", {beside(clone, {1, 2, 2})}));
        };
        both_feet(role("feet", runner()));
        both_feet(role("feet mirrored", runner({-1, 1, 1})));
        both_feet(role("feet scaled", runner({0.5f, 1.7f, 1.2f})));
        both_feet(role("feet with root motion on the hips", spawn(assets_.hips, "turn")));

        const auto one = [&](const char* name, Ref clip, Ref end, Reach reach) {
            reach.space = Space::model;
            must(world_.reach(role(name, spawn(nullptr, clip)), end, reach));
        };
        one("reach", "punch", "hand_l", {{0.4f, 1.3f, 0.3f}});
        one("reach with a pole", "punch", "hand_l", {{0.4f, 1.3f, 0.3f}, Vec3{0.5f, 0, -1}, 0.6f});
        one("reach too far", "walk", "foot_r", {{3, -2, 5}, Vec3{0, 1, 1}});
        one("reach too near", "idle", "foot_l", {{0.1f, 0.9f, 0}, Vec3{0, 1, 1}});
        one("reach from a straight limb", {}, "foot_l", {{0.1f, 0.4f, 0}, Vec3{0, 1, 1}});
        one("reach past a twist joint", "leap", "grip_r",
            {.target{-0.3f, 1.2f, 0.3f}, .pole = Vec3{-1, 0, 0}, .middle = "forearm_r", .upper = "upper_arm_r"});
        one("reach with a socket", "punch", "grip_l", {{0.5f, 1.5f, 0.2f}});
        one("reach with no weight", "run", "foot_l", {.target{0, 1, 1}, .weight = 0});
    }

    void aims_and_poses() {
        CloneId clone = role("aim", spawn(nullptr, "punch"));
        must(world_.aim(clone, "head", {{1, 1, -2}, {0, 0.2f, 1}, 0.8f, 0.9f, Space::model}));
        must(world_.aim(clone, "forearm_r", {{0, 3, 1}, {-1, 0, 0}}));

        clone = role("set joints", spawn(assets_.controller, "run"));
        must(world_.set_joint(clone, "hips", {.position = Vec3{0, 0.7f, 0.1f}, .weight = 0.5f}));
        must(world_.set_joint(clone, "neck", {.rotation = random_.rotation(1)}));
        must(world_.set_joint(clone, "forearm_l", {Vec3{0.1f, 0.2f, 0}, random_.rotation(), Vec3{1, 2, -1}, 0.7f}));
        must(world_.set_joint(clone, "tail_2", {.scale = Vec3{0.5f, 0.5f, 0.5f}}));

        // Each sees those before it, and later ones move what earlier ones have placed.
        clone = role("constraints in order", runner());
        must(world_.reach(clone, "hand_l", {beside(clone, {0.4f, 1.2f, 0.3f})}));
        must(world_.aim(clone, "spine", {.target = beside(clone, {2, 1, 1}), .weight = 0.5f}));
        must(world_.set_joint(clone, "chest", {.scale = Vec3{1.2f, 0.9f, 1}}));
        must(world_.reach(clone, "hand_r", {beside(clone, {-0.3f, 1.4f, 0.2f}), Vec3{}}));
        must(world_.reach(clone, "foot_l", {beside(clone, {0.1f, 0.3f, 0.1f}), Vec3{}}));
        must(world_.reach(clone, "toe_l", {.target = beside(clone, {0.1f, 0.2f, 0.3f}), .weight = 0.4f}));
        must(world_.aim(clone, "shin_l", {.target{1, 0, 0}, .max_angle = 0.2f}));
        must(world_.set_joint(clone, "root", {.position = Vec3{0, -0.1f, 0}}));
    }

    void attachments() {
        const CloneId carrier = role("carrier", runner({1, 1, -1}));
        must(world_.reach(carrier, "hand_l", {beside(carrier, {0.4f, 1.4f, 0.3f})}));

        const CloneId rider = role("rider", spawn(assets_.controller, "turn"));
        must(world_.attach(rider, carrier, "grip_l", {{0, 0.1f, 0}, random_.rotation(), {0.5f, 0.6f, 0.5f}}));
        must(world_.aim(rider, "head", {{2, 1, 0}}));

        const CloneId top = role("rider's rider", spawn(nullptr, "punch"));
        must(world_.attach(top, rider, "crown"));
        must(world_.reach(top, "foot_r", {{0, 1, 0}, Vec3{1, 1, 1}}));
    }

    World& world_;
    const FrozenAssets& assets_;
    Random random_{1};
    Cast cast_;
};

}  // namespace

Cast set_stage(World& world, const FrozenAssets& assets) { return Stage(world, assets).fill(); }

Pins identify(const FrozenAssets& assets) {
    Pins pins;
    pins["model"].add(assets.model->fingerprint());
    const Convention other{Handedness::left, Axis::plus_z, Axis::minus_x, 0.01};
    pins["model in another convention"].add(value_of(in_convention(assets.model, other))->fingerprint());
    pins["controllers"].add(assets.controller->fingerprint(), assets.hips->fingerprint(), assets.slope->fingerprint());
    for (const double time : value_of(find_footfalls(*assets.model, "run", "toe_l"))) pins["footfalls"].add(time);
    return pins;
}

}  // namespace bunshin::test
