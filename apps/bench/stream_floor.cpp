#include "bench/stream_floor.h"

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

HWY_EXPORT(stream_ones);

void stream_palettes(World& world) {
    for (const Crowd& crowd : world.crowds()) {
        const std::span<const Mat3x4> palettes = crowd.palettes();
        HWY_DYNAMIC_DISPATCH(stream_ones)
        (const_cast<float*>(palettes.data()->m[0]), palettes.size_bytes() / sizeof(float));
    }
}

}  // namespace bunshin::bench
#endif
