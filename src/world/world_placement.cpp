// World: where clones are.

#include <algorithm>

#include "base/text.h"
#include "world/placement.h"
#include "world/spring_clock.h"

namespace bunshin {

using namespace detail;

namespace {

void require_unattached(Call& call) {
    if (call.failed() || parent_link(call.clone) == nullptr) return;
    call.fail(concat("clone ", call.clone.id().slot, " is attached to clone ", parent_link(call.clone)->other_slot,
                     "; detach it, or attach it again with another offset"));
}

void require_root_motion(Call& call) {
    if (call.failed() || call.clone.rules->root) return;
    call.fail(concat("clone ", call.clone.id().slot, " has no root motion; see ControllerDef::root_motion"));
}

/// The longest chain of clones that ride on this one.
std::uint32_t riders(const Clone& clone) {
    std::uint32_t longest = 0;
    for (const Attachment& link : clone.state->attachments.list(clone.details().attachments)) {
        if (!link.leads_to_parent()) longest = std::max(longest, 1 + riders(Clone::at(*clone.state, link.other_slot)));
    }
    return longest;
}

Status check_chain(const Clone& clone, Clone parent) {
    for (std::uint32_t depth = 1 + riders(clone);; ++depth) {
        if (parent.id() == clone.id()) {
            return Error{ErrorCode::invalid_argument,
                         concat("clone ", clone.id().slot, " would be attached to itself")};
        }
        if (depth > max_attachment_depth) {
            return Error{ErrorCode::limit_exceeded, concat("attachments nest at most ", max_attachment_depth, " deep")};
        }
        const Attachment* link = parent_link(parent);
        if (link == nullptr) return {};
        parent = Clone::at(*clone.state, link->other_slot);
    }
}

}  // namespace

Result<Transform> World::transform(CloneId clone) const {
    const Call call(*data_, clone);
    if (call.failed()) return call.error();
    return world_transform(call.clone);
}

Result<Mat3x4> World::matrix(CloneId clone, float fraction) const {
    Call call(*data_, clone);
    call.number("fraction", fraction, 0, 1);
    if (call.failed()) return call.error();
    return world_matrix(call.clone, fraction);
}

Status World::set_transform(CloneId clone, const Transform& transform) {
    Call call(*data_, clone);
    const Transform checked = call.transform(transform);
    require_unattached(call);
    if (call.failed()) return call.error();
    begin_move(call.clone) = checked;
    return {};
}

Status World::set_position(CloneId clone, Vec3 position) {
    Call call(*data_, clone);
    call.vector("position", position);
    require_unattached(call);
    if (call.failed()) return call.error();
    begin_move(call.clone).position = position;
    return {};
}

Status World::teleport(CloneId clone, const Transform& transform) {
    Call call(*data_, clone);
    const Transform checked = call.transform(transform);
    require_unattached(call);
    if (call.failed()) return call.error();
    teleport_springs(*data_, call.clone, checked);
    place(call.clone, checked);
    data_->shown_of(clone).jump(*call.clone.rules, call.clone.row);
    return {};
}

Status World::move(CloneId clone, const Transform& motion) {
    Call call(*data_, clone);
    const Transform checked = call.transform(motion);
    if (motion.scale != Vec3{1, 1, 1}) call.fail("a motion cannot scale; use set_transform");
    require_unattached(call);
    if (call.failed()) return call.error();
    move_by(call.clone, checked);
    return {};
}

Status World::attach(CloneId clone, CloneId parent, Ref joint, const Transform& offset) {
    return attach(clone, parent, joint, offset, {});
}

Status World::attach(CloneId clone, CloneId parent, Ref joint, const Transform& offset, const AttachOptions& options) {
    Call call(*data_, clone);
    const Transform checked = call.transform(offset);
    if (call.failed()) return call.error();
    Call on_parent(*data_, parent);
    const std::uint32_t index = on_parent.joint(joint);
    if (on_parent.failed()) return on_parent.error();
    if (const Status status = check_chain(call.clone, on_parent.clone); !status) return call.refuse(status.error());
    make_room_to_attach(call.clone);
    make_room(data_->shown_of(parent).socket_joints, 1);
    detail::detach(call.clone);
    place(call.clone, checked);
    detail::attach(call.clone, on_parent.clone, index | (options.joint_scale ? 0 : Attachment::unscaled));
    data_->shown_of(parent).carry(on_parent.clone.row, index);
    return {};
}

Status World::detach(CloneId clone) {
    const Call call(*data_, clone);
    if (call.failed()) return call.error();
    detail::detach(call.clone);
    return {};
}

Status World::set_root_motion(CloneId clone, RootMotion mode) {
    Call call(*data_, clone);
    require_root_motion(call);
    if (call.failed()) return call.error();
    call.clone.root().mode = static_cast<std::uint32_t>(mode);
    return {};
}

Result<Transform> World::root_motion(CloneId clone) const {
    Call call(*data_, clone);
    require_root_motion(call);
    if (call.failed()) return call.error();
    return Transform{call.clone.root().position, call.clone.root().rotation};
}

}  // namespace bunshin
