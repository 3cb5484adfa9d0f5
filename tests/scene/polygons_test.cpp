#include "scene/polygons.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "scene/encoding.h"
#include "scene/source.h"
#include "support/rigs.h"

namespace bunshin::scene {
namespace {

PolygonMesh one_polygon(std::vector<Vec3> corners) {
    PolygonMesh mesh{.sizes = {static_cast<std::uint32_t>(corners.size())}};
    mesh.points.indices.resize(corners.size());
    std::iota(mesh.points.indices.begin(), mesh.points.indices.end(), 0u);
    mesh.points.values = std::move(corners);
    return mesh;
}

TEST(Triangulate, CoversAConcavePolygonWithoutFoldingOver) {
    test::Random random(1);
    for (std::uint32_t count = 4; count < 60; ++count) {
        const Quat tilt = random.rotation();
        std::vector<Vec3> star;
        for (std::uint32_t i = 0; i < count; ++i) {
            const Quat spoke = axis_angle({0, 0, 1}, 6.2831853f * static_cast<float>(i) / static_cast<float>(count));
            star.push_back(rotate(tilt * spoke, {random.between(0.2f, 1), 0, 0}));
        }
        const Geometry geometry = triangulate(one_polygon(star));
        ASSERT_EQ(geometry.indices.size(), (count - 2) * 3);
        for (std::size_t i = 0; i < geometry.indices.size(); i += 3) {
            const auto at = [&](std::size_t corner) { return geometry.positions[geometry.indices[i + corner]]; };
            EXPECT_GT(dot(cross(at(1) - at(0), at(2) - at(0)), rotate(tilt, {0, 0, 1})), 0) << count << " corners";
        }
    }
}

TEST(Triangulate, ADegeneratePolygonStillGivesItsTriangles) {
    EXPECT_EQ(triangulate(one_polygon(std::vector<Vec3>(5000))).indices.size(), 4998u * 3);
}

TEST(Triangulate, SplitsPointsAtSeamsWithTheirWeightsAndMorphs) {
    PolygonMesh mesh{.points = {{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {9, 9, 9}}, {0, 1, 2, 0, 2, 3}},
                     .sizes = {3, 3},
                     .materials = {5, 2}};
    mesh.uv_sets = {{{{0, 0}, {1, 1}}, {0, 0, 0, 0, 1, 0}}};
    mesh.weights = {{2, 7, 0.5f}};
    mesh.morph_targets = {{0, {}, {2, 4}, {{0, 0, 1}, {0, 0, 2}}}};
    const Geometry geometry = triangulate(mesh);

    ASSERT_EQ(geometry.positions.size(), 5u);
    ASSERT_EQ(geometry.parts.size(), 2u);
    EXPECT_EQ(geometry.parts[0].material, 2u);
    ASSERT_EQ(geometry.morph_targets[0].vertices.size(), 2u);
    for (const std::uint32_t vertex : geometry.morph_targets[0].vertices) {
        EXPECT_EQ(geometry.positions[vertex], (Vec3{1, 1, 0}));
        EXPECT_EQ(geometry.joints[vertex], 7);
    }
    mesh.points.indices[1] = 5;
    EXPECT_THROW(triangulate(mesh), ImportError);
}

TEST(Encoding, TellsUtf8ShiftJisAndWesternTextApart) {
    EXPECT_EQ(to_utf8("分身"), "分身");
    EXPECT_EQ(to_utf8("\x95\xAA\x90\x67.bmp"), "分身.bmp");
    EXPECT_EQ(to_utf8("\x83\x5C"), "ソ");
    EXPECT_EQ(to_utf8("\xE9paule"), "épaule");
    EXPECT_EQ(to_utf8("Bob\x92s"), "Bob’s");
}

TEST(Encoding, Base64MayHaveBlanksAndPaddingAnywhereOrNone) {
    const auto decoded = [](const std::string& text) {
        const std::optional<std::vector<std::byte>> bytes = from_base64(text);
        return bytes ? std::string(reinterpret_cast<const char*>(bytes->data()), bytes->size()) : "refused";
    };
    for (const char* text : {"YWJjZA==", "YWJjZA", "YW\r\nJj ZA=\n=\n", "YQ==YmM=ZA=="})
        EXPECT_EQ(decoded(text), "abcd");
    EXPECT_EQ(decoded("+/8="), "\xFB\xFF");
    for (const char* text : {"YW*j", "YWJjZ", "YW\xC3\xA9"}) EXPECT_EQ(decoded(text), "refused");
}

TEST(Encoding, NumbersMustBeWhole) {
    EXPECT_EQ(parse_number("+.5e1"), 5);
    EXPECT_FALSE(parse_number("1.5x"));
    EXPECT_FALSE(parse_number(""));
}

}  // namespace
}  // namespace bunshin::scene
