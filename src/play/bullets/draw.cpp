// Bullets into a DrawList.

#include <array>
#include <cmath>

#include "play/bullets/bullets_data.h"
#include "view/view_culling.h"

namespace bunshin {
namespace {

using namespace detail;

/// +Z along the velocity, with +Y as near to `up` as that allows.
Mat3x4 facing(Vec3 position, Vec3 velocity, Vec3 up, float scale) {
    Vec3 z = normalize(velocity);
    if (z == Vec3{}) z = {0, 0, 1};
    Vec3 x = cross(up, z);
    if (dot(x, x) < 1e-8f) x = cross({up.y, up.z, -up.x}, z);
    x = normalize(x) * scale;
    const Vec3 y = cross(z, x);
    z = z * scale;
    return {{{x.x, y.x, z.x, position.x}, {x.y, y.y, z.y, position.y}, {x.z, y.z, z.z, position.z}}};
}

Status draw_models(const Flock& flock, const BulletKind& kind, const KindLinks& links, DrawList& list) {
    const BulletLook& look = kind.look;
    const std::size_t palette_size = look.model->palette_size();
    std::array<std::optional<PoseId>, max_bullet_phases> poses;
    const ViewCulling view(list.camera(), {});
    for (std::size_t index = 0; index < flock.size(); ++index) {
        if (!view.sees(flock.position(index), links.reach * look.scale)) continue;
        // Steps of the golden ratio spread the slots evenly round the clip, so a ring does not flap in time.
        const double laps = double{flock.age(index)} * links.laps_a_second + flock.records[index].slot * 0.6180339887;
        const auto phase = static_cast<std::uint32_t>((laps - std::floor(laps)) * links.phases);
        if (!poses[phase]) {
            const Result<PoseId> pose =
                list.add_pose(look.model, std::span(links.palettes).subspan(phase * palette_size, palette_size));
            if (!pose) return pose.error();
            poses[phase] = *pose;
        }
        const Mat3x4 transform = facing(flock.position(index), flock.velocity(index), kind.motion.axis, look.scale);
        if (Status status = list.add(*poses[phase], transform, look.color, {.casts_shadow = false}); !status) {
            return status;
        }
    }
    return {};
}

void draw_sprites(const Flock& flock, const BulletKind& kind, DrawList& list) {
    const BulletLook& look = kind.look;
    std::array<Sprite, 256> sprites;
    for (std::size_t first = 0; first < flock.size(); first += sprites.size()) {
        const std::size_t count = std::min(sprites.size(), flock.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            const Vec3 streak = look.streak > 0 ? flock.velocity(first + i) * (look.streak / 2) : Vec3{};
            sprites[i] = {flock.position(first + i), kind.radius * look.scale, look.color, streak};
        }
        list.add(std::span(sprites).first(count), look.sprite);
    }
}

}  // namespace

Status Bullets::draw(DrawList& list) const {
    const BulletSetData& rules = data_->rules();
    for (std::size_t kind = 0; kind < rules.kinds.size(); ++kind) {
        const Flock& flock = data_->state.flocks[kind];
        if (!rules.kinds[kind].look.model) {
            draw_sprites(flock, rules.kinds[kind], list);
        } else if (Status status = draw_models(flock, rules.kinds[kind], rules.links[kind], list); !status) {
            return status;
        }
    }
    return {};
}

}  // namespace bunshin
