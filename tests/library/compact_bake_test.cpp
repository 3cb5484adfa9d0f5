#include "bunshin/library.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

TEST(CompactBake, IsFarSmallerWithinTheSameBounds) {
    Library library;
    const std::filesystem::path file = project_file("assets/boss.glb");
    const ModelPtr exact = value_of(library.load(file));
    const ModelPtr compact = value_of(library.load(file, {.bake = {.compact = true}}));
    EXPECT_LT(2 * compact->memory().clips, exact->memory().clips);
    const float size = length(exact->bounds().max - exact->bounds().min);
    for (std::uint32_t clip = 0; clip < compact->clips().size(); ++clip) {
        EXPECT_LE(compact->clips()[clip].error_at_keys, BakeOptions{}.error_at_keys);
        EXPECT_LE(compact->clips()[clip].error_between_keys, BakeOptions{}.error_between_keys);
        EXPECT_LT(farthest_apart(*exact, clip, *compact, clip, 0.2f), 2e-4f * size);
    }
}

}  // namespace
}  // namespace bunshin::test
