#pragma once

// What a joint is to a humanoid. The parts are VRM's, plus the root.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "bunshin/model.h"

namespace bunshin::anatomy {

/// From `eye` on there is one on each side. Each finger stands for three parts, from the palm outward.
enum class Part : std::uint8_t {
    root,
    hips,
    spine,
    chest,
    upper_chest,
    neck,
    head,
    jaw,
    eye,
    collar,
    upper_arm,
    lower_arm,
    hand,
    upper_leg,
    lower_leg,
    foot,
    toes,
    thumb
};

inline constexpr int left = 0, right = 1;
inline constexpr std::array<int, 2> sides = {left, right};
inline constexpr int finger_count = 5, finger_parts = 3;

constexpr Part operator+(Part part, int steps) { return static_cast<Part>(static_cast<int>(part) + steps); }
/// The thumb is finger 0.
constexpr Part finger_part(int finger, int part) { return Part::thumb + (finger * finger_parts + part); }

/// A part and its side, as an index.
using Role = std::uint8_t;
inline constexpr Role first_sided_role = static_cast<Role>(Part::eye);
inline constexpr Role roles_on_a_side = static_cast<Role>(finger_part(finger_count, 0)) - first_sided_role;
inline constexpr Role role_count = first_sided_role + 2 * roles_on_a_side;

constexpr Role role_of(Part part, int side = left) {
    return static_cast<Role>(static_cast<int>(part) + (part >= Part::eye ? side * roles_on_a_side : 0));
}
constexpr int side_of(Role role) { return role >= first_sided_role + roles_on_a_side ? right : left; }
constexpr Part part_of(Role role) { return static_cast<Part>(role - side_of(role) * roles_on_a_side); }

/// Such as "hips", "left_upper_arm" and "right_thumb_1".
std::span<const std::string_view> role_names();
std::optional<Role> find_role(std::string_view name);

/// What a file or a user says, which detection does not question.
struct StatedRole {
    Role role = 0;
    std::uint32_t node = no_index;  ///< `no_index` says that no joint has the role.
};

}  // namespace bunshin::anatomy
