#pragma once

// Packages keep Dear ImGui's backends in a folder or beside imgui.h, and version 1.89.3 renamed the one for SDL2.

#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#elif __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#endif
