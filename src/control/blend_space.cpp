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
std::array<double, 3> corner_weights(const BlendSpace& space, const std::array<std::uint32_t, 3>& triangle, Vec2 at) {
    const Vec2 a = space.members[triangle[0]].point;
    const Vec2 b = space.members[triangle[1]].point;
    const Vec2 c = space.members[triangle[2]].point;
    return {area(b, c, at), area(c, a, at), area(a, b, at)};
}

void add(SpaceWeights& weights, const SpaceMember& member, double weight) {
    if (static_cast<float>(weight) > 0) weights.push_back({&member, static_cast<float>(weight)});
}

/// The weighted mean of the time between two whole phases, in the clips that take any time.
double mean_seconds(const SpaceWeights& weights, std::size_t from, std::size_t to) {
    double seconds = 0, total = 0;
    for (const auto& [member, weight] : weights) {
        if (member->duration == 0) continue;
        seconds += (member->times[to] - member->times[from]) * weight;
        total += weight;
    }
    return total > 0 ? seconds / total : static_cast<double>(to - from);
}

/// Shortest first, each unless it crosses an earlier one. Unlike Delaunay's rule, this has no trouble with a grid.
void choose_edges(BlendSpace& space) {
    const auto point = [&](std::uint32_t index) { return space.members[index].point; };
    std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> candidates;
    for (std::uint32_t a = 0; a < space.members.size(); ++a) {
        for (std::uint32_t b = a + 1; b < space.members.size(); ++b) {
            candidates.emplace_back(along(point(a), point(b), point(b)), a, b);
        }
    }
    std::sort(candidates.begin(), candidates.end());
    for (const auto& [size, first, second] : candidates) {
        const Vec2 a = point(first), b = point(second);
        const auto in_the_way = [&](const SpaceMember& member) { return lies_between(a, b, member.point); };
        const auto crossed = [&](const auto& edge) { return edges_cross(a, b, point(edge[0]), point(edge[1])); };
        if (std::none_of(space.members.begin(), space.members.end(), in_the_way) &&
            std::none_of(space.edges.begin(), space.edges.end(), crossed)) {
            space.edges.push_back({first, second});
        }
    }
}

void weigh_line(const std::vector<SpaceMember>& members, float x, SpaceWeights& weights) {
    std::size_t next = 0;
    while (next < members.size() && members[next].point.x <= x) ++next;
    if (next == 0 || next == members.size()) return add(weights, next == 0 ? members.front() : members.back(), 1);
    const double from = members[next - 1].point.x, share = (x - from) / (members[next].point.x - from);
    add(weights, members[next - 1], 1 - share);
    add(weights, members[next], share);
}

}  // namespace

double SpaceMember::time_at(double phase) const {
    const auto segments = static_cast<double>(times.size() - 1);
    const double laps = phase >= 0 && phase <= segments ? 0 : std::floor(phase / segments);
    const double within = std::clamp(phase - laps * segments, 0.0, segments);
    const std::size_t segment = std::min(static_cast<std::size_t>(within), times.size() - 2);
    return times[segment] + (times[segment + 1] - times[segment]) * (within - static_cast<double>(segment)) +
           laps * (times.back() - times.front());
}

SpaceWeights weigh(const BlendSpace& space, const float* parameters) {
    SpaceWeights weights;
    if (space.y == no_index) {
        weigh_line(space.members, parameters[space.x], weights);
        return weights;
    }
    const Vec2 at{parameters[space.x], parameters[space.y]};
    for (const auto& triangle : space.triangles) {
        const auto [a, b, c] = corner_weights(space, triangle, at);
        if (a < 0 || b < 0 || c < 0 || a + b + c == 0) continue;
        add(weights, space.members[triangle[0]], a / (a + b + c));
        add(weights, space.members[triangle[1]], b / (a + b + c));
        add(weights, space.members[triangle[2]], c / (a + b + c));
        return weights;
    }
    std::array<std::uint32_t, 2> nearest{};
    double nearest_share = 0, least = std::numeric_limits<double>::infinity();
    for (const auto& edge : space.edges) {
        const Vec2 a = space.members[edge[0]].point, b = space.members[edge[1]].point;
        const double share = std::clamp(along(a, b, at) / along(a, b, b), 0.0, 1.0);
        const double x = a.x + (double{b.x} - a.x) * share - at.x, y = a.y + (double{b.y} - a.y) * share - at.y;
        if (x * x + y * y < least) std::tie(least, nearest, nearest_share) = std::tuple(x * x + y * y, edge, share);
    }
    add(weights, space.members[nearest[0]], 1 - nearest_share);
    add(weights, space.members[nearest[1]], nearest_share);
    return weights;
}

double phase_travel(const BlendSpace& space, const SpaceWeights& weights, double phase, double seconds) {
    const bool forward = seconds >= 0;
    double left = std::abs(seconds), travel = 0;
    std::size_t segment = std::min<std::size_t>(static_cast<std::size_t>(phase), space.segments - 1);
    double room = forward ? static_cast<double>(segment + 1) - phase : phase - static_cast<double>(segment);
    // After the first segment, whole laps are taken at once, so one more lap always ends it.
    for (std::uint32_t passed = 0; passed <= space.segments + 1; ++passed) {
        const double lasts = mean_seconds(weights, segment, segment + 1);
        if (left <= room * lasts) {
            travel += left > 0 ? left / lasts : 0;
            break;
        }
        left -= room * lasts;
        travel += room;
        if (passed == 0) {
            const double lap = mean_seconds(weights, 0, space.segments);
            const double laps = std::floor(left / lap);
            left = std::max(left - laps * lap, 0.0);
            travel += laps * space.segments;
        }
        segment = (segment + (forward ? 1 : space.segments - 1)) % space.segments;
        room = 1;
    }
    return forward ? travel : -travel;
}

void arrange(BlendSpace& space) {
    if (space.y == no_index) {
        std::sort(space.members.begin(), space.members.end(),
                  [](const SpaceMember& a, const SpaceMember& b) { return a.point.x < b.point.x; });
        return;
    }
    choose_edges(space);
    const auto joined = [&](std::uint32_t a, std::uint32_t b) {
        return std::find(space.edges.begin(), space.edges.end(), std::array{a, b}) != space.edges.end();
    };
    for (const auto& [a, b] : space.edges) {
        for (std::uint32_t c = b + 1; c < space.members.size(); ++c) {
            const double size = area(space.members[a].point, space.members[b].point, space.members[c].point);
            if (size == 0 || !joined(a, c) || !joined(b, c)) continue;
            const std::array<std::uint32_t, 3> triangle{a, size > 0 ? b : c, size > 0 ? c : b};
            const auto inside = [&](const SpaceMember& member) {
                const std::array<double, 3> corners = corner_weights(space, triangle, member.point);
                return corners[0] > 0 && corners[1] > 0 && corners[2] > 0;
            };
            if (std::none_of(space.members.begin(), space.members.end(), inside)) space.triangles.push_back(triangle);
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
