#pragma once

// The arguments and results of World's calls. Times are in seconds, and lengths in the model's unit.

#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "bunshin/controller.h"
#include "bunshin/math.h"
#include "bunshin/model.h"

namespace bunshin {

/// Names a clone until it is destroyed, also across `restore`. All zeros names none.
/// Slots are small and get reused, so they can index your own arrays.
struct CloneId {
    std::uint32_t slot = 0, generation = 0;
    bool operator==(const CloneId&) const = default;
};

/// A clip, joint, layer or the like, by index or by name. An index is faster. It does not copy the name.
class Ref {
public:
    Ref() = default;
    template <std::integral Index>
    Ref(Index index) : index_(static_cast<std::uint64_t>(index) < no_index ? index : no_index), kind_(Kind::index) {}
    Ref(std::string_view name) : name_(name), kind_(Kind::name) {}
    Ref(const std::string& name) : Ref(std::string_view(name)) {}
    Ref(const char* name) : Ref(std::string_view(name != nullptr ? name : "")) {}

    bool empty() const { return kind_ == Kind::empty; }
    bool by_name() const { return kind_ == Kind::name; }
    std::string_view name() const { return name_; }
    /// `no_index` unless it was made from an index.
    std::uint32_t index() const { return index_; }

private:
    enum class Kind : std::uint8_t { empty, index, name };
    std::string_view name_;
    std::uint32_t index_ = no_index;
    Kind kind_ = Kind::empty;
};

/// For each clone.
inline constexpr std::uint32_t max_tracks = 32;
inline constexpr std::uint32_t max_layers = 8;
inline constexpr std::uint32_t max_constraints = 64;

struct CloneDef {
    ModelPtr model;            ///< May be left out if there is a controller.
    ControllerPtr controller;  ///< Optional.
    Transform transform{};
    Ref clip{};        ///< Loops on track 0. Left out, the clone starts its state machines or holds the stored pose.
    double start = 0;  ///< The position of that track.
    float speed = 1;
    std::optional<std::uint32_t> seed;  ///< Of its choices among StateDef::random. Left out, it comes from its id.
};

enum class Priority : std::uint8_t { low, high };

/// A clip or blend space and its clock. The weights of a layer's tracks are normalised.
struct Track {
    Ref clip{};  ///< Left out, the stored pose.
    float weight = 1;
    float speed = 1;
    /// Seconds into the clip, wrapped or clamped by `playback`; a ping-pong runs back in its second duration.
    /// In a blend space, each marker adds 1 to the position. One without markers runs from 0 to 1.
    double position = 0;
    Playback playback = Playback::loop;
    bool enabled = true;  ///< A disabled track neither shows nor runs.
    Priority priority = Priority::low;
    Ref layer = 0;
};

struct PlayOptions {
    Playback playback = Playback::loop;
    float speed = 1;
    /// Left out, a loop that the layer already has carries on, and any other clip starts from its beginning, or from
    /// its end if `speed` is negative.
    std::optional<double> start;
    Ref layer = 0;
    Ease ease = Ease::linear;  ///< Of a cross-fade.
    Blend blend = Blend::cross_fade;
};

/// When and how a value changes, in the clone's own time. The default is at once.
/// A change that begins ends any other that is under way on the same value.
struct Timing {
    double delay = 0;
    double duration = 0;
    Ease ease = Ease::linear;
    std::uint32_t tag = 0;  ///< Any value of your own, by which a ChangeFilter can find the change.
};

enum class ChangeProperty : std::uint8_t { weight, speed, position, enabled, priority_blend, layer_weight, parameter };

/// A change that is waiting or under way.
struct Change {
    ChangeProperty property = ChangeProperty::weight;
    std::uint32_t index = 0;  ///< The track, layer or parameter.
    float value = 0;
    Timing timing{};  ///< The delay is what is left of it: negative once the change has begun.
};

/// Picks the changes that match every field that is set.
struct ChangeFilter {
    std::optional<std::uint32_t> tag;
    std::optional<std::uint32_t> track;
    std::optional<ChangeProperty> property;
};

enum class EventKind : std::uint8_t {
    clip,      ///< A track passed an EventDef or a footfall.
    finished,  ///< A track that plays once reached its end. The name is the clip's.
    state,     ///< A transition entered the state of that name.
};

struct Event {
    CloneId clone{};
    EventKind kind = EventKind::clip;
    std::string_view name;
    std::int64_t value = 0;
    float fraction = 0;  ///< How far through the step it happened.
    std::uint32_t layer = 0;
    std::uint32_t track = no_index, clip = no_index;
    // Of EventKind::state.
    std::string_view from;   ///< The state that it left.
    std::string_view cause;  ///< What the transition waited for, as in "attack and cancel, after 0.2 s".
    /// The transition's index. Those of machines within states count on from the layer's own.
    std::uint32_t transition = no_index;
};

enum class RootMotion : std::uint8_t {
    apply,    ///< Each step moves the clone.
    report,   ///< The clone stays; read `World::root_motion`, then take it, change it or drop it.
    in_pose,  ///< The travel stays in the pose, as the clip has it.
};

struct JointQuery {
    Space space = Space::world;
    /// From 0, as things were when the last step began, to 1, as they are now. The clone's transform goes along, so
    /// move clones after `step`. Parameters, the priority blend and IK targets keep their present values.
    float fraction = 1;
    /// The pose as the clips and root motion have it, without goals, `set_joint`, `reach` and `aim`.
    bool before_ik = false;
};

/// Replaces the parts that are set of a joint's transform relative to its parent.
struct JointPose {
    std::optional<Vec3> position;
    std::optional<Quat> rotation;
    std::optional<Vec3> scale;
    float weight = 1;
};

/// Two-bone IK: bends a limb so that its end reaches a point.
struct Reach {
    Vec3 target{};
    std::optional<Vec3> pole;  ///< A point for the elbow or knee to face. Left out, it bends as the clip has it.
    float weight = 1;
    Space space = Space::world;
    Ref middle{}, upper{};         ///< Left out, the end's parent and grandparent.
    std::optional<Quat> rotation;  ///< Of the end, in `space`. Left out, it turns with the limb.
};

/// Aim IK: turns a joint towards a point.
struct Aim {
    Vec3 target{};
    Vec3 forward{0, 0, 1};  ///< What should face the target: a direction in model space, in the stored pose.
    float weight = 1;
    float max_angle = 3.1415927f;  ///< Radians, from where the clips have it.
    Space space = Space::world;
};

/// One goal's values for a list of clones. Each array has one value for each clone, or is empty. With neither targets
/// nor rotations, only the weights change.
struct GoalValues {
    std::span<const Vec3> targets;    ///< For GoalKind::joint, positions.
    std::span<const Vec3> poles;      ///< For a reach: points for the elbow or knee to face.
    std::span<const Quat> rotations;  ///< For the end of a reach, or for GoalKind::joint.
    std::span<const float> weights;   ///< From 0, which turns the goal off, to 1, which is the default.
};

struct AttachOptions {
    /// False leaves out the scale that the joint has in its model, so that what it holds keeps its own size. The scale
    /// of the parent clone applies either way.
    bool joint_scale = true;
};

/// How many bones are evaluated. The others follow their parents, so a palette has all its matrices at every level.
enum class PoseDetail : std::uint8_t {
    full,
    medium,  ///< Without the bones of small parts, such as fingers.
    low,     ///< Usually without hands, feet and head too, and without the goals that are only shown.
};

/// None of these can change the simulation.
struct PoseOptions {
    std::optional<std::span<const CloneId>> clones;  ///< Left out, all.
    std::optional<std::span<Mat3x4>> into;           ///< Your memory, as for `pose_into`. Left out, the world's.
    /// Shows the last step at this fraction (see JointQuery), for frames that come between ticks. Clones are then
    /// drawn, and their bounds given, where they were at that moment.
    float fraction = 1;
    PoseDetail detail = PoseDetail::full;  ///< The most that any clone gets.
    /// Clones farther than this from `viewer` get medium detail, and from twice as far low detail.
    float full_detail_distance = std::numeric_limits<float>::infinity();
    Vec3 viewer{};
    /// Keeps what each clone showed before this call, for motion vectors. Then make one such call a frame.
    bool keep_previous = false;
    /// Measures bounds while posing, so that `World::bounds` and a DrawList need not read the palettes.
    bool bounds = true;
};

/// The parts of a Material that a clone can have its own values of.
struct Surface {
    Color diffuse{}, ambient{}, specular{}, emissive{};
    TexturePtr texture;
    bool operator==(const Surface&) const = default;
};

/// Changes the parts that are set.
struct MaterialOverride {
    std::optional<Color> diffuse;
    std::optional<float> alpha;  ///< Of the diffuse colour, alone.
    std::optional<Color> ambient, specular, emissive;
    std::optional<TexturePtr> texture;  ///< A null pointer takes the texture off.
};

}  // namespace bunshin
