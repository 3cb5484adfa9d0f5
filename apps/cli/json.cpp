#include "cli/json.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

#include "cli/report.h"

namespace bunshin::cli {

Json::Json(float value) : text_(std::isfinite(value) ? fmt::format("{}", value) : "null") {}

Json::Json(double value) : text_(std::isfinite(value) ? fmt::format("{}", value) : "null") {}

Json::Json(std::string_view value) : text_("\"") {
    while (!value.empty()) {
        const std::size_t length = utf8_length(value);
        const auto last = static_cast<unsigned char>(value[length == 0 ? 0 : length - 1]);
        if (length == 0) {
            text_ += "\\ufffd";
        } else if (last < 0x20 || last == 0x7F || (value[0] == '\xC2' && last < 0xA0)) {
            text_ += fmt::format("\\u{:04x}", last);  // C1 too, since JSON is often read on a terminal
        } else {
            if (last == '"' || last == '\\') text_ += '\\';
            text_ += value.substr(0, length);
        }
        value.remove_prefix(length == 0 ? 1 : length);
    }
    text_ += '"';
}

Json::Json(Vec3 value) : text_("[]") { push(value.x).push(value.y).push(value.z); }

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> fields) {
    Json json;
    json.text_ = "{}";
    for (const auto& [key, value] : fields) json.set(key, value);
    return json;
}

Json Json::array() {
    Json json;
    json.text_ = "[]";
    return json;
}

Json& Json::set(std::string_view key, const Json& value) {
    Json field(key);
    field.text_ += ':';
    field.text_ += value.text_;
    return push(field);
}

Json& Json::push(const Json& value) {
    const char closer = text_.back();
    text_.pop_back();
    if (text_.size() > 1) text_ += ',';
    text_ += value.text_;
    text_ += closer;
    return *this;
}

void Json::print() const { std::puts(text_.c_str()); }

}  // namespace bunshin::cli
