#include <cmath>

#include "fbx/fbx_text.h"

namespace bunshin::test {
namespace {

using scene::Vector;

std::string element(std::string_view kind, std::string_view mapping, std::string_view reference,
                    std::string_view arrays) {
    return concat("LayerElement", kind, ": 0 {\nMappingInformationType: \"", mapping,
                  "\"\nReferenceInformationType: \"", reference, "\"\n", arrays, "}\n");
}

const std::string two_triangles =
    array("Vertices", "0,0,0, 1,0,0, 0,1,0, 1,1,0") + array("PolygonVertexIndex", "0,1,-3, 2,1,-4");

int add_channel(FbxText& file, int mesh, std::string_view body,
                const std::vector<std::string>& offsets_of_second_vertex) {
    const int deformer = file.object("Deformer", "", "BlendShape", "");
    const int channel = file.object("Deformer", "smile", "BlendShapeChannel", body);
    file.connect(deformer, mesh);
    file.connect(channel, deformer);
    for (const std::string& offset : offsets_of_second_vertex) {
        file.connect(file.object("Geometry", "", "Shape", array("Indexes", "1") + array("Vertices", offset)), channel);
    }
    return channel;
}

TEST(FbxMesh, CutsAConcavePolygonAndDropsLines) {
    FbxText file;
    file.mesh(file.model("arrow", 0),
              array("Vertices", "0,0,0, 2,1,0, 4,0,0, 2,3,0") + array("PolygonVertexIndex", "0,1,2,-4, 0,-2"));
    const Loaded loaded = read_fbx(file);
    const std::vector<std::uint32_t>& indices = loaded.scene.geometries.at(0).indices;
    const std::vector<Vector> v = loaded.vertices();
    ASSERT_EQ(indices.size(), 6u);
    for (const std::size_t i : {0, 3})
        EXPECT_TRUE(near(glm::cross(v[indices[i + 1]] - v[indices[i]], v[indices[i + 2]] - v[indices[i]]), {0, 0, 4}));
    EXPECT_TRUE(has(loaded.warnings, "under 3 corners"));
}

TEST(FbxMesh, MapsEachKindOfLayerElement) {
    FbxText file;
    file.mesh(file.model("mesh", 0), two_triangles +
                                         element("Normal", "ByPolygon", "Direct", array("Normals", "0,0,1, 0,0,-1")) +
                                         element("Tangent", "AllSame", "Direct", array("Tangents", "1,0,0")) +
                                         element("Binormal", "AllSame", "Direct", array("Binormals", "0,1,0")) +
                                         element("UV", "ByPolygonVertex", "IndexToDirect",
                                                 array("UV", "0,0, 0.5,0.25") + array("UVIndex", "0,0,0,0,-1,1")) +
                                         element("UV", "ByVertice", "Direct", array("UV", "0,1, 1,1, 2,1, 3,1")) +
                                         element("Color", "AllSame", "Direct", array("Colors", "1,0.5,0,0.5")));
    const Loaded loaded = read_fbx(file);
    const scene::Geometry& mesh = loaded.scene.geometries.at(0);
    const std::uint32_t first = mesh.indices.front(), last = mesh.indices.back();
    EXPECT_EQ(loaded.warnings, "");
    EXPECT_EQ(mesh.normals.at(first), (Vec3{0, 0, 1}));
    EXPECT_EQ(mesh.normals.at(last), (Vec3{0, 0, -1}));
    EXPECT_EQ(mesh.tangents.at(first), (Vec4{1, 0, 0, 1}));
    EXPECT_EQ(mesh.tangents.at(last), (Vec4{1, 0, 0, -1}));
    EXPECT_EQ(mesh.uv_sets.at(0).at(last), (Vec2{0.5f, 0.75f}));
    EXPECT_EQ(mesh.uv_sets.at(1).at(last), (Vec2{3, 0}));
    EXPECT_NEAR(mesh.colors.at(last).g, 0.214, 1e-3);
    EXPECT_EQ(mesh.colors.at(last).a, 0.5f);
}

TEST(FbxMesh, InstancesShareAGeometryButNotItsMaterials) {
    FbxText file;
    const int left = file.model("left", 0), hidden = file.model("group", 0, property("Visibility", "0"));
    const int right = file.model("right", hidden, property("Lcl Translation", "5,0,0"));
    file.connect(
        file.mesh(left, two_triangles + element("Material", "ByPolygon", "IndexToDirect", array("Materials", "1,0"))),
        right);
    const int red = file.object("Material", "red", "",
                                properties(property("DiffuseColor", "1,0,0") + property("DiffuseFactor", "0.5")));
    const int glass =
        file.object("Material", "glass", "",
                    properties(property("TransparentColor", "1,1,1") + property("TransparencyFactor", "0.75")));
    for (const auto& [material, model] : {std::pair(red, left), {glass, left}, {glass, right}, {red, right}})
        file.connect(material, model);

    const Loaded loaded = read_fbx(file);
    const scene::Scene& scene = loaded.scene;
    ASSERT_EQ(scene.geometries.size(), 1u);
    EXPECT_EQ(scene.surfaces.size(), 2u);
    const auto first_material = [&](std::size_t instance) {
        return scene.surfaces.at(scene.instances.at(instance).surfaces.at(scene.geometries[0].parts.at(0).material))
            .material;
    };
    EXPECT_EQ(first_material(0).diffuse.a, 0.25f);
    EXPECT_EQ(first_material(0).alpha_mode, AlphaMode::blend);
    EXPECT_EQ(first_material(1).diffuse, (Color{0.5f, 0, 0, 1}));
    EXPECT_TRUE(near(loaded.vertices(0, 1).at(0), {5, 0, 0}));
    EXPECT_TRUE(scene.instances[0].visible);
    EXPECT_FALSE(scene.instances[1].visible);
}

TEST(FbxMaterial, FindsEmbeddedAndExternalImages) {
    FbxText file;
    const int model = file.model("mesh", 0), material = file.object("Material", "skin", "", "");
    file.mesh(model);
    file.connect(material, model);
    const auto add_texture = [&](std::string_view path, std::string_view use) {
        const std::string named = concat("RelativeFilename: \"", path, "\"\n");
        const int texture = file.object("Texture", "", "", named + properties(property("WrapModeV", "1")));
        file.connect(file.object("Video", "", "Clip", named), texture);
        file.connect(texture, material, use);
    };
    add_texture("maps\\skin.png", "DiffuseColor");
    add_texture("maps\\skin.png", "TransparentColor");
    add_texture("maps\\bumps.png", "NormalMap");
    add_texture("maps\\gloss.png", "SpecularColor");
    file.object("Video", "", "Clip", "RelativeFilename: \"maps\\skin.png\"\nContent: ,\n\"YQ==\",\n\"Ym\", \"Nk\"\n");

    const Loaded loaded = read_fbx(file);
    const scene::Surface& surface = loaded.scene.surfaces.at(0);
    const std::vector<std::byte>& bytes = loaded.scene.images.at(surface.image).bytes;
    EXPECT_EQ(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()), "abcd");
    EXPECT_EQ(loaded.scene.images.at(surface.normal_image).path, "maps\\bumps.png");
    EXPECT_TRUE(surface.alpha_from_image);
    EXPECT_EQ(surface.material.wrap_v, TextureWrap::clamp);
    EXPECT_EQ(loaded.warnings, "textures for 'SpecularColor' are left out\n");
}

TEST(FbxSkin, ARootWithoutWeightsSavedAwayFromTheBindPose) {
    FbxText file;
    const int root = file.model("root", 0, property("Lcl Translation", "10,0,0") + property("Lcl Rotation", "0,0,90"));
    const int bone = file.model("bone", root, property("Lcl Translation", "0,1,0"));
    const int skin = file.skin(file.mesh(file.model("body", 0, property("Lcl Translation", "0,0,7"))));
    file.cluster(skin, root, "", "", {0, 0, 0});
    file.cluster(skin, bone, "1,2", "1,0.5", {0, 1, 0});
    const std::vector<Vector> vertices = read_fbx(file).vertices();
    EXPECT_TRUE(near(vertices.at(0), {0, 0, 7}));  // It has no weight, so it follows the mesh's node.
    EXPECT_TRUE(near(vertices.at(1), {10, 1, 0}));
    EXPECT_TRUE(near(vertices.at(2), {9, 0, 0}));
}

TEST(FbxSkin, ZUpCentimetresConvertWithTheirBindMatrices) {
    FbxText file(property("UnitScaleFactor", "1") + property("UpAxis", "2") + property("FrontAxis", "1") +
                 property("FrontAxisSign", "-1"));
    const int bone = file.model("bone", 0, property("Lcl Translation", "0,0,100") + property("Lcl Rotation", "90,0,0"));
    const int body = file.model("body", 0, property("GeometricTranslation", "0,0,50"));
    const int mesh =
        file.mesh(body, array("Vertices", "0,0,50, 100,0,50, 0,0,150") + array("PolygonVertexIndex", "0,1,-3"));
    file.cluster(file.skin(mesh), bone, "0,1,2", "1,1,1", {0, 0, 100});
    const std::vector<Vector> vertices = read_fbx(file).vertices();
    EXPECT_TRUE(near(vertices.at(1), {1, 1, 0}));
    EXPECT_TRUE(near(vertices.at(2), {0, 1, 1}));
}

TEST(FbxSkin, KeepsEightUnsortedInfluencesAndDropsStrays) {
    FbxText file;
    const int skin = file.skin(file.mesh(file.model("body", 0)));
    double sum = 0, moment = 0;
    for (const int weight : {3, 8, 1, 6, 2, 7, 4, 5}) {
        file.cluster(skin, file.model("bone", 0, property("Lcl Translation", concat(weight, ",0,0"))), "0,99",
                     concat(weight, ",1"), {0, 0, 0});
        sum += weight;
        moment += weight * weight;
    }
    const Loaded loaded = read_fbx(file);
    EXPECT_TRUE(near(loaded.vertices().at(0), {moment / sum, 0, 0}));
    EXPECT_TRUE(has(loaded.warnings, "weights that belong to no vertex"));
}

TEST(FbxSkin, DualQuaternionsKeepTheRadiusThatLinearSkinningLoses) {
    const double linear = std::sqrt(0.5);
    const std::pair<std::string, double> cases[] = {
        {"\"Linear\"\n", linear},
        {"\"DualQuaternion\"\n", 1},
        {"\"Blend\"\n" + array("Indexes", "1") + array("BlendWeights", "0.25"), 0.25 + 0.75 * linear}};
    for (const auto& [type, radius] : cases) {
        FbxText file;
        const int skin = file.skin(file.mesh(file.model("body", 0)), "SkinningType: " + type);
        file.cluster(skin, file.model("still", 0), "1", "1", {0, 0, 0});
        file.cluster(skin, file.model("turned", 0, property("Lcl Rotation", "0,0,90")), "1", "1", {0, 0, 0});
        EXPECT_TRUE(near(read_fbx(file).vertices().at(1), Vector(linear, linear, 0) * radius)) << type;
    }
}

TEST(FbxShapes, InBetweensBracketTheWeightAndContinuePastTheEnds) {
    FbxText file;
    const int channel =
        add_channel(file, file.mesh(file.model("face", 0)),
                    array("FullWeights", "100,25") + properties(property("DeformPercent", "25")), {"0,0,4", "0,1,0"});
    file.take("talk", 0, 3);
    file.animate(channel, "DeformPercent", "DeformPercent", {{0, 3}, {-100, 200}});
    const Loaded loaded = read_fbx(file);
    EXPECT_EQ(loaded.scene.morphs.at(0).name, "smile");
    EXPECT_EQ(loaded.scene.morphs.at(0).rest_weight, 0.25f);
    for (const auto& [weight, place] :
         {std::pair(-0.25, Vector(1, -1, 0)), {0.125, {1, 0.5, 0}}, {0.625, {1, 0.5, 2}}, {1.75, {1, -1, 8}}}) {
        EXPECT_TRUE(near(loaded.vertices(weight + 1).at(1), place, 1e-5)) << weight;
    }
}

TEST(FbxShapes, BlendersFullWeightsScaleEachOffset) {
    FbxText file;
    add_channel(file, file.mesh(file.model("face", 0)), array("FullWeights", "50") + "DeformPercent: 100\n", {"0,0,4"});
    EXPECT_TRUE(near(read_fbx(file).vertices().at(1), {1, 0, 8}));
    EXPECT_TRUE(near(read_fbx(file.text() + "Creator: \"Blender (stable FBX IO)\"").vertices().at(1), {1, 0, 2}));
}

}  // namespace
}  // namespace bunshin::test
