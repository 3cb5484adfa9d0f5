#pragma once

#include <cstddef>
#include <functional>

namespace bunshin::test {

struct Allocations {
    std::size_t count = 0, bytes = 0;
    std::size_t live = 0;     ///< Those that have not been freed.
    std::size_t largest = 0;  ///< Since the last call.
};

/// All that `operator new` has handed out in this program so far, on any thread.
Allocations allocations();

/// Runs the call, in which `operator new` fails once, after that many allocations on this thread. Whether it came to
/// that.
bool runs_out_of_memory(std::size_t after, const std::function<void()>& call);

}  // namespace bunshin::test
