#include <algorithm>
#include <utility>

#include "base/float_mode.h"
#include "base/hash.h"
#include "base/text.h"
#include "control/compiler.h"

namespace bunshin {
namespace detail {
namespace {

/// Hashes a ControllerDef field by field.
struct Fingerprint {
    std::uint64_t hash = 0;

    template <class... Values>
    void add(const Values&... values) {
        (mix(values), ...);
    }

    /// For a field that release 1 did not have. While it is unused, it changes no fingerprint.
    template <class... Values>
    void add_if(bool used, const char* field, const Values&... values) {
        if (used) add(std::string(field), values...);
    }

    template <class Value>
    requires std::is_scalar_v<Value>
    void mix(Value value) { hash = hash_values(std::span(&value, 1), hash); }
    template <class Item>
    void mix(const std::vector<Item>& items) {
        mix(std::uint64_t{items.size()});
        for (const Item& item : items) mix(item);
    }
    void mix(const std::string& text) { hash = hash_values(text, hash + 1); }
    void mix(const ParameterDef& d) { add(d.name, d.value); }
    void mix(const EventDef& d) { add(d.name, d.clip, d.time, d.value); }
    void mix(const FootfallDef& d) { add(d.name, d.joint, d.clips); }
    void mix(const BlendPoint& d) { add(d.clip, d.x, d.y); }
    void mix(const TriggerDef& d) { add(d.name, d.hold); }
    void mix(const WindowDef& d) { add(d.name, d.clip, d.from, d.to.value_or(-1), d.warp); }
    void mix(const ClipChoice& d) { add(d.clip, d.weight); }
    void mix(const BlendSpaceDef& d) {
        add(d.name, d.x, d.y, d.points, d.markers);
        add_if(d.match_travel || !d.travel_parameter.empty(), "match_travel", d.travel_parameter);
    }
    void mix(const StateDef& d) {
        add(d.name, d.clip, d.playback, d.speed);
        add_if(!d.speed_parameter.empty(), "speed_parameter", d.speed_parameter);
        add_if(!d.random.empty(), "random", d.random);
        add_if(!d.states.empty(), "states", d.states, d.transitions);
    }
    void mix(const TransitionDef& d) {
        add(d.from, d.to, d.when, d.after, d.at_end, d.fade, d.ease);
        add_if(d.blend != Blend::cross_fade, "blend", d.blend);
        add_if(d.in_phase, "in_phase");
    }
    void mix(const MaskEntry& d) { add(d.name, d.weight); }
    void mix(const LayerDef& d) {
        add(d.name, d.mask, d.weight, d.additive, d.reference, d.reference_time, d.states, d.transitions);
    }
    void mix(const RootMotionDef& d) { add(d.joint, d.turn, d.vertical, d.up.x, d.up.y, d.up.z); }
    void mix(const AimShare& d) { add(d.joint, d.share, d.max_angle); }
    void mix(const GoalDef& d) {
        const Vec3 forward = d.forward.value_or(Vec3{});
        add(d.name, d.kind, d.joint, d.space, d.middle, d.upper, forward.x, forward.y, forward.z, d.max_angle,
            d.spread);
    }
    void mix(const Vec3& v) { add(v.x, v.y, v.z); }
    void mix(const std::optional<Vec3>& v) { add(v.has_value(), v.value_or(Vec3{})); }
    void mix(const ColliderDef& d) { add(d.name, d.shape, d.joint, d.position, d.end, d.normal, d.radius, d.inside); }
    void mix(const SpringSettings& d) {
        add(d.stiffness, d.drag, d.gravity, d.gravity_direction, d.wind, d.radius, d.max_angle);
    }
    void mix(const SpringDef& d) { add(d.name, d.joints, d.tip, d.settings, d.colliders, d.center); }
    void mix(const RagdollDef& d) { add(d.name, d.joints, d.mask, d.positions); }
    void mix(const FootDef& d) { add(d.ankle, d.toe, d.knee, d.hip); }
    void mix(const FeetDef& d) { add(d.legs, d.pelvis, d.weight, d.hold, d.max_step, d.max_slope); }
    void mix(const ControllerDef& d) {
        add(d.parameters, d.triggers, d.events, d.footfalls, d.blend_spaces, d.layers);
        if (d.root_motion) mix(*d.root_motion);
        add_if(!d.waiting_triggers.empty(), "waiting_triggers", d.waiting_triggers);
        add_if(!d.windows.empty(), "windows", d.windows);
    }
};

void add_parameter(Compiler& c, const ParameterDef& parameter) {
    c.new_name("parameter or trigger", parameter.name, c.rules.parameters);
    c.number("parameter's value", parameter.value);
    if (c.rules.parameters.size() == max_parameters) {
        c.fail({ErrorCode::limit_exceeded, concat("a controller has at most ", max_parameters, " parameters")});
    }
    if (!c.failed()) c.rules.parameters.push_back(parameter);
}

void compile_parameters(Compiler& c) {
    for (const ParameterDef& parameter : c.def.parameters)
        add_parameter(c.at("parameters." + parameter.name), parameter);
    c.rules.first_trigger = static_cast<std::uint32_t>(c.rules.parameters.size());
    for (std::size_t i = 0; i < c.def.triggers.size(); ++i) {
        add_parameter(c.at(element("", "triggers", i)), {c.def.triggers[i], 0});
        c.rules.holds.push_back(1);
    }
    c.rules.first_waiting = static_cast<std::uint32_t>(c.rules.parameters.size());
    for (std::size_t i = 0; i < c.def.waiting_triggers.size(); ++i) {
        const TriggerDef& trigger = c.def.waiting_triggers[i];
        add_parameter(c.at(element("", "waiting_triggers", i)), {trigger.name, 0});
        c.number("trigger's hold", trigger.hold, 0);
        if (!c.failed()) c.rules.holds.push_back(static_cast<float>(std::max(trigger.hold, time_slack)));
    }
}

void compile_root_motion(Compiler& c) {
    if (!c.def.root_motion) return;
    const RootMotionDef& def = *c.def.root_motion;
    const std::uint32_t joint = c.at("root_motion.joint").movable_joint(c.model, def.joint);
    c.at("root_motion.up").direction("up direction", def.up);
    if (!c.failed()) c.rules.root = make_root_rules(c.model.binding, c.model.placements[joint].bone, def);
}

template <class Items>
Result<std::uint32_t> index_of(std::string_view kind, std::string_view name, const Model& model, const Items& items) {
    Checks checks;
    const std::uint32_t index = checks.find(kind, name, model.name(), items);
    if (checks.failed()) return checks.error();
    return index;
}

}  // namespace

void Compiler::fail_name(std::string_view kind, const std::string& name) {
    fail(name.empty() ? concat("a ", kind, " needs a name")
                      : concat("there is already a ", kind, " named ", quote(name)));
}

std::uint32_t Compiler::clip(const std::string& name) {
    const std::uint32_t index = motions.find(name);
    return index < model.clips.size() ? index : find("clip", name, model.name, model.clips);
}

std::uint32_t Compiler::motion(const std::string& name) {
    const std::uint32_t index = motions.find(name);
    return index != no_index || failed() ? index : find("clip", name, model.name, rules.named_motions());
}

std::uint32_t Compiler::parameter(const std::string& name) {
    return find("parameter", name, "the controller", std::span(rules.parameters).first(rules.first_trigger));
}

std::string element(std::string_view above, std::string_view list, std::size_t index) {
    return concat(above, above.empty() ? "" : ".", list, '[', index, ']');
}

Result<ControllerPtr> compile(ModelPtr model, const ControllerDef& def, const Locator& locate) {
    const detail::DefaultFloats default_floats;
    if (!model) return Error{ErrorCode::invalid_argument, "a controller needs a model"};
    auto rules = std::make_unique<ControllerData>();
    rules->model = std::move(model);
    Compiler compiler(def, *rules);
    for (const auto stage : {compile_parameters, compile_root_motion, compile_motions, compile_spaces, compile_windows,
                             compile_layers, compile_goals, compile_ragdolls, compile_springs}) {
        stage(compiler);
        if (compiler.failed()) return locate(compiler.path(), compiler.error());
    }
    measure_cue_densities(*rules);
    Fingerprint fingerprint{rules->model->fingerprint()}, shown;
    fingerprint.add(def);
    for (const GoalDef& goal : def.goals) (goal.simulated ? fingerprint : shown).add(goal);
    if (def.feet) shown.add(*def.feet);
    if (!def.springs.chains.empty()) shown.add(def.springs.chains, def.springs.colliders);
    if (!def.ragdolls.empty()) fingerprint.add(def.ragdolls);
    rules->bare = rules->parameters.empty() && rules->event_names.empty() && def.layers.empty() && !rules->root &&
                  def.ragdolls.empty() && def.windows.empty();
    // Goals end that, which changes a clone's records even if they are only shown.
    if ((!def.goals.empty() || def.feet) && std::exchange(rules->bare, false)) fingerprint.add(true);
    rules->def = def;
    rules->fingerprint = fingerprint.hash;
    rules->shown_fingerprint = shown.hash;
    return ControllerPtr(std::allocate_shared<Controller>(HeapAllocator<Controller>(), std::move(rules)));
}

ControllerPtr bare_controller(const ModelPtr& model, const Allocator& heap) {
    const HeapScope scope(heap);
    return *make_controller(model, {});
}

}  // namespace detail

Controller::Controller(std::unique_ptr<const detail::ControllerData> data) : data_(std::move(data)) {}
Controller::~Controller() = default;

const ModelPtr& Controller::model() const { return data_->model; }
const ControllerDef& Controller::def() const { return data_->def; }
std::uint64_t Controller::fingerprint() const { return data_->fingerprint; }

Result<std::uint32_t> Controller::find_clip(std::string_view name) const {
    return detail::index_of("clip", name, *model(), data_->named_motions());
}

Result<std::uint32_t> Controller::find_parameter(std::string_view name) const {
    return detail::index_of("parameter or trigger", name, *model(), data_->parameters);
}

Result<std::uint32_t> Controller::find_layer(std::string_view name) const {
    return detail::index_of("layer", name, *model(), data_->layers);
}

Result<std::uint32_t> Controller::find_goal(std::string_view name) const {
    return detail::index_of("goal", name, *model(), data_->goals);
}

Result<std::uint32_t> Controller::find_window(std::string_view name) const {
    return detail::index_of("window", name, *model(), data_->windows);
}

Result<ControllerPtr> make_controller(ModelPtr model, const ControllerDef& def) {
    return detail::compile(std::move(model), def, [](std::string_view path, const Error& error) {
        return Error{error.code, detail::concat(path, ": ", error.message)};
    });
}

}  // namespace bunshin
