#pragma once

// Lines that explain a scene: skeletons, bounds, hit volumes. Part of `bunshin::runtime`, for any renderer.

#include <span>
#include <vector>

#include "bunshin/model.h"

namespace bunshin {

struct DebugLine {
    Vec3 from{}, to{};
    Color color{};
};

/// Collects lines in world space. `clear` keeps its memory. One thread at a time may fill it.
class DebugDraw {
public:
    void clear() { lines_.clear(); }
    std::span<const DebugLine> lines() const { return lines_; }

    void line(Vec3 from, Vec3 to, Color color);
    void box(const Bounds& bounds, Color color);
    void sphere(Vec3 centre, float radius, Color color);
    void capsule(Vec3 from, Vec3 to, float radius, Color color);
    /// x in red, y in green and z in blue, each `size` long whatever the matrix's scale.
    void axes(const Mat3x4& matrix, float size);
    /// A thin double pyramid that points at `to`.
    void bone(Vec3 from, Vec3 to, Color color);
    /// A bone from each joint to its children, given each joint's world matrix. Skinned meshes' nodes are left out.
    void skeleton(const Model& model, std::span<const Mat3x4> joints, Color color);

private:
    void arc(Vec3 centre, Vec3 start, Vec3 towards, int quarters, Color color);

    std::vector<DebugLine> lines_;
};

}  // namespace bunshin
