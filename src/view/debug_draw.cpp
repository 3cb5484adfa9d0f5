#include "bunshin/debug_draw.h"

#include <algorithm>
#include <cmath>

#include "base/trig.h"

namespace bunshin {
namespace {

constexpr int lines_in_a_quarter = 6;

/// Unit vectors at right angles: the first along `axis`, or up where that is zero.
struct Basis {
    Vec3 along, side, other;

    explicit Basis(Vec3 axis) : along(normalize(axis)) {
        if (along == Vec3{}) along = {0, 1, 0};
        side = normalize(cross(along, std::abs(along.z) < 0.9f ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
        other = cross(along, side);
    }
};

/// Such a node usually groups others, and what hangs from it is no bone.
bool rests_at_origin(const Model& model, std::uint32_t joint) {
    while (joint != no_index && model.joints()[joint].rest.position == Vec3{}) joint = model.joints()[joint].parent;
    return joint == no_index;
}

}  // namespace

void DebugDraw::line(Vec3 from, Vec3 to, Color color) { lines_.push_back({from, to, color}); }

void DebugDraw::arc(Vec3 centre, Vec3 start, Vec3 towards, int quarters, Color color) {
    Vec3 from = centre + start;
    for (int i = 1; i <= quarters * lines_in_a_quarter; ++i) {
        const detail::SinCos angle = detail::sin_cos(static_cast<float>(i) * detail::pi / (2 * lines_in_a_quarter));
        const Vec3 to = centre + start * angle.cos + towards * angle.sin;
        line(from, to, color);
        from = to;
    }
}

void DebugDraw::box(const Bounds& bounds, Color color) {
    const auto corner = [&](int bits) {
        return Vec3{((bits & 1) != 0 ? bounds.max : bounds.min).x, ((bits & 2) != 0 ? bounds.max : bounds.min).y,
                    ((bits & 4) != 0 ? bounds.max : bounds.min).z};
    };
    for (int bits = 0; bits < 8; ++bits) {
        for (const int axis : {1, 2, 4}) {
            if ((bits & axis) == 0) line(corner(bits), corner(bits | axis), color);
        }
    }
}

void DebugDraw::sphere(Vec3 centre, float radius, Color color) {
    const Vec3 x{radius, 0, 0}, y{0, radius, 0}, z{0, 0, radius};
    arc(centre, x, y, 4, color);
    arc(centre, y, z, 4, color);
    arc(centre, z, x, 4, color);
}

void DebugDraw::capsule(Vec3 from, Vec3 to, float radius, Color color) {
    const Basis basis(to - from);
    const Vec3 along = basis.along * radius, side = basis.side * radius, other = basis.other * radius;
    arc(from, side, other, 4, color);
    arc(to, side, other, 4, color);
    for (const Vec3 out : {side, other}) {
        line(from + out, to + out, color);
        line(from - out, to - out, color);
        arc(from, out, -along, 2, color);
        arc(to, out, along, 2, color);
    }
}

void DebugDraw::axes(const Mat3x4& matrix, float size) {
    const Vec3 origin = position_of(matrix);
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        line(origin, origin + normalize(transform_vector(matrix, axis)) * size, {axis.x, axis.y, axis.z, 1});
    }
}

void DebugDraw::bone(Vec3 from, Vec3 to, Color color) {
    const float width = 0.07f * length(to - from);
    if (width == 0) return;
    const Basis basis(to - from);
    const Vec3 waist = lerp(from, to, 0.15f);
    const Vec3 around[] = {basis.side, basis.other, -basis.side, -basis.other};
    for (int i = 0; i < 4; ++i) {
        const Vec3 corner = waist + around[i] * width;
        line(from, corner, color);
        line(corner, to, color);
        line(corner, waist + around[(i + 1) % 4] * width, color);
    }
}

void DebugDraw::skeleton(const Model& model, std::span<const Mat3x4> joints, Color color) {
    const std::size_t count = std::min(joints.size(), model.joints().size());
    for (std::uint32_t joint = 0; joint < count; ++joint) {
        const std::uint32_t parent = model.joints()[joint].parent;
        const auto held_here = [&](const Mesh& mesh) { return mesh.joint == joint && mesh.influences > 1; };
        if (parent == no_index || std::ranges::any_of(model.meshes(), held_here)) continue;
        const Vec3 from = position_of(joints[parent]), to = position_of(joints[joint]);
        if (rests_at_origin(model, parent)) {
            line(from, to, {color.r, color.g, color.b, color.a * 0.5f});
        } else {
            bone(from, to, color);
        }
    }
}

}  // namespace bunshin
