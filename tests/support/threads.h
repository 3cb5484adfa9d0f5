#pragma once

#include <cstdint>

#include "bunshin/executor.h"

namespace bunshin::test {

/// Starts a thread for each task. Unlike oneTBB it needs no library, and ThreadSanitizer sees all that it does.
Executor plain_threads(std::uint32_t workers);

}  // namespace bunshin::test
