#include "world/placement.h"

#include "pose/chain.h"
#include "world/describe.h"

namespace bunshin::detail {
namespace {

BUNSHIN_NOINLINE Mat3x4 attached_matrix(const CloneView& clone, const Attachment& link, float fraction) {
    const CloneView parent = CloneView::at(*clone.state, link.other_slot);
    RecipeBuffer buffer;
    const Mat3x4 joint = joint_matrix(parent.model(), describe(parent, fraction, buffer), link.joint());
    return world_matrix(parent, fraction) * as_attached(link, joint) * own_matrix(clone, fraction);
}

}  // namespace

Mat3x4 as_attached(const Attachment& link, const Mat3x4& joint) {
    Mat3x4 matrix = joint;
    for (int column = 0; link.drops_scale() && column < 3; ++column) {
        const float size = inlined::length(inlined::column(joint, column)), factor = size > 0 ? 1 / size : 0;
        for (auto& row : matrix.m) row[column] *= factor;
    }
    return matrix;
}

Mat3x4 world_matrix(const CloneView& clone, float fraction) {
    const Attachment* link = parent_link(clone);
    if (link == nullptr) return own_matrix(clone, fraction);
    return attached_matrix(clone, *link, fraction);
}

Transform world_transform(const CloneView& clone) {
    return parent_link(clone) != nullptr ? to_transform(world_matrix(clone)) : clone.transform();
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
        inlined::add(transform.position,
                     inlined::rotate(transform.rotation, {step.x * scale.x, step.y * scale.y, step.z * scale.z}));
    if (motion.rotation == Quat{}) return;
    transform.rotation = normalize(transform.rotation * mirrored(motion.rotation, scale));
}

void make_room_to_attach(const Clone& clone) {
    clone.state->attachments.make_room(2);
    make_room_for(clone.state->mounts, clone.id().slot + std::size_t{1});
}

void attach(const Clone& clone, const Clone& parent, std::uint32_t socket) {
    State& state = *clone.state;
    const std::uint32_t slot = clone.id().slot;
    Link &own = clone.details().attachments, &parents = parent.details().attachments;
    state.attachments.append(own, {parent.id().slot, socket});
    state.attachments.append(parents, {slot, no_index});
    if (state.mounts.size() <= slot) state.mounts.resize(slot + std::size_t{1});
    state.mounts[slot] = {state.attachments.last(own), state.attachments.last(parents)};
}

void detach(const Clone& clone) {
    const Attachment* link = parent_link(clone);
    if (link == nullptr) return;
    const Clone parent = Clone::at(*clone.state, link->other_slot);
    place(clone, world_transform(clone));
    const Mount mount = std::exchange(clone.state->mounts[clone.id().slot], {});
    clone.state->attachments.erase(parent.details().attachments, mount.parents);
    clone.state->attachments.erase(clone.details().attachments, mount.own);
}

}  // namespace bunshin::detail
