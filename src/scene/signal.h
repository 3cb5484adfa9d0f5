#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "scene/doubles.h"

namespace bunshin::scene {

/// Where a signal is not smooth, in any order and with repeats.
struct KeyTimes {
    std::vector<double> keys;
    std::vector<double> jumps;  ///< The keys at which, or just after which, the value jumps.
    /// How many more keys repeating curves may add before they throw ImportError.
    double repeats_left = 1 << 22;
};

/// A value over time, exactly as its format defines it. Each format brings its own kinds; those that several share are
/// in keys.h and curve.h. A signal never changes, so clips may share one and threads may read it at once.
template <class T>
class Signal {
public:
    virtual ~Signal() = default;
    virtual T at(double seconds) const = 0;
    /// Adds the keys from `start` to `stop`, with those that a repeating signal repeats there.
    virtual void list_keys(double start, double stop, KeyTimes& out) const = 0;
};

template <class T>
using SignalPtr = std::shared_ptr<const Signal<T>>;

/// The signal `function(source.at(t))`, with the source's keys.
template <class From, class Function>
auto map_signal(SignalPtr<From> source, Function function) -> SignalPtr<decltype(function(From{}))> {
    using To = decltype(function(From{}));
    struct Mapped final : Signal<To> {
        Mapped(SignalPtr<From> from, Function map) : from_(std::move(from)), map_(std::move(map)) {}
        To at(double seconds) const override { return map_(from_->at(seconds)); }
        void list_keys(double start, double stop, KeyTimes& out) const override { from_->list_keys(start, stop, out); }

    private:
        SignalPtr<From> from_;
        Function map_;
    };
    return std::make_shared<Mapped>(std::move(source), std::move(function));
}

}  // namespace bunshin::scene
