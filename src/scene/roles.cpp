#include "scene/roles.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"

namespace bunshin::anatomy {
namespace {

std::string spell_role(Role role) {
    constexpr std::string_view parts[] = {"root", "hips",      "spine",     "chest",  "upper_chest", "neck",
                                          "head", "jaw",       "eye",       "collar", "upper_arm",   "lower_arm",
                                          "hand", "upper_leg", "lower_leg", "foot",   "toes"};
    constexpr std::string_view fingers[] = {"thumb", "index", "middle", "ring", "little"};
    const std::string_view side = role < first_sided_role ? "" : side_of(role) == left ? "left_" : "right_";
    const int part = static_cast<int>(part_of(role)), digit = part - static_cast<int>(Part::thumb);
    if (digit < 0) return detail::concat(side, parts[part]);
    return detail::concat(side, fingers[digit / finger_parts], '_', digit % finger_parts + 1);
}

}  // namespace

std::span<const std::string_view> role_names() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> spelt(role_count);
        for (Role role = 0; role < role_count; ++role) spelt[role] = spell_role(role);
        return spelt;
    }();
    static const std::vector<std::string_view> views(names.begin(), names.end());
    return views;
}

std::optional<Role> find_role(std::string_view name) {
    const std::span<const std::string_view> names = role_names();
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Role>(found - names.begin()));
}

}  // namespace bunshin::anatomy
