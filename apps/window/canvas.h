#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "window/screen.h"

struct ImDrawList;

namespace bunshin::app {

/// 0xRRGGBBAA, in sRGB.
using Ink = std::uint32_t;

enum class Align : std::uint8_t { left, centre, right };

/// Flat drawing over the scene. The picture is at least 1,280 by 720 units, whatever its pixels.
class Canvas {
public:
    explicit Canvas(const Screen& screen);

    float width() const { return width_; }
    float height() const { return height_; }

    /// Convex, and clockwise.
    void polygon(std::initializer_list<Vec2> corners, Ink ink);
    void box(Vec2 from, Vec2 to, Ink ink, float rounding = 0);
    void disc(Vec2 centre, float radius, Ink ink);
    /// `at` is halfway up the line. Gives the width.
    float text(Vec2 at, float size, Ink ink, std::string_view words, Align align = Align::left);
    /// The stick at a numpad digit: an arrow, or a dot for neutral.
    void stick(Vec2 centre, float radius, int digit, Ink ink);

private:
    ImDrawList* list_;
    ImFont* heading_font_;
    float scale_, width_, height_;
};

}  // namespace bunshin::app
