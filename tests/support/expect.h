#pragma once

#include <gtest/gtest.h>

#include <stdexcept>
#include <string_view>

#include "bunshin/math.h"
#include "bunshin/result.h"

namespace bunshin::test {

/// For EXPECT_TRUE, with a message that shows both sides or the error.
testing::AssertionResult near(Vec3 got, Vec3 want, float tolerance);
testing::AssertionResult near(const Mat3x4& got, const Mat3x4& want, float tolerance);
/// A quaternion and its negative count as the same.
testing::AssertionResult near(Quat got, Quat want, float tolerance);
testing::AssertionResult has(std::string_view text, std::string_view part);
testing::AssertionResult succeeds(const Status& status);
testing::AssertionResult fails_with(const Status& status, std::string_view part_of_message);

/// The value, or an exception that ends the test with the error's message.
template <class T>
T value_of(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *std::move(result);
}

}  // namespace bunshin::test
