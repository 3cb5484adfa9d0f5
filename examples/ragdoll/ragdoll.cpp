// The ninja trips at a run, tumbles as a ragdoll of Bullet's, and gets up from where it lies.

#include <btBulletDynamicsCommon.h>
#include <bunshin/library.h>
#include <bunshin/ragdoll.h>

#include <cmath>
#include <cstdlib>
#include <deque>
#include <iostream>

using namespace bunshin;

/// A capsule along its joint's Y axis, hinged to the body `above`.
struct Limb {
    const char* joint;
    int above;
    float length, radius, mass, swing;
};

constexpr Limb limbs[] = {{"hips", -1, 0.1f, 0.14f, 12, 0},         {"spine", 0, 0.3f, 0.14f, 22, 0.5f},
                          {"head", 1, 0.2f, 0.1f, 5, 0.6f},         {"upper_arm_l", 1, -0.28f, 0.05f, 3, 1.3f},
                          {"forearm_l", 3, -0.33f, 0.05f, 2, 0.8f}, {"upper_arm_r", 1, -0.28f, 0.05f, 3, 1.3f},
                          {"forearm_r", 5, -0.33f, 0.05f, 2, 0.8f}, {"thigh_l", 0, -0.42f, 0.08f, 8, 0.8f},
                          {"shin_l", 7, -0.44f, 0.07f, 5, 0.4f},    {"thigh_r", 0, -0.42f, 0.08f, 8, 0.8f},
                          {"shin_r", 9, -0.44f, 0.07f, 5, 0.4f}};
constexpr float tick = 1.0f / 60;

template <class Result>
Result must(Result result) {
    if (result) return result;
    std::cerr << result.error().message << '\n';
    std::exit(1);
}

btVector3 to_bullet(Vec3 v) { return {v.x, v.y, v.z}; }
Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

class Physics {
public:
    Physics(std::span<const BodyPose> poses, std::span<const BodyVelocity> velocities) {
        world_.addRigidBody(&ground_);
        for (std::size_t i = 0; i < poses.size(); ++i) add(limbs[i], poses[i], velocities[i]);
    }

    void step(std::span<BodyPose> poses) {
        world_.stepSimulation(tick, 4, tick / 4);
        for (std::size_t i = 0; i < poses.size(); ++i) {
            const btTransform& body = bodies_[i].getWorldTransform();
            const btQuaternion q = body.getRotation();
            poses[i] = {from_bullet(body * btVector3(0, -limbs[i].length / 2, 0)), {q.x(), q.y(), q.z(), q.w()}};
        }
    }

private:
    void add(const Limb& limb, const BodyPose& pose, const BodyVelocity& velocity) {
        btCapsuleShape& shape = shapes_.emplace_back(limb.radius, std::abs(limb.length));
        btVector3 inertia;
        shape.calculateLocalInertia(limb.mass, inertia);
        btRigidBody& body = bodies_.emplace_back(limb.mass, nullptr, &shape, inertia);
        const auto [x, y, z, w] = pose.rotation;
        const btTransform joint({x, y, z, w}, to_bullet(pose.position));
        const btTransform centre = joint * btTransform({0, 0, 0, 1}, {0, limb.length / 2, 0});
        const btVector3 spin = to_bullet(velocity.angular);
        body.setCenterOfMassTransform(centre);
        body.setAngularVelocity(spin);
        body.setLinearVelocity(to_bullet(velocity.linear) + spin.cross(centre.getOrigin() - joint.getOrigin()));
        body.setDamping(0.05f, 0.8f);
        body.setFriction(1.5f);
        world_.addRigidBody(&body);
        if (limb.above < 0) return;
        btRigidBody& above = bodies_[limb.above];
        btConeTwistConstraint& link =
            links_.emplace_back(above, body, above.getWorldTransform().inverseTimes(joint), centre.inverseTimes(joint));
        link.setLimit(limb.swing, limb.swing, limb.swing);
        world_.addConstraint(&link, true);
    }

    btStaticPlaneShape plane_{{0, 1, 0}, 0};
    btRigidBody ground_{0, nullptr, &plane_};
    std::deque<btCapsuleShape> shapes_;
    std::deque<btRigidBody> bodies_;
    std::deque<btConeTwistConstraint> links_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

int main() {
    ControllerDef def{.root_motion = RootMotionDef{"root"}, .ragdolls = {{"body"}}};
    for (const Limb& limb : limbs) def.ragdolls[0].joints.emplace_back(limb.joint);
    const ControllerPtr controller = *must(make_controller(*must(Library().load("assets/ninja.glb")), def));
    World world;
    const CloneId ninja[] = {*must(world.spawn({.controller = controller, .clip = "run_forward_root"}))};
    const auto head = [&] { return position_of(*world.joint(ninja[0], "head")); };
    for (int i = 0; i < 30; ++i) world.step(tick);

    // Physics takes over, at the speed that each limb had.
    BodyPose poses[std::size(limbs)];
    BodyVelocity velocities[std::size(limbs)];
    must(read_ragdolls(world, ninja, "body", poses, velocities, tick));
    Physics physics(poses, velocities);
    must(world.set_root_motion(ninja[0], RootMotion::report));
    for (int i = 0; i < 150; ++i) {
        physics.step(poses);
        world.step(tick);
        must(drive_ragdolls(world, ninja, "body", poses));
    }
    const Vec3 lying = head();

    // Put the clone under its hips with its head the way that the clip has it, start the clip, and let go.
    const Vec3 hips = poses[0].position, back = hips - lying;
    must(world.teleport(ninja[0], {{hips.x, 0, hips.z}, axis_angle({0, 1, 0}, std::atan2(back.x, back.z))}));
    must(world.cross_fade(ninja[0], "get_up", 0.4, {.playback = Playback::once, .blend = Blend::inertial}));
    must(release_ragdolls(world, ninja, 0.4));
    const float jump = length(head() - lying);
    for (int i = 0; i < 45; ++i) world.step(tick);

    std::cout << "The head lay " << lying.y << " m up and " << lying.z << " m along, moved " << jump * 1000
              << " mm at the release, and is now " << head().y << " m up.\n";
    return lying.y < 0.5f && jump < 0.001f && head().y > 1.2f ? 0 : 1;
}
