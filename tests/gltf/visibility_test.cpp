#include "bunshin/draw_list.h"
#include "bunshin/world.h"
#include "gltf/seeds.h"

namespace bunshin::test {
namespace {

/// '#' where the only mesh is drawn and '.' where it is not, a little to either side of the keys at 0, 1 and 2 s.
std::string drawn_over_time(const ModelPtr& model, std::uint32_t clip = 0, bool allowed = true) {
    std::string drawn;
    for (const double time : {0.01, 0.99, 1.01, 1.99}) {
        World world;
        const CloneId clone = value_of(world.spawn({.model = model, .clip = clip, .start = time}));
        EXPECT_TRUE(world.set_mesh_visible(clone, 0, allowed));
        world.pose();
        DrawList list;
        list.begin({.position = {0, 0, 4}, .target = {}, .aspect = 1});
        EXPECT_TRUE(list.add(world));
        EXPECT_TRUE(list.add(value_of(list.add_pose(model, *world.palette(clone), *world.morph_weights(clone))), {}));
        list.finish();
        const bool shown = world.crowds()[0].mesh_visible(0, 0);
        EXPECT_TRUE(!allowed || list.instances().size() == (shown ? 2u : 0u)) << time;
        drawn += shown ? '#' : '.';
    }
    return drawn;
}

TEST(Visibility, KeysPlayFromEachFormatAndSurviveConversion) {
    for (const char* name : {"gltf/painted.gltf", "fbx_ascii/physical.fbx", "maya/physical.ma", "xsi/blinking.xsi"}) {
        const std::string source = seed(name);
        for (const std::string& file : {source, converted(source, ".bunshin").file, converted(source, ".glb").file}) {
            const ModelPtr model = value_of(load_text(file));
            EXPECT_EQ(drawn_over_time(model), "##..") << name;
            EXPECT_EQ(model->meshes()[0].visibility_morphs.size(), 1u) << name;
        }
        EXPECT_EQ(drawn_over_time(value_of(load_text(source)), 0, false), "....") << name;
    }
}

TEST(Visibility, AClipShowsWhatTheStoredPoseHidesButNotWhatIsHiddenForGood) {
    const std::string source = seed("gltf/painted.gltf");
    const ModelPtr hidden =
        value_of(load_text(replaced(source, R"(visibility":{})", R"(visibility":{"visible":false})")));
    EXPECT_FALSE(hidden->meshes()[0].visible);
    EXPECT_EQ(drawn_over_time(hidden), "##..");
    const ModelPtr for_good = value_of(load_text(
        replaced(source, R"("mesh":0})", R"("mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}})")));
    EXPECT_TRUE(for_good->meshes()[0].visibility_morphs.empty());
    EXPECT_FALSE(for_good->meshes()[0].visible);
}

TEST(Visibility, LeavesTheFingerprintAsItWasWithout) {
    const std::string source = seed("maya/physical.ma");
    const ModelPtr keyed = value_of(load_text(source)),
                   steady = value_of(load_text(replaced(source, "0 1 1 0 2 1;", "0 1 1 1 2 1;")));
    EXPECT_EQ(keyed->morphs().size(), 1u);
    EXPECT_EQ(steady->morphs().size(), 0u);
    EXPECT_EQ(keyed->fingerprint(), steady->fingerprint());
}

TEST(Visibility, ComesWithAClipFromAnotherFile) {
    const TempFolder folder;
    const std::string source = seed("maya/physical.ma");
    const std::string anim = R"(animVersion 1.1; timeUnit sec;
anim visibility visibility holder 0 0 0;
animData { input time; output unitless; keys { 0 1 step step 1 1 0; 1 0 step step 1 1 0; 2 1 step step 1 1 0; } })";
    const ModelPtr model =
        value_of(load_text(replaced(source, "0 1 1 0 2 1;", "0 1 1 1 2 1;"),
                           {.clip_files = {folder.write("a.ma", source), folder.write("b.anim", anim)}}));
    EXPECT_EQ(drawn_over_time(model, 0), "####");
    EXPECT_EQ(drawn_over_time(model, 1), "##..");
    EXPECT_EQ(drawn_over_time(model, 2), "##..");
}

}  // namespace
}  // namespace bunshin::test
