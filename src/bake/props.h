#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "bake/gauge.h"

namespace bunshin::bake {

/// Every node of that name. Throws an ImportError that starts with the option's name if there is none.
std::vector<std::uint32_t> nodes_named(const scene::Scene& scene, std::string_view name, std::string_view option);

/// For each node, how far from it BakeOptions::props reach, in its own space; mostly 0.
std::vector<double> prop_reaches(const Job& job, const Gauge& gauge);

}  // namespace bunshin::bake
