#pragma once

// A pool of bullets, in `bunshin::play`. Units are metres and seconds, and places are in the world. See
// docs/bullets.md.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "bunshin/bullet_set.h"
#include "bunshin/executor.h"
#include "bunshin/hits.h"

namespace bunshin {

namespace detail {
struct BulletState;
struct BulletsData;
}  // namespace detail

/// Names a bullet until it ends, also across `restore`. All zeros names none.
/// Slots are dense and get reused, so they can index your own arrays.
struct BulletId {
    std::uint32_t slot = 0, generation = 0;
    bool operator==(const BulletId&) const = default;
};

/// Who fired a bullet. The bullets that it fires in turn inherit this.
struct BulletSource {
    std::uint32_t team = no_team;  ///< It passes through the clones and bullets of its team.
    CloneId owner{};               ///< It also passes through this clone and the clone's other bullets.
    std::uint32_t user = 0;        ///< Any value of your own; it comes back in events.
    bool operator==(const BulletSource&) const = default;
};

struct BulletDef {
    Ref kind = 0;
    Vec3 position{}, velocity{};
    BulletSource source{};
    float age = 0;  ///< Seconds.
};

/// A copy of a live bullet.
struct Bullet {
    BulletId id{};
    std::uint32_t kind = 0;
    Vec3 position{}, velocity{};
    float age = 0;
    float durability = 0;  ///< What is left of it.
    BulletSource source{};
    bool operator==(const Bullet&) const = default;
};

struct FireDef {
    Ref pattern = 0;
    Vec3 position{}, direction{0, 0, 1};
    BulletSource source{};
    /// With the index of one of the owner's joints, `position` and `direction` are in that joint's space. Each burst
    /// leaves from where the joint is then, and the pattern stops when the owner is destroyed.
    std::uint32_t joint = no_index;
};

/// A bullet struck a clone, or a shot struck a breakable bullet.
struct BulletHit {
    BulletId bullet{};
    std::uint32_t kind = 0;
    BulletSource source{};
    float damage = 0;
    CloneId victim{};          ///< None if it struck a bullet.
    std::uint32_t volume = 0;  ///< Of the victim's HitRig.
    BulletId victim_bullet{};  ///< None if it struck a clone.
    Vec3 point{};
    Vec3 normal{};       ///< From the bullet into what it struck.
    float fraction = 0;  ///< How far through the step they first touched.
    bool operator==(const BulletHit&) const = default;
};

enum class BulletFate : std::uint8_t {
    spent,    ///< It struck something.
    broken,   ///< Its durability ran out.
    expired,  ///< Its lifetime ran out.
    left,     ///< It left the field.
};

/// A bullet that a step released, as it was then. One that was spent or broken lies where that happened.
struct BulletEnd {
    Bullet bullet{};
    BulletFate fate = BulletFate::spent;
    bool operator==(const BulletEnd&) const = default;
};

struct BulletsOptions {
    Executor executor{};
    Simd simd = Simd::avx512;  ///< The widest instruction set that it may use.
    /// The pool grows up to this many bullets, and as many running patterns, and then refuses. For a fixed pool, also
    /// set BulletKind::reserve.
    std::uint32_t limit = 1u << 24;
    Bounds field{{-1e6f, -1e6f, -1e6f}, {1e6f, 1e6f, 1e6f}};  ///< Bullets end when their centres leave it.
    std::uint64_t seed = 0;                                   ///< For the patterns' jitter.
};

/// A copy of all that `Bullets` remembers. Saving into the same one again reuses its memory.
class BulletSnapshot {
public:
    BulletSnapshot();
    BulletSnapshot(const BulletSnapshot& other);
    BulletSnapshot& operator=(const BulletSnapshot& other);
    ~BulletSnapshot();

private:
    friend class Bullets;
    std::unique_ptr<detail::BulletState> state_;
};

/// The live bullets of one BulletSet. A call that fails changes nothing. Once warm, it allocates nothing.
/// Any number of threads may make const calls at once. The same calls give the same bullets and events, bit for bit,
/// on every CPU and with any number of threads.
class Bullets {
public:
    /// A null set counts as an empty one.
    explicit Bullets(BulletSetPtr set, const BulletsOptions& options = {});
    Bullets(Bullets&& other) noexcept;
    Bullets& operator=(Bullets&& other) noexcept;
    ~Bullets();

    const BulletSetPtr& set() const;

    /// Both take constant time. A full pool answers ErrorCode::limit_exceeded.
    Result<BulletId> spawn(const BulletDef& def);
    Status release(BulletId bullet);
    /// Releases all bullets and stops all patterns.
    void clear();

    /// Starts a pattern. Its first burst appears at the end of the next step.
    Status fire(const FireDef& def);
    /// Stops the patterns of that owner.
    void cease_fire(CloneId owner);
    /// The point that bullets of this kind home in on and are aimed at. At first there is none.
    Status set_target(Ref kind, std::optional<Vec3> target);

    bool alive(BulletId bullet) const;
    Result<Bullet> bullet(BulletId bullet) const;
    Status set_motion(BulletId bullet, Vec3 position, Vec3 velocity);
    std::size_t size() const;
    /// 0 if there is no such kind.
    std::size_t size(std::uint32_t kind) const;
    /// `index` is below `size(kind)` and is not checked. Releasing a bullet moves its kind's last into its place.
    Bullet at(std::uint32_t kind, std::size_t index) const;

    /// Moves and ages all bullets, sweeps them against each other and the hurt volumes in `hits`, and runs patterns.
    /// Call it once after each `World::step`, when the clones have been moved. If std::bad_alloc ends it, the pool is
    /// whole, but the step may be partly done.
    Status step(double seconds, const World& world, const Hits& hits);
    /// The same with no clones.
    Status step(double seconds);
    /// The last step's hits, ordered by fraction and then by slot. Like `ends`, they last until the next `step` or
    /// `restore`.
    std::span<const BulletHit> hits() const;
    /// The bullets that ended in the last step, ordered by kind.
    std::span<const BulletEnd> ends() const;
    /// How many bullets and patterns the last step could not start, because the pool was full.
    std::size_t refused() const;

    /// Adds all bullets to a list that has been begun. Bullets of one kind at the same phase share a palette.
    Status draw(DrawList& list) const;

    /// Save and restore it together with its World and Hits. Any pool that has the same rules can restore it.
    void save(BulletSnapshot& into) const;
    Status restore(const BulletSnapshot& snapshot);
    std::uint64_t state_hash() const;

    /// The bytes in use, ids included: what a snapshot copies.
    std::size_t memory() const;
    Simd simd() const;

private:
    friend struct detail::PlayAccess;
    std::unique_ptr<detail::BulletsData> data_;
};

}  // namespace bunshin
