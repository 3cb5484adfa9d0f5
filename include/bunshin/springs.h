#pragma once

// Hair, tails, ears and strips of cloth that swing. Springs are only shown: they run while a clone is posed, and no
// snapshot, joint query or hit sees them. See docs/springs.md.
//
// A joint is given by its name, or by "#" and its index. Lengths are in the model's unit. Pulls are in metres a second
// whatever the unit, so a setting means the same on every model. Both grow with the clone's scale.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bunshin/math.h"
#include "bunshin/result.h"

namespace bunshin {

class World;
struct CloneId;

enum class ColliderShape : std::uint8_t { sphere, capsule, plane };

/// A shape that springs stay out of. Points and directions are in the joint's own space.
struct ColliderDef {
    std::string name;  ///< Colliders may share one, and then a chain names them all at once.
    ColliderShape shape = ColliderShape::sphere;
    std::string joint;     ///< Left out, it is fixed in model space, like the floor under the clone.
    Vec3 position{};       ///< A sphere's centre, one end of a capsule, or a point of a plane.
    Vec3 end{};            ///< A capsule's other end.
    Vec3 normal{0, 1, 0};  ///< The side of a plane that springs stay on.
    float radius = 0;
    bool inside = false;  ///< Keeps springs inside the sphere or capsule instead.
    bool operator==(const ColliderDef&) const = default;
};

/// How one joint swings. The numbers mean what they do in VRM.
struct SpringSettings {
    float stiffness = 1;  ///< The pull towards the pose that the clips give.
    float drag = 0.4f;    ///< The share of its speed that it loses in a sixtieth of a second, from 0 to 1.
    float gravity = 0;
    std::optional<Vec3> gravity_direction;  ///< In the world. Left out, down in the model's Convention.
    float wind = 1;                         ///< Multiplies the wind.
    float radius = 0;                       ///< Of its tip, against colliders.
    float max_angle = 3.1415927f;           ///< Radians, from where the clips have it.
    bool operator==(const SpringSettings&) const = default;
};

/// A chain of joints that swing.
struct SpringDef {
    std::string name;
    std::vector<std::string> joints;  ///< From the root outward, each below the one before. A joint is in one chain.
    /// The tip of the last joint, in that joint's own space. Left out, it is at the joint's first child or, if there is
    /// none, as far again as the joint is from its parent.
    std::optional<Vec3> tip;
    std::vector<SpringSettings> settings;  ///< One for each joint, one for all, or none for the defaults.
    std::vector<std::string> colliders;    ///< By name.
    /// A joint whose own motion does not stir the chain, such as the hips of a fast runner. Left out, all motion does.
    std::string center;
    bool operator==(const SpringDef&) const = default;
};

struct SpringsDef {
    std::vector<SpringDef> chains;
    std::vector<ColliderDef> colliders;
    bool operator==(const SpringsDef&) const = default;
};

/// The wind on all springs of the world: a pull in metres a second, along the world's axes.
Status set_wind(World& world, Vec3 wind);

/// Each array has one value for each clone, or is empty to leave those values as they are.
struct SpringValues {
    std::span<const Vec3> winds;     ///< Added to the world's wind.
    std::span<const float> weights;  ///< From 0, which turns the clone's springs off, to 1, which is the default.
};

/// The values hold until they are set again. Clones that have no springs are passed over.
Status set_springs(World& world, std::span<const CloneId> clones, const SpringValues& values);

}  // namespace bunshin
