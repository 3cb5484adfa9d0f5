#include "control/blend_space.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace bunshin::detail {
namespace {

/// Twice the signed area: positive if c lies to the left of the line from a to b.
double area(Vec2 a, Vec2 b, Vec2 c) {
    return (double{b.x} - a.x) * (double{c.y} - a.y) - (double{b.y} - a.y) * (double{c.x} - a.x);
}

/// The dot product of b - a and c - a.
double along(Vec2 a, Vec2 b, Vec2 c) {
    return (double{b.x} - a.x) * (double{c.x} - a.x) + (double{b.y} - a.y) * (double{c.y} - a.y);
}

bool lies_between(Vec2 a, Vec2 b, Vec2 point) {
    return std::abs(area(a, b, point)) <= 1e-6 * along(a, b, b) && along(point, a, b) < 0;
}

bool edges_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    return area(a, b, c) * area(a, b, d) < 0 && area(c, d, a) * area(c, d, b) < 0;
}

/// Not normalised; all of one sign inside the triangle, and positive if it runs counter-clockwise.
std::array<double, 3> corner_weights(const Grid& grid, const std::array<std::uint32_t, 3>& triangle, Vec2 at) {
    const Vec2 a = grid.points[triangle[0]].at;
    const Vec2 b = grid.points[triangle[1]].at;
    const Vec2 c = grid.points[triangle[2]].at;
    return {area(b, c, at), area(c, a, at), area(a, b, at)};
}

/// Shortest first, each unless it crosses an earlier one. Unlike Delaunay's rule, this has no trouble with a grid.
void choose_edges(Grid& grid) {
    const auto point = [&](std::uint32_t index) { return grid.points[index].at; };
    std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> candidates;
    for (std::uint32_t a = 0; a < grid.points.size(); ++a) {
        for (std::uint32_t b = a + 1; b < grid.points.size(); ++b) {
            candidates.emplace_back(along(point(a), point(b), point(b)), a, b);
        }
    }
    std::sort(candidates.begin(), candidates.end());
    for (const auto& [size, first, second] : candidates) {
        const Vec2 a = point(first), b = point(second);
        const auto in_the_way = [&](const GridPoint& other) { return lies_between(a, b, other.at); };
        const auto crossed = [&](const auto& edge) { return edges_cross(a, b, point(edge[0]), point(edge[1])); };
        if (std::none_of(grid.points.begin(), grid.points.end(), in_the_way) &&
            std::none_of(grid.edges.begin(), grid.edges.end(), crossed)) {
            grid.edges.push_back({first, second});
        }
    }
}

/// Adds the members of a grid that has the share `scale` of its space.
void weigh_grid(const BlendSpace& space, const Grid& grid, const float* parameters, float scale,
                SpaceWeights& weights) {
    const auto add = [&](const GridPoint& point, double share) BUNSHIN_INLINE_LAMBDA {
        const float weight = static_cast<float>(share) * scale;
        if (!(weight > 0)) return;
        if (point.member == no_index) return weigh_grid(space, space.grids[point.grid], parameters, weight, weights);
        weights.push_back({&space.members[point.member], weight});
    };
    if (grid.points.size() == 1) return add(grid.points[0], 1);
    if (grid.y == no_index) {
        const LinePlace place = place_on(grid, parameters[grid.x]);
        add(place.points[0], 1 - place.share);
        return add(place.points[1], place.share);
    }
    const Vec2 at{parameters[grid.x], parameters[grid.y]};
    for (const auto& triangle : grid.triangles) {
        const auto [a, b, c] = corner_weights(grid, triangle, at);
        if (a < 0 || b < 0 || c < 0 || a + b + c == 0) continue;
        add(grid.points[triangle[0]], a / (a + b + c));
        add(grid.points[triangle[1]], b / (a + b + c));
        return add(grid.points[triangle[2]], c / (a + b + c));
    }
    std::array<std::uint32_t, 2> nearest{};
    double nearest_share = 0, least = std::numeric_limits<double>::infinity();
    for (const auto& edge : grid.edges) {
        const Vec2 a = grid.points[edge[0]].at, b = grid.points[edge[1]].at;
        const double share = std::clamp(along(a, b, at) / along(a, b, b), 0.0, 1.0);
        const double x = a.x + (double{b.x} - a.x) * share - at.x, y = a.y + (double{b.y} - a.y) * share - at.y;
        if (x * x + y * y < least) std::tie(least, nearest, nearest_share) = std::tuple(x * x + y * y, edge, share);
    }
    add(grid.points[nearest[0]], 1 - nearest_share);
    add(grid.points[nearest[1]], nearest_share);
}

double lap_seconds(const BlendSpace& space, const SpaceWeights& weights, const float* parameters) {
    if (!space.speed) return mean_seconds(weights, 0, space.segments);
    double seconds = 0;
    for (std::size_t i = 0; i < space.segments; ++i) seconds += segment_seconds(space, weights, parameters, i);
    return seconds;
}

}  // namespace

double SpaceMember::time_at(double phase) const {
    const auto segments = static_cast<double>(times.size() - 1);
    const double laps = phase >= 0 && phase <= segments ? 0 : std::floor(phase / segments);
    const double within = std::clamp(phase - laps * segments, 0.0, segments);
    const std::size_t segment = std::min(static_cast<std::size_t>(within), times.size() - 2);
    return time_in(segment, within - static_cast<double>(segment)) + laps * (times.back() - times.front());
}

SpaceWeights weigh(const BlendSpace& space, const float* parameters) {
    SpaceWeights weights;
    weigh_grid(space, space.grids[0], parameters, 1, weights);
    return weights;
}

double phase_travel(const BlendSpace& space, const SpaceWeights& weights, const float* parameters, double phase,
                    double seconds) {
    const bool forward = seconds >= 0;
    double left = std::abs(seconds), travel = 0;
    std::size_t segment = space.segment_at(phase);
    double room = forward ? static_cast<double>(segment + 1) - phase : phase - static_cast<double>(segment);
    // After the first segment, whole laps are taken at once, so one more lap always ends it.
    for (std::uint32_t passed = 0; passed <= space.segments + 1; ++passed) {
        const double lasts = segment_seconds(space, weights, parameters, segment);
        if (std::isinf(lasts)) break;
        if (left <= room * lasts) {
            travel += left > 0 ? left / lasts : 0;
            break;
        }
        left -= room * lasts;
        travel += room;
        if (passed == 0) {
            const double lap = lap_seconds(space, weights, parameters);
            if (std::isinf(lap)) break;
            const double laps = std::floor(left / lap);
            left = std::max(left - laps * lap, 0.0);
            travel += laps * space.segments;
        }
        segment = (segment + (forward ? 1 : space.segments - 1)) % space.segments;
        room = 1;
    }
    return forward ? travel : -travel;
}

void arrange(Grid& grid) {
    if (grid.y == no_index) {
        std::sort(grid.points.begin(), grid.points.end(),
                  [](const GridPoint& a, const GridPoint& b) { return a.at.x < b.at.x; });
        return;
    }
    choose_edges(grid);
    const auto joined = [&](std::uint32_t a, std::uint32_t b) {
        return std::find(grid.edges.begin(), grid.edges.end(), std::array{a, b}) != grid.edges.end();
    };
    for (const auto& [a, b] : grid.edges) {
        for (std::uint32_t c = b + 1; c < grid.points.size(); ++c) {
            const double size = area(grid.points[a].at, grid.points[b].at, grid.points[c].at);
            if (size == 0 || !joined(a, c) || !joined(b, c)) continue;
            const std::array<std::uint32_t, 3> triangle{a, size > 0 ? b : c, size > 0 ? c : b};
            const auto inside = [&](const GridPoint& other) {
                const std::array<double, 3> corners = corner_weights(grid, triangle, other.at);
                return corners[0] > 0 && corners[1] > 0 && corners[2] > 0;
            };
            if (std::none_of(grid.points.begin(), grid.points.end(), inside)) grid.triangles.push_back(triangle);
        }
    }
}

void lay_out(SpaceMember& member, std::uint32_t segments, std::uint32_t pattern, std::span<const double> markers,
             std::size_t first_marker, std::span<const Cue> clip_cues) {
    const auto in_lap = [&](double time, std::size_t lap) { return time + static_cast<double>(lap) * member.duration; };
    std::vector<double>& times = member.times;
    for (std::size_t i = first_marker; i <= first_marker + segments; ++i) {
        times.push_back(markers.empty() ? member.duration * static_cast<double>(i) / pattern
                                        : in_lap(markers[i % markers.size()], i / markers.size()));
    }
    if (member.duration == 0) return;
    const std::size_t laps = markers.empty() ? segments / pattern : segments / markers.size() + 1;
    for (std::size_t lap = 0; lap < laps; ++lap) {
        for (Cue cue : clip_cues) {
            const double time = in_lap(cue.position, lap);
            if (!markers.empty() && (time < times.front() || time >= times.back())) continue;
            const std::size_t segment = std::upper_bound(times.begin() + 1, times.end() - 1, time) - times.begin() - 1;
            const double share = (time - times[segment]) / (times[segment + 1] - times[segment]);
            cue.position = static_cast<double>(segment) + std::min(share, 1.0);
            member.cues.push_back(cue);
        }
    }
}

}  // namespace bunshin::detail
