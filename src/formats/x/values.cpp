#include "formats/x/values.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "formats/x/space.h"
#include "scene/colors.h"

namespace bunshin::x {

using detail::concat;

Values::Values(const Document& document, const Record& record) : document_(document), record_(record) {
    document.check_readable(record);
}

double Values::next() {
    if (left() == 0) document_.fail(record_, concat("ends too early, after ", next_, " numbers"));
    return record_.numbers[next_++];
}

double Values::number() {
    const double value = next();
    if (std::abs(value) <= std::numeric_limits<float>::max()) return value;
    if (!repaired_) document_.warn(record_, "has numbers that are not finite; they are read as 0");
    repaired_ = true;
    return 0;
}

std::uint32_t Values::dword() {
    const double value = next();
    const bool in_range =
        value >= std::numeric_limits<std::int32_t>::min() && value <= std::numeric_limits<std::uint32_t>::max();
    const std::int64_t whole = in_range ? static_cast<std::int64_t>(value) : 0;
    if (static_cast<double>(whole) != value) {
        document_.fail(record_, concat("has ", value, " as its value ", next_, ", where a 32-bit integer belongs"));
    }
    return static_cast<std::uint32_t>(whole);
}

std::uint32_t Values::count(std::string_view elements, std::size_t numbers_each) {
    const std::uint32_t length = dword();
    if (length > left() / numbers_each) {
        document_.fail(record_, concat("announces ", length, " ", elements, ", but only ", left(), " numbers follow"));
    }
    return length;
}

std::uint32_t Values::index(std::string_view element, std::size_t size) {
    const std::uint32_t value = dword();
    if (value >= size) document_.fail(record_, concat("uses ", element, " ", value, ", but there are only ", size));
    return value;
}

scene::Vector Values::triple() { return {number(), number(), number()}; }

scene::Vector Values::point() { return mirror(triple()) * document_.source().options.scale; }

scene::Quaternion Values::rotation() {
    return glm::normalize(mirror(scene::Quaternion{number(), number(), number(), number()}));
}

scene::Matrix Values::matrix() {
    scene::Matrix result{1};
    for (int column = 0; column < 4; ++column) {
        const double scale = column == 3 ? document_.source().options.scale : 1;
        result[column] = {triple() * scale, result[column].w};
        next();  // Transforms are affine, whatever an exporter leaves in the fourth column.
    }
    return mirror(result);
}

Color Values::color(bool with_alpha) {
    const auto channel = [&] { return scene::srgb_to_linear(std::clamp(number(), 0.0, 255.0)); };
    return {channel(), channel(), channel(), with_alpha ? static_cast<float>(std::clamp(number(), 0.0, 1.0)) : 1.0f};
}

std::string_view Values::string() {
    if (next_string_ == record_.strings.size()) document_.fail(record_, "lacks a string");
    return record_.strings[next_string_++];
}

void Values::finish() const {
    if (left() > 0) document_.warn(record_, concat("has ", left(), " numbers too many; they are ignored"));
}

}  // namespace bunshin::x
