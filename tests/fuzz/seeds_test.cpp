#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "fuzz/targets.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
    return {std::filesystem::directory_iterator(folder), {}};
}

/// From memory of just that size, where AddressSanitizer sees a read past its end.
bool run_exactly(const FuzzTarget& target, std::string_view bytes) {
    const std::vector<char> copy(bytes.begin(), bytes.end());
    return target.run({copy.data(), copy.size()});
}

TEST(Cases, WhatTheFuzzerFoundIsHarmless) {
    std::size_t replayed = 0;
    for (const std::filesystem::path& folder : files_in(project_file("tests/fuzz/cases"))) {
        const auto target = std::ranges::find(fuzz_targets(), folder.filename().string(), &FuzzTarget::name);
        ASSERT_TRUE(target != fuzz_targets().end()) << folder << " is named after no target";
        for (const std::filesystem::path& found : files_in(folder)) {
            EXPECT_NO_THROW(run_exactly(*target, read_file(found))) << found;
            ++replayed;
        }
    }
    EXPECT_GT(replayed, 0u);
}

class Seeds : public testing::TestWithParam<FuzzTarget> {
protected:
    static bool run(std::string_view bytes) { return run_exactly(GetParam(), bytes); }

    const std::vector<std::filesystem::path> seeds = files_in(project_file("tests/fuzz/seeds") / GetParam().name);
};

TEST_P(Seeds, AreAccepted) {
    EXPECT_FALSE(seeds.empty());
    for (const std::filesystem::path& seed : seeds) {
#ifdef BUNSHIN_WITHOUT_DRACO
        if (seed.filename() == "draco.glb") continue;
#endif
        EXPECT_TRUE(run(read_file(seed))) << seed;
    }
}

TEST_P(Seeds, TheSmallestIsHarmlessCutAtEveryLengthAndChangedAtEveryByte) {
    const auto size = [](const std::filesystem::path& path) { return std::pair(file_size(path), path); };
    const std::string seed = read_file(std::ranges::min(seeds, {}, size));
    std::size_t refused = 0;
    for (std::size_t at = 0; at < seed.size(); ++at) {
        SCOPED_TRACE(at);
        std::string changed = seed;
        changed[at] = static_cast<char>(changed[at] ^ (1 << at % 8));
        ASSERT_NO_THROW(refused += !run(seed.substr(0, at)) + !run(changed));
    }
    EXPECT_GT(refused, 0u);
}

INSTANTIATE_TEST_SUITE_P(Target, Seeds, testing::ValuesIn(fuzz_targets().begin(), fuzz_targets().end()),
                         [](const auto& each) { return std::string(each.param.name); });

}  // namespace
}  // namespace bunshin::test
