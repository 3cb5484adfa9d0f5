#include "bind/retarget/poser.h"

#include <iterator>

namespace bunshin::bind {

Poser::Poser(const Body& ours, const Body& theirs, const Pairing& pairing, bool with_arms)
    : ours_(ours), theirs_(theirs), pairing_(pairing), pose_(ours.joints.size()) {
    std::vector<bool> needed(ours.joints.size());
    needed[ours.hips()] = true;
    for (std::size_t index = with_arms ? 0 : 2; index < ours.limbs.size(); ++index) {
        const BodyLimb& limb = ours.limbs[index];
        for (std::uint32_t node : {limb.upper, limb.lower, limb.end}) {
            for (; node != no_index && !needed[node]; node = ours.joints[node].carrier) needed[node] = true;
        }
    }
    std::ranges::copy_if(pairing.order, std::back_inserter(to_limbs_),
                         [&](std::uint32_t node) { return needed[node]; });
}

Vector Poser::scaled_seat(const Placed* theirs) const {
    const auto soles = [](const Body& body) {
        return body.limbs.empty() ? 0 : (body.leg(left).sole + body.leg(right).sole) / 2;
    };
    return (seat_of(theirs_, theirs) - y_axis * soles(theirs_)) * pairing_.scale + y_axis * soles(ours_);
}

/// Directions come from the motion's places, since it may stretch a limb or move a foot by itself.
void Poser::aim_limb(std::size_t index) {
    const BodyLimb& limb = theirs_.limbs[index];
    const Vector start = source_[limb.upper].place, tip = tip_of(limb, source_);
    const auto aimed = [&](std::uint32_t joint, const Vector& direction) {
        return swing(source_[joint].turn * limb.axis, direction) * source_[joint].turn;
    };
    if (limb.lower == no_index || ours_.limbs[index].lower == no_index) {
        bones_[index].fill(aimed(pairing_.uppers[index], tip - start));
        return;
    }
    const Vector middle = source_[limb.lower].place;
    bones_[index] = {aimed(pairing_.uppers[index], middle - start), aimed(limb.lower, tip - middle)};
}

void Poser::copy(const Placed* theirs, const Vector& seat, const Placed& root) {
    source_ = theirs;
    root_ = root;
    tilts_.fill(no_turn);
    for (std::size_t limb = 0; limb < ours_.limbs.size(); ++limb) aim_limb(limb);
    hips_ = Vector(0);
    place(to_limbs_);
    hips_ = seat - seat_of(ours_, pose());
    for (const std::uint32_t node : to_limbs_) pose_[node].place += hips_;
}

Quaternion Poser::limb_turn(const Drive& drive) const {
    const Quaternion& bone = bones_[drive.from][drive.to];
    const BodyLimb& limb = ours_.limbs[drive.from];
    const std::uint32_t their_end = theirs_.limbs[drive.from].end;
    if (drive.share == 0 || (drive.to == 1 && their_end == no_index)) return bone;
    const Quaternion bent = drive.to == 0 ? undo(pose_[ours_.joints[limb.upper].carrier].turn) * bone
                                          : undo(bone) * source_[their_end].turn;
    const double twist = twist_of(bent, limb.axis);
    // Half a turn one way is half a turn the other, so the share fades before it would jump.
    return bone * turn_about(limb.axis, drive.share * twist * ease(180 * degrees, 130 * degrees, std::abs(twist)));
}

void Poser::place(const Nodes& order) {
    for (const std::uint32_t node : order) {
        const BodyJoint& joint = ours_.joints[node];
        const Drive& drive = pairing_.drives[node];
        const Placed carrier =
            joint.carrier == no_index ? Placed{.place = ours_.to_body(joint.place)} : pose_[joint.carrier];
        Placed& placed = pose_[node];
        placed = {carrier.turn, carrier.place + carrier.turn * joint.offset};
        if (drive.kind == Drive::Kind::blend) {
            const Quaternion& to = source_[drive.to].turn;
            placed.turn = drive.from == drive.to ? to : scene::slerp(source_[drive.from].turn, to, drive.share);
        } else if (drive.kind == Drive::Kind::relative) {
            const Placed &from = source_[drive.from], &to = source_[drive.to];
            placed.turn = carrier.turn * undo(from.turn) * to.turn;
            const BodyJoint &their_from = theirs_.joints[drive.from], &their_to = theirs_.joints[drive.to];
            const Vector moved =
                undo(from.turn) * (to.place - from.place) - their_from.straighten * (their_to.place - their_from.place);
            placed.place += carrier.turn * moved * drive.share;
        } else if (drive.kind == Drive::Kind::limb) {
            placed.turn = limb_turn(drive);
        }
        for (const int side : sides) {
            if (node == ours_.figure.roles(Part::foot, side)) placed.turn = tilts_[side] * placed.turn;
        }
        if (node == ours_.hips()) placed.place = hips_;
        if (node == ours_.figure.roles(Part::root)) placed = {root_.turn, placed.place + root_.place};
    }
}

void Poser::reach(std::size_t index, const Vector& goal) {
    const BodyLimb& limb = ours_.limbs[index];
    auto& [upper, lower] = bones_[index];
    const Vector wanted = goal - pose_[limb.upper].place;
    const Vector a = upper * limb.axis * limb.lengths[0];
    Vector b = lower * limb.axis * limb.lengths[1];
    if (limb.lower != no_index) {
        // A limb that is nearly straight has no plane of its own, and bends the way that its joint does.
        const Vector normal = glm::cross(unit(a), unit(b));
        const double own = glm::dot(a, b) < 0 ? 1 : ease(0.1, 0.4, glm::length(normal));
        const Vector hinge = unit(glm::mix(upper * glm::cross(limb.axis, limb.bend), unit(normal), own));
        const double product = limb.lengths[0] * glm::length(across(b, hinge));
        const double bend = angle_about(hinge, a, b);
        const double cosine_needed = (glm::dot(wanted, wanted) - glm::dot(a, a) - glm::dot(b, b)) / (2 * product);
        const double needed = product > 0 ? std::acos(std::clamp(cosine_needed, -1.0, 1.0)) : bend;
        double change = needed - bend;
        // One that is bent a little backwards has to pass through straight.
        const double shortening = (glm::length(a + b) - glm::length(wanted)) / limb.length();
        if (bend < 0) change = shortening > 0 ? change * ease(0, 0.004, shortening) : -needed - bend;
        lower = turn_about(hinge, change) * lower;
        b = lower * limb.axis * limb.lengths[1];
    }
    const Quaternion aim = swing(a + b, wanted);
    upper = aim * upper;
    lower = aim * lower;
}

void Poser::keep_hands_together() {
    const std::vector<BodyLimb>&arms = ours_.limbs, &others = theirs_.limbs;
    const Vector their_gap = pad_of(others[left], source_) - pad_of(others[right], source_);
    const double hold = ease(0.75, 0.45, glm::length(their_gap) / others[left].length());
    if (hold == 0) return;
    const Vector gap = pad_of(arms[left], pose()) - pad_of(arms[right], pose());
    const Vector closing = (their_gap * (arms[left].length() / others[left].length()) - gap) * (hold / 2);
    std::array<Vector, 2> goals = {tip_of(arms[left], pose()) + closing, tip_of(arms[right], pose()) - closing};
    // Short arms on a broad chest meet nearer to it.
    for (int round = 0; round < 16; ++round) {
        const int side = round % 2;
        const Vector outward = goals[side] - pose_[arms[side].upper].place;
        const double now = glm::distance(tip_of(arms[side], pose()), pose_[arms[side].upper].place);
        const double excess = std::max(glm::length(outward) - std::max(now, 0.995 * arms[side].length()), 0.0);
        for (Vector& goal : goals) goal -= unit(outward) * excess;
    }
    for (const int side : sides) reach(side, goals[side]);
}

}  // namespace bunshin::bind
