// What comes of a step's touches, in an order that no thread can change.

#include <algorithm>
#include <tuple>

#include "play/bullets/bullets_data.h"

namespace bunshin::detail {
namespace {

/// The durability of a bullet that a hit has ended in this step. Bullets keep their places until all hits are known.
constexpr float ended = -1;

class Referee {
public:
    Referee(BulletsData& data, float seconds) : data_(data), seconds_(seconds) {}

    void judge(const BulletTouch& touch) {
        const bool of_clone = touch.hit.victim != CloneId{};
        if (durability(touch.bullet) == ended || (!of_clone && durability(touch.victim) == ended)) return;
        const BulletKind& kind = data_.rules().kinds[touch.bullet.kind];
        BulletHit hit = touch.hit;
        hit.damage = kind.damage;
        data_.hits.push_back(hit);
        if (of_clone) return end(touch.bullet, BulletFate::spent, hit.fraction);

        wear(touch.victim, hit);
        const BulletKind& victim = data_.rules().kinds[touch.victim.kind];
        if (!victim.shot || kind.durability == 0) return end(touch.bullet, BulletFate::spent, hit.fraction);
        std::swap(hit.bullet, hit.victim_bullet);
        hit.kind = touch.victim.kind;
        hit.source = data_.state.flocks[hit.kind].records[touch.victim.index].source;
        hit.damage = victim.damage;
        hit.normal = -hit.normal;
        data_.hits.push_back(hit);
        wear(touch.bullet, hit);
    }

private:
    float& durability(BulletPlace place) { return data_.state.flocks[place.kind].records[place.index].durability; }

    void wear(BulletPlace place, const BulletHit& hit) {
        if ((durability(place) -= hit.damage) <= 0) end(place, BulletFate::broken, hit.fraction);
    }

    void end(BulletPlace place, BulletFate fate, float fraction) {
        Flock& flock = data_.state.flocks[place.kind];
        const Vec3 velocity = flock.velocity(place.index);
        const Vec3 position = flock.position(place.index) - velocity * (seconds_ * (1 - fraction));
        flock.set(place.index, position, velocity, flock.age(place.index));
        durability(place) = ended;
        data_.findings[0].leavers.push_back({place.kind, place.index, fate});
    }

    BulletsData& data_;
    float seconds_;
};

void judge_touches(BulletsData& data, std::vector<BulletTouch>& touches, float seconds) {
    const auto order = [](const BulletHit& hit) {
        return std::tuple(hit.fraction, hit.bullet.slot, hit.victim == CloneId{}, hit.victim_bullet.slot);
    };
    std::sort(touches.begin(), touches.end(),
              [&](const BulletTouch& a, const BulletTouch& b) { return order(a.hit) < order(b.hit); });
    Referee referee(data, seconds);
    for (const BulletTouch& touch : touches) referee.judge(touch);
}

void fire_trails(BulletsData& data, std::vector<BulletPlace>& trailing) {
    std::sort(trailing.begin(), trailing.end(),
              [](BulletPlace a, BulletPlace b) { return std::tie(a.kind, a.index) < std::tie(b.kind, b.index); });
    for (const BulletPlace place : trailing) {
        const Bullet bullet = data.state.at(place.kind, place.index);
        if (bullet.durability != ended) fire_from(data, bullet, data.rules().links[place.kind].trail);
    }
}

/// Leavers are scattered through memory, so their lines are asked for ahead: the record's first, to learn the slot.
HWY_INLINE void prefetch(const BulletState& state, std::span<const Leaver> coming) {
    constexpr std::size_t far_ahead = 16, near_ahead = 8;
    if (coming.size() <= far_ahead) return;
    const Leaver later = coming[far_ahead], next = coming[near_ahead];
    state.flocks[later.kind].block_of(later.index).prefetch();
    hwy::Prefetch(&state.flocks[later.kind].records[later.index]);
    const Flock& flock = state.flocks[next.kind];
    hwy::Prefetch(&state.slots[flock.records[next.index].slot]);
    if (flock.size() > near_ahead) hwy::Prefetch(&state.slots[flock.records[flock.size() - 1 - near_ahead].slot]);
}

void release_leavers(BulletsData& data, std::vector<Leaver>& leavers) {
    // From the back of each flock, so that the bullet which fills a gap is never one that has yet to leave.
    const auto order = [](const Leaver& leaver) {
        return std::uint64_t{leaver.kind} << 40 | std::uint64_t{~leaver.index} << 8 |
               static_cast<std::uint64_t>(leaver.fate);
    };
    std::reverse(leavers.begin(), leavers.end());
    std::sort(leavers.begin(), leavers.end(), [&](const Leaver& a, const Leaver& b) { return order(a) < order(b); });
    for (std::size_t i = 0; i < leavers.size(); ++i) {
        const Leaver leaver = leavers[i];
        // One that was hit in its last step is listed twice, with the hit first.
        if (i > 0 && leavers[i - 1].index == leaver.index && leavers[i - 1].kind == leaver.kind) continue;
        prefetch(data.state, std::span(leavers).subspan(i));
        Bullet bullet = data.state.at(leaver.kind, leaver.index);
        bullet.durability = std::max(bullet.durability, 0.0f);
        data.ends.push_back({bullet, leaver.fate});
        data.state.remove(leaver.kind, leaver.index);
        const KindLinks& links = data.rules().links[leaver.kind];
        if (leaver.fate == BulletFate::expired) fire_from(data, bullet, links.on_expiry);
        if (leaver.fate == BulletFate::broken) fire_from(data, bullet, links.on_break);
    }
}

}  // namespace

void settle_bullets(BulletsData& data, float seconds) {
    BulletFindings& found = data.findings[0];
    // A touch ends two bullets at most. With this, running out of memory leaves no bullet half ended.
    const std::size_t leavers = found.leavers.size() + 2 * found.touches.size();
    const auto fires = [](const KindLinks& links) { return links.on_expiry != no_index || links.on_break != no_index; };
    make_room_for(found.leavers, leavers);
    make_room_for(data.hits, 2 * found.touches.size());
    make_room_for(data.ends, std::min<std::size_t>(leavers, data.state.size));
    make_room(data.state.emitters,
              found.trailing.size() + (std::ranges::any_of(data.rules().links, fires) ? leavers : 0));
    judge_touches(data, found.touches, seconds);
    fire_trails(data, found.trailing);
    release_leavers(data, found.leavers);
}

}  // namespace bunshin::detail
