#pragma once

// A VRM character's named expressions, and where its eyes look. See docs/vrm.md.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/model.h"

namespace bunshin {

class World;
struct CloneId;

struct ExpressionMorph {
    std::uint32_t morph = 0;
    float weight = 1;
};

/// The colour that a material has at the expression's full weight.
struct ExpressionColor {
    std::uint32_t material = 0;
    bool emissive = false;  ///< Otherwise the diffuse colour.
    Color color{};
};

/// What an expression does to others while it shows: nothing, weaken them by its weight, or stop them.
enum class ExpressionOverride : std::uint8_t { none, blend, block };

struct Expression {
    std::string name;   ///< VRM 1's for a preset, such as "happy", "aa" or "blinkLeft"; otherwise the author's.
    std::string label;  ///< What a VRM 0 file calls it, such as "Joy"; or empty.
    std::vector<ExpressionMorph> morphs;
    std::vector<ExpressionColor> colors;
    bool binary = false;  ///< Whole above a weight of 0.5, and otherwise off.
    ExpressionOverride blink = ExpressionOverride::none;
    ExpressionOverride look = ExpressionOverride::none;
    ExpressionOverride mouth = ExpressionOverride::none;
};

/// What moves the eyes: their joints, or the expressions lookLeft, lookRight, lookUp and lookDown.
enum class GazeKind : std::uint8_t { none, joints, expressions };

/// The eyes follow a target in proportion, as far as `angle` radians from straight ahead.
struct GazeRange {
    float angle = 1.5707964f;
    float output = 1;  ///< There: radians for a joint, or an expression's weight.
};

struct Gaze {
    GazeKind kind = GazeKind::none;
    std::uint32_t head = no_index, left_eye = no_index, right_eye = no_index;
    /// In the head's own space: the point that looks, and the face's directions.
    Vec3 origin{}, front{0, 0, 1}, up{0, 1, 0}, left{1, 0, 0};
    GazeRange inward{}, outward{}, downward{}, upward{};
};

struct Face {
    std::vector<Expression> expressions;
    Gaze gaze{};
};

/// Empty for a model that has none.
const Face& face_of(const Model& model);

/// By name or else by label, in any case. The error lists the names that exist.
Result<std::uint32_t> find_expression(const Model& model, std::string_view name);

struct FaceValues {
    /// From 0 to 1, one for each expression: clone by clone, or once for all. Empty for all 0.
    std::span<const float> weights;
    /// Points in the world to look at: one for each clone, or one for all. Empty gives the eyes back to the clips.
    std::span<const Vec3> targets;
};

/// Gives clones of one model their whole face, which holds until it is set again. It works as World::set_morph,
/// set_material and set_joint do, so it is part of the simulation. The morphs of expressions at 0 go back to the clips.
Status set_faces(World& world, std::span<const CloneId> clones, const FaceValues& values);

}  // namespace bunshin
