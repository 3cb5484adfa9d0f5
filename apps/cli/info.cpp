#include <fmt/format.h>

#include <algorithm>

#include "bunshin/face.h"
#include "bunshin/humanoid.h"
#include "bunshin/library.h"
#include "cli/json.h"
#include "cli/model_arguments.h"
#include "cli/report.h"

namespace bunshin::cli {
namespace {

struct InfoSettings {
    ModelArguments model;
    bool json = false;
    bool joints = false;
};

struct Totals {
    std::size_t triangles = 0, vertices = 0;
};

Totals totals_of(const Model& model) {
    Totals totals;
    for (const Mesh& mesh : model.meshes()) {
        totals.triangles += mesh.indices.size() / 3;
        totals.vertices += mesh.positions.size();
    }
    return totals;
}

float worst_error(const Clip& clip) { return std::max(clip.error_at_keys, clip.error_between_keys); }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json describe(const Clip& clip) {
    return Json::object({{"name", clip.name},
                         {"duration", clip.duration},
                         {"frame_rate", clip.frame_rate},
                         {"moves", clip.moves},
                         {"bytes", clip.bytes},
                         {"error", worst_error(clip)},
                         {"error_at_keys", clip.error_at_keys},
                         {"error_between_keys", clip.error_between_keys}});
}

Json describe(const Joint& joint) {
    return Json::object({{"name", joint.name},
                         {"parent", joint.parent == no_index ? Json() : Json(joint.parent)},
                         {"extras", text_or_null(joint.extras)}});
}

Json describe(const Mesh& mesh) {
    Json attributes = Json::array();
    for (const VertexAttribute& attribute : mesh.attributes) attributes.push_back(attribute.name);
    return Json::object({{"name", mesh.name},
                         {"vertices", mesh.positions.size()},
                         {"triangles", mesh.indices.size() / 3},
                         {"influences", mesh.influences},
                         {"visible", mesh.visible},
                         {"attributes", attributes},
                         {"extras", text_or_null(mesh.extras)}});
}

Json describe(const Material& material) {
    const Texture* texture = material.texture.get();
    const Color& color = material.diffuse;
    return Json::object(
        {{"name", material.name},
         {"diffuse", Json::array({color.r, color.g, color.b, color.a})},
         {"texture",
          texture == nullptr
              ? Json()
              : Json::object({{"name", texture->name}, {"width", texture->width}, {"height", texture->height}})},
         {"metallic", material.metallic},
         {"roughness", material.roughness ? Json(*material.roughness) : Json()},
         {"extras", text_or_null(material.extras)}});
}

Json describe(const Morph& morph) { return Json::object({{"name", morph.name}, {"rest_weight", morph.rest_weight}}); }

Json describe(const Expression& expression) {
    return Json::object({{"name", expression.name}, {"label", text_or_null(expression.label)}});
}

Json describe(GazeKind kind) {
    return kind == GazeKind::none ? Json() : Json(kind == GazeKind::joints ? "joints" : "expressions");
}

/// A model's own springs give each joint as "#" and its index.
const std::string& spring_joint_name(const Model& model, const std::string& joint) {
    return model.joints()[std::stoul(joint.substr(1))].name;
}

Json describe_springs(const Model& model) {
    Json chains = Json::array();
    for (const SpringDef& chain : model.springs().chains) {
        Json joints = Json::array();
        for (const std::string& joint : chain.joints) joints.push_back(spring_joint_name(model, joint));
        chains.push_back(Json::object({{"name", chain.name}, {"joints", joints}, {"colliders", chain.colliders}}));
    }
    return chains;
}

template <class T>
Json describe_all(std::span<const T> items) {
    Json list = Json::array();
    for (const T& item : items) list.push_back(describe(item));
    return list;
}

/// {role: what `value` makes of its joint}, or null.
template <class Value>
Json describe(const Humanoid& humanoid, const Value& value) {
    Json roles;
    for (std::size_t role = 0; humanoid.problem.empty() && role < humanoid.joints.size(); ++role) {
        if (humanoid.joints[role] != no_index)
            roles[std::string(humanoid_roles()[role])] = value(humanoid.joints[role]);
    }
    return roles;
}

void print_info_json(const Model& model, const Humanoid& humanoid, const std::vector<std::string>& warnings) {
    const Totals totals = totals_of(model);
    const ModelMemory memory = model.memory();
    print_json(
        {{"name", model.name()},
         {"triangles", totals.triangles},
         {"vertices", totals.vertices},
         {"palette_size", model.palette_size()},
         {"bounds", Json::array({model.bounds().min, model.bounds().max})},
         {"memory", Json::object({{"meshes", memory.meshes}, {"clips", memory.clips}, {"textures", memory.textures}})},
         {"clips", describe_all(model.clips())},
         {"joints", describe_all(model.joints())},
         {"meshes", describe_all(model.meshes())},
         {"materials", describe_all(model.materials())},
         {"morphs", describe_all(model.morphs())},
         {"warnings", warnings},
         {"humanoid", describe(humanoid, [&](std::uint32_t joint) { return model.joints()[joint].name; })},
         {"humanoid_joints", describe(humanoid, [](std::uint32_t joint) { return joint; })},
         {"springs", describe_springs(model)},
         {"expressions", describe_all(std::span(face_of(model).expressions))},
         {"gaze", describe(face_of(model).gaze.kind)},
         {"copyright", text_or_null(model.copyright())},
         {"extras", text_or_null(model.extras())}});
}

std::string shown(const std::string& name) { return name.empty() ? "(unnamed)" : printable(name); }

void print_summary(const Model& model) {
    const Totals totals = totals_of(model);
    const ModelMemory memory = model.memory();
    const Vec3 size = model.bounds().max - model.bounds().min;
    fmt::print("{}\n", shown(model.name()));
    if (!model.copyright().empty()) fmt::print("  copyright  {}\n", printable(model.copyright()));
    fmt::print("  size       {:.3g} x {:.3g} x {:.3g}\n", size.x, size.y, size.z);
    fmt::print("  triangles  {}, on {} vertices\n", totals.triangles, totals.vertices);
    fmt::print("  joints     {}\n", model.joints().size());
    fmt::print("  palette    {} matrices, {} a clone\n", model.palette_size(),
               format_bytes(model.palette_stride() * sizeof(Mat3x4)));
    fmt::print("  shared     {} of meshes, {} of clips, {} of textures\n", format_bytes(memory.meshes),
               format_bytes(memory.clips), format_bytes(memory.textures));
}

void print_appearance(const Model& model) {
    if (!model.meshes().empty()) fmt::print("\n{:>5}  {:>9}  {:>10}  name\n", "mesh", "triangles", "influences");
    std::size_t index = 0;
    for (const Mesh& mesh : model.meshes()) {
        fmt::print("{:>5}  {:>9}  {:>10}  {}{}\n", index++, mesh.indices.size() / 3, mesh.influences, shown(mesh.name),
                   mesh.visible ? "" : " (hidden)");
    }
    if (!model.materials().empty()) fmt::print("\n{:>8}  {:>11}  name\n", "material", "texture");
    index = 0;
    for (const Material& material : model.materials()) {
        const Texture* texture = material.texture.get();
        fmt::print("{:>8}  {:>11}  {}\n", index++,
                   texture != nullptr ? fmt::format("{}x{}", texture->width, texture->height) : "none",
                   shown(material.name));
    }
    if (!model.morphs().empty()) fmt::print("\n{:>5}  {:>11}  name\n", "morph", "rest weight");
    index = 0;
    for (const Morph& morph : model.morphs()) {
        fmt::print("{:>5}  {:>11.3g}  {}\n", index++, morph.rest_weight, shown(morph.name));
    }
}

void print_face_and_springs(const Model& model) {
    if (!face_of(model).expressions.empty()) fmt::print("\n{:>10}  name\n", "expression");
    std::size_t index = 0;
    for (const Expression& expression : face_of(model).expressions) {
        const bool labelled = !expression.label.empty() && expression.label != expression.name;
        fmt::print("{:>10}  {}{}\n", index++, shown(expression.name),
                   labelled ? " (" + shown(expression.label) + ")" : "");
    }
    if (!model.springs().chains.empty()) fmt::print("\n{:>6}  {:>6}  first joint\n", "spring", "joints");
    index = 0;
    for (const SpringDef& chain : model.springs().chains) {
        fmt::print("{:>6}  {:>6}  {}\n", index++, chain.joints.size(),
                   shown(spring_joint_name(model, chain.joints[0])));
    }
}

void print_clips(const Model& model) {
    if (model.clips().empty()) return;
    fmt::print("\n{:>5}  {:>8}  {:>10}  {:>11}  name\n", "clip", "seconds", "bytes", "worst error");
    std::size_t index = 0;
    for (const Clip& clip : model.clips()) {
        fmt::print("{:>5}  {:>8.3f}  {:>10}  {:>10.4f}%  {}\n", index++, clip.duration, clip.bytes,
                   100 * worst_error(clip), shown(clip.name));
    }
}

void print_humanoid(const Model& model, const Humanoid& humanoid) {
    if (!humanoid.problem.empty()) return;
    fmt::print("\n{:>15}  {:>5}  name\n", "humanoid's role", "joint");
    for (std::size_t role = 0; role < humanoid.joints.size(); ++role) {
        const std::uint32_t joint = humanoid.joints[role];
        if (joint != no_index)
            fmt::print("{:>15}  {:>5}  {}\n", humanoid_roles()[role], joint, shown(model.joints()[joint].name));
    }
}

void print_joints(const Model& model) {
    fmt::print("\n{:>5}  {:>6}  name\n", "joint", "parent");
    std::size_t index = 0;
    for (const Joint& joint : model.joints()) {
        fmt::print("{:>5}  {:>6}  {}\n", index++, joint.parent == no_index ? "" : std::to_string(joint.parent),
                   shown(joint.name));
    }
}

int info(const InfoSettings& settings) {
    const Result<ModelPtr> loaded = Library().load(settings.model.file, settings.model.options);
    check(loaded);
    const Model& model = **loaded;
    const Result<Humanoid> found = find_humanoid(*loaded);
    if (!found) report_warning(found.error().message);
    const Humanoid humanoid = found ? *found : Humanoid{.problem = found.error().message};
    if (settings.json) {
        print_info_json(model, humanoid, loaded.warnings());
        return exit_done;
    }
    print_summary(model);
    print_appearance(model);
    print_face_and_springs(model);
    print_clips(model);
    print_humanoid(model, humanoid);
    if (settings.joints) print_joints(model);
    return exit_done;
}

}  // namespace

void add_info_command(Program& program) {
    Command& command = program.add_command("info", "List a model's meshes, materials and clips, and what they cost");
    auto& settings = command.keep<InfoSettings>();
    command.flag("--json", settings.json, "Print one JSON object");
    command.flag("--joints", settings.joints, "List the joints too");
    add_model_arguments(command, settings.model);
    add_convention_options(command, settings.model.options.convention);
    command.example("bunshin info assets/ninja.glb --joints");
    command.example("bunshin info hero.fbx --anim run.fbx --anim jump.fbx --json");
    command.run = [&settings] { return info(settings); };
}

}  // namespace bunshin::cli
