#include "viewer/stage_choices.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/library.h"
#include "cli/files.h"

namespace bunshin::app {
namespace {

using Path = std::filesystem::path;

constexpr std::array<std::string_view, 6> side_names[] = {
    {"XPos", "XNeg", "YPos", "YNeg", "ZPos", "ZNeg"},    {"xpos", "xneg", "ypos", "yneg", "zpos", "zneg"},
    {"posx", "negx", "posy", "negy", "posz", "negz"},    {"px", "nx", "py", "ny", "pz", "nz"},
    {"right", "left", "top", "bottom", "front", "back"}, {"Right", "Left", "Top", "Bottom", "Front", "Back"}};

/// The six files of the set that this one belongs to, or none if its name ends in no side's.
std::vector<Path> sides_beside(const Path& file) {
    const std::string stem = file.stem().string();
    for (const auto& names : side_names) {
        const auto own = std::ranges::find_if(names, [&](std::string_view name) { return stem.ends_with(name); });
        if (own == names.end()) continue;
        std::vector<Path> files;
        for (const std::string_view name : names) {
            std::string sibling = stem.substr(0, stem.size() - own->size());
            files.push_back(file.parent_path() /
                            cli::utf8_path(sibling.append(name).append(file.extension().string())));
        }
        return files;
    }
    return {};
}

}  // namespace

Vec2 sun_angles(const Sun& sun) {
    const Vec3 to_sun = -normalize(sun.direction);
    return {std::atan2(to_sun.x, to_sun.z) / radians_per_degree, std::asin(to_sun.y) / radians_per_degree};
}

Vec3 sun_direction(Vec2 angles) {
    const float round = angles.x * radians_per_degree, above = angles.y * radians_per_degree;
    return -Vec3{std::sin(round) * std::cos(above), std::sin(above), std::cos(round) * std::cos(above)};
}

Result<decltype(Sky::cube)> load_sky(std::span<const Path> files) {
    Library library;
    decltype(Sky::cube) cube;
    const std::vector<Path> sides =
        files.size() == 1 ? sides_beside(files[0]) : std::vector(files.begin(), files.end());
    if (files.size() == 1 && sides.empty()) return library.load_cube(files[0]);
    if (sides.size() != cube.size()) return Error{ErrorCode::invalid_argument, "a sky needs one file or six"};
    for (std::size_t side = 0; side < cube.size(); ++side) {
        auto face = library.load_texture(sides[side]);
        if (!face) return face.error();
        cube[side] = *std::move(face);
        if (cube[side]->width != cube[0]->width || cube[side]->height != cube[0]->width) {
            return Error{ErrorCode::bad_data, sides[side].string() + ": a sky needs six square images of one size"};
        }
    }
    return cube;
}

}  // namespace bunshin::app
