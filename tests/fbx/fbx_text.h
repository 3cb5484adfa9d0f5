#pragma once

// Writes small ASCII FBX files, and reads them.

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "scene/evaluate.h"
#include "scene/source.h"
#include "support/expect.h"

namespace bunshin::test {

using detail::concat;

inline constexpr std::int64_t ticks_per_second = 46186158000;
inline constexpr int linear_keys = 0x4, user_keys = 0x408;

/// One line of a Properties70 block.
std::string property(std::string_view name, std::string_view values);
std::string properties(std::string_view lines);
/// An array record: `values` are separated by commas.
std::string array(std::string_view name, std::string_view values);

struct TextCurve {
    std::vector<double> seconds, values;
    int flags = linear_keys;
    float data[3] = {};  ///< Of every key.
    std::uint32_t weights = 0;
    std::string more;
};

/// A version 7400 file. Each call returns the id of the object that it adds; 0 is the root.
class FbxText {
public:
    /// In metres, unless `settings` says otherwise.
    explicit FbxText(std::string settings = "");

    int object(std::string_view type, std::string_view name, std::string_view subtype, std::string_view body);
    void connect(int child, int parent, std::string_view parent_property = "");

    int model(std::string_view name, int parent, std::string_view property_lines = "");
    /// A mesh on the model. By default, one triangle with corners at the origin, 1 along x and 1 along y.
    int mesh(int model, std::string_view body = "");
    int skin(int mesh, std::string_view body = "");
    void cluster(int skin, int bone, std::string_view indices, std::string_view weights,
                 const scene::Vector& bone_position);

    /// A stack and its first layer. `layer` and `animate` add to the latest.
    void take(std::string_view name, double start, double stop);
    int layer(std::string_view property_lines);
    /// `component` is "X", "Y" or "Z", or for a scalar the name of the property.
    void animate(int target, std::string_view target_property, std::string_view component, const TextCurve& curve);

    std::string text() const;
    std::string definitions;

private:
    std::string settings_, objects_, connections_;
    int last_id_ = 100, stack_ = 0, layer_ = 0;
};

inline const std::string triangle = array("Vertices", "0,0,0, 1,0,0, 0,1,0") + array("PolygonVertexIndex", "0,1,-3");

struct Loaded {
    scene::Scene scene;
    std::string warnings;  ///< One on each line.

    std::uint32_t node(std::string_view name) const;
    std::size_t helpers() const;
    /// In the first take, or in the stored pose if there is none.
    scene::Pose pose(double seconds = 0) const;
    scene::Matrix world(std::string_view name, double seconds = 0) const { return pose(seconds).worlds[node(name)]; }
    scene::Vector position(std::string_view name, double seconds = 0) const { return {world(name, seconds)[3]}; }
    std::vector<scene::Vector> vertices(double seconds = 0, std::size_t instance = 0) const;
};

/// Reads from a copy of exactly the file's size, so that a sanitizer sees any read beyond it.
Loaded read_fbx(std::string_view file, const LoadOptions& options = {});
inline Loaded read_fbx(const FbxText& file) { return read_fbx(file.text()); }
/// The message of the error that reading throws, or nothing.
std::string refusal(std::string_view file, const LoadOptions& options = {});

testing::AssertionResult near(const scene::Vector& got, const scene::Vector& want, double tolerance = 1e-6);
testing::AssertionResult near(const scene::Matrix& got, const scene::Matrix& want, double tolerance = 1e-6);

}  // namespace bunshin::test
