#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/heap.h"

namespace bunshin::detail {

/// Large records that only some rows of a group have: a `Record`, whose `row` says whose it is, and a fixed number of
/// floats. They lie side by side in no order, so a snapshot copies only those that exist.
template <class Record>
struct RowRecords {
    OwnedVector<std::uint32_t> links;  ///< By row, as far as any has had one: the index plus 1, or 0.
    OwnedVector<Record> records;
    OwnedVector<float> floats;

    bool empty() const { return records.empty(); }
    const Record* find(std::size_t row) const {
        return row < links.size() && links[row] != 0 ? &records[links[row] - 1] : nullptr;
    }
    Record* find(std::size_t row) { return const_cast<Record*>(std::as_const(*this).find(row)); }

    const float* floats_of(const Record& record, std::size_t width) const {
        return floats.data() + (&record - records.data()) * width;
    }
    float* floats_of(const Record& record, std::size_t width) {
        return floats.data() + (&record - records.data()) * width;
    }

    /// Those of a later row if it has any, and else the record's own.
    const float* floats_after(const Record& record, std::size_t rows, std::size_t width) const {
        const Record* later = find(record.row + rows);
        return floats_of(later != nullptr ? *later : record, width);
    }

    /// For `more` of them, in a group of that many rows.
    void make_room(std::size_t more, std::size_t rows, std::size_t width) {
        const std::size_t most = std::min(records.size() + more, rows);
        make_room_for(links, rows);
        make_room_for(records, most);
        make_room_for(floats, most * width);
    }

    /// A new one is all zeros.
    Record& find_or_add(std::uint32_t row, std::size_t width) {
        if (Record* record = find(row)) return *record;
        if (links.size() <= row) links.resize(std::size_t{row} + 1);
        floats.resize(floats.size() + width);
        records.push_back({.row = row});
        links[row] = static_cast<std::uint32_t>(records.size());
        return records.back();
    }

    void remove(std::size_t row) {
        Record* record = find(row);
        if (record == nullptr) return;
        const std::size_t width = floats.size() / records.size();
        if (record != &records.back()) {
            std::copy_n(floats_of(records.back(), width), width, floats_of(*record, width));
            *record = records.back();
            links[record->row] = links[row];
        }
        links[row] = 0;
        records.pop_back();
        floats.resize(records.size() * width);
    }

    /// Follows a group whose last row has taken the place of another.
    void replace(std::uint32_t row, std::uint32_t last) {
        remove(row);
        if (Record* moved = find(last)) {
            moved->row = row;
            links[row] = std::exchange(links[last], 0);
        }
    }

    void make_room_to_clone(std::uint32_t row, std::size_t rows) {
        if (find(row) != nullptr) make_room(1, rows, floats.size() / records.size());
    }

    /// `to` has none.
    void clone(std::uint32_t from, std::uint32_t to) {
        if (find(from) == nullptr) return;
        const std::size_t width = floats.size() / records.size();
        Record& copy = find_or_add(to, width);
        copy = *find(from);
        copy.row = to;
        std::copy_n(floats_of(*find(from), width), width, floats_of(copy, width));
    }
};

}  // namespace bunshin::detail
