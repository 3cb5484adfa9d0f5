#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "bunshin/render.h"
#include "window/input.h"

struct ImFont;

namespace bunshin::app {

struct ScreenOptions {
    std::string title = "Bunshin";
    std::uint32_t width = 1280, height = 720;
    std::uint32_t samples = 0;  ///< 0 takes 4, or 1 for a window that is drawn in software.
    bool headless = false;      ///< Shows no window, and on Linux needs no display.
};

/// Whether a window can be opened.
bool has_display();

/// Somewhere to draw, with a Renderer and Dear ImGui: a window, or a picture in memory. One at a time.
///
///     while (screen->begin_frame()) {
///         screen->renderer().draw(list, stage);  // and any ImGui calls, before or after
///         screen->end_frame();
///     }
class Screen {
public:
    /// The error says what is missing: the display, or a usable OpenGL.
    static Result<std::unique_ptr<Screen>> open(const ScreenOptions& options);
    ~Screen();

    /// Reads input, binds the framebuffer and starts an ImGui frame. False once the window has been closed.
    bool begin_frame();
    /// Draws ImGui over the scene and shows the result.
    void end_frame();
    /// The picture of the last `end_frame`.
    Texture capture() const;

    Renderer& renderer();
    const Input& input() const;
    /// In pixels.
    std::uint32_t width() const;
    std::uint32_t height() const;
    float aspect() const;
    /// Real time between the last two `begin_frame`, at most a quarter of a second; 1/60 when headless.
    float frame_seconds() const;
    /// Bold and 48 pixels tall, for a game's display: pass it, with any smaller size, to ImDrawList::AddText.
    ImFont* heading_font() const;
    void set_title(const std::string& title);
    /// The name of the OpenGL device.
    std::string device() const;
    /// True where the CPU stands in for a GPU.
    bool is_software() const;

private:
    struct State;
    explicit Screen(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

}  // namespace bunshin::app
