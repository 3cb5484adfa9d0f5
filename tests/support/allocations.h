#pragma once

#include <cstddef>

namespace bunshin::test {

struct Allocations {
    std::size_t count = 0, bytes = 0;
};

/// All that `operator new` has handed out in this program so far, on any thread.
Allocations allocations();

}  // namespace bunshin::test
