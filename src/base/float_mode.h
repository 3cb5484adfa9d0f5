#pragma once

// A thread's floating-point mode: rounding, flush-to-zero, denormals-are-zero and traps. Engines and audio libraries
// change it, and every bit that Bunshin promises is a bit of the default one.

#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
#elif defined(_M_ARM64) && !defined(__clang__)
#include <intrin.h>
#elif !defined(__aarch64__)
#include <cfenv>
#endif

namespace bunshin::detail {

/// The register that holds the mode.
struct FloatControl {
#if defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86)
    static constexpr std::uint64_t usual = 0x1F80, flags = 0x3F, rounding = 0x6000, flushing = 0x8040;
    static std::uint64_t read() { return _mm_getcsr(); }
    static void write(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(_M_ARM64) && !defined(__clang__)
    static constexpr std::uint64_t usual = 0, flags = 0, rounding = 3 << 22, flushing = 1 << 24;
    static constexpr int fpcr = 0x5A20;  // ARM64_FPCR, without windows.h
    static std::uint64_t read() { return static_cast<std::uint64_t>(_ReadStatusReg(fpcr)); }
    static void write(std::uint64_t bits) { _WriteStatusReg(fpcr, static_cast<std::int64_t>(bits)); }
#elif defined(__aarch64__)
    static constexpr std::uint64_t usual = 0, flags = 0, rounding = 3 << 22, flushing = 1 << 24;
    static std::uint64_t read() {
        std::uint64_t bits = 0;
        __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
        return bits;
    }
    static void write(std::uint64_t bits) { __asm__ volatile("msr fpcr, %0" : : "r"(bits) : "memory"); }
#else
    // Standard C++ knows only of rounding.
    static constexpr std::uint64_t usual = FE_TONEAREST, flags = 0, rounding = ~std::uint64_t{0}, flushing = 0;
    static std::uint64_t read() { return static_cast<std::uint64_t>(std::fegetround()); }
    static void write(std::uint64_t bits) { std::fesetround(static_cast<int>(bits)); }
#endif
};

struct FloatMode {
    std::uint64_t control = FloatControl::usual;
    int rounding = 0;  ///< The C library's, which on x86 is in a register of its own.
};

/// Gives the thread the default mode for as long as it lasts. Every public call that does arithmetic starts with one.
/// Where the mode already is the default, it costs one read of a register.
class DefaultFloats {
public:
    DefaultFloats() {
        if ((FloatControl::read() & ~FloatControl::flags) != FloatControl::usual) [[unlikely]]
            enter();
    }
    DefaultFloats(const DefaultFloats&) = delete;
    ~DefaultFloats() {
        if (entered_) [[unlikely]]
            leave();
    }

private:
    void enter();
    void leave();

    bool entered_ = false;
    union {
        FloatMode host_;
    };
};

/// Within a DefaultFloats, gives the thread its own mode back for as long as it lasts: for calls into the host.
class HostFloats {
public:
    HostFloats();
    HostFloats(const HostFloats&) = delete;
    ~HostFloats();

private:
    bool left_ = false;
};

}  // namespace bunshin::detail
