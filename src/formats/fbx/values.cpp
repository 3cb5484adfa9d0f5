#include "formats/fbx/values.h"

#include <fast_float/fast_float.h>

#include <cmath>
#include <limits>

#include "base/text.h"

namespace bunshin::fbx {
namespace {

Value whole(std::int64_t number) { return {Value::Kind::integer, number, static_cast<double>(number), {}}; }
Value real(double number) { return {Value::Kind::real, 0, number, {}}; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

Value parse_token(std::string_view token) {
    const char* const end = token.data() + token.size();
    const std::string_view signed_part = token.substr(token.front() == '+' ? 1 : 0);
    const bool negative = signed_part.starts_with('-');
    const std::string_view digits = signed_part.substr(negative ? 1 : 0);
    constexpr std::size_t most_digits = 20;
    if (!digits.empty() && digits.size() <= most_digits && std::all_of(digits.begin(), digits.end(), is_digit)) {
        // Some exporters write ids as unsigned; they wrap around, and stay distinct.
        std::uint64_t magnitude = 0;
        for (const char digit : digits) magnitude = magnitude * 10 + static_cast<std::uint64_t>(digit - '0');
        Value value = whole(static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude));
        if (digits.size() >= most_digits - 1) fast_float::from_chars(signed_part.data(), end, value.real);
        return value;
    }
    double number = 0;
    const char* const stop = fast_float::from_chars(signed_part.data(), end, number).ptr;
    if (stop == end && !signed_part.empty()) return real(number);
    // Microsoft's C library prints "1.#INF", "-1.#IND" and "-nan(ind)".
    if (stop != signed_part.data() && (*stop == '#' || *stop == '(')) return real(std::nan(""));
    return {Value::Kind::word, 0, 0, token};
}

}  // namespace

const char* closing_quote(const char* at, const char* end) {
    const std::string_view rest(at, static_cast<std::size_t>(end - at));
    return at + std::min(rest.find('"', 1), rest.size());
}

const char* end_of_line(const char* at, const char* end) {
    return std::find_if(at, end, [](char letter) { return letter == '\n' || letter == '\r'; });
}

const char* skip_separators(const char* at, const char* end) {
    while (at != end && (is_separator(*at) || *at == ';')) at = *at == ';' ? end_of_line(at, end) : at + 1;
    return at;
}

double finite_or_zero(double number, Record record) {
    if (std::abs(number) <= std::numeric_limits<float>::max()) return number;
    record.warn("holds a number that is not finite, which is read as 0");
    return 0;
}

Values::Values(Record record, Record owner)
    : record_(owner), at_(record.payload().data()), end_(at_ + record.payload().size()) {
    if (record && !record.document().binary()) at_ = skip_separators(std::find(at_, end_, ':') + 1, end_);
}

Value Values::next() {
    if (empty()) record_.fail("has too few values");
    return record_.document().binary() ? next_binary() : next_ascii();
}

inline const char* Values::take(std::size_t size) {
    if (size > static_cast<std::size_t>(end_ - at_)) record_.fail("has a value that runs past the record's end");
    at_ += size;
    return at_ - size;
}

template <class T>
inline T Values::take() {
    return load<T>(take(sizeof(T)), record_.document().swapped());
}

Value Values::next_binary() {
    const char* const start = at_++;
    switch (*start) {
        case 'C':
        case 'B':
            return {Value::Kind::word, 0, 0, {take(1), 1}};
        case 'Z':
            return whole(take<std::int8_t>());
        case 'Y':
            return whole(take<std::int16_t>());
        case 'I':
            return whole(take<std::int32_t>());
        case 'L':
            return whole(take<std::int64_t>());
        case 'F':
            return real(take<float>());
        case 'D':
            return real(take<double>());
        case 'S':
        case 'R': {
            const std::size_t size = take<std::uint32_t>();
            return {*start == 'S' ? Value::Kind::string : Value::Kind::bytes, 0, 0, {take(size), size}};
        }
        case 'b':
        case 'c':
        case 'i':
        case 'l':
        case 'f':
        case 'd':
            take(2 * sizeof(std::uint32_t));
            take(take<std::uint32_t>());
            return {Value::Kind::array, 0, 0, {start, static_cast<std::size_t>(at_ - start)}};
        default:
            record_.fail(detail::concat("has a value of unknown type ", int{static_cast<unsigned char>(*start)}));
    }
}

Value Values::next_ascii() {
    const char* const start = at_;
    Value value;
    if (*start == '"') {
        const char* const closing = closing_quote(start, end_);
        value = {Value::Kind::string, 0, 0, {start + 1, static_cast<std::size_t>(closing - start - 1)}};
        at_ = closing == end_ ? end_ : closing + 1;
    } else {
        while (at_ != end_ && !is_separator(*at_) && *at_ != ';' && *at_ != '"') ++at_;
        value = parse_token({start, static_cast<std::size_t>(at_ - start)});
    }
    at_ = skip_separators(at_, end_);
    return value;
}

std::string_view Values::text() {
    if (empty()) return {};
    if (!record_.document().binary() || *at_ != 'S') return next().text;
    ++at_;
    const std::size_t size = take<std::uint32_t>();
    return {take(size), size};
}

double Values::to_number(const Value& value) const {
    if (value.kind == Value::Kind::integer) return value.real;
    if (value.kind == Value::Kind::real) return finite_or_zero(value.real, record_);
    if (value.kind == Value::Kind::word && value.text.size() == 1) {
        const char letter = value.text.front();
        if (letter == 1 || letter == 'T' || letter == 'Y') return 1;
        if (letter == 0 || letter == 'F' || letter == 'N') return 0;
    }
    if (value.kind == Value::Kind::array) record_.fail("has an array where a number belongs");
    record_.fail(detail::concat("has ", detail::quote(value.text), " where a number belongs"));
}

std::int64_t Values::to_integer(const Value& value) const {
    if (value.kind == Value::Kind::integer) return value.integer;
    const double number = to_number(value);
    if (std::abs(number) >= 0x1p63) record_.fail("has an integer that is out of range");
    return static_cast<std::int64_t>(number);
}

}  // namespace bunshin::fbx
