#pragma once

#include <cstdint>
#include <string_view>

#include "bunshin/result.h"

namespace bunshin {

/// The hook through which Bunshin uses your threads: one blocking parallel-for.
/// Left empty, everything runs on the calling thread. Results never depend on it.
struct Executor {
    using Task = void (*)(void* data, std::uint32_t index);

    /// Calls `task(data, index)` once for each index below `count`, in any order and on any threads, and returns when
    /// all are done. `count` never exceeds `workers`, and no task waits for another.
    void (*run)(void* user, std::uint32_t count, Task task, void* data) = nullptr;
    void* user = nullptr;
    std::uint32_t workers = 1;
};

/// An instruction set for the kernels, from narrow to wide, except that `wasm` is as wide as `neon`. Options take one
/// as a cap.
enum class Simd : std::uint8_t { scalar, neon, avx2, avx512, wasm };

/// The widest instruction set that both this CPU and this build have, up to `cap`.
Simd best_simd(Simd cap = Simd::avx512);
std::string_view simd_name(Simd simd);
/// The reverse of `simd_name`.
Result<Simd> find_simd(std::string_view name);

}  // namespace bunshin
