#include "formats/fbx/takes.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bunshin::fbx {

void TakeTiming::add(const Curve& curve) {
    keyed_ = true;
    if (curve.signal) moving_.push_back({{curve.first, curve.last}, curve.spacing});
}

scene::Take TakeTiming::make_take(std::string name, std::optional<TimeSpan> stated, const Settings& settings) const {
    TimeSpan span = moving_.empty() ? TimeSpan{} : moving_.front().span;
    for (const Keyed& curve : moving_)
        span = {std::min(span.start, curve.span.start), std::max(span.stop, curve.span.stop)};
    span = stated.value_or(span);
    scene::Take take{.name = std::move(name), .start = span.start, .duration = span.stop - span.start};
    take.frame_rate = settings.frame_rate;
    take.keyed = keyed_;

    // An exporter may sample at another rate than the scene's, such as 120 for captured motion.
    constexpr double slowest_sampling = 23.9, least_cover = 0.9, same_rate = 1e-4;
    double baked_rate = 0;
    for (const Keyed& curve : moving_) {
        const double covered = std::min(span.stop, curve.span.stop) - std::max(span.start, curve.span.start);
        if (curve.spacing <= 0 || covered < least_cover * take.duration) continue;
        const double rate = 1 / curve.spacing;
        if (std::abs(rate / settings.frame_rate - 1) < same_rate) {
            baked_rate = std::max(baked_rate, settings.frame_rate);
        } else if (rate > std::min(slowest_sampling, settings.frame_rate)) {
            baked_rate =
                std::max(baked_rate, std::abs(rate / std::round(rate) - 1) < same_rate ? std::round(rate) : rate);
        }
    }
    take.baked = baked_rate > 0;
    if (take.baked) take.frame_rate = baked_rate;
    return take;
}

std::optional<TimeSpan> span_of_take(Record take, const Settings& settings) {
    for (const std::string_view name : {"LocalTime", "ReferenceTime"}) {
        Values values = take[name].values();
        if (values.empty()) continue;
        const std::int64_t start = values.integer();
        const std::int64_t stop = values.integer();
        if (stop > start) return TimeSpan{settings.seconds(start), settings.seconds(stop)};
    }
    return std::nullopt;
}

}  // namespace bunshin::fbx
