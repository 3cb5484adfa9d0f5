#pragma once

// What any game has already: a window, a keyboard and a clock. None of it is about animation.

#include <bunshin/render.h>

#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>

struct SDL_Window;

/// Ends the program if the call failed.
template <class Result>
Result must(Result result) {
    if (result) return result;
    std::cerr << result.error().message << '\n';
    std::exit(1);
}

/// One of this example's own files.
std::string read_text(const std::string& name);

struct Input {
    float speed = 0;      ///< From 0 to 1: W or Up, and less with Shift.
    float turn = 0;       ///< From -1 to 1, to the left: A and D, or Left and Right.
    bool attack = false;  ///< Space, on the tick that it goes down.
};

inline constexpr float tick = 1.0f / 60;

class Window {
public:
    /// A demo opens no window, and plays ten seconds of fixed input.
    explicit Window(bool demo);
    Window(const Window&) = delete;
    ~Window();

    /// False once the player has closed it.
    bool next_frame();
    /// False once the game has caught up with the clock.
    bool next_tick(Input& input);
    /// How far the clock is into the last tick, and how long the frame took.
    float fraction() const { return 1 + behind_ / tick; }
    float seconds() const { return seconds_; }
    float aspect() const { return static_cast<float>(width) / height; }

    void draw(const bunshin::DrawList& list, const bunshin::Stage& stage);

private:
    static constexpr int width = 1280, height = 720;

    SDL_Window* window_ = nullptr;
    void* context_ = nullptr;
    std::unique_ptr<bunshin::Renderer> renderer_;
    std::unique_ptr<bunshin::RenderTarget> target_;
    std::uint64_t milliseconds_ = 0;
    int ticks_ = 0;
    float seconds_ = tick, behind_ = 0;
    Input input_;
};
