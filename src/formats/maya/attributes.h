#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

namespace bunshin::maya {

/// An attribute's path in one spelling: "uvSet[1].uvSetPoints[4:7]" has the name "uvst.uvsp" and the indices 1 and 4;
/// "translateY" has the name "t" and the component 1.
struct Attribute {
    static constexpr int whole = -1;

    std::string name;
    std::array<std::uint32_t, 2> index{};  ///< Of the first two arrays on the path; 0 where there is none.
    int component = whole;

    bool operator<(const Attribute& other) const {
        if (const int order = name.compare(other.name)) return order < 0;
        return std::tie(index[0], index[1], component) < std::tie(other.index[0], other.index[1], other.component);
    }
};

Attribute parse_attribute(std::string_view path);

/// From the first index of a path's last range to its last: 5 for "vt[2:7]", and 0 where there is none.
std::uint32_t range_length(std::string_view path);

/// Reads "f[2:5]", "f[3]" or "f[*]". False for other kinds of component.
bool parse_face_range(std::string_view text, std::uint32_t& first, std::uint32_t& last);

}  // namespace bunshin::maya
