#include "formats/x/output.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "formats/x/space.h"
#include "scene/colors.h"

namespace bunshin::x {

using detail::concat;

void Output::line(std::string_view text) {
    constexpr std::size_t deepest_indent = 16;
    text_.append(std::min(depth_, deepest_indent), ' ');
    text_ += text;
    text_ += '\n';
}

void Output::open(std::string_view type, std::string_view name) {
    line(concat(type, name.empty() ? "" : " ", name, " {"));
    ++depth_;
}

void Output::close() {
    --depth_;
    line("}");
}

void Output::reference(std::string_view name) { line(concat("{ ", name, " }")); }

void Output::count(std::size_t number) { line(concat(number, ';')); }

std::string spell(double number) {
    constexpr double largest = std::numeric_limits<float>::max(), rounding_noise = 1e-15;
    if (!(std::abs(number) > rounding_noise)) return "0.0";
    const auto single = static_cast<float>(std::clamp(number, -largest, largest));
    char digits[64];
    std::string text(digits, std::to_chars(digits, digits + sizeof digits, single, std::chars_format::fixed).ptr);
    if (text.find('.') == std::string::npos) text += ".0";
    return text;
}

std::string members(std::initializer_list<double> numbers) {
    std::string text;
    for (const double number : numbers) text += spell(number) + ';';
    return text;
}

std::string elements(std::initializer_list<double> numbers) {
    std::string text = members(numbers);
    std::replace(text.begin(), text.end() - 1, ';', ',');
    return text;
}

std::string spell(const scene::Vector& vector) {
    const scene::Vector v = mirror(vector);
    return members({v.x, v.y, v.z});
}

std::string spell(const scene::Matrix& matrix) {
    const scene::Matrix m = mirror(matrix);
    std::string text;
    for (int i = 0; i < 16; ++i) text += spell(m[i / 4][i % 4]) + (i < 15 ? ',' : ';');
    return text;
}

std::string spell(const Color& color, bool with_alpha) {
    const std::string rgb =
        members({scene::linear_to_srgb(color.r), scene::linear_to_srgb(color.g), scene::linear_to_srgb(color.b)});
    return with_alpha ? rgb + members({color.a}) : rgb;
}

}  // namespace bunshin::x
