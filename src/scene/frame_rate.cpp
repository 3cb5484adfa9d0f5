#include "scene/frame_rate.h"

#include <algorithm>
#include <array>

namespace bunshin::scene {
namespace {

constexpr std::array<double, 9> common_rates = {30, 24, 25, 30000.0 / 1001, 24000.0 / 1001, 48, 50, 60, 120};
/// Files round their times: a key this near to a frame, in frames, still speaks for that rate.
constexpr double rounding_in_frames = 0.035;

/// The rate of the usual gap between keys, made exact by the whole span.
double rate_of_gaps(const std::vector<double>& times) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (times[i] - times[i - 1] > 1e-3) gaps.push_back(times[i] - times[i - 1]);
    }
    if (gaps.empty()) return 0;
    const auto middle = gaps.begin() + static_cast<std::ptrdiff_t>(gaps.size() / 2);
    std::nth_element(gaps.begin(), middle, gaps.end());
    const double span = times.back() - times.front();
    const double rate = std::round(span / *middle) / span;
    return std::abs(rate - std::round(rate)) < 1e-4 * rate ? std::round(rate) : rate;
}

}  // namespace

void sort_times(std::vector<double>& times) {
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end(), [](double a, double b) { return b - a < 1e-9; }), times.end());
}

double infer_frame_rate(std::vector<double> times, double start) {
    sort_times(times);
    std::vector<double> rates(common_rates.begin(), common_rates.end());
    if (const double own = rate_of_gaps(times); own > 9.5 && own < 250) rates.insert(rates.begin(), own);
    double best = common_rates[0];
    std::size_t most = times.size() / 2;
    for (const double rate : rates) {
        const auto on_grid = [&](double time) { return off_grid((time - start) * rate) < rounding_in_frames; };
        const auto count = static_cast<std::size_t>(std::count_if(times.begin(), times.end(), on_grid));
        if (count > most + most / 8 || (count == times.size() && count > most)) {
            most = count;
            best = rate;
        }
    }
    return best;
}

}  // namespace bunshin::scene
