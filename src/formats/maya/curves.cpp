#include "formats/maya/curves.h"

#include <algorithm>
#include <cmath>

#include "formats/maya/units.h"

namespace bunshin::maya {
namespace {

double secant(const Key& from, const Key& to) {
    return to.time > from.time ? (to.value - from.value) / (to.time - from.time) : 0;
}

/// A key with its neighbours. At an end of the curve, the key stands in for the one that is missing.
struct Neighbourhood {
    const Key &previous, &key, &next;

    bool at_end() const { return &previous == &key || &next == &key; }
    bool level_with_neighbour(double tolerance) const {
        const auto level = [&](const Key& other) {
            return &other != &key && std::abs(other.value - key.value) <= tolerance;
        };
        return level(previous) || level(next);
    }
};

/// The smooth slope where it would not overshoot a neighbour; `plateau` goes flat where auto only eases off.
double slope_without_overshoot(const Neighbourhood& at, bool plateau) {
    const double before = secant(at.previous, at.key), after = secant(at.key, at.next);
    if (before * after <= 0) return 0;
    const double smooth = secant(at.previous, at.next), limit = 3 * std::min(std::abs(before), std::abs(after));
    if (std::abs(smooth) <= limit) return smooth;
    return plateau ? 0 : std::copysign(limit, smooth);
}

/// A vertical tangent has no slope, so it leans by this much.
double run_of(const Tangent& tangent) { return std::max(tangent.x, 1e-7 * std::abs(tangent.y)); }

double slope_of(const Tangent& tangent, bool incoming, const Neighbourhood& at, bool is_length) {
    switch (tangent.type) {
        case TangentType::fixed:
            return run_of(tangent) > 0 ? tangent.y / run_of(tangent) : 0;
        case TangentType::linear:
            if (at.at_end()) return secant(at.previous, at.next);
            return incoming ? secant(at.previous, at.key) : secant(at.key, at.next);
        case TangentType::clamped:
            return at.level_with_neighbour(is_length ? 0.05 * centimetre : 0.05) ? 0 : secant(at.previous, at.next);
        case TangentType::spline:
            return secant(at.previous, at.next);
        case TangentType::plateau:
            return slope_without_overshoot(at, true);
        case TangentType::automatic:
            return slope_without_overshoot(at, false);
        default:
            return 0;
    }
}

double weight_of(const Tangent& tangent, double span) {
    return tangent.type == TangentType::fixed && span > 0 ? std::clamp(run_of(tangent) / 3 / span, 0.0, 1.0) : 1.0 / 3;
}

scene::Segment segment_after(const Key& key, const Key& next) {
    if (key.out.type == TangentType::step) return scene::Segment::hold;
    if (key.out.type == TangentType::step_next) return scene::Segment::hold_next;
    if (key.out.type == TangentType::linear && next.in.type == TangentType::linear) return scene::Segment::line;
    return scene::Segment::bezier;
}

}  // namespace

bool AnimCurve::varies() const {
    return std::any_of(keys.begin(), keys.end(), [this](const Key& key) { return key.value != keys[0].value; });
}

scene::SignalPtr<double> make_signal(AnimCurve curve) {
    std::vector<Key>& keys = curve.keys;
    std::stable_sort(keys.begin(), keys.end(), [](const Key& a, const Key& b) { return a.time < b.time; });
    scene::Curve result{{}, curve.before, curve.after};
    result.keys.reserve(keys.size());
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const Key& key = keys[index];
        const Neighbourhood at{keys[index > 0 ? index - 1 : 0], key, keys[std::min(index + 1, keys.size() - 1)]};
        scene::CurveKey& made = result.keys.emplace_back();
        made.time = key.time;
        made.value = key.value;
        made.segment = segment_after(key, at.next);
        made.in_slope = slope_of(key.in, true, at, curve.is_length);
        made.out_slope = slope_of(key.out, false, at, curve.is_length);
        if (curve.weighted) {
            made.in_weight = weight_of(key.in, key.time - at.previous.time);
            made.out_weight = weight_of(key.out, at.next.time - key.time);
        }
    }
    return scene::make_signal(std::move(result));
}

void AnimCurve::widen(scene::KeyRange& range) const {
    for (const Key& key : keys) range.include(key.time);
}

}  // namespace bunshin::maya
