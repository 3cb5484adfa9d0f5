#include <algorithm>
#include <cmath>

#include "base/float_mode.h"
#include "bunshin/controller.h"
#include "control/checks.h"
#include "pose/chain.h"

namespace bunshin {
namespace {

constexpr double samples_a_second = 120;
/// A foot has lifted above this share of its range of heights, and is down again below the next.
constexpr float lifted = 0.5f, down = 0.15f;
/// A smaller range, as a share of the model's diagonal, is the sway of a foot that stands.
constexpr float least_lift = 0.005f;

/// Over one lap, without its end, and with any climb of the clip as a whole taken out.
std::vector<float> heights(const detail::ModelData& model, std::uint32_t clip, std::uint32_t joint, Vec3 up) {
    const double duration = model.clips[clip].duration;
    const auto count = static_cast<std::uint32_t>(std::clamp(std::round(duration * samples_a_second), 16.0, 1e6));
    const auto height = [&](std::uint32_t index) {
        const detail::Sample sample{clip, static_cast<float>(duration * index / count), 1};
        return dot(position_of(detail::joint_matrix(model, {.base = {&sample, 1}}, joint)), up);
    };
    const float climb = (height(count) - height(0)) / static_cast<float>(count);
    std::vector<float> result(count);
    for (std::uint32_t i = 0; i < count; ++i) result[i] = height(i) - climb * static_cast<float>(i);
    return result;
}

}  // namespace

Result<std::vector<double>> find_footfalls(const Model& model, std::string_view clip, std::string_view joint, Vec3 up) {
    const detail::DefaultFloats default_floats;
    detail::Checks checks;
    const std::uint32_t clip_index = checks.find("clip", clip, model.name(), model.clips());
    const std::uint32_t joint_index = checks.find("joint", joint, model.name(), model.joints());
    up = checks.direction("up direction", up);
    if (checks.failed()) return checks.error();

    const std::vector<float> height = heights(model.data(), clip_index, joint_index, up);
    const auto [lowest, highest] = std::minmax_element(height.begin(), height.end());
    const float range = *highest - *lowest;
    std::vector<double> times;
    if (!(range > least_lift * length(model.bounds().max - model.bounds().min))) return times;

    const double duration = model.clips()[clip_index].duration;
    bool in_the_air = true;
    for (std::size_t passed = 0; passed < height.size(); ++passed) {
        const std::size_t i = (highest - height.begin() + passed) % height.size();
        const float share = (height[i] - *lowest) / range;
        if (in_the_air && share <= down) {
            times.push_back(duration * static_cast<double>(i) / static_cast<double>(height.size()));
        }
        in_the_air = share > (in_the_air ? down : lifted);
    }
    std::sort(times.begin(), times.end());
    return times;
}

}  // namespace bunshin
