#pragma once

#include "bunshin/result.h"

namespace bunshin {

/// Tests how Bunshin was compiled, with a few dozen operations; call it once as the game starts. It fails, and names
/// the compiler option to look for, if the arithmetic differs from that of other builds: snapshots, replays and peers
/// would then part ways. It warns if the kernels fall back on scalar code, which is several times slower.
Status check_build();

}  // namespace bunshin
