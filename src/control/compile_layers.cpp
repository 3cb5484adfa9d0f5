#include <algorithm>
#include <array>
#include <cmath>

#include "base/read_float.h"
#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

/// In the order of Comparison, which has each before any that it begins with.
constexpr std::array<std::string_view, 6> operators{"<=", ">=", "==", "!=", "<", ">"};

std::string_view trimmed(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    return text;
}

Condition read_condition(Compiler& c, std::string_view text) {
    const std::size_t sign = std::min(text.find_first_of("<>=!"), text.size());
    Condition condition;
    if (sign < text.size()) {
        const auto found = std::find_if(operators.begin(), operators.end(),
                                        [&](std::string_view each) { return text.substr(sign).starts_with(each); });
        const std::string_view digits = found != operators.end() ? trimmed(text.substr(sign + found->size())) : "";
        const std::optional<float> number = read_float(digits);
        if (!number) {
            c.fail(concat("the condition ", quote(text), " must be a trigger, or a parameter with one of ",
                          quote_list(operators), " and a number"));
        }
        condition.value = number.value_or(0);
        c.number("number in a condition", condition.value);
        condition.comparison = static_cast<Comparison>(found - operators.begin());
    }
    condition.parameter =
        c.find("parameter or trigger", trimmed(text.substr(0, sign)), "the controller", c.rules.parameters);
    return condition;
}

void add_states(Compiler& c, const LayerDef& def, const std::string& above, Layer& layer) {
    for (std::size_t i = 0; i < def.states.size(); ++i) {
        const StateDef& state = def.states[i];
        const std::string path = element(above, "states", i);
        c.at(path + ".name").new_name("state", state.name, layer.states);
        c.at(path + ".speed").number("speed", state.speed);
        std::uint32_t motion = no_index;
        if (!state.clip.empty()) {
            motion = c.at(path + ".clip").find("clip", state.clip, c.model.name, c.rules.named_motions());
            if (state.playback == Playback::ping_pong && c.rules.motions[motion].space) {
                c.at(path + ".playback").fail(concat("blend space ", quote(state.clip), " cannot play ping-pong"));
            }
        }
        c.rules.fastest_state = std::max<double>(c.rules.fastest_state, std::abs(state.speed));
        layer.states.push_back({state.name, motion, state.playback, state.speed, {}});
    }
}

void add_transition(Compiler& c, const TransitionDef& def, const std::string& path, Layer& layer) {
    const auto state = [&](const char* key, const std::string& name) {
        return c.at(path + key).find("state", name, layer.name, layer.states);
    };
    const std::uint32_t from = def.from.empty() ? no_index : state(".from", def.from);
    Transition transition{state(".to", def.to), {}, def.after, def.fade, def.at_end, def.ease};
    c.at(path + ".after").number("time to wait", def.after, 0);
    c.at(path + ".fade").number("fade's length", def.fade, 0);
    for (std::size_t i = 0; i < def.when.size(); ++i) {
        transition.conditions.push_back(read_condition(c.at(element(path, "when", i)), def.when[i]));
    }
    for (std::uint32_t index = 0; index < layer.states.size(); ++index) {
        if (from == no_index ? index != transition.to : index == from) {
            layer.states[index].transitions.push_back(transition);
        }
    }
}

void add_layer(Compiler& c, const LayerDef& def, const std::string& path) {
    c.at(path + ".name").new_name("layer", def.name, c.rules.layers);
    c.at(path + ".weight").number("layer's weight", def.weight, 0, 1);
    if (c.rules.layers.empty() && (!def.mask.empty() || def.additive || def.weight != 1)) {
        c.at(path).fail("the first layer is the base: it has no mask, a weight of 1, and is not additive");
    }
    Layer layer{.name = def.name, .weight = def.weight, .additive = def.additive};
    if (!def.mask.empty()) layer.mask = read_mask(c, def.mask, path);
    layer.reference.clip = c.model.binding.set->rest_clip();
    if (!def.reference.empty()) {
        layer.reference.clip = c.at(path + ".reference").clip(def.reference);
        if (!def.additive) c.fail("only an additive layer has a reference");
    }
    layer.reference.time = static_cast<float>(std::clamp(def.reference_time, -largest, largest));
    c.at(path + ".reference_time")
        .number("reference's time", layer.reference.time, 0, c.model.binding.set->clips[layer.reference.clip].duration);
    add_states(c, def, path, layer);
    for (std::size_t i = 0; i < def.transitions.size(); ++i) {
        add_transition(c, def.transitions[i], element(path, "transitions", i), layer);
    }
    c.rules.has_machines = c.rules.has_machines || !def.transitions.empty();
    c.rules.layers.push_back(std::move(layer));
}

}  // namespace

Mask read_mask(Compiler& c, std::span<const MaskEntry> entries, const std::string& path) {
    const ModelData& model = c.model;
    std::vector<float> joints(model.joints.size()), morphs(model.morphs.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const MaskEntry& entry = entries[i];
        c.at(element(path, "mask", i)).number("mask's weight", entry.weight, 0, 1);
        const Result<std::uint32_t> top = c.rules.model->find_joint(entry.name);
        if (!top) {
            const Result<std::uint32_t> morph = c.rules.model->find_morph(entry.name);
            if (morph) morphs[*morph] = entry.weight;
            if (!morph) c.fail(top.error());
            continue;
        }
        std::vector<bool> below(joints.size());
        for (std::uint32_t joint = *top; joint < joints.size(); ++joint) {
            const std::uint32_t parent = model.joints[joint].parent;
            below[joint] = joint == *top || (parent != no_index && below[parent]);
            if (below[joint]) joints[joint] = entry.weight;
        }
    }
    std::vector<float> bones(model.bone_joints.size());
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (model.bone_joints[bone] != no_index) bones[bone] = joints[model.bone_joints[bone]];
    }
    return make_mask(model.binding, std::move(bones), std::move(morphs));
}

void compile_layers(Compiler& compiler) {
    const std::vector<LayerDef>& layers = compiler.def.layers;
    if (layers.empty()) compiler.rules.layers.push_back({.name = "base"});
    if (layers.size() > max_layers) {
        compiler.at(element("", "layers", max_layers))
            .fail({ErrorCode::limit_exceeded, concat("a controller has at most ", max_layers, " layers")});
    }
    for (std::size_t i = 0; i < layers.size() && !compiler.failed(); ++i) {
        add_layer(compiler, layers[i], element("", "layers", i));
    }
}

}  // namespace bunshin::detail
