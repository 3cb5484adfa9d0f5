#pragma once

#include "view/draw_contents.h"

namespace bunshin::detail {

/// See DrawList::add.
Status add_world(DrawContents& list, const World& world, const DrawOptions& options);

}  // namespace bunshin::detail
