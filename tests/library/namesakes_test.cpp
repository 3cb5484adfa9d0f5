#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "bind/names.h"
#include "bunshin/clip_set.h"
#include "bunshin/library.h"
#include "bunshin/world.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/gltf_file.h"

namespace bunshin::test {
namespace {

/// Rig0 at the origin and Rig1 at x = 3, each with a Bone and its Tip. The clip turns Rig0's left and Rig1's right.
std::string two_rigs(bool rig0_first, bool with_clip) {
    GltfFile file;
    const float half = std::sqrt(0.5f);
    file.floats({0, 1}, "SCALAR");
    for (const float side : {1.0f, -1.0f}) file.floats({0, 0, 0, 1, 0, 0, side * half, half}, "VEC4");
    std::string nodes, channels;
    for (const int place : {0, 1}) {
        const int rig = rig0_first ? place : 1 - place;
        const char* comma = place == 0 ? "," : "";
        nodes += detail::concat(R"({"name":"Rig)", rig, R"(","translation":[)", 3 * rig, R"(,0,0],"children":[)",
                                3 * place + 1, R"(]},{"name":"Bone","children":[)", 3 * place + 2,
                                R"(]},{"name":"Tip","translation":[0,1,0]})", comma);
        channels += detail::concat(R"({"sampler":)", rig, R"(,"target":{"path":"rotation","node":)", 3 * place + 1,
                                   "}}", comma);
    }
    const std::string clip = R"(,"animations":[{"name":"turn","channels":[)" + channels +
                             R"(],"samplers":[{"input":0,"output":1},{"input":0,"output":2}]}])";
    return file.text(R"("nodes":[)" + nodes + "]" + (with_clip ? clip : ""));
}

void expect_tips_apart(const ModelPtr& model) {
    World world;
    const CloneId clone = value_of(world.spawn({.model = model}));
    ASSERT_TRUE(succeeds(world.play(clone, 0U, {.playback = Playback::once, .start = 1.0})));
    EXPECT_TRUE(near(to_transform(value_of(world.joint(clone, 2U))).position, {-1, 0, 0}, 1e-3f));
    EXPECT_TRUE(near(to_transform(value_of(world.joint(clone, 5U))).position, {4, 0, 0}, 1e-3f));
}

TEST(Namesakes, AClipFileTellsThemApartByTheirParents) {
    const TempFolder folder;
    const std::filesystem::path clips = folder.write("clips.gltf", two_rigs(false, true));
    expect_tips_apart(value_of(Library().load(folder.write("m.gltf", two_rigs(true, false)), {.clip_files = {clips}})));
}

TEST(Namesakes, SoDoesAClipSet) {
    Library library;
    const ModelPtr set = value_of(library.load(bytes_of(two_rigs(false, true)), "set", {.bake = {.clips_only = true}}));
    expect_tips_apart(value_of(with_clips(value_of(library.load(bytes_of(two_rigs(true, false)), "model")), set)));
}

TEST(Namesakes, SoDoThePathsInAMayaAnimFile) {
    const TempFolder folder;
    std::string anim = "animVersion 1.1; timeUnit sec; angularUnit deg;\n";
    for (const auto& [path, degrees] : {std::pair("Rig1|Bone", -90), std::pair("|Rig0|Bone", 90)}) {
        anim += detail::concat("anim rotate.rotateZ rotateZ ", path, " 0 0 0; animData { keys { ",
                               "0 0 linear linear 1 1 0; 1 ", degrees, " linear linear 1 1 0; } }\n");
    }
    const std::filesystem::path clips = folder.write("turn.anim", anim);
    expect_tips_apart(value_of(Library().load(folder.write("m.gltf", two_rigs(true, false)), {.clip_files = {clips}})));
}

/// From paths such as "a/b", each after its parent's.
scene::Scene tree_of(const std::vector<std::string>& paths) {
    scene::Scene scene;
    for (const std::string& path : paths) {
        const std::size_t slash = path.rfind('/');
        const auto parent = static_cast<std::uint32_t>(std::ranges::find(paths, path.substr(0, slash)) - paths.begin());
        scene.add_node({path.substr(slash + 1), slash == std::string::npos ? no_index : parent});
    }
    return scene;
}

TEST(Namesakes, InHierarchiesThatDiffer) {
    const auto partners = [](const std::vector<std::string>& ours, const std::vector<std::string>& theirs) {
        return scene::match_nodes(tree_of(ours), tree_of(theirs));
    };
    using scene::Partners;
    // Only the second rig is in the clip file, whose parents match under a looser spelling.
    EXPECT_EQ(partners({"A", "A/x", "B", "B/x"}, {"ns:B", "ns:B/x"}), (Partners{no_index, no_index, 0, 1}));
    EXPECT_EQ(partners({"B", "B/x"}, {"A", "A/x", "B", "B/x"}), (Partners{2, 3}));
    // Joints in between that one side lacks.
    EXPECT_EQ(partners({"A", "A/x", "B", "B/x"}, {"B", "B/n", "B/n/x", "A", "A/x"}), (Partners{3, 4, 0, 2}));
    EXPECT_EQ(partners({"A", "A/m", "A/m/x", "B", "B/m", "B/m/x"}, {"B", "B/x", "A", "A/x", "m"}),
              (Partners{2, 4, 3, 0, no_index, 1}));
    // With no parent to go by, the order decides.
    EXPECT_EQ(partners({"A", "A/x", "B", "B/x"}, {"C", "C/x", "D", "D/x"}), (Partners{no_index, 1, no_index, 3}));
}

TEST(Namesakes, AnyOrderOfTheSameTreeIsUndone) {
    std::vector<std::string> paths = {"L", "R"};
    for (std::size_t i = 0; paths.size() < 60; ++i) {
        for (const char* child : {"/a", "/b"}) paths.push_back(paths[i] + child);
    }
    std::vector<std::string> others = paths;
    std::ranges::sort(others,
                      [](const auto& a, const auto& b) { return a.size() != b.size() ? a.size() < b.size() : a > b; });
    const scene::Partners partners = scene::match_nodes(tree_of(paths), tree_of(others));
    for (std::size_t node = 0; node < paths.size(); ++node) EXPECT_EQ(others.at(partners[node]), paths[node]);
}

}  // namespace
}  // namespace bunshin::test
