#pragma once

struct ImFont;

namespace bunshin::app {

/// Gives Dear ImGui its text font, and returns the one for headings: DejaVu, else the system's own, else ImGui's.
/// With `japanese`, names in Japanese can be read too, if the system has a font for them.
ImFont* add_fonts(bool japanese);

}  // namespace bunshin::app
