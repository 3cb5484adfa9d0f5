#pragma once

// What bullets share: their kinds and patterns, in `bunshin::play`. Units are metres, seconds and radians.
// See docs/bullets.md.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/clone.h"
#include "bunshin/draw_list.h"

namespace bunshin {

namespace detail {
struct BulletSetData;
}

/// How a velocity changes. Each step applies these in this order, then moves the bullet in a straight line.
struct BulletMotion {
    Vec3 acceleration{};  ///< Such as gravity.
    float turn = 0;       ///< Radians a second about `axis`.
    Vec3 axis{0, 1, 0};
    float homing = 0;  ///< The most that it turns towards its kind's target, in radians a second.
    float thrust = 0;  ///< Acceleration along its own heading. A bullet at rest has none.
    float min_speed = 0, max_speed = 1e6f;
};

/// A model that faces along the velocity, or else a sprite. The simulation never reads it.
struct BulletLook {
    ModelPtr model;
    std::string clip;           ///< Loops. Empty for the stored pose.
    std::uint32_t phases = 32;  ///< The clip is posed this many times, up to 256, for all bullets to share.
    float scale = 1;            ///< Scales the model. A sprite's radius is this times the bullet's.
    Color color{};
    SpriteStyle sprite{};
    float streak = 0;  ///< Stretches a sprite over this many seconds of its travel.
};

struct BulletKind {
    std::string name;
    float radius = 0.1f;
    float damage = 1;
    float lifetime = 10;   ///< Seconds.
    float durability = 0;  ///< The damage that breaks it. With 0 it cannot be shot.
    bool shot = false;     ///< Whether it hits breakable bullets, besides clones.
    BulletMotion motion{};
    BulletLook look{};
    /// Patterns that it fires along its heading: at the end of its lifetime, when it breaks, and as it flies.
    std::string on_expiry, on_break, trail;
    float trail_interval = 0.25f;  ///< Seconds. It fires at most once a step.
    std::uint32_t reserve = 0;     ///< How many of them a pool makes room for at once.
};

enum class PatternShape : std::uint8_t {
    fan,   ///< Evenly across `spread`, centred on the direction.
    ring,  ///< Evenly all round, beginning with the direction.
};

/// One or more bursts of bullets. A spiral is many bursts with `spin`. Angles are radians about `axis`.
struct BulletPattern {
    std::string name;
    std::string kind;
    PatternShape shape = PatternShape::fan;
    std::uint32_t count = 1;  ///< In each burst.
    float spread = 0;
    float speed = 1;
    float angle = 0;     ///< Turns the whole pattern.
    float offset = 0;    ///< How far from the muzzle bullets start.
    bool aimed = false;  ///< Each burst points at the kind's target, if it has one.
    Vec3 axis{0, 1, 0};
    std::uint32_t bursts = 1;
    float interval = 0.1f;                     ///< Seconds between bursts.
    float spin = 0, speed_step = 0;            ///< Added to the angle and the speed after each burst.
    float angle_jitter = 0, speed_jitter = 0;  ///< Each bullet strays by up to this much either way, at random.
};

struct BulletSetDef {
    std::vector<BulletKind> kinds;
    std::vector<BulletPattern> patterns;
};

inline constexpr std::uint32_t max_bullet_kinds = 4096;
/// The most bullets that can come of one firing of a pattern, with those that they fire in turn.
inline constexpr std::uint32_t max_pattern_bullets = 1'000'000;

/// Kinds and patterns, checked. It never changes, so any number of pools and threads may share it.
class BulletSet {
public:
    explicit BulletSet(std::unique_ptr<const detail::BulletSetData> data);
    ~BulletSet();

    /// Each is known by its index here.
    std::span<const BulletKind> kinds() const;
    std::span<const BulletPattern> patterns() const;
    Result<std::uint32_t> find_kind(Ref kind) const;
    Result<std::uint32_t> find_pattern(Ref pattern) const;

    /// For Bunshin's own libraries.
    const detail::BulletSetData& data() const { return *data_; }

private:
    std::unique_ptr<const detail::BulletSetData> data_;
};

using BulletSetPtr = std::shared_ptr<const BulletSet>;

/// Refuses bullets that fire their own kind, directly or not, and patterns that pass `max_pattern_bullets`.
Result<BulletSetPtr> make_bullet_set(const BulletSetDef& def);

/// Turns the names in a file into assets. Either may be empty if the file names none.
struct BulletAssets {
    std::function<Result<ModelPtr>(std::string_view name)> model;
    std::function<Result<TexturePtr>(std::string_view name)> texture;
};

/// From TOML text. `name` stands for the file in messages, which give the line.
Result<BulletSetPtr> read_bullet_set(std::string_view toml, const BulletAssets& assets = {},
                                     std::string_view name = "bullets");

}  // namespace bunshin
