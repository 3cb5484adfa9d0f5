#pragma once

// A world that has something of everything, and each call that changes one.

#include <functional>
#include <vector>

#include "support/figure.h"

namespace bunshin::test {

/// A call that succeeds on a `busy_world`, also after any of those before it. Its own code allocates nothing and does
/// no arithmetic.
struct NamedCall {
    const char* name;
    std::function<Status(World&)> run;
};

const SnapshotAssets& busy_assets();
/// Spawns its clones into an empty world, and takes a few steps.
void make_busy(World& world);
const std::vector<NamedCall>& every_call();

/// Of the simulation, the events and all that the clones show. It allocates nothing.
std::uint64_t digest_of(const World& world);

}  // namespace bunshin::test
