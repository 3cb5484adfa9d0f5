#include "fbx/fbx_text.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/fbx/reader.h"

namespace bunshin::test {
namespace {

std::int64_t ticks(double seconds) { return std::llround(seconds * ticks_per_second); }

std::string show(const scene::Vector& v) { return concat('(', v.x, ", ", v.y, ", ", v.z, ')'); }

}  // namespace

std::string property(std::string_view name, std::string_view values) {
    return concat("P: \"", name, R"(", "", "", "A", )", values, '\n');
}

std::string properties(std::string_view lines) { return concat("Properties70:  {\n", lines, "}\n"); }

std::string array(std::string_view name, std::string_view values) {
    return concat(name, ": *", 1 + std::count(values.begin(), values.end(), ','), " {\na: ", values, "\n}\n");
}

FbxText::FbxText(std::string settings) : settings_(property("UnitScaleFactor", "100") + std::move(settings)) {}

int FbxText::object(std::string_view type, std::string_view name, std::string_view subtype, std::string_view body) {
    objects_ += concat(type, ": ", ++last_id_, ", \"", type, "::", name, "\", \"", subtype, "\" {\n", body, "}\n");
    return last_id_;
}

void FbxText::connect(int child, int parent, std::string_view parent_property) {
    connections_ += parent_property.empty() ? concat("C: \"OO\",", child, ',', parent, '\n')
                                            : concat("C: \"OP\",", child, ',', parent, ", \"", parent_property, "\"\n");
}

int FbxText::model(std::string_view name, int parent, std::string_view property_lines) {
    const int id = object("Model", name, "Null", properties(property_lines));
    connect(id, parent);
    return id;
}

int FbxText::mesh(int model, std::string_view body) {
    const int id = object("Geometry", "", "Mesh", body.empty() ? triangle : body);
    connect(id, model);
    return id;
}

int FbxText::skin(int mesh, std::string_view body) {
    const int id = object("Deformer", "", "Skin", body);
    connect(id, mesh);
    return id;
}

void FbxText::cluster(int skin, int bone, std::string_view indices, std::string_view weights,
                      const scene::Vector& bone_position) {
    std::string body = array("Transform", concat("1,0,0,0, 0,1,0,0, 0,0,1,0, ", -bone_position.x, ',', -bone_position.y,
                                                 ',', -bone_position.z, ",1"));
    if (!indices.empty()) body += array("Indexes", indices) + array("Weights", weights);
    const int id = object("Deformer", "", "Cluster", body);
    connect(id, skin);
    connect(bone, id);
}

void FbxText::take(std::string_view name, double start, double stop) {
    stack_ =
        object("AnimationStack", name, "",
               properties(property("LocalStart", concat(ticks(start))) + property("LocalStop", concat(ticks(stop)))));
    layer("");
}

int FbxText::layer(std::string_view property_lines) {
    layer_ = object("AnimationLayer", "", "", properties(property_lines));
    connect(layer_, stack_);
    return layer_;
}

void FbxText::animate(int target, std::string_view target_property, std::string_view component,
                      const TextCurve& curve) {
    std::string times, values;
    for (const double each : curve.seconds) times += concat(times.empty() ? "" : ",", ticks(each));
    for (const double each : curve.values) values += concat(values.empty() ? "" : ",", each);
    const auto bits = [&](int i) { return std::bit_cast<std::int32_t>(curve.data[i]); };
    const int keys =
        object("AnimationCurve", "", "",
               array("KeyTime", times) + array("KeyValueFloat", values) + array("KeyAttrFlags", concat(curve.flags)) +
                   array("KeyAttrDataFloat", concat(bits(0), ',', bits(1), ',', curve.weights + bits(2), ",0")) +
                   array("KeyAttrRefCount", concat(curve.seconds.size())) + curve.more);
    const int node = object("AnimationCurveNode", "", "", "");
    connect(node, layer_);
    connect(node, target, target_property);
    connect(keys, node, concat("d|", component));
}

std::string FbxText::text() const {
    return concat("; FBX 7.4.0 project file\nFBXHeaderExtension:  {\nFBXVersion: 7400\n}\nGlobalSettings:  {\n",
                  properties(settings_), "}\nDefinitions:  {\n", definitions, "}\nObjects:  {\n", objects_,
                  "}\nConnections:  {\n", connections_, "}\n");
}

std::uint32_t Loaded::node(std::string_view name) const {
    for (std::uint32_t index = 0; index < scene.nodes.size(); ++index) {
        if (scene.nodes[index].name == name) return index;
    }
    throw std::runtime_error(concat("no node named ", name));
}

std::size_t Loaded::helpers() const {
    return std::count_if(scene.nodes.begin(), scene.nodes.end(), [](const scene::Node& each) { return each.helper; });
}

scene::Pose Loaded::pose(double seconds) const {
    return scene.takes.empty() ? scene::evaluate(scene) : scene::evaluate(scene, scene.takes.front(), seconds);
}

std::vector<scene::Vector> Loaded::vertices(double seconds, std::size_t instance) const {
    return scene::posed_vertices(scene, scene.instances.at(instance), pose(seconds));
}

Loaded read_fbx(std::string_view file, const LoadOptions& options) {
    const std::vector<char> copy(file.begin(), file.end());
    scene::Source source{.bytes = std::as_bytes(std::span(copy)), .options = options};
    Loaded loaded{fbx::read(source)};
    for (const std::string& warning : source.warnings.list()) loaded.warnings += warning + '\n';
    return loaded;
}

std::string refusal(std::string_view file, const LoadOptions& options) {
    try {
        read_fbx(file, options);
    } catch (const scene::ImportError& error) {
        return error.what();
    }
    return {};
}

testing::AssertionResult near(const scene::Vector& got, const scene::Vector& want, double tolerance) {
    return testing::AssertionResult(glm::distance(got, want) <= tolerance) << show(got) << " is not " << show(want);
}

testing::AssertionResult near(const scene::Matrix& got, const scene::Matrix& want, double tolerance) {
    for (int column = 0; column < 4; ++column) {
        testing::AssertionResult result = near(scene::Vector(got[column]), scene::Vector(want[column]), tolerance);
        if (!result) return result << " in column " << column;
    }
    return testing::AssertionSuccess();
}

}  // namespace bunshin::test
