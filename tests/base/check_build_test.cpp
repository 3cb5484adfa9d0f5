#include "bunshin/check_build.h"

#include "bunshin/executor.h"
#include "support/expect.h"

namespace bunshin::test {
namespace {

// scripts/test-compilers holds it against builds that are wrong.
TEST(CheckBuild, PassesWhereTheGoldenHashesDoAndWarnsOnlyOfScalarKernels) {
    const Status status = check_build();
    EXPECT_TRUE(succeeds(status));
    EXPECT_EQ(status.warnings().size(), best_simd() == Simd::scalar ? 1u : 0u);
}

}  // namespace
}  // namespace bunshin::test
