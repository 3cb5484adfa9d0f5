#pragma once

#include "world/describe.h"

namespace bunshin::detail {

/// Gives the recipe its edits, kept in `edits`: it takes out the root's travel, then applies each constraint in turn.
void constrain(const CloneView& clone, float fraction, Recipe& recipe, EditList& edits);

}  // namespace bunshin::detail
