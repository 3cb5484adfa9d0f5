#include "world/placement.h"

#include "pose/chain.h"
#include "world/describe.h"

namespace bunshin::detail {
namespace {

std::uint32_t present_tick(const CloneView& clone) { return static_cast<std::uint32_t>(clone.state->counters.tick); }

Transform own_transform(const CloneView& clone, float fraction) {
    const Transform& now = clone.transform();
    if (fraction == 1) return now;
    const Details& details = clone.details();
    if (details.moved_tick != present_tick(clone)) return now;
    return {lerp(details.previous_position, now.position, fraction),
            nlerp(details.previous_rotation, now.rotation, fraction), now.scale};
}

}  // namespace

const Attachment* parent_link(const CloneView& clone) {
    return clone.state->attachments.find(clone.details().attachments,
                                         [](const Attachment& link) { return link.leads_to_parent(); });
}

Mat3x4 world_matrix(const CloneView& clone, float fraction) {
    const Mat3x4 own = to_matrix(own_transform(clone, fraction));
    const Attachment* link = parent_link(clone);
    if (link == nullptr) return own;
    const CloneView parent = CloneView::at(*clone.state, link->other_slot);
    RecipeBuffer buffer;
    const Mat3x4 joint = joint_matrix(parent.model(), describe(parent, fraction, buffer), link->joint);
    return world_matrix(parent, fraction) * joint * own;
}

Transform world_transform(const CloneView& clone) {
    return parent_link(clone) != nullptr ? to_transform(world_matrix(clone)) : clone.transform();
}

Transform& begin_move(const Clone& clone) {
    if (clone.details().moved_tick != present_tick(clone)) place(clone, clone.transform());
    return clone.transform();
}

void place(const Clone& clone, const Transform& transform) {
    Details& details = clone.details();
    details.previous_position = transform.position;
    details.previous_rotation = transform.rotation;
    details.moved_tick = present_tick(clone);
    clone.transform() = transform;
}

void move_by(const Clone& clone, const Transform& motion) {
    Transform& transform = begin_move(clone);
    const Vec3 scale = transform.scale, step = motion.position;
    transform.position =
        transform.position + rotate(transform.rotation, {step.x * scale.x, step.y * scale.y, step.z * scale.z});
    if (motion.rotation == Quat{}) return;
    // Seen through a mirror, a turn about an axis in the mirror's plane goes the other way.
    const float x = scale.x < 0 ? -1 : 1, y = scale.y < 0 ? -1 : 1, z = scale.z < 0 ? -1 : 1;
    const Quat turn = motion.rotation;
    transform.rotation = normalize(transform.rotation * Quat{turn.x * y * z, turn.y * x * z, turn.z * x * y, turn.w});
}

void detach(const Clone& clone) {
    const Attachment* link = parent_link(clone);
    if (link == nullptr) return;
    const Clone parent = Clone::at(*clone.state, link->other_slot);
    place(clone, world_transform(clone));
    Pool<Attachment>& links = clone.state->attachments;
    links.erase_if(parent.details().attachments,
                   [slot = clone.id().slot](const Attachment& each) { return each.other_slot == slot; });
    links.erase_if(clone.details().attachments, [](const Attachment& each) { return each.leads_to_parent(); });
}

}  // namespace bunshin::detail
