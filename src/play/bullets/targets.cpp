#include "play/bullets/targets.h"

#include <algorithm>
#include <cmath>

#include "base/finite.h"
#include "bunshin/world.h"

namespace bunshin::detail {
namespace {

/// A volume beyond this size, or in no finite place, is left out, so that the grids' arithmetic cannot overflow.
constexpr float largest_volume = 1e18f;

/// Room for `touching_gap`, and for rounding at the box's distance from the origin.
Bounds padded(const Bounds& box) {
    const float farthest = std::max({-box.min.x, -box.min.y, -box.min.z, box.max.x, box.max.y, box.max.z});
    return widened(box, 2 * touching_gap + farthest * 1e-6f);
}

bool friendly(const BulletSource& a, const BulletSource& b) {
    return (a.team != no_team && a.team == b.team) || (a.owner != CloneId{} && a.owner == b.owner);
}

BulletHit hit_at(float fraction, const Capsule& bullet, const Capsule& struck) {
    const Contact meeting = contact(bullet, struck);
    return {.point = meeting.point, .normal = meeting.normal, .fraction = fraction};
}

BulletTouch touch_of(const BulletState& state, BulletPlace place, BulletHit hit) {
    const BulletRecord& record = state.flocks[place.kind].records[place.index];
    hit.bullet = state.id_of(record.slot);
    hit.kind = place.kind;
    hit.source = record.source;
    return {hit, place};
}

}  // namespace

BulletPath::BulletPath(Vec3 new_position, Vec3 velocity, float seconds, float bullet_radius)
    : start{new_position.x - velocity.x * seconds, new_position.y - velocity.y * seconds,
            new_position.z - velocity.z * seconds},
      end(new_position),
      radius(bullet_radius),
      box(widened({{std::min(start.x, end.x), std::min(start.y, end.y), std::min(start.z, end.z)},
                   {std::max(start.x, end.x), std::max(start.y, end.y), std::max(start.z, end.z)}},
                  radius)) {}

Capsule BulletPath::at(float fraction) const {
    const Vec3 centre = fraction == 0 ? start : fraction == 1 ? end : lerp(start, end, fraction);
    return {centre, centre, radius};
}

void BulletTargets::clear() {
    bodies_.clear();
    volumes_.clear();
    shots_.clear();
    body_boxes_.clear();
    boxes_.clear();
}

void BulletTargets::add_clones(const World& world, const Hits& hits) {
    for (const HitBody& body : hits.bodies()) {
        starts_.clear();
        ends_.clear();
        if (!world.alive(body.clone) || !hits.place(world, body.clone, VolumeKind::hurt, starts_, 0) ||
            !hits.place(world, body.clone, VolumeKind::hurt, ends_, 1)) {
            continue;
        }
        const auto first = static_cast<std::uint32_t>(volumes_.size());
        Bounds around;
        for (std::size_t i = 0; i < ends_.size(); ++i) {
            const Volume volume{starts_[i].capsule, ends_[i].capsule, ends_[i].volume};
            const Bounds box = padded(merge(bounds_of(volume.start), bounds_of(volume.end)));
            if (!is_finite(volume.start) || !is_finite(volume.end) || !(length(box.max - box.min) < largest_volume))
                continue;
            boxes_.push_back(box);
            around = volumes_.size() == first ? boxes_.back() : merge(around, boxes_.back());
            volumes_.push_back(volume);
        }
        if (volumes_.size() == first) continue;
        bodies_.push_back({{body.team, body.clone}, first, static_cast<std::uint32_t>(volumes_.size())});
        body_boxes_.push_back(around);
    }
}

void BulletTargets::add_shots(const Flock& flock, std::uint32_t kind, float radius, const Steering& steering,
                              float seconds) {
    for (std::uint32_t index = 0; index < flock.size(); ++index) {
        const Vec3 velocity = steered_velocity(steering, flock.position(index), flock.velocity(index));
        const BulletPath path(flock.position(index) + velocity * seconds, velocity, seconds, radius);
        shots_.push_back({path, {kind, index}});
        boxes_.push_back(padded(path.box));
    }
}

void BulletTargets::finish() {
    body_grid_.build(body_boxes_);
    shot_grid_.build(std::span(boxes_).subspan(volumes_.size()));
}

std::optional<BulletHit> BulletTargets::touch_clone(const BulletPath& path, const BulletSource& source,
                                                    std::vector<std::uint32_t>& nearby) const {
    body_grid_.find(path.box, nearby);
    const Body* victim = nullptr;
    const Volume* struck = nullptr;
    float first = 2;
    for (const std::uint32_t index : nearby) {
        const Body& body = bodies_[index];
        for (std::uint32_t i = body.first_volume; i < body.end_volume; ++i) {
            if (!meet(boxes_[i], path.box)) continue;
            const std::optional<float> t = first_touch(path.at(0), path.at(1), volumes_[i].start, volumes_[i].end);
            if (!t || *t >= first) continue;
            if (friendly(source, body.source)) break;
            first = *t;
            victim = &body;
            struck = &volumes_[i];
        }
    }
    if (victim == nullptr) return std::nullopt;
    BulletHit hit = hit_at(first, path.at(first), lerp(struck->start, struck->end, first));
    hit.victim = victim->source.owner;
    hit.volume = struck->index;
    return hit;
}

void BulletTargets::sweep(const BulletState& state, BulletPlace place, const BulletKind& kind, const BulletPath& path,
                          std::vector<std::uint32_t>& nearby, std::vector<BulletTouch>& out) const {
    const BulletRecord& own = state.flocks[place.kind].records[place.index];
    if (const auto hit = touch_clone(path, own.source, nearby)) out.push_back(touch_of(state, place, *hit));
    if (kind.durability == 0) return;

    shot_grid_.find(path.box, nearby);
    for (const std::uint32_t index : nearby) {
        const Shot& shot = shots_[index];
        const BulletRecord& other = state.flocks[shot.place.kind].records[shot.place.index];
        // Two breakable shots find each other, and one touch stands for both.
        const bool mutual = kind.shot && other.durability > 0;
        if ((mutual && other.slot >= own.slot) || friendly(own.source, other.source)) continue;
        const std::optional<float> t = first_touch(shot.path.at(0), shot.path.at(1), path.at(0), path.at(1));
        if (!t) continue;
        out.push_back(touch_of(state, shot.place, hit_at(*t, shot.path.at(*t), path.at(*t))));
        out.back().hit.victim_bullet = state.id_of(own.slot);
        out.back().victim = place;
    }
}

}  // namespace bunshin::detail
