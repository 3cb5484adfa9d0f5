// The viewer's two side panels and its notices.

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "cli/files.h"
#include "cli/report.h"
#include "viewer/stage_choices.h"
#include "viewer/viewer.h"

namespace bunshin::app {
namespace {

constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                          ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;
constexpr ImGuiWindowFlags notice_window = fixed_window | ImGuiWindowFlags_AlwaysAutoResize;

/// ImGui reads "##" in a label and "%" in text, so a name from a file is only ever drawn through this.
void draw_name(const std::string& name) {
    ImGui::TextUnformatted(name.empty() ? "(no name)" : cli::printable(name).c_str());
}

/// Calls `row(index)` for each item, in an id scope of its own.
template <class Row>
void for_each_row(std::size_t count, const Row& row) {
    ImGui::PushID(&row);
    for (std::uint32_t index = 0; index < count; ++index) {
        ImGui::PushID(static_cast<int>(index));
        row(index);
        ImGui::PopID();
    }
    ImGui::PopID();
}

bool selectable_name(const std::string& name, bool selected) {
    const bool clicked = ImGui::Selectable("", selected);
    ImGui::SameLine(0, 0);
    draw_name(name);
    return clicked;
}

/// Adds `index` to a set or takes it out.
void membership_box(std::set<std::uint32_t>& set, std::uint32_t index, bool inverted, const std::string& name) {
    bool ticked = set.contains(index) != inverted;
    if (ImGui::Checkbox("", &ticked) && set.erase(index) == 0) set.insert(index);
    ImGui::SameLine();
    draw_name(name);
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    return part.empty() || std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

bool section(const char* title, bool open) {
    return ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void edit_color(const char* label, Color& color) {
    ImGui::ColorEdit3(label, &color.r,
                      ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_HDR | ImGuiColorEditFlags_Float);
}

void begin_side_panel(const char* name, float left) {
    ImGui::SetNextWindowPos({left, 0});
    ImGui::SetNextWindowSize({side_panel_width, ImGui::GetIO().DisplaySize.y - timeline_height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0f);
    ImGui::Begin(name, nullptr, fixed_window);
    ImGui::PopStyleVar();
    ImGui::PushItemWidth(side_panel_width * 0.55f);
}

}  // namespace

void Viewer::file_section() {
    ImGui::SetNextItemWidth(-1);
    const bool entered =
        ImGui::InputTextWithHint("##file", "A model's path", &path_text_, ImGuiInputTextFlags_EnterReturnsTrue);
    if (ImGui::Button("Open") || entered) open(cli::utf8_path(path_text_));
    ImGui::SameLine();
    if (ImGui::Button("Add clips")) add_clips(cli::utf8_path(path_text_));
    ImGui::SameLine();
    if (ImGui::Button("Retarget")) retarget(cli::utf8_path(path_text_));
    ImGui::SameLine();
    if (ImGui::Button("Reload")) reload();
}

void Viewer::clip_section() {
    const std::span<const Clip> clips = document_.model->clips();
    ImGui::SetNextItemWidth(-1);
    ImGui::InputTextWithHint("##search", "Search", &search_text_);
    const float rows = std::min(static_cast<float>(clips.size()) + 1.3f, 12.5f);
    ImGui::BeginChild("clips", {0, rows * ImGui::GetTextLineHeightWithSpacing()});
    if (ImGui::Selectable(show_.cast.clones > 1 ? "Each its own" : "Stored pose", show_.cast.clip == no_index)) {
        choose_clip(no_index);
    }
    for_each_row(clips.size(), [&](std::uint32_t index) {
        const Clip& clip = clips[index];
        if (!contains_ignoring_case(clip.name, search_text_)) return;
        if (selectable_name(clip.name, show_.cast.clip == index)) choose_clip(index);
        if (show_.cast.clip == index && !ImGui::IsItemVisible() && clip_chosen_) ImGui::SetScrollHereY();
        ImGui::SameLine();
        ImGui::TextDisabled("%.2f s", clip.duration);
    });
    clip_chosen_ = false;
    ImGui::EndChild();
}

void Viewer::blend_section() {
    const Model& model = *document_.model;
    Cast& cast = show_.cast;
    for_each_row(model.clips().size(), [&](std::uint32_t clip) {
        if (!cast.blend.contains(clip)) return;
        ImGui::SetNextItemWidth(100);
        ImGui::SliderFloat("", &cast.blend[clip], 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
        ImGui::SameLine();
        if (ImGui::SmallButton("x")) cast.blend.erase(clip);
        ImGui::SameLine();
        draw_name(model.clips()[clip].name);
    });
    ImGui::SetNextItemWidth(-1);
    if (cast.blend.size() + 1 < max_tracks && ImGui::BeginCombo("##blend", "Blend in a clip")) {
        for_each_row(model.clips().size(), [&](std::uint32_t clip) {
            if (selectable_name(model.clips()[clip].name, false)) cast.blend[clip] = 0.5f;
        });
        ImGui::EndCombo();
    }
    const std::span<const float> weights = exhibit_->morph_weights();
    for_each_row(weights.size(), [&](std::uint32_t morph) {
        float weight = weights[morph];
        ImGui::SetNextItemWidth(100);
        if (ImGui::SliderFloat("", &weight, 0, 1, "%.2f") && std::isfinite(weight)) cast.morphs[morph] = weight;
        ImGui::SameLine();
        draw_name(model.morphs()[morph].name);
    });
    if (!cast.morphs.empty() && ImGui::Button("Give morphs back to the clip")) cast.morphs.clear();
}

void Viewer::joint_node(std::uint32_t joint) {
    const std::vector<std::uint32_t>& children = document_.children[joint];
    ImGuiTreeNodeFlags flags =
        ImGuiTreeNodeFlags_DefaultOpen | ImGuiTreeNodeFlags_OpenOnArrow | ImGuiTreeNodeFlags_SpanAvailWidth;
    if (children.empty()) flags |= ImGuiTreeNodeFlags_Leaf;
    if (joint == show_.overlays.joint) flags |= ImGuiTreeNodeFlags_Selected;
    const Joint& node = document_.model->joints()[joint];
    const bool unfolded = ImGui::TreeNodeEx(&node, flags, "%s", cli::printable(node.name).c_str());
    if (ImGui::IsItemClicked() && !ImGui::IsItemToggledOpen()) {
        show_.overlays.joint = joint == show_.overlays.joint ? no_index : joint;
    }
    if (!unfolded) return;
    for (const std::uint32_t child : children) joint_node(child);
    ImGui::TreePop();
}

void Viewer::joint_section() {
    ImGui::Checkbox("Bones", &show_.overlays.skeleton);
    ImGui::SameLine();
    ImGui::Checkbox("Axes", &show_.overlays.axes);
    ImGui::SameLine();
    ImGui::Checkbox("Weights", &painting_weights_);
    if (show_.overlays.joint == no_index) {
        ImGui::TextDisabled("Pick a joint\nto see its place and weights.");
    } else {
        const Transform joint = exhibit_->joint(show_.overlays.joint);
        ImGui::Text("At %.4g, %.4g, %.4g\nScale %.4g, %.4g, %.4g", joint.position.x, joint.position.y, joint.position.z,
                    joint.scale.x, joint.scale.y, joint.scale.z);
    }
    ImGui::BeginChild("joints", {0, 13 * ImGui::GetTextLineHeightWithSpacing()}, false,
                      ImGuiWindowFlags_HorizontalScrollbar);
    for (const std::uint32_t root : document_.children.back()) joint_node(root);
    ImGui::EndChild();
}

void Viewer::mesh_section() {
    const Model& model = *document_.model;
    ImGui::Checkbox("Bounds", &show_.overlays.bounds);
    ImGui::SameLine(0, 30);
    ImGui::SetNextItemWidth(50);
    int up = static_cast<int>(std::ranges::find(up_axes, show_.up) - up_axes.begin());
    if (ImGui::Combo("is up", &up, up_names.data(), up_names.size())) set_up_axis(up_axes[up]);
    for_each_row(model.meshes().size(), [&](std::uint32_t index) {
        const Mesh& mesh = model.meshes()[index];
        membership_box(show_.cast.toggled, index, mesh.visible, mesh.name);
        ImGui::SameLine();
        ImGui::TextDisabled("%zu triangles", mesh.indices.size() / 3);
    });
}

void Viewer::warning_section() const {
    ImGui::PushTextWrapPos();
    for (const std::string& warning : document_.warnings) {
        ImGui::TextColored({1, 0.8f, 0.35f, 1}, "%s", cli::printable(warning).c_str());
    }
    ImGui::PopTextWrapPos();
}

void Viewer::crowd_section() {
    int clones = static_cast<int>(show_.cast.clones);
    if (ImGui::SliderInt("Clones", &clones, 1, 100'000, "%d", ImGuiSliderFlags_Logarithmic)) {
        const std::uint32_t before = std::exchange(show_.cast.clones, std::clamp<int>(clones, 1, max_clones));
        exhibit_->set_cast(show_.cast);
        if (std::min(before, show_.cast.clones) <= small_crowd) frame_model();
    }
    const RenderStats stats = screen_.renderer().stats();
    ImGui::Text("Step %.2f ms, pose %.2f ms\nDraw %.1f ms, frame %.1f ms", times_.step, times_.pose, times_.draw,
                times_.frame);
    ImGui::TextDisabled("%zu draws, %zu triangles", stats.draw_calls, stats.triangles);
    if (!ImGui::TreeNode("A colour for each clone")) return;
    const std::span<const Material> materials = document_.model->materials();
    for_each_row(materials.size(),
                 [&](std::uint32_t slot) { membership_box(show_.cast.tinted, slot, false, materials[slot].name); });
    ImGui::TreePop();
}

void Viewer::light_section() {
    Shadows& shadows = show_.stage.shadows;
    int kind = static_cast<int>(shadows.kind);
    if (ImGui::Combo("Shadow", &kind, shadow_names.data(), shadow_names.size()))
        shadows.kind = static_cast<ShadowKind>(kind);
    ImGui::Checkbox("Self-shadowing", &shadows.self_shadowing);

    Lights& lights = show_.stage.lights;
    Vec2 angles = sun_angles(lights.sun);
    bool moved = ImGui::SliderFloat("Sun round", &angles.x, -180, 180, "%.0f°", ImGuiSliderFlags_AlwaysClamp);
    moved |= ImGui::SliderFloat("Sun up", &angles.y, 1, 89, "%.0f°", ImGuiSliderFlags_AlwaysClamp);
    if (moved) lights.sun.direction = sun_direction(angles);
    edit_color("Sun", lights.sun.color);
    ImGui::SameLine();
    edit_color("Above", lights.ambient_above);
    ImGui::SameLine();
    edit_color("Below", lights.ambient_below);

    const float size = exhibit_->size();
    for_each_row(lights.points.size(), [&](std::uint32_t index) {
        PointLight& light = lights.points[index];
        ImGui::DragFloat3("Place", &light.position.x, 0.01f * size, 0, 0, "%.3g");
        ImGui::DragFloat("Range", &light.range, 0.01f * size, 0, 1000 * size, "%.3g");
        ImGui::SameLine();
        edit_color("##color", light.color);
    });
    if (ImGui::Button("Add a point light") && lights.points.size() < max_point_lights) {
        lights.points.push_back({orbit_.target + Vec3{0.5f, 0, 0.4f} * size, {2, 0.9f, 0.3f}, 1.5f * size});
    }
    ImGui::SameLine();
    if (ImGui::Button("Remove") && !lights.points.empty()) lights.points.pop_back();
}

void Viewer::sky_section() {
    Stage& stage = show_.stage;
    edit_color("Zenith", stage.sky.zenith);
    ImGui::SameLine();
    edit_color("Horizon", stage.sky.horizon);
    ImGui::SameLine();
    edit_color("##ground", stage.ground.color);
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputTextWithHint("##sky", "A cube map's path", &sky_text_, ImGuiInputTextFlags_EnterReturnsTrue)) {
        const std::filesystem::path file = cli::utf8_path(sky_text_);
        const auto cube = file.empty() ? decltype(Sky::cube){} : load_sky(std::span(&file, 1));
        error_ = cube ? "" : cube.error().message;
        if (cube) stage.sky.cube = *cube;
    }
    bool hazy = stage.sky.haze_distance > 0;
    if (ImGui::Checkbox("Haze", &hazy)) stage.sky.haze_distance = hazy ? Sky().haze_distance : 0;
    ImGui::SameLine();
    ImGui::Checkbox("Ground", &stage.ground.visible);
    ImGui::SliderFloat("Hills", &stage.ground.hills, 0, 0.25f * exhibit_->size(), "%.3g m",
                       ImGuiSliderFlags_AlwaysClamp);
}

void Viewer::controller_section() {
    ImGui::Checkbox("Run the controller", &rehearsing_);
    if (rehearsing_) draw_rehearsal_panel(*rehearsal_);
}

void Viewer::draw_panels() {
    begin_side_panel("model", 0);
    file_section();
    if (exhibit_) {
        const std::string warnings = fmt::format("Warnings: {}###warnings", document_.warnings.size());
        if (rehearsal_ && section("Controller", true)) controller_section();
        const bool shows_clips = rehearsal() == nullptr;
        if (shows_clips && section("Clips", true)) clip_section();
        if (!document_.warnings.empty() && section(warnings.c_str(), true)) warning_section();
        if (shows_clips && section("Blend", true)) blend_section();
        if (shows_clips && section("Meshes", true)) mesh_section();
        if (section("Crowd", true)) crowd_section();
    }
    ImGui::End();
    if (!exhibit_) return;

    begin_side_panel("stage", ImGui::GetIO().DisplaySize.x - side_panel_width);
    if (rehearsal() != nullptr && section("Recent transitions", true)) draw_rehearsal_history(*rehearsal_);
    if (!document_.motions.empty() && section("Retargeting", true)) retarget_section();
    if (section("Joints", true)) joint_section();
    if (section("Light and shadow", true)) light_section();
    if (section("Sky and ground", false)) sky_section();
    if (section("Keys", false)) {
        ImGui::TextUnformatted(
            "Drag: turn. Right-drag: pan\nWheel: zoom. F: frame\nSpace: play. L: loop\nLeft, Right, Home: frames\n"
            "Up, Down: clips. S: shadow\nK: bones. X: axes. B: bounds\nW: weights. R: reload\nC: motion beside "
            "character\nM: controller or clips\nTab: panels. Esc: quit");
    }
    ImGui::End();
    draw_timeline();
}

void Viewer::draw_notices() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    if (!panels_shown_ && exhibit_) {
        ImGui::SetNextWindowPos({8, 8});
        ImGui::Begin("times", nullptr, notice_window | ImGuiWindowFlags_NoInputs);
        ImGui::Text("%u clones: step %.2f ms, pose %.2f ms, frame %.1f ms", show_.cast.clones, times_.step, times_.pose,
                    times_.frame);
        ImGui::TextDisabled("Drag to turn. Tab shows the panels.");
        ImGui::End();
    }
    if (error_.empty() && exhibit_) return;
    ImGui::SetNextWindowPos({size.x / 2, 12}, ImGuiCond_Always, {0.5f, 0});
    ImGui::Begin("notice", nullptr, notice_window);
    ImGui::PushTextWrapPos(std::max(size.x - 2 * side_panel_width - 60, 200.0f));
    if (error_.empty()) {
        ImGui::TextUnformatted("Drop a model here: glTF, FBX, .x, Maya ASCII, dotXSI, BVH or .bunshin.");
    } else {
        ImGui::TextColored({1, 0.5f, 0.45f, 1}, "%s", cli::printable(error_).c_str());
        if (ImGui::Button("Dismiss")) error_.clear();
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
}

}  // namespace bunshin::app
