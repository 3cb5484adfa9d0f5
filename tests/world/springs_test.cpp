#include <cmath>
#include <fstream>

#include "support/allocations.h"
#include "support/figure.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

using Tips = std::array<Vec3, 4>;

/// Four bones of 10 cm that stick out behind a neck. The clip "look" turns the neck.
ModelPtr ponytail() {
    Rig rig{.joints = {{"root"}, {"neck", 0, {{0, 1, 0}}}}, .meshes = {random_mesh(1, 30, 7, 2)}, .materials = {{}}};
    for (std::uint32_t i = 0; i < 5; ++i) rig.joints.push_back({"hair" + std::to_string(i), i + 1, {{0, 0, -0.1f}}});
    JointFrames turning{1, {}};
    for (int i = 0; i <= 480; ++i)
        turning.frames.push_back({{0, 1, 0}, axis_angle(y_axis, std::sin(5 * static_cast<float>(i) / 120))});
    rig.clips = {{"still", 0}, {"look", 4, {turning}}};
    static const ModelPtr model = build(rig);
    return model;
}

SpringsDef hair(const SpringSettings& settings = {}) {
    return {{{.joints = {"hair0", "hair1", "hair2", "hair3"}, .settings = {settings}}}};
}

SpringsDef hair_among_colliders() {
    SpringsDef def = hair({.stiffness = 0.6f, .drag = 0.3f, .gravity = 1, .radius = 0.02f});
    def.colliders = {{.name = "body", .joint = "neck", .position = {0.02f, -0.12f, -0.15f}, .radius = 0.08f},
                     {.name = "body",
                      .shape = ColliderShape::capsule,
                      .joint = "neck",
                      .position = {-0.3f, -0.22f, -0.3f},
                      .end = {0.3f, -0.22f, -0.3f},
                      .radius = 0.05f},
                     {.name = "shelf", .shape = ColliderShape::plane, .joint = "neck", .position = {0, -0.22f, 0}}};
    def.chains[0].colliders = {"body", "shelf"};
    return def;
}

float farthest(const Tips& a, const Tips& b) {
    float most = 0;
    for (std::size_t i = 0; i < a.size(); ++i) most = length(a[i] - b[i]) <= most ? most : length(a[i] - b[i]);
    return most;
}

/// Some clones that all do the same, of which the last is watched.
struct Stage {
    explicit Stage(const SpringsDef& springs, const char* clip = "still", Simd simd = Simd::avx512,
                   std::size_t count = 1, const Transform& at = {})
        : world({.simd = simd}) {
        const ControllerPtr controller = value_of(make_controller(ponytail(), {.springs = springs}));
        while (clones.size() < count)
            clones.push_back(value_of(world.spawn({.controller = controller, .transform = at, .clip = clip})));
        world.pose();
    }

    void move(Vec3 position) {
        for (const CloneId clone : clones) world.set_position(clone, position);
    }
    /// From the palette, in model space.
    Tips tips() const {
        const std::span<const Mat3x4> palette = value_of(world.palette(clones.back()));
        Tips tips;
        for (std::size_t i = 0; i < 4; ++i)
            tips[i] = transform_point(palette[3 + i], {0, 1, -0.2f - 0.1f * static_cast<float>(i)});
        return tips;
    }
    Tips frame(Vec3 position, double seconds = tick) {
        world.step(seconds);
        move(position);
        world.pose();
        return tips();
    }

    World world;
    std::vector<CloneId> clones;
};

Vec3 shoved(double time) { return {static_cast<float>(0.15 * std::min(time / 0.25, 1.0)), 0, 0}; }
Vec3 running(int step) { return {0.06f * static_cast<float>(step), 0, 0}; }

TEST(Springs, MatchThreeVrmInEveryKernel) {
    SpringsDef centered = hair({.drag = 0.2f, .gravity = 0.2f});
    centered.chains[0].center = "root";
    const std::tuple<std::string, SpringsDef, const char*> scenes[] = {
        {"stock", hair(), "still"},
        {"shove", hair(), "still"},
        {"droop", hair({.stiffness = 0.5f, .drag = 0.1f, .gravity = 0.4f}), "look"},
        {"collide", hair_among_colliders(), "still"},
        {"center", centered, "look"}};
    for (const auto& [simd, count] :
         {std::pair(Simd::scalar, 1), {Simd::avx512, 1}, {Simd::avx2, 11}, {Simd::avx512, 16}}) {
        std::ifstream oracle(project_file("tests/world/springs/three-vrm.txt"));
        for (const auto& [name, springs, clip] : scenes) {
            Stage stage(springs, clip, simd, count);
            float worst = 0;
            for (int step = 1; step <= 120; ++step) {
                const Tips tips = stage.frame(shoved(step * tick));
                if (step % 6 != 0) continue;
                std::string scene;
                int at = 0;
                Tips wanted;
                oracle >> scene >> at;
                for (Vec3& tip : wanted) oracle >> tip.x >> tip.y >> tip.z, tip = tip - shoved(step * tick);
                ASSERT_TRUE(oracle && scene == name && at == step);
                worst = std::max(worst, farthest(tips, wanted));
            }
            EXPECT_LT(worst, name == "stock" ? 0.01f : 0.0005f) << name << ", " << count << " clones";
        }
    }
}

TEST(Springs, LookTheSameAtAnyFrameRate) {
    const auto path = [](int rate) {
        Stage stage(hair({.drag = 0.2f, .gravity = 0.3f}));
        std::vector<Tips> every_third_of_a_second;
        for (int frame = 1; frame <= 2 * rate; ++frame) {
            const double time = static_cast<double>(frame) / rate;
            const Tips tips = stage.frame({static_cast<float>(0.3 * std::min(3 * time, 1.0)), 0, 0}, 1.0 / rate);
            if (frame % (rate / 3) == 0) every_third_of_a_second.push_back(tips);
        }
        return every_third_of_a_second;
    };
    const std::vector<Tips> usual = path(60);
    EXPECT_GT(farthest(usual[0], usual.back()), 0.03f);
    for (const int rate : {15, 24, 30, 75, 144, 240}) {
        const std::vector<Tips> other = path(rate);
        for (std::size_t i = 0; i < usual.size(); ++i) EXPECT_LT(farthest(other[i], usual[i]), 2e-4f) << rate << " Hz";
    }
}

TEST(Springs, MoveSmoothlyBetweenSteps) {
    Stage stage(hair({.gravity = 0.5f}), "look");
    Tips before = stage.tips();
    float last_move = 0;
    for (int frame = 0; frame < 240; ++frame) {
        if (frame % 4 == 0) stage.world.step(tick);
        stage.world.pose_with({.fraction = static_cast<float>(frame % 4 + 1) / 4});
        const float move = length(stage.tips()[3] - before[3]);
        if (frame > 8) {
            EXPECT_NEAR(move, last_move, 0.003f) << frame;
        }
        before = stage.tips(), last_move = move;
    }
}

TEST(Springs, LookTheSameAtAnySizeAndPlace) {
    Stage usual(hair_among_colliders(), "look");
    const Vec3 far{4096, 0, -8192};
    Stage large(hair_among_colliders(), "look", Simd::avx512, 1, {.scale = {16, 16, 16}});
    Stage mirrored(hair_among_colliders(), "look", Simd::avx512, 1, {.scale = {-0.5f, 0.5f, 0.5f}});
    Stage distant(hair_among_colliders(), "look", Simd::avx512, 1, {far});
    for (int step = 1; step <= 40; ++step) {
        const Vec3 place{static_cast<float>(std::min(step, 16)) / 64, 0, 0};
        const Tips tips = usual.frame(place);
        EXPECT_LT(farthest(large.frame(place * 16), tips), 1e-4f);
        EXPECT_LT(farthest(mirrored.frame(place * -0.5f), tips), 1e-4f);
        EXPECT_LT(farthest(distant.frame(far + place), tips), 1e-4f);
    }
}

TEST(Springs, DoNotKickOnASpawnOrALeap) {
    Stage stage(hair(), "still", Simd::avx512, 1, {{500, 20, 0}});
    const Tips rest = stage.tips();
    EXPECT_TRUE(near(rest[3], {0, 1, -0.5f}, 1e-6f));
    for (const Vec3 place : {Vec3{500, 20, 0}, Vec3{-70, 0, 3}, Vec3{-70, 0, 3}})
        EXPECT_LT(farthest(stage.frame(place), rest), 1e-5f);
}

TEST(Springs, SwingOnThroughATeleport) {
    Stage stays(hair({.gravity = 0.3f})), goes(hair({.gravity = 0.3f}));
    Transform portal;
    for (int step = 1; step <= 30; ++step) {
        const Tips tips = stays.frame(running(step));
        goes.world.step(tick);
        goes.move(transform_point(to_matrix(portal), running(step)));
        if (step == 10) {
            portal = {{0.3f, 0, 0.2f}, axis_angle(y_axis, 2)};
            goes.world.teleport(goes.clones[0], {transform_point(to_matrix(portal), running(step)), portal.rotation});
        }
        goes.world.pose();
        EXPECT_LT(farthest(goes.tips(), tips), 1e-4f) << step;
    }
}

TEST(Springs, FeelNothingOfARollbackOnEveryFrame) {
    for (const bool moves_first : {false, true}) {
        Stage calm(hair({.gravity = 0.3f}), "look"), rolled(hair({.gravity = 0.3f}), "look");
        const auto advance = [&](Stage& stage, Vec3 place) {
            if (moves_first) stage.move(place);
            stage.world.step(tick);
            if (!moves_first) stage.move(place);
        };
        std::vector<Snapshot> saved{rolled.world.save()};
        Vec3 correction;
        for (int step = 1; step <= 40; ++step) {
            advance(calm, running(step));
            calm.world.pose();
            if (step % 7 == 0) correction = correction + Vec3{0, 0, 0.4f};
            const int from = std::max(step - 4, 0);
            rolled.world.restore(saved[from]);
            saved.resize(from + 1);
            for (int again = from + 1; again <= step; ++again) {
                advance(rolled, running(again) + correction);
                saved.push_back(rolled.world.save());
            }
            rolled.world.pose();
            EXPECT_LT(farthest(rolled.tips(), calm.tips()), 1e-4f) << step << (moves_first ? ", moved first" : "");
        }
    }
}

TEST(Springs, SleepWhileUnposedAndFreezeWithTheClone) {
    Stage stage(hair({.gravity = 0.5f}));
    Tips hung;
    for (int step = 0; step < 200; ++step) hung = stage.frame({});
    for (int step = 1; step <= 20; ++step) stage.world.step(tick), stage.move(running(step));
    EXPECT_LT(farthest(stage.frame(running(20)), hung), 1e-4f);
    const Tips swung = stage.frame(running(21));
    EXPECT_GT(farthest(swung, hung), 0.01f);
    stage.world.set_time_scale(stage.clones[0], 0);
    for (int step = 22; step < 26; ++step) EXPECT_LT(farthest(stage.frame(running(step)), swung), 1e-4f);
}

TEST(Springs, AreOnlyShown) {
    Stage with(hair({.gravity = 1})), without({});
    for (int step = 1; step <= 20; ++step) with.frame(running(step)), without.frame(running(step));
    EXPECT_EQ(with.world.state_hash(), without.world.state_hash());
    const CloneId clone = with.clones[0];
    EXPECT_TRUE(near(position_of(value_of(with.world.joint(clone, "hair4", {Space::model}))), {0, 1, -0.5f}, 1e-6f));
    const Tips tips = with.tips();
    const std::uint32_t tip = 6;
    Mat3x4 shown;
    with.world.shown_joints(with.clones, {&tip, 1}, {&shown, 1}, {Space::model});
    EXPECT_TRUE(near(position_of(shown), tips[3], 1e-5f));
    EXPECT_LT(tips[3].y, 0.9f);

    const std::vector<CloneId> twice{clone, clone};
    std::vector<Mat3x4> palettes(2 * ponytail()->palette_stride());
    with.world.step(tick);
    ASSERT_TRUE(succeeds(with.world.pose_into(twice, palettes)));
    EXPECT_EQ(palettes[6], palettes[ponytail()->palette_stride() + 6]);
}

TEST(Springs, TakeWindWeightsAndLimits) {
    const auto settled = [](const SpringSettings& settings, Vec3 own_wind, float weight) {
        Stage stage(hair(settings));
        EXPECT_TRUE(succeeds(set_wind(stage.world, {0.25f, 0, 0})));
        EXPECT_TRUE(succeeds(set_springs(stage.world, stage.clones, {{&own_wind, 1}, {&weight, 1}})));
        for (int step = 0; step < 200; ++step) stage.frame({});
        return std::atan2(stage.tips()[0].x, -0.1f - stage.tips()[0].z);
    };
    EXPECT_NEAR(settled({}, {0.75f, 0, 0}, 1), quarter_turn / 2, 1e-3f);
    EXPECT_NEAR(settled({.wind = 0.5f}, {1.75f, 0, 0}, 0.5f), quarter_turn / 4, 1e-3f);
    EXPECT_NEAR(settled({.max_angle = 0.3f}, {5, 0, 0}, 1), 0.3f, 1e-3f);
    EXPECT_EQ(settled({}, {5, 0, 0}, 0), 0);
}

TEST(Springs, StayInsideAColliderThatAsksIt) {
    SpringsDef def = hair({.stiffness = 0, .gravity = 2});
    def.colliders = {{.name = "bag", .position = {0, 1, -0.3f}, .radius = 0.21f, .inside = true}};
    def.chains[0].colliders = {"bag"};
    Stage stage(def);
    for (int step = 0; step < 120; ++step) stage.frame({});
    for (const Vec3 tip : stage.tips()) EXPECT_LT(length(tip - def.colliders[0].position), 0.225f);
    EXPECT_LT(stage.tips()[3].y, 0.85f);
}

TEST(Springs, StayFiniteAndKeepTheirLengthsWhateverHappens) {
    Random random(18);
    const auto wild = [&] { return std::pow(10.0f, random.between(-12, 9)) * (random.below(5) == 0 ? 0.0f : 1.0f); };
    for (int round = 0; round < 30; ++round) {
        SpringsDef def = hair_among_colliders();
        def.chains[0].settings = {{wild(), random.unit(), wild(), random.vector(1), wild(), wild(), wild()}};
        def.chains[0].center = round % 3 == 0 ? "neck" : "";
        for (ColliderDef& collider : def.colliders) collider.radius = wild(), collider.inside = random.below(2) == 0;
        Stage stage(def, "look", round % 2 == 0 ? Simd::avx512 : Simd::scalar, round % 4 == 0 ? 8 : 1);
        for (int step = 0; step < 12; ++step) {
            set_wind(stage.world, random.vector(wild()));
            stage.world.set_transform(stage.clones.back(), {{}, random.rotation(), {wild(), wild(), -wild()}});
            const Tips tips = stage.frame(random.vector(wild()), step % 2 == 0 ? wild() : tick);
            for (std::size_t i = 1; i < 4; ++i)
                ASSERT_NEAR(length(tips[i] - tips[i - 1]), 0.1f, 1e-4f) << round << ' ' << step;
        }
    }
}

TEST(Springs, AWarmFrameAllocatesNothing) {
    Stage stage(hair_among_colliders(), "look", Simd::avx512, 20);
    const Snapshot start = stage.world.save();
    const auto play = [&] {
        stage.world.restore(start);
        for (int step = 1; step <= 3; ++step) stage.frame(running(step));
    };
    play(), play();
    const std::size_t before = allocations().count;
    play();
    EXPECT_EQ(allocations().count, before);
}

TEST(Springs, ComeFromTomlAndNameTheirMistakes) {
    const auto read = [](const std::string& chain) {
        return read_controller(ponytail(),
                               "[[springs.colliders]]\nname = 'head'\nradius = 0.1\n[[springs.chains]]\n" + chain);
    };
    const ControllerPtr from_text = value_of(read("joints = ['hair0', 'hair2']\ngravity = [0, 1]\ncolliders = 'head'"));
    World world;
    const CloneId clone = value_of(world.spawn({.controller = from_text}));
    for (int step = 0; step < 200; ++step) world.step(tick), world.pose();
    const std::span<const Mat3x4> palette = value_of(world.palette(clone));
    EXPECT_TRUE(near(palette[3], Mat3x4{}, 1e-5f));
    EXPECT_TRUE(near(transform_vector(palette[4], z_axis), normalize(Vec3{0, 1, 1}), 1e-3f));

    EXPECT_TRUE(fails_with(read("joints = ['hair1', 'hair0']"), ":5: joint 'hair0' is not below 'hair1'"));
    EXPECT_TRUE(fails_with(read("joints = 'hair0'\ncolliders = 'hat'"), "head"));
    EXPECT_TRUE(fails_with(read("joints = 'hair0'\ndrag = 2"), ":6:"));
    EXPECT_TRUE(fails_with(read("joints = 'hair0'\ndrag = [0, 1]"), "as many numbers"));
    EXPECT_TRUE(fails_with(read("joints = '#2'\n[[springs.chains]]\njoints = 'hair0'"), "already swings"));
    EXPECT_TRUE(fails_with(read("joints = '#99999999999'"), "'#99999999999'"));
    EXPECT_TRUE(fails_with(set_wind(world, {NAN, 0, 0}), "wind"));
}

}  // namespace
}  // namespace bunshin::test
