#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace bunshin::scene {

/// An author's own properties, for the formats that do not have them as JSON. Text is UTF-8.
using Extras = std::map<std::string, std::variant<bool, std::int64_t, double, std::string, std::vector<double>>>;

/// A JSON object, or empty if there are none.
std::string to_json(const Extras& extras);

}  // namespace bunshin::scene
