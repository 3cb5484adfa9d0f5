#include "formats/fbx/sampled.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

namespace bunshin::fbx {
namespace {

/// A time that is meant to be on a key can miss it by a rounding error.
constexpr double time_slack = 1e-9;

class SampledSignal final : public scene::Signal<double> {
public:
    SampledSignal(const StoredCurve& stored, std::shared_ptr<const std::vector<double>> times, double spacing)
        : times_(std::move(times)), values_(stored.values), runs_(stored.runs), rate_(1 / spacing) {}

    double at(double seconds) const override {
        const std::vector<double>& times = *times_;
        if (!(seconds > times.front())) return values_.front();
        if (seconds >= times.back() - time_slack) return values_.back();
        const auto key =
            std::min(static_cast<std::size_t>(std::lround((seconds - times.front()) * rate_)), times.size() - 1);
        if (std::abs(times[key] - seconds) <= time_slack) return values_[key];
        std::call_once(once_, [&] { whole_ = make_signal({times, values_, runs_}); });
        return whole_->at(seconds);
    }

    void list_keys(double start, double stop, scene::KeyTimes& out) const override {
        const auto first = std::lower_bound(times_->begin(), times_->end(), start);
        out.keys.insert(out.keys.end(), first, std::upper_bound(first, times_->end(), stop));
    }

private:
    std::shared_ptr<const std::vector<double>> times_;
    std::vector<double> values_;
    std::vector<KeyRun> runs_;
    double rate_;
    mutable std::once_flag once_;
    mutable scene::SignalPtr<double> whole_;
};

}  // namespace

scene::SignalPtr<double> make_sampled_signal(const StoredCurve& stored,
                                             std::shared_ptr<const std::vector<double>> times, double spacing) {
    const auto steps = [](const KeyRun& run) { return (run.flags & key_flag::constant) != 0; };
    const bool ends_in_jump = times->back() == times->end()[-2];
    if (!stored.holds_outside() || ends_in_jump || std::any_of(stored.runs.begin(), stored.runs.end(), steps))
        return nullptr;
    return std::make_shared<SampledSignal>(stored, std::move(times), spacing);
}

}  // namespace bunshin::fbx
