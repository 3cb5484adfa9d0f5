#include "synctest/sync_test.h"

#include <algorithm>
#include <array>
#include <bit>

namespace bunshin::synctest {
namespace {

constexpr std::uint64_t ticks_between_poses = 32, rollbacks_between_bytes = 8;

std::uint64_t hash_palettes(World& world, std::uint64_t hash) {
    world.pose();
    for (const Crowd& crowd : world.crowds()) {
        for (const CloneId clone : crowd.clones()) {
            const std::span<const Mat3x4> palette = *world.palette(clone);
            for (const Mat3x4& matrix : palette) {
                for (const std::uint64_t bits : std::bit_cast<std::array<std::uint64_t, 6>>(matrix)) {
                    hash = mix(hash, bits);
                }
            }
        }
    }
    return hash;
}

class Session {
public:
    Session(const RandomPlay& play, const SyncOptions& options)
        : play_(play), options_(options), world_(options.world) {}

    Result<SyncReport> run() {
        play_.populate(world_);
        remember({});
        while (world_.tick() < options_.ticks && !report_.difference) {
            const TickOutcome outcome = tick();
            remember(outcome);
            report_.calls += outcome.calls;
            report_.refused += outcome.refused;
            report_.events += outcome.events;
            if (world_.tick() % ticks_between_poses == 0) {
                report_.palette_hash = hash_palettes(world_, report_.palette_hash);
            }
            if (world_.tick() % 2 == 0) continue;
            const std::uint64_t depth = 1 + mix(mix(options_.seed, 3), world_.tick()) % longest_rollback;
            if (const Status status = roll_back(std::min(depth, world_.tick())); !status) return status.error();
        }
        report_.hash = world_.state_hash();
        report_.palette_hash = hash_palettes(world_, report_.palette_hash);
        return report_;
    }

private:
    struct Moment {
        Snapshot snapshot;
        std::uint64_t hash = 0, digest = 0;
    };

    Moment& moment(std::uint64_t tick) { return history_[tick % history_.size()]; }

    TickOutcome tick(std::uint64_t input = 0) {
        if (options_.before_tick) options_.before_tick(world_);
        return play_.tick(world_, input);
    }

    void remember(const TickOutcome& outcome) {
        Moment& now = moment(world_.tick());
        world_.save(now.snapshot);
        now.hash = world_.state_hash();
        now.digest = outcome.digest;
    }

    Status roll_back(std::uint64_t depth) {
        const std::uint64_t present = world_.tick();
        tick(1);  // a wrong guess, which must leave no trace
        const Snapshot& start = moment(present - depth).snapshot;
        Status status = ++report_.rollbacks % rollbacks_between_bytes == 0
                            ? world_.restore(start.to_bytes(), play_.assets())
                            : world_.restore(start);
        while (status && world_.tick() < present && !report_.difference) {
            const TickOutcome outcome = tick();
            ++report_.replayed_ticks;
            const Moment& first = moment(world_.tick());
            if (world_.state_hash() == first.hash && outcome.digest == first.digest) continue;
            report_.difference = "tick " + std::to_string(world_.tick()) + ": " +
                                 world_.save().first_difference(first.snapshot).value_or("events or joint queries");
        }
        return status;
    }

    const RandomPlay& play_;
    const SyncOptions& options_;
    World world_;
    std::array<Moment, longest_rollback + 1> history_;
    SyncReport report_;
};

}  // namespace

Result<SyncReport> run_sync_test(const ModelPtr& model, const SyncOptions& options) {
    const Result<RandomPlay> play = RandomPlay::create(model, options.clones, options.seed, options.game);
    if (!play) return play.error();
    return Session(*play, options).run();
}

}  // namespace bunshin::synctest
