#include "window/context.h"

#include <SDL.h>

#include <string>
#include <string_view>

namespace bunshin::app {
namespace {

class WindowContext : public Context {
public:
    WindowContext() = default;
    WindowContext(const WindowContext&) = delete;
    WindowContext& operator=(const WindowContext&) = delete;
    ~WindowContext() override {
        if (context_ != nullptr) SDL_GL_DeleteContext(context_);
        if (window_ != nullptr) SDL_DestroyWindow(window_);
        SDL_Quit();
    }

    Status open(const ScreenOptions& options) {
        if (!has_display()) return Error{ErrorCode::system, "there is no display to open a window on"};
        SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
        if (SDL_Init(SDL_INIT_VIDEO) != 0) return Error{ErrorCode::system, std::string("no window: ") + SDL_GetError()};
        if (!options.headless) SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);  // the keyboard works without it
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
        SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);  // scenes are drawn into a RenderTarget
        for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) {
            SDL_GL_SetAttribute(channel, 8);
        }
        shown_ = !options.headless;
        const Uint32 flags = shown_ ? SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI : Uint32{SDL_WINDOW_HIDDEN};
        window_ = SDL_CreateWindow(options.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   static_cast<int>(options.width), static_cast<int>(options.height),
                                   SDL_WINDOW_OPENGL | flags);
        if (window_ != nullptr) context_ = SDL_GL_CreateContext(window_);
        if (context_ == nullptr) return no_opengl(SDL_GetError());
        SDL_GL_SetSwapInterval(1);
        return {};
    }

    SDL_Window* window() const override { return shown_ ? window_ : nullptr; }

private:
    SDL_Window* window_ = nullptr;
    SDL_GLContext context_ = nullptr;
    bool shown_ = true;
};

}  // namespace

Error no_opengl(const std::string& cause) {
#ifdef __linux__
    const char* advice = "on Debian, libegl-mesa0, libgl1 and libgl1-mesa-dri draw without a GPU";
#else
    const char* advice = "it comes with the driver of a GPU, which a virtual machine may lack";
#endif
    return {ErrorCode::system, "no usable OpenGL 3.3: " + cause + " (" + advice + ")"};
}

bool has_display() {
#ifdef __linux__
    const auto is_set = [](const char* name) { return SDL_getenv(name) != nullptr && *SDL_getenv(name) != 0; };
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER")) return false;
#endif
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return false;
    // SDL falls back on drivers that show nothing.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    const bool shows = driver != "offscreen" && driver != "dummy" && driver != "evdev";
    // A display stays connected: an X server whose last client leaves resets, and refuses the next for a moment.
    if (!shows) SDL_Quit();
    return shows;
}

Result<std::unique_ptr<Context>> open_window_context(const ScreenOptions& options) {
    return open_context<WindowContext>(options);
}

#ifndef __linux__
Result<std::unique_ptr<Context>> open_headless_context() {
    return open_window_context({.width = 16, .height = 16, .headless = true});
}
#endif

}  // namespace bunshin::app
