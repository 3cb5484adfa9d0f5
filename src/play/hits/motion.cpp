#include "play/hits/motion.h"

#include <algorithm>
#include <cmath>

#include "base/inline_math.h"
#include "play/hits/hits_data.h"
#include "world/clock.h"
#include "world/placement.h"

namespace bunshin::detail {
namespace {

/// A point whose samples lie within some distance of one of them is taken to stay within this multiple of it.
constexpr float wander_factor = 1.5f;
/// A longer straight piece is halved in any case: an S-bend has its middle on the chord.
constexpr float longest_piece = 0.2f;

float distance_squared(Vec3 a, Vec3 b) {
    const float x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return x * x + y * y + z * z;
}

float farthest_end(const Capsule& a, const Capsule& b) {
    return std::sqrt(std::max(distance_squared(a.from, b.from), distance_squared(a.to, b.to)));
}

/// Calls `visit` with each clip that a track shows.
template <class Visit>
void for_each_clip(const CloneView& clone, const TrackState& track, const Visit& visit) {
    const Motion& motion = clone.rules->motions[track.motion];
    if (!motion.space) return visit(motion.clip);
    for (const auto& member : motion.space->members) visit(member.clip);
}

/// Clips of one layer are averaged. Layers can take one bone from here and one from there, so theirs add up.
float travel_of(const CloneView& clone, const Territory& territory) {
    float base = 0, layers = 0;
    for (const TrackState* track : clone.tracks()) {
        for_each_clip(clone, *track, [&](std::uint32_t clip) {
            base = std::max(base, track->layer == 0 ? territory.travel[clip] : 0);
            layers += track->layer == 0 ? 0 : territory.travel[clip];
        });
    }
    for (const Layer& layer : clone.rules->layers)
        layers += layer.additive ? territory.travel[layer.reference.clip] : 0;
    const bool edited = clone.header().constraints != 0 || clone.rules->root || !clone.goals().empty();
    if (const InertiaState* record = clone.group->inertias.find(clone.row)) {
        const InertiaLayout& layout = clone.rules->inertia;
        layers +=
            Inertia{&layout, clone.group->inertias.floats_of(*record, layout.size()), record->elapsed - record->advance}
                .most_slide();
    }
    return std::max(base, territory.travel.back()) + layers + (edited ? territory.constrained : 0);
}

/// The most frames that any of the clone's clips passed in the last step.
float frames_passed(const CloneView& clone) {
    float most = 0;
    for (const TrackState* track : clone.tracks()) {
        const bool counts_seconds = !clone.rules->motions[track->motion].space;
        for_each_clip(clone, *track, [&](std::uint32_t index) {
            const PackedClip& clip = clone.model().binding.set->clips[index];
            const float frames_a_unit =
                counts_seconds ? std::max(clip.rate, 30.0f) : static_cast<float>(clip.frame_count);
            most = std::max(most, std::abs(track->advance) * frames_a_unit);
        });
    }
    return most;
}

/// Whether its world matrix was the same all through the last step.
bool stayed(const CloneView& clone) {
    return clone.details().moved_tick != static_cast<std::uint32_t>(clone.state->counters.tick) &&
           (clone.details().attachments == 0 || parent_link(clone) == nullptr);
}

/// Whether its bones can be where none of its clips has them.
bool strays(const CloneView& clone) {
    return clone.group->inertias.find(clone.row) != nullptr || clone.group->ragdolls.find(clone.row) != nullptr;
}

/// Around where the volumes are at a few moments, with room for the way between those.
BUNSHIN_NOINLINE Sphere measured_territory(const CloneView& clone, const HitRigData& rig, VolumeKind kind) {
    std::optional<Bounds> box;
    Moment moment;
    for (const float fraction : {0.0f, 0.5f, 1.0f}) {
        moment.begin(clone, rig, fraction);
        for (const RigVolume& volume : rig.volumes) {
            if (volume.kind != kind) continue;
            const Capsule capsule = moment.place(volume);
            const Bounds own =
                merge(bounds_of(Sphere{capsule.from, capsule.radius}), bounds_of(Sphere{capsule.to, capsule.radius}));
            box = box ? merge(*box, own) : own;
        }
    }
    if (!box) return {};
    // A limb that no ragdoll holds can swing out between the moments, as far as the clips let it.
    const float reach = rig.territories[static_cast<std::size_t>(kind)].sphere.radius * moment.scale();
    return {(box->min + box->max) * 0.5f, length(box->max - box->min) * 0.5f * wander_factor + reach};
}

Capsule capsule_at(const Waypoint* piece, float fraction) {
    if (fraction == piece[1].fraction) return piece[1].capsule;
    return lerp(piece[0].capsule, piece[1].capsule,
                (fraction - piece[0].fraction) / (piece[1].fraction - piece[0].fraction));
}

}  // namespace

std::optional<Span> active_span(const CloneView& clone, const HitRigData& rig, const RigVolume& volume) {
    if (volume.ranges.empty()) return Span{};
    const TrackState* track = clone.leading_track(rig.layer);
    if (track == nullptr || clone.rules->motions[track->motion].space) return std::nullopt;
    const double length = clone.rules->lengths[track->motion];
    const double period = track->playback == Playback::once ? 0 : period_of(track->playback, length);
    const double from = track->position - track->advance;
    const double low = std::min(from, track->position), high = std::max(from, track->position);

    std::optional<Span> span;
    bool laps = false;
    const auto include = [&](double start, double end) {
        start -= time_slack;
        end += time_slack;
        if (period > 0) {  // the first lap and the last that the clock can have met
            const double first_lap = std::ceil((low - end) / period), last_lap = std::floor((high - start) / period);
            if (first_lap > last_lap) return;
            const double again = track->advance > 0 ? start + last_lap * period - low : high - end - first_lap * period;
            laps = laps || (first_lap < last_lap && again > time_slack);
            start += first_lap * period;
            end += last_lap * period;
        }
        if (start > high || end < low) return;
        Span own;
        if (high > low) {
            const auto fraction = [&](double at) {
                return static_cast<float>(std::clamp((at - from) / (track->position - from), 0.0, 1.0));
            };
            own = {std::min(fraction(start), fraction(end)), std::max(fraction(start), fraction(end))};
        }
        span = span ? Span{std::min(span->start, own.start), std::max(span->end, own.end)} : own;
    };
    for (const ClipRange& range : volume.ranges) {
        if (range.clip != clone.rules->motions[track->motion].clip || range.start > length + time_slack) continue;
        const double end = std::min(range.stop, length);
        include(range.start, end);
        if (track->playback == Playback::ping_pong) include(period - end, period - range.start);
    }
    if (span) span->laps = laps;
    return span;
}

Sphere territory_of(const CloneView& clone, const HitRigData& rig, VolumeKind kind) {
    if (strays(clone) && (!clone.model().binding.rigid || clone.group->ragdolls.find(clone.row) != nullptr))
        return measured_territory(clone, rig, kind);
    const Territory& territory = rig.territories[static_cast<std::size_t>(kind)];
    const Mat3x4 now = world_matrix(clone);
    const Vec3 end = transform_point(now, territory.sphere.centre);
    const float radius = (territory.sphere.radius + travel_of(clone, territory)) * largest_scale(now);
    if (stayed(clone)) return {end, radius};
    const Vec3 start = transform_point(world_matrix(clone, 0), territory.sphere.centre);
    const Vec3 middle = transform_point(world_matrix(clone, 0.5f), territory.sphere.centre);
    const float stray = std::sqrt(std::max(distance_squared(start, middle), distance_squared(end, middle)));
    return {middle, radius + stray * wander_factor};
}

void Moment::begin(const CloneView& clone, const HitRigData& rig, float fraction, const Moment* same_place) {
    rig_ = &rig;
    recipe_ = describe(clone, fraction, buffer_);
    world_ = same_place != nullptr ? same_place->world_ : world_matrix(clone, fraction);
    scale_ = same_place != nullptr ? same_place->scale_ : largest_scale(world_);
    chains_.emplace(clone.model().binding, recipe_, world_);
}

const Mat3x4& Moment::matrix(std::uint32_t node) {
    return chains_->bone(node == no_index ? no_index : rig_->nodes[node].bone);
}

Vec3 Moment::origin(std::uint32_t node) {
    const RigNode& own = rig_->nodes[node];
    if (own.slides || !recipe_.edits.empty() || recipe_.inertia != nullptr)
        return inlined::transform_point(matrix(node), {});
    return inlined::transform_point(matrix(own.parent), own.rest_position);
}

Vec3 Moment::locate(const RigPoint& point) {
    if (point.node != no_index && point.offset == Vec3{}) return origin(point.node);
    return inlined::transform_point(matrix(point.node), point.offset);
}

Capsule Moment::place(const RigVolume& volume) {
    const Vec3 from = locate(volume.from);
    return {from, volume.to == volume.from ? from : locate(volume.to), volume.radius * scale_};
}

void Mover::begin(const CloneView& clone, const HitRigData& rig, const DetectOptions& options) {
    clone_ = clone;
    rig_ = &rig;
    options_ = options;
    moments_used_ = 0;
    begun_.reset();
    wander_known_.reset();
    // Keys are joined by straight lines, so with a waypoint for each frame no motion can hide between two.
    const float frames = frames_passed(clone);
    for (widest_ = finest / 2; widest_ > 1 && frames * static_cast<float>(widest_) > finest + 1;) widest_ /= 2;
}

Moment& Mover::at(std::uint32_t part) {
    if (!begun_[part]) {
        if (moments_used_ == moments_.size()) moments_.push_back(std::make_unique<Moment>());
        const Moment* same_place = moments_used_ > 0 && stayed(clone_) ? moments_[0].get() : nullptr;
        moment_at_[part] = moments_[moments_used_++].get();
        moment_at_[part]->begin(clone_, *rig_, static_cast<float>(part) / finest, same_place);
        begun_[part] = true;
    }
    return *moment_at_[part];
}

void Mover::trace(const RigVolume& volume, std::vector<Waypoint>& path) {
    const Capsule end = at(finest).place(volume);
    if (options_.test == HitTest::overlap) {
        path.insert(path.end(), {{0, end}, {1, end}});
        return;
    }
    path.push_back({0, at(0).place(volume)});
    subdivide(volume, 0, finest, end, path);
}

void Mover::subdivide(const RigVolume& volume, std::uint32_t first, std::uint32_t last, const Capsule& end,
                      std::vector<Waypoint>& path) {
    const std::uint32_t half = (last - first) / 2;
    const Capsule start = path.back().capsule;
    const Capsule middle = at(first + half).place(volume);
    const bool straight = half <= widest_ && farthest_end(start, end) <= longest_piece &&
                          farthest_end(middle, lerp(start, end, 0.5f)) <= options_.tolerance;
    if (straight || half == 1) {
        path.push_back({static_cast<float>(first + half) / finest, middle});
        path.push_back({static_cast<float>(last) / finest, end});
        return;
    }
    subdivide(volume, first, first + half, middle, path);
    subdivide(volume, first + half, last, end, path);
}

const Sphere& Mover::wander(std::uint32_t node) {
    if (wander_known_[node]) return wanders_[node];
    wander_known_[node] = true;
    if (options_.test == HitTest::overlap) return wanders_[node] = {at(finest).origin(node), 0};
    const Vec3 middle = at(finest / 2).origin(node);
    float stray = 0;
    for (std::uint32_t part = 0; part <= finest; part += widest_) {
        stray = std::max(stray, distance_squared(at(part).origin(node), middle));
    }
    return wanders_[node] = {middle, std::sqrt(stray) * wander_factor};
}

bool Mover::may_enter(const RigVolume& volume, const Sphere& sphere) {
    if (strays(clone_)) return true;
    const float scale = at(finest).scale();
    return std::all_of(volume.leashes.begin(), volume.leashes.end(), [&](const Leash& leash) {
        const Sphere& origin = wander(leash.node);
        const float reach = origin.radius + leash.radius * scale + sphere.radius;
        return distance_squared(origin.centre, sphere.centre) <= reach * reach;
    });
}

std::optional<Meeting> first_meeting(std::span<const Waypoint> first, std::span<const Waypoint> second, Span span) {
    const Waypoint* a = first.data();
    const Waypoint* b = second.data();
    for (float start = span.start;;) {
        while (a[1].fraction <= start && a[1].fraction < 1) ++a;
        while (b[1].fraction <= start && b[1].fraction < 1) ++b;
        const float end = std::min({a[1].fraction, b[1].fraction, span.end});
        const Capsule a0 = capsule_at(a, start), a1 = capsule_at(a, end);
        const Capsule b0 = capsule_at(b, start), b1 = capsule_at(b, end);
        if (const std::optional<float> t = first_touch(a0, a1, b0, b1)) {
            return Meeting{start + (end - start) * *t, contact(lerp(a0, a1, *t), lerp(b0, b1, *t))};
        }
        if (end >= span.end) return std::nullopt;
        start = end;
    }
}

}  // namespace bunshin::detail
