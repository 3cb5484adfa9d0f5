#include "bunshin/match.h"
#include "support/figure.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

// It changes only with the simulation's arithmetic or records, and then replays and peers of other versions break.
TEST(Match, MatchesTheGoldenHash) {
    const FighterKindPtr kind =
        value_of(read_fighter(read_file(project_file("tests/play/version_1.toml")),
                              [](const std::string&, std::span<const std::string>) { return figure(); }));
    Match match = value_of(Match::start({kind, kind}, {.start_distance = 1.5f}));
    Random random(1);
    std::array<PadBits, 2> held{};
    std::uint64_t course = 0;
    std::size_t blows = 0, missiles = 0;
    for (int turn = 0; turn < 6000; ++turn) {
        for (PadBits& each : held) {
            if (random.below(3) == 0) each = static_cast<PadBits>(random.below(1 << 8) & random.below(1 << 8));
        }
        match.step(held);
        course = course * 31 + match.state_hash();
        blows += match.blows().size();
        missiles += match.missiles().size();
    }
    EXPECT_GT(blows, 20u);
    EXPECT_GT(missiles, 0u);
    EXPECT_EQ(course, 0x80d69b36e8f03bceu) << std::hex << course;
}

}  // namespace
}  // namespace bunshin::test
