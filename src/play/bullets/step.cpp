// A step places the targets, then flies each kind in one pass. Only the bullets that the pass flags, because an
// occupancy grid has them close to a target, are swept exactly, while their blocks are still in the cache.

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/parallel.h"
#include "play/bullets/bullets_data.h"

namespace bunshin::detail {
namespace {

constexpr std::size_t blocks_a_task = 256;
/// 128 KiB, to stay in a core's own cache.
constexpr std::size_t most_cells = std::size_t{1} << 20;

template <class Visit>
void for_each_bit(std::uint32_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
}

/// A speed that few of the flock pass. The grid's margin is made for it, so one very fast bullet slows no others.
float usual_top_speed(const Flock& flock, const Steering& steering) {
    constexpr std::size_t samples = 64;
    float top = 0;
    for (std::size_t index = 0; index < flock.size(); index += flock.size() / samples + 1) {
        top = std::max(top, length(flock.velocity(index)));
    }
    return 1.25f * top + length(steering.gain) + std::max(steering.thrust, 0.0f);
}

void gather_targets(BulletsData& data, float seconds, const World* world, const Hits* hits) {
    const std::vector<BulletKind>& kinds = data.rules().kinds;
    const std::vector<Flock>& flocks = data.state.flocks;
    data.targets.clear();
    if (world != nullptr) data.targets.add_clones(*world, *hits);
    bool any_breakable = false;
    for (std::size_t i = 0; i < kinds.size(); ++i) any_breakable |= kinds[i].durability > 0 && flocks[i].size() > 0;
    for (std::uint32_t i = 0; any_breakable && i < kinds.size(); ++i) {
        if (!kinds[i].shot) continue;
        data.targets.add_shots(flocks[i], i, kinds[i].radius, {kinds[i].motion, flocks[i].target, seconds}, seconds);
    }
    data.targets.finish();
}

Flight plan_flight(BulletsData& data, std::uint32_t index, float seconds) {
    const BulletKind& kind = data.rules().kinds[index];
    const Flock& flock = data.state.flocks[index];
    Flight flight{.steering = {kind.motion, flock.target, seconds},
                  .seconds = seconds,
                  .lifetime = kind.lifetime,
                  .trails_a_second = kind.trail.empty() ? 0 : 1 / kind.trail_interval,
                  .field = data.options.field,
                  .occupancy = &data.occupancy,
                  .fast_squared = INFINITY,
                  .flock_end = flock.blocks.data() + flock.blocks.size()};
    const std::span<const Bounds> boxes = data.targets.boxes(kind.durability > 0);
    if (flock.size() < boxes.size()) {
        data.occupancy.mark_everything();
        return flight;
    }
    const float speed = usual_top_speed(flock, flight.steering);
    flight.fast_squared = speed * speed;
    data.occupancy.build(boxes, 1.001f * (kind.radius + speed * seconds / 2), std::min(most_cells, 64 * flock.size()));
    return flight;
}

void fly_flock(BulletsData& data, std::uint32_t kind_index, float seconds) {
    const BulletKind& kind = data.rules().kinds[kind_index];
    Flock& flock = data.state.flocks[kind_index];
    const Flight flight = plan_flight(data, kind_index, seconds);
    const auto task = [&](std::uint32_t worker, std::size_t begin, std::size_t end) {
        BulletFindings& found = data.findings[worker];
        FlightFlags all_flags[blocks_a_task];
        fly(flight, std::span(flock.blocks).subspan(begin, end - begin), all_flags, data.options.simd);
        for (std::size_t spare = flock.size(); spare < end * bullets_a_block; ++spare) flock.set(spare, {}, {}, 0);
        for (std::size_t block = begin; block < end; ++block) {
            const FlightFlags flags = all_flags[block - begin];
            if ((flags.close | flags.ending | flags.trailing) == 0) continue;
            const auto first = static_cast<std::uint32_t>(block * bullets_a_block);
            const std::uint32_t live = (1u << std::min(bullets_a_block, flock.size() - first)) - 1;
            for_each_bit(flags.close & live, [&](std::uint32_t lane) {
                const BulletPath path(flock.position(first + lane), flock.velocity(first + lane), seconds, kind.radius);
                data.targets.sweep(data.state, {kind_index, first + lane}, kind, path, found.nearby, found.touches);
            });
            for_each_bit(flags.ending & live, [&](std::uint32_t lane) {
                const bool inside = contains(flight.field, flock.position(first + lane));
                found.leavers.push_back({kind_index, first + lane, inside ? BulletFate::expired : BulletFate::left});
            });
            for_each_bit(flags.trailing & live, [&](std::uint32_t lane) {
                found.trailing.push_back({kind_index, first + lane});
            });
        }
    };
    parallel_blocks(data.options.executor, flock.blocks.size(), blocks_a_task, task);
}

template <class T>
void append_all(const std::vector<T>& from, std::vector<T>& to) {
    to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

void step_bullets(BulletsData& data, float seconds, const World* world, const Hits* hits) {
    data.hits.clear();
    data.ends.clear();
    data.refused = 0;
    if (data.state.size > 0) {
        for (BulletFindings& found : data.findings) {
            found.touches.clear();
            found.leavers.clear();
            found.trailing.clear();
        }
        gather_targets(data, seconds, world, hits);
        for (std::uint32_t kind = 0; kind < data.state.flocks.size(); ++kind) {
            if (data.state.flocks[kind].size() > 0) fly_flock(data, kind, seconds);
        }
        BulletFindings& all = data.findings[0];
        for (BulletFindings& found : std::span(data.findings).subspan(1)) {
            append_all(found.touches, all.touches);
            append_all(found.leavers, all.leavers);
            append_all(found.trailing, all.trailing);
        }
        settle_bullets(data, seconds);
    }
    run_emitters(data, seconds, world);
}

}  // namespace bunshin::detail
