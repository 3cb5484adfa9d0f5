#include "control/steady_heading.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/trig.h"

namespace bunshin::detail {
namespace {

// Cosines of how far a rotation tips the up axis.
constexpr float overturned = -0.5f, upright = 0.866f;
/// A stretch tumbles if it tips farther than this, by how many of its two ends are not overturned: 170, 140 and 120
/// degrees. A root that stays on its back has a twist that can be trusted for longer than one that passes over.
constexpr float tumbling[] = {-0.985f, -0.766f, overturned};
/// A twist that strays by fewer radians from the steady heading stays as it is.
constexpr double harmless_swing = 0.35;

/// From -pi to pi.
double least_turn(double radians) { return radians - 2.0 * pi * std::floor(radians / (2.0 * pi) + 0.5); }

class Tumble {
public:
    Tumble(std::span<const Quat> rotations, Vec3 up) : rotations_(rotations), up_(up) {}

    float uprightness(Quat q) const { return 2 * (q.w * q.w + along_up(q) * along_up(q)) - 1; }
    double twist(Quat q) const { return least_turn(2.0 * arc_tan2(along_up(q), q.w)); }

    /// The headings of the keys from `first` to `last`.
    std::vector<double> bridge(std::size_t first, std::size_t last) const {
        std::vector<double> headings{0}, rolled{0};
        for (std::size_t key = first; key < last; ++key) {
            const Quat step = rotations_[key + 1] * conjugate(rotations_[key]);
            headings.push_back(headings.back() + twist(step));
            rolled.push_back(rolled.back() + length({step.x, step.y, step.z}));
        }
        const Quat from = rotations_[first], to = rotations_[last], whole = to * conjugate(from);
        const bool from_known = uprightness(from) >= overturned, to_known = uprightness(to) >= overturned;
        const double turn = from_known && to_known         ? twist(to) - twist(from)
                            : uprightness(whole) > upright ? twist(whole)
                                                           : headings.back();
        // What the sum misses of that turn is made up while the root rolls, not while it lies still.
        const double missed = least_turn(turn - headings.back());
        const double start = from_known ? twist(from) : to_known ? twist(to) - turn : 0;
        for (std::size_t i = 0; i < headings.size(); ++i) {
            headings[i] += start + (rolled.back() > 0 ? missed * rolled[i] / rolled.back() : 0);
        }
        return headings;
    }

    bool whirls(std::size_t first, std::span<const double> headings) const {
        const auto offset = [&](std::size_t i) { return twist(rotations_[first + i]) - headings[i]; };
        for (std::size_t i = 1; i < headings.size(); ++i) {
            if (std::abs(least_turn(offset(i) - offset(0))) > harmless_swing) return true;
        }
        // Right upside down, even a twist that stands still is made of rounding.
        return std::ranges::any_of(rotations_.subspan(first, headings.size()),
                                   [&](Quat q) { return uprightness(q) < -0.999f; });
    }

private:
    float along_up(Quat q) const { return dot({q.x, q.y, q.z}, up_); }

    std::span<const Quat> rotations_;
    Vec3 up_;
};

}  // namespace

bool steady_headings(std::span<const Quat> rotations, Vec3 up, std::span<Stride> grounds) {
    const Tumble tumble(rotations, up);
    bool any = false;
    for (std::size_t first = 0, last = 0; first + 1 < rotations.size(); first = last) {
        // From one key that is upright to the next, or to an end of the clip.
        float least = tumble.uprightness(rotations[first]), now = 0;
        do {
            now = tumble.uprightness(rotations[++last]);
            least = std::min(least, now);
        } while (now < upright && last + 1 < rotations.size());
        const int ends = (tumble.uprightness(rotations[first]) >= overturned ? 1 : 0) + (now >= overturned ? 1 : 0);
        if (least >= tumbling[ends]) continue;
        const std::vector<double> headings = tumble.bridge(first, last);
        if (!tumble.whirls(first, headings)) continue;
        for (std::size_t key = first; key <= last; ++key) {
            const SinCos half = sin_cos(static_cast<float>(least_turn(headings[key - first]) / 2));
            grounds[key] = normalized({grounds[key].side, grounds[key].front, grounds[key].up, half.cos, half.sin});
        }
        any = true;
    }
    return any;
}

}  // namespace bunshin::detail
