#pragma once

// Puts whatever was read to use. Each throws std::logic_error if the library breaks a promise.

#include <string_view>

#include "bunshin/bullet_set.h"
#include "bunshin/commands.h"
#include "bunshin/fighter.h"
#include "bunshin/world.h"

namespace bunshin::test {

void require(bool holds, std::string_view promise);
/// Whether it succeeded. Its error and its warnings must each be one line of UTF-8.
bool accepted(const Status& status);

void exercise(World& world);
void exercise(const ModelPtr& model);
void exercise(const ControllerPtr& controller);
void exercise(const CommandListPtr& commands);
void exercise(const FighterKindPtr& fighter);
void exercise(const BulletSetPtr& set);

}  // namespace bunshin::test
