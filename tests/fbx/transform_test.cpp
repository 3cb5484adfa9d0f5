#include <glm/ext/matrix_transform.hpp>

#include "fbx/fbx_text.h"

namespace bunshin::test {
namespace {

using scene::Matrix;
using scene::Vector;

Matrix move(const Vector& by) { return glm::translate(Matrix(1), by); }
Matrix grow(const Vector& by) { return glm::scale(Matrix(1), by); }

Matrix turn(const Vector& degrees, std::string_view order = "xyz") {
    Matrix product(1);
    for (const char letter : order) {
        Vector axis(0);
        axis[letter - 'x'] = 1;
        product = glm::rotate(Matrix(1), degrees[letter - 'x'] * scene::radians_per_degree, axis) * product;
    }
    return product;
}

const std::string every_part = property("Lcl Translation", "1,2,3") + property("Lcl Rotation", "10,20,30") +
                               property("Lcl Scaling", "2,3,4") + property("RotationOffset", "0.1,0.2,0.3") +
                               property("RotationPivot", "4,5,6") + property("ScalingOffset", "0.5,0,1") +
                               property("ScalingPivot", "-1,2,0") + property("PreRotation", "40,-50,60") +
                               property("PostRotation", "5,15,-25");

Matrix with_pivots(const Matrix& rotation) {
    return move({1, 2, 3}) * move({0.1, 0.2, 0.3}) * move({4, 5, 6}) * rotation * move({-4, -5, -6}) *
           move({0.5, 0, 1}) * move({-1, 2, 0}) * grow({2, 3, 4}) * move({1, -2, 0});
}

TEST(FbxTransform, MultipliesEveryPartInEachRotationOrder) {
    const std::string_view orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    for (int order = 0; order < 6; ++order) {
        FbxText file;
        file.model("node", 0, every_part + property("RotationOrder", concat(order)));
        const Matrix rotation =
            turn({40, -50, 60}) * turn({10, 20, 30}, orders[order]) * glm::inverse(turn({5, 15, -25}));
        EXPECT_TRUE(near(read_fbx(file).world("node"), with_pivots(rotation))) << orders[order];
    }
}

TEST(FbxTransform, ATemplateCanSwitchOffPreRotationAndOrder) {
    FbxText file;
    file.definitions =
        "ObjectType: \"Model\" { PropertyTemplate: \"FbxNode\" {" + properties(property("RotationActive", "0")) + "} }";
    file.model("node", 0, every_part + property("RotationOrder", "5"));
    EXPECT_TRUE(near(read_fbx(file).world("node"), with_pivots(turn({10, 20, 30}))));
}

TEST(FbxTransform, AGeometricTransformMovesOnlyTheMesh) {
    FbxText file;
    const int holder = file.model("holder", 0,
                                  property("GeometricTranslation", "0,0,5") + property("GeometricRotation", "0,0,90") +
                                      property("GeometricScaling", "2,1,1"));
    file.mesh(holder);
    file.model("child", holder);
    const Loaded loaded = read_fbx(file);
    EXPECT_TRUE(near(loaded.vertices().at(1), {0, 2, 5}));
    EXPECT_TRUE(near(loaded.world("child"), Matrix(1)));
}

TEST(FbxTransform, ConvertsAxesAndUnitsWithoutHelpers) {
    for (const double front : {-1.0, 1.0}) {
        FbxText file(property("UnitScaleFactor", "2.54") + property("UpAxis", "2") + property("FrontAxis", "1") +
                     property("FrontAxisSign", concat(front)));
        const int root = file.model("root", 0, property("Lcl Translation", "0,0,100") + property("InheritType", "2"));
        file.model("child", root, property("Lcl Translation", "100,200,0") + property("InheritType", "2"));
        const Loaded loaded = read_fbx(file);
        EXPECT_TRUE(near(loaded.position("child"), Vector(1, 1, 2 * front) * 2.54));
        EXPECT_EQ(loaded.helpers(), 0u);
    }
}

/// Three nodes, each turned and moved from the one before. The first one's x scale goes from `from` to `to`.
struct Chain {
    int types[2];
    Vector from;
    double to;
    double degrees = 40;

    FbxText file() const {
        FbxText text;
        const std::string placed =
            property("Lcl Translation", "1,2,0") + property("Lcl Rotation", concat("0,0,", degrees));
        const int first =
            text.model("first", 0, placed + property("Lcl Scaling", concat(from.x, ',', from.y, ',', from.z)));
        const int second = text.model(
            "second", first, placed + property("Lcl Scaling", "3,3,3") + property("InheritType", concat(types[0])));
        text.model("third", second, placed + property("InheritType", concat(types[1])));
        text.take("grow", 0, 1);
        text.animate(first, "Lcl Scaling", "X", {{0, 1}, {from.x, to}});
        return text;
    }

    void check(const Loaded& loaded) const {
        for (const double time : {0.0, 0.3, 0.5, 1.0}) {
            const Matrix rotation = turn({0, 0, degrees});
            const Vector offset(1, 2, 0);
            Matrix frame = move(offset) * rotation;
            Vector scale(from.x + (to - from.x) * time, from.y, from.z), inherited(1);
            for (int link = 0; link < 2; ++link) {
                frame = frame * (types[link] == 1 ? grow(scale) * move(offset) : move(offset * scale)) * rotation;
                inherited = types[link] == 1 ? Vector(1) : types[link] == 0 ? scale : inherited;
                scale = inherited * (link == 0 ? 3.0 : 1.0);
                EXPECT_TRUE(near(loaded.world(link == 0 ? "second" : "third", time), frame * grow(scale)))
                    << "types " << types[0] << types[1] << ", link " << link << " at " << time << ", scale " << from.x
                    << " to " << to;
            }
        }
    }
};

TEST(FbxHierarchy, AStretchedParentReachesItsTurnedChildAsEachInheritTypeSays) {
    const Vector x_axis[] = {{0, 2, 0}, {0, 1, 0}, {0, 1, 0}}, y_axis[] = {{-1, 0, 0}, {-2, 0, 0}, {-1, 0, 0}};
    for (int type = 0; type < 3; ++type) {
        FbxText file;
        const int parent = file.model("parent", 0, property("Lcl Scaling", "2,1,1"));
        file.mesh(file.model("child", parent,
                             property("Lcl Translation", "1,0,0") + property("Lcl Rotation", "0,0,90") +
                                 property("InheritType", concat(type))));
        const std::vector<Vector> vertices = read_fbx(file).vertices();
        EXPECT_TRUE(near(vertices.at(0), {2, 0, 0})) << type;
        EXPECT_TRUE(near(vertices.at(1) - vertices.at(0), x_axis[type])) << type;
        EXPECT_TRUE(near(vertices.at(2) - vertices.at(0), y_axis[type])) << type;
    }
}

TEST(FbxHierarchy, EveryMixOfInheritTypesIsExactThroughStretchesAndZeros) {
    for (int types = 0; types < 9; ++types) {
        for (const auto& [from, to] : {std::pair(Vector(2, 1, 1), 2.0),
                                       {Vector(1), 3},
                                       {Vector(1), 0},
                                       {Vector(1, 2, 2), -1},
                                       {Vector(0), 0},
                                       {Vector(2), 2}}) {
            for (const double degrees : {0.0, 40.0}) {
                const Chain chain{{types / 3, types % 3}, from, to, degrees};
                chain.check(read_fbx(chain.file()));
            }
        }
    }
}

TEST(FbxHierarchy, HelpersAreAddedOnlyWhereOneTrsCannotServe) {
    const auto helpers = [](const Chain& chain) { return read_fbx(chain.file()).helpers(); };
    EXPECT_EQ(helpers({{1, 1}, {2, 1, 1}, 5}), 0u);
    EXPECT_EQ(helpers({{0, 2}, {2, 2, 2}, 2}), 0u);
    EXPECT_EQ(helpers({{2, 2}, {2, 2, 2}, 2}), 0u);
    EXPECT_EQ(helpers({{0, 0}, {0, 0, 0}, 0}), 0u);
    EXPECT_EQ(helpers({{2, 2}, {2, 1, 1}, 5, 0}), 0u);
    EXPECT_EQ(helpers({{2, 2}, {1, 1, 1}, 5}), 1u);
}

TEST(FbxHierarchy, AnUnskinnedPropFollowsItsJoint) {
    FbxText file;
    const int hand = file.model("hand", 0);
    file.mesh(file.model("bow", hand, property("Lcl Translation", "2,0,0")));
    file.take("raise", 0, 1);
    file.animate(hand, "Lcl Rotation", "Z", {{0, 1}, {0, 90}});
    EXPECT_TRUE(near(read_fbx(file).vertices(1).at(1), {0, 3, 0}));
}

TEST(FbxHierarchy, ChildrenMayComeBeforeTheirParentsButNotInACycle) {
    FbxText file;
    const int child = file.model("child", 0, property("Lcl Translation", "1,0,0"));
    const int parent = file.model("parent", 0, property("Lcl Translation", "0,1,0"));
    file.connect(child, parent);
    EXPECT_TRUE(near(read_fbx(file).position("child"), {1, 1, 0}));
    file.connect(parent, child);
    EXPECT_TRUE(has(refusal(file.text()), "is its own ancestor"));
}

TEST(FbxHierarchy, WhatIsLeftOutIsNamed) {
    FbxText file;
    const int vase = file.object("Model", "vase", "NurbsSurface", "");
    file.object("Constraint", "aim", "Aim", "");
    file.object("Cache", "cloth", "", "");
    file.take("blink", 0, 1);
    file.animate(vase, "RotationPivot", "X", {{0, 1}, {1, 0}});
    const std::string warnings = read_fbx(file).warnings;
    for (const char* part :
         {"NURBS and patches: 'vase'", "constraints: 'aim'", "caches: 'cloth'", "properties: 'RotationPivot'"})
        EXPECT_TRUE(has(warnings, part));
}

}  // namespace
}  // namespace bunshin::test
