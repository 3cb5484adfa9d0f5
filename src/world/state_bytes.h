#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bunshin/snapshot.h"
#include "world/legend.h"
#include "world/state.h"

namespace bunshin::detail {

/// Whether a Legend for each group follows the state, which takes version 2.
enum class Names : std::uint8_t { left_out, included };

std::vector<std::byte> write_state(const State& state, Names names = Names::left_out);

/// A group whose controller is not at hand.
struct Orphan {
    std::uint32_t group = 0;
    std::string model;
    std::optional<Legend> legend;
};

/// Finds controllers and textures by their hashes, among `assets` and what `present` uses. With `orphans`, a controller
/// may be missing and a texture may have changed, and the state is still to be validated.
Result<State> read_state(std::span<const std::byte> bytes, const SnapshotAssets& assets, const State& present,
                         std::vector<Orphan>* orphans = nullptr);

}  // namespace bunshin::detail
