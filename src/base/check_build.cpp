#include "bunshin/check_build.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "base/simd.h"
#include "base/text.h"
#include "bunshin/math.h"

namespace bunshin {
namespace {

/// Hides a value from the optimiser, which would otherwise work each probe out by the rules that it then breaks.
template <class T>
T unknown(T value) {
    const volatile T hidden = value;
    return hidden;
}

std::uint32_t bits_in(float value) { return unknown(std::bit_cast<std::uint32_t>(value)); }

bool keeps_extra_digits() {
    const float factor = unknown(1 + 0x1p-12f);  // its square is this and 2^-24, which a float has no room for
    const float square = unknown(1 + 0x1p-11f);
    return bits_in(factor * factor - square) != 0 || bits_in(dot({square, factor, 0}, {-1, factor, 0})) != 0;
}

bool reorders_sums() {
    const float large = unknown(0x1p30f), one = unknown(1.0f);
    return bits_in((large + one) - large) != 0;
}

bool multiplies_to_divide() { return bits_in(unknown(5.0f) / 3) != 0x3FD55555; }

bool ignores_special_values() {
    const float not_a_number = std::bit_cast<float>(unknown<std::uint32_t>(0x7FC00000));
    const float negative_zero = std::bit_cast<float>(unknown<std::uint32_t>(0x80000000));
    return !std::isnan(not_a_number) || bits_in(negative_zero + 0.0f) != 0;
}

std::string_view fault_of_arithmetic() {
    if (keeps_extra_digits()) {
        return "does not round a product before it adds (-ffp-contract=off is missing, or /fp:contract or x87 is on)";
    }
    if (reorders_sums()) return "reorders sums (-ffast-math, -Ofast, /fp:fast)";
    if (multiplies_to_divide()) return "divides by a reciprocal (-ffast-math, -freciprocal-math, /fp:fast)";
    if (ignores_special_values()) return "ignores NaN or the sign of zero (-ffinite-math-only, -fno-signed-zeros)";
    return {};
}

}  // namespace

Status check_build() {
    if (const std::string_view fault = fault_of_arithmetic(); !fault.empty()) {
        return Error{ErrorCode::unsupported,
                     detail::concat("this build of Bunshin gives other bits than the rest: its compiler ", fault)};
    }
    if (best_simd() != Simd::scalar) return {};
    const Simd of_cpu = detail::simd_of_cpu();
    if (of_cpu == Simd::scalar) {
        return Status(std::vector<std::string>{
            "the kernels run as scalar code: they need a 64-bit CPU with AVX2 or NEON, or -msimd128"});
    }
    return Status(std::vector<std::string>{
        detail::concat("the kernels run as scalar code: this CPU has ", simd_name(of_cpu),
                       ", but Highway makes no code for it with this compiler and its flags")});
}

}  // namespace bunshin
