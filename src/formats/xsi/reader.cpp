#include "formats/xsi/reader.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/xsi/deformers.h"
#include "formats/xsi/faces.h"
#include "scene/encoding.h"
#include "scene/extras.h"
#include "scene/visibility.h"

namespace bunshin::xsi {
namespace {

using detail::concat;

/// Checks the header, such as "xsi 0360txt 0032", and returns what follows it.
std::string_view body_of(const scene::Document& document) {
    const std::string_view text = scene::trim(document.text());
    const std::size_t end = std::min(text.find_first_not_of("0123456789 \t", text.find("txt") + 3), text.size());
    if (text.substr(0, 16).find("txt") == std::string_view::npos)
        document.expected(text.substr(0, 16), "a header such as 'xsi 0360txt 0032'");
    return text.substr(end);
}

/// Each XSI_CustomPSet has its propagation and a count, and then a name, a type and a value for each parameter.
std::string custom_parameters(const Block& model) {
    scene::Extras extras;
    const auto bare = [](std::string_view word) {
        return word.front() == '"' ? word.substr(1, word.size() - 2) : word;
    };
    for (const Block* set : model.children) {
        for (std::size_t at = 2; set->type == "XSI_CustomPSet" && at + 2 < set->values.size(); at += 3) {
            auto& value = extras[concat(set->name, '.', bare(set->values[at]))];
            const std::optional<double> number = scene::parse_number(set->values[at + 2]);
            if (!number) {
                value = std::string(bare(set->values[at + 2]));
            } else if (detail::equal_ignoring_case(bare(set->values[at + 1]), "Boolean")) {
                value = *number != 0;
            } else {
                value = *number;
            }
        }
    }
    return scene::to_json(extras);
}

void add_takes(const Models& models, std::vector<Clip>& clips, const Units& units, scene::Scene& scene) {
    for (Clip& clip : clips) {
        const bool moves = !clip.transforms.empty() || !clip.morphs.empty();
        const KeyRange& range = moves ? clip.range : clip.visibility_range;
        scene::Take take{clip.name, range.start, range.stop - range.start, units.frame_rate};
        for (const auto& [index, transform] : clip.transforms)
            scene::add_motion(models.list[index].place, transform, take.nodes);
        take.morphs = std::move(clip.morphs);
        for (const auto& [index, curve] : clip.visibility)
            scene::key_visibility(scene, models.list[index].place.node, curve, take);
        if (moves || !take.morphs.empty()) scene.takes.push_back(std::move(take));
    }
}

void add_nodes(Models& models, const std::vector<Clip>& clips, scene::Source& source, scene::Scene& scene) {
    std::vector<scene::Helpers> helpers(models.list.size());
    for (const Clip& clip : clips) {
        for (const auto& [index, transform] : clip.transforms) helpers[index].allow_for(transform, clip.range);
    }
    for (std::size_t index = 0; index < models.list.size(); ++index) {
        Model& model = models.list[index];
        helpers[index].allow_for(model.transform, {});
        const std::uint32_t parent = model.parent == no_index ? no_index : models.list[model.parent].place.node;
        model.place =
            scene::add_authored_node(scene, std::string(model.block->name), parent, model.transform, helpers[index]);
        source.check_nodes(scene.nodes.size());
        scene::Node& node = scene.nodes[model.place.node];
        const Block* visibility = model.block->child("SI_Visibility");
        node.hidden =
            visibility != nullptr && !visibility->values.empty() && scene::parse_number(visibility->values[0]) == 0.0;
        node.inherits_visibility = false;
        node.extras = custom_parameters(*model.block);
    }
}

/// The name of each model's material: its own, or the nearest that an ancestor gives to its whole branch.
std::vector<std::string_view> global_materials(const Models& models) {
    std::vector<std::string_view> own, branches;
    for (const Model& model : models.list) {
        own.push_back(model.parent == no_index ? std::string_view() : branches[model.parent]);
        branches.push_back(own.back());
        if (const Block* global = model.block->child("SI_GlobalMaterial")) {
            Values values(*global);
            own.back() = values.text("a material's name");
            if (values.at_text() && values.text("NODE or BRANCH") == "BRANCH") branches.back() = own.back();
        }
    }
    return own;
}

void add_meshes(const std::deque<Block>& blocks, const Models& models, const Units& units, Clip& own_clip,
                scene::Source& source, scene::Scene& scene) {
    Materials materials(blocks, scene, source.warnings);
    auto envelopes = find_envelopes(blocks.front(), models, source.warnings);
    const std::vector<std::string_view> material_names = global_materials(models);
    for (std::uint32_t index = 0; index < models.list.size(); ++index) {
        const Model& model = models.list[index];
        const Block* visibility = model.block->child("SI_Visibility");
        for (const Block* block : model.block->children) {
            if (block->type != "Mesh" && block->type != "SI_Mesh" && block->type != "XSI_Mesh") continue;
            Mesh mesh = read_mesh(*block, {units.length, source}, materials, materials.named(material_names[index]));
            if (mesh.polygons.sizes.empty()) continue;
            scene::Instance instance{std::string(model.block->name), model.place.node,
                                     static_cast<std::uint32_t>(scene.geometries.size())};
            instance.visible = visibility == nullptr || Values(*visibility).number("0 or 1") != 0;
            instance.surfaces = std::move(mesh.surfaces);
            instance.skin =
                read_envelopes(std::exchange(envelopes[index], {}), model, models, mesh.polygons, source.warnings);
            if (const Block* shapes = block->child("SI_ShapeAnimation")) {
                read_shape_animation(*shapes, units, mesh.polygons, instance, scene.morphs, own_clip);
            }
            scene.geometries.push_back(scene::triangulate(mesh.polygons));
            scene.instances.push_back(std::move(instance));
        }
    }
}

/// Blocks that would change what is seen. Cameras, lights and the like are passed over in silence.
void warn_of_unread_blocks(const std::deque<Block>& blocks, scene::Warnings& warnings) {
    constexpr std::pair<std::string_view, std::string_view> unread[] = {
        {"SI_NurbsSurface", "convert the surfaces to polygons"},
        {"SI_PatchSurface", "convert the surfaces to polygons"},
        {"XSI_SurfaceMesh", "convert the surfaces to polygons"},
        {"SI_Instance", "make the instances local"},
        {"XSI_ShapeAnimation", "export the shapes as dotXSI 3.6"},
        {"SI_Constraint", "plot the motion to keys"}};
    for (const Block& block : blocks) {
        for (const auto& [type, advice] : unread) {
            if (block.type == type) warnings.add(concat(type, " blocks are left out: in Softimage, ", advice));
        }
    }
}

}  // namespace

bool recognises(std::span<const std::byte> bytes) {
    const std::string text = scene::opening_text(bytes);
    return text.size() > 4 && text.starts_with("xsi") && scene::is_space(text[3]) &&
           scene::trim(std::string_view(text).substr(3)).starts_with('0');
}

scene::Scene read(scene::Source& source) {
    if (const std::string header = scene::opening_text(source.bytes).substr(0, 11);
        header.ends_with("bin") || header.ends_with("com")) {
        throw scene::ImportError(
            "this is binary dotXSI, which only Softimage's own library reads: export it again as ASCII",
            ErrorCode::unsupported);
    }
    const scene::Document document(source);
    const std::deque<Block> blocks = parse_blocks(document, body_of(document), source);
    const Units units = read_units(blocks.front(), source);
    Models models(blocks.front(), units, source);
    if (models.list.empty()) throw scene::ImportError("the file has no Frame or SI_Model");
    std::vector<Clip> clips = read_clips(blocks.front(), models, units, source);
    apply_hierarchical_scaling(models, clips, source);

    scene::Scene scene;
    add_nodes(models, clips, source, scene);
    add_meshes(blocks, models, units, clips.front(), source, scene);
    add_takes(models, clips, units, scene);
    warn_of_unread_blocks(blocks, source.warnings);
    return scene;
}

}  // namespace bunshin::xsi
