#include "formats/maya/units.h"

#include <cmath>
#include <optional>
#include <span>

#include "scene/doubles.h"
#include "scene/encoding.h"

namespace bunshin::maya {
namespace {

struct Unit {
    std::string_view name, long_name;
    double size;
};

constexpr double degree = scene::radians_per_degree;
constexpr Unit lengths[] = {{"mm", "millimeter", 0.001}, {"cm", "centimeter", 0.01}, {"m", "meter", 1},
                            {"km", "kilometer", 1000},   {"in", "inch", 0.0254},     {"ft", "foot", 0.3048},
                            {"yd", "yard", 0.9144},      {"mi", "mile", 1609.344}};
constexpr Unit angles[] = {
    {"rad", "radian", 1}, {"deg", "degree", degree}, {"min", "minute", degree / 60}, {"sec", "second", degree / 3600}};
constexpr Unit times[] = {{"game", "game", 1.0 / 15}, {"film", "film", 1.0 / 24},        {"pal", "pal", 1.0 / 25},
                          {"ntsc", "ntsc", 1.0 / 30}, {"show", "show", 1.0 / 48},        {"palf", "palf", 1.0 / 50},
                          {"hour", "hour", 3600},     {"ntscf", "ntscf", 1.0 / 60},      {"min", "minute", 60},
                          {"sec", "second", 1},       {"millisec", "millisecond", 0.001}};

double read_unit(Words& words, std::span<const Unit> units, std::string_view what) {
    const std::string_view place = words.peek();
    const std::string name = words.text(what);
    for (const Unit& unit : units) {
        if (name == unit.name || name == unit.long_name) return unit.size;
    }
    words.document().expected(place, what);
}

/// "120fps", or "29.97df" for drop-frame time code. Rates such as 23.976 stand for 24000 / 1001.
std::optional<double> numbered_rate(std::string_view name) {
    if (!name.ends_with("fps") && !name.ends_with("df")) return std::nullopt;
    const std::optional<double> rate = scene::parse_number(name.substr(0, name.find_first_of("df")));
    if (!rate || !(*rate >= 1e-3 && *rate <= 1e6)) return std::nullopt;
    for (const double whole : {24, 30, 48, 60}) {
        if (std::abs(*rate - whole / 1.001) < 1e-3) return whole / 1.001;
    }
    return rate;
}

}  // namespace

double read_length_unit(Words& words) { return read_unit(words, lengths, "a unit of length, such as cm"); }
double read_angle_unit(Words& words) { return read_unit(words, angles, "a unit of angle, such as deg"); }

double read_time_unit(Words& words) {
    constexpr std::string_view what = "a unit of time, such as film or 120fps";
    const std::optional<double> rate = numbered_rate(Words(words).text(what));
    if (!rate) return read_unit(words, times, what);
    words.next();
    return 1 / *rate;
}

double frame_rate(double time_unit) { return time_unit < 1 && time_unit > 0.001 ? 1 / time_unit : 0; }

}  // namespace bunshin::maya
