#include "program/run_program.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

TEST(Retargeting, FromTheCommandLine) {
    const TempFolder folder;
    const std::string character = project_file("assets/toadstool.glb").string(),
                      map = (folder.path() / "map.toml").string();
    const std::string motion = project_file("assets/ninja_thrust.glb").string();
    ASSERT_EQ(run_program({"map", character, "--retarget", motion, "-o", map}).status, 0);
    EXPECT_TRUE(has(read_file(map), "left_hand = \"shoot_2_l\""));
    EXPECT_EQ(run_program({"map", character, "-o", map}).status, 1);

    const Outcome info = run_program({"info", character, "--retarget", motion, "--map", map, "--retarget-hands",
                                      "together", "--mirror", "other=thrust", "--json"});
    ASSERT_EQ(info.status, 0) << info.err;
    EXPECT_EQ(json_field(info.out, "left_hand"), "\"shoot_2_l\"");
    EXPECT_TRUE(has(info.out, "\"other\""));

    const std::string moth = project_file("assets/moth.glb").string();
    EXPECT_EQ(json_field(run_program({"info", moth, "--json"}).out, "humanoid"), "null");
    const Outcome refused = run_program({"info", moth, "--retarget", motion});
    EXPECT_EQ(refused.status, 1);
    EXPECT_TRUE(has(refused.err, "not a humanoid"));
}

}  // namespace
}  // namespace bunshin::test
