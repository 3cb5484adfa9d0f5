#pragma once

// The rules that clones share: events, blend spaces, layers and state machines. A clone needs none of them to play,
// blend and fade clips. Times are in seconds, and everything refers to everything else by name.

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

/// A number that each clone has its own value of.
struct ParameterDef {
    std::string name;
    float value = 0;  ///< In a new clone.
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
    std::string clip;
    float x = 0, y = 0;
};

/// Clips on a line or a plane, blended by the clone's parameters and kept in phase. It plays wherever a clip can.
struct BlendSpaceDef {
    std::string name;
    std::string x, y;  ///< Parameters; `y` is empty for a line.
    std::vector<BlendPoint> points;
    /// The names of events that the clips pass together, such as the two footfalls. With none, they start together.
    std::vector<std::string> markers;
};

struct StateDef {
    std::string name;
    std::string clip;  ///< A clip or a blend space. Empty leaves the layer silent.
    Playback playback = Playback::loop;
    float speed = 1;
};

/// Taken at the start of a step in which all of its conditions hold. The first in the list wins.
struct TransitionDef {
    std::string from;  ///< Empty for any state but `to`.
    std::string to;
    /// Each is a trigger, as in "attack", or a parameter with <, <=, >, >=, == or != and a number, as in "speed > 0.1".
    std::vector<std::string> when;
    double after = 0;     ///< The least time in the state.
    bool at_end = false;  ///< Waits until the state's clip has played through once.
    double fade = 0.2;
    Ease ease = Ease::linear;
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

struct ControllerDef {
    std::vector<ParameterDef> parameters;
    std::vector<std::string> triggers;
    std::vector<EventDef> events;
    std::vector<FootfallDef> footfalls;
    std::vector<BlendSpaceDef> blend_spaces;
    /// From the bottom up. The first is the base: it has no mask and is not additive. Empty gives one named "base".
    std::vector<LayerDef> layers;
    std::optional<RootMotionDef> root_motion;
};

/// A ControllerDef, checked and bound to one model. It never changes, so any number of clones and threads may share it.
class Controller {
public:
    explicit Controller(std::unique_ptr<const detail::ControllerData> data);
    ~Controller();

    const ModelPtr& model() const;

    /// Indices spare World's calls the search for a name. Blend spaces count on from the model's clips, and triggers
    /// from the parameters. The error lists the names that exist.
    Result<std::uint32_t> find_clip(std::string_view name) const;
    Result<std::uint32_t> find_parameter(std::string_view name) const;
    Result<std::uint32_t> find_layer(std::string_view name) const;

    /// A hash of the rules and of the model.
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
