#pragma once

// A record's values as one array, however they are stored: a binary array, raw or deflated; ASCII's `*N { a: ... }`;
// or the plain run of scalars that version 6100 has.

#include <cstdint>
#include <vector>

#include "formats/fbx/document.h"

namespace bunshin::fbx {

/// The bits of a stored float, which may hold packed integers and so must not pass through arithmetic.
enum class FloatBits : std::uint32_t {};

/// T is double, std::int32_t, std::int64_t or FloatBits. A missing record gives no elements.
template <class T>
void read_array(Record record, std::vector<T>& out);

template <class T>
std::vector<T> read_array(Record record) {
    std::vector<T> out;
    read_array(record, out);
    return out;
}

}  // namespace bunshin::fbx
