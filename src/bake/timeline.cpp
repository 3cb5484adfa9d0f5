#include "bake/timeline.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "scene/fit_keys.h"
#include "scene/frame_rate.h"

namespace bunshin::bake {
namespace {

using scene::off_grid;
using scene::sort_times;
using scene::time_resolution;

/// Slerp and its normalised lerp agree halfway between two keys, and differ most near the quarters.
constexpr std::array<double, 3> between_shares = {0.22, 0.5, 0.78};

void keep_evenly(std::vector<double>& times, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) times[i] = times[i * times.size() / count];
    times.resize(count);
}

/// `ends` tells where the keys of each of Take::nodes end.
void find_loose_keys(const scene::Take& take, const std::vector<double>& keys, const std::vector<std::size_t>& ends,
                     KeySurvey& survey) {
    const double rate = survey.source_rate;
    std::size_t key = 0;
    for (std::size_t motion = 0; motion < ends.size(); ++motion) {
        for (; key < ends[motion]; ++key) {
            const double offset = keys[key] - take.start;
            const double slack = time_resolution(offset);
            if (!(offset > slack && offset < take.duration - slack)) continue;
            if (!survey.frameless && off_grid(offset * rate) <= slack * rate) continue;
            survey.loose_keys.push_back(keys[key]);
            survey.has_loose_keys[motion] = true;
        }
    }
    sort_times(survey.loose_keys);
    const auto most = static_cast<std::size_t>(256 + (survey.frameless ? 0 : 4 * take.duration * rate));
    survey.scattered = survey.loose_keys.size() > most;
    if (survey.scattered) keep_evenly(survey.loose_keys, most);
}

std::optional<double> jump_near(const KeySurvey& keys, double time, double reach) {
    const auto jump = std::lower_bound(keys.jumps.begin(), keys.jumps.end(), time - reach);
    if (jump == keys.jumps.end() || *jump > time + reach) return std::nullopt;
    return *jump;
}

/// The stored frames. A take that is a whole number of frames long, but for rounding, ends exactly on its last.
Timeline frames_of(const scene::Take& take, const KeySurvey& keys, std::uint32_t multiple) {
    Timeline line{.rate = keys.source_rate * multiple};
    const double span = keys.frameless ? 1 : take.duration * line.rate;
    const bool whole = span > 0.5 && off_grid(span) <= 2 * time_resolution(take.duration) * line.rate;
    const double last = keys.frameless ? 1 : std::max(1.0, whole ? std::round(span) : std::ceil(span));
    if (whole || keys.frameless) line.rate = last / take.duration;
    line.frame_count = static_cast<std::uint32_t>(last) + 1;
    for (std::uint32_t frame = 0; frame < line.frame_count; ++frame) {
        const bool is_last = frame + 1 == line.frame_count;
        const double offset = is_last ? take.duration : frame / line.rate;
        Moment moment{take.start + offset, is_last && !whole ? span : frame,
                      is_last || frame % multiple == 0 ? Moment::Kind::key : Moment::Kind::between};
        if (const auto jump = jump_near(keys, moment.time, 2 * time_resolution(offset))) {
            moment.time = *jump;
            if (!keys.baked) moment.kind = Moment::Kind::jump;
        }
        line.moments.push_back(moment);
    }
    return line;
}

}  // namespace

KeySurvey survey_keys(const scene::Take& take, const Limits& limits) {
    const double stop = take.start + take.duration;
    scene::KeyTimes times{.repeats_left = scene::most_made_keys(limits)};
    std::vector<std::size_t> ends;
    for (const scene::NodeMotion& motion : take.nodes) {
        motion.local->list_keys(take.start, stop, times);
        ends.push_back(times.keys.size());
    }
    KeySurvey survey{.jumps = times.jumps, .has_loose_keys = std::vector<bool>(take.nodes.size())};
    for (const scene::MorphMotion& motion : take.morphs) motion.weight->list_keys(take.start, stop, times);
    std::replace_if(
        times.keys.begin(), times.keys.end(), [](double time) { return !std::isfinite(time); }, take.start);
    std::erase_if(survey.jumps, [](double time) { return !std::isfinite(time); });
    sort_times(survey.jumps);

    survey.source_rate = take.frame_rate > 0 ? take.frame_rate : scene::infer_frame_rate(times.keys, take.start);
    const double frames = take.duration * survey.source_rate;
    survey.frameless = frames > 4096 && frames > 16.0 * static_cast<double>(times.keys.size());
    survey.baked = take.baked && !survey.frameless;
    if (!survey.baked) find_loose_keys(take, times.keys, ends, survey);
    const auto most_jumps = static_cast<std::size_t>(256 + (survey.frameless ? 0 : 5 * frames));
    if (survey.jumps.size() > most_jumps) keep_evenly(survey.jumps, most_jumps);
    return survey;
}

double count_moments(const scene::Take& take, const KeySurvey& keys, std::uint32_t multiple) {
    const double frames = 2 + (keys.frameless ? 0 : take.duration * keys.source_rate * multiple);
    if (keys.baked) return frames;
    return (frames + static_cast<double>(keys.loose_keys.size())) * (1 + between_shares.size()) +
           2.0 * static_cast<double>(keys.jumps.size());
}

Timeline make_timeline(const scene::Take& take, const KeySurvey& keys, std::uint32_t multiple) {
    Timeline line = frames_of(take, keys, multiple);
    if (keys.baked) return line;

    const auto margin = [&](double time) { return 4 * time_resolution(time - take.start); };
    const auto add = [&](double time, Moment::Kind kind) {
        const double offset = time - take.start;
        if (offset < 0 || offset > take.duration || jump_near(keys, time, margin(time) * 0.9)) return;
        line.moments.push_back({time, offset * line.rate, kind});
    };
    std::vector<double> anchors = keys.loose_keys;
    for (const Moment& frame : line.moments) anchors.push_back(frame.time);
    sort_times(anchors);

    for (const double key : keys.loose_keys) add(key, Moment::Kind::key);
    for (const double jump : keys.jumps) {
        add(jump - margin(jump), Moment::Kind::key);
        add(jump + margin(jump), Moment::Kind::key);
    }
    for (std::size_t i = 1; i < anchors.size(); ++i) {
        const double gap = anchors[i] - anchors[i - 1];
        if (!keys.frameless && gap * line.rate < 0.1) continue;
        for (const double share : between_shares) add(anchors[i - 1] + gap * share, Moment::Kind::between);
    }
    return line;
}

}  // namespace bunshin::bake
