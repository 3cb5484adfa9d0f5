#include "control/window.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

constexpr std::size_t distance_intervals = 64;

std::vector<double> distances_along(const Window& window, const RootPath& path, double model_size) {
    std::vector<double> distances{0};
    const auto time = [&](std::size_t i) {
        return window.from + (window.to - window.from) * static_cast<double>(i) / distance_intervals;
    };
    for (std::size_t i = 0; i < distance_intervals; ++i) {
        const Stride stride = path.between(time(i), time(i + 1));
        const double square = stride.side * stride.side + stride.front * stride.front + stride.up * stride.up;
        distances.push_back(distances.back() + std::sqrt(square));
    }
    if (distances.back() < 0.01 * model_size) std::ranges::fill(distances, 0);  // noise in a clip that stays
    return distances;
}

/// From the joints alone, since meshes are no part of a fingerprint.
double longest_bone(const ModelData& model) {
    double longest = 0;
    for (const Joint& joint : model.joints) longest = std::max<double>(longest, length(joint.rest.position));
    return longest;
}

void make_warp(Compiler& c, std::uint32_t clip, double model_size, Window& window) {
    if (!c.rules.root) return c.fail("a window that warps needs the controller to have 'root_motion'");
    window.distances = distances_along(window, c.rules.root->paths[clip], model_size);
    std::uint32_t& warp = c.rules.windows[window.name].warp;
    if (warp == no_index) warp = c.rules.warps++;
    if (c.rules.warps <= max_warps) return;
    c.fail({ErrorCode::limit_exceeded, concat("the windows that warp have at most ", max_warps, " names")});
}

}  // namespace

bool Window::is_open(double before, double now, double duration) const {
    if (now >= from - time_slack && (now < to - time_slack || to == duration)) return true;
    const double low = std::min(before, now), high = std::max(before, now);
    if (high - low < to - from - 2 * time_slack) return false;
    const double lap = (std::floor((low + time_slack - from) / duration) + 1) * duration;  // the next to begin
    return to + lap - time_slack <= high;
}

double Window::warp_share(double start, double end) const {
    const auto distance = [&](double time) {
        const double place = std::clamp((time - from) / (to - from), 0.0, 1.0) * distance_intervals;
        const std::size_t i = std::min(static_cast<std::size_t>(place), distance_intervals - 1);
        return distances[i] + (distances[i + 1] - distances[i]) * (place - static_cast<double>(i));
    };
    const double left = distances.back() - distance(start);
    return left > 1e-3 * distances.back() ? (distance(end) - distance(start)) / left : (end - start) / (to - start);
}

void compile_windows(Compiler& compiler) {
    ControllerData& rules = compiler.rules;
    const double model_size = compiler.def.windows.empty() ? 0 : longest_bone(compiler.model);
    for (std::size_t i = 0; i < compiler.def.windows.size() && !compiler.failed(); ++i) {
        const WindowDef& def = compiler.def.windows[i];
        const std::string path = element("", "windows", i);
        if (compiler.windows.add(def.name, static_cast<std::uint32_t>(rules.windows.size()))) {
            compiler.at(path + ".name").new_name("parameter, trigger or window", def.name, rules.parameters);
            rules.windows.push_back({def.name});
        }
        const std::uint32_t clip = compiler.at(path + ".clip").clip(def.clip);
        if (compiler.failed()) return;
        const double duration = rules.lengths[clip];
        Window window{compiler.windows.find(def.name), def.from, snap_to_end(def.to.value_or(duration), duration)};
        compiler.at(path + ".from").number(concat("start of a window in ", quote(def.clip)), window.from, 0, duration);
        compiler.at(path + ".to").number(concat("end of a window in ", quote(def.clip)), window.to, 0, duration);
        if (window.to - window.from < 2 * time_slack && (duration > 0 || def.warp)) {
            compiler.fail(concat("window ", quote(def.name), " must end after it starts, at ", window.from));
        }
        if (def.warp && !compiler.failed()) make_warp(compiler.at(path + ".warp"), clip, model_size, window);
        rules.motions[clip].windows.push_back(std::move(window));
    }
}

}  // namespace bunshin::detail
