#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "bunshin/snapshot.h"
#include "world/state.h"

namespace bunshin::detail {

std::vector<std::byte> write_state(const State& state);

/// Finds controllers and textures by their hashes, among `assets` and what `present` uses.
Result<State> read_state(std::span<const std::byte> bytes, const SnapshotAssets& assets, const State& present);

}  // namespace bunshin::detail
