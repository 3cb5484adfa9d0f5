// libFuzzer's entry, for the target that BUNSHIN_FUZZ_TARGET names. Run it with scripts/fuzz.

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/targets.h"

namespace {

const bunshin::test::FuzzTarget& chosen_target() {
    const char* name = std::getenv("BUNSHIN_FUZZ_TARGET");
    for (const bunshin::test::FuzzTarget& target : bunshin::test::fuzz_targets()) {
        if (name != nullptr && target.name == name) return target;
    }
    std::fputs("BUNSHIN_FUZZ_TARGET must name a folder of tests/fuzz/seeds\n", stderr);
    std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const bunshin::test::FuzzTarget& target = chosen_target();
    target.run({reinterpret_cast<const char*>(data), size});
    return 0;
}
