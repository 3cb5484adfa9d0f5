#pragma once

// What differs between compilers. No other file of the libraries names one, or uses its extensions.

#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)  // CMake puts this header first in every file
#define BUNSHIN_INLINE __forceinline
#define BUNSHIN_INLINE_LAMBDA
#define BUNSHIN_NOINLINE __declspec(noinline)
#define BUNSHIN_UNROLL
#else
/// In place of `inline`, on a function that must be inlined.
#define BUNSHIN_INLINE [[gnu::always_inline]] inline
/// The same, after the parameters of a lambda.
#define BUNSHIN_INLINE_LAMBDA __attribute__((always_inline))
/// On a function that must stay out of its caller's loop.
#define BUNSHIN_NOINLINE [[gnu::noinline]]
/// Before a short loop over vectors, which stay in registers only if it is unrolled.
#define BUNSHIN_UNROLL _Pragma("GCC unroll 16")
#endif

/// As a default argument: the name of the function that makes the call.
#define BUNSHIN_CALLER __builtin_FUNCTION()

// The standard library throws on behalf of code that is built without exceptions. It needs <vector>.
#ifdef _MSC_VER
#define BUNSHIN_THROW_BAD_ALLOC() std::_Xbad_alloc()
#else
#define BUNSHIN_THROW_BAD_ALLOC() std::__throw_bad_alloc()
#endif

// With BUNSHIN_CPU_TEST, the compiler can ask an x86 CPU for a feature, such as "avx2", with no library to link.
#if defined(__x86_64__) && !defined(_MSC_VER)
#define BUNSHIN_CPU_TEST 1
#define BUNSHIN_CPU_HAS(feature) (__builtin_cpu_init(), __builtin_cpu_supports(feature) != 0)
#else
#define BUNSHIN_CPU_TEST 0
#endif

#if defined(__GNUC__) || defined(__clang__)
#define BUNSHIN_PREFETCH_FAR(address) __builtin_prefetch(address, 0, 2)
#else
#define BUNSHIN_PREFETCH_FAR(address) hwy::Prefetch(address)
#endif
