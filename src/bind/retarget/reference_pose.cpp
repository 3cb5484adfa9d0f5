// Straightens a body from the pose that it was found in to the T. Where a bone points is plain to see. How it is
// twisted has to be inferred: from a bent elbow or knee, from the knuckles, and otherwise as the least that will do.

#include "bind/retarget/body.h"

namespace bunshin::bind {
namespace {

/// Builds differ in where the shoulders stand over the hip joints. More than this is a stoop, which a motion brings.
constexpr double upright_lean = 5 * degrees;

void find_offsets(Body& body) {
    for (BodyJoint& joint : body.joints) {
        if (joint.carrier == no_index) continue;
        const BodyJoint& carrier = body.joints[joint.carrier];
        joint.offset = carrier.straighten * (joint.place - carrier.place);
    }
}

/// From the joint's own axes to body space, in the reference pose.
Quaternion reference_axes(const Body& body, std::uint32_t node) {
    return body.joints[node].straighten * rotation_of(body.figure.pose.worlds[node]);
}

/// Whether the two have the same names for their limbs and trunk, and each of those bones lies alike in its joint's
/// axes.
bool share_axes(const Body& body, const Body& model, const Nodes& namesakes) {
    const auto in_own_axes = [](const Body& of, std::uint32_t node) {
        return undo(reference_axes(of, of.joints[node].carrier)) * of.joints[node].offset;
    };
    for (Role role = anatomy::role_of(Part::spine); role < anatomy::role_count; ++role) {
        const std::uint32_t ours = body.figure.roles.joints[role], theirs = model.figure.roles.joints[role];
        const Part part = anatomy::part_of(role);
        if (part == Part::jaw || part == Part::eye || part >= Part::toes || (ours == no_index && theirs == no_index))
            continue;
        if (ours == no_index || theirs == no_index || namesakes[theirs] != ours) return false;
        // Where a limb or a collar bone starts is a matter of build, and may be a matter of pose.
        const bool starts_a_limb = part == Part::collar || part == Part::upper_leg || part == Part::spine;
        const Vector a = in_own_axes(body, ours), b = in_own_axes(model, theirs);
        if (glm::length(a) > 0.02 * body.size && angle_between(a, b) > (starts_a_limb ? 50 : 25) * degrees)
            return false;
    }
    return true;
}

class Straightener {
public:
    explicit Straightener(Body& body)
        : body_(body),
          survey_(body.figure.survey),
          roles_(body.figure.roles),
          standing_(undo(facing(body.figure.up, body.figure.front))),
          marks_(body.joints.size()) {}

    void run() {
        for (BodyJoint& joint : body_.joints) joint.straighten = undo(body_.frame);
        set(body_.hips(), standing_);
        body_.grounded = is_grounded();
        if (!body_.limbs.empty()) trunk();
        for (std::size_t index = 0; index < body_.limbs.size(); ++index) {
            BodyLimb& limb = body_.limbs[index];
            const int side = static_cast<int>(index % 2);
            straighten_limb(limb);
            index < 2 ? hand(limb, side) : foot(limb, side);
        }
        find_offsets(body_);
    }

private:
    const Quaternion& turn_of(std::uint32_t node) const { return body_.joints[node].straighten; }
    Vector between(std::uint32_t from, std::uint32_t to) const {
        return body_.reference_place(to) - body_.reference_place(from);
    }
    Vector span(Part part) const { return between(roles_(part, right), roles_(part, left)); }

    /// Turns a joint and all that it carries.
    void turn(std::uint32_t top, const Quaternion& by) {
        for (const std::uint32_t node : body_.order) {
            BodyJoint& joint = body_.joints[node];
            marks_[node] = node == top || (joint.carrier != no_index && marks_[joint.carrier]);
            if (marks_[node]) joint.straighten = glm::normalize(by * joint.straighten);
        }
    }
    void set(std::uint32_t node, const Quaternion& to) { turn(node, to * undo(turn_of(node))); }

    bool is_grounded() const {
        if (body_.limbs.empty()) return true;
        const auto height = [&](const BodyLimb& leg) {
            return glm::dot(make_limb(survey_, leg.upper, leg.lower, leg.end).tip, body_.figure.up) / body_.size;
        };
        const double a = height(body_.leg(left)), b = height(body_.leg(right));
        const bool stands = std::ranges::all_of(sides, [&](int side) {
            const BodyLimb& leg = body_.leg(side);
            return cosine(last_bone(leg), -y_axis) > 0.8;
        });
        return stands && std::abs(a - b) < 0.03 &&
               (survey_.has_flesh() || (body_.figure.symmetric && a > 0.02 && a < 0.45));
    }

    /// The joint's own axis that is nearest to a direction of body space.
    Vector own_axis_near(std::uint32_t node, const Vector& direction) const {
        const Quaternion axes = reference_axes(body_, node);
        return axes * nearest_axis(undo(axes) * direction);
    }

    /// Takes the turn and the bend out of a frame of motion. Most rigs give the trunk's joints an axis that points to
    /// the side, and the hips show whether this one does.
    void square_up() {
        turn(body_.hips(), swing(span(Part::upper_leg), x_axis));
        const bool square_axes = own_axis_near(body_.hips(), x_axis).x > 0.999;
        if (square_axes) turn(body_.hips(), swing(own_axis_near(body_.hips(), y_axis), y_axis));
        Nodes chain = body_.spine;
        chain.insert(chain.end(), body_.neck.begin(), body_.neck.end());
        if (roles_(Part::head) != no_index) chain.push_back(roles_(Part::head));
        chain.resize(std::min<std::size_t>(chain.size(), 32));
        for (std::size_t i = 0; i < chain.size(); ++i) {
            if (i + 1 < chain.size()) turn(chain[i], swing(between(chain[i], chain[i + 1]), y_axis));
            if (square_axes) turn(chain[i], swing(own_axis_near(chain[i], x_axis), x_axis));
        }
        if (!square_axes) turn(body_.chest(), swing(span(Part::upper_arm), x_axis));
    }

    void trunk() {
        if (!body_.figure.symmetric) square_up();
        const auto middle = [&](Part part) { return body_.reference_place(roles_(part, right)) + span(part) / 2.0; };
        const double lean = angle_about(x_axis, y_axis, middle(Part::upper_arm) - middle(Part::upper_leg));
        turn(body_.hips(), turn_about(x_axis, std::clamp(lean, -upright_lean, upright_lean) - lean));
        const std::uint32_t head = roles_(Part::head);
        if (head == no_index) return;
        if (body_.figure.symmetric) return set(head, standing_);
        if (own_axis_near(head, x_axis).x > 0.999) turn(head, swing(own_axis_near(head, y_axis), y_axis));
    }

    Vector last_bone(const BodyLimb& limb) const {
        const std::uint32_t last = limb.lower != no_index ? limb.lower : limb.upper;
        if (limb.end != no_index) return between(last, limb.end);
        return turn_of(last) * (make_limb(survey_, limb.upper, limb.lower, limb.end).tip - survey_[last].place);
    }

    void straighten_limb(const BodyLimb& limb) {
        if (limb.lower == no_index) return turn(limb.upper, swing(last_bone(limb), limb.axis));
        turn(limb.upper, swing(between(limb.upper, limb.lower), limb.axis));
        const double bend = angle_between(limb.axis, last_bone(limb));
        const double twist = angle_about(limb.axis, last_bone(limb), limb.bend);
        // A rest pose may curve a limb some way that it does not hinge: bow legs, drooping arms, a bird's knees.
        double trust = ease(12 * degrees, 30 * degrees, bend);
        if ((body_.figure.symmetric || survey_.has_flesh()) && std::abs(twist) > 60 * degrees) {
            const bool by_design = body_.figure.symmetric && (limb.axis.y != 0 || std::abs(twist) > 135 * degrees);
            trust = by_design ? 0 : ease(35 * degrees, 50 * degrees, bend);
        }
        turn(limb.upper, turn_about(limb.axis, twist * trust));
        turn(limb.lower, swing(last_bone(limb), limb.axis));
    }

    void hand(BodyLimb& arm, int side) {
        if (arm.end == no_index) return;
        Nodes knuckles;
        Vector middle(0);
        for (int finger = 1; finger < anatomy::finger_count; ++finger) {
            const std::uint32_t knuckle = roles_(anatomy::finger_part(finger, 0), side);
            if (knuckle == no_index) continue;
            knuckles.push_back(knuckle);
            middle += between(arm.end, knuckle);
        }
        // One finger may stand for the whole hand or be its index, so it only corrects a wrist that is clearly bent.
        const double bend = angle_between(middle, arm.axis);
        const double trust = knuckles.size() > 1 ? 1 : ease(15 * degrees, 30 * degrees, bend);
        turn(arm.end, scene::slerp(no_turn, swing(middle, arm.axis), trust));

        double roll = 0;
        if (knuckles.size() > 1) {
            roll = angle_about(arm.axis, between(knuckles.back(), knuckles.front()), z_axis);
        } else if (const std::uint32_t thumb = roles_(Part::thumb, side); thumb != no_index) {
            const Nodes& beyond = survey_[thumb].children;
            roll = angle_about(arm.axis, between(arm.end, beyond.empty() ? thumb : beyond[0]), Vector(0, -0.5, 1));
            roll *= ease(45 * degrees, 70 * degrees, std::abs(roll));
        }
        const double by_forearm =
            arm.lower == no_index ? 0 : roll / 2 * ease(20 * degrees, 45 * degrees, std::abs(roll));
        if (by_forearm != 0) turn(arm.lower, turn_about(arm.axis, by_forearm));
        turn(arm.end, turn_about(arm.axis, roll - by_forearm));
        for (int finger = 1; finger < anatomy::finger_count; ++finger) straighten_finger(arm, finger, side);

        const SurveyedJoint& joint = survey_[arm.end];
        const double fleshy = glm::distance(joint.centre, joint.place);
        arm.pad = arm.axis * (knuckles.empty() ? (fleshy > 0 ? fleshy : 0.13 * arm.length())
                                               : 0.75 * glm::length(between(arm.end, knuckles[0])));
    }

    void straighten_finger(const BodyLimb& arm, int finger, int side) {
        for (int part = 0; part < anatomy::finger_parts; ++part) {
            const std::uint32_t node = roles_(anatomy::finger_part(finger, part), side);
            if (node == no_index || survey_[node].children.empty()) return;
            turn(node, swing(between(node, survey_[node].children[0]), arm.axis));
        }
    }

    void foot(BodyLimb& leg, int side) {
        if (leg.end == no_index) {
            measure_sole(leg);
            return;
        }
        if (body_.grounded) set(leg.end, standing_);
        const std::uint32_t toes = roles_(Part::toes, side);
        const Nodes& children = survey_[leg.end].children;
        const std::uint32_t ball = toes != no_index || children.empty() ? toes : children[0];
        const Vector forward = ball == no_index ? Vector(0) : between(leg.end, ball);
        const double yaw = angle_about(y_axis, forward, z_axis);
        if (glm::length(across(unit(forward), y_axis)) > 0.3 && std::abs(yaw) < 75 * degrees) {
            turn(leg.end, turn_about(y_axis, yaw));
            leg.pad = between(leg.end, ball);
        }
        const double toe_tip = measure_sole(leg);
        // A foot with no toes is stiff, and rolls over its tip.
        if (toes == no_index && survey_.has_flesh())
            leg.pad = toe_tip > 0 ? Vector(0, -leg.sole, 0.85 * toe_tip) : Vector(0);
        if (!survey_.has_flesh() && leg.pad == Vector(0)) leg.pad = {0, -leg.sole, 0.15 * leg.length()};
    }

    /// The shoe may belong to the shin. Returns how far the foot's own skin reaches ahead of the ankle.
    double measure_sole(BodyLimb& leg) const {
        const std::uint32_t shin = leg.lower != no_index ? leg.lower : leg.upper;
        const Vector ankle = make_limb(survey_, leg.upper, leg.lower, leg.end).tip;
        double toe_tip = 0;
        std::optional<double> sole;
        for (const FleshPoint& point : survey_.flesh()) {
            const bool of_foot = survey_.within(point.node, leg.end);
            if (!of_foot && point.node != shin) continue;
            const Vector offset = turn_of(of_foot ? leg.end : shin) * (point.place - ankle);
            sole = std::max(sole.value_or(-offset.y), -offset.y);
            if (of_foot) toe_tip = std::max(toe_tip, offset.z);
        }
        const bool on_the_ground = !survey_.has_flesh() && body_.grounded;
        leg.sole = on_the_ground ? glm::dot(ankle, body_.figure.up) : sole.value_or(std::max(-leg.pad.y, 0.0));
        return toe_tip;
    }

    Body& body_;
    const Survey& survey_;
    const Roles& roles_;
    Quaternion standing_;  ///< From the figure's pose to body space, as a whole.
    std::vector<bool> marks_;
};

}  // namespace

void find_reference_pose(Body& body) { Straightener(body).run(); }

void borrow_reference_pose(Body& body, const Body& model, const Nodes& namesakes) {
    if (body.figure.survey.has_flesh() || (body.figure.symmetric && body.grounded) ||
        !share_axes(body, model, namesakes))
        return;
    std::vector<std::optional<Quaternion>> borrowed(body.joints.size());
    for (std::uint32_t node = 0; node < namesakes.size(); ++node) {
        if (namesakes[node] == no_index || !model.figure.survey.within(node, model.hips())) continue;
        borrowed[namesakes[node]] =
            reference_axes(model, node) * undo(rotation_of(body.figure.pose.worlds[namesakes[node]]));
    }
    const auto foot = [&](int side) {
        return body.leg(side).end == no_index ? no_turn : body.joints[body.leg(side).end].straighten;
    };
    const std::array before = {foot(left), foot(right)};
    for (const std::uint32_t node : body.order) {
        BodyJoint& joint = body.joints[node];
        if (node == body.hips())
            joint.straighten = borrowed[node].value_or(joint.straighten);
        else if (body.figure.survey.within(node, body.hips()))
            joint.straighten = borrowed[node].value_or(body.joints[joint.carrier].straighten);
    }
    find_offsets(body);
    for (const int side : sides) {
        BodyLimb& leg = body.limbs[2 + side];
        leg.pad = foot(side) * undo(before[side]) * leg.pad;
    }
    body.level_feet = true;
}

}  // namespace bunshin::bind
