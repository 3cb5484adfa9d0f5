#include "formats/gltf/morphs.h"

#include <algorithm>

#include "scene/doubles.h"

namespace bunshin::gltf {

Vec3 flat_normal(const Primitive& primitive, std::size_t corner, const Offsets* offsets) {
    const auto position = [&](std::size_t index) {
        const std::uint32_t vertex = primitive.indices[corner / 3 * 3 + index];
        return primitive.positions->vec3(vertex) + (offsets != nullptr ? offsets->at(vertex) : Vec3{});
    };
    const Vec3 a = position(0);
    const scene::Vector normal = glm::cross(scene::widen(position(1) - a), scene::widen(position(2) - a));
    const double length = glm::length(normal);
    return length > 0 ? scene::narrow(normal / length) : Vec3{0, 1, 0};
}

TargetSpreader::TargetSpreader(const Primitive& primitive, std::span<const std::uint32_t> vertices, bool with_tangents)
    : primitive_(primitive), vertices_(vertices), with_tangents_(with_tangents) {
    if (primitive.targets.empty()) return;
    places_.reserve(vertices.size());
    for (std::uint32_t index = 0; index < vertices.size(); ++index) places_.emplace_back(vertices[index], index);
    if (!primitive.normals) std::ranges::sort(places_);
}

/// Walks two sorted lists, each skipping ahead to the other, so the shorter one sets the time.
void TargetSpreader::find_moved(const Offsets& offsets, std::vector<std::uint32_t>& moved) const {
    auto vertex = offsets.vertices.begin();
    auto place = places_.begin();
    while (vertex != offsets.vertices.end() && place != places_.end()) {
        if (*vertex < place->first) {
            if (++vertex != offsets.vertices.end() && *vertex < place->first)
                vertex = std::lower_bound(vertex, offsets.vertices.end(), place->first);
        } else if (place->first < *vertex) {
            place = std::lower_bound(place, places_.end(), std::pair(*vertex, std::uint32_t{0}));
        } else if (primitive_.normals) {
            moved.push_back((place++)->second);
        } else {
            const std::uint32_t corner = (place++)->second / 3 * 3;  // the whole triangle's normal turns
            moved.insert(moved.end(), {corner, corner + 1, corner + 2});
        }
    }
}

std::vector<std::uint32_t> TargetSpreader::moved_by(const Primitive::Target& target) const {
    std::vector<std::uint32_t> moved;
    for (const Offsets* offsets :
         {target.positions.get(), target.normals.get(), with_tangents_ ? target.tangents.get() : nullptr}) {
        if (offsets == nullptr) continue;
        const auto known = static_cast<std::ptrdiff_t>(moved.size());
        find_moved(*offsets, moved);
        if (!primitive_.normals) std::sort(moved.begin() + known, moved.end());
        std::inplace_merge(moved.begin(), moved.begin() + known, moved.end());
        moved.erase(std::unique(moved.begin(), moved.end()), moved.end());
    }
    return moved;
}

void TargetSpreader::add(const Primitive::Target& target, std::uint32_t first, MorphTarget& out) const {
    for (const std::uint32_t index : moved_by(target)) {
        const auto offset = [&](const OffsetsPtr& offsets) { return offsets ? offsets->at(vertices_[index]) : Vec3{}; };
        const Vec3 position = offset(target.positions), tangent = with_tangents_ ? offset(target.tangents) : Vec3{};
        const Vec3 normal = primitive_.normals ? offset(target.normals)
                                               : flat_normal(primitive_, index, target.positions.get()) -
                                                     flat_normal(primitive_, index);
        if (position == Vec3{} && normal == Vec3{} && tangent == Vec3{}) continue;
        out.vertices.push_back(first + index);
        out.positions.push_back(position);
        out.normals.push_back(normal);
        out.tangents.push_back(tangent);
    }
}

}  // namespace bunshin::gltf
