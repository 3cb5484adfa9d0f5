#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <optional>

#include "bunshin/tbb.h"

namespace bunshin {

struct TbbThreads::Arena {
    std::uint32_t count = 1;
    std::optional<tbb::global_control> beyond_the_cores;
    tbb::task_arena arena;
};

TbbThreads::TbbThreads(std::uint32_t count) : arena_(std::make_unique<Arena>()) {
    const auto cores = static_cast<std::uint32_t>(tbb::info::default_concurrency());
    arena_->count = count == 0 ? cores : count;
    if (count > cores) arena_->beyond_the_cores.emplace(tbb::global_control::max_allowed_parallelism, count);
    arena_->arena.initialize(static_cast<int>(arena_->count));
}

TbbThreads::~TbbThreads() = default;

Executor TbbThreads::executor() const {
    const auto run = [](void* user, std::uint32_t count, Executor::Task task, void* data) {
        if (count == 0) return;
        static_cast<Arena*>(user)->arena.execute([=] {
            tbb::task_group group;
            for (std::uint32_t index = 1; index < count; ++index) group.run([=] { task(data, index); });
            group.run_and_wait([=] { task(data, 0); });
        });
    };
    return {run, arena_.get(), arena_->count};
}

}  // namespace bunshin
