#pragma once

#include <span>
#include <string>

#include "bind/names.h"

namespace bunshin::bind {

/// A warning if takes that were bound by name break a humanoid: they leave a limb out, or bring other bone lengths.
/// Otherwise empty.
std::string describe_misfit(const scene::Scene& character, const scene::Partners& partners,
                            std::span<const scene::Take> takes);

}  // namespace bunshin::bind
