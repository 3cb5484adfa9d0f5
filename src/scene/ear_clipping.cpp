#include "scene/ear_clipping.h"

#include <algorithm>
#include <cmath>

#include "scene/doubles.h"

namespace bunshin::scene {
namespace {

/// Clipping takes quadratic time or worse. After this many tests a corner, what is left of a polygon is cut blindly.
constexpr std::size_t tests_per_corner = 4096;

template <class Point>
double twice_area(const Point& a, const Point& b, const Point& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

std::span<const std::uint32_t> EarClipper::cut(std::span<const Vec3> corners) {
    triangles_.clear();
    flatten(corners);
    const auto count = static_cast<std::uint32_t>(corners.size());
    reflex_.clear();
    for (std::uint32_t corner = 0; corner < count; ++corner) {
        if (turn(corner) <= 0) reflex_.push_back(corner);
    }

    std::size_t tests = 0;
    std::uint32_t corner = 1;
    for (std::uint32_t left = count; left >= 3; --left) {
        for (std::uint32_t tried = 0; left > 3 && tried < left && tests < tests_per_corner * count; ++tried) {
            tests += reflex_.size();
            if (is_ear(corner)) break;
            corner = corners_[corner].next;
        }
        clip(corner);
        corner = corners_[corner].next;
    }
    return triangles_;
}

/// Projects along the largest component of the polygon's normal, so that it runs counter-clockwise.
void EarClipper::flatten(std::span<const Vec3> corners) {
    const Vector origin = widen(corners[0]);
    Vector normal(0);
    for (std::size_t i = 2; i < corners.size(); ++i) {
        normal += glm::cross(widen(corners[i - 1]) - origin, widen(corners[i]) - origin);
    }
    int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
    if (std::abs(normal.z) > std::abs(normal[axis])) axis = 2;
    const double side = normal[axis] < 0 ? -1 : 1;

    const auto count = static_cast<std::uint32_t>(corners.size());
    corners_.clear();
    for (std::uint32_t i = 0; i < count; ++i) {
        const Vector point = widen(corners[i]) - origin;
        corners_.push_back(
            {point[(axis + 1) % 3] * side, point[(axis + 2) % 3], (i + count - 1) % count, (i + 1) % count});
    }
}

double EarClipper::turn(std::uint32_t corner) const {
    const Corner& at = corners_[corner];
    return twice_area(corners_[at.previous], at, corners_[at.next]);
}

bool EarClipper::is_ear(std::uint32_t corner) const {
    if (turn(corner) <= 0) return false;
    const Corner& b = corners_[corner];
    const Corner& a = corners_[b.previous];
    const Corner& c = corners_[b.next];
    return std::none_of(reflex_.begin(), reflex_.end(), [&](std::uint32_t other) {
        const Corner& p = corners_[other];
        const auto at = [&](const Corner& q) { return p.x == q.x && p.y == q.y; };
        const bool clipped = corners_[p.previous].next != other;
        return !clipped && !at(a) && !at(b) && !at(c) && twice_area(a, b, p) >= 0 && twice_area(b, c, p) >= 0 &&
               twice_area(c, a, p) >= 0;
    });
}

void EarClipper::clip(std::uint32_t corner) {
    const Corner& at = corners_[corner];
    triangles_.insert(triangles_.end(), {at.previous, corner, at.next});
    corners_[at.previous].next = at.next;
    corners_[at.next].previous = at.previous;
}

}  // namespace bunshin::scene
