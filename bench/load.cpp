// Importing and baking the project's character, beside loading the same model from a .bunshin file.

#include <benchmark/benchmark.h>

#include "bunshin/library.h"
#include "bunshin/model_file.h"

namespace {

constexpr const char* character = "assets/ninja.glb";

void import_and_bake(benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        const auto model = bunshin::Library().load(character);
        if (!model) return state.SkipWithError(model.error().message.c_str());
    }
}
BENCHMARK(import_and_bake)->Unit(benchmark::kMillisecond);

void read_baked(benchmark::State& state) {
    const auto source = bunshin::Library().load(character);
    if (!source) return state.SkipWithError(source.error().message.c_str());
    const auto file = bunshin::write_model(**source);
    if (!file) return state.SkipWithError(file.error().message.c_str());
    for ([[maybe_unused]] auto iteration : state) {
        const auto model = bunshin::read_model(*file);
        if (!model) return state.SkipWithError(model.error().message.c_str());
    }
}
BENCHMARK(read_baked)->Unit(benchmark::kMillisecond);

/// To set beside `import_and_bake`: all the same clips, on a character that has none.
void retarget(benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        const auto model = bunshin::Library().load("assets/ogre.glb", {.retarget = {.files = {character}}});
        if (!model) return state.SkipWithError(model.error().message.c_str());
    }
}
BENCHMARK(retarget)->Unit(benchmark::kMillisecond);

}  // namespace
