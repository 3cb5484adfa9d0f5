#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "bunshin/fighter.h"

namespace bunshin::detail {

inline constexpr double tick_seconds = 1.0 / fight_tick_rate;

/// The base layer blends standing with crouching by this parameter. Every other clip plays in the layer above.
inline constexpr std::uint32_t crouch_parameter = 0, action_layer = 1;

/// What a clip is for. Attacks name their own.
enum class Role : std::uint8_t {
    stance,
    crouch,
    walk_forward,
    walk_back,
    dash,
    back_dash,
    sidestep_left,
    sidestep_right,
    jump,
    guard,
    crouch_guard,
    hit_mid,
    hit_high,
    crouch_hit,
    knockdown,
    ko,
    get_up,
    victory,
    count,
};

struct RoleClip {
    std::uint32_t clip = no_index;  ///< With none, the stance shows.
    bool reversed = false;
};

struct Gait {
    float speed = 0;  ///< Metres a second.
    float pace = 1;   ///< Of the clip.
};

struct Manoeuvre {
    std::uint32_t ticks = 0;
    Travel travel{};
};

struct Tint {
    std::uint32_t material = 0;
    Color color{};
};

struct FighterData {
    std::string name;
    ModelPtr model;
    ControllerPtr controller;
    HitRigPtr rig;
    CommandListPtr commands;
    Transform placement{};
    std::uint32_t health = 0;
    std::array<RoleClip, static_cast<std::size_t>(Role::count)> clips{};
    Gait walk_forward, walk_back;
    Manoeuvre dash, back_dash, sidestep, jump;
    std::uint32_t crouch_ticks = 0, knockdown_ticks = 0, get_up_ticks = 0;
    std::vector<Move> moves;
    std::vector<std::vector<Tint>> costumes;
    std::uint64_t fingerprint = 0;

    RoleClip clip(Role role) const { return clips[static_cast<std::size_t>(role)]; }
};

inline Vec3 level(Vec3 v) { return {v.x, 0, v.z}; }

/// The share of a travel's distance that lies behind after that tick.
float travelled(const Travel& travel, std::uint32_t tick);
/// The second of a move's clip that shows on that tick.
double clip_time(const Move& move, const Model& model, std::uint32_t tick);

}  // namespace bunshin::detail
