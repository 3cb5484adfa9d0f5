#pragma once

#include <cstddef>

namespace bunshin::test {

struct Allocations {
    std::size_t count = 0, bytes = 0;
    std::size_t live = 0;     ///< Those that have not been freed.
    std::size_t largest = 0;  ///< Since the last call.
};

/// All that `operator new` has handed out in this program so far, on any thread.
Allocations allocations();

}  // namespace bunshin::test
