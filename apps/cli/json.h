#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bunshin/math.h"

namespace bunshin::cli {

/// A JSON value, held as its text. Always valid: broken UTF-8 becomes U+FFFD, and a number that is not finite null.
///
///     Json::object({{"hits", 3}, {"names", Json::array(names)}}).print();
class Json {
public:
    Json() = default;  ///< null
    Json(bool value) : text_(value ? "true" : "false") {}
    template <std::integral T>
    Json(T value) : text_(std::to_string(value)) {}
    Json(float value);
    Json(double value);
    Json(std::string_view value);
    Json(const char* value) : Json(std::string_view(value)) {}
    Json(const std::string& value) : Json(std::string_view(value)) {}
    Json(Vec3 value);  ///< [x, y, z]

    static Json object(std::initializer_list<std::pair<std::string_view, Json>> fields = {});
    static Json array();
    template <class Range>
    static Json array(const Range& values) {
        Json list = array();
        for (const auto& value : values) list.push(value);
        return list;
    }

    /// Adds a field to an object.
    Json& set(std::string_view key, const Json& value);
    /// Adds an element to an array.
    Json& push(const Json& value);

    const std::string& text() const { return text_; }
    /// Writes one line to standard output.
    void print() const;

private:
    std::string text_ = "null";
};

}  // namespace bunshin::cli
