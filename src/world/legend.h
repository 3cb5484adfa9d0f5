#pragma once

// What the indices in a group's records stand for. With it, clones can move to another controller although their own
// is no longer at hand.

#include <array>
#include <string>
#include <vector>

#include "base/byte_stream.h"
#include "control/controller_data.h"

namespace bunshin::detail {

/// What the other fields hold depends on the list.
struct LegendEntry {
    std::string name;
    double number = 0;
    std::uint64_t kind = 0;
    std::uint32_t link = no_index;
};

using LegendList = std::vector<LegendEntry>;

/// One that was read from bytes may hold anything.
struct Legend {
    enum List : std::uint8_t {
        motions,     ///< With their length, and a kind of 1 for a blend space.
        parameters,  ///< With a new clone's value, and a ParameterKind.
        layers,      ///< With a new clone's weight, and a link to the first of their machine times.
        goals,       ///< The simulated ones, with a GoalKind, and a link to their value.
        warps,       ///< With a link to their target.
        joints,
        materials,
        meshes,
        morphs,
        lists
    };
    enum ParameterKind : std::uint8_t { number, trigger, waiting_trigger };

    std::array<LegendList, lists> of;
    /// For each layer: with their depth, a hash of what they play for a kind, and a link to their parent.
    std::vector<LegendList> states;
    std::uint64_t model = 0;  ///< Its fingerprint.
};

Legend legend_of(const ControllerData& rules);

/// For each of `from`, the index of its namesake in `to`, or `no_index`.
std::vector<std::uint32_t> match_names(const LegendList& from, const LegendList& to);
/// Twice the parameters, layers, states and motions that both have, less those that only one has.
std::ptrdiff_t likeness(const Legend& a, const Legend& b);

void write_name(ByteWriter& writer, std::string_view name);
std::string read_name(ByteReader& reader);
void write_legend(ByteWriter& writer, const Legend& legend);
Legend read_legend(ByteReader& reader);

}  // namespace bunshin::detail
