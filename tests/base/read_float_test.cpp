#include "base/read_float.h"

#include <gtest/gtest.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "support/rigs.h"

namespace bunshin::detail {
namespace {

TEST(ReadFloat, GivesTheNearestFloat) {
    EXPECT_EQ(read_float("0.1"), 0.1f);
    EXPECT_EQ(read_float("-.5E+1"), -5.0f);
    EXPECT_EQ(read_float("16777217.000000001"), 16777218.0f);  // by way of a double, it would round down
    EXPECT_EQ(read_float("1e-45"), std::numeric_limits<float>::denorm_min());
    EXPECT_EQ(read_float("0.0e99"), 0.0f);
    EXPECT_TRUE(std::signbit(read_float("-0").value_or(0)));
}

TEST(ReadFloat, RefusesWhatIsNoNumberOrOutOfRange) {
    for (const char* text : {"", "-", ".", "+1", " 1", "1 ", "1f", "1e", "1,5", "0x10", "1e39", "-1e39", "1e-46"})
        EXPECT_EQ(read_float(text), std::nullopt) << text;
}

#ifdef __cpp_lib_to_chars
TEST(ReadFloat, AgreesWithTheStandardLibrary) {
    const char* const pieces[] = {"0", "0",   "1",  "5",   "7",    "9",    ".",   ".",   "-",   "+",
                                  "e", "E-4", "e3", "e38", "e-45", "e999", "inf", "nan", "(1)", "34028235677973366"};
    test::Random random(1);
    int accepted = 0;
    for (int round = 0; round < 50000; ++round) {
        std::string text;
        for (std::uint32_t left = 1 + random.below(6); left > 0; --left)
            text += pieces[random.below(std::size(pieces))];
        float expected = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), expected);
        const std::optional<float> number = read_float(text);
        ASSERT_EQ(number.has_value(), error == std::errc{} && end == text.data() + text.size()) << text;
        if (!number || std::isnan(expected)) continue;
        ASSERT_EQ(std::bit_cast<std::uint32_t>(*number), std::bit_cast<std::uint32_t>(expected)) << text;
        ++accepted;
    }
    EXPECT_GT(accepted, 5000);
}
#endif

}  // namespace
}  // namespace bunshin::detail
