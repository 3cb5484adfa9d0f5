#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "viewer/comparison.h"
#include "viewer/document.h"
#include "viewer/exhibit.h"
#include "viewer/rehearsal.h"
#include "window/screen.h"

namespace bunshin::app {

/// Milliseconds, smoothed over the last frames.
struct FrameTimes {
    float step = 0, pose = 0, draw = 0, frame = 0;
    std::uint32_t clones = 0;
};

template <class Work>
float milliseconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// The viewer's state, keys and mouse are in viewer.cpp; its panels in panels.cpp, timeline.cpp and retargeting.cpp.
class Viewer {
public:
    Viewer(Screen& screen, const WorldOptions& options, Show show);

    /// Shows a document as `show` says.
    void start(Document document, const Show& show);
    /// These keep the scene and set `error` if a file is bad.
    void open(const std::filesystem::path& file);
    /// Binds them by name or, where that would break a humanoid, retargets them.
    void add_clips(const std::filesystem::path& file);
    void retarget(const std::filesystem::path& file);
    void correct_role(const RoleChoice& choice);
    /// Writes the roles, and goes on with that file as the map.
    void save_map(const std::filesystem::path& file);
    void reload();

    /// Between the screen's `begin_frame` and `end_frame`. False once the user has asked to quit.
    bool frame(const Input& input);

    void show_panels(bool shown) { panels_shown_ = shown; }
    /// For files that are opened later, which take no clip files or cuts from it.
    void set_load_options(const LoadOptions& options);
    const Document& document() const { return document_; }
    const Show& show() const { return show_; }
    /// Null unless a motion is shown beside the character.
    const Comparison* comparison() const { return comparison_.get(); }
    /// Null unless a controller runs live.
    Rehearsal* rehearsal() const { return rehearsing_ ? rehearsal_.get() : nullptr; }
    const std::string& error() const { return error_; }
    const FrameTimes& times() const { return times_; }

private:
    bool load(const Files& files);
    void change_to(Document document);
    void adopt(Document document);
    void choose_clip(std::uint32_t clip);
    void set_up_axis(Axis up);
    void frame_model();
    void step_frames(int count);
    float frame_rate() const;
    bool covers(Vec2 point);
    void take_drops(const Input& input);
    void take_keys(const Input& input);
    void take_mouse();
    void animate();
    void rehearse(double seconds);
    Status draw_scene();
    std::string title() const;

    void compare_with(std::size_t motion);
    void update_comparison();
    Status draw_comparison();
    void retarget_section();
    std::optional<RoleChoice> role_row(std::size_t role);

    void draw_panels();
    void file_section();
    void controller_section();
    void clip_section();
    void blend_section();
    void joint_section();
    void joint_node(std::uint32_t joint);
    void mesh_section();
    void warning_section() const;
    void crowd_section();
    void light_section();
    void sky_section();
    void draw_notices();
    void draw_timeline();
    void draw_track();

    Screen& screen_;
    WorldOptions world_options_;
    LoadOptions load_options_;
    Document document_;
    FileWatch watch_;
    std::unique_ptr<Exhibit> exhibit_;        ///< Null until a file has been opened.
    std::unique_ptr<Comparison> comparison_;  ///< Drawn in place of the exhibit, which keeps the time.
    std::unique_ptr<Rehearsal>
        rehearsal_;  ///< Likewise, while `rehearsing_`. Null without a controller that has states.
    bool rehearsing_ = false;
    Vec3 followed_{};         ///< How far the camera has gone along with its first clone.
    std::size_t motion_ = 0;  ///< Of the retargeted files, the one whose roles are shown.
    Highlight highlight_;
    Show show_;
    OrbitCamera orbit_;
    std::vector<Marker> markers_;
    FrameTimes times_;
    std::string error_;

    bool playing_ = true, looping_ = true, following_ = false, painting_weights_ = false;
    bool panels_shown_ = true, side_by_side_ = true;
    bool clip_chosen_ = false;  ///< Since the list was last drawn, which then scrolls to it.
    float speed_ = 1;
    std::string path_text_, sky_text_, search_text_, output_text_;
};

/// The room that the panels take, in ImGui's coordinates.
inline constexpr float side_panel_width = 270, timeline_height = 84;

}  // namespace bunshin::app
