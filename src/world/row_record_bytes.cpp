#include "world/row_record_bytes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/hash.h"
#include "control/checks.h"

namespace bunshin::detail {
namespace {

std::span<const float> values_of(const Group& group, const RagdollState& record) {
    const ControllerData& rules = group.controller->data();
    return {group.ragdolls.floats_of(record, rules.ragdoll_floats), 4 * rules.ragdolls[record.ragdoll].values()};
}

/// Calls `visit` with the floats, a few at a time.
template <class Visit>
void for_each_offset(const Group& group, const InertiaState& record, const Visit& visit) {
    const InertiaLayout& layout = group.controller->data().inertia;
    const float* offsets = group.inertias.floats_of(record, layout.size());
    std::array<float, 256> some;
    for (std::size_t first = 0; first < layout.order.size(); first += some.size()) {
        const std::size_t count = std::min(some.size(), layout.order.size() - first);
        for (std::size_t i = 0; i < count; ++i) some[i] = offsets[layout.order[first + i]];
        visit(std::span<const float>(some.data(), count));
    }
}

std::uint64_t hash_inertia(const Group& group, std::uint32_t row, std::uint64_t hash) {
    const InertiaState* record = group.inertias.find(row);
    if (record == nullptr) return hash;
    hash = hash_values(std::array{record->elapsed, record->advance, record->duration}, hash + 1);
    for_each_offset(group, *record, [&](std::span<const float> some) { hash = hash_values(some, hash); });
    return hash;
}

std::uint64_t hash_ragdoll(const Group& group, std::uint32_t row, std::uint64_t hash) {
    const RagdollState* record = group.ragdolls.find(row);
    if (record == nullptr) return hash;
    return hash_values(values_of(group, *record), hash_values(std::array{record->weight}, hash + 2 + record->ragdoll));
}

bool at_most(std::span<const float> values, float most) {
    return std::ranges::all_of(values, [most](float value) { return std::abs(value) <= most; });
}

}  // namespace

std::uint64_t hash_row_records(const Group& group, std::uint64_t hash) {
    if (group.inertias.empty() && group.ragdolls.empty()) return hash;
    for (std::uint32_t row = 0; row < group.size(); ++row)
        hash = hash_ragdoll(group, row, hash_inertia(group, row, hash + 1));
    return hash;
}

std::string_view row_records_difference(const CloneView& a, const CloneView& b) {
    if (hash_inertia(*a.group, a.row, 0) != hash_inertia(*b.group, b.row, 0)) return "inertial transition";
    return hash_ragdoll(*a.group, a.row, 0) != hash_ragdoll(*b.group, b.row, 0) ? "ragdoll" : "";
}

void write_row_records(ByteWriter& writer, const Group& group) {
    StoredRecords stored;
    const auto append = [&](std::span<const float> some) {
        stored.floats.insert(stored.floats.end(), some.begin(), some.end());
    };
    for (std::uint32_t row = 0; row < group.size(); ++row) {
        if (const InertiaState* record = group.inertias.find(row)) {
            stored.inertias.push_back(*record);
            for_each_offset(group, *record, append);
        }
    }
    for (std::uint32_t row = 0; row < group.size(); ++row) {
        if (const RagdollState* record = group.ragdolls.find(row)) {
            stored.ragdolls.push_back(*record);
            append(values_of(group, *record));
        }
    }
    writer.write(stored.inertias);
    writer.write(stored.ragdolls);
    writer.write(stored.floats);
}

StoredRecords read_row_records(ByteReader& reader) {
    StoredRecords stored;
    reader.read(stored.inertias);
    reader.read(stored.ragdolls);
    reader.read(stored.floats);
    return stored;
}

bool adopt_row_records(const StoredRecords& stored, Group& group) {
    const ControllerData& rules = group.controller->data();
    std::span<const float> left = stored.floats;
    const auto take = [&](std::size_t count) { return std::exchange(left, left.subspan(count)).first(count); };
    for (const InertiaState& record : stored.inertias) {
        const InertiaLayout& layout = rules.inertia;
        if (record.row >= group.size() || group.inertias.find(record.row) != nullptr ||
            left.size() < layout.order.size() ||
            !(record.advance >= 0 && record.advance <= record.elapsed && record.elapsed <= 2 * largest) ||
            !(record.duration >= 0 && record.duration <= largest)) {
            return false;
        }
        const std::span<const float> given = take(layout.order.size());
        float* offsets =
            group.inertias.floats_of(group.inertias.find_or_add(record.row, layout.size()) = record, layout.size());
        for (std::size_t i = 0; i < given.size(); ++i) offsets[layout.order[i]] = given[i];
        for (std::size_t lane = 0; lane < std::size_t{layout.turns} + layout.slides; ++lane) {
            const float end = offsets[lane < layout.turns ? layout.turn(lane) : layout.slide(lane - layout.turns)];
            if (!(end >= 0 && end <= record.duration)) return false;
        }
        if (!at_most(given, most_offset)) return false;
    }
    for (const RagdollState& record : stored.ragdolls) {
        if (record.row >= group.size() || group.ragdolls.find(record.row) != nullptr ||
            record.ragdoll >= rules.ragdolls.size() || !(record.weight >= 0 && record.weight <= 1) ||
            left.size() < 4 * rules.ragdolls[record.ragdoll].values()) {
            return false;
        }
        const std::span<const float> given = take(4 * rules.ragdolls[record.ragdoll].values());
        if (!at_most(given, largest)) return false;
        const RagdollState& own = group.ragdolls.find_or_add(record.row, rules.ragdoll_floats) = record;
        std::ranges::copy(given, group.ragdolls.floats_of(own, rules.ragdoll_floats));
    }
    return left.empty();
}

}  // namespace bunshin::detail
