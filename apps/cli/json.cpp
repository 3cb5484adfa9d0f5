#include "cli/json.h"

#include <fmt/format.h>
#include <utf8/unchecked.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "cli/report.h"

namespace bunshin::cli {

void JsonSerializer<double>::to_json(Json& json, double value) {
    if (std::abs(value) < 1e16 && value == std::trunc(value)) {
        json = static_cast<std::int64_t>(value);
    } else {
        nlohmann::adl_serializer<double>::to_json(json, value);
    }
}

void JsonSerializer<float>::to_json(Json& json, float value) {
    json = std::strtod(fmt::format("{}", value).c_str(), nullptr);
}

void JsonSerializer<Vec3>::to_json(Json& json, Vec3 value) { json = Json::array({value.x, value.y, value.z}); }

std::string json_text(const Json& json) {
    const std::string dumped = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    // JSON itself lets DEL and the C1 controls pass.
    std::string text;
    for (auto next = dumped.begin(); next != dumped.end();) {
        const auto start = next;
        if (const std::uint32_t code = utf8::unchecked::next(next); is_control(code)) {
            text += fmt::format("\\u{:04x}", code);
        } else {
            text.append(start, next);
        }
    }
    return text;
}

void print_json(const Json& json) { std::puts(json_text(json).c_str()); }

}  // namespace bunshin::cli
