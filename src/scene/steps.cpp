#include "scene/steps.h"

#include <algorithm>
#include <cmath>

#include "scene/fit_keys.h"

namespace bunshin::scene {
namespace {

/// In 0.1 microseconds no smooth motion changes by this share, and exporters' rounding is below it.
constexpr double least_step = 1e-5, beside_step = 1e-7;

bool apart(double a, double b) { return std::abs(a - b) > least_step * std::max(std::abs(a), 1.0); }
bool apart(const Vector& a, const Vector& b) { return glm::distance(a, b) > least_step * (glm::length(a) + 0.1); }
bool apart(const Trs& a, const Trs& b) {
    const Quaternion turn = glm::dot(a.rotation, b.rotation) < 0 ? a.rotation + b.rotation : a.rotation - b.rotation;
    return apart(a.translation, b.translation) || apart(a.scale, b.scale) || glm::length(turn) > least_step;
}

template <class T>
std::vector<double> steps_of(const Signal<T>& signal, const Take& take, const Limits& limits) {
    const double stop = take.start + take.duration;
    KeyTimes times{.repeats_left = most_made_keys(limits)};
    signal.list_keys(take.start, stop, times);
    std::erase_if(times.jumps, [](double time) { return !std::isfinite(time); });
    std::ranges::sort(times.jumps);
    times.jumps.erase(std::unique(times.jumps.begin(), times.jumps.end()), times.jumps.end());
    std::vector<double> steps;
    for (const double jump : times.jumps) {
        const T value = signal.at(jump);
        const double before = jump - beside_step, after = jump + beside_step;
        if (before > take.start && apart(signal.at(before), value)) steps.push_back(jump);
        if (after < stop && apart(value, signal.at(after))) steps.push_back(after);
    }
    std::ranges::sort(steps);
    return steps;
}

double straight(double from, double to, double share) { return from + (to - from) * share; }

/// Rotations go as the runtime's do, so that the baker needs no more frames.
Trs straight(const Trs& from, const Trs& to, double share) {
    const double side = glm::dot(from.rotation, to.rotation) < 0 ? -1 : 1;
    return {glm::mix(from.translation, to.translation, share),
            glm::normalize(from.rotation * (1 - share) + to.rotation * (share * side)),
            glm::mix(from.scale, to.scale, share)};
}

template <class T>
class BetweenFrames final : public Signal<T> {
public:
    BetweenFrames(SignalPtr<T> signal, const Take& take)
        : signal_(std::move(signal)), start_(take.start), stop_(take.start + take.duration), rate_(take.frame_rate) {}

    T at(double seconds) const override {
        const double frame = std::floor((seconds - start_) * rate_ + 1e-6);
        const double from = time_of(frame), to = time_of(frame + 1);
        if (!(seconds > from + 1e-9 && seconds < to)) return signal_->at(seconds);
        return straight(signal_->at(from), signal_->at(to), (seconds - from) / (to - from));
    }

    /// A key between frames moves to the frames around it.
    void list_keys(double start, double stop, KeyTimes& out) const override {
        KeyTimes own{.repeats_left = out.repeats_left};
        signal_->list_keys(start, stop, own);
        out.repeats_left = own.repeats_left;
        for (const double key : own.keys) {
            const double frame = (key - start_) * rate_, low = std::floor(frame + 1e-3), high = std::ceil(frame - 1e-3);
            if (time_of(low) >= start) out.keys.push_back(time_of(low));
            if (high > low && time_of(high) <= stop) out.keys.push_back(time_of(high));
        }
    }

private:
    double time_of(double frame) const { return std::min(start_ + frame / rate_, stop_); }

    SignalPtr<T> signal_;
    double start_, stop_, rate_;
};

}  // namespace

std::vector<double> find_steps(const Signal<Trs>& motion, const Take& take, const Limits& limits) {
    return steps_of(motion, take, limits);
}

void keep_steps(Take& take, const Limits& limits) {
    if (!take.baked) return;
    const auto steps = [&](const auto& signal) { return !steps_of(*signal, take, limits).empty(); };
    if (std::ranges::none_of(take.nodes, steps, &NodeMotion::local) &&
        std::ranges::none_of(take.morphs, steps, &MorphMotion::weight))
        return;
    for (NodeMotion& motion : take.nodes) {
        if (!steps(motion.local)) motion.local = std::make_shared<BetweenFrames<Trs>>(motion.local, take);
    }
    for (MorphMotion& motion : take.morphs) {
        if (!steps(motion.weight)) motion.weight = std::make_shared<BetweenFrames<double>>(motion.weight, take);
    }
    take.baked = false;
}

}  // namespace bunshin::scene
