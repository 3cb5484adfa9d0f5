// What the manual's code takes for granted. That code is compiled, and never linked.
#pragma once

#include <array>
#include <cstdio>
#include <iostream>

#include "bunshin/bullets.h"
#include "bunshin/clip_set.h"
#include "bunshin/commands.h"
#include "bunshin/control.h"
#include "bunshin/controller.h"
#include "bunshin/debug_draw.h"
#include "bunshin/draw_list.h"
#include "bunshin/explain.h"
#include "bunshin/face.h"
#include "bunshin/feet.h"
#include "bunshin/hits.h"
#include "bunshin/library.h"
#include "bunshin/match.h"
#include "bunshin/pieces.h"
#include "bunshin/ragdoll.h"
#include "bunshin/reload.h"
#include "bunshin/render.h"
#include "bunshin/saved_game.h"
#include "bunshin/snapshot.h"
#include "bunshin/world.h"

namespace manual {

using namespace bunshin;

extern Library library;
extern ModelPtr model, moth, ninja, sword;
extern ControllerPtr hero_rules;
extern FighterKindPtr fighter;
extern World world, scenery;
extern CloneId clone;
extern Snapshot ours, theirs;
extern Hits hits;

extern std::vector<CloneId> guards;
extern std::vector<Vec3> handles, points;
extern std::vector<Quat> grips;
extern std::vector<float> weights;
extern FootPlanter planter;
extern std::vector<GroundSample> ground;
extern double seconds;

extern std::span<Mat3x4> mapped;
extern DrawList list;
extern Renderer* renderer;
extern Stage stage;
extern Camera camera;
extern Vec3 elbow, sunlight, wrist;
extern std::span<const Mat3x4> joint_matrices, palette;
extern std::span<const Sprite> sparks;

extern std::span<const std::byte> bytes;
extern std::string text;
extern float aspect, damage;

struct Pack {
    std::optional<std::vector<std::byte>> read(std::string_view path);
};
extern Pack pack;

struct Shot {
    Mat3x4 matrix;
    Color tint;
};
extern std::vector<Shot> shots;

void add_instance(const ModelPtr& model, const Mat3x4& matrix, std::size_t first_matrix);
void apply_inputs(World& world, std::uint64_t tick);
GroundSample cast_ray_down(Vec3 point);
void hurt(CloneId victim, Vec3 point);
void spark(Vec3 point);
void start_move(std::uint32_t command);
void upload(std::span<const Mat3x4> palettes);

}  // namespace manual
