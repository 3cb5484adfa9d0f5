#include "support/expect.h"

#include <cmath>
#include <span>

namespace bunshin::test {
namespace {

testing::AssertionResult all_near(std::span<const float> got, std::span<const float> want, float tolerance) {
    for (std::size_t i = 0; i < got.size(); ++i) {
        if (std::abs(got[i] - want[i]) <= tolerance) continue;
        testing::AssertionResult failure = testing::AssertionFailure() << "got";
        for (const float value : got) failure << ' ' << value;
        failure << ", wanted";
        for (const float value : want) failure << ' ' << value;
        return failure << ", within " << tolerance;
    }
    return testing::AssertionSuccess();
}

}  // namespace

testing::AssertionResult near(Vec3 got, Vec3 want, float tolerance) {
    return all_near({{got.x, got.y, got.z}}, {{want.x, want.y, want.z}}, tolerance);
}

testing::AssertionResult near(const Mat3x4& got, const Mat3x4& want, float tolerance) {
    for (int row = 0; row < 3; ++row) {
        testing::AssertionResult result = all_near(got.m[row], want.m[row], tolerance);
        if (!result) return result << ", in row " << row;
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult near(Quat got, Quat want, float tolerance) {
    const float sign = (conjugate(got) * want).w < 0 ? -1.0f : 1.0f;
    return all_near({{sign * got.x, sign * got.y, sign * got.z, sign * got.w}}, {{want.x, want.y, want.z, want.w}},
                    tolerance);
}

testing::AssertionResult has(std::string_view text, std::string_view part) {
    if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
}

testing::AssertionResult succeeds(const Status& status) {
    return status ? testing::AssertionSuccess() : testing::AssertionFailure() << status.error().message;
}

testing::AssertionResult fails_with(const Status& status, std::string_view part_of_message) {
    if (status) return testing::AssertionFailure() << "it succeeded";
    if (status.error().message.find(part_of_message) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message is: " << status.error().message;
}

}  // namespace bunshin::test
