#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "scene/evaluate.h"
#include "scene/source.h"

namespace bunshin::test {

inline const std::string x_header = "xof 0303txt 0032\n";

/// A root, an arm that turns a quarter about Y in one second, and a textured square whose far edge follows the arm.
extern const std::string x_arm;

/// A mesh of one triangle, with `children` inside it.
std::string x_triangle(std::string_view children = {}, std::string_view name = "triangle");

/// A text file in the binary encoding. Its tokens must be apart or split by separators, and floats must have a point.
std::string to_binary(std::string_view text, bool doubles = false);
/// A text or binary file in MSZIP blocks that each refer to those before.
std::string to_mszip(std::string_view file, std::size_t block_size);

struct XFile {
    scene::Scene scene;
    std::vector<std::string> warnings;

    testing::AssertionResult warns(std::string_view part) const;
    /// The world positions of all the instances' vertices; in the stored pose where `take` is negative.
    std::vector<scene::Vector> vertices(int take = -1, double seconds = 0) const;
    scene::Vector position(std::string_view node, int take = -1, double seconds = 0) const;
};

XFile read_x(std::string_view file, const LoadOptions& options = {});
testing::AssertionResult is_refused(std::string_view file, std::string_view part, const LoadOptions& options = {});
testing::AssertionResult same_points(const std::vector<scene::Vector>& got, const std::vector<scene::Vector>& want,
                                     double tolerance = 1e-5);
/// `text` with its first `from` replaced; throws if there is none.
std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace bunshin::test
