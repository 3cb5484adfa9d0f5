// The viewer's part in retargeting: adding a motion, the side-by-side view, and the panel that corrects roles.

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "bunshin/convert.h"
#include "cli/files.h"
#include "cli/report.h"
#include "viewer/viewer.h"

namespace bunshin::app {
namespace {

std::string joint_label(const Model& model, std::uint32_t joint) {
    if (joint == no_index) return "-";
    const std::string& name = model.joints()[joint].name;
    std::string label = name.empty() ? fmt::format("#{}", joint) : cli::printable(name);
    // ImGui hides what follows "##" in a label.
    for (std::size_t at = 0; (at = label.find("##", at)) != std::string::npos;) label.insert(++at, " ");
    return label;
}

ImVec4 text_color(std::size_t role) {
    const Color color = role_color(role);
    return {0.4f + 0.6f * color.r, 0.4f + 0.6f * color.g, 0.4f + 0.6f * color.b, 1};
}

}  // namespace

void Viewer::retarget(const std::filesystem::path& file) {
    if (!exhibit_) return open(file);
    Files files = document_.files;
    std::vector<std::filesystem::path>& motions = files.options.retarget.files;
    const auto motion = static_cast<std::size_t>(std::ranges::find(motions, file) - motions.begin());
    if (motion == motions.size()) motions.push_back(file);
    if (load(files)) compare_with(motion);
}

void Viewer::compare_with(std::size_t motion) {
    motion_ = motion;
    side_by_side_ = true;
    const std::vector<std::uint32_t>& clips = document_.rig_map.motions[motion].clips;
    const bool showing = show_.cast.clip != no_index && std::ranges::find(clips, show_.cast.clip) != clips.end();
    choose_clip(showing ? show_.cast.clip : clips.empty() ? no_index : *std::ranges::min_element(clips));
}

void Viewer::update_comparison() {
    const std::vector<MotionMap>& motions = document_.rig_map.motions;
    const std::uint32_t clip = show_.cast.clip;
    const auto source = std::ranges::find_if(
        motions, [&](const MotionMap& map) { return std::ranges::find(map.clips, clip) != map.clips.end(); });
    if (clip != no_index && source != motions.end()) motion_ = static_cast<std::size_t>(source - motions.begin());
    if (motion_ >= motions.size()) motion_ = 0;
    const bool compared = comparison_ != nullptr;
    comparison_.reset();
    if (side_by_side_ && !motions.empty() && show_.cast.clones == 1 && (clip == no_index || source != motions.end()))
        comparison_ = std::make_unique<Comparison>(document_, motion_, clip, world_options_);
    if (compared != (comparison_ != nullptr)) frame_model();
}

void Viewer::correct_role(const RoleChoice& choice) {
    Files files = document_.files;
    files.options.retarget.roles.push_back(choice);
    const bool was_refused = !document_.refusal.empty();
    if (load(files) && was_refused && motion_ < document_.motions.size()) compare_with(motion_);
}

void Viewer::save_map(const std::filesystem::path& file) {
    Files files = document_.files;
    std::error_code error;
    if (std::filesystem::exists(file, error) && !std::filesystem::equivalent(file, files.options.retarget.map, error)) {
        error_ = file.string() + " exists, and is not the map in use: name another file";
        return;
    }
    try {
        cli::write_file(file, document_.rig_map.toml);
    } catch (const cli::Failure& failure) {
        error_ = failure.what();
        return;
    }
    files.options.retarget.map = file;
    files.options.retarget.roles.clear();
    load(files);
}

std::optional<RoleChoice> Viewer::role_row(std::size_t role) {
    std::optional<RoleChoice> choice;
    const std::string name(humanoid_roles()[role]);
    ImGui::TextColored(text_color(role), "%s", name.c_str());
    if (ImGui::IsItemHovered()) highlight_.role = role;
    for (const std::size_t performer : {std::size_t{1}, std::size_t{0}}) {
        const Model& model = performer == 0 ? *document_.model : *document_.motions[motion_];
        const Humanoid& humanoid =
            performer == 0 ? document_.rig_map.character : document_.rig_map.motions[motion_].humanoid;
        const std::string file =
            performer == 0 ? "" : document_.files.options.retarget.files[motion_].filename().string();
        ImGui::PushID(static_cast<int>(role * performer_count + performer));
        if (performer == 0) ImGui::SameLine();
        ImGui::SetNextItemWidth(0.39f * side_panel_width);
        const bool opened = ImGui::BeginCombo("", joint_label(model, humanoid.joints[role]).c_str(),
                                              ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge);
        if (opened || ImGui::IsItemHovered()) highlight_.role = role;
        if (opened && ImGui::Selectable("None")) choice = {name, "", file};
        for (std::uint32_t joint = 0; opened && joint < model.joints().size(); ++joint) {
            ImGui::PushID(static_cast<int>(joint));
            const bool current = joint == humanoid.joints[role];
            if (ImGui::Selectable(joint_label(model, joint).c_str(), current))
                choice = {name, fmt::format("#{}", joint), file};
            if (current) ImGui::SetItemDefaultFocus();
            if (ImGui::IsItemHovered()) highlight_ = {role, performer, joint};
            ImGui::PopID();
        }
        if (opened) ImGui::EndCombo();
        ImGui::PopID();
    }
    return choice;
}

void Viewer::retarget_section() {
    Files files = document_.files;
    RetargetOptions& options = files.options.retarget;
    for (std::size_t motion = 0; motion < options.files.size(); ++motion) {
        ImGui::PushID(static_cast<int>(motion));
        if (ImGui::RadioButton("", motion == motion_)) compare_with(motion);
        ImGui::SameLine();
        ImGui::TextUnformatted(cli::printable(options.files[motion].filename().string()).c_str());
        ImGui::PopID();
    }
    if (ImGui::Checkbox("Side by side", &side_by_side_)) update_comparison();
    ImGui::Checkbox("Plant feet", &options.plant_feet);
    ImGui::Checkbox("Keep hands together", &options.keep_hands_together);
    if (options != document_.files.options.retarget) load(files);

    ImGui::SetNextItemWidth(-1);
    if (output_text_.empty())
        output_text_ = std::filesystem::path(files.model).replace_extension().string() + "_retargeted";
    ImGui::InputText("##output", &output_text_);
    if (ImGui::Button("Save map")) save_map(cli::utf8_path(output_text_ + ".toml"));
    for (const char* extension : {".glb", ".bunshin"}) {
        ImGui::SameLine();
        if (!ImGui::Button(extension)) continue;
        const Status written = convert(files.model, cli::utf8_path(output_text_ + extension), document_.files.options);
        error_ = written ? "" : written.error().message;
    }

    ImGui::TextDisabled("Roles: the motion's, the character's");
    std::optional<RoleChoice> choice;
    ImGui::BeginChild("roles", {0, 0.45f * ImGui::GetIO().DisplaySize.y});
    for (std::size_t role = 0; role < humanoid_roles().size(); ++role) {
        if (std::optional<RoleChoice> chosen = role_row(role)) choice = std::move(chosen);
    }
    ImGui::EndChild();
    if (choice) correct_role(*choice);
}

Status Viewer::draw_comparison() {
    comparison_->seek(exhibit_->time());
    const Camera camera = orbit_.camera(screen_.aspect());
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    for (const RoleMark& mark : comparison_->marks()) {
        // The colour gives the side, and fingers are named only when they are picked out.
        std::string_view name = humanoid_roles()[mark.role];
        const bool minor = std::isdigit(static_cast<unsigned char>(name.back())) != 0 || name.ends_with("eye") ||
                           name.ends_with("collar");
        const std::optional<Vec2> seen = project(camera, mark.place);
        if (!seen || !panels_shown_ || (minor && mark.role != highlight_.role)) continue;
        const bool on_right = name.starts_with("right_");
        if (on_right || name.starts_with("left_")) name.remove_prefix(name.find('_') + 1);
        const std::string label(name);
        const ImVec2 extent = ImGui::CalcTextSize(label.c_str());
        const ImVec2 corner{seen->x * size.x + (on_right ? -extent.x - 9 : 9), seen->y * size.y - extent.y / 2};
        ImDrawList& overlay = *ImGui::GetBackgroundDrawList();
        overlay.AddRectFilled({corner.x - 2, corner.y}, {corner.x + extent.x + 2, corner.y + extent.y},
                              IM_COL32(0, 0, 0, 150), 3);
        overlay.AddText(corner, ImGui::ColorConvertFloat4ToU32(text_color(mark.role)), label.c_str());
    }
    return comparison_->draw(screen_.renderer(), camera, show_.stage, std::exchange(highlight_, {}));
}

}  // namespace bunshin::app
