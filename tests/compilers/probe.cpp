// Prints what check_build says, and the kernels that a world would use. scripts/test-compilers builds it as one file
// with the little of the runtime that it needs, under each set of flags.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "../../src/base/check_build.cpp"
#include "../../src/base/math.cpp"
#include "../../src/base/simd.cpp"
#include "../../src/base/text.cpp"
#include "../../src/base/trig.cpp"
// NOLINTEND(bugprone-suspicious-include)

#include <cstdio>

int main() {
    const bunshin::Status status = bunshin::check_build();
    if (!status) return std::puts(status.error().message.c_str()) < 0;
    for (const std::string& warning : status.warnings()) std::puts(warning.c_str());
    std::printf("sound, on %s\n", std::string(bunshin::simd_name(bunshin::best_simd())).c_str());
}
