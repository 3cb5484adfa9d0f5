#include "bunshin/capsule.h"

#include <algorithm>
#include <cmath>

#include "base/float_mode.h"

namespace bunshin {
namespace {

/// Nearly parallel segments lose half their digits, so the geometry runs in doubles.
struct Point {
    double x, y, z;

    Point(double px, double py, double pz) : x(px), y(py), z(pz) {}
    Point(Vec3 v) : x(v.x), y(v.y), z(v.z) {}
    Point operator+(Point b) const { return {x + b.x, y + b.y, z + b.z}; }
    Point operator-(Point b) const { return {x - b.x, y - b.y, z - b.z}; }
    Point operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    double dot(Point b) const { return x * b.x + y * b.y + z * b.z; }
    Vec3 rounded() const { return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}; }
};

struct NearestPoints {
    Point first, second;
};

double share(double part, double whole) { return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0; }

NearestPoints nearest_points(Point a0, Point a1, Point b0, Point b1) {
    const Point u = a1 - a0;
    const Point v = b1 - b0;
    const Point w = a0 - b0;
    const double uu = u.dot(u), uv = u.dot(v), vv = v.dot(v), uw = u.dot(w), vw = v.dot(w);
    // The nearest point of the two lines, then each segment's nearest point to the other's.
    const double along_second = share(uv * share(uv * vw - vv * uw, uu * vv - uv * uv) + vw, vv);
    const double along_first = share(uv * along_second - uw, uu);
    return {a0 + u * along_first, b0 + v * along_second};
}

/// A direction in which to part capsules whose axes cross.
Vec3 across(const Capsule& first, const Capsule& second) {
    const Vec3 axis = first.from != first.to ? first.to - first.from : second.to - second.from;
    for (const Vec3 other : {second.to - second.from, Vec3{0, 0, 1}, Vec3{0, 1, 0}}) {
        if (const Vec3 normal = normalize(cross(axis, other)); normal != Vec3{}) return normal;
    }
    return {1, 0, 0};
}

}  // namespace

Contact contact(const Capsule& first, const Capsule& second) {
    const detail::DefaultFloats default_floats;
    const NearestPoints nearest = nearest_points(first.from, first.to, second.from, second.to);
    const Point between = nearest.second - nearest.first;
    const double distance = std::sqrt(between.dot(between));
    const Point normal = distance > 1e-12 ? between * (1 / distance) : Point(across(first, second));
    const double gap = distance - first.radius - second.radius;
    return {(nearest.first + normal * (first.radius + gap / 2)).rounded(), normal.rounded(), static_cast<float>(gap)};
}

Bounds bounds_of(const Capsule& capsule) {
    const Vec3 a = capsule.from;
    const Vec3 b = capsule.to;
    const float r = capsule.radius;
    return {{std::min(a.x, b.x) - r, std::min(a.y, b.y) - r, std::min(a.z, b.z) - r},
            {std::max(a.x, b.x) + r, std::max(a.y, b.y) + r, std::max(a.z, b.z) + r}};
}

Capsule lerp(const Capsule& start, const Capsule& end, float t) {
    return {lerp(start.from, end.from, t), lerp(start.to, end.to, t), start.radius + (end.radius - start.radius) * t};
}

// Conservative advancement. The plane between the nearest points parts the capsules until an end of one reaches an end
// of the other along its normal, and that moment is the root of a linear function.
std::optional<float> first_touch(const Capsule& first_start, const Capsule& first_end, const Capsule& second_start,
                                 const Capsule& second_end) {
    const detail::DefaultFloats default_floats;
    constexpr int max_rounds = 128;
    const Point start[4] = {first_start.from, first_start.to, second_start.from, second_start.to};
    const Point travel[4] = {Point(first_end.from) - start[0], Point(first_end.to) - start[1],
                             Point(second_end.from) - start[2], Point(second_end.to) - start[3]};
    const double start_radius = double{first_start.radius} + second_start.radius;
    const double growth = double{first_end.radius} + second_end.radius - start_radius;
    double t = 0;
    for (int round = 0; round < max_rounds; ++round) {
        const auto at = [&](int end) { return start[end] + travel[end] * t; };
        const Point ends[4] = {at(0), at(1), at(2), at(3)};
        const NearestPoints nearest = nearest_points(ends[0], ends[1], ends[2], ends[3]);
        const Point between = nearest.second - nearest.first;
        const double distance = std::sqrt(between.dot(between));
        const double radius = start_radius + growth * t;
        if (distance - radius < touching_gap) break;
        const Point normal = between * (1 / distance);
        double safe = 2;
        for (const int a : {0, 1}) {
            for (const int b : {2, 3}) {
                const double closing = normal.dot(travel[a] - travel[b]) + growth;
                const double gap = std::max(normal.dot(ends[b] - ends[a]), distance) - radius;
                if (closing > 0) safe = std::min(safe, gap / closing);
            }
        }
        t += safe;
        if (!(t <= 1)) return std::nullopt;
    }
    return static_cast<float>(t);
}

}  // namespace bunshin
