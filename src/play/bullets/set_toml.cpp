// The TOML form of a BulletSetDef. Its keys are the structs' fields, with angles in degrees.

#include <algorithm>

#include "base/float_mode.h"
#include "base/text.h"
#include "base/toml.h"
#include "base/trig.h"
#include "play/bullets/set.h"

namespace bunshin {
namespace {

using namespace detail;

constexpr std::int64_t format_version = 1;

/// These leave the value alone if the key is missing.
void read(TomlTable& table, std::string_view key, float& value) {
    value = static_cast<float>(std::clamp(table.number(key, value), -1e30, 1e30));
}

void read(TomlTable& table, std::string_view key, std::uint32_t& value) {
    const std::int64_t number = table.integer(key, value);
    if (number < 0 || number > no_index) table.fail(key, concat(quote(key), " cannot be ", number));
    value = static_cast<std::uint32_t>(number);
}

float radians(TomlTable& table, std::string_view key) {
    float degrees = 0;
    read(table, key, degrees);
    return degrees * (pi / 180);
}

template <class Asset>
Asset read_asset(TomlTable& table, std::string_view key, const std::function<Result<Asset>(std::string_view)>& find) {
    if (!table.has(key)) return nullptr;
    const std::string name = table.text(key);
    Result<Asset> asset = find ? find(name) : Error{ErrorCode::not_found, concat("nothing can load ", quote(name))};
    if (asset) return *asset;
    table.fail(key, asset.error());
    return nullptr;
}

BulletMotion read_motion(TomlTable& table) {
    BulletMotion motion{.acceleration = table.vec3("acceleration", Vec3{}), .turn = radians(table, "turn")};
    motion.axis = table.vec3("axis", motion.axis);
    motion.homing = radians(table, "homing");
    read(table, "thrust", motion.thrust);
    read(table, "min_speed", motion.min_speed);
    read(table, "max_speed", motion.max_speed);
    return motion;
}

BulletLook read_look(TomlTable& table, const BulletAssets& assets) {
    BulletLook look{.model = read_asset(table, "model", assets.model), .clip = table.text("clip", "")};
    read(table, "phases", look.phases);
    read(table, "scale", look.scale);
    read(table, "streak", look.streak);
    const Vec3 color = table.vec3("color", Vec3{1, 1, 1});
    look.color = {color.x, color.y, color.z};
    read(table, "alpha", look.color.a);
    look.sprite = {read_asset(table, "texture", assets.texture),
                   table.choice("blend", {"additive", "alpha"}, look.sprite.blend)};
    return look;
}

BulletKind read_kind(TomlTable& table, const BulletAssets& assets) {
    BulletKind kind{.name = table.text("name"), .shot = table.boolean("shot", false)};
    read(table, "radius", kind.radius);
    read(table, "damage", kind.damage);
    read(table, "lifetime", kind.lifetime);
    read(table, "durability", kind.durability);
    kind.motion = read_motion(table);
    kind.look = read_look(table, assets);
    kind.on_expiry = table.text("on_expiry", "");
    kind.on_break = table.text("on_break", "");
    kind.trail = table.text("trail", "");
    read(table, "trail_interval", kind.trail_interval);
    read(table, "reserve", kind.reserve);
    return kind;
}

BulletPattern read_pattern(TomlTable& table) {
    BulletPattern pattern{.name = table.text("name"), .kind = table.text("kind")};
    pattern.shape = table.choice("shape", {"fan", "ring"}, pattern.shape);
    read(table, "count", pattern.count);
    pattern.spread = radians(table, "spread");
    read(table, "speed", pattern.speed);
    pattern.angle = radians(table, "angle");
    read(table, "offset", pattern.offset);
    pattern.aimed = table.boolean("aimed", false);
    pattern.axis = table.vec3("axis", pattern.axis);
    read(table, "bursts", pattern.bursts);
    read(table, "interval", pattern.interval);
    pattern.spin = radians(table, "spin");
    read(table, "speed_step", pattern.speed_step);
    pattern.angle_jitter = radians(table, "angle_jitter");
    read(table, "speed_jitter", pattern.speed_jitter);
    return pattern;
}

}  // namespace

Result<BulletSetPtr> read_bullet_set(std::string_view toml, const BulletAssets& assets, std::string_view name) {
    const DefaultFloats default_floats;
    TomlDocument document(toml, name);
    TomlTable root = document.root();
    if (const std::int64_t version = root.integer("version", format_version); version != format_version) {
        return document.locate("version", {ErrorCode::unsupported, concat("the file is of version ", version,
                                                                          "; Bunshin reads ", format_version)});
    }
    root.integer("version");
    BulletSetDef def;
    for (TomlTable& table : root.tables("kinds")) def.kinds.push_back(read_kind(table, assets));
    for (TomlTable& table : root.tables("patterns")) def.patterns.push_back(read_pattern(table));
    if (const Status status = document.finish(); !status) return status.error();
    return compile_bullet_set(def,
                              [&](std::string_view path, const Error& error) { return document.locate(path, error); });
}

}  // namespace bunshin
