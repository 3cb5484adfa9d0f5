#include "formats/fbx/arrays.h"

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "base/text.h"
#include "formats/fbx/values.h"

namespace bunshin::fbx {
namespace {

template <class T, class Stored>
T convert(Stored stored, Record record) {
    if constexpr (std::is_same_v<T, FloatBits>) {
        if constexpr (std::is_same_v<Stored, FloatBits>) {
            return stored;
        } else {
            return std::bit_cast<FloatBits>(static_cast<float>(finite_or_zero(static_cast<double>(stored), record)));
        }
    } else if constexpr (std::is_same_v<T, double>) {
        const auto number = static_cast<double>(stored);
        return std::abs(number) <= std::numeric_limits<float>::max() ? number : finite_or_zero(number, record);
    } else {
        if constexpr (std::is_floating_point_v<Stored> || sizeof(Stored) > sizeof(T)) {
            constexpr auto lowest = static_cast<double>(std::numeric_limits<T>::min());
            const auto number = static_cast<double>(stored);
            if (!(number >= lowest && number < -lowest)) record.fail("has an integer that is out of range");
        }
        return static_cast<T>(stored);
    }
}

template <class Stored, class T>
void decode(std::string_view array, Record record, std::vector<T>& out) {
    Document& document = record.document();
    const bool swapped = document.swapped();
    const std::size_t count = load<std::uint32_t>(array.data() + 1, swapped);
    const std::uint32_t encoding = load<std::uint32_t>(array.data() + 5, swapped);
    const std::string_view data = array.substr(13);
    const std::uint64_t size = std::uint64_t{count} * sizeof(Stored);
    if (count == 0) return;
    if (encoding > 1) record.fail(detail::concat("has an array of unknown encoding ", encoding));
    if (size > data.size() * (encoding == 0 ? 1 : best_deflate_ratio)) {
        record.fail(detail::concat("claims ", count, " elements, which its ", data.size(), " bytes cannot hold"));
    }
    document.source().expand(count, std::max(sizeof(T), sizeof(Stored)));

    // An array is inflated into the end of `out` and widened from the front, which never overtakes what is unread.
    out.resize(std::max<std::size_t>(count, (size + sizeof(T) - 1) / sizeof(T)));
    const char* from = data.data();
    if (encoding == 1) {
        char* const room =
            reinterpret_cast<char*>(out.data()) + (sizeof(T) > sizeof(Stored) ? count * sizeof(T) - size : 0);
        if (!document.inflate(data, room, size)) record.fail("has a compressed array that is damaged");
        from = room;
    }
    for (std::size_t i = 0; i < count; ++i)
        out[i] = convert<T>(load<Stored>(from + i * sizeof(Stored), swapped), record);
    out.resize(count);
}

template <class T>
void decode_binary(std::string_view array, Record record, std::vector<T>& out) {
    switch (array.front()) {
        case 'i':
            return decode<std::int32_t>(array, record, out);
        case 'l':
            return decode<std::int64_t>(array, record, out);
        case 'f':
            return decode<std::conditional_t<std::is_same_v<T, FloatBits>, FloatBits, float>>(array, record, out);
        case 'd':
            return decode<double>(array, record, out);
        default:
            return decode<std::uint8_t>(array, record, out);
    }
}

template <class T>
T from_scalar(const Value& value, const Values& values, Record record) {
    if constexpr (std::is_integral_v<T>) return convert<T>(values.to_integer(value), record);
    if constexpr (std::is_same_v<T, FloatBits>) {
        const bool prints_bits = !record.document().binary() && record.document().version() >= 7200;
        if (prints_bits && value.kind == Value::Kind::integer)
            return FloatBits{static_cast<std::uint32_t>(value.integer)};
    }
    return convert<T>(values.to_number(value), record);
}

}  // namespace

template <class T>
void read_array(Record record, std::vector<T>& out) {
    out.clear();
    if (record.payload().empty()) return;
    Values values = record.values();
    if (values.empty()) return;
    const Value first = values.next();
    if (first.kind == Value::Kind::array) return decode_binary(first.text, record, out);

    const bool counted = first.kind == Value::Kind::word && first.text.starts_with('*');
    values = Values(counted ? record["a"] : record, record);
    while (!values.empty()) out.push_back(from_scalar<T>(values.next(), values, record));
    record.document().source().expand(out.size(), sizeof(T));
    if (counted && first.text.substr(1) != std::to_string(out.size())) {
        record.warn(detail::concat("has ", out.size(), " elements, which is not the count that it states"));
    }
}

template void read_array(Record, std::vector<double>&);
template void read_array(Record, std::vector<std::int32_t>&);
template void read_array(Record, std::vector<std::int64_t>&);
template void read_array(Record, std::vector<FloatBits>&);

}  // namespace bunshin::fbx
