#include "window/context.h"

#include <SDL.h>
#include <epoxy/egl.h>

#include <string>
#include <string_view>

namespace bunshin::app {
namespace {

Error no_opengl(const std::string& cause) {
    return {ErrorCode::system, "no usable OpenGL 3.3: " + cause +
                                   " (on Debian, libegl-mesa0, libgl1 and libgl1-mesa-dri draw without a GPU)"};
}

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
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);  // the keyboard works without it
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
        SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);  // scenes are drawn into a RenderTarget
        for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) {
            SDL_GL_SetAttribute(channel, 8);
        }
        window_ = SDL_CreateWindow(options.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   static_cast<int>(options.width), static_cast<int>(options.height),
                                   SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
        if (window_ != nullptr) context_ = SDL_GL_CreateContext(window_);
        if (context_ == nullptr) return no_opengl(SDL_GetError());
        SDL_GL_SetSwapInterval(1);
        return {};
    }

    SDL_Window* window() const override { return window_; }

private:
    SDL_Window* window_ = nullptr;
    SDL_GLContext context_ = nullptr;
};

class HeadlessContext : public Context {
public:
    HeadlessContext() = default;
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext() override { close(); }

    Status open() {
        // libepoxy would abort if it missed one of these.
        for (const char* library : {"libEGL.so.1", "libGL.so.1"}) {
            if (SDL_LoadObject(library) == nullptr) return no_opengl(std::string("cannot load ") + library);
        }
        // Mesa draws on no surface at all; other drivers offer their devices.
        if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
            start(EGL_PLATFORM_SURFACELESS_MESA, nullptr)) {
            return {};
        }
        EGLDeviceEXT devices[8] = {};
        EGLint count = 0;
        if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) eglQueryDevicesEXT(8, devices, &count);
        for (EGLint i = 0; i < count; ++i) {
            if (start(EGL_PLATFORM_DEVICE_EXT, devices[i])) return {};
        }
        return no_opengl("no EGL driver gives such a context");
    }

private:
    bool start(EGLenum platform, void* device) {
        close();
        const EGLDisplay display = eglGetPlatformDisplayEXT(platform, device, nullptr);
        if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
        display_ = display;
        if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
        const EGLint attributes[] = {
            EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
        return context_ != EGL_NO_CONTEXT &&
               eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
    }

    void close() {
        if (context_ != EGL_NO_CONTEXT) {
            eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
            eglDestroyContext(display_, context_);
        }
        if (display_ != EGL_NO_DISPLAY) eglTerminate(display_);
        context_ = EGL_NO_CONTEXT;
        display_ = EGL_NO_DISPLAY;
    }

    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLContext context_ = EGL_NO_CONTEXT;
};

template <class Kind, class... Arguments>
Result<std::unique_ptr<Context>> open_context(const Arguments&... arguments) {
    auto context = std::make_unique<Kind>();
    if (const Status status = context->open(arguments...); !status) return status.error();
    return std::unique_ptr<Context>(std::move(context));
}

}  // namespace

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

Result<std::unique_ptr<Context>> open_headless_context() { return open_context<HeadlessContext>(); }

}  // namespace bunshin::app
