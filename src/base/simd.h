#pragma once

#include "bunshin/executor.h"

namespace bunshin::detail {

/// The widest instruction set that this CPU has, whether or not the build has kernels for it.
Simd simd_of_cpu();

}  // namespace bunshin::detail
