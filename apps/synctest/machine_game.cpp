#include "synctest/machine_game.h"

#include <algorithm>
#include <array>

#include "bunshin/control.h"
#include "bunshin/explain.h"

namespace bunshin::synctest {
namespace {

void add_windows(ControllerDef& def, std::span<const Clip* const> clips, Dice& dice) {
    for (const Clip* clip : clips) {
        def.windows.push_back({"cancel", clip->name, clip->duration < 0.01f ? 0 : clip->duration * 0.8 * dice.unit()});
        if (clip->duration < 0.01f) continue;
        def.windows.push_back({"lunge", clip->name, clip->duration * 0.3 * dice.unit(),
                               clip->duration * (0.4 + 0.6 * dice.unit()), def.root_motion.has_value()});
    }
}

}  // namespace

void add_machine_rules(ControllerDef& def, const ModelPtr& model, std::span<const Clip* const> clips, Dice& dice) {
    const auto any = [&] { return clips[dice.below(clips.size())]->name; };
    def.parameters.push_back({"rate", 1});
    def.waiting_triggers = {{"combo", 0.3}};
    add_windows(def, clips, dice);
    def.blend_spaces.push_back({"synctest gait", "y", "", {}, def.blend_spaces[0].markers, true});
    for (std::size_t i = 0; i < std::min<std::size_t>(clips.size(), 6); ++i) {
        def.blend_spaces.back().points.push_back({clips[i]->name, 0.5f * static_cast<float>(i) - 1});
    }
    if (!make_controller(model, def)) def.blend_spaces.back().match_travel = false;  // none of the clips travels
    def.blend_spaces.push_back(
        {"synctest nest", "rate", "", {{"synctest gait", 0}, {"synctest plane", 1}, {any(), 2}}});

    const StateDef finisher{.name = "finisher", .states = {{"last", any(), Playback::once}}};
    const StateDef combo{
        .name = "fight",
        .states = {{"opener", "", Playback::once, 1.5f, "rate", {{any(), 2}, {any()}, {any(), 0.5f}}}, finisher},
        .transitions = {{"opener", "finisher", {"combo and cancel"}, 0, false, 0.05},
                        {.from = "finisher", .to = "gait", .at_end = true}}};
    LayerDef& base = def.layers[0];
    base.states.insert(
        base.states.end(),
        {{"gait", "synctest gait"}, {.name = "nest", .clip = "synctest nest", .speed_parameter = "rate"}, combo});
    base.transitions.insert(base.transitions.begin(),
                            {{.to = "fight", .when = {"combo and (rate > x or not y < 0)"}, .fade = 0.1},
                             {.from = "fight", .to = "nest", .after = 1.2},
                             {.from = "line", .to = "gait", .after = 0.4, .in_phase = true},
                             {.from = "gait",
                              .to = "nest",
                              .when = {"lunge or x >= y"},
                              .after = 0.7,
                              .ease = Ease::in_out,
                              .in_phase = true},
                             {.from = "nest", .to = "line", .after = 0.9, .in_phase = true}});
    def.layers[1].states.push_back({.name = "fidget", .random = {{any()}, {"synctest line"}}});
    def.layers[1].transitions.push_back({.to = "fidget", .when = {"combo or act and not cancel"}});
    def.layers[1].transitions.push_back({.from = "fidget", .to = "silent", .at_end = true});
}

ControllerDef edited_rules(ControllerDef def) {
    std::ranges::reverse(def.parameters);
    std::ranges::reverse(def.blend_spaces);
    std::ranges::reverse(def.layers[0].states);
    def.layers[0].states.back().speed = 1.5f;
    def.layers[1].states.back().name = "squirm";
    for (TransitionDef& transition : def.layers[1].transitions) {
        if (transition.to == "fidget") transition.to = "squirm";
        if (transition.from == "fidget") transition.from = "squirm";
    }
    return def;
}

Status direct_machines(World& world, std::span<const CloneId> clones, Dice& dice, std::uint64_t& digest) {
    constexpr std::size_t most = 4;
    clones = clones.subspan(dice.below(clones.size()));
    clones = clones.first(std::min(clones.size(), most));
    switch (dice.below(7)) {
        case 0:
        case 1: {
            const std::array<float, most> values{dice.around(2), dice.around(2), dice.around(2), dice.around(2)};
            return set_parameters(world, clones, dice.below(3), std::span(values).first(clones.size()));
        }
        case 2:
            return set_triggers(world, clones, "combo");
        case 3: {
            std::array<std::uint8_t, most> inside{};
            Status status = in_window(world, clones, "cancel", std::span(inside).first(clones.size()));
            for (const std::uint8_t each : inside) digest = mix(digest, each);
            return status;
        }
        case 4: {
            const Result<MachineReport> report = explain_machine(world, clones[0], dice.below(2));
            if (!report) return report.error();
            for (const TransitionReport& each : report->transitions) digest = mix(digest, each.reason.size());
            return {};
        }
        default: {
            WarpTarget target{dice.point(5), dice.rotation()};
            if (dice.one_in(2)) target.rotation.reset();
            return dice.one_in(8) ? cancel_warp(world, clones[0], "lunge") : warp_to(world, clones[0], "lunge", target);
        }
    }
}

}  // namespace bunshin::synctest
