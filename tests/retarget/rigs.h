#pragma once

// Skeletons to retarget between, and ways to disguise them.

#include <map>
#include <string>
#include <string_view>

#include "bind/retarget/retargeter.h"
#include "scene/evaluate.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {

using scene::Scene;
using scene::Vector;

/// A model of assets/, such as "ninja".
const Scene& asset(const std::string& name);
/// The ninja with only these clips.
Scene ninja_with(std::initializer_list<std::string_view> clips);
/// As a .glb.
std::string file_of(const Scene& scene);

std::uint32_t node_named(const Scene& scene, std::string_view name);
const scene::Take& take_named(const Scene& scene, std::string_view name);
inline Vector place_of(const scene::Pose& pose, std::uint32_t node) { return {pose.worlds[node][3]}; }

struct Disguise {
    enum class Names : std::uint8_t { kept, none, shuffled, crossed };
    /// `crossed` exchanges left with right, and arms with legs.
    Names names = Names::none;
    double unit = 100;
    scene::Quaternion stance = bind::no_turn;  ///< Of the whole.
    double unrest = 0;                         ///< Radians by which each joint's stored pose is bent at most.
};

struct Disguised {
    Scene scene;
    std::vector<std::uint32_t> nodes;  ///< For each of the original's.
};

/// The same figure with no clips, its joints in another order, and each with random axes.
Disguised disguise(const Scene& original, std::uint64_t seed, const Disguise& how = {});

struct Sketch {
    Scene scene;
    bind::Roles roles;
};

/// A skeleton from lines of "NAME PARENT X Y Z ROLE", with "-" for no parent or role. A line with * is for both sides,
/// with one of `side_words` in its place. A ROLE of "fingers:N" hangs five fingers of N joints there, named after NAME.
Sketch sketch(std::string_view lines, std::array<std::string_view, 2> side_words = {"L", "R"});

/// The character with the motion's clips appended. `map` is TOML.
Scene retargeted(Scene character, const Scene& motion, const RetargetOptions& options = {}, std::string_view map = "");

/// The farthest that a vertex of `got`, divided by `unit`, is from `want`'s at a few moments.
double skin_gap(const Scene& want, const scene::Take& wanted, const Scene& got, const scene::Take& take,
                double unit = 1);

}  // namespace bunshin::test
