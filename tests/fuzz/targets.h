#pragma once

// Everything that reads bytes from outside, for the fuzzer and for the tests that damage its seeds.

#include <span>
#include <string_view>

namespace bunshin::test {

struct FuzzTarget {
    std::string_view name;  ///< Also that of its folders in `seeds` and `cases`.
    /// Reads the bytes, uses what they give, and says whether they were accepted. Throws std::logic_error if the
    /// library breaks a promise.
    bool (*run)(std::string_view bytes);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace bunshin::test
