#pragma once

// A group's inertias and ragdolls as hashes and bytes see them: by row, and in an order that no layout in memory
// changes.

#include <string_view>

#include "base/byte_stream.h"
#include "world/clone_view.h"

namespace bunshin::detail {

/// With no records it gives `hash` back.
std::uint64_t hash_row_records(const Group& group, std::uint64_t hash);

/// What differs between two clones of one controller, or nothing.
std::string_view row_records_difference(const CloneView& a, const CloneView& b);

struct StoredRecords {
    std::vector<InertiaState> inertias;
    std::vector<RagdollState> ragdolls;
    std::vector<float> floats;
};

void write_row_records(ByteWriter& writer, const Group& group);
StoredRecords read_row_records(ByteReader& reader);
/// Into a group that has its controller, and none yet. False if no world can have them.
bool adopt_row_records(const StoredRecords& stored, Group& group);

}  // namespace bunshin::detail
