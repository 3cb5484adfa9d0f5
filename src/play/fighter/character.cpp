#include "bunshin/character.h"

#include <algorithm>

#include "base/float_mode.h"
#include "base/trig.h"
#include "bunshin/world.h"

namespace bunshin {
namespace {

using namespace detail;

/// For an angle less than a turn outside [-pi, pi].
float wrapped(float angle) { return angle > pi ? angle - 2 * pi : angle < -pi ? angle + 2 * pi : angle; }

}  // namespace

Result<Character> Character::spawn(World& world, const CloneDef& def) {
    const Result<CloneId> clone = world.spawn(def);
    if (!clone) return clone.error();
    Character character;
    character.clone_ = *clone;
    character.position_ = def.transform.position;
    character.model_turn_ = def.transform.rotation;
    character.scale_ = def.transform.scale;
    return character;
}

Vec3 Character::forward() const {
    const DefaultFloats default_floats;
    const SinCos heading = sin_cos(heading_);
    return {heading.sin, 0, heading.cos};
}

Vec3 Character::left() const {
    const DefaultFloats default_floats;
    return cross({0, 1, 0}, forward());
}

void Character::move(Vec3 by) {
    const DefaultFloats default_floats;
    position_ = position_ + by;
}

void Character::face(Vec3 target, float max_turn) {
    const DefaultFloats default_floats;
    const Vec3 way = target - position_;
    if (way.x == 0 && way.z == 0) return;
    const float turn = wrapped(arc_tan2(way.x, way.z) - heading_);
    heading_ = wrapped(heading_ + std::max(-max_turn, std::min(turn, max_turn)));
}

Status Character::animate(World& world, Ref clip, double fade, double duration, PlayOptions options) const {
    const DefaultFloats default_floats;
    if (duration > 0) {
        const Result<ModelPtr> model = world.model(clone_);
        if (!model) return model.error();
        const Result<std::uint32_t> index = clip.by_name() ? (*model)->find_clip(clip.name()) : clip.index();
        if (!index) return index.error();
        options.playback = Playback::once;
        if (*index < (*model)->clips().size()) {
            const double length = (*model)->clips()[*index].duration;
            const double left =
                options.speed < 0 ? -options.start.value_or(length) : length - options.start.value_or(0);
            options.speed = static_cast<float>(left / duration);
        }
    }
    return world.cross_fade(clone_, clip, fade, options);
}

Transform Character::transform() const { return {position_, axis_angle({0, 1, 0}, heading_) * model_turn_, scale_}; }

Status Character::commit(World& world) const {
    const DefaultFloats default_floats;
    return world.set_transform(clone_, transform());
}

Status Character::teleport(World& world, Vec3 position, Vec3 facing) {
    const DefaultFloats default_floats;
    Character moved = *this;
    moved.position_ = position;
    moved.face(facing);
    Status status = world.teleport(clone_, moved.transform());
    if (status) *this = moved;
    return status;
}

}  // namespace bunshin
