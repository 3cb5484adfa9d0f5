#include "window.h"

#include <SDL.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

std::string read_text(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(HERO_FOLDER "/" + name).rdbuf();
    return text.str();
}

Window::Window(bool demo) {
    if (demo) return;
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    window_ = SDL_CreateWindow("Hero: W, A and D to run, Space to strike", SDL_WINDOWPOS_CENTERED,
                               SDL_WINDOWPOS_CENTERED, width, height, SDL_WINDOW_OPENGL);
    context_ = window_ != nullptr ? SDL_GL_CreateContext(window_) : nullptr;
    if (context_ == nullptr) must(bunshin::Status(bunshin::Error{bunshin::ErrorCode::system, SDL_GetError()}));
    SDL_GL_SetSwapInterval(1);
    renderer_ = *must(bunshin::Renderer::create());
    target_ = *must(bunshin::RenderTarget::create(width, height));
    milliseconds_ = SDL_GetTicks64();
}

Window::~Window() {
    target_.reset();
    renderer_.reset();
    if (window_ == nullptr) return;
    SDL_GL_DeleteContext(context_);
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

bool Window::next_frame() {
    if (window_ == nullptr) {
        input_ = {.speed = ticks_ < 40 ? 1.0f : 0, .attack = ticks_ >= 40 && ticks_ % 25 == 0};
        behind_ += tick;
        return ticks_ < 600;
    }
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        const SDL_Scancode key =
            event.type == SDL_KEYDOWN && event.key.repeat == 0 ? event.key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE) return false;
        input_.attack = input_.attack || key == SDL_SCANCODE_SPACE;
    }
    const auto held = [keys = SDL_GetKeyboardState(nullptr)](SDL_Scancode one, SDL_Scancode other) {
        return keys[one] != 0 || keys[other] != 0 ? 1.0f : 0.0f;
    };
    input_.speed = held(SDL_SCANCODE_W, SDL_SCANCODE_UP) * (1 - 0.65f * held(SDL_SCANCODE_LSHIFT, SDL_SCANCODE_RSHIFT));
    input_.turn = held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT) - held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT);
    const std::uint64_t before = std::exchange(milliseconds_, SDL_GetTicks64());
    seconds_ = std::min(static_cast<float>(milliseconds_ - before) / 1000, 0.2f);
    behind_ += seconds_;
    return true;
}

bool Window::next_tick(Input& input) {
    if (behind_ <= 0) return false;
    behind_ -= tick;
    ++ticks_;
    input = input_;
    input_.attack = false;
    return true;
}

void Window::draw(const bunshin::DrawList& list, const bunshin::Stage& stage) {
    if (window_ == nullptr) return;
    target_->bind();
    must(renderer_->draw(list, stage));
    target_->resolve();
    target_->copy_to(0);
    SDL_GL_SwapWindow(window_);
}
