#include "viewer/viewer.h"

#include "render/scenes.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

/// A two-joint skeleton of this height whose one clip has this many frames.
std::string bvh(double height, int frames = 2) {
    std::string text =
        "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\nJOINT chest\n{\n";
    const std::string offset = "OFFSET 0 " + std::to_string(height / 2) + " 0\n";
    text += offset + "CHANNELS 3 Zrotation Xrotation Yrotation\nEnd Site\n{\n" + offset + "}\n}\n}\n";
    text += "MOTION\nFrames: " + std::to_string(frames) + "\nFrame Time: 0.1\n";
    for (int frame = 0; frame < frames; ++frame) text += "0 0 0 " + std::to_string(frame) + " 0 0\n";
    return text;
}

class ViewerTest : public testing::Test {
protected:
    ViewerTest() { viewer.show_panels(false); }

    void frame(const app::Input& input = {}) {
        screen->begin_frame();
        viewer.frame(input);
        screen->end_frame();
    }
    void drop(const std::filesystem::path& file, Vec2 at) { frame({.dropped_files = {file}, .drop_position = at}); }
    const Model& model() const { return *viewer.document().model; }

    static constexpr Vec2 on_the_model{64, 64}, beside_it{2, 2};
    TempFolder folder;
    std::unique_ptr<app::Screen> screen =
        value_of(app::Screen::open({.width = 128, .height = 128, .samples = 1, .headless = true}));
    app::Viewer viewer{*screen, {}, {.stage = flat_stage()}};
};

TEST_F(ViewerTest, ADropOpensAFileOrAddsItsClipsAndABadOneKeepsTheScene) {
    frame();
    drop(folder.write("first.bvh", bvh(2)), on_the_model);
    ASSERT_EQ(viewer.error(), "");
    drop(folder.write("second.bvh", bvh(2, 5)), on_the_model);
    ASSERT_EQ(model().clips().size(), 2u);
    EXPECT_EQ(viewer.show().cast.clip, 1u);

    for (const Vec2 at : {on_the_model, beside_it}) {
        drop(folder.write("broken.bvh", "HIERARCHY\nROOT"), at);
        EXPECT_NE(viewer.error().find("broken.bvh"), std::string::npos);
        EXPECT_EQ(model().clips().size(), 2u);
    }
    viewer.show_panels(true);
    drop(project_file("assets/ninja.glb"), beside_it);
    EXPECT_EQ(viewer.error(), "");
    EXPECT_TRUE(model().find_clip("walk"));
}

TEST_F(ViewerTest, RunsAControllerAndCarriesItsCloneOverAnEdit) {
    const auto rules = [](const std::string& states) {
        return "triggers = ['go']\n[[layers]]\nname = 'body'\nstates = [" + states +
               "]\ntransitions = { to = 'on', when = 'go' }";
    };
    const app::Files files{.model = folder.write("walk.bvh", bvh(2, 11)),
                           .controller = folder.write("rules.toml", rules("{ name = 'off' }, { name = 'on' }"))};
    viewer.start(value_of(app::open_document(files)), viewer.show());
    viewer.show_panels(true);
    ASSERT_NE(viewer.rehearsal(), nullptr);
    viewer.rehearsal()->trigger("go");
    frame();
    EXPECT_EQ(viewer.rehearsal()->history().front().title, "off > on: go");
    for (const char* states : {"{ name = 'new' }, { name = 'off' }, { name = 'on' }", "{ name = 'no on' }"}) {
        folder.write("rules.toml", rules(states));
        viewer.reload();
        frame();
        EXPECT_EQ(viewer.rehearsal()->state(), "on");
    }
    EXPECT_NE(viewer.error().find("rules.toml:5: no state named 'on'"), std::string::npos);
}

TEST_F(ViewerTest, ReloadsAFileThatChangesAndKeepsTheLastGoodOne) {
    viewer.open(folder.write("walk.bvh", bvh(2, 2)));
    const auto save_and_wait = [&](const std::string& text) {
        folder.write("walk.bvh", text);
        for (int i = 0; i < 35; ++i) frame();  // a headless frame counts as 1/60 s, and the watch has to look twice
    };
    save_and_wait(bvh(2, 11));
    EXPECT_NEAR(model().clips()[0].duration, 1, 1e-4);
    save_and_wait("HIERARCHY");
    EXPECT_NE(viewer.error(), "");
    EXPECT_NEAR(model().clips()[0].duration, 1, 1e-4);
    save_and_wait(bvh(2, 21));
    EXPECT_EQ(viewer.error(), "");
    EXPECT_NEAR(model().clips()[0].duration, 2, 1e-4);
}

TEST_F(ViewerTest, FramesASkeletonOfAnyHeight) {
    for (const double height : {0.01, 1000.0}) {
        viewer.open(folder.write("pole.bvh", bvh(height)));
        frame();
        const Texture picture = screen->capture();
        int rows_with_a_bone = 0;
        for (std::size_t row = 64; row < 128; ++row) {
            bool red = false;
            for (std::size_t i = row * 128; i < (row + 1) * 128; ++i) red |= pixel(picture, i).r > 150;
            rows_with_a_bone += red ? 1 : 0;
        }
        EXPECT_GT(rows_with_a_bone, 50) << height;
        EXPECT_LT(rows_with_a_bone, 64) << height;
    }
}

TEST_F(ViewerTest, RetargetsAMotionThatIsDroppedShowsItBesideTheCharacterAndTakesCorrections) {
    viewer.open(project_file("assets/toadstool.glb"));
    viewer.show_panels(true);
    viewer.add_clips(project_file("assets/ninja_thrust.glb"));
    frame();
    ASSERT_EQ(viewer.error(), "");
    EXPECT_EQ(viewer.show().cast.clip, value_of(model().find_clip("thrust")));
    const auto marks_of = [&](std::string_view role) {
        std::vector<app::RoleMark> marks =
            viewer.comparison() != nullptr ? viewer.comparison()->marks() : std::vector<app::RoleMark>();
        std::erase_if(marks, [&](const app::RoleMark& mark) { return humanoid_roles()[mark.role] != role; });
        return marks;
    };
    const std::vector<app::RoleMark> heads = marks_of("head");
    ASSERT_EQ(heads.size(), 2u);
    EXPECT_GT(heads[0].place.x - heads[1].place.x, 1);

    const std::uint64_t before = model().fingerprint();
    viewer.correct_role({"right_hand", "", "ninja_thrust.glb"});
    EXPECT_EQ(marks_of("right_hand").size(), 1u);
    const std::uint64_t corrected = model().fingerprint();
    EXPECT_NE(corrected, before);
    viewer.save_map(folder.write("taken.toml", "# mine"));
    EXPECT_NE(viewer.error().find("exists"), std::string::npos);
    viewer.save_map(folder.path() / "map.toml");
    EXPECT_EQ(viewer.error(), "");
    EXPECT_TRUE(viewer.document().files.options.retarget.roles.empty());
    EXPECT_EQ(model().fingerprint(), corrected);
}

TEST_F(ViewerTest, KeepsARefusedSkeletonOpenUntilItHasItsRoles) {
    viewer.open(project_file("assets/toadstool.glb"));
    viewer.retarget(project_file("assets/ninja_thrust.glb"));
    viewer.correct_role({"left_upper_leg", ""});
    frame();
    EXPECT_NE(viewer.error().find("left_upper_leg"), std::string::npos);
    EXPECT_TRUE(model().clips().empty());
    EXPECT_NE(viewer.comparison(), nullptr);
    viewer.correct_role({"left_upper_leg", "stem_0_l"});
    EXPECT_EQ(viewer.error(), "");
    EXPECT_EQ(viewer.show().cast.clip, 0u);
}

TEST(Markers, AreFootfallsOrAControllersEvents) {
    const TempFolder folder;
    app::Files files{.model = project_file("assets/ninja.glb")};
    const app::Document plain = value_of(app::open_document(files));
    const std::uint32_t walk = value_of(plain.model->find_clip("walk"));
    const std::vector<app::Marker> steps = app::find_markers(plain, walk);
    ASSERT_EQ(steps.size(), 2u);
    EXPECT_NEAR(std::abs(steps[0].time - steps[1].time), 0.5, 0.05);

    files.controller = folder.write("rules.toml", "[[events]]\nname = 'dust'\nclip = 'walk'\ntime = 0.3\n");
    const std::vector<app::Marker> events = app::find_markers(value_of(app::open_document(files)), walk);
    ASSERT_EQ(events.size(), 1u);
    EXPECT_EQ(events[0].name, "dust");
    EXPECT_NEAR(events[0].time, 0.3, 1e-4);
}

}  // namespace
}  // namespace bunshin::test
