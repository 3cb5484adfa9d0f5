#include "window/screen.h"

#include <SDL.h>
#include <epoxy/gl.h>
#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "window/context.h"
#include "window/events.h"
#include "window/fonts.h"
#include "window/imgui_backends.h"

namespace bunshin::app {
namespace {

using Clock = std::chrono::steady_clock;

std::string device_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }
bool draws_in_software() { return device_name().starts_with("llvmpipe") || device_name().starts_with("softpipe"); }

void set_style() {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = style.PopupRounding = 5;
    style.FrameRounding = style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.IndentSpacing = 12;
    style.Colors[ImGuiCol_WindowBg] = {0.08f, 0.09f, 0.11f, 0.94f};
}

}  // namespace

struct Screen::State {
    std::unique_ptr<Context> context;  // first, so that it goes last
    std::unique_ptr<Renderer> renderer;
    std::unique_ptr<RenderTarget> target;
    std::uint32_t samples = 1;
    Events events;
    ImFont* heading_font = nullptr;
    Clock::time_point last_frame = Clock::now();
    float frame_seconds = 1.0f / 60;

    void start_imgui() {
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        heading_font = add_fonts(context->window() != nullptr);
        set_style();
        if (context->window() != nullptr) ImGui_ImplSDL2_InitForOpenGL(context->window(), SDL_GL_GetCurrentContext());
        ImGui_ImplOpenGL3_Init("#version 330 core");
    }

    /// A size that the driver refuses leaves the old target in use.
    void follow_window() {
        int width = 0, height = 0;
        SDL_GL_GetDrawableSize(context->window(), &width, &height);
        if (std::cmp_equal(width, target->width()) && std::cmp_equal(height, target->height())) return;
        if (auto resized = RenderTarget::create(width, height, samples)) target = *std::move(resized);
    }
};

Screen::Screen(std::unique_ptr<State> state) : state_(std::move(state)) { state_->start_imgui(); }

Screen::~Screen() {
    ImGui_ImplOpenGL3_Shutdown();
    if (state_->context->window() != nullptr) ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

Result<std::unique_ptr<Screen>> Screen::open(const ScreenOptions& options) {
    auto state = std::make_unique<State>();
    auto context = options.headless ? open_headless_context() : open_window_context(options);
    if (!context) return context.error();
    state->context = *std::move(context);
    auto renderer = Renderer::create();
    if (!renderer) return renderer.error();
    state->renderer = *std::move(renderer);
    const std::uint32_t usual_samples = !options.headless && draws_in_software() ? 1 : 4;
    state->samples = options.samples != 0 ? options.samples : usual_samples;
    auto target = RenderTarget::create(options.width, options.height, state->samples);
    if (!target) return target.error();
    state->target = *std::move(target);
    return std::unique_ptr<Screen>(new Screen(std::move(state)));
}

bool Screen::begin_frame() {
    State& state = *state_;
    ImGui_ImplOpenGL3_NewFrame();
    if (SDL_Window* window = state.context->window()) {
        if (!state.events.poll(window)) return false;
        state.follow_window();
        ImGui_ImplSDL2_NewFrame();
        const Clock::time_point now = Clock::now();
        state.frame_seconds = std::min(std::chrono::duration<float>(now - state.last_frame).count(), 0.25f);
        state.last_frame = now;
    } else {
        ImGui::GetIO().DisplaySize = {static_cast<float>(width()), static_cast<float>(height())};
    }
    ImGui::NewFrame();
    state.target->bind();
    return true;
}

void Screen::end_frame() {
    State& state = *state_;
    state.target->resolve();
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    SDL_Window* window = state.context->window();
    if (window == nullptr) {
        glFinish();  // as a swap would, so that a frame's time can be taken
        return;
    }
    state.target->copy_to(0);
    SDL_GL_SwapWindow(window);
    if ((SDL_GetWindowFlags(window) & SDL_WINDOW_MINIMIZED) != 0) SDL_Delay(50);  // nothing else paces it there
}

Texture Screen::capture() const { return state_->target->read(); }
Renderer& Screen::renderer() { return *state_->renderer; }
const Input& Screen::input() const { return state_->events.input(); }
std::uint32_t Screen::width() const { return state_->target->width(); }
std::uint32_t Screen::height() const { return state_->target->height(); }
float Screen::aspect() const { return static_cast<float>(width()) / static_cast<float>(height()); }
float Screen::frame_seconds() const { return state_->frame_seconds; }
ImFont* Screen::heading_font() const { return state_->heading_font; }
std::string Screen::device() const { return device_name(); }
bool Screen::is_software() const { return draws_in_software(); }

void Screen::set_title(const std::string& title) {
    SDL_Window* window = state_->context->window();
    if (window != nullptr && title != SDL_GetWindowTitle(window)) SDL_SetWindowTitle(window, title.c_str());
}

}  // namespace bunshin::app
