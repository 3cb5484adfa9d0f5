#include "bunshin/library.h"
#include "retarget/rigs.h"
#include "scene/keys.h"

namespace bunshin::test {
namespace {

/// With the first clip mirrored, and that mirrored again.
Scene mirrored_twice(Scene scene, std::string_view map = "") {
    const RetargetOptions options;
    scene::Warnings warnings;
    const std::array<ClipMirror, 2> mirrors = {{{"once", ""}, {"twice", "once"}}};
    bind::Retargeter(scene, options, bind::MapFile(map, "map.toml")).add_mirrors(mirrors, warnings);
    EXPECT_TRUE(warnings.list().empty());
    return scene;
}

/// `nodes` leads from the named scene's joints to the mirrored one's.
void expect_mirror_image(const Scene& named, const Scene& scene, const std::vector<std::uint32_t>& nodes = {}) {
    const auto place = [&](const scene::Pose& pose, std::uint32_t node) {
        return place_of(pose, nodes.empty() ? node : nodes[node]);
    };
    const scene::Pose before = scene::evaluate(scene, scene.takes[0], 0.31),
                      after = scene::evaluate(scene, take_named(scene, "once"), 0.31);
    for (std::uint32_t node = 0; node < named.nodes.size(); ++node) {
        std::string other = named.nodes[node].name;
        if (other == "grip_r" || other.starts_with("muzzle")) continue;
        if (other.ends_with("_l") || other.ends_with("_r")) other.back() = other.back() == 'l' ? 'r' : 'l';
        const Vector want = place(before, node_named(named, other)) * Vector(-1, 1, 1);
        EXPECT_LT(glm::distance(place(after, node), want), 1e-4) << other;
    }
    EXPECT_GT(skin_gap(scene, scene.takes[0], scene, take_named(scene, "once")), 0.05);
    EXPECT_LT(skin_gap(scene, scene.takes[0], scene, take_named(scene, "twice")), 1e-6);
}

TEST(Mirror, ExchangesTheSidesAndTwiceGivesTheOriginal) {
    const Scene ninja = ninja_with({"kick"});
    expect_mirror_image(ninja, mirrored_twice(ninja));
    expect_mirror_image(asset("stilts"), mirrored_twice(retargeted(asset("stilts"), ninja)));
}

TEST(Mirror, NeedsNoNamesNorMatchingAxesNorARestPose) {
    const Scene ninja = ninja_with({"kick"});
    const Disguised other = disguise(ninja, 5, {.unit = 1, .unrest = 0.5});
    Scene named = ninja;
    named.nodes.pop_back();  // the mesh's node
    expect_mirror_image(named, mirrored_twice(retargeted(other.scene, ninja)), other.nodes);
}

TEST(Mirror, TakesACreatureOnceAMapNamesItsHips) {
    Scene boss = asset("boss");
    boss.takes = {take_named(boss, "sweep")};
    EXPECT_THROW(mirrored_twice(boss), scene::ImportError);
    expect_mirror_image(boss, mirrored_twice(boss, "[character]\nhips = 'body'"));
}

TEST(Mirror, ExchangesMorphsAndScales) {
    Scene ninja = ninja_with({"wave"});
    ninja.morphs = {{"smile"}, {"blink_L"}, {"blink_R"}};
    const scene::SignalPtr<double> shut = scene::make_signal<double>({.times = {0}, .values = {1}});
    ninja.takes[0].morphs = {{0, shut}, {1, shut}};
    scene::Trs stretched = ninja.nodes[node_named(ninja, "toe_l")].local;
    stretched.scale = {1, 1, 3};
    ninja.takes[0].nodes.push_back({node_named(ninja, "toe_l"), scene::combine(stretched, {}, {}, {})});
    const Scene got = mirrored_twice(ninja);
    const scene::Pose pose = scene::evaluate(got, take_named(got, "once"), 0);
    EXPECT_EQ(pose.morph_weights, (std::vector<double>{1, 0, 1}));
    EXPECT_EQ(pose.locals[node_named(got, "toe_r")].scale, stretched.scale);
    EXPECT_EQ(pose.locals[node_named(got, "toe_l")].scale, Vector(1));
}

TEST(Mirror, IsNamedAfterItsSourceAndRefusesNamesThatAreWrong) {
    const std::filesystem::path file = project_file("assets/ninja_thrust.glb");
    EXPECT_TRUE(value_of(Library().load(file, {.mirrors = {{"", "thrust"}}}))->find_clip("thrust_mirrored"));
    EXPECT_TRUE(fails_with(Library().load(file, {.mirrors = {{"", "trust"}}}), "cannot mirror: no clip named 'trust'"));
    EXPECT_TRUE(fails_with(Library().load(file, {.mirrors = {{"thrust", "thrust"}}}), "'thrust' exists"));
}

}  // namespace
}  // namespace bunshin::test
