#pragma once

// When a take is sampled: at the frames that are stored, and at the other moments where its error is measured.

#include <cstdint>
#include <vector>

#include "bunshin/load_options.h"
#include "scene/scene.h"

namespace bunshin::bake {

/// How a take's keys lie in time. Times are on its signals.
struct KeySurvey {
    double source_rate = 30;  ///< The take's own, or the one that its keys suggest.
    bool baked = false;
    /// Frames would far outnumber the keys, so there are none, and all that moves is kept as sparse keys.
    bool frameless = false;
    /// Too many keys lie between frames to measure at each, so the motions that have such keys are kept sparse.
    bool scattered = false;
    std::vector<double> loose_keys;    ///< Those between frames, rising; a share of them if they are scattered.
    std::vector<double> jumps;         ///< Rising.
    std::vector<bool> has_loose_keys;  ///< For each of Take::nodes.
};

KeySurvey survey_keys(const scene::Take& take, const Limits& limits);

struct Moment {
    enum class Kind : std::uint8_t {
        key,      ///< A key or a frame of the source.
        between,  ///< Where the wider bound applies.
        jump      ///< A frame that is stored, but is measured just before and just after.
    };
    double time = 0;   ///< On the signals.
    double frame = 0;  ///< In stored frames from the start.
    Kind kind = Kind::key;
};

struct Timeline {
    double rate = 30;  ///< Of the stored frames.
    std::uint32_t frame_count = 2;
    /// One for each stored frame, then the others. The last frame's is at the take's end, which may come before it.
    std::vector<Moment> moments;
};

/// At least as many as `make_timeline` would give.
double count_moments(const scene::Take& take, const KeySurvey& keys, std::uint32_t multiple);

/// With `multiple` stored frames to each of the source's.
Timeline make_timeline(const scene::Take& take, const KeySurvey& keys, std::uint32_t multiple);

}  // namespace bunshin::bake
