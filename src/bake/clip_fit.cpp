#include "bake/clip_fit.h"

#include <algorithm>
#include <array>
#include <set>

#include "bake/sparse.h"

namespace bunshin::bake {
namespace {

using detail::Channel;

constexpr std::uint32_t largest_multiple = 4;
/// The blame, at the source's own rate, that the largest multiple can be expected to cure.
constexpr double most_curable = 40;
/// How many more frames of the whole clip are worth storing to avoid a sparse track, or one more where it has some.
constexpr std::size_t frames_worth_a_sparse_track = 256, frames_worth_another = 16;
constexpr double last_share = 0.002;
/// A clip that ends sooner than this after a frame, in frames, is not extrapolated to the next: that would overflow.
constexpr double shortest_last_frame = 1e-6;
/// More radians than 16-bit rotations lose, even as a blame overstates them.
constexpr double widest_rounding = 2e-4;

std::size_t track_of(std::uint32_t bone, Channel channel) {
    return std::size_t{bone} * bone_channels + static_cast<std::size_t>(channel);
}

/// The value at the next frame, such that interpolation gives `end` after `share` of the way there.
Vector beyond(const Vector& from, const Vector& end, double share) { return from + (end - from) / share; }

Quaternion beyond(const Quaternion& from, const Quaternion& end, double share) {
    const Quaternion to = glm::dot(from, end) < 0 ? -end : end;
    const double cosine = glm::dot(from, to);
    const double square = share * share - (1 - share) * (1 - share) * (1 - cosine * cosine);
    if (square <= 0) return end;
    const double length = (1 - share) * cosine + std::sqrt(square);  // of the lerp, before it is normalised
    return glm::normalize((to * length - from * (1 - share)) / share);
}

template <class T>
double spread(const std::vector<Trs>& locals, T Trs::*part, const T& centre, double enough) {
    double most = 0;
    for (std::size_t i = 0; i < locals.size() && most <= enough; ++i)
        most = std::max(most, distance(locals[i].*part, centre));
    return most;
}

/// One for each stored frame, or just one if the part does not move.
template <class T>
auto frame_values(const std::vector<Trs>& locals, T Trs::*part, bool moves, const Timeline& timeline) {
    const std::uint32_t count = moves ? timeline.frame_count : 1;
    std::vector<decltype(scene::narrow(T{}))> values(count);
    for (std::uint32_t frame = 0; frame < count; ++frame) values[frame] = scene::narrow(locals[frame].*part);
    const double share = moves ? timeline.moments[count - 1].frame - (count - 2) : 1;
    if (share < 1 && share > shortest_last_frame) {
        values.back() = scene::narrow(beyond(locals[count - 2].*part, locals[count - 1].*part, share));
    }
    return values;
}

/// The kernels normalise, so a key may be a little short, and one of the lengths rounds better than the others.
std::array<std::int16_t, 4> nearest_key(const Quaternion& rotation) {
    Quaternion best(0, 0, 0, 0);
    double least = HUGE_VAL;
    for (int length = 32767; length > 32767 - 14; --length) {
        Quaternion key = rotation * static_cast<double>(length);
        for (int i = 0; i < 4; ++i) key[i] = std::round(key[i]);
        const double gap = distance(glm::normalize(key), rotation);
        if (gap < least) best = key;
        least = std::min(least, gap);
    }
    const auto narrow = [](double value) { return static_cast<std::int16_t>(value); };
    return {narrow(best.x), narrow(best.y), narrow(best.z), narrow(best.w)};
}

detail::RotationTrack quantise_finely(std::uint32_t bone, std::span<const Quat> values, std::uint32_t frame_count) {
    detail::RotationTrack track{.bone = bone};
    Quaternion previous = scene::widen(values[0]);
    for (const Quat value : values) {
        const Quaternion rotation = glm::normalize(scene::widen(value));
        previous = glm::dot(previous, rotation) < 0 ? -rotation : rotation;
        track.frames.push_back(nearest_key(previous));
    }
    track.frames.resize(frame_count, std::array(track.frames[0]));
    return track;
}

void add_uniform(std::uint32_t bone, Channel /*rotation*/, std::span<const Quat> values, detail::ClipTracks& out) {
    out.rotations.push_back(detail::quantise(bone, values));
}

void add_uniform(std::uint32_t bone, Channel channel, std::span<const Vec3> values, detail::ClipTracks& out) {
    (channel == Channel::scale ? out.scales : out.translations).push_back(detail::quantise(bone, values));
}

/// A signal that never changes.
template <class T>
struct Constant final : scene::Signal<T> {
    explicit Constant(const T& held) : value(held) {}
    T at(double /*seconds*/) const override { return value; }
    void list_keys(double /*start*/, double /*stop*/, scene::KeyTimes& /*out*/) const override {}
    T value;
};

}  // namespace

ClipFit::ClipFit(const Subject& subject, TakeSamples& samples) : subject_(subject), samples_(samples) {
    for (const MotionSamples& motion : samples.motions) {
        const std::uint32_t bone = subject.rig.placements[motion.node].bone;
        if (bone != no_index && subject.rig.bones[bone].node == motion.node) motions_[bone] = &motion;
    }
}

const MotionSamples* ClipFit::motion_of(std::uint32_t bone) const {
    const auto found = motions_.find(bone);
    return found == motions_.end() ? nullptr : found->second;
}

ClipFit::Plan ClipFit::plan_of(std::size_t track) const {
    const auto found = plans_.find(track);
    return found == plans_.end() ? Plan{} : found->second;
}

template <class T>
const detail::SparseTrack& ClipFit::sparse_track(std::uint32_t bone, Channel channel, T Trs::*part) {
    const std::size_t track = track_of(bone, channel);
    if (const auto found = fitted_.find(track); found != fitted_.end()) return found->second;
    const RigBone& rig_bone = subject_.rig.bones[bone];
    const double tolerance = plans_[track].share * subject_.options.error_at_keys / subject_.levers[track];
    const auto to_bone = [&](Trs local) {
        local.rotation = glm::normalize(local.rotation);
        return rig_bone.local(local).*part;
    };
    const scene::SignalPtr<T> signal = motion_of(bone) != nullptr
                                           ? scene::map_signal(*motion_of(bone)->signal, to_bone)
                                           : std::make_shared<Constant<T>>(rig_bone.rest().*part);
    return fitted_[track] = fit_sparse(subject_.job, samples_, *signal, channel, bone, tolerance);
}

template <class T>
void ClipFit::add_track(std::uint32_t bone, Channel channel, T Trs::*part, const std::vector<Trs>& locals,
                        detail::ClipTracks& out) {
    const std::size_t track = track_of(bone, channel);
    Plan plan = plan_of(track);
    const double noise = (plan.form == Plan::Form::quiet ? subject_.noise : 1e-12) / subject_.levers[track];
    const double from_rest = spread(locals, part, subject_.rig.bones[bone].rest().*part, noise);
    const double from_held = from_rest <= noise ? from_rest : spread(locals, part, locals[0].*part, noise);
    const bool moves = from_held > noise;
    plan.moves = moves;
    plan.dropped_noise = plan.form == Plan::Form::quiet && !moves && from_held > noise / 4;

    const KeySurvey& keys = samples_.keys;
    const bool off_the_grid = moves && (keys.frameless || (keys.scattered && motion_of(bone)->has_loose_keys));
    if (off_the_grid) plan.form = Plan::Form::sparse;
    if (plan != plan_of(track)) plans_[track] = plan;
    if (plan.form == Plan::Form::sparse) {
        out.sparse.push_back(sparse_track(bone, channel, part));
    } else if (plan.form == Plan::Form::fine) {
        out.rotations.push_back(
            quantise_finely(bone, frame_values(locals, &Trs::rotation, moves, samples_.timeline), out.frame_count));
    } else if (from_rest > noise) {
        add_uniform(bone, channel, frame_values(locals, part, moves, samples_.timeline), out);
    }
}

detail::ClipTracks ClipFit::tracks() {
    detail::ClipTracks out{.duration = static_cast<float>(samples_.take->duration),
                           .rate = static_cast<float>(samples_.timeline.rate),
                           .frame_count = samples_.timeline.frame_count,
                           .sparse = samples_.morph_tracks};
    std::vector<Trs> locals;
    std::set<std::uint32_t> bones;  // the others keep their rest pose
    for (const auto& [bone, motion] : motions_) bones.insert(bones.end(), bone);
    for (const auto& [track, plan] : plans_) bones.insert(static_cast<std::uint32_t>(track / bone_channels));
    for (const std::uint32_t bone : bones) {
        const RigBone& rig_bone = subject_.rig.bones[bone];
        locals.clear();
        const MotionSamples* motion = motion_of(bone);
        for (const Trs& value : motion != nullptr ? std::span(motion->values) : std::span(&rig_bone.stored, 1)) {
            locals.push_back(rig_bone.local(value));
        }
        add_track(bone, Channel::rotation, &Trs::rotation, locals, out);
        add_track(bone, Channel::translation, &Trs::translation, locals, out);
        if (!rig_bone.unscaled) add_track(bone, Channel::scale, &Trs::scale, locals, out);
    }
    return out;
}

bool ClipFit::only_rounding(std::size_t track, double blame) const {
    return track % bone_channels == static_cast<std::size_t>(Channel::rotation) &&
           plan_of(track).form < Plan::Form::fine &&
           blame * subject_.options.error_at_keys < subject_.levers[track] * widest_rounding;
}

/// Finer rounding costs a game nothing, so every moving rotation on a chain that misses gets it before any goes sparse.
bool ClipFit::round_finely(const Finding& finding) {
    bool changed = false;
    for (std::size_t track = 0; track < finding.blame.size(); ++track) {
        if (finding.blame[track] == 0 || !plan_of(track).moves || !only_rounding(track, finding.blame[track])) continue;
        plans_[track].form = Plan::Form::fine;
        changed = true;
    }
    return changed;
}

bool ClipFit::promote(std::size_t track, double blame) {
    Plan& plan = plans_[track];
    if (plan.dropped_noise) {
        plan.form = Plan::Form::exact;
    } else if (only_rounding(track, blame)) {
        plan.form = Plan::Form::fine;
    } else if (plan.form != Plan::Form::sparse) {
        plan.form = Plan::Form::sparse;
    } else if (plan.share > last_share) {
        plan.share /= 4;
        fitted_.erase(track);
    } else {
        return false;
    }
    return true;
}

bool ClipFit::promote_blamed(const Finding& finding) {
    bool changed = false;
    for (std::size_t track = 0; track < finding.blame.size(); ++track) {
        if (finding.blame[track] >= threshold_) changed |= promote(track, finding.blame[track]);
    }
    threshold_ = std::max(threshold_ * 0.6, 0.002);
    return changed;
}

/// More frames cure curves and fast turns, and keep the clip on the fast path; they do little for a key off the grid.
bool ClipFit::refine_between(Job& job, const Finding& finding) {
    const std::uint32_t multiple = samples_.multiple;
    if (multiple == largest_multiple || samples_.keys.frameless) return promote_blamed(finding);
    bool changed = false;
    std::size_t blamed = 0;
    for (std::size_t track = 0; track < finding.blame.size(); ++track) {
        if (finding.blame[track] < 1) continue;
        ++blamed;
        const MotionSamples* motion = motion_of(static_cast<std::uint32_t>(track / bone_channels));
        const bool curable = motion != nullptr && !motion->has_loose_keys && plans_[track].form != Plan::Form::sparse &&
                             finding.blame[track] * multiple * multiple <= most_curable;
        if (!curable) changed |= promote(track, HUGE_VAL);
    }
    if (changed) return true;
    const std::size_t worth = fitted_.empty() ? frames_worth_a_sparse_track : frames_worth_another;
    if (blamed * worth < samples_.timeline.frame_count) return promote_blamed(finding);
    const double needed = std::ceil(multiple * std::cbrt(finding.error / subject_.options.error_between_keys));
    resample(job, samples_, static_cast<std::uint32_t>(std::clamp<double>(needed, multiple + 1, largest_multiple)));
    return true;
}

bool ClipFit::refine(Job& job, const Verdict& verdict) {
    const std::vector<double>& blame = verdict.at_keys.blame;
    const bool near_miss = verdict.at_keys.error < 3 * subject_.options.error_at_keys;
    if (!blame.empty() && ((near_miss && round_finely(verdict.at_keys)) || promote_blamed(verdict.at_keys)))
        return true;
    return !verdict.between_keys.blame.empty() && refine_between(job, verdict.between_keys);
}

}  // namespace bunshin::bake
