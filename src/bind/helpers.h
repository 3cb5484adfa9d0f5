#pragma once

#include "bind/names.h"

namespace bunshin::scene {

/// Where the clip file needs a helper above a bound node, as for a stretched limb that must not stretch its child,
/// gives the character one too, which does nothing in its own clips. Renumbers the nodes, and `partners` with them.
void add_missing_helpers(Scene& character, const Scene& clips, Partners& partners);

/// Whether the scale differs between axes.
bool stretches(const Trs& local);

}  // namespace bunshin::scene
