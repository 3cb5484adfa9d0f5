#ifdef __linux__

#include <SDL_loadso.h>
#include <epoxy/egl.h>

#include <string>

#include "window/context.h"

namespace bunshin::app {
namespace {

class EglContext : public Context {
public:
    EglContext() = default;
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;
    ~EglContext() override { close(); }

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

}  // namespace

Result<std::unique_ptr<Context>> open_headless_context() { return open_context<EglContext>(); }

}  // namespace bunshin::app

#endif
