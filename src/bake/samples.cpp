#include "bake/samples.h"

#include <algorithm>
#include <map>

#include "bake/validate.h"

namespace bunshin::bake {
namespace {

using detail::concat;
using detail::quote;

bool same(const Trs& a, const Trs& b) {
    return a.translation == b.translation && a.rotation == b.rotation && a.scale == b.scale;
}

void sample_motion(const Job& job, const TakeSamples& samples, MotionSamples& motion) {
    const std::vector<Moment>& moments = samples.timeline.moments;
    std::vector<Trs>& values = motion.values;
    values.clear();
    for (std::size_t moment = 0; moment < moments.size(); ++moment) {
        Trs value = (*motion.signal)->at(moments[moment].time);
        if (!usable(value)) {
            throw scene::ImportError(concat("clip ", quote(samples.take->name), ": the transform of node ",
                                            quote(job.scene.nodes[motion.node].name), " at ",
                                            moments[moment].time - samples.take->start,
                                            " s is not a finite number of a usable size"));
        }
        value.rotation = glm::normalize(value.rotation);
        if (values.size() == 1) {
            if (same(value, values[0])) continue;
            values.reserve(moments.size());
            values.resize(moment, Trs(values[0]));
        }
        values.push_back(value);
    }
}

/// Keyed visibility has no say in the frames that a clip is stored at.
KeySurvey survey_motion(const Job& job, const scene::Take& take) {
    const auto of_visibility = [&](const scene::MorphMotion& motion) {
        return job.scene.morphs[motion.morph].visibility;
    };
    if (std::ranges::none_of(take.morphs, of_visibility)) return survey_keys(take, job.options.limits);
    scene::Take motion = take;
    std::erase_if(motion.morphs, of_visibility);
    return survey_keys(motion, job.options.limits);
}

}  // namespace

TakeSamples sample_take(Job& job, const scene::Take& take) {
    TakeSamples samples{.take = &take, .keys = survey_motion(job, take)};
    std::map<std::uint32_t, std::size_t> last_motions;  // as in scene::evaluate, a node's last motion wins
    for (std::size_t motion = 0; motion < take.nodes.size(); ++motion) last_motions[take.nodes[motion].node] = motion;
    for (const auto& [node, motion] : last_motions) {
        samples.motions.push_back({node, &take.nodes[motion].local, samples.keys.has_loose_keys[motion]});
    }
    resample(job, samples, 1);
    return samples;
}

void resample(Job& job, TakeSamples& samples, std::uint32_t multiple) {
    const double added =
        count_moments(*samples.take, samples.keys, multiple) - static_cast<double>(samples.timeline.moments.size());
    job.claim(added * static_cast<double>(sizeof(Moment) + samples.motions.size() * sizeof(Trs)), "clip",
              samples.take->name);
    samples.multiple = multiple;
    samples.timeline = make_timeline(*samples.take, samples.keys, multiple);
    for (MotionSamples& motion : samples.motions) sample_motion(job, samples, motion);
}

}  // namespace bunshin::bake
