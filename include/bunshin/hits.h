#pragma once

// Hit volumes on joints, in `bunshin::play`. See docs/hits.md.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/capsule.h"
#include "bunshin/clone.h"

namespace bunshin {

class World;

namespace detail {
struct HitRigData;
struct HitState;
struct HitsData;
struct PlayAccess;
}  // namespace detail

/// Attack volumes hit hurt volumes. Push volumes only meet each other.
enum class VolumeKind : std::uint8_t { attack, hurt, push };

/// A stretch of a clip, in seconds: frames `a` to `b` of a game at 60 Hz are a / 60.0 to b / 60.0.
struct ActiveRange {
    std::string clip;
    double start = 0, stop = 0;
};

/// A sphere, or with a second end a capsule. Lengths are in the model's metres, whatever scale the joint has in the
/// stored pose, and grow with the clone's scale. Offsets run along the joint's axes.
struct VolumeDef {
    std::string name;
    VolumeKind kind = VolumeKind::hurt;
    std::string joint;  ///< Empty for the clone's own origin.
    Vec3 offset{};
    std::string end_joint;  ///< Set this, `end_offset` or both for a capsule. Empty for the same joint.
    std::optional<Vec3> end_offset;
    float radius = 0.1f;
    /// If there are any, it is active only while the current track of `HitRigDef::layer` is inside one of them.
    std::vector<ActiveRange> active;
    bool enabled = true;  ///< Whether it starts switched on.
    /// Below 32. A clone's attack volumes of one group make one swing, which lasts while any of them is active.
    std::uint32_t group = 0;
};

inline constexpr std::uint32_t max_volumes = 64;

struct HitRigDef {
    std::vector<VolumeDef> volumes;
    std::uint32_t layer = 0;
    /// The broad phase knows how far any blend of the model's clips, with any rotations, can carry a volume. If
    /// `World::set_joint` or an additive layer moves or scales joints further than the clips do, say by how much.
    float margin = 0;
};

/// Volumes, checked and bound to one model. It never changes, so any number of clones and threads may share it.
class HitRig {
public:
    explicit HitRig(std::unique_ptr<const detail::HitRigData> data);
    ~HitRig();

    const ModelPtr& model() const;
    /// A volume is known by its index here.
    std::span<const VolumeDef> volumes() const;
    Result<std::uint32_t> find_volume(std::string_view name) const;

    /// For Bunshin's own libraries.
    const detail::HitRigData& data() const { return *data_; }

private:
    std::unique_ptr<const detail::HitRigData> data_;
};

using HitRigPtr = std::shared_ptr<const HitRig>;

Result<HitRigPtr> make_hit_rig(ModelPtr model, const HitRigDef& def);

/// Clones of the same team never hit each other, unless their team is `no_team`.
inline constexpr std::uint32_t no_team = 0;

/// A clone that has volumes.
struct HitBody {
    CloneId clone{};
    HitRigPtr rig;
    std::uint32_t team = no_team;
};

struct PlacedVolume {
    std::uint32_t volume = 0;
    Capsule capsule{};  ///< In the world.
};

struct Hit {
    CloneId attacker{}, victim{};
    std::uint32_t attack_volume = 0, hurt_volume = 0;
    Vec3 point{};
    Vec3 normal{};       ///< From the attack volume into the hurt volume.
    float fraction = 1;  ///< How far through the step they first touched.
    bool operator==(const Hit&) const = default;
};

/// The deepest overlap of two clones' push volumes. Moving `second` by `normal * depth` ends it.
struct Push {
    CloneId first{}, second{};
    Vec3 normal{};
    float depth = 0;
};

enum class HitTest : std::uint8_t {
    overlap,  ///< As things are now.
    swept,    ///< At every moment of the last step, along the arcs that the joints took.
};

struct DetectOptions {
    HitTest test = HitTest::swept;
    /// A sweep halves its sub-steps, down to 1/256 of the step, until arcs are straight to within this many metres.
    float tolerance = 0.002f;
};

/// Which active volumes a query sees.
struct VolumeFilter {
    VolumeKind kind = VolumeKind::hurt;
    std::uint32_t ignore_team = no_team;
    CloneId ignore_clone{};
};

/// What a query found.
struct Touch {
    CloneId clone{};
    std::uint32_t volume = 0;
    Vec3 point{};
    Vec3 normal{};       ///< Out of the volume.
    float fraction = 0;  ///< Of the way along a ray.
};

/// A copy of all that `Hits` remembers. Saving into the same one again reuses its memory.
class HitSnapshot {
public:
    HitSnapshot();
    HitSnapshot(const HitSnapshot& other);
    HitSnapshot& operator=(const HitSnapshot& other);
    ~HitSnapshot();

private:
    friend class Hits;
    std::unique_ptr<detail::HitState> state_;
};

/// The volumes of one World's clones. It needs no `World::pose`, and queries joints only of clones that may be touched.
/// A call that fails changes nothing. Once warm, it allocates nothing. Any number of threads may make const calls at
/// once. The same calls give the same hits, bit for bit, on every platform.
class Hits {
public:
    Hits();
    Hits(Hits&& other) noexcept;
    Hits& operator=(Hits&& other) noexcept;
    ~Hits();

    /// Replaces any volumes that the clone had. A clone that is destroyed is dropped by the next `detect`.
    Status add(const World& world, const HitBody& body);
    Status remove(CloneId clone);
    /// By slot. It lasts until the next call that is not const.
    std::span<const HitBody> bodies() const;

    Status set_team(CloneId clone, std::uint32_t team);
    Status set_enabled(CloneId clone, Ref volume, bool enabled);
    /// Forgets whom the clone's swings have hit, so that they can hit the same victims again.
    Status restart_swing(CloneId clone);

    /// Call it once after each `World::step`, when the clones have been moved.
    Status detect(const World& world, const DetectOptions& options = {});
    /// For each swing and victim, its first touch only. By fraction, then attacker's slot, victim's slot and volume.
    /// Like `pushes`, they last until the next `detect` or `restore`.
    std::span<const Hit> hits() const;
    /// At the end of the step, whatever the teams. By the first clone's slot, which is the lower, then the second's.
    std::span<const Push> pushes() const;

    /// Appends the clone's volumes of one kind that are active now, placed as they were at a fraction of the last step.
    Status place(const World& world, CloneId clone, VolumeKind kind, std::vector<PlacedVolume>& out,
                 float fraction = 1) const;
    /// Around the clone's hurt volumes all through the last step, in the world. It queries no joint.
    Result<Bounds> bounds(const World& world, CloneId clone) const;
    /// The first volume on the way of a ray or, with a radius, of a sphere.
    std::optional<Touch> cast(const World& world, Vec3 from, Vec3 to, float radius = 0,
                              const VolumeFilter& filter = {}) const;
    /// Appends every volume that overlaps a sphere or capsule, by slot and volume.
    void overlap(const World& world, const Capsule& shape, std::vector<Touch>& out,
                 const VolumeFilter& filter = {}) const;

    /// Save and restore it together with its World.
    void save(HitSnapshot& into) const;
    void restore(const HitSnapshot& snapshot);
    std::uint64_t state_hash() const;

private:
    friend struct detail::PlayAccess;
    std::unique_ptr<detail::HitsData> data_;
};

}  // namespace bunshin
