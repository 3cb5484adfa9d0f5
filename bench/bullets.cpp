// Bullets among 100 animated characters on one core, against a textbook pool and a plain pass over the same arrays.
// Times are medians of the thread's CPU time. A step includes placing the characters' volumes and releasing the bullets
// that end; stepping the characters and replacing those bullets lie outside it, for the textbook pool too.
//
//     bench_bullets [COUNT...]    the sizes to step; left out, all sizes, the textbook pool and spawning

#include "bunshin/bullets.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <random>

#include "bunshin/library.h"
#include "bunshin/world.h"
#include "cli/command.h"
#include "cli/environment.h"
#include "cli/report.h"
#include "play/bullets/targets.h"

namespace bunshin::bench {
namespace {

using cli::check;
using cli::take;

constexpr float tick = 1.0f / 60, radius = 0.05f, lifetime = 5, top_speed = 12;
constexpr int lifetime_ticks = 300, timed_ticks = 31;
/// At the height of the characters, so that no bullet is dismissed for flying over them.
constexpr Bounds field{{-100, 0, -100}, {100, 1.8f, 100}};

template <class Work>
double cpu_ms(const Work& work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
    };
    const double start = now();
    work();
    return now() - start;
}

template <class Measure>
double median_of(const Measure& measure) {
    std::vector<double> times(timed_ticks);
    std::generate(times.begin(), times.end(), measure);
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

/// 100 ninjas with 10 hurt volumes each, spread over the field, and the bullets to fill it with.
struct Arena {
    World world;
    Hits hits;
    std::minstd_rand random;

    Arena() {
        const ModelPtr ninja = take(Library().load("assets/ninja.glb"));
        HitRigDef def{{{.name = "head", .joint = "head", .offset = {0, 0.1f, 0}, .radius = 0.13f},
                       {.name = "trunk", .joint = "hips", .end_joint = "neck", .radius = 0.18f}}};
        for (const std::string side : {"_l", "_r"}) {
            for (const auto& [from, to] : {std::pair{"upper_arm", "forearm"}, std::pair{"forearm", "hand"},
                                           std::pair{"thigh", "shin"}, std::pair{"shin", "foot"}}) {
                def.volumes.push_back({.name = from + side, .joint = from + side, .end_joint = to + side});
                def.volumes.back().radius = 0.07f;
            }
        }
        const HitRigPtr rig = take(make_hit_rig(ninja, def));
        const char* const clips[] = {"run", "walk", "kick", "stance"};
        for (int i = 0; i < 100; ++i) {
            const Transform place{{between(-95, 95), 0, between(-95, 95)}, axis_angle({0, 1, 0}, between(0, 6.28f))};
            const CloneDef clone{.model = ninja, .transform = place, .clip = clips[i % 4], .start = between(0, 1)};
            check(hits.add(world, {take(world.spawn(clone)), rig}));
        }
    }

    float between(float low, float high) { return std::uniform_real_distribution(low, high)(random); }

    BulletDef bullet(float oldest) {
        const Vec3 heading = normalize(Vec3{between(-1, 1), 0, between(-1, 1)});
        return {.position = {between(-100, 100), between(0, 1.8f), between(-100, 100)},
                .velocity = heading * between(2, top_speed),
                .age = between(0, oldest)};
    }
};

class Pool {
public:
    Pool()
        : bullets(take(make_bullet_set({{{.name = "plain", .radius = radius, .lifetime = lifetime}}})),
                  {.simd = cli::simd_cap(), .limit = no_index, .field = field}) {}

    std::size_t size() const { return bullets.size(); }
    void spawn(const BulletDef& def) { check(bullets.spawn(def)); }
    std::size_t step(const Arena& arena) {
        check(bullets.step(tick, arena.world, arena.hits));
        return bullets.hits().size();
    }

    Bullets bullets;
};

/// One heap object a bullet and a virtual update, with the same occupancy grid and exact tests.
class TextbookPool {
public:
    struct Object {
        Vec3 position, velocity;
        float age = 0;
        BulletSource source;

        virtual ~Object() = default;
        /// False once it has ended.
        virtual bool update(float seconds) = 0;
    };

    struct Straight : Object {
        // A game has many kinds, so its compiler could not see through the call either.
        [[gnu::noinline]] bool update(float seconds) override {
            position = {position.x + velocity.x * seconds, position.y + velocity.y * seconds,
                        position.z + velocity.z * seconds};
            age += seconds;
            return age < lifetime && detail::contains(field, position);
        }
    };

    std::size_t size() const { return objects_.size(); }

    void spawn(const BulletDef& def) {
        Object& object = *objects_.emplace_back(std::make_unique<Straight>());
        object.position = def.position;
        object.velocity = def.velocity;
        object.age = def.age;
    }

    std::size_t step(const Arena& arena) {
        targets_.clear();
        targets_.add_clones(arena.world, arena.hits);
        targets_.finish();
        occupancy_.build(targets_.boxes(false), radius + top_speed * tick / 2, std::size_t{1} << 20);
        std::size_t hits = 0;
        for (std::size_t index = 0; index < objects_.size();) {
            Object& object = *objects_[index];
            const bool lives = object.update(tick);
            const Vec3 p = object.position, v = object.velocity;
            const bool hit =
                occupancy_.marked({p.x - v.x * (tick / 2), p.y - v.y * (tick / 2), p.z - v.z * (tick / 2)}) &&
                targets_.touch_clone({p, v, tick, radius}, object.source, nearby_);
            hits += hit ? 1 : 0;
            if (lives && !hit) {
                ++index;
            } else {
                std::swap(objects_[index], objects_.back());
                objects_.pop_back();
            }
        }
        return hits;
    }

private:
    std::vector<std::unique_ptr<Object>> objects_;
    detail::BulletTargets targets_;
    detail::Occupancy occupancy_;
    std::vector<std::uint32_t> nearby_;
};

/// Keeps a pool at one size, with bullets of all ages.
template <class AnyPool>
struct Run {
    std::size_t count;
    Arena arena;
    AnyPool pool;
    std::size_t hits = 0;  ///< In the last tick.

    explicit Run(std::size_t bullets) : count(bullets) {
        while (pool.size() < count) pool.spawn(arena.bullet(lifetime));
    }

    double tick_ms() {
        check(arena.world.step(tick));
        const double time = cpu_ms([&] { hits = pool.step(arena); });
        while (pool.size() < count) pool.spawn(arena.bullet(0));
        return time;
    }
    double median_ms() {
        return median_of([&] { return tick_ms(); });
    }
    /// Until every bullet has been replaced, which scatters slots and heap objects as a game does.
    void wear_in() {
        for (int i = 0; i < lifetime_ticks; ++i) tick_ms();
    }
};

/// Moves and ages, and no more, with the widest vectors that the CPU has.
#if defined(__x86_64__) && defined(__linux__)
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
void plain_pass(detail::BulletBlock* blocks, std::size_t count) {
    for (detail::BulletBlock* block = blocks; block != blocks + count; ++block) {
#pragma GCC unroll 1  // unrolled, it would be vectorised across blocks
        for (std::size_t lane = 0; lane < detail::bullets_a_block; ++lane) {
            block->x[lane] += block->vx[lane] * tick;
            block->y[lane] += block->vy[lane] * tick;
            block->z[lane] += block->vz[lane] * tick;
            block->age[lane] += tick;
        }
    }
}

double plain_pass_ms(std::size_t count) {
    detail::AlignedVector<detail::BulletBlock> blocks(count / detail::bullets_a_block + 1);
    return median_of([&] { return cpu_ms([&] { plain_pass(blocks.data(), blocks.size()); }); });
}

struct Timing {
    double step = 0, plain = 0;
    double ratio() const { return step / plain; }
};

Timing time_size(std::size_t count) {
    Run<Pool> run(count);
    run.wear_in();
    const Timing timing{run.median_ms(), plain_pass_ms(count)};
    fmt::print("{:>10} {:>9.3f} {:>9.3f} {:>12.2f} {:>11} {:>11} {:>14.1f}\n", count, timing.step, timing.plain,
               timing.ratio(), run.hits, run.pool.bullets.ends().size(),
               static_cast<double>(run.pool.bullets.memory()) / static_cast<double>(count));
    return timing;
}

void time_textbook(std::size_t count, double step) {
    Run<TextbookPool> run(count);
    const double fresh = run.median_ms();
    run.wear_in();
    const double worn = run.median_ms();
    fmt::print("textbook pool of {}: {:.2f} ms with {} hits, {:.1f} times the step (at least 5)\n", count, worn,
               run.hits, worn / step);
    fmt::print("  while its heap is still fresh: {:.2f} ms, {:.1f} times\n", fresh, fresh / step);
}

/// In a pool of a million that has been full, from which bullets were then released at random.
void time_spawning() {
    constexpr std::size_t limit = 1'000'000, batch = 1000;
    Arena arena;
    Bullets bullets(Pool().bullets.set(), {.limit = limit});
    std::vector<BulletId> ids(limit);
    for (BulletId& id : ids) id = take(bullets.spawn(arena.bullet(0)));
    std::shuffle(ids.begin(), ids.end(), arena.random);
    const BulletDef def = arena.bullet(0);
    fmt::print("spawning:");
    for (const std::size_t alive : {limit - batch, limit * 9 / 10, limit / 2, limit / 10, std::size_t{0}}) {
        for (; ids.size() > alive; ids.pop_back()) check(bullets.release(ids.back()));
        std::vector<BulletId> added(batch);
        const double time = median_of([&] {
            const double spawning = cpu_ms([&] {
                for (BulletId& id : added) id = *bullets.spawn(def);
            });
            for (const BulletId id : added) check(bullets.release(id));
            return spawning;
        });
        fmt::print("  {:.1f} ns at {:.1f}% full", time * 1e6 / batch, 100.0 * static_cast<double>(alive) / limit);
    }
    fmt::print("\n");
}

void run_all(const std::vector<std::string>& sizes) {
    fmt::print("{}, one core\n   bullets   step ms  plain ms   step/plain   hits/tick   ends/tick   bytes/bullet\n",
               simd_name(best_simd(cli::simd_cap())));
    for (const std::string& size : sizes) time_size(std::max<std::size_t>(cli::parse_count(size, 100'000'000), 1));
    if (!sizes.empty()) return;
    std::map<std::size_t, Timing> timings;
    for (const std::size_t count : {100'000, 1'000'000, 4'000'000, 10'000'000}) timings[count] = time_size(count);
    const Timing million = timings[1'000'000];
    fmt::print("step/plain at 1,000,000: {:.2f} (at most 4)\n", million.ratio());
    fmt::print("step/plain at 10,000,000 over that at 100,000: {:.2f} (at most 1.5)\n",
               timings[10'000'000].ratio() / timings[100'000].ratio());
    fmt::print("step at 4,000,000 over that at 1,000,000: {:.2f} (at most 5)\n",
               timings[4'000'000].step / million.step);
    time_textbook(1'000'000, million.step);
    time_spawning();
}

}  // namespace
}  // namespace bunshin::bench

int main(int argc, char** argv) {
    try {
        bunshin::bench::run_all({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        bunshin::cli::report_error(error.what());
        return bunshin::cli::exit_failed;
    }
}
