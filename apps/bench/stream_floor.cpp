#include "bench/stream_floor.h"

#include <array>

// Only Highway's headers are used: its assertions and its own dispatch would need its library.
#define HWY_IS_DEBUG_BUILD 0
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_BASELINE_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/stream_floor.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bunshin::bench::HWY_NAMESPACE {

void stream_ones(float* aligned, std::size_t count) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::CappedTag<float, 16> tag;
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) hn::Stream(hn::Set(tag, 1.0f), tag, aligned + i);
    hwy::FlushStream();
}

}  // namespace bunshin::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bunshin::bench {

void stream_palettes(World& world) {
    using Stream = void (*)(float*, std::size_t);
    const std::array<Stream, 4> builds{nullptr, nullptr, HWY_CHOOSE_AVX2(stream_ones), HWY_CHOOSE_AVX3(stream_ones)};
    const Stream best = builds[static_cast<std::size_t>(best_simd())];
    const Stream stream = best != nullptr ? best : &HWY_STATIC_DISPATCH(stream_ones);
    for (const Crowd& crowd : world.crowds()) {
        const std::span<const Mat3x4> palettes = crowd.palettes();
        stream(const_cast<float*>(palettes.data()->m[0]), palettes.size_bytes() / sizeof(float));
    }
}

}  // namespace bunshin::bench
#endif
