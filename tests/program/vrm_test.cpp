#include <gtest/gtest.h>

#include "program/run_program.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

std::string vrm_character() { return project_file("tests/fuzz/seeds/gltf/vrm_0.gltf").string(); }

TEST(InfoCommand, ListsAVrmCharactersSpringsAndFace) {
    const Outcome outcome = run_program({"info", vrm_character(), "--json"});
    EXPECT_TRUE(has(json_field(outcome.out, "springs"), R"({"name":"hair","joints":["hair","lock","end"])"));
    EXPECT_TRUE(has(json_field(outcome.out, "expressions"), R"({"name":"happy","label":"Joy"})"));
    EXPECT_EQ(json_field(outcome.out, "gaze"), "\"expressions\"");
    EXPECT_EQ(json_field(outcome.out, "copyright"), "\"Bunshin, CC0\"");
}

TEST(VrmFlags, NameWhatTheCharacterLacks) {
    const TempFolder folder;
    const std::string picture = (folder.path() / "a.png").string();
    EXPECT_TRUE(has(run_program({"render", vrm_character(), "-o", picture, "--expression", "sad=1"}).err, "'happy'"));
    EXPECT_EQ(run_program({"render", vrm_character(), "-o", picture, "--expression", "happy=2"}).status, 2);
    const std::string flag = project_file("tests/fuzz/seeds/gltf/painted.gltf").string();
    EXPECT_TRUE(has(run_program({"render", flag, "-o", picture, "--look-at", "0,1,2"}).err, "how its eyes move"));
}

}  // namespace
}  // namespace bunshin::test
