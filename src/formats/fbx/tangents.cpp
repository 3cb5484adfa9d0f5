#include "formats/fbx/tangents.h"

#include <algorithm>
#include <cmath>

#include "scene/keys.h"

namespace bunshin::fbx {
namespace {

using scene::CurveKey;
using scene::Segment;

Segment segment_of(std::uint32_t flags) {
    if (flags & key_flag::constant) return flags & key_flag::hold_next ? Segment::hold_next : Segment::hold;
    return flags & key_flag::cubic ? Segment::bezier : Segment::line;
}

bool is_tcb(const KeyRun& run) { return segment_of(run.flags) == Segment::bezier && (run.flags & key_flag::tcb); }

bool is_automatic(const KeyRun& run) {
    constexpr std::uint32_t modes = key_flag::automatic | key_flag::tcb | key_flag::user;
    return segment_of(run.flags) == Segment::bezier && (run.flags & modes) == key_flag::automatic;
}

double chord(const CurveKey* from, const CurveKey* to) {
    return from && to && to->time > from->time ? (to->value - from->value) / (to->time - from->time) : 0;
}

/// A key between its neighbours, either of which may be null.
struct Neighbourhood {
    const CurveKey* previous;
    const CurveKey* key;
    const CurveKey* next;
    double left, right;  ///< The chords to them.
};

/// The rule and its constants are what ufbx's authors found out.
double biased(double slope, const Neighbourhood& around, double percent) {
    if (percent == 0) return slope;
    const double share = std::abs(percent) / 100;
    slope += ((percent > 0 ? around.right : around.left) - slope) * share;
    if (share > 5) slope += std::copysign(40 * (share - 5) * (share - 5), percent);
    return slope;
}

/// The steepest slope up to `slope` with which neither handle passes its neighbour's value.
double clamped_progressively(double slope, const Neighbourhood& around) {
    if (around.left * slope <= 0 || around.right * slope <= 0) return 0;
    double size = std::abs(slope);
    if (around.key->in_weight > 0) size = std::min(size, std::abs(around.left) / around.key->in_weight);
    if (around.key->out_weight > 0) size = std::min(size, std::abs(around.right) / around.key->out_weight);
    return std::copysign(size, slope);
}

double automatic_slope(const Neighbourhood& around, std::uint32_t flags, double bias) {
    const bool level_neighbour = (around.previous && around.left == 0) || (around.next && around.right == 0);
    if ((flags & key_flag::clamp) && level_neighbour) return 0;
    if (!around.previous || !around.next) return flags & key_flag::clamp_progressive ? 0 : around.left + around.right;

    const double slope = flags & key_flag::time_independent ? chord(around.previous, around.next)
                                                            : biased((around.left + around.right) / 2, around, bias);
    return flags & key_flag::clamp_progressive ? clamped_progressively(slope, around) : slope;
}

/// `side` is -1 for the left slope and 1 for the right.
double tcb_slope(const Neighbourhood& around, const KeyRun& run, double side) {
    const double tension = run.data[0], continuity = side * run.data[1], bias = run.data[2];
    return (1 - tension) * (around.previous && around.next ? 0.5 : 1) *
           ((1 + bias) * (1 + continuity) * around.left + (1 - bias) * (1 - continuity) * around.right);
}

void set_slopes(CurveKey& key, const Neighbourhood& around, const KeyRun& run, const KeyRun* previous_run) {
    const bool left_is_stored = previous_run && !is_tcb(*previous_run);
    const double stored_left = left_is_stored ? previous_run->data[1] : 0;
    if (is_tcb(run)) {
        key.in_slope = tcb_slope(around, run, -1);
        key.out_slope = tcb_slope(around, run, 1);
    } else if (is_automatic(run)) {
        key.in_slope = automatic_slope(around, run.flags, -stored_left);
        key.out_slope = run.data[0] == -stored_left ? key.in_slope : automatic_slope(around, run.flags, run.data[0]);
    } else {
        key.out_slope = run.data[0];
        key.in_slope = left_is_stored ? stored_left : key.out_slope;
    }
}

/// The outer slopes of the end keys, along which a curve may be continued, are those of its end segments.
void set_end_slopes(std::vector<CurveKey>& keys) {
    if (keys.size() < 2) return;
    const auto slope_of = [](const CurveKey& from, const CurveKey& to, double if_bezier) {
        if (from.segment == Segment::bezier) return if_bezier;
        return from.segment == Segment::line ? chord(&from, &to) : 0;
    };
    keys.front().in_slope = slope_of(keys[0], keys[1], keys.front().out_slope);
    keys.back().out_slope = slope_of(keys[keys.size() - 2], keys.back(), keys.back().in_slope);
}

}  // namespace

bool StoredCurve::is_constant() const {
    const auto level = [](const KeyRun& run) {
        return segment_of(run.flags) != Segment::bezier || is_tcb(run) || (run.data[0] == 0 && run.data[1] == 0);
    };
    return std::all_of(values.begin(), values.end(), [&](double value) { return value == values.front(); }) &&
           (values.size() == 1 || std::all_of(runs.begin(), runs.end(), level));
}

bool StoredCurve::holds_outside() const {
    return before.kind == scene::Extrapolation::Kind::hold && after.kind == scene::Extrapolation::Kind::hold;
}

scene::SignalPtr<double> make_signal(const StoredCurve& stored) {
    const auto straight = [](const KeyRun& run) { return segment_of(run.flags) == Segment::line; };
    if (stored.holds_outside() && std::all_of(stored.runs.begin(), stored.runs.end(), straight)) {
        return scene::make_signal(scene::Keys<double>{.times = stored.times, .values = stored.values});
    }

    const std::size_t count = stored.times.size();
    scene::Curve curve{.before = stored.before, .after = stored.after};
    std::vector<CurveKey>& keys = curve.keys;
    keys.reserve(count);
    for (std::size_t i = 0; i < count; ++i) keys.push_back({stored.times[i], stored.values[i]});

    const KeyRun* run = stored.runs.data();
    const KeyRun* previous_run = nullptr;
    Neighbourhood around{};
    for (std::size_t i = 0, used = 0; i < count; ++i, ++used) {
        for (; used >= run->count && run != &stored.runs.back(); ++run) used = 0;
        CurveKey& key = keys[i];
        key.segment = segment_of(run->flags);
        key.out_weight = std::clamp(run->right_weight, 0.0, 1.0);
        if (previous_run) key.in_weight = std::clamp(previous_run->next_left_weight, 0.0, 1.0);
        const CurveKey* const next = i + 1 < count ? &keys[i + 1] : nullptr;
        around = {around.key, &key, next, around.right, chord(&key, next)};
        set_slopes(key, around, *run, previous_run);
        previous_run = run;
    }
    set_end_slopes(keys);
    return scene::make_signal(std::move(curve));
}

}  // namespace bunshin::fbx
