#include "base/dispatch.h"

#if HWY_ARCH_X86_64 && !BUNSHIN_CPU_TEST
#include <hwy/targets.h>
#endif

#include <array>

#include "base/simd.h"
#include "base/text.h"

#if (HWY_ARCH_X86 || HWY_ARCH_ARM_A64) && (HWY_TARGETS & (HWY_AVX2 | BUNSHIN_HWY_NEON)) == 0
#pragma message("Highway makes neither AVX2 nor NEON code with this compiler and its flags, so Bunshin will be slow")
#endif

namespace bunshin {
namespace {

constexpr std::array<std::string_view, 5> simd_names = {"scalar", "neon", "avx2", "avx512", "wasm"};

std::int64_t targets_of_cpu() {
#if BUNSHIN_CPU_TEST
    if (!(BUNSHIN_CPU_HAS("avx2") && BUNSHIN_CPU_HAS("fma") && BUNSHIN_CPU_HAS("bmi2"))) return 0;
    const bool avx512 = BUNSHIN_CPU_HAS("avx512f") && BUNSHIN_CPU_HAS("avx512vl") && BUNSHIN_CPU_HAS("avx512dq") &&
                        BUNSHIN_CPU_HAS("avx512bw");
    return HWY_AVX2 | (avx512 ? HWY_AVX3 : 0);
#elif HWY_ARCH_X86_64
    return hwy::SupportedTargets();
#elif HWY_ARCH_ARM_A64
    return BUNSHIN_HWY_NEON;
#else
    return HWY_BASELINE_WASM;  // 0 unless the whole module needs SIMD
#endif
}

Simd widest_of(std::int64_t targets, Simd cap) {
    // Asking the CPU takes microseconds under a hypervisor, and its answer never changes.
    static const std::int64_t of_cpu = targets_of_cpu();
    const std::int64_t usable = targets & of_cpu;
    if (cap == Simd::wasm) cap = Simd::neon;
    if (cap >= Simd::neon && (usable & HWY_WASM) != 0) return Simd::wasm;
    if (cap >= Simd::avx512 && (usable & HWY_AVX3) != 0) return Simd::avx512;
    if (cap >= Simd::avx2 && (usable & HWY_AVX2) != 0) return Simd::avx2;
    if (cap >= Simd::neon && (usable & BUNSHIN_HWY_NEON) != 0) return Simd::neon;
    return Simd::scalar;
}

}  // namespace

Simd detail::simd_of_cpu() { return widest_of(~std::int64_t{0}, Simd::avx512); }

Simd best_simd(Simd cap) { return widest_of(HWY_TARGETS, cap); }

std::string_view simd_name(Simd simd) { return simd_names[static_cast<std::size_t>(simd)]; }

Result<Simd> find_simd(std::string_view name) {
    for (std::size_t i = 0; i < simd_names.size(); ++i) {
        if (simd_names[i] == name) return static_cast<Simd>(i);
    }
    return detail::unknown_name("instruction set", name, "Bunshin", simd_names);
}

}  // namespace bunshin
