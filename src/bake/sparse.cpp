#include "bake/sparse.h"

#include <algorithm>

#include "bake/validate.h"
#include "scene/fit_keys.h"

namespace bunshin::bake {
namespace {

void append(std::vector<float>& out, double value) { out.push_back(static_cast<float>(value)); }

void append(std::vector<float>& out, const Vector& value) {
    for (int axis = 0; axis < 3; ++axis) append(out, value[axis]);
}

void append(std::vector<float>& out, const Quaternion& value) {
    append(out, Vector(value.x, value.y, value.z));
    append(out, value.w);
}

}  // namespace

template <class T>
detail::SparseTrack fit_sparse(Job& job, const TakeSamples& samples, const scene::Signal<T>& signal,
                               detail::Channel channel, std::uint32_t target, double tolerance) {
    const scene::Take& take = *samples.take;
    // A switch falls where its key is, also between the frames of a baked take.
    const bool switches = channel == detail::Channel::morph && job.scene.morphs[target].visibility;
    const scene::Keys<T> keys =
        scene::fit_keys(signal, take.start, take.duration, tolerance,
                        samples.keys.baked && !switches ? samples.keys.source_rate : 0, job.options.limits);
    job.claim(static_cast<double>(keys.times.size() * (sizeof(double) + sizeof(T))), "clip", take.name);
    detail::SparseTrack track{.channel = channel, .target = target};
    for (const double time : keys.times) append(track.times, time);
    for (const T& value : keys.values) append(track.values, value);
    if (!std::all_of(track.values.begin(), track.values.end(), [](float value) { return usable(value); })) {
        throw scene::ImportError(
            detail::concat("clip ", detail::quote(take.name), ": a key is not a finite number of a usable size"));
    }
    return track;
}

template detail::SparseTrack fit_sparse(Job&, const TakeSamples&, const scene::Signal<double>&, detail::Channel,
                                        std::uint32_t, double);
template detail::SparseTrack fit_sparse(Job&, const TakeSamples&, const scene::Signal<Vector>&, detail::Channel,
                                        std::uint32_t, double);
template detail::SparseTrack fit_sparse(Job&, const TakeSamples&, const scene::Signal<Quaternion>&, detail::Channel,
                                        std::uint32_t, double);

}  // namespace bunshin::bake
