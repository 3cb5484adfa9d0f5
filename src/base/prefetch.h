#pragma once

#include <hwy/cache_control.h>

#include <cstddef>

#include "base/aligned.h"
#include "base/compiler.h"

namespace bunshin::detail {

/// Asks for the values' cache lines. It must be inlined: GCC drops the call to a function that only prefetches.
template <class T>
BUNSHIN_INLINE void prefetch(const T* values, std::size_t count) {
    const auto* bytes = reinterpret_cast<const char*>(values);
    for (std::size_t at = 0; at < count * sizeof(T); at += cache_line) hwy::Prefetch(bytes + at);
}

/// The same for what is needed only after the next few microseconds' work, and so should stay out of the nearest cache.
template <class T>
BUNSHIN_INLINE void prefetch_later(const T* values, std::size_t count) {
    const auto* bytes = reinterpret_cast<const char*>(values);
    for (std::size_t at = 0; at < count * sizeof(T); at += cache_line) BUNSHIN_PREFETCH_FAR(bytes + at);
}

}  // namespace bunshin::detail
