#pragma once

// Run-time choice among the builds of a Highway kernel. Include this before any Highway header.
// Highway's own dispatch keeps its choice in a global; here each call names its instruction set. CPUs with neither
// AVX2 nor NEON run a kernel's plain twin, so kernels are compiled under `#if BUNSHIN_SIMD_TARGET`.

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_IS_DEBUG_BUILD 0  // its assertions would need its library

#include "base/compiler.h"
#include "bunshin/executor.h"

#define BUNSHIN_SIMD_TARGET (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON)

/// The build of `function` for `simd`, which must come from `best_simd`, or `plain` for Simd::scalar.
#define BUNSHIN_DISPATCH(simd, function, plain)                                                    \
    ::bunshin::detail::choose_build<decltype(&(plain))>(simd, &(plain), HWY_CHOOSE_NEON(function), \
                                                        HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function))

namespace bunshin::detail {

template <class Function>
Function choose_build(Simd simd, Function plain, Function neon, Function avx2, Function avx512) {
    const Function builds[] = {plain, neon, avx2, avx512};
    const Function chosen = builds[static_cast<int>(simd)];
    return chosen != nullptr ? chosen : plain;
}

}  // namespace bunshin::detail
