#include "bind/retarget/body.h"

#include <glm/gtc/quaternion.hpp>

#include "base/text.h"
#include "scene/source.h"

namespace bunshin::bind {
namespace {

void hang(Body& body, std::uint32_t node, std::uint32_t from) {
    if (node != no_index && from != no_index && !body.figure.survey.within(node, from))
        body.joints[node].carrier = from;
}

/// The joints on the way through `stops`, of which any may be missing or hang elsewhere.
Nodes thread_through(Body& body, std::uint32_t from, std::initializer_list<Part> stops) {
    Nodes chain;
    for (const Part part : stops) {
        const std::uint32_t stop = body.figure.roles(part);
        if (stop == no_index) continue;
        hang(body, stop, from);
        for (const std::uint32_t node : body.figure.survey.path(from, stop)) {
            if (!body.nodes[node].helper) chain.push_back(node);
        }
        from = stop;
    }
    return chain;
}

void link_trunk(Body& body) {
    const Roles& roles = body.figure.roles;
    body.spine =
        thread_through(body, body.hips(), {Part::spine, Part::chest, Part::upper_chest, Part::neck, Part::head});
    std::erase(body.spine, roles(Part::head));
    const auto neck = std::ranges::find(body.spine, roles(Part::neck));
    body.neck.assign(neck, body.spine.end());
    body.spine.erase(neck, body.spine.end());
}

void link_limb(Body& body, Part upper, int side) {
    const Roles& roles = body.figure.roles;
    const Survey& survey = body.figure.survey;
    const bool is_arm = upper == Part::upper_arm;
    const BodyLimb& limb = body.limbs.emplace_back(BodyLimb{
        .upper = roles(upper, side),
        .lower = roles(upper + 1, side),
        .end = roles(upper + 2, side),
        .axis = is_arm ? (side == left ? x_axis : -x_axis) : -y_axis,
        .bend = is_arm ? z_axis : -z_axis,
    });
    const std::uint32_t collar = is_arm ? roles(Part::collar, side) : no_index;
    const std::uint32_t start = collar != no_index ? collar : limb.upper;
    if (!is_arm) hang(body, start, body.hips());
    if (is_arm && (body.spine.empty() || !survey.within(start, body.spine.front()))) hang(body, start, body.chest());
    hang(body, limb.upper, collar);
    hang(body, limb.lower, limb.upper);
    hang(body, limb.end, limb.lower != no_index ? limb.lower : limb.upper);
    if (limb.lower == no_index || limb.end == no_index) return;
    for (const std::uint32_t palm : survey[limb.lower].children) {
        const bool beside = survey.distance(palm, limb.end) < 0.02 * survey.distance(limb.lower, limb.end);
        if (beside && !survey.within(limb.end, palm)) body.joints[palm].carrier = limb.end;
    }
}

/// Joints of the body's own skin that hang from no part of it would be left behind. Each goes with the nearest bone.
void link_strays(const scene::Scene& scene, Body& body) {
    const Survey& survey = body.figure.survey;
    const auto& roles = body.figure.roles.joints;
    std::vector<bool> moves(survey.size()), in_skin(survey.size());
    for (Role role = anatomy::role_of(Part::hips); role < anatomy::role_count; ++role) {
        if (roles[role] != no_index) moves[roles[role]] = true;
    }
    for (const scene::Instance& instance : scene.instances) {
        if (std::ranges::none_of(instance.skin, [&](const scene::SkinJoint& joint) { return moves[joint.node]; }))
            continue;
        for (const scene::SkinJoint& joint : instance.skin) in_skin[joint.node] = true;
    }
    for (std::uint32_t node = 0; node < survey.size(); ++node) {
        const std::uint32_t parent = survey[node].parent;
        if (body.joints[node].carrier != parent || (parent != no_index && moves[parent])) moves[node] = true;
        if (moves[node] || !in_skin[node] || survey[node].flesh == 0 || survey.within(body.hips(), node)) continue;
        double nearest = 0.5 * body.size;
        for (Role role = anatomy::role_of(Part::hips); role < anatomy::role_count; ++role) {
            if (roles[role] == no_index || survey.within(roles[role], node)) continue;
            const SurveyedJoint& bone = survey[roles[role]];
            const double gap = glm::distance(bone.centre, survey[node].centre) - bone.radius;
            if (gap >= nearest) continue;
            nearest = gap;
            body.joints[node].carrier = roles[role];
            moves[node] = true;
        }
    }
}

void order_joints(Body& body) {
    std::vector<Nodes> carried(body.joints.size());
    for (std::uint32_t node = 0; node < body.joints.size(); ++node) {
        const std::uint32_t carrier = body.joints[node].carrier;
        (carrier == no_index ? body.order : carried[carrier]).push_back(node);
    }
    for (std::size_t next = 0; next < body.order.size(); ++next) {
        const Nodes& more = carried[body.order[next]];
        body.order.insert(body.order.end(), more.begin(), more.end());
    }
    if (body.order.size() < body.joints.size())
        throw scene::ImportError("its roles contradict its hierarchy: some joints would carry each other",
                                 ErrorCode::invalid_argument);
}

void place_joints(Body& body, const scene::Pose& stored) {
    for (const std::uint32_t node : body.order) {
        BodyJoint& joint = body.joints[node];
        joint.place = Vector(stored.worlds[node][3]);
        if (joint.carrier == no_index) continue;
        const glm::dmat3 was(stored.worlds[joint.carrier]), is(body.figure.pose.worlds[joint.carrier]);
        Vector offset = joint.place - Vector(stored.worlds[joint.carrier][3]);
        if (std::isnormal(glm::determinant(was))) offset = is * (glm::inverse(was) * offset);
        joint.place = body.joints[joint.carrier].place + offset;
    }
}

void measure_limbs(Body& body) {
    const Survey& survey = body.figure.survey;
    for (BodyLimb& limb : body.limbs) {
        limb.lengths = make_limb(survey, limb.upper, limb.lower, limb.end).lengths;
        const auto gap = [&](std::uint32_t a, std::uint32_t b) {
            return glm::distance(body.joints[a].place, body.joints[b].place);
        };
        if (limb.lower != no_index) limb.lengths[0] = gap(limb.upper, limb.lower);
        if (limb.lower != no_index && limb.end != no_index) limb.lengths[1] = gap(limb.lower, limb.end);
    }
    body.size = (body.leg(left).length() + body.leg(right).length()) / 2;
}

Vector between_hips(const Body& body, const scene::Pose& pose) {
    if (body.limbs.empty()) return {pose.worlds[body.hips()][3]};
    return Vector(pose.worlds[body.leg(left).upper][3] + pose.worlds[body.leg(right).upper][3]) / 2.0;
}

double lowest_point(const Body& body, const Vector& up) {
    const Survey& survey = body.figure.survey;
    double lowest = HUGE_VAL;
    for (const FleshPoint& point : survey.flesh()) {
        if (survey.within(point.node, body.hips())) lowest = std::min(lowest, glm::dot(point.place, up));
    }
    for (std::uint32_t node = 0; node < survey.size(); ++node) {
        if (survey.within(node, body.hips())) lowest = std::min(lowest, glm::dot(survey[node].place, up));
    }
    return lowest;
}

/// Files put the ground at 0 and the character over the origin, unless the stored pose clearly stands elsewhere.
void find_origin(const scene::Scene& scene, Body& body, const scene::Pose& stored) {
    const Vector up = body.frame * y_axis;
    double ground = body.limbs.empty() ? lowest_point(body, up) : HUGE_VAL;
    bool at_rest = body.figure.symmetric;
    for (const BodyLimb& limb : body.limbs) {
        const std::uint32_t last = limb.end != no_index ? limb.end : limb.upper;
        for (const std::uint32_t node : {limb.upper, last})
            at_rest =
                at_rest && glm::distance(stored.worlds[node][3], body.figure.pose.worlds[node][3]) < 1e-3 * body.size;
        if (limb.axis.y == 0) continue;
        const double ankle = glm::dot(Vector(stored.worlds[last][3]), up) - (limb.end != no_index ? 0 : limb.length());
        ground = std::min(ground, ankle - limb.sole);
    }
    const bool has_flesh = body.figure.survey.has_flesh();
    const bool elsewhere = std::abs(ground) > 0.02 * body.size && (at_rest || ground < -0.25 * body.size);
    if (!elsewhere || (!has_flesh && !scene.takes.empty()) || cosine(up, body.figure.up) < 0.99) ground = 0;

    Vector over = undo(body.frame) * across(between_hips(body, stored), up);
    if (glm::length(over) < 0.5 * body.size || !body.figure.symmetric) over = {at_rest ? over.x : 0, 0, 0};
    body.origin = body.frame * over + up * ground;
}

}  // namespace

Body::Body(const scene::Scene& scene, Figure found, BodyPlan plan, const AxesChoice& axes)
    : nodes(scene.nodes), figure(std::move(found)), joints(scene.nodes.size()) {
    for (std::uint32_t node = 0; node < joints.size(); ++node) joints[node].carrier = nodes[node].parent;
    const Vector up = axes.up.value_or(figure.up);
    frame = facing(up, axes.front.value_or(swing(figure.up, up) * figure.front));
    if (plan == BodyPlan::humanoid) {
        link_trunk(*this);
        for (const Part upper : {Part::upper_arm, Part::upper_leg}) {
            for (const int side : sides) link_limb(*this, upper, side);
        }
        size = make_limb(figure.survey, leg(left).upper, leg(left).lower, leg(left).end).length();
    } else {
        figure.symmetric = true;
        figure.up = up;
        figure.front = frame * z_axis;
        size = glm::dot(figure.survey[hips()].place, up) - lowest_point(*this, up);
        size = std::max(size, 0.1 * figure.survey[hips()].reach);
    }
    if (!std::isnormal(size)) throw scene::ImportError("its skeleton has no size");
    link_strays(scene, *this);
    order_joints(*this);
    const scene::Pose stored = scene::evaluate(scene);
    place_joints(*this, stored);
    if (plan == BodyPlan::humanoid) measure_limbs(*this);

    find_reference_pose(*this);
    find_origin(scene, *this, stored);
}

Vector Body::reference_place(std::uint32_t node) const {
    Vector place(0);
    for (; node != hips() && joints[node].carrier != no_index; node = joints[node].carrier) {
        const BodyJoint& carrier = joints[joints[node].carrier];
        place += carrier.straighten * (joints[node].place - carrier.place);
    }
    return place;
}

LocalFrame Body::local_frame(std::uint32_t node) const {
    const std::uint32_t parent = nodes[node].parent;
    Matrix above = parent == no_index ? Matrix(1) : figure.pose.worlds[parent];
    if (!std::isnormal(glm::determinant(above))) above = Matrix(1);  // a scale of 0 hides whatever is below it
    const Quaternion parent_straighten = parent == no_index ? undo(frame) : joints[parent].straighten;
    // Rotations pass through a mirror as they do through its negative, which is a rotation.
    const bool mirrored = glm::determinant(glm::dmat3(above)) < 0;
    const Quaternion axes = rotation_of(above) * (mirrored ? Quaternion(0, x_axis) : no_turn);
    return {undo(parent_straighten * axes),
            joints[node].straighten * axes * glm::normalize(figure.pose.locals[node].rotation),
            glm::inverse(glm::dmat3(above)) * glm::mat3_cast(undo(parent_straighten))};
}

}  // namespace bunshin::bind
