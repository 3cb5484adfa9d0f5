#include "scene/fit_keys.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "scene/source.h"

namespace bunshin::scene {
namespace {

/// Far enough from a jump to be past any signal's own slack, and too near for other motion to show.
constexpr double beside_jump = 1e-7;

template <class T>
struct Point {
    double time = 0;
    T value{};
};

double gap(double a, double b) { return std::abs(a - b); }
double gap(const Vector& a, const Vector& b) { return glm::length(a - b); }
double gap(const Quaternion& a, const Quaternion& b) { return 2 * glm::length(glm::dot(a, b) < 0 ? a + b : a - b); }

/// How far `value` is from the line between two keys.
template <class T>
double off_line(const T& from, const T& to, double t, const T& value) {
    return gap(from + (to - from) * t, value);
}

double off_line(const Quaternion& from, const Quaternion& to, double t, const Quaternion& value) {
    const double cosine = glm::dot(from, to);
    const Quaternion lerped = glm::normalize(from * (1 - t) + to * (cosine < 0 ? -t : t));
    const double half_angle = gap(from, to) / 2;
    const double slerp_gap = half_angle * half_angle * half_angle / 25;  // the most that the two differ by
    return gap(lerped, value) + slerp_gap;
}

/// A signal as a polyline that is finer than it needs to be.
template <class T>
class Tracer {
public:
    Tracer(const Signal<T>& signal, double start, double duration, double tolerance, double most_keys)
        : signal_(signal), start_(start), duration_(duration), tolerance_(tolerance), most_keys_(most_keys) {}

    std::vector<Point<T>> at_frames(double rate) {
        check_count(duration_ * rate);
        const std::vector<double> jumps = key_times().jumps;
        for (double frame = 0; frame / rate < duration_ - time_resolution(duration_); ++frame) {
            points_.push_back({frame / rate, signal_.at(snap(frame / rate, jumps))});
        }
        points_.push_back({duration_, signal_.at(snap(duration_, jumps))});
        return std::move(points_);
    }

    std::vector<Point<T>> everywhere() {
        const KeyTimes times = key_times();
        double last = 0;
        visit(0, times.jumps);
        for (const double key : times.keys) {
            const double time = key - start_;
            if (time <= last + 2 * beside_jump || time >= duration_ - 2 * beside_jump) continue;
            visit(last = time, times.jumps);
        }
        if (duration_ > 0) visit(duration_, times.jumps);
        return std::move(points_);
    }

private:
    void check_count(double count) const {
        if (count <= most_keys_) return;
        throw ImportError("a curve needs more linear keys than the limit expanded_bytes allows",
                          ErrorCode::limit_exceeded);
    }

    KeyTimes key_times() const {
        KeyTimes times{.repeats_left = most_keys_};
        signal_.list_keys(start_ - beside_jump, start_ + duration_ + beside_jump, times);
        for (std::vector<double>* list : {&times.keys, &times.jumps}) {
            std::erase_if(*list, [](double time) { return !std::isfinite(time); });
            std::sort(list->begin(), list->end());
        }
        return times;
    }

    /// The signal's own time, which is that of a jump if rounding could put it on the wrong side of one.
    double snap(double time, const std::vector<double>& jumps) const {
        const double reach = 2 * time_resolution(time);
        const auto jump = std::lower_bound(jumps.begin(), jumps.end(), start_ + time - reach);
        return jump != jumps.end() && *jump <= start_ + time + reach ? *jump : start_ + time;
    }

    void visit(double time, const std::vector<double>& jumps) {
        const double beside = beside_jump * std::max(1.0, std::abs(start_ + time) * 1e-6);
        const auto jump = std::lower_bound(jumps.begin(), jumps.end(), start_ + time - 2 * beside);
        if (jump == jumps.end() || *jump > start_ + time + 2 * beside) {
            line_to({time, signal_.at(start_ + time)});
            return;
        }
        const T value = signal_.at(*jump);
        const T before = time > 0 ? signal_.at(*jump - beside) : value;
        const T after = signal_.at(*jump + beside);
        const bool jumps_here = gap(before, value) > tolerance_;
        line_to({time, jumps_here ? before : value});
        if (jumps_here) points_.push_back({time, value});
        const double later = time + time_resolution(time);
        if (later < duration_ && gap(value, after) > tolerance_) {
            points_.push_back({later, value});
            points_.push_back({later, after});
        }
    }

    void line_to(Point<T> end) {
        if (!points_.empty()) {
            end.time = std::max(end.time, points_.back().time);
            divide(Point<T>(points_.back()), end);
        }
        points_.push_back(end);
    }

    /// Adds the points that are needed between two. The uneven probes see a spin that whole turns would hide.
    void divide(const Point<T>& from, const Point<T>& to) {
        const double span = to.time - from.time;
        if (span < 8 * time_resolution(to.time)) return;
        const auto at = [&](double t) { return signal_.at(start_ + from.time + span * t); };
        const auto strays = [&](double t, const T& value) {
            return off_line(from.value, to.value, t, value) > tolerance_;
        };
        const Point<T> middle{from.time + span / 2, at(0.5)};
        if (!strays(0.5, middle.value) && !strays(0.2113, at(0.2113)) && !strays(0.7887, at(0.7887))) return;
        divide(from, middle);
        points_.push_back(middle);
        check_count(divisions_cost_ += 4);  // each samples the signal four times
        divide(middle, to);
    }

    const Signal<T>& signal_;
    double start_, duration_, tolerance_, most_keys_;
    double divisions_cost_ = 0;
    std::vector<Point<T>> points_;
};

template <class T>
bool one_line(const std::vector<Point<T>>& points, std::size_t first, std::size_t last, double tolerance) {
    const Point<T>& from = points[first];
    const Point<T>& to = points[last];
    if (to.time == from.time) return false;
    for (std::size_t i = first + 1; i < last; ++i) {
        const double t = (points[i].time - from.time) / (to.time - from.time);
        if (!(off_line(from.value, to.value, t, points[i].value) <= tolerance)) return false;
    }
    return true;
}

/// A far point that a line from `first` can reach: the stride doubles, then halves, so long runs take linear time.
template <class T>
std::size_t end_of_line(const std::vector<Point<T>>& points, std::size_t first, double tolerance) {
    std::size_t last = first + 1;
    const auto extend = [&](std::size_t stride) {
        if (last + stride >= points.size() || !one_line(points, first, last + stride, tolerance)) return false;
        last += stride;
        return true;
    };
    std::size_t stride = 1;
    while (extend(stride)) stride *= 2;
    while ((stride /= 2) > 0) extend(stride);
    return last;
}

template <class T>
void add_key(Keys<T>& keys, Point<T> point) {
    if constexpr (std::is_same_v<T, Quaternion>) {
        if (!keys.values.empty() && glm::dot(keys.values.back(), point.value) < 0) point.value = -point.value;
    }
    keys.times.push_back(point.time);
    keys.values.push_back(point.value);
}

template <class T>
struct Part final : Signal<T> {
    Part(const Signal<Trs>& of, T Trs::*which) : whole(of), part(which) {}
    T at(double seconds) const override { return whole.at(seconds).*part; }
    void list_keys(double start, double stop, KeyTimes& out) const override { whole.list_keys(start, stop, out); }
    const Signal<Trs>& whole;
    T Trs::*part;
};

}  // namespace

template <class T>
Keys<T> fit_keys(const Signal<T>& signal, double start, double duration, double tolerance, double frame_rate,
                 const Limits& limits) {
    const double traced = frame_rate > 0 ? 0 : tolerance / 4;
    Tracer<T> tracer(signal, start, duration, traced, most_made_keys(limits));
    const std::vector<Point<T>> points = frame_rate > 0 ? tracer.at_frames(frame_rate) : tracer.everywhere();
    const double left = tolerance - traced * 1.25;  // the probes can just miss where a piece strays farthest

    Keys<T> keys;
    add_key(keys, points[0]);
    const auto stays = [&](const Point<T>& point) { return gap(point.value, points[0].value) <= left; };
    if (std::all_of(points.begin(), points.end(), stays)) return keys;
    for (std::size_t point = 0; point + 1 < points.size();) {
        point = end_of_line(points, point, left);
        add_key(keys, points[point]);
    }
    return keys;
}

template Keys<double> fit_keys(const Signal<double>&, double, double, double, double, const Limits&);
template Keys<Vector> fit_keys(const Signal<Vector>&, double, double, double, double, const Limits&);
template Keys<Quaternion> fit_keys(const Signal<Quaternion>&, double, double, double, double, const Limits&);

TrsKeys fit_keys(const Signal<Trs>& signal, double start, double duration, const TrsTolerance& tolerance,
                 double frame_rate) {
    return {fit_keys<Vector>(Part(signal, &Trs::translation), start, duration, tolerance.translation, frame_rate),
            fit_keys<Quaternion>(Part(signal, &Trs::rotation), start, duration, tolerance.rotation, frame_rate),
            fit_keys<Vector>(Part(signal, &Trs::scale), start, duration, tolerance.scale, frame_rate)};
}

}  // namespace bunshin::scene
