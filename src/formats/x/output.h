#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "scene/doubles.h"

namespace bunshin::x {

/// A text .x file as it grows, with the separators that the format prescribes.
class Output {
public:
    void line(std::string_view text);
    void open(std::string_view type, std::string_view name = {});
    void close();
    void reference(std::string_view name);
    void count(std::size_t number);

    /// One element a line, each spelled by `element(index)`. `count` is not written.
    template <class Element>
    void array(std::size_t count, Element element) {
        if (count == 0) line(";");
        for (std::size_t i = 0; i < count; ++i) line(element(i) + (i + 1 < count ? ',' : ';'));
    }

    std::string take() { return std::move(text_); }

private:
    std::string text_;
    std::size_t depth_ = 0;
};

/// The shortest digits that give the same float back, with a point and with no exponent, which some readers refuse.
std::string spell(double number);
/// "1.0;2.0;" for the members of a template.
std::string members(std::initializer_list<double> numbers);
/// "1.0,2.0;" for an array.
std::string elements(std::initializer_list<double> numbers);
/// These go from our axes and linear colours to the file's.
std::string spell(const scene::Vector& vector);
std::string spell(const scene::Matrix& matrix);
std::string spell(const Color& color, bool with_alpha);

}  // namespace bunshin::x
