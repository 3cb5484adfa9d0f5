// The panel of a controller that runs live.

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "bunshin/control.h"
#include "cli/report.h"
#include "viewer/rehearsal.h"

namespace bunshin::app {
namespace {

const ImVec4 lit{0.55f, 0.9f, 0.5f, 1}, dimmed{0.62f, 0.62f, 0.66f, 1}, plain{1, 1, 1, 1}, alarming{1, 0.75f, 0.35f, 1};

void draw_line(const ImVec4& color, std::string_view text) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextWrapped("%s", cli::printable(text).c_str());
    ImGui::PopStyleColor();
}

/// From 0 to 1 or twice its default, and as far as any blend space has points for it.
std::pair<float, float> slider_range(const ControllerDef& def, const ParameterDef& parameter) {
    float least = std::min(2 * parameter.value, 0.0f), most = std::max(2 * parameter.value, 1.0f);
    for (const BlendSpaceDef& space : def.blend_spaces) {
        for (const BlendPoint& point : space.points) {
            const float at = space.x == parameter.name ? point.x : space.y == parameter.name ? point.y : 0;
            least = std::min(least, 1.25f * at);
            most = std::max(most, 1.25f * at);
        }
    }
    return {least, most};
}

void draw_parameters(Rehearsal& rehearsal) {
    const ControllerDef& def = rehearsal.controller().def();
    for (const ParameterDef& parameter : def.parameters) {
        float value = cli::take(rehearsal.world().parameter(rehearsal.lead(), parameter.name));
        const auto [least, most] = slider_range(def, parameter);
        ImGui::PushID(parameter.name.c_str());
        ImGui::SetNextItemWidth(150);
        if (ImGui::SliderFloat("", &value, least, most, "%.2f") && std::abs(value) <= 1e9f) {
            rehearsal.set_parameter(parameter.name, value);
        }
        ImGui::SameLine();
        draw_line(plain, parameter.name);
        ImGui::PopID();
    }
}

void draw_triggers(Rehearsal& rehearsal, std::span<const std::string_view> set) {
    const ControllerDef& def = rehearsal.controller().def();
    std::vector<std::string> names = def.triggers;
    for (const TriggerDef& trigger : def.waiting_triggers) names.push_back(trigger.name);
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string label = cli::printable(names[i]);
        if (i > 0 && ImGui::GetItemRectMax().x + ImGui::CalcTextSize(label.c_str()).x + 24 < right) ImGui::SameLine();
        ImGui::PushID(static_cast<int>(i));
        ImGui::PushStyleColor(ImGuiCol_Text, std::ranges::count(set, names[i]) != 0 ? lit : plain);
        if (ImGui::Button(label.c_str())) rehearsal.trigger(names[i]);
        ImGui::PopStyleColor();
        ImGui::PopID();
    }
}

void draw_windows(const Rehearsal& rehearsal) {
    std::set<std::string_view> seen;
    for (const WindowDef& window : rehearsal.controller().def().windows) {
        if (!seen.insert(window.name).second) continue;
        const bool open = cli::take(in_window(rehearsal.world(), rehearsal.lead(), window.name));
        draw_line(open ? lit : dimmed, fmt::format("{}: {}", window.name, open ? "open" : "closed"));
    }
}

void draw_states(Rehearsal& rehearsal, std::uint32_t layer, const std::vector<StateDef>& states,
                 const MachineReport& report) {
    ImGui::Indent(10);
    for (const StateDef& state : states) {
        const bool inside = std::ranges::count(report.states, state.name) != 0;
        ImGui::PushID(state.name.c_str());
        if (ImGui::Selectable("", inside)) rehearsal.set_state(state.name, layer);
        ImGui::SameLine(0, 0);
        draw_line(inside ? lit : plain, state.name == report.states.back()
                                            ? fmt::format("{}, {:.1f} s", state.name, report.time)
                                            : state.name);
        ImGui::PopID();
        draw_states(rehearsal, layer, state.states, report);
    }
    ImGui::Unindent(10);
}

}  // namespace

void draw_rehearsal_panel(Rehearsal& rehearsal) {
    const ControllerDef& def = rehearsal.controller().def();
    std::vector<std::pair<std::uint32_t, MachineReport>> machines;
    for (std::uint32_t layer = 0; layer < def.layers.size(); ++layer) {
        if (def.layers[layer].states.empty()) continue;
        machines.emplace_back(layer, cli::take(explain_machine(rehearsal.world(), rehearsal.lead(), layer)));
    }
    draw_parameters(rehearsal);
    draw_triggers(rehearsal, machines.empty() ? std::span<const std::string_view>() : machines[0].second.triggers);
    if (def.root_motion) {
        if (bool travelling = rehearsal.travelling(); ImGui::Checkbox("Travel", &travelling))
            rehearsal.set_travelling(travelling);
        ImGui::SameLine();
        ImGui::TextDisabled("at %.2f a second", rehearsal.speed());
    }
    draw_windows(rehearsal);
    for (const Loss& loss : rehearsal.losses()) draw_line(alarming, "Reloaded: " + loss.what);
    for (const auto& [layer, report] : machines) {
        ImGui::Separator();
        ImGui::PushID(static_cast<int>(layer));
        draw_line(dimmed, "Layer " + def.layers[layer].name);
        draw_states(rehearsal, layer, def.layers[layer].states, report);
        ImGui::PopID();
    }
    // These change their height as they go, so they come after all that can be clicked.
    ImGui::Separator();
    for (const auto& [layer, report] : machines) {
        for (const TransitionReport& each : report.transitions) {
            if (each.verdict == Verdict::elsewhere) continue;
            const bool fires = each.verdict == Verdict::fires;
            draw_line(fires ? lit : dimmed, fmt::format("{} {}: {}", fires ? "To" : "Not to", each.to, each.reason));
        }
    }
}

void draw_rehearsal_history(const Rehearsal& rehearsal) {
    for (const TakenTransition& taken : rehearsal.history()) {
        draw_line(&taken == &rehearsal.history().front() ? plain : dimmed,
                  fmt::format("{:.2f}  {}", taken.time, taken.title));
        if (!ImGui::IsItemHovered() || taken.others.empty()) continue;
        ImGui::BeginTooltip();
        for (const std::string& other : taken.others) ImGui::TextUnformatted(cli::printable(other).c_str());
        ImGui::EndTooltip();
    }
}

}  // namespace bunshin::app
