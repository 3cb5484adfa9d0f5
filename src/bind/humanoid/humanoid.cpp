#include "bind/humanoid/humanoid.h"

#include "base/text.h"
#include "bind/humanoid/bind_pose.h"
#include "scene/source.h"

namespace bunshin::bind {
namespace {

using detail::concat;
using detail::quote;

constexpr std::array<std::uint32_t Limb::*, 3> limb_slots = {&Limb::upper, &Limb::lower, &Limb::end};

/// Calls `visit(limb's joint, its part, its side)` for all twelve.
template <class Visit>
void for_each_limb_joint(Limbs& limbs, const Visit& visit) {
    for (const int side : sides) {
        for (int slot = 0; slot < 3; ++slot) {
            visit(limbs.arms[side].*limb_slots[slot], Part::upper_arm + slot, side);
            visit(limbs.legs[side].*limb_slots[slot], Part::upper_leg + slot, side);
        }
    }
}

/// A later statement overrules an earlier one, about a role or about a joint.
void apply_stated(const scene::Scene& scene, Roles& roles) {
    for (const anatomy::StatedRole& stated : scene.roles) {
        std::ranges::replace(roles.joints, stated.node, no_index);
        roles.joints[stated.role] = stated.node;
    }
}

/// From the ankle towards the toes: by the skin around it or, with none, by the joints beyond it.
Vector foot_of(const Survey& survey, const Limb& leg) {
    Vector sum(0);
    double count = 0;
    for (const FleshPoint& point : survey.flesh()) {
        const bool of_leg =
            survey.within(point.node, leg.upper) && glm::distance(point.place, leg.tip) < 0.5 * leg.lengths[1];
        if (!of_leg && !survey.within(point.node, leg.end)) continue;
        sum += point.place - leg.tip;
        count += 1;
    }
    if (count > 0 || leg.end == no_index) return sum * (2 / std::max(count, 1.0));
    for (std::uint32_t node = leg.end;
         !survey[node].children.empty() && survey[node].depth < survey[leg.end].depth + 2;) {
        node = survey[node].children[0];
        sum += survey[node].place - leg.tip;
    }
    return sum;
}

/// From -1 to 1: how clearly the knees point to the front, if the first limbs are the left ones.
template <class PlaceOf>
double knees_ahead(const Limbs& limbs, const PlaceOf& place_of) {
    const Vector span = unit(place_of(limbs.legs[0].upper) - place_of(limbs.legs[1].upper));
    double ahead = 0;
    for (const Limb& leg : limbs.legs) {
        if (leg.end == no_index) continue;
        const Vector thigh = unit(place_of(leg.lower) - place_of(leg.upper)),
                     shin = unit(place_of(leg.end) - place_of(leg.lower));
        ahead += std::clamp(2.5 * glm::dot(glm::cross(thigh, shin), span), -1.0, 1.0) / 2;
    }
    return ahead;
}

double knees_in_motion(const scene::Scene& scene, const Limbs& limbs) {
    double ahead = 0;
    for (const scene::Take& take : std::span(scene.takes).first(std::min<std::size_t>(scene.takes.size(), 4))) {
        for (const double moment : {0.3, 0.6}) {
            const scene::Pose pose = scene::evaluate(scene, take, moment * take.duration);
            ahead += knees_ahead(limbs, [&](std::uint32_t node) { return Vector(pose.worlds[node][3]); });
        }
    }
    return std::clamp(ahead, -2.0, 2.0);
}

/// Above 0 if the first limbs are the left ones. Feet and knees point to the front, which outweighs a name.
double votes_for_left(const scene::Scene& scene, const Survey& survey, const Limbs& limbs, const Limbs& stated) {
    const Vector span = survey[limbs.legs[0].upper].place - survey[limbs.legs[1].upper].place;
    const Vector front = unit(glm::cross(span, middle_of(survey, limbs.arms) - middle_of(survey, limbs.legs)));
    double votes = 0.3 * front.z + knees_ahead(limbs, [&](std::uint32_t node) { return survey[node].place; });
    for (const Limb& leg : limbs.legs) {
        const Vector shin = leg.tip - survey[leg.lower == no_index ? leg.upper : leg.lower].place;
        votes +=
            2 * std::clamp(glm::dot(across(foot_of(survey, leg), unit(shin)), front) / (0.1 * leg.length()), -1.0, 1.0);
    }
    if (std::abs(votes) < 2) votes += knees_in_motion(scene, limbs);
    for (const int side : sides) {
        for (const Limb& limb : {limbs.legs[side], limbs.arms[side]}) {
            if (const int named = survey[limb.upper].hint.side; named >= 0) votes += named == side ? 0.3 : -0.3;
            for (const int known : sides) {
                for (const auto slot : limb_slots) {
                    const bool is_stated =
                        limb.*slot == stated.arms[known].*slot || limb.*slot == stated.legs[known].*slot;
                    if (limb.*slot != no_index && is_stated) votes += known == side ? 100 : -100;
                }
            }
        }
    }
    return votes;
}

/// A rest pose that stands within a few degrees of the file's axes is meant to stand along them.
void find_axes(const Limbs& limbs, Figure& figure) {
    const Survey& survey = figure.survey;
    const Vector hips = middle_of(survey, limbs.legs), trunk = middle_of(survey, limbs.arms) - hips;
    const Vector legs = hips - (limbs.legs[0].tip + limbs.legs[1].tip) / 2.0;
    const Vector up = unit(cosine(legs, trunk) > 0.5 ? trunk + legs : trunk);
    figure.up = up.y > 0.7 ? y_axis : cosine(up, nearest_axis(up)) > 0.85 ? nearest_axis(up) : up;
    const Vector span = survey[limbs.legs[0].upper].place - survey[limbs.legs[1].upper].place;
    const Vector shoulders = survey[limbs.arms[0].upper].place - survey[limbs.arms[1].upper].place;
    const Vector front = unit(glm::cross(unit(span) + unit(shoulders), figure.up));
    const bool square = std::abs(cosine(span, shoulders)) > 0.999;
    const Vector axis = nearest_axis(front);
    figure.front = unit(across(cosine(front, axis) > (square ? 0.95 : 0.7) ? axis : front, figure.up));
}

bool is_symmetric(const Limbs& limbs, const Figure& figure) {
    const Survey& survey = figure.survey;
    const Vector side = glm::cross(figure.up, figure.front), middle = middle_of(survey, limbs.legs);
    for (const LimbPair& pair : {limbs.arms, limbs.legs}) {
        for (const auto slot : limb_slots) {
            const std::uint32_t a = pair[left].*slot, b = pair[right].*slot;
            if (a == no_index || b == no_index) continue;
            const Vector mirrored = survey[a].place - 2 * glm::dot(survey[a].place - middle, side) * side;
            // A captured performer's two sides differ by a few centimetres.
            if (glm::distance(mirrored, survey[b].place) > 0.07 * limbs.legs[left].length()) return false;
        }
    }
    return true;
}

/// Why the limbs that fit best are not a humanoid's, or nothing.
std::string_view objection_to(const Survey& survey, const std::optional<Limbs>& limbs) {
    if (!limbs) return "it has no pair of arms above a pair of legs";
    if (!stands_upright(survey, *limbs)) return "its limbs do not stand as two arms above two legs do";
    const Limb& arm = limbs->arms[0];
    const bool winged = arm.end != no_index && survey[arm.lower].hint.accessory && survey[arm.end].hint.accessory;
    return winged ? "it has wings or trimmings in place of arms" : "";
}

bool names_contradict(const Survey& survey, const Limbs& limbs) {
    return survey[limbs.arms[0].upper].hint.may_be(Part::upper_leg) &&
           survey[limbs.legs[0].upper].hint.may_be(Part::upper_arm);
}

void check_order(const scene::Scene& scene, const Figure& figure) {
    const auto refuse_if_above = [&](Part outer, Part inner, int side) {
        const std::uint32_t a = figure.roles(outer, side), b = figure.roles(inner, side);
        if (!figure.survey.within(b, a)) return;
        throw scene::ImportError(
            concat(anatomy::role_names()[anatomy::role_of(outer, side)], " cannot be ", quote(scene.nodes[a].name),
                   ", because ", anatomy::role_names()[anatomy::role_of(inner, side)], ", ", quote(scene.nodes[b].name),
                   ", hangs from it"),
            ErrorCode::invalid_argument);
    };
    for (const int side : sides) {
        for (const Part upper : {Part::upper_arm, Part::upper_leg}) {
            refuse_if_above(upper, Part::hips, side);
            refuse_if_above(upper + 1, upper, side);
            refuse_if_above(upper + 2, upper + 1, side);
        }
    }
    for (const Part part : {Part::spine, Part::chest, Part::upper_chest, Part::neck, Part::head}) {
        for (Part lower = Part::root; lower < part; lower = lower + 1) refuse_if_above(part, lower, left);
    }
    refuse_if_above(Part::hips, Part::root, left);
}

std::string lacking(const Roles& roles, std::string_view cause) {
    std::string names;
    for (const Part part : {Part::hips, Part::upper_arm, Part::upper_leg}) {
        for (const int side : sides) {
            if (roles(part, side) != no_index || (part == Part::hips && side == right)) continue;
            names += concat(names.empty() ? "" : ", ", anatomy::role_names()[anatomy::role_of(part, side)]);
        }
    }
    return concat(cause, ", so these roles have no joint: ", names);
}

Figure recognise(const scene::Scene& scene, scene::Pose pose) {
    Survey surveyed(scene, pose);
    Figure figure{std::move(pose), std::move(surveyed)};
    Survey& survey = figure.survey;
    apply_stated(scene, figure.roles);
    const Roles known = figure.roles;
    Limbs stated;
    int uppers = 0;
    for_each_limb_joint(stated, [&](std::uint32_t& joint, Part part, int side) {
        joint = known(part, side);
        if (joint == no_index) return;
        Hint hint{.side = side};
        hint.allow(part);
        survey.set_hint(joint, hint);
        uppers += part == Part::upper_arm || part == Part::upper_leg ? 1 : 0;
    });

    std::optional<Limbs> limbs = find_limbs(survey, stated);
    if (const std::string_view objection = objection_to(survey, limbs); uppers < 4 && !objection.empty()) {
        figure.problem = lacking(known, objection);
        return figure;
    }
    if (limbs && votes_for_left(scene, survey, *limbs, stated) < 0) {
        std::swap(limbs->arms[0], limbs->arms[1]);
        std::swap(limbs->legs[0], limbs->legs[1]);
    }
    Limbs found = limbs.value_or(stated);
    if (names_contradict(survey, found)) survey.forget_names();
    for_each_limb_joint(found, [&](std::uint32_t joint, Part part, int side) { figure.roles(part, side) = joint; });
    apply_stated(scene, figure.roles);
    for_each_limb_joint(found, [&](std::uint32_t& joint, Part part, int side) { joint = figure.roles(part, side); });
    for (LimbPair* pair : {&found.arms, &found.legs}) {
        for (Limb& limb : *pair) {
            limb = limb.upper == no_index ? Limb() : make_limb(survey, limb.upper, limb.lower, limb.end);
            if (limb.length() > 0 && std::isfinite(limb.length())) continue;
            figure.problem =
                limb.upper == no_index ? lacking(figure.roles, "a limb is left out") : "a limb has no length";
            return figure;
        }
    }

    find_axes(found, figure);
    figure.symmetric = is_symmetric(found, figure);
    find_trunk(figure);
    for (const int side : sides) {
        find_fingers(figure, side);
        find_toes(figure, side);
    }
    apply_stated(scene, figure.roles);
    if (figure.roles(Part::hips) == no_index) figure.problem = lacking(figure.roles, "nothing joins its limbs");
    check_order(scene, figure);
    return figure;
}

}  // namespace

Figure find_figure(const scene::Scene& scene) {
    Figure figure = recognise(scene, bind_pose(scene));
    if (figure.symmetric) return figure;
    // Meshes that were bound in different poses add up to none, and some capture files lay every bone along one axis.
    const bool skinned = figure.survey.has_flesh();
    if (!skinned && (figure.problem.empty() || scene.takes.empty())) return figure;
    Figure other = recognise(scene, skinned ? scene::evaluate(scene) : scene::evaluate(scene, scene.takes.front(), 0));
    return other.symmetric || (other.problem.empty() && !figure.problem.empty()) ? std::move(other) : std::move(figure);
}

}  // namespace bunshin::bind
