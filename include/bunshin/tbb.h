#pragma once

#include <cstdint>
#include <memory>

#include "bunshin/executor.h"

namespace bunshin {

/// Threads from oneTBB, in the target `bunshin::tbb`. It must outlive everything that was given its executor.
class TbbThreads {
public:
    /// `count` includes the calling thread; 0 takes one for each core.
    explicit TbbThreads(std::uint32_t count = 0);
    ~TbbThreads();

    Executor executor() const;

private:
    struct Arena;
    std::unique_ptr<Arena> arena_;
};

}  // namespace bunshin
