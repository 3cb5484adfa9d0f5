// The strip along the bottom of the viewer.

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/report.h"
#include "viewer/viewer.h"

namespace bunshin::app {
namespace {

/// How long a marker stays lit after the playhead has passed it.
constexpr double flash_seconds = 0.15;

}  // namespace

void Viewer::draw_track() {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.0f),
                      std::max(ImGui::GetContentRegionAvail().y, 1.0f)};
    const float bottom = low.y + size.y;
    const double duration = exhibit_->duration(), rate = frame_rate();
    ImGui::InvisibleButton("track", size);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(low, {low.x + size.x, bottom}, ImGui::GetColorU32(ImGuiCol_FrameBg), 3);
    if (!(duration > 0)) return;

    if (ImGui::IsItemActive()) {
        const double time = (ImGui::GetIO().MousePos.x - low.x) / size.x * duration;
        playing_ = false;
        exhibit_->seek(ImGui::GetIO().KeyShift ? time : std::round(time * rate) / rate);
    }
    const auto x_of = [&](double time) { return low.x + static_cast<float>(time / duration) * size.x; };
    const double frames = duration * rate;
    const double frames_a_tick = std::pow(10.0, std::max(std::ceil(std::log10(5 * frames / size.x)), 0.0));
    for (int tick = 0; tick <= frames / frames_a_tick; ++tick) {
        const float x = x_of(tick * frames_a_tick / rate), height = tick % 10 == 0 ? 13 : 6;
        canvas.AddLine({x, bottom - height}, {x, bottom}, IM_COL32(255, 255, 255, 80));
    }
    for (bool lower = false; const Marker& marker : markers_) {
        const double since = exhibit_->time() - marker.time;
        const ImU32 color = since >= 0 && since < flash_seconds ? IM_COL32_WHITE : IM_COL32(255, 190, 70, 255);
        const float x = x_of(marker.time);
        canvas.AddTriangleFilled({x - 5, low.y}, {x + 5, low.y}, {x, low.y + 9}, color);
        canvas.AddText({x + 7, low.y + (std::exchange(lower, !lower) ? 14.0f : 1.0f)}, color,
                       cli::printable(marker.name).c_str());
    }
    const float head = x_of(exhibit_->time());
    canvas.AddLine({head, low.y}, {head, bottom}, IM_COL32(255, 90, 70, 255), 2);
}

void Viewer::draw_timeline() {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, display.y - timeline_height});
    ImGui::SetNextWindowSize({display.x, timeline_height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0f);
    ImGui::Begin("timeline", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();

    if (ImGui::Button(playing_ ? "Pause###play" : "Play###play", {56, 0})) playing_ = !playing_;
    ImGui::PushButtonRepeat(true);
    for (const ImGuiDir way : {ImGuiDir_Left, ImGuiDir_Right}) {
        ImGui::SameLine();
        if (ImGui::ArrowButton(way == ImGuiDir_Left ? "back" : "on", way)) step_frames(way == ImGuiDir_Left ? -1 : 1);
    }
    ImGui::PopButtonRepeat();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(120);
    ImGui::SliderFloat("##speed", &speed_, 0.05f, 4, "Speed %.2f",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    if (rehearsal() != nullptr) return ImGui::End();
    ImGui::SameLine();
    ImGui::Checkbox("Loop", &looping_);
    ImGui::SameLine();
    if (ImGui::Checkbox("Follow", &following_)) frame_model();
    if (show_.cast.clip != no_index) {
        const Clip& clip = document_.model->clips()[show_.cast.clip];
        ImGui::SameLine(0, 20);
        ImGui::Text("Frame %.0f of %.0f, %.3f s", exhibit_->time() * frame_rate(), clip.duration * frame_rate(),
                    exhibit_->time());
        ImGui::SameLine(680);
        ImGui::TextDisabled("%.4g frames a second, %s, baked to within %.2g%%", frame_rate(),
                            cli::format_bytes(clip.bytes).c_str(),
                            100 * std::max(clip.error_at_keys, clip.error_between_keys));
    }
    draw_track();
    ImGui::End();
}

}  // namespace bunshin::app
