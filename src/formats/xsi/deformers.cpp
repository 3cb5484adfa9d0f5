#include "formats/xsi/deformers.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/xsi/faces.h"

namespace bunshin::xsi {
namespace {

using detail::concat;
using detail::quote;

void check_sums(const scene::PolygonMesh& mesh, std::string_view name, scene::Warnings& warnings) {
    std::vector<double> sums(mesh.points.values.size());
    for (const scene::PointWeight& weight : mesh.weights) sums[weight.point] += weight.weight;
    const auto bare = std::count(sums.begin(), sums.end(), 0.0);
    const auto off =
        std::count_if(sums.begin(), sums.end(), [](double sum) { return std::abs(sum - 1) > 0.01; }) - bare;
    if (off > 0)
        warnings.add(concat(quote(name), ": the weights of ", off,
                            " vertices do not sum to 100, and are scaled so that they do"));
    if (bare > 0)
        warnings.add(concat(quote(name), ": ", bare, " vertices have no weight, and follow the mesh's own node"));
}

MorphTarget read_target(const Block& shape, const std::vector<Vec3>& points, double unit) {
    MorphTarget target;
    Values values(shape);
    std::uint32_t left = values.whole("the count of arrays");
    std::map<std::uint32_t, scene::Vector> moved;
    for (const bool indexed = values.text("ORDERED or INDEXED") == "INDEXED"; left > 0; --left) {
        const ShapeArray array = read_shape_array_header(values);
        const Kind kind = kind_named(array.name);
        for (std::uint32_t index = 0; index < array.count; ++index) {
            const std::uint32_t point = indexed ? values.whole("a value's place") : index;
            if (kind != Kind::position) {
                for (std::size_t part = 0; part < width_of(kind); ++part) values.number("a number of a shape");
                continue;
            }
            if (point >= points.size())
                values.fail(concat("a shape moves vertex ", point, ", but the mesh has ", points.size()));
            moved[point] = values.vector("a number of a shape") * unit - scene::widen(points[point]);
        }
    }
    for (const auto& [point, offset] : moved) {
        target.vertices.push_back(point);
        target.positions.push_back(scene::narrow(offset));
    }
    return target;
}

}  // namespace

std::map<std::uint32_t, std::vector<const Block*>> find_envelopes(const Block& file, const Models& models,
                                                                  scene::Warnings& warnings) {
    std::map<std::uint32_t, std::vector<const Block*>> envelopes;
    for (const Block* list : file.children) {
        if (list->type != "SI_EnvelopeList") continue;
        for (const Block* envelope : list->children) {
            if (envelope->type != "SI_Envelope") continue;
            const std::string_view name = Values(*envelope).text("a mesh's name");
            if (const std::optional<std::uint32_t> model = models.find(name)) {
                envelopes[*model].push_back(envelope);
            } else {
                warnings.add(concat("the envelope of ", quote(name), " is left out: that mesh is not in the file"));
            }
        }
    }
    return envelopes;
}

std::vector<scene::SkinJoint> read_envelopes(std::span<const Block* const> envelopes, const Model& owner,
                                             const Models& models, scene::PolygonMesh& mesh,
                                             scene::Warnings& warnings) {
    std::vector<scene::SkinJoint> skin;
    std::map<std::uint32_t, std::uint16_t> slots;
    for (const Block* envelope : envelopes) {
        Values values(*envelope);
        values.text("a mesh's name");
        const std::string_view name = values.text("a deformer's name");
        const std::optional<std::uint32_t> deformer = models.find(name);
        if (!deformer || !(std::abs(glm::determinant(models.list[*deformer].base_world)) > 1e-30)) {
            warnings.add(concat("the weights of ", quote(name), " are left out: ",
                                deformer ? "its base pose has a scale of 0" : "it is not in the file"));
            continue;
        }
        for (std::uint32_t left = values.count("the count of weights", 2); left > 0; --left) {
            const std::uint32_t point = values.index("a weighted vertex", mesh.points.values.size());
            const double percent = values.number("a weight");
            if (percent <= 0) continue;
            if (skin.size() > 0xFFFF) values.fail("a mesh has more than 65,535 deformers");
            const auto [slot, is_new] = slots.try_emplace(*deformer, skin.size());
            const Model& model = models.list[*deformer];
            if (is_new) skin.push_back({model.place.node, glm::inverse(model.base_world) * owner.base_world});
            mesh.weights.push_back({point, slot->second, static_cast<float>(percent / 100)});
        }
    }
    if (!skin.empty()) check_sums(mesh, owner.block->name, warnings);
    return skin;
}

void read_shape_animation(const Block& animation, const Units& units, scene::PolygonMesh& mesh,
                          scene::Instance& instance, std::vector<Morph>& morphs, Clip& clip) {
    // The curve's value is the number of the shape to show; between two numbers it blends them.
    const Block* fcurve = animation.child("SI_FCurve");
    const scene::SignalPtr<double> shown = fcurve != nullptr ? read_fcurve(*fcurve, 1, units, clip.range) : nullptr;
    for (const Block* shape : animation.children) {
        if (shape->type != "SI_Shape") continue;
        const auto number = static_cast<std::uint32_t>(instance.morphs.size()),
                   morph = static_cast<std::uint32_t>(morphs.size());
        mesh.morph_targets.push_back(read_target(*shape, mesh.points.values, units.length));
        mesh.morph_targets.back().morph = number;
        instance.morphs.push_back(morph);
        morphs.push_back({std::string(shape->name)});
        if (!shown) continue;
        clip.morphs.push_back({morph, scene::map_signal(shown, [number](double at) {
                                   return std::max(0.0, 1 - std::abs(at - number));
                               })});
    }
}

}  // namespace bunshin::xsi
