#include "retarget/rigs.h"
#include "scene/keys.h"

namespace bunshin::test {
namespace {

/// The clip with the joints that pass the test held for four frames at a time, as an animator blocks a move out.
template <class Test>
Scene blocked_out(std::string_view clip, const Test& is_stepped) {
    Scene scene = ninja_with({clip});
    scene::Take& take = scene.takes[0];
    for (scene::NodeMotion& motion : take.nodes) {
        if (!is_stepped(scene.nodes[motion.node].name)) continue;
        scene::Keys<scene::Quaternion> turns{.interpolation = scene::Interpolation::step};
        scene::Keys<Vector> places{.interpolation = scene::Interpolation::step};
        for (int frame = 0; frame <= take.duration * 30; frame += 4) {
            turns.times.push_back(static_cast<float>(frame / 30.0));
            turns.values.push_back(motion.local->at(frame / 30.0).rotation);
            places.values.push_back(motion.local->at(frame / 30.0).translation);
        }
        places.times = turns.times;
        motion.local = scene::combine(motion.local->at(0), make_signal(places), make_signal(turns), nullptr);
    }
    return scene;
}

TEST(RetargetSteps, HoldOnTheNewSkeletonAndLeaveSmoothJointsSmooth) {
    for (const bool whole_body : {true, false}) {
        const Scene motion = blocked_out(
            "punch", [&](const std::string& name) { return whole_body || name.find("arm") != std::string::npos; });
        const Scene got = retargeted(ninja_with({}), motion, {.plant_feet = false});
        const scene::Take& take = got.takes.back();
        EXPECT_FALSE(take.baked);
        for (const double frame : {3.5, 3.9, 4.1, 7.5, 7.9, 8.1}) {
            const scene::Pose want = scene::evaluate(motion, motion.takes[0], frame / 30);
            const scene::Pose pose = scene::evaluate(got, take, frame / 30);
            for (std::uint32_t node = 0; node < motion.nodes.size(); ++node) {
                EXPECT_LT(glm::distance(place_of(pose, node), place_of(want, node)), 0.01)
                    << motion.nodes[node].name << " at frame " << frame << (whole_body ? "" : ", arms only");
            }
        }
    }
}

}  // namespace
}  // namespace bunshin::test
