#include "support/threads.h"

#include <thread>
#include <vector>

namespace bunshin::test {

Executor plain_threads(std::uint32_t workers) {
    const auto run = [](void* /*user*/, std::uint32_t count, Executor::Task task, void* data) {
#ifdef __EMSCRIPTEN__
        while (count > 0) task(data, --count);  // it is built without threads
#else
        std::vector<std::thread> threads;  // Apple's library was late with jthread
        threads.reserve(count);
        for (std::uint32_t index = 0; index < count; ++index) threads.emplace_back(task, data, index);
        for (std::thread& thread : threads) thread.join();
#endif
    };
    return {.run = run, .workers = workers};
}

}  // namespace bunshin::test
