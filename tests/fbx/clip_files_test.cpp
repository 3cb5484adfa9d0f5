// A character and its clips in separate FBX files, through the library.

#include "bind/bind.h"
#include "bunshin/library.h"
#include "fbx/fbx_text.h"
#include "scene/keys.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

struct Export {
    std::string prefix = "mixamorig:";
    std::string take;  ///< The character, which has the mesh, has none.
    double degrees = 90;
    bool z_up_centimetres = false;
    double stretch = 1;

    /// Hips with two legs and a spine, which has a pre-rotation and bends in the take.
    std::string text() const {
        FbxText file(z_up_centimetres ? property("UnitScaleFactor", "1") + property("UpAxis", "2") +
                                            property("FrontAxis", "1") + property("FrontAxisSign", "-1")
                                      : "");
        const int unit = z_up_centimetres ? 100 : 1;
        const auto joint = [&](const std::string& name, int parent, int x, int up, const std::string& more = "") {
            const std::string offset = z_up_centimetres ? concat(x * unit, ",0,", up * unit) : concat(x, ',', up, ",0");
            return file.model(prefix + name, parent,
                              property("Lcl Translation", offset) + property("InheritType", "2") + more);
        };
        const int hips = joint("Hips", 0, 0, 2);
        joint("LeftLeg", hips, 1, -1);
        joint("RightLeg", hips, -1, -1);
        const int spine = joint("Spine", hips, 0, 1, property("PreRotation", "30,0,0"));
        const int head = joint("Head", spine, 0, 1, property("PreRotation", "20,0,0"));
        if (take.empty()) {
            file.cluster(file.skin(file.mesh(file.model("Body", 0))), head, "0,1,2", "1,1,1", {0, 0, 0});
        } else {
            file.take("Take 001", 0, 3);
            file.take(take, 0, 1);
            file.animate(spine, "Lcl Rotation", "X", {{0, 1}, {0, degrees}});
            file.animate(spine, "Lcl Scaling", "Y", {{0, 1}, {1, stretch}});
        }
        return file.text();
    }
};

Loaded bound(const Export& character, const Export& clip) {
    Loaded loaded = read_fbx(character.text());
    scene::Warnings warnings;
    scene::bind_clips(loaded.scene, read_fbx(clip.text()).scene, "clip", {}, warnings);
    for (const std::string& warning : warnings.list()) loaded.warnings += warning;
    return loaded;
}

TEST(FbxClipFiles, PreRotationsBindUnderAnyPrefixWithoutNewJoints) {
    for (const char* prefix : {"mixamorig:", "mixamorig1:", "mixamorig_", ""}) {
        const Loaded loaded = bound({}, {.prefix = prefix, .take = "mixamo.com", .degrees = 60});
        EXPECT_EQ(loaded.warnings, "");
        EXPECT_EQ(loaded.scene.nodes.size(), 6u);
        EXPECT_TRUE(near(loaded.position("mixamorig:Head", 1), {0, 3, 1})) << prefix;
    }
}

TEST(FbxClipFiles, HeightAndFacingSurviveOtherUnitsAndAxes) {
    for (const bool character_differs : {false, true}) {
        const Export character{.z_up_centimetres = character_differs};
        const Loaded loaded = bound(character, {.take = "bow", .z_up_centimetres = !character_differs});
        const Loaded native = bound(character, {.take = "bow", .z_up_centimetres = character_differs});
        for (const char* name : {"mixamorig:Hips", "mixamorig:LeftLeg", "mixamorig:Spine", "mixamorig:Head"}) {
            EXPECT_TRUE(near(loaded.world(name, 0.7), native.world(name, 0.7))) << name;
        }
    }
}

TEST(FbxClipFiles, AStretchingClipBringsItsHelperToTheCharacter) {
    const Export clip{.take = "reach", .stretch = 3};
    Loaded loaded = bound({}, clip);
    EXPECT_EQ(loaded.helpers(), 1u);
    EXPECT_TRUE(near(loaded.world("mixamorig:Head", 0.6), [&] {
        Loaded source = read_fbx(clip.text());
        source.scene.takes.erase(source.scene.takes.begin());
        return source.world("mixamorig:Head", 0.6);
    }()));
    EXPECT_EQ(loaded.scene.instances.at(0).skin.at(0).node, loaded.node("mixamorig:Head"));

    scene::Warnings warnings;
    scene::bind_clips(loaded.scene, read_fbx(clip.text()).scene, "again", {}, warnings);
    EXPECT_EQ(loaded.helpers(), 1u);
}

TEST(FbxClipFiles, BareChannelsGoThroughPreRotationsAndUnits) {
    Loaded loaded = bound({.z_up_centimetres = true}, {.take = "reach", .z_up_centimetres = true, .stretch = 3});
    loaded.scene.takes.clear();
    const auto held = [](double value) {
        return scene::make_signal(scene::Keys<double>{.times = {0}, .values = {value}});
    };
    scene::Scene curves{.nodes = {{"Spine"}, {"Head"}}};
    curves.takes.push_back({.channels = {{.node = 0, .rotation = {held(60 * scene::radians_per_degree)}},
                                         {.node = 1, .translation = {nullptr, nullptr, held(2)}}}});
    scene::Warnings warnings;
    scene::bind_clips(loaded.scene, curves, "curves", {}, warnings);
    EXPECT_TRUE(near(loaded.position("mixamorig:Head"), {0, 3, 2}));
}

TEST(FbxClipFiles, SixTakesOfOneNameAreNamedAfterTheirFiles) {
    const TempFolder folder;
    const std::string names[] = {"idle", "walk", "run", "jump", "punch", "T pose"};
    LoadOptions options{.cuts = {{"wind up", "punch", 0.2, 0.5}}};
    for (const std::string& name : names) {
        options.clip_files.push_back(folder.write(
            name + ".FBX",
            Export{.take = name < "q" ? "mixamo.com" : "Take 001", .degrees = name == "T pose" ? 0.0 : 45.0}.text()));
    }
    const Result<ModelPtr> model = Library().load(folder.write("character.fbx", Export{}.text()), options);
    ASSERT_TRUE(succeeds(model));
    EXPECT_TRUE(model.warnings().empty());
    ASSERT_EQ((*model)->clips().size(), 7u);
    for (std::uint32_t clip = 0; clip < 6; ++clip) EXPECT_EQ(value_of((*model)->find_clip(names[clip])), clip);
    EXPECT_NEAR((*model)->clips().back().duration, 0.3, 1e-6);
}

TEST(FbxClipFiles, ErrorsNameTheClipFile) {
    const TempFolder folder;
    const std::filesystem::path character = folder.write("character.fbx", Export{}.text());
    FbxText door;
    door.take("open", 0, 1);
    door.animate(door.model("hinge", 0), "Lcl Rotation", "Y", {{0, 1}, {0, 90}});
    EXPECT_TRUE(fails_with(Library().load(character, {.clip_files = {folder.write("door.fbx", door.text())}}),
                           "door.fbx: nothing that it moves matches the model by name: it has 'hinge'"));
    EXPECT_TRUE(
        fails_with(Library().load(character, {.clip_files = {character}}), "character.fbx: it has no animation"));
}

}  // namespace
}  // namespace bunshin::test
