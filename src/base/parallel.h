#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/float_mode.h"
#include "bunshin/executor.h"

namespace bunshin::detail {

inline std::uint32_t worker_count(const Executor& executor) {
    return executor.run != nullptr ? std::max(executor.workers, 1u) : 1;
}

/// Calls `body(worker, begin, end)` for each block of `block_size` items below `count`. The blocks are the same for any
/// number of threads; `worker`, below `worker_count`, picks scratch memory that no other running call has.
template <class Body>
void parallel_blocks(const Executor& executor, std::size_t count, std::size_t block_size, const Body& body) {
    const std::size_t blocks = (count + block_size - 1) / block_size;
    if (worker_count(executor) == 1 || blocks <= 1) {
        for (std::size_t begin = 0; begin < count; begin += block_size) {
            body(0u, begin, std::min(count, begin + block_size));
        }
        return;
    }
    std::atomic<std::size_t> next = 0;
    auto work = [&](std::uint32_t worker) {
        const DefaultFloats default_floats;
        for (std::size_t begin = 0; (begin = next.fetch_add(block_size, std::memory_order_relaxed)) < count;) {
            body(worker, begin, std::min(count, begin + block_size));
        }
    };
    const HostFloats host_floats;  // the executor may start threads, which inherit the mode, or run other jobs
    executor.run(
        executor.user, static_cast<std::uint32_t>(std::min<std::size_t>(blocks, executor.workers)),
        [](void* data, std::uint32_t index) { (*static_cast<decltype(work)*>(data))(index); }, &work);
}

}  // namespace bunshin::detail
