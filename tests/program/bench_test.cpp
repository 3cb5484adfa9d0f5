#include <gtest/gtest.h>

#include "bench/textbook.h"
#include "bunshin/library.h"
#include "program/run_program.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin {
namespace {

using test::json_field;

TEST(Bench, ReportsItsFiguresAndRunsBaselinesOnlyWhenAsked) {
    std::vector<std::string> arguments = {
        "bench", test::project_file("assets/ninja.glb").string(), "--clones", "40", "--frames", "2", "--json"};
    const test::Outcome alone = test::run_program(arguments, {"BUNSHIN_SIMD=scalar"});
    ASSERT_EQ(alone.status, 0) << alone.err;
    EXPECT_EQ(json_field(alone.out, "simd"), "\"scalar\"");
    const int palette_bytes = (std::stoi(json_field(alone.out, "palette_size")) + 3) / 4 * 4 * 48;
    EXPECT_GT(std::stoi(json_field(alone.out, "bytes_per_clone")), palette_bytes);
    EXPECT_LE(std::stoi(json_field(alone.out, "bytes_per_clone")), palette_bytes + 256);
    EXPECT_EQ(json_field(alone.out, "textbook_ns_per_clone"), "");

    arguments.emplace_back("--compare");
    const test::Outcome compared = test::run_program(arguments);
    for (const char* field : {"ns_per_clone", "textbook_ns_per_clone", "floor_ns_per_clone"}) {
        EXPECT_NE(json_field(compared.out, field), "") << field;
    }
}

TEST(Bench, RunsTheGameFrameOnFiveJoints) {
    std::vector<std::string> arguments = {"bench",    test::project_file("assets/ninja.glb").string(),
                                          "--clones", "40",
                                          "--frames", "2",
                                          "--json",   "--workload",
                                          "game"};
    EXPECT_TRUE(test::has(test::run_program(arguments).err, "--joints ROOT,SPINE,HEAD,FOOT,FOOT"));
    arguments.insert(arguments.end(), {"--joints", "root,spine,head,foot_l,foot_r"});
    const test::Outcome outcome = test::run_program(arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(json_field(outcome.out, "workload"), "\"game\"");
    EXPECT_GT(std::stod(json_field(outcome.out, "ns_per_clone")), 0);
}

// Halfway between two rotations, slerp and nlerp agree.
TEST(Bench, TheTextbookBaselineComputesTheSamePalettes) {
    const ModelPtr model = test::value_of(Library().load(test::project_file("assets/ninja.glb")));
    const std::vector<bench::Blend> blends(
        1, {{test::value_of(model->find_clip("idle")), test::value_of(model->find_clip("walk"))},
            {0.5 - bench::frame_seconds, 0.2 - bench::frame_seconds},
            0.5f});
    World world;
    bench::spawn_blends(world, model, blends);
    bench::run_frame(world);
    bench::TextbookCrowd textbook(*model, blends);
    textbook.run_frame();
    for (std::uint32_t entry = 0; entry < model->palette_size(); ++entry) {
        EXPECT_TRUE(test::near(textbook.palette_entry(0, entry), world.crowds()[0].palettes()[entry], 1e-4f)) << entry;
    }
}

}  // namespace
}  // namespace bunshin
