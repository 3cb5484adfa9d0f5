#include "scene/curve.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "scene/source.h"

namespace bunshin::scene {
namespace {

using Kind = Extrapolation::Kind;

/// A short curve can repeat without end across a long clip; beyond this many, its repeated keys go unlisted.

/// Files store times as ticks or frames, so a time meant to be on a key can miss it by a rounding error.
constexpr double time_slack = 1e-9;

double bezier(double p0, double p1, double p2, double p3, double u) {
    const double v = 1 - u;
    return v * v * (v * p0 + 3 * u * p1) + u * u * (3 * v * p2 + u * p3);
}

/// The parameter at which the Bezier through 0, a, b, 1 reaches t: Newton's method, kept inside a shrinking bracket.
double solve_bezier(double a, double b, double t) {
    double low = 0;
    double high = 1;
    double u = t;
    for (int round = 0; round < 64; ++round) {
        const double miss = bezier(0, a, b, 1, u) - t;
        if (std::abs(miss) < 1e-13) break;
        (miss < 0 ? low : high) = u;
        const double slope = 3 * ((1 - u) * (1 - u) * a + 2 * u * (1 - u) * (b - a) + u * u * (1 - b));
        const double next = slope > 0 ? u - miss / slope : low;
        u = next > low && next < high ? next : (low + high) / 2;
    }
    return u;
}

bool repeats(const Extrapolation& rule) { return rule.kind != Kind::hold && rule.kind != Kind::slope; }

class CurveSignal final : public Signal<double> {
public:
    explicit CurveSignal(Curve curve) : keys_(std::move(curve.keys)), before_(curve.before), after_(curve.after) {}

    double at(double seconds) const override {
        if (seconds < keys_.front().time - time_slack) return outside(before_, -1, keys_.front().time - seconds);
        if (seconds > keys_.back().time + time_slack) return outside(after_, 1, seconds - keys_.back().time);
        return inside(seconds);
    }

    void list_keys(double start, double stop, KeyTimes& out) const override {
        const double span = period();
        const auto cycle_of = [&](double time) {
            return span > 0 ? std::floor((time - keys_.front().time) / span) : 0;
        };
        const double first = std::max(cycle_of(start), -cycles_of(before_));
        const double last = std::min(cycle_of(stop), cycles_of(after_));
        list_cycle(0, start, stop, out);
        if (!(first <= last) || (first == 0 && last == 0)) return;
        out.repeats_left -= (last - first + 1) * static_cast<double>(keys_.size());
        if (!(out.repeats_left >= 0)) {
            throw ImportError(detail::concat("a curve of ", span, " s repeats through a clip of ", stop - start,
                                             " s, whose keys then pass the limit expanded_bytes"),
                              ErrorCode::limit_exceeded);
        }
        for (std::size_t count = 0; static_cast<double>(count) <= last - first; ++count) {
            const double cycle = first + static_cast<double>(count);
            if (cycle != 0) list_cycle(cycle, start, stop, out);
        }
    }

private:
    double period() const { return keys_.back().time - keys_.front().time; }

    static double cycles_of(const Extrapolation& rule) {
        if (!repeats(rule)) return 0;
        return rule.cycles < 0 ? HUGE_VAL : std::ceil(rule.cycles);
    }

    double inside(double seconds) const {
        const auto next = std::upper_bound(keys_.begin(), keys_.end(), seconds + time_slack,
                                           [](double time, const CurveKey& key) { return time < key.time; });
        if (next == keys_.begin()) return next->value;
        const CurveKey& from = next[-1];
        if (next == keys_.end() || seconds <= from.time + time_slack) return from.value;
        const double span = next->time - from.time;
        const double t = (seconds - from.time) / span;
        switch (from.segment) {
            case Segment::hold:
                return from.value;
            case Segment::hold_next:
                return next->value;
            case Segment::line:
                return from.value + (next->value - from.value) * t;
            case Segment::bezier:
                break;
        }
        return bezier(from.value, from.value + from.out_slope * from.out_weight * span,
                      next->value - next->in_slope * next->in_weight * span, next->value,
                      solve_bezier(from.out_weight, 1 - next->in_weight, t));
    }

    /// `side` is -1 before the first key and 1 after the last; `distance` is the time from that key.
    double outside(const Extrapolation& rule, double side, double distance) const {
        const CurveKey& near = side < 0 ? keys_.front() : keys_.back();
        const CurveKey& far = side < 0 ? keys_.back() : keys_.front();
        if (rule.kind == Kind::slope) return near.value + side * distance * (side < 0 ? near.in_slope : near.out_slope);
        if (!repeats(rule) || !(period() > 0) || rule.cycles == 0) return near.value;

        double cycles = (distance + side * time_slack) / period();
        const bool spent = rule.cycles >= 0 && cycles >= rule.cycles;
        if (spent) cycles = rule.cycles;
        const double whole = spent ? std::ceil(cycles) - 1 : std::floor(cycles);
        const double into =
            spent ? (cycles - whole) * period() : std::clamp(distance - whole * period(), 0.0, period());
        if (rule.kind == Kind::mirror && std::fmod(whole, 2) == 0) return inside(near.time - side * into);
        const double offset = rule.kind == Kind::repeat_with_offset ? (whole + 1) * (near.value - far.value) : 0;
        return inside(far.time + side * into) + offset;
    }

    bool jumps_at(std::size_t index) const {
        const CurveKey& key = keys_[index];
        if (index + 1 < keys_.size() && key.segment == Segment::hold_next && keys_[index + 1].value != key.value)
            return true;
        if (index == 0 || keys_[index - 1].value == key.value) return false;
        return keys_[index - 1].segment == Segment::hold || keys_[index - 1].time == key.time;
    }

    /// Cycle 0 is the keys themselves.
    void list_cycle(double cycle, double start, double stop, KeyTimes& out) const {
        const Kind kind = cycle < 0 ? before_.kind : cycle > 0 ? after_.kind : Kind::hold;
        const bool mirrored = kind == Kind::mirror && std::fmod(cycle, 2) != 0;
        const bool restarts = kind == Kind::repeat && keys_.front().value != keys_.back().value;
        const std::size_t seam = cycle < 0 ? keys_.size() - 1 : 0;
        for (std::size_t index = 0; index < keys_.size(); ++index) {
            const double own = keys_[index].time;
            const double time = (mirrored ? keys_.front().time + keys_.back().time - own : own) + cycle * period();
            if (time < start - time_slack || time > stop + time_slack) continue;
            out.keys.push_back(std::clamp(time, start, stop));
            if (jumps_at(index) || (restarts && index == seam)) out.jumps.push_back(out.keys.back());
        }
    }

    std::vector<CurveKey> keys_;
    Extrapolation before_, after_;
};

}  // namespace

SignalPtr<double> make_signal(Curve curve) {
    return curve.keys.empty() ? nullptr : std::make_shared<CurveSignal>(std::move(curve));
}

}  // namespace bunshin::scene
