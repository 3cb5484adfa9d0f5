#pragma once

// Run-time choice among the builds of a Highway kernel. Include this before any Highway header.
// Highway's own dispatch keeps its choice in a global; here each call names its instruction set. CPUs with none
// of ours run a kernel's plain twin, so kernels are compiled under `#if BUNSHIN_SIMD_TARGET`.

// Every target but ours is disabled, so that no -march or -mcpu, and no later Highway, can put another in their place.
// None of ours is dropped for being below the compiler's baseline either, since an option may cap the kernels there.
#define BUNSHIN_HWY_NEON (HWY_NEON_WITHOUT_AES != 0 ? HWY_NEON_WITHOUT_AES : HWY_NEON)
#define BUNSHIN_HWY_TARGETS (HWY_AVX3 | HWY_AVX2 | BUNSHIN_HWY_NEON | HWY_WASM)
// Highway's scalar target stays only as the baseline, which is compiled last. In an earlier pass it would skip the
// -inl.h headers, and put their guards out of step.
#define BUNSHIN_HWY_SCALAR ((HWY_BASELINE_TARGETS & BUNSHIN_HWY_TARGETS) != 0 ? 0 : HWY_EMU128 | HWY_SCALAR)
#define HWY_DISABLED_TARGETS (~(BUNSHIN_HWY_TARGETS | BUNSHIN_HWY_SCALAR))
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_IS_DEBUG_BUILD 0  // its assertions would need its library

#include <hwy/detect_targets.h>

#include "base/compiler.h"
#include "bunshin/executor.h"

#ifdef HWY_NEON_WITHOUT_AES
#define BUNSHIN_CHOOSE_NEON(function) HWY_CHOOSE_NEON_WITHOUT_AES(function)
#else
#define HWY_NEON_WITHOUT_AES 0  // Highway 1.0.3 has one kind of NEON
#define BUNSHIN_CHOOSE_NEON(function) HWY_CHOOSE_NEON(function)
#endif

#define BUNSHIN_SIMD_TARGET \
    (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == BUNSHIN_HWY_NEON || HWY_TARGET == HWY_WASM)

/// For `choose_build`.
#define BUNSHIN_BUILDS(function) \
    BUNSHIN_CHOOSE_NEON(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function), HWY_CHOOSE_WASM(function)

/// The build of `function` for `simd`, which must come from `best_simd`, or `plain` for Simd::scalar.
#define BUNSHIN_DISPATCH(simd, function, plain) \
    ::bunshin::detail::choose_build<decltype(&(plain))>(simd, &(plain), BUNSHIN_BUILDS(function))

namespace bunshin::detail {

template <class Function>
Function choose_build(Simd simd, Function plain, Function neon, Function avx2, Function avx512, Function wasm) {
    const Function builds[] = {plain, neon, avx2, avx512, wasm};
    const Function chosen = builds[static_cast<int>(simd)];
    return chosen != nullptr ? chosen : plain;
}

}  // namespace bunshin::detail
