#pragma once

// The rules that clones share: events, blend spaces, layers, state machines and goals. A clone needs none of them to
// play, blend and fade clips. Times are in seconds, and everything refers to everything else by name.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/math.h"
#include "bunshin/model.h"
#include "bunshin/result.h"

namespace bunshin {

namespace detail {
struct ControllerData;
}

enum class Playback : std::uint8_t { loop, once, ping_pong };
/// How a value travels: evenly, or along 3t^2 - 2t^3.
enum class Ease : std::uint8_t { linear, in_out };
enum class Space : std::uint8_t { world, model };
/// How a layer gets from what it shows to a new clip.
enum class Blend : std::uint8_t {
    cross_fade,  ///< Both play, and the weight passes from one to the other.
    inertial,    ///< Only the new one plays. Each joint keeps its place and speed, and settles into it. Ease is unused.
};

/// A number that each clone has its own value of.
struct ParameterDef {
    std::string name;
    float value = 0;  ///< In a new clone.
};

/// A trigger that waits for a transition, and is spent by the one that takes it.
struct TriggerDef {
    std::string name;
    double hold = 0;  ///< The longest that it waits, in the clone's own time. It always lasts one step.
};

/// A stretch of a clip that conditions and `in_window` (<bunshin/control.h>) can ask about. Any number may share a
/// name.
struct WindowDef {
    std::string name;
    std::string clip;
    double from = 0;
    std::optional<double> to;  ///< Left out, the clip's end.
    bool warp = false;         ///< Whether `warp_to` can bend the root motion within it.
};

/// A moment of a clip that `World::events` reports. Any number of them may share a name.
struct EventDef {
    std::string name;
    std::string clip;
    double time = 0;
    std::int64_t value = 0;  ///< Yours; it comes back in the Event.
};

/// An event wherever `find_footfalls` sees the joint come down in these clips.
struct FootfallDef {
    std::string name;
    std::string joint;
    std::vector<std::string> clips;
};

struct BlendPoint {
    std::string clip;  ///< A clip, or another blend space.
    float x = 0, y = 0;
};

/// Clips on a line or a plane, blended by the clone's parameters and kept in phase. It plays wherever a clip can.
struct BlendSpaceDef {
    std::string name;
    std::string x, y;  ///< Parameters; `y` is empty for a line.
    std::vector<BlendPoint> points;
    /// The names of events that the clips pass together, such as the two footfalls. With none, they start together.
    std::vector<std::string> markers;
    /// Plays faster or slower, so that root motion has the speed `x` or, on a plane, the length of (`x`, `y`).
    bool match_travel = false;
    std::string travel_parameter;  ///< The same, with the speed from this parameter.
};

/// Taken at the start of a step in which all of its conditions hold. The first in the list wins, and a machine's list
/// comes before those of the machines within it.
struct TransitionDef {
    std::string from;  ///< Empty for any state of its machine but `to`.
    std::string to;
    /// Triggers, windows and comparisons, as in "attack and not (rate > limit or speed < 0)". Each text has at most
    /// 1,000 bytes, and nests at most 16 deep.
    std::vector<std::string> when;
    double after = 0;     ///< The least time in the state.
    bool at_end = false;  ///< Waits until the state's clip has played through once.
    double fade = 0.2;
    Ease ease = Ease::linear;
    Blend blend = Blend::cross_fade;
    bool in_phase = false;  ///< Starts the new clip on the foot that the old one is on, and fades them in step.
};

struct ClipChoice {
    std::string clip;  ///< A clip or a blend space.
    float weight = 1;
};

/// Plays a clip, or one of `random`, or holds a machine of its own. Names differ throughout a layer.
struct StateDef {
    std::string name;
    std::string clip;  ///< A clip or a blend space. If empty, the layer plays nothing.
    Playback playback = Playback::loop;
    float speed = 1;
    std::string speed_parameter;     ///< Multiplies `speed`, anew at each step.
    std::vector<ClipChoice> random;  ///< Each entry into the state draws one; see CloneDef::seed.
    std::vector<StateDef> states;    ///< Entering the state enters the first of these.
    std::vector<TransitionDef> transitions;
};

/// A layer's share of a joint and of all below it. Later entries overrule earlier ones.
struct MaskEntry {
    std::string name;  ///< A joint, or else a morph.
    float weight = 1;
};

struct LayerDef {
    std::string name;
    std::vector<MaskEntry> mask;  ///< Empty for the whole body.
    float weight = 1;             ///< In a new clone.
    /// Adds the difference from the reference pose to the layers below, in place of covering them.
    bool additive = false;
    std::string reference;  ///< A clip; empty for the stored pose.
    double reference_time = 0;
    std::vector<StateDef> states;  ///< A state machine that starts in the first, or none.
    std::vector<TransitionDef> transitions;
};

/// Takes a joint's travel out of the pose and gives it to the clone.
struct RootMotionDef {
    std::string joint;
    bool turn = true;       ///< Also its turning about `up`.
    bool vertical = false;  ///< Also its travel along `up`.
    Vec3 up{0, 1, 0};
};

enum class GoalKind : std::uint8_t {
    reach,  ///< Two-bone IK: bends a limb so that its end reaches the target.
    aim,    ///< Turns a joint towards the target.
    joint,  ///< Replaces a joint's position, rotation or both, relative to its parent.
};

/// A joint above the one that aims, which takes a part of the turn.
struct AimShare {
    std::string joint;
    float share = 0.5f;            ///< Of the turn that remains after the earlier joints.
    float max_angle = 3.1415927f;  ///< Radians, from where the clips have it.
};

/// IK, or a joint that code moves, for every clone of a controller. It does nothing until `World::set_goals` feeds it.
struct GoalDef {
    std::string name;
    GoalKind kind = GoalKind::reach;
    std::string joint;  ///< The limb's end, the joint that aims, or the one that is set.
    /// A simulated goal is in snapshots and the state hash, and joint queries and hits see it. Otherwise it is only
    /// shown: peers may differ in it, and a rollback neither undoes nor repeats it.
    bool simulated = false;
    Space space = Space::world;  ///< Of the targets, poles and rotations of a reach or an aim.

    std::string middle, upper;  ///< Of a reach. Left out, the end's parent and grandparent.

    /// What an aim turns to the target: a direction in model space, in the stored pose. Left out, the model's front.
    std::optional<Vec3> forward;
    float max_angle = 3.1415927f;  ///< Of `joint` itself: radians, from where the clips have it.
    std::vector<AimShare> spread;  ///< These turn first, in this order.
};

struct FootDef {
    std::string ankle;
    std::string toe;        ///< What is held still while the foot is planted. Left out, the ankle's first child.
    std::string knee, hip;  ///< Left out, the ankle's parent and grandparent.
};

/// What a FootPlanter (<bunshin/feet.h>) puts on the ground. It is only shown. The stored pose stands on the ground.
struct FeetDef {
    std::vector<FootDef> legs;
    std::string pelvis;      ///< What rises and sinks. Left out, the lowest joint that is above every leg.
    std::string weight;      ///< A parameter that fades it all, from 0 to 1. Left out, it is always on.
    bool hold = true;        ///< Whether a planted foot stays where it came down.
    float max_step = 0.6f;   ///< As a share of the leg's length. Ground farther above or below the clone is ignored.
    float max_slope = 0.8f;  ///< Radians: the most that a foot tilts.
};

/// Joints that a physics engine, or anything else outside, can pose: see <bunshin/ragdoll.h>.
struct RagdollDef {
    std::string name;
    std::vector<std::string>
        joints;                   ///< In the order of your arrays. Left out, all that can move, in the model's order.
    std::vector<MaskEntry> mask;  ///< Each joint's share of the outside pose. Empty for all of it.
    /// Otherwise joints take only their rotations, so that no bone stretches. One that has none of `joints` above it
    /// always takes its position too.
    bool positions = false;
};

struct ControllerDef {
    std::vector<ParameterDef> parameters;
    std::vector<std::string> triggers;
    std::vector<EventDef> events;
    std::vector<FootfallDef> footfalls;
    std::vector<BlendSpaceDef> blend_spaces;
    /// From the bottom up. The first is the base: it has no mask and is not additive. Empty gives one named "base".
    std::vector<LayerDef> layers;
    std::optional<RootMotionDef> root_motion;
    std::vector<GoalDef> goals;  ///< The simulated ones apply in this order, and then those that are shown.
    std::optional<FeetDef> feet;
    SpringsDef springs;
    std::vector<RagdollDef> ragdolls;
    std::vector<TriggerDef> waiting_triggers;  ///< Their indices follow those of `triggers`.
    std::vector<WindowDef> windows;
};

/// A ControllerDef, checked and bound to one model. It never changes, so any number of clones and threads may share it.
class Controller {
public:
    explicit Controller(std::unique_ptr<const detail::ControllerData> data);
    ~Controller();

    const ModelPtr& model() const;
    /// What it was made from, also if that was TOML: for tools, or to make it again for another model.
    const ControllerDef& def() const;

    /// Indices spare World's calls the search for a name. Blend spaces count on from the model's clips, and triggers
    /// from the parameters. The error lists the names that exist.
    Result<std::uint32_t> find_clip(std::string_view name) const;
    Result<std::uint32_t> find_parameter(std::string_view name) const;
    Result<std::uint32_t> find_layer(std::string_view name) const;
    Result<std::uint32_t> find_goal(std::string_view name) const;
    Result<std::uint32_t> find_window(std::string_view name) const;

    /// A hash of the model and of the rules, without what is only shown.
    std::uint64_t fingerprint() const;

    /// For Bunshin's own libraries.
    const detail::ControllerData& data() const { return *data_; }

private:
    std::unique_ptr<const detail::ControllerData> data_;
};

using ControllerPtr = std::shared_ptr<const Controller>;

Result<ControllerPtr> make_controller(ModelPtr model, const ControllerDef& def);

/// The same from TOML text (see docs/controller.md). `name` stands for the file in messages, which give the line.
Result<ControllerPtr> read_controller(ModelPtr model, std::string_view toml, std::string_view name = "controller");

/// The rising times at which a joint comes down to the ground in a looping clip. Empty if it never lifts.
Result<std::vector<double>> find_footfalls(const Model& model, std::string_view clip, std::string_view joint,
                                           Vec3 up = {0, 1, 0});

}  // namespace bunshin
