#include "scene/extras.h"

#include <nlohmann/json.hpp>

namespace bunshin::scene {

std::string to_json(const Extras& extras) {
    if (extras.empty()) return {};
    nlohmann::json object;
    for (const auto& entry : extras) std::visit([&](const auto& value) { object[entry.first] = value; }, entry.second);
    return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace bunshin::scene
