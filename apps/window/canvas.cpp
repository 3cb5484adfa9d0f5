#include "window/canvas.h"

#include <imgui.h>

#include <algorithm>
#include <cfloat>

namespace bunshin::app {
namespace {

ImU32 packed(Ink ink) { return IM_COL32(ink >> 24, ink >> 16 & 0xFF, ink >> 8 & 0xFF, ink & 0xFF); }

}  // namespace

Canvas::Canvas(const Screen& screen) : list_(ImGui::GetBackgroundDrawList()), heading_font_(screen.heading_font()) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    scale_ = std::max(std::min(size.x / 1280, size.y / 720), 1e-3f);
    width_ = size.x / scale_;
    height_ = size.y / scale_;
}

void Canvas::polygon(std::initializer_list<Vec2> corners, Ink ink) {
    for (const Vec2 corner : corners) list_->PathLineTo({corner.x * scale_, corner.y * scale_});
    list_->PathFillConvex(packed(ink));
}

void Canvas::box(Vec2 from, Vec2 to, Ink ink, float rounding) {
    list_->AddRectFilled({from.x * scale_, from.y * scale_}, {to.x * scale_, to.y * scale_}, packed(ink),
                         rounding * scale_);
}

void Canvas::disc(Vec2 centre, float radius, Ink ink) {
    list_->AddCircleFilled({centre.x * scale_, centre.y * scale_}, radius * scale_, packed(ink), 20);
}

float Canvas::text(Vec2 at, float size, Ink ink, std::string_view words, Align align) {
    const float pixels = size * scale_;
    ImFont* font = size > 18 || pixels > 20 ? heading_font_ : ImGui::GetFont();
    const char* end = words.data() + words.size();
    const float width = font->CalcTextSizeA(pixels, FLT_MAX, 0, words.data(), end).x;
    const ImVec2 corner{at.x * scale_ - width * static_cast<float>(align) / 2, at.y * scale_ - pixels / 2};
    const float drop = std::max(pixels / 22, 1.0f);
    list_->AddText(font, pixels, {corner.x + drop, corner.y + drop}, packed(0x10081800 | (ink & 0xFF) * 3 / 4),
                   words.data(), end);
    list_->AddText(font, pixels, corner, packed(ink), words.data(), end);
    return width / scale_;
}

void Canvas::stick(Vec2 centre, float radius, int digit, Ink ink) {
    if (digit == 5) return disc(centre, radius * 0.3f, ink);
    const int column = (digit - 1) % 3 - 1, row = 1 - (digit - 1) / 3;
    const Vec3 way = normalize(Vec3{static_cast<float>(column), static_cast<float>(row), 0}) * radius;
    const auto at = [&](float along, float across) {
        return Vec2{centre.x + way.x * along - way.y * across, centre.y + way.y * along + way.x * across};
    };
    polygon({at(1, 0), at(0, 0.75f), at(0, -0.75f)}, ink);
    polygon({at(0.1f, 0.25f), at(-0.9f, 0.25f), at(-0.9f, -0.25f), at(0.1f, -0.25f)}, ink);
}

}  // namespace bunshin::app
