#include <cmath>

#include "fbx/fbx_text.h"

namespace bunshin::test {
namespace {

using scene::Vector;

/// A node whose x follows the curve, in a take from -10 s to 10 s.
double value_at(const TextCurve& curve, double seconds) {
    FbxText file;
    file.take("take", -10, 10);
    file.animate(file.model("node", 0), "Lcl Translation", "X", curve);
    return read_fbx(file).position("node", seconds + 10).x;
}

/// Just before the time if `side` is -1, and just after it if 1.
double slope_at(const TextCurve& curve, double seconds, double side) {
    const double step = side * 1e-6;
    return (value_at(curve, seconds + step) - value_at(curve, seconds)) / step;
}

/// The chords to either side of its middle key have slopes 1 and 4.
TextCurve bend(int flags, float first = 0, float second = 0, float third = 0) {
    return {{0, 1, 3}, {0, 1, 9}, flags, {first, second, third}};
}

TEST(FbxCurves, StepsLinesAndStoredSlopes) {
    EXPECT_EQ(value_at(bend(0x2), 2), 1);
    EXPECT_EQ(value_at(bend(0x102), 2), 9);
    EXPECT_NEAR(value_at(bend(linear_keys), 2), 5, 1e-9);
    EXPECT_NEAR(slope_at(bend(user_keys, 7, -2), 1, 1), 7, 1e-3);
    EXPECT_NEAR(slope_at(bend(user_keys, 7, -2), 1, -1), -2, 1e-3);
    EXPECT_NEAR(value_at({{0, 1}, {0, 0}, user_keys, {4, -4}}, 0.5), 1, 1e-9);
}

TEST(FbxCurves, WeightsMoveTheHandlesInTime) {
    // Halfway along the Bezier through (0, 0), (0.8, 0), (0.9, 1) and (1, 1).
    const TextCurve curve{{0, 1}, {0, 1}, user_keys | 0x3000000, {}, 8000 | 1000 << 16};
    EXPECT_NEAR(value_at(curve, (3 * 0.8 + 3 * 0.9 + 1) / 8), 0.5, 1e-9);
}

TEST(FbxCurves, AutomaticSlopes) {
    constexpr int automatic = 0x108, clamp = 0x1000, time_independent = 0x2000, progressive = 0x4000;
    EXPECT_NEAR(slope_at(bend(automatic | time_independent), 1, 1), 3, 1e-3);
    EXPECT_NEAR(slope_at(bend(automatic), 1, 1), 2.5, 1e-3);
    EXPECT_NEAR(slope_at(bend(automatic), 0, 1), 1, 1e-3);
    EXPECT_NEAR(slope_at(bend(automatic, 50, 100), 1, 1), 3.25, 1e-3);
    EXPECT_NEAR(slope_at(bend(automatic, 50, 100), 1, -1), 1, 1e-3);
    EXPECT_NEAR(slope_at({{0, 1, 2}, {1, 1, 9}, automatic | clamp}, 1, 1), 0, 1e-3);
    EXPECT_NEAR(slope_at({{0, 1, 2}, {0, 1, 99}, automatic | progressive}, 1, -1), 3, 1e-3);
    EXPECT_NEAR(slope_at({{0, 1, 2}, {0, 5, 4}, automatic | progressive}, 1, 1), 0, 1e-3);
    EXPECT_NEAR(slope_at(bend(automatic | progressive), 0, 1), 0, 1e-3);
}

TEST(FbxCurves, TensionContinuityAndBias) {
    const TextCurve curve = bend(0x208, 0.5f, 0.25f, -0.5f);
    EXPECT_NEAR(slope_at(curve, 1, -1), 0.25 * (0.5 * 0.75 * 1 + 1.5 * 1.25 * 4), 1e-3);
    EXPECT_NEAR(slope_at(curve, 1, 1), 0.25 * (0.5 * 1.25 * 1 + 1.5 * 0.75 * 4), 1e-3);
    EXPECT_NEAR(slope_at(curve, 0, 1), 0.5 * 1.5 * 0.75 * 1, 1e-3);
}

TEST(FbxCurves, EvenlySpacedKeysGiveWhatOthersDo) {
    const TextCurve even{{0, 1, 2, 3}, {0, 1, 9, 4}, user_keys, {3, -2}};
    const TextCurve uneven{{0, 1, 2, 3, 7}, {0, 1, 9, 4, 4}, user_keys, {3, -2}};
    for (const double seconds : {-1.0, 0.0, 0.3, 1.0, 1.5, 2.0, 2.9, 3.0})
        EXPECT_NEAR(value_at(even, seconds), value_at(uneven, seconds), 1e-9);
    EXPECT_EQ(value_at(even, 5), 4);
}

TEST(FbxCurves, Extrapolation) {
    const auto outside = [](std::string_view type, int repetition, double seconds) {
        const std::string rule = concat("-Extrapolation: { Type: ", type, "\nRepetition: ", repetition, " }\n");
        return value_at({.seconds = {0, 1}, .values = {0, 4}, .more = concat("Pre", rule, "Post", rule)}, seconds);
    };
    EXPECT_NEAR(outside("C", -1, 1.25), 4, 1e-9);
    EXPECT_NEAR(outside("R", -1, 1.25), 1, 1e-9);
    EXPECT_NEAR(outside("M", -1, 1.25), 3, 1e-9);
    EXPECT_NEAR(outside("A", -1, -1.25), -5, 1e-9);
    EXPECT_NEAR(outside("A", 2, 9), 12, 1e-9);
    EXPECT_NEAR(outside("K", -1, -2), -8, 1e-9);
    EXPECT_NEAR(outside("K", -1, 2), 8, 1e-9);
}

TEST(FbxCurves, MismatchedKeysAreRefusedAndFallingTimesRepaired) {
    FbxText file;
    const int node = file.model("node", 0);
    file.take("take", 0, 2);
    file.animate(node, "Lcl Translation", "X", {{0, 2, 1}, {0, 2, 5}});
    EXPECT_TRUE(has(read_fbx(file).warnings, "go back in time"));
    EXPECT_NEAR(read_fbx(file).position("node", 1).x, 1, 1e-9);
    file.animate(node, "Lcl Rotation", "X", {{0, 1}, {0, 1, 2}});
    EXPECT_TRUE(has(refusal(file.text()), "has 2 key times but 3 values"));
}

/// The node's transform with `below` in the first layer and `above` in a second, on the given axes.
scene::Matrix layered(std::string_view target, const char* axes, double below, double above,
                      const std::string& settings) {
    FbxText file;
    const int node = file.model("node", 0);
    file.take("take", 0, 1);
    file.animate(node, target, {axes, 1}, {{0}, {below}});
    file.layer(property("Weight", "50") + settings);
    file.animate(node, target, {axes + 1, 1}, {{0}, {above}});
    return read_fbx(file).world("node");
}

TEST(FbxLayers, AddReplaceMixAndMute) {
    const auto x_with = [](const std::string& settings) {
        return layered("Lcl Translation", "XX", 2, 10, settings)[3].x;
    };
    EXPECT_EQ(x_with(""), 7);
    EXPECT_EQ(x_with(property("BlendMode", "1")), 10);
    EXPECT_EQ(x_with(property("BlendMode", "2")), 6);
    EXPECT_EQ(x_with(property("Mute", "1")), 2);
}

TEST(FbxLayers, ScalesMultiplyUnlessToldToAdd) {
    EXPECT_NEAR(layered("Lcl Scaling", "XX", 4, -9, "")[0].x, -12, 1e-9);
    EXPECT_NEAR(layered("Lcl Scaling", "XX", 4, 9, property("BlendMode", "2"))[0].x, 6, 1e-9);
    EXPECT_NEAR(layered("Lcl Scaling", "XX", 4, 9, property("ScaleAccumulationMode", "1"))[0].x, 8.5, 1e-9);
}

TEST(FbxLayers, RotationsComposeUnlessToldToAddAngles) {
    const double half = std::sqrt(0.5);
    EXPECT_TRUE(near(Vector(layered("Lcl Rotation", "XZ", 90, 90, "")[0]), {half, 0, half}));
    EXPECT_TRUE(near(Vector(layered("Lcl Rotation", "XZ", 90, 90, property("RotationAccumulationMode", "1"))[0]),
                     {half, half, 0}));
}

TEST(FbxLayers, AnAnimatedWeightFadesALayerOverTheStoredValue) {
    FbxText file;
    const int node = file.model("node", 0, property("Lcl Translation", "1,0,0"));
    file.take("take", 0, 1);
    const int layer = file.layer("");
    file.animate(node, "Lcl Translation", "X", {{0}, {8}});
    file.animate(layer, "Weight", "Weight", {{0, 1}, {0, 100}});
    const Loaded loaded = read_fbx(file);
    EXPECT_NEAR(loaded.position("node", 0.25).x, 3, 1e-9);
    EXPECT_EQ(loaded.warnings, "");
}

Loaded keyed_evenly(int time_mode, double keys_per_second) {
    FbxText file(property("TimeMode", concat(time_mode)) + property("CustomFrameRate", "12.5"));
    TextCurve curve;
    for (int key = 0; key / keys_per_second < 2 - 1e-9; ++key) curve.seconds.push_back(1 + key / keys_per_second);
    curve.seconds.push_back(3);
    curve.values = curve.seconds;
    file.take("take", 1, 3);
    file.animate(file.model("node", 0), "Lcl Translation", "X", curve);
    return read_fbx(file);
}

TEST(FbxTime, OneMotionLastsTwoSecondsAtAnyRate) {
    for (const auto& [mode, rate] : {std::pair(11, 24.0), {8, 30000.0 / 1001}, {6, 30}, {14, 12.5}}) {
        const Loaded loaded = keyed_evenly(mode, rate);
        const scene::Take& take = loaded.scene.takes.at(0);
        EXPECT_EQ(take.duration, 2);
        EXPECT_NEAR(take.frame_rate, rate, 1e-9);
        EXPECT_TRUE(take.baked);
        EXPECT_NEAR(loaded.position("node", 0.5).x, 1.5, 1e-5);
    }
}

TEST(FbxTime, OnlyATakeKeyedOnEveryFrameIsBakedAndItKeepsItsOwnRate) {
    EXPECT_FALSE(keyed_evenly(6, 15).scene.takes.at(0).baked);
    EXPECT_EQ(keyed_evenly(6, 15).scene.takes.at(0).frame_rate, 30);
    EXPECT_EQ(keyed_evenly(6, 120).scene.takes.at(0).frame_rate, 120);
}

TEST(FbxTime, TheNewTickCountsOnlyWhereTheHeaderSaysSo) {
    FbxText file;
    file.take("take", 0, 1);
    for (const int definition : {127, 0}) {
        std::string text = file.text();
        text.insert(text.find("FBXVersion"),
                    concat("FBXHeaderVersion: 1004\nOtherFlags: { TCDefinition: ", definition, " }\n"));
        EXPECT_EQ(read_fbx(text).scene.takes.at(0).duration, definition == 0 ? ticks_per_second / 141120000.0 : 1);
    }
}

TEST(FbxTakes, CurvesThatHoldTheStoredValueGiveNoMotion) {
    FbxText file;
    file.take("take", 0, 1);
    file.animate(file.model("same", 0, property("Lcl Translation", "0.100000001,0,0")), "Lcl Translation", "X",
                 {{0, 1}, {0.1, 0.1}});
    file.animate(file.model("other", 0), "Lcl Translation", "X", {{0, 1}, {0.1, 0.1}});
    const Loaded loaded = read_fbx(file);
    ASSERT_EQ(loaded.scene.takes.at(0).nodes.size(), 1u);
    EXPECT_TRUE(near(loaded.position("other"), {0.1, 0, 0}));
}

TEST(FbxLegacy, ReadsMeshesShapesTexturesAndTakesByName) {
    const Loaded loaded = read_fbx(R"(; FBX 6.1.0 project file
        FBXHeaderExtension: { FBXVersion: 6100 }
        Objects: {
            Model: "Model::face", "Mesh" {
                Properties60: { Property: "smile", "Number", "A+N",50 }
                Vertices: 0,0,0,1,0,0,0,1,0
                PolygonVertexIndex: 0,1,-3
                LayerElementTexture: 0 { MappingInformationType: "AllSame" TextureId: 0 }
                Shape: "smile" { Indexes: 1 Vertices: 0,0,4 }
            }
            Texture: "Texture::face", "" { RelativeFilename: "face.tga" }
            GlobalSettings: { Properties60: { Property: "UnitScaleFactor", "double", "",100 } }
        }
        Connections: {
            Connect: "OO", "Model::face", "Model::Scene"
            Connect: "OO", "Texture::face", "Model::face"
        }
        Takes: {
            Take: "talk" {
                LocalTime: 0,138558474000
                Model: "Model::face" {
                    Channel: "Transform" { Channel: "T" {
                        Channel: "X" { Key:
                            0,0,U,s,4,-4,n, 46186158000,0,C,n, 92372316000,6,U,a,r,0.333333, 138558474000,8,L }
                        Channel: "Y" { Default: 3 }
                    } }
                    Channel: "smile" { Key: 0,0,L, 92372316000,100,L }
                }
            }
        }
        Version5: { Settings: { FrameRate: "25" } })");
    EXPECT_EQ(loaded.scene.takes.at(0).frame_rate, 25);
    EXPECT_EQ(loaded.scene.morphs.at(0).rest_weight, 0.5f);
    EXPECT_EQ(loaded.scene.images.at(loaded.scene.surfaces.at(0).image).path, "face.tga");
    EXPECT_TRUE(near(loaded.vertices(0.5).at(1), {2, 3, 1}));
    EXPECT_TRUE(near(loaded.position("face", 1.5), {6, 3, 0}));
    EXPECT_TRUE(near(loaded.position("face", 2.5), {7.5, 3, 0}, 1e-5));  // It leaves with slope 4, and arrives level.
}

}  // namespace
}  // namespace bunshin::test
