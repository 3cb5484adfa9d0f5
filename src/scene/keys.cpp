#include "scene/keys.h"

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

namespace bunshin::scene {
namespace {

template <class T>
class KeySignal final : public Signal<T> {
public:
    explicit KeySignal(Keys<T> keys) : keys_(std::move(keys)) {}

    T at(double seconds) const override {
        const std::vector<double>& times = keys_.times;
        const auto next =
            static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), seconds) - times.begin());
        if (next == 0) return finish(keys_.values.front());
        const std::size_t key = next - 1;
        const T& from = keys_.values[key];
        if (next == times.size() || times[key] == seconds || keys_.interpolation == Interpolation::step) {
            return finish(from);
        }
        const T& to = keys_.values[next];
        const double span = times[next] - times[key];
        const double t = (seconds - times[key]) / span;
        if (keys_.interpolation == Interpolation::hermite) {
            const double eased = t * t * (3 - 2 * t);
            return finish(from * (1 - eased) + to * eased + keys_.out_slopes[key] * (span * t * (1 - t) * (1 - t)) +
                          keys_.in_slopes[next] * (span * t * t * (t - 1)));
        }
        if constexpr (std::is_same_v<T, Quaternion>) {
            return slerp(finish(from), finish(to), t);
        } else {
            return from + (to - from) * t;
        }
    }

    void list_keys(double start, double stop, KeyTimes& out) const override {
        const std::vector<double>& times = keys_.times;
        auto key = static_cast<std::size_t>(std::lower_bound(times.begin(), times.end(), start) - times.begin());
        for (; key < times.size() && times[key] <= stop; ++key) {
            out.keys.push_back(times[key]);
            if (key == 0 || keys_.values[key] == keys_.values[key - 1]) continue;
            if (keys_.interpolation == Interpolation::step || times[key] == times[key - 1])
                out.jumps.push_back(times[key]);
        }
    }

private:
    static T finish(const T& value) {
        if constexpr (std::is_same_v<T, Quaternion>) {
            return glm::normalize(value);
        } else {
            return value;
        }
    }

    Keys<T> keys_;
};

/// A value of three parts, each of which may have a signal.
template <class T, class A, class B, class C>
class CombinedSignal final : public Signal<T> {
public:
    CombinedSignal(const A& a, const B& b, const C& c, SignalPtr<A> first, SignalPtr<B> second, SignalPtr<C> third)
        : a_(a), b_(b), c_(c), first_(std::move(first)), second_(std::move(second)), third_(std::move(third)) {}

    T at(double seconds) const override {
        return {first_ ? first_->at(seconds) : a_, second_ ? second_->at(seconds) : b_,
                third_ ? third_->at(seconds) : c_};
    }

    void list_keys(double start, double stop, KeyTimes& out) const override {
        if (first_) first_->list_keys(start, stop, out);
        if (second_) second_->list_keys(start, stop, out);
        if (third_) third_->list_keys(start, stop, out);
    }

private:
    A a_;
    B b_;
    C c_;
    SignalPtr<A> first_;
    SignalPtr<B> second_;
    SignalPtr<C> third_;
};

}  // namespace

template <class T>
SignalPtr<T> make_signal(Keys<T> keys) {
    return keys.times.empty() ? nullptr : std::make_shared<KeySignal<T>>(std::move(keys));
}

template SignalPtr<double> make_signal(Keys<double> keys);
template SignalPtr<Vector> make_signal(Keys<Vector> keys);
template SignalPtr<Quaternion> make_signal(Keys<Quaternion> keys);

SignalPtr<Trs> combine(const Trs& still, SignalPtr<Vector> translation, SignalPtr<Quaternion> rotation,
                       SignalPtr<Vector> scale) {
    return std::make_shared<CombinedSignal<Trs, Vector, Quaternion, Vector>>(
        still.translation, still.rotation, still.scale, std::move(translation), std::move(rotation), std::move(scale));
}

SignalPtr<Vector> combine(const Vector& still, SignalPtr<double> x, SignalPtr<double> y, SignalPtr<double> z) {
    return std::make_shared<CombinedSignal<Vector, double, double, double>>(still.x, still.y, still.z, std::move(x),
                                                                            std::move(y), std::move(z));
}

}  // namespace bunshin::scene
