#include <gtest/gtest.h>

#include "program/run_program.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

std::string hash_of(const std::string& seed, const std::string& threads, const std::string& simd) {
    const Outcome outcome = run_program({"synctest", project_file("assets/ninja.glb").string(), "--clones", "60",
                                         "--ticks", "40", "--seed", seed, "--threads", threads, "--json"},
                                        {"BUNSHIN_SIMD=" + simd});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(json_field(outcome.out, "rollbacks"), "20");
    return json_field(outcome.out, "hash");
}

TEST(SynctestCommand, GivesAHashThatDependsOnTheSeedAlone) {
    const std::string hash = hash_of("1", "1", "avx512");
    EXPECT_EQ(hash_of("1", "7", "scalar"), hash);
    EXPECT_NE(hash_of("2", "1", "avx512"), hash);
}

}  // namespace
}  // namespace bunshin::test
