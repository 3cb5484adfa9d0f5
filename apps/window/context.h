#pragma once

// The two ways to get an OpenGL 3.3 context. Both load their libraries when asked, so the program starts without any.

#include <memory>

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
Result<std::unique_ptr<Context>> open_headless_context();

}  // namespace bunshin::app
