#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "bunshin/math.h"

namespace bunshin::cli {

template <class T, class = void>
struct JsonSerializer : nlohmann::adl_serializer<T> {};

/// Fields keep their order. A number that is not finite is null.
///
///     print_json({{"hits", 3}, {"names", names}});
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t,
                                  double, std::allocator, JsonSerializer>;

/// A whole number has no ".0".
template <>
struct JsonSerializer<double> {
    static void to_json(Json& json, double value);
};

/// With no more digits than a float has: 0.1f is 0.1.
template <>
struct JsonSerializer<float> {
    static void to_json(Json& json, float value);
};

/// [x, y, z]
template <>
struct JsonSerializer<Vec3> {
    static void to_json(Json& json, Vec3 value);
};

/// One line that is safe on a terminal. Broken UTF-8 becomes U+FFFD.
std::string json_text(const Json& json);
/// To standard output.
void print_json(const Json& json);

}  // namespace bunshin::cli
