#pragma once

// The two ways to get an OpenGL 3.3 context. Both load their libraries when asked, so the program starts without any.

#include <memory>
#include <string>

#include "bunshin/result.h"
#include "window/screen.h"

struct SDL_Window;

namespace bunshin::app {

/// Current for as long as it lives.
class Context {
public:
    virtual ~Context() = default;
    /// Null where there is none.
    virtual SDL_Window* window() const { return nullptr; }
};

Result<std::unique_ptr<Context>> open_window_context(const ScreenOptions& options);
/// Through EGL on Linux, where there may be no display, and in a hidden window elsewhere.
Result<std::unique_ptr<Context>> open_headless_context();

Error no_opengl(const std::string& cause);

template <class Kind, class... Arguments>
Result<std::unique_ptr<Context>> open_context(const Arguments&... arguments) {
    auto context = std::make_unique<Kind>();
    if (const Status status = context->open(arguments...); !status) return status.error();
    return std::unique_ptr<Context>(std::move(context));
}

}  // namespace bunshin::app
