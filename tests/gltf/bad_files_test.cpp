#include <cmath>

#include "base/text.h"
#include "bunshin/library.h"
#include "bunshin/world.h"
#include "gltf/reading.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

using detail::concat;

std::string arm_text() {
    const Sample arm = bending_arm();
    return arm.file.text(arm.body);
}

std::string arm_glb() {
    const Sample arm = bending_arm();
    return arm.file.glb(arm.body);
}

std::string arm_with(std::string_view from, std::string_view to) {
    std::string text = arm_text();
    return text.replace(text.find(from), from.size(), to);
}

/// Whether it loads, in which case it must also pose.
bool loads_and_poses(std::string_view file) {
    const std::vector<std::byte> exact(bytes_of(file).begin(), bytes_of(file).end());
    const Result<ModelPtr> model = Library().load(exact, "damaged");
    if (!model) {
        EXPECT_TRUE(model.error().message.starts_with("damaged: ")) << model.error().message;
        EXPECT_EQ(model.error().message.find('\n'), std::string::npos);
        return false;
    }
    World world;
    const CloneId clone = value_of(world.spawn({.model = *model, .clip = (*model)->clips().empty() ? Ref() : Ref(0)}));
    world.pose();
    EXPECT_FALSE(std::isnan(value_of(world.bounds(clone)).max.x));
    return true;
}

TEST(BadGltf, NamesThePlaceAndTheCause) {
    EXPECT_TRUE(refused(arm_with(R"("indices":1)", R"("indices":70)"),
                        "meshes[0].primitives[0].indices is 70, but there are 7"));
    EXPECT_TRUE(refused(arm_with(R"("indices":1)", R"("indices":-1)"), "indices is not a whole number"));
    EXPECT_TRUE(refused(arm_with(R"("joints":[0,1])", R"("joints":[0])"),
                        "nodes[2].skin has 1 joints, and the mesh uses joint 1"));
    EXPECT_TRUE(refused(arm_with(R"("joints":[0,1])", R"("joints":"all")"), "skins[0].joints is not an array"));
    EXPECT_TRUE(refused(arm_with("[0,0.5,0]", "[0,0.5]"), "nodes[1].translation has 2 numbers, not 3"));
    EXPECT_TRUE(refused(arm_with("[0,0.5,0]", "[0,1e300,0]"), "nodes[1].translation[1] is too large"));
    EXPECT_TRUE(refused(arm_with(R"("input":4,)", ""), "animations[0].samplers[0].input is missing"));
    EXPECT_TRUE(refused(arm_with(R"("output":5)", R"("output":3)"), "output has 3 elements, and its keys need 2"));
    EXPECT_TRUE(
        refused(arm_with(R"("count":3)", R"("count":4)"), "accessors[0] ends at byte 48 of a view that has 36"));
    EXPECT_TRUE(refused(arm_with(R"("byteLength":36)", R"("byteLength":9999)"), "bufferViews[0] ends at byte 9999"));
    EXPECT_TRUE(refused(arm_with(R"("WEIGHTS_0":3)", R"("WEIGHTS_0":5)"), "WEIGHTS_0 has 2 elements for 3 vertices"));
    EXPECT_TRUE(refused(arm_with("base64,", "base64,*"), "buffers[0].uri is not base64"));
    EXPECT_TRUE(refused(arm_with(R"("skins":)", R"("skins";)"), "line 19"));
}

TEST(BadGltf, RefusesIndicesAndTimesThatMakeNoSense) {
    GltfFile file = triangle_file();
    file.integers(raw<std::uint8_t>({0, 3, 1}), 5121, "SCALAR");
    EXPECT_TRUE(refused(
        file.text(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}])"),
        "uses vertex 3, and has 3"));
    EXPECT_TRUE(refused(file.text(R"("nodes":[{}],"animations":[{"samplers":[{"input":1,"output":0}],
                                     "channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}]}])"),
                        "run backwards"));
}

TEST(BadGltf, RefusesOtherVersionsAndUnknownRequiredExtensionsByName) {
    EXPECT_TRUE(refused(arm_with(R"("2.0")", R"("1.0")"), "glTF version '1.0' is not supported"));
    EXPECT_TRUE(refused(arm_glb().replace(4, 1, "\1"), "GLB version 1"));
    EXPECT_TRUE(refused(R"({"name":"package"})", "JSON, but not glTF"));
    EXPECT_TRUE(
        refused(GltfFile().text(R"("extensionsRequired":["ACME_bones"])"), "requires the extension 'ACME_bones'"));
    std::vector<std::string> warnings;
    read_gltf(GltfFile().text(R"("extensionsUsed":["ACME_bones"])"), &warnings);
    EXPECT_EQ(warnings, std::vector<std::string>{"the extension 'ACME_bones' is left out"});
}

TEST(BadGltf, RefusesCyclesAndSharedNodes) {
    for (const char* nodes :
         {R"([{"children":[0]}])", R"([{"children":[1]},{"children":[0]}])",
          R"([{"children":[1]},{"children":[2]},{"children":[1]}])", R"([{"children":[2]},{"children":[2]},{}])"}) {
        EXPECT_TRUE(refused(GltfFile().text(concat(R"("nodes":)", nodes)), "cycle")) << nodes;
    }
}

TEST(BadGltf, RefusesCountsFarBeyondTheFilesSize) {
    EXPECT_TRUE(refused(arm_with(R"("count":3)", R"("count":4000000000)"), "ends at byte 48000000000"));
    EXPECT_TRUE(refused(arm_with(R"("count":3)", R"("count":1e30)"), "count is too large"));
    GltfFile zeros;
    zeros.accessor(R"("componentType":5126,"type":"VEC3","count":90000000)");
    EXPECT_TRUE(refused(zeros.text(one_mesh), "far beyond the file's size"));
}

TEST(BadGltf, RefusesEachLimitByName) {
    EXPECT_TRUE(refused(arm_text(), "file_bytes", {.file_bytes = 100}));
    EXPECT_TRUE(refused(arm_text(), "expanded_bytes", {.expanded_bytes = 100}));
    EXPECT_TRUE(refused(arm_text(), "2 nodes", {.nodes = 2}));
    EXPECT_TRUE(refused(R"({"extras":)" + std::string(100000, '['), "1024 levels of nesting"));
    std::string chain;
    for (int node = 1; node < 1100; ++node) chain += concat(R"({"children":[)", node, "]},");
    EXPECT_TRUE(refused(GltfFile().text(concat(R"("nodes":[)", chain, "{}]")), "1024 levels of nesting"));
}

TEST(BadGltf, RepairsNumbersAndTextWithAWarning) {
    GltfFile file;
    file.floats({NAN, 0, 0, 1, INFINITY, 0, 0, 1, 0}, "VEC3");
    std::vector<std::string> warnings;
    EXPECT_TRUE(all_near(vertices_at(read_gltf(file.text(one_mesh), &warnings)), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
    EXPECT_EQ(warnings.size(), 1u);
    EXPECT_EQ(read_gltf(GltfFile().text("\"nodes\":[{\"name\":\"t\xEAte\"}]"), &warnings).nodes.at(0).name,
              "t\xC3\xAAte");
    EXPECT_EQ(warnings.size(), 1u);
}

TEST(BadGltf, AKeyAtABillionSecondsIsNoTrouble) {
    GltfFile file = triangle_file();
    file.floats({0, 1, 1e9f}, "SCALAR");
    EXPECT_TRUE(loads_and_poses(file.text(one_mesh + R"(,"animations":[{"samplers":[{"input":1,"output":0}],
        "channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}])")));
}

TEST(BadGltf, IsRefusedWhenCutAtAnyLength) {
    for (const std::string& file : {arm_text(), arm_glb()}) {
        EXPECT_TRUE(loads_and_poses(file));
        for (std::size_t size = 0; size < file.size(); ++size)
            EXPECT_FALSE(loads_and_poses(file.substr(0, size))) << size;
    }
}

TEST(BadGltf, IsRefusedOrPosesWhenAnyByteChanges) {
    const std::string file = arm_glb();
    std::size_t survivors = 0;
    for (std::size_t place = 0; place < file.size(); ++place) {
        std::string changed = file;
        changed[place] = static_cast<char>(file[place] ^ (place % 2 == 0 ? 0x01 : 0x04));
        survivors += loads_and_poses(changed) ? 1 : 0;
        changed[place] = '\xFF';
        if (place + bending_arm().file.buffer().size() >= file.size()) loads_and_poses(changed);
    }
    EXPECT_GT(survivors, 100u);
}

}  // namespace
}  // namespace bunshin::test
