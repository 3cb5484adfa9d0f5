#include "bunshin/library.h"
#include "bunshin/model_file.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/float_modes.h"

namespace bunshin::test {
namespace {

TEST(FloatMode, EveryFormatLoadsBakesAndBindsToTheDefaultModesBytes) {
    const std::filesystem::path seeds = project_file("tests/fuzz/seeds");
    const std::pair<const char*, LoadOptions> loads[] = {
        {"gltf/skinned.gltf", {}},
        {"gltf/skinned.gltf", {.bake = {.compact = true}}},
        {"fbx_ascii/skinned.fbx", {}},
        {"maya/small.ma", {}},
        {"x/small.x", {}},
        {"xsi/small.xsi", {}},
        {"bvh/small.bvh", {.clip_files = {seeds / "bvh/small.bvh"}}},
        {"bvh/humanoid.bvh", {.retarget = {.files = {seeds / "bvh/humanoid.bvh"}}}},
    };
    for (const auto& load : loads) {
        const auto stored = [&] {
            return value_of(write_model(*value_of(Library().load(seeds / load.first, load.second))));
        };
        const std::vector<std::byte> usual = stored();
        for (const HostMode& mode : other_float_modes()) {
            const InFloatMode host(mode);
            EXPECT_TRUE(stored() == usual) << load.first << ", " << mode.name;
            EXPECT_TRUE(host.holds());
        }
    }
}

}  // namespace
}  // namespace bunshin::test
