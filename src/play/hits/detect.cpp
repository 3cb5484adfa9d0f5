// Hits::detect. Attack volumes are traced first, since they are few. A grid of pose-free bounds then names those whom
// they may touch, and each such victim is evaluated from the hips down only while a volume of it may still be in reach.

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/finite.h"
#include "base/float_mode.h"
#include "play/hits/hits_data.h"

namespace bunshin {
namespace {

using namespace detail;

Bounds box_around(std::span<const Waypoint> path) {
    Bounds box = bounds_of(path[0].capsule);
    for (const Waypoint& waypoint : path.subspan(1)) box = merge(box, bounds_of(waypoint.capsule));
    const Vec3 gap{touching_gap, touching_gap, touching_gap};
    return {box.min - gap, box.max + gap};
}

class Detector {
public:
    Detector(HitsData& data, const World& world, const DetectOptions& options)
        : data_(data), state_(data.state), scratch_(data.scratch), world_(world), options_(options) {}

    void run() {
        scratch_.hits.clear();
        scratch_.pushes.clear();
        scratch_.touched.clear();
        scratch_.states = state_.states;
        scratch_.struck = state_.struck;
        const bool any_destroyed = disable_destroyed();
        trace_blows();
        if (!scratch_.attacks.empty()) {
            find_candidates();
            test_candidates();
            keep_first_touches();
        }
        find_pushes();

        make_room_for(state_.struck, scratch_.struck.size());
        make_room_for(data_.hits, scratch_.hits.size());
        make_room_for(data_.pushes, scratch_.pushes.size());
        state_.states = scratch_.states;
        state_.struck = scratch_.struck;
        data_.hits = scratch_.hits;
        data_.pushes = scratch_.pushes;
        if (any_destroyed) drop_destroyed();
    }

private:
    CloneView clone_of(std::uint32_t body) const {
        return CloneView::at(world_.data().state, state_.bodies[body].clone.slot);
    }
    const HitRigData& rig_of(std::uint32_t body) const { return state_.bodies[body].rig->data(); }
    std::uint64_t enabled(std::uint32_t body, VolumeKind kind) const {
        return scratch_.states[body].enabled & rig_of(body).volumes_of(kind);
    }
    std::uint32_t body_count() const { return static_cast<std::uint32_t>(state_.bodies.size()); }

    bool disable_destroyed() {
        bool any = false;
        for (std::uint32_t body = 0; body < body_count(); ++body) {
            if (find_clone(world_, state_.bodies[body])) continue;
            scratch_.states[body] = {};
            any = true;
        }
        return any;
    }

    void drop_destroyed() {
        std::uint32_t kept = 0;
        for (std::uint32_t body = 0; body < body_count(); ++body) {
            if (!find_clone(world_, state_.bodies[body])) continue;
            if (kept != body) {
                state_.bodies[kept] = std::move(state_.bodies[body]);
                state_.states[kept] = state_.states[body];
            }
            ++kept;
        }
        state_.bodies.resize(kept);
        state_.states.resize(kept);
    }

    /// Also forgets the victims of swings that have ended.
    void trace_blows() {
        scratch_.attacks.clear();
        scratch_.attack_paths.clear();
        auto next = scratch_.struck.begin(), kept = next;
        for (std::uint32_t body = 0; body < body_count(); ++body) {
            const std::uint64_t continued = trace_blows_of(body);
            const std::uint32_t slot = state_.bodies[body].clone.slot;
            for (; next != scratch_.struck.end() && next->attacker_slot <= slot; ++next) {
                if (next->attacker_slot == slot && (continued >> next->group & 1) != 0) *kept++ = *next;
            }
        }
        scratch_.struck.erase(kept, scratch_.struck.end());
    }

    /// Gives the groups whose swing goes on from the last step.
    std::uint64_t trace_blows_of(std::uint32_t body) {
        std::uint64_t at_start = 0, at_end = 0;
        bool begun = false;
        if (const std::uint64_t mask = enabled(body, VolumeKind::attack); mask != 0) {
            const CloneView clone = clone_of(body);
            for_each_active(clone, rig_of(body), mask, [&](std::uint32_t index, const RigVolume& volume, Span span) {
                at_start |= span.start == 0 && !span.laps ? std::uint64_t{1} << volume.group : 0;
                at_end |= span.end == 1 ? std::uint64_t{1} << volume.group : 0;
                if (options_.test == HitTest::overlap) span.start = 1;
                if (span.start > span.end) return;
                if (!std::exchange(begun, true)) scratch_.mover.begin(clone, rig_of(body), options_);
                add_attack({body, index, volume.group, span}, volume);
            });
        }
        return std::exchange(scratch_.states[body].swinging, at_end) & at_start;
    }

    void add_attack(Attack attack, const RigVolume& volume) {
        std::vector<Waypoint>& paths = scratch_.attack_paths;
        attack.first_waypoint = static_cast<std::uint32_t>(paths.size());
        scratch_.mover.trace(volume, paths);
        attack.waypoints = static_cast<std::uint32_t>(paths.size()) - attack.first_waypoint;
        attack.box = box_around(path_of(attack));
        attack.around.centre = (attack.box.min + attack.box.max) * 0.5f;
        for (const Waypoint& waypoint : path_of(attack)) {
            for (const Vec3 end : {waypoint.capsule.from, waypoint.capsule.to}) {
                attack.around.radius =
                    std::max(attack.around.radius, length(end - attack.around.centre) + waypoint.capsule.radius);
            }
        }
        if (is_finite(attack.around)) scratch_.attacks.push_back(attack);
    }

    std::span<const Waypoint> path_of(const Attack& attack) const {
        return std::span(scratch_.attack_paths).subspan(attack.first_waypoint, attack.waypoints);
    }

    void find_candidates() {
        scratch_.boxes.clear();
        scratch_.territories.clear();
        scratch_.box_bodies.clear();
        for (std::uint32_t body = 0; body < body_count(); ++body) {
            if (enabled(body, VolumeKind::hurt) == 0) continue;
            scratch_.territories.push_back(territory_of(clone_of(body), rig_of(body), VolumeKind::hurt));
            scratch_.boxes.push_back(bounds_of(scratch_.territories.back()));
            scratch_.box_bodies.push_back(body);
        }
        scratch_.grid.build(scratch_.boxes);
        scratch_.candidates.clear();
        for (std::uint32_t index = 0; index < scratch_.attacks.size(); ++index) {
            const Attack& attack = scratch_.attacks[index];
            const HitBody& attacker = state_.bodies[attack.body];
            scratch_.grid.find(attack.box, scratch_.found);
            for (const std::uint32_t box : scratch_.found) {
                const Sphere& territory = scratch_.territories[box];
                const HitBody& victim = state_.bodies[scratch_.box_bodies[box]];
                const Struck struck{attacker.clone.slot, attack.group, victim.clone.slot, victim.clone.generation};
                if (&victim == &attacker || same_team(attacker.team, victim.team) ||
                    length(territory.centre - attack.around.centre) > territory.radius + attack.around.radius ||
                    std::binary_search(scratch_.struck.begin(), scratch_.struck.end(), struck)) {
                    continue;
                }
                scratch_.candidates.push_back({scratch_.box_bodies[box], index});
            }
        }
        std::sort(scratch_.candidates.begin(), scratch_.candidates.end());
    }

    void test_candidates() {
        for (std::span<const Candidate> rest = scratch_.candidates; !rest.empty();) {
            const std::uint32_t victim = rest[0].victim;
            std::size_t count = 1;
            while (count < rest.size() && rest[count].victim == victim) ++count;
            const CloneView clone = clone_of(victim);
            scratch_.mover.begin(clone, rig_of(victim), options_);
            for_each_active(clone, rig_of(victim), enabled(victim, VolumeKind::hurt),
                            [&](std::uint32_t index, const RigVolume& volume, Span span) {
                                test_volume(rest.first(count), index, volume, span);
                            });
            rest = rest.subspan(count);
        }
    }

    void test_volume(std::span<const Candidate> candidates, std::uint32_t index, const RigVolume& volume, Span span) {
        scratch_.hurt_path.clear();
        Bounds box;
        for (const Candidate& candidate : candidates) {
            const Attack& attack = scratch_.attacks[candidate.attack];
            const Span both{std::max(span.start, attack.span.start), std::min(span.end, attack.span.end)};
            if (both.start > both.end || !scratch_.mover.may_enter(volume, attack.around)) continue;
            if (scratch_.hurt_path.empty()) {
                scratch_.mover.trace(volume, scratch_.hurt_path);
                box = box_around(scratch_.hurt_path);
            }
            if (!overlaps(box, attack.box)) continue;
            const std::optional<Meeting> meeting = first_meeting(path_of(attack), scratch_.hurt_path, both);
            if (!meeting || !is_finite(*meeting)) continue;
            const CloneId attacker = state_.bodies[attack.body].clone, victim = state_.bodies[candidate.victim].clone;
            const Contact& touch = meeting->contact;
            scratch_.touched.push_back(
                {{attacker.slot, attack.group, victim.slot, victim.generation},
                 touch.gap,
                 {attacker, victim, attack.volume, index, touch.point, touch.normal, meeting->fraction}});
        }
    }

    void keep_first_touches() {
        std::vector<Hit>& hits = scratch_.hits;
        std::vector<Touched>& touched = scratch_.touched;
        std::sort(touched.begin(), touched.end(), [](const Touched& a, const Touched& b) {
            return std::tie(a.struck, a.hit.fraction, a.gap, a.hit.attack_volume, a.hit.hurt_volume) <
                   std::tie(b.struck, b.hit.fraction, b.gap, b.hit.attack_volume, b.hit.hurt_volume);
        });
        for (std::size_t index = 0; index < touched.size(); ++index) {
            if (index > 0 && touched[index].struck == touched[index - 1].struck) continue;
            hits.push_back(touched[index].hit);
            scratch_.struck.push_back(touched[index].struck);
        }
        if (!touched.empty()) std::sort(scratch_.struck.begin(), scratch_.struck.end());
        std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
            return std::tie(a.fraction, a.attacker.slot, a.victim.slot, a.attack_volume) <
                   std::tie(b.fraction, b.attacker.slot, b.victim.slot, b.attack_volume);
        });
    }

    void find_pushes() {
        std::vector<PlacedPush>& pushers = scratch_.pushers;
        pushers.clear();
        scratch_.boxes.clear();
        Moment now;
        for (std::uint32_t body = 0; body < body_count(); ++body) {
            const std::uint64_t mask = enabled(body, VolumeKind::push);
            if (mask == 0) continue;
            now.begin(clone_of(body), rig_of(body), 1);
            for_each_active(clone_of(body), rig_of(body), mask, [&](std::uint32_t, const RigVolume& volume, Span span) {
                if (span.end < 1) return;
                pushers.push_back({body, now.place(volume)});
                scratch_.boxes.push_back(bounds_of(pushers.back().capsule));
            });
        }
        scratch_.grid.build(scratch_.boxes);
        for (std::uint32_t index = 0; index < pushers.size(); ++index) {
            scratch_.grid.find(scratch_.boxes[index], scratch_.found);
            for (const std::uint32_t other : scratch_.found) {
                if (pushers[other].body <= pushers[index].body) continue;
                const Contact touch = contact(pushers[index].capsule, pushers[other].capsule);
                if (touch.gap < 0) {
                    add_push({state_.bodies[pushers[index].body].clone, state_.bodies[pushers[other].body].clone,
                              touch.normal, -touch.gap});
                }
            }
        }
    }

    /// Those of one first clone arrive together.
    void add_push(const Push& push) {
        auto place = scratch_.pushes.end();
        while (place != scratch_.pushes.begin() && place[-1].first == push.first &&
               place[-1].second.slot >= push.second.slot) {
            --place;
        }
        if (place == scratch_.pushes.end() || place->second != push.second) {
            scratch_.pushes.insert(place, push);
        } else if (push.depth > place->depth) {
            *place = push;
        }
    }

    HitsData& data_;
    HitState& state_;
    DetectScratch& scratch_;
    const World& world_;
    const DetectOptions& options_;
};

}  // namespace

Status Hits::detect(const World& world, const DetectOptions& options) {
    const DefaultFloats default_floats;
    if (!is_finite(options.tolerance) || options.tolerance <= 0) {
        return Error{ErrorCode::invalid_argument, "the tolerance of a sweep must be finite and above 0"};
    }
    Detector(*data_, world, options).run();
    return {};
}

}  // namespace bunshin
