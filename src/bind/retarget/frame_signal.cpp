#include "bind/retarget/frame_signal.h"

#include <map>

#include "scene/fit_keys.h"

namespace bunshin::bind {
namespace {

/// For some frames, the time on the signal up to which the frame's key holds. The next key follows at once.
using Holds = std::map<std::size_t, double>;

/// The holds in which the keys change far more than in the smooth stretches to either side.
template <class T>
Holds abrupt_holds(const Holds& holds, const std::vector<T>& keys) {
    constexpr double abrupt = 4, noise = 1e-6;
    const auto change = [&](std::size_t frame) { return glm::length(keys[frame + 1] - keys[frame]); };
    Holds kept;
    for (const auto& [frame, time] : holds) {
        if (frame + 1 >= keys.size()) break;
        double around = noise;
        if (frame > 0 && !holds.contains(frame - 1)) around = std::max(around, change(frame - 1));
        if (frame + 2 < keys.size() && !holds.contains(frame + 1)) around = std::max(around, change(frame + 1));
        if (change(frame) > abrupt * around) kept.emplace(frame, time);
    }
    return kept;
}

/// Keys at even times, but for the last.
class FrameSignal final : public scene::Signal<Trs> {
public:
    FrameSignal(const Performance& performance, std::vector<Vector> translations, std::vector<Quaternion> rotations,
                const Vector& scale, const Holds& holds)
        : start_(performance.take->start),
          duration_(performance.take->duration),
          rate_(performance.rate),
          last_(performance.frames() - 1),
          translations_(std::move(translations)),
          rotations_(std::move(rotations)),
          scale_(scale),
          translation_holds_(abrupt_holds(holds, translations_)),
          rotation_holds_(abrupt_holds(holds, rotations_)) {}

    Trs at(double seconds) const override {
        const double time = std::clamp(seconds - start_, 0.0, duration_);
        const std::size_t frame = std::min(static_cast<std::size_t>(time * rate_ + 1e-6), last_);
        const double share = frame < last_ ? (time - time_of(frame)) / (time_of(frame + 1) - time_of(frame)) : 0;
        const auto value = [&](const auto& keys, const Holds& holds, const auto& mix) {
            if (const auto hold = holds.find(frame); hold != holds.end())
                return keys[seconds < hold->second ? frame : frame + 1];
            return keys.size() == 1 ? keys[0] : share > 1e-6 ? mix(keys[frame], keys[frame + 1], share) : keys[frame];
        };
        const auto lerp = [](const Vector& a, const Vector& b, double t) { return a + (b - a) * t; };
        return {value(translations_, translation_holds_, lerp), value(rotations_, rotation_holds_, scene::slerp),
                scale_};
    }

    void list_keys(double start, double stop, scene::KeyTimes& out) const override {
        for (std::size_t frame = 0; frame <= last_ && translations_.size() + rotations_.size() > 2; ++frame) {
            if (const double time = start_ + time_of(frame); time >= start && time <= stop) out.keys.push_back(time);
        }
        for (const Holds* holds : {&translation_holds_, &rotation_holds_}) {
            for (const auto& [frame, time] : *holds) {
                if (time < start || time > stop) continue;
                out.keys.push_back(time);
                out.jumps.push_back(time);
            }
        }
    }

private:
    double time_of(std::size_t frame) const { return frame == last_ ? duration_ : static_cast<double>(frame) / rate_; }

    double start_, duration_, rate_;
    std::size_t last_;
    std::vector<Vector> translations_;
    std::vector<Quaternion> rotations_;
    Vector scale_;
    Holds translation_holds_, rotation_holds_;
};

}  // namespace

scene::SignalPtr<Trs> make_frame_signal(const Performance& performance, std::vector<Vector> translations,
                                        std::vector<Quaternion> rotations, const Vector& scale,
                                        std::span<const double> steps) {
    const std::vector<double>& times = performance.times;
    const double start = performance.take->start;
    Holds holds;
    for (const double step : steps) {
        // The first frame that shows the new value.
        const double reach = scene::time_resolution(step - start);
        const auto next = std::ranges::lower_bound(times, step - start - reach);
        if (next == times.begin() || next == times.end()) continue;
        holds[static_cast<std::size_t>(next - times.begin()) - 1] =
            *next - (step - start) <= reach ? start + *next : step;
    }
    return std::make_shared<FrameSignal>(performance, std::move(translations), std::move(rotations), scale, holds);
}

}  // namespace bunshin::bind
