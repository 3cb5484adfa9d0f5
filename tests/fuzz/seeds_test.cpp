#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "fuzz/targets.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

class Seeds : public testing::TestWithParam<FuzzTarget> {
protected:
    static std::vector<std::filesystem::path> files_in(std::string_view folder) {
        std::error_code none;
        const std::filesystem::directory_iterator first(project_file(folder) / GetParam().name, none);
        return {first, {}};
    }

    /// From memory of just that size, where AddressSanitizer sees a read past its end.
    static bool run(std::string_view bytes) {
        const std::vector<char> copy(bytes.begin(), bytes.end());
        return GetParam().run({copy.data(), copy.size()});
    }
};

TEST_P(Seeds, AreAccepted) {
    const std::vector<std::filesystem::path> seeds = files_in("tests/fuzz/seeds");
    EXPECT_FALSE(seeds.empty());
    for (const std::filesystem::path& seed : seeds) EXPECT_TRUE(run(read_file(seed))) << seed;
}

TEST_P(Seeds, WhatTheFuzzerFoundIsHarmless) {
    for (const std::filesystem::path& found : files_in("tests/fuzz/cases"))
        EXPECT_NO_THROW(run(read_file(found))) << found;
}

TEST_P(Seeds, TheSmallestIsHarmlessCutAtEveryLengthAndChangedAtEveryByte) {
    const auto size = [](const std::filesystem::path& path) { return std::pair(file_size(path), path); };
    const std::string seed = read_file(std::ranges::min(files_in("tests/fuzz/seeds"), {}, size));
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
