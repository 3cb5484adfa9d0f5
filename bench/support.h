#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <sstream>
#include <string>
#include <vector>

#include "cli/model_arguments.h"

namespace bunshin::bench {

/// The model that BUNSHIN_BENCH_MODEL names, or the ninja. Further paths in it, after colons, are its clip files.
inline ModelPtr bench_model() {
    const char* named = std::getenv("BUNSHIN_BENCH_MODEL");
    std::istringstream paths(named != nullptr ? named : "assets/ninja.glb");
    cli::ModelArguments arguments;
    for (std::string path; std::getline(paths, path, ':');) {
        (arguments.file.empty() ? arguments.file : arguments.options.clip_files.emplace_back()) = path;
    }
    return cli::load_model(arguments);
}

/// Adds a column with the time for each of the `count` items of an iteration.
inline void report_each(benchmark::State& state, const std::string& item, std::size_t count) {
    state.counters["per_" + item] = benchmark::Counter(
        static_cast<double>(count), benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}

inline double thread_nanoseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace bunshin::bench
