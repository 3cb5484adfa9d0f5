#pragma once

// A ControllerDef with its names resolved. A clone that was spawned without a controller has an empty one.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/heap.h"
#include "bunshin/controller.h"
#include "control/blend_space.h"
#include "control/cue_density.h"
#include "control/goals.h"
#include "control/machine.h"
#include "control/root_motion.h"
#include "control/window.h"
#include "pose/inertia.h"

namespace bunshin::detail {

/// A motion's own name, or a view of its clip's, which the model keeps.
class MotionName {
public:
    MotionName() = default;
    MotionName(const std::string& own) : own_(own) {}
    explicit MotionName(const Clip& clip) : clips_(&clip.name) {}

    operator std::string_view() const { return clips_ != nullptr ? *clips_ : own_; }
    bool operator==(std::string_view other) const { return std::string_view(*this) == other; }

private:
    std::string own_;
    const std::string* clips_ = nullptr;
};

/// What a track can play.
struct Motion {
    MotionName name;
    std::uint32_t clip = 0;  ///< In PackedSet::clips, unless there is a `space`.
    std::optional<BlendSpace> space;
    std::vector<Cue> cues;                    ///< Of a clip, by position.
    std::vector<Cue> ping_pong_cues;          ///< The same, there and back.
    std::vector<std::uint32_t> cue_names;     ///< Of all that it can fire, sorted.
    std::vector<Cue> markers;                 ///< What a transition keeps in phase by.
    std::vector<std::uint32_t> marker_names;  ///< Of those, sorted.
    std::vector<Window> windows;              ///< Of a clip.
};

struct Layer {
    std::string name;
    std::optional<Mask> mask;
    float weight = 1;
    bool additive = false;
    Sample reference{};
    Machine machine;
};

/// So that an index fits in ChangeState.
inline constexpr std::size_t max_parameters = 256;

/// What is not empty in a bare one is an OwnedVector, since a world makes those.
struct ControllerData : OwnedObject {
    ModelPtr model;
    ControllerDef def;
    OwnedVector<Motion> motions;  ///< The model's clips, the blend spaces, then the stored pose.
    OwnedVector<double> lengths;  ///< Of each motion: its duration, or its segments.
    std::vector<std::string> event_names;
    std::vector<CueDensity> densities;     ///< Of each motion, if there are any events.
    CueDensity densest;                    ///< The most that any of them has.
    double fastest_state = 0;              ///< The highest speed that a state gives its track, before its parameter.
    std::vector<ParameterDef> parameters;  ///< With the triggers, which are 0 until they are set.
    std::uint32_t first_trigger = 0;
    /// Triggers from this one on wait: they hold the seconds that they have left, and the others hold 1.
    std::uint32_t first_waiting = 0;
    std::vector<float> holds;  ///< What each of all the triggers is set to.
    std::vector<NamedWindow> windows;
    std::uint32_t warps = 0, machine_times = 0;  ///< For each clone.
    OwnedVector<Layer> layers;                   ///< At least the base.
    std::optional<RootRules> root;
    std::vector<NamedGoal> goals;
    GoalList simulated, shown;
    std::optional<FeetRules> feet;
    std::optional<SpringPlan> springs;
    std::vector<RagdollPlan> ragdolls;
    std::size_t ragdoll_floats = 0;  ///< The most that any takes for a clone.
    InertiaLayout inertia;
    bool has_inertial_transitions = false;
    OwnedVector<Mat3x4> inverse_rest;             ///< For each bone, from model space to its own in the stored pose.
    bool has_machines = false;                    ///< Whether any has a transition.
    bool keeps_phase = false;                     ///< Whether any transition does.
    std::vector<std::uint32_t> speed_parameters;  ///< Those that states follow.
    /// Whether a clone has only tracks that play clips. Then a motion's index is its clip's.
    bool bare = true;
    std::uint64_t fingerprint = 0;
    std::uint64_t shown_fingerprint = 0;  ///< Of what the other leaves out; 0 if there is none.

    std::uint32_t rest_motion() const { return static_cast<std::uint32_t>(motions.size()) - 1; }
    std::span<const Motion> named_motions() const { return std::span(motions).first(rest_motion()); }
    /// How many of each a row of a Group has.
    std::size_t layer_states() const { return bare ? 0 : layers.size(); }
    std::size_t root_states() const { return root ? 1 : 0; }
    std::size_t spring_floats() const { return springs ? springs->memory : 0; }
    std::size_t foot_states() const { return feet ? feet->legs.size() : 0; }
};

/// Puts the place of a mistake into its message. The path is as in "layers[1].states[0].clip".
using Locator = std::function<Error(std::string_view path, const Error& error)>;

Result<ControllerPtr> compile(ModelPtr model, const ControllerDef& def, const Locator& locate);

/// That of an empty ControllerDef, all in that allocator's memory.
ControllerPtr bare_controller(const ModelPtr& model, const Allocator& heap);

}  // namespace bunshin::detail
