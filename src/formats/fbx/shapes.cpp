#include "formats/fbx/shapes.h"

#include <algorithm>
#include <cmath>

#include "formats/fbx/arrays.h"
#include "formats/fbx/polygons.h"

namespace bunshin::fbx {
namespace {

/// `percents` scales each vertex's offset, if it has one number for each.
MorphTarget read_shape(Record shape, std::size_t points, double metres, std::span<const double> percents = {}) {
    const std::vector<std::int32_t> indices = read_array<std::int32_t>(shape["Indexes"]);
    const std::vector<Vec3> offsets = read_vectors(shape["Vertices"], metres);
    const std::vector<Vec3> normals = read_vectors(shape["Normals"], 1);
    const bool bends_normals =
        normals.size() == indices.size() &&
        std::any_of(normals.begin(), normals.end(), [](Vec3 normal) { return normal != Vec3{}; });
    MorphTarget target;
    for (std::size_t i = 0; i < std::min(indices.size(), offsets.size()); ++i) {
        const auto point = static_cast<std::uint32_t>(indices[i]);
        if (point >= points) continue;
        const float share = percents.size() == indices.size() ? static_cast<float>(percents[i] / 100) : 1;
        target.vertices.push_back(point);
        target.positions.push_back(offsets[i] * share);
        if (bends_normals) target.normals.push_back(normals[i] * share);
    }
    if (target.vertices.size() != std::max(indices.size(), offsets.size())) {
        shape.warn("has offsets that belong to no vertex of its mesh; they are left out");
    }
    return target;
}

/// 1 at `own` and 0 at the other stops. Two stops to each side say all, since a ramp continues straight past its ends.
std::vector<Vec2> ramp_at(const std::vector<float>& stops, float own) {
    const std::ptrdiff_t at = std::lower_bound(stops.begin(), stops.end(), own) - stops.begin();
    std::vector<Vec2> ramp;
    for (std::ptrdiff_t i = std::max<std::ptrdiff_t>(at - 2, 0); i <= at + 2 && i < std::ssize(stops); ++i) {
        ramp.push_back({stops[static_cast<std::size_t>(i)], i == at ? 1.0f : 0.0f});
    }
    return ramp;
}

}  // namespace

std::vector<MorphTarget> Shapes::read_channel(const Object& channel, std::size_t points) const {
    const std::vector<const Object*> shapes = channel.children_of(Kind::shape);
    std::vector<double> percents = read_array<double>(channel.record["FullWeights"]);
    const double metres = file_.settings.metres;
    if (shapes.empty()) return {};
    if (file_.settings.from_blender && shapes.size() == 1)
        return {read_shape(shapes[0]->record, points, metres, percents)};

    if (percents.size() != shapes.size()) {
        if (shapes.size() > 1) channel.record.warn("does not give each shape a full weight; they are spaced evenly");
        percents.clear();
        for (std::size_t i = 1; i <= shapes.size(); ++i)
            percents.push_back(100.0 * static_cast<double>(i) / static_cast<double>(shapes.size()));
    }
    std::map<float, const Object*> by_weight{{0.0f, nullptr}};
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        if (!by_weight.emplace(static_cast<float>(percents[i] / 100), shapes[i]).second) {
            channel.record.warn("has a shape whose full weight is 0 or that of another; it is left out");
        }
    }
    std::vector<float> stops;
    stops.reserve(by_weight.size());
    for (const auto& [weight, shape] : by_weight) stops.push_back(weight);

    std::vector<MorphTarget> targets;
    for (const auto& [weight, shape] : by_weight) {
        if (!shape) continue;
        targets.push_back(read_shape(shape->record, points, metres));
        if (stops.size() > 2 || weight != 1) targets.back().ramp = ramp_at(stops, weight);
    }
    return targets;
}

std::uint32_t Shapes::morph_for(const Object& object, std::string_view property, std::string name, double percent) {
    const auto [found, added] =
        morphs_.try_emplace({object.index, property}, static_cast<std::uint32_t>(scene_.morphs.size()));
    if (added) scene_.morphs.push_back({std::move(name), static_cast<float>(percent / 100)});
    return found->second;
}

std::vector<std::uint32_t> Shapes::read(const Object& owner, scene::PolygonMesh& mesh) {
    const std::size_t points = mesh.points.values.size();
    std::vector<std::uint32_t> morphs;
    const auto add = [&](std::uint32_t morph, std::vector<MorphTarget> targets) {
        file_.source.expand(1 + targets.size(), sizeof(MorphTarget));
        for (MorphTarget& target : targets) {
            target.morph = static_cast<std::uint32_t>(morphs.size());
            mesh.morph_targets.push_back(std::move(target));
        }
        morphs.push_back(morph);
    };
    for (const Object* deformer : owner.children_of(Kind::blend_shape)) {
        for (const Object* channel : deformer->children_of(Kind::blend_channel)) {
            constexpr std::string_view property = "DeformPercent";
            const double percent =
                file_.objects.properties(*channel).number(property, channel->record[property].number(0));
            add(morph_for(*channel, property, channel->name(), percent), read_channel(*channel, points));
        }
    }
    // Up to version 7100, shapes lie inside the mesh, and each is weighted by the property of its name.
    for (const Record shape : owner.record) {
        if (shape.name() != "Shape") continue;
        const std::string_view name = shape.text();
        const double percent = file_.objects.properties(owner).number(name, 0);
        add(morph_for(owner, name, decode_text(name, file_.document), percent),
            {read_shape(shape, points, file_.settings.metres)});
    }
    return morphs;
}

bool Shapes::animate(const PropertyMotion& motion, scene::Take& take) const {
    const auto found = morphs_.find({motion.object->index, motion.property});
    if (found == morphs_.end()) return false;
    const std::uint32_t morph = found->second;
    const double held = motion.channel.value.x / 100;
    if (motion.channel.signal) {
        take.morphs.push_back({morph, scene::map_signal(motion.channel.signal,
                                                        [](const scene::Vector& percent) { return percent.x / 100; })});
    } else if (std::abs(held - scene_.morphs[morph].rest_weight) > 1e-6) {
        take.morphs.push_back(
            {morph, scene::make_signal(scene::Keys<double>{.times = {take.start}, .values = {held}})});
    }
    return true;
}

}  // namespace bunshin::fbx
