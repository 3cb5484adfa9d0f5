// Every likely run of three joints is scored as a limb, the best limbs as pairs, and the best pairs as a body. Scores
// add up, like logarithms of likelihood. Bone lengths and the tree, which no pose changes, weigh most. A name is worth
// enough to settle a doubt, such as between a collar bone and an upper arm, and too little to overrule the shape.

#include "bind/humanoid/limbs.h"

namespace bunshin::bind {
namespace {

// These bound the search, so that its time grows only with the joints.
constexpr std::size_t most_starts = 400, most_limbs = 300, most_pairs = 80, most_loose = 24;
constexpr double stated_score = 20;

struct ScoredPair {
    LimbPair limbs;
    std::uint32_t fork = no_index;
    double score = 0, as_arms = 0, as_legs = 0;
};

template <class T>
void keep_best(std::vector<T>& items, std::size_t count) {
    std::erase_if(items, [](const T& item) { return !std::isfinite(item.score); });
    std::ranges::stable_sort(items, std::greater(), &T::score);
    items.resize(std::min(items.size(), count));
}

/// The nearest joints below one: room for twist joints, and for a few side branches.
Nodes nearby_below(const Survey& survey, std::uint32_t top) {
    Nodes found = {top};
    for (std::size_t next = 0; next < found.size() && found.size() < 16; ++next) {
        const SurveyedJoint& joint = survey[found[next]];
        if (joint.depth > survey[top].depth + 4) break;
        const auto count = static_cast<std::ptrdiff_t>(std::min<std::size_t>(joint.children.size(), 3));
        found.insert(found.end(), joint.children.begin(), joint.children.begin() + count);
    }
    found.erase(found.begin());
    return found;
}

int branches_of(const Survey& survey, std::uint32_t node) {
    const Nodes& children = survey[node].children;
    const auto first_few = std::span(children).first(std::min<std::size_t>(children.size(), 4));
    return static_cast<int>(
        std::ranges::count_if(first_few, [&](std::uint32_t child) { return survey[child].reach > 0; }));
}

/// Joints inside a bone are likely only if they lie on it.
double score_between(const Survey& survey, std::uint32_t from, std::uint32_t to) {
    if (!survey.within(to, from)) return -0.8;
    const Vector bone = survey[to].place - survey[from].place;
    const double length = glm::length(bone);
    double score = 0;
    for (std::uint32_t node = survey[to].parent; node != from; node = survey[node].parent) {
        const SurveyedJoint& joint = survey[node];
        if (std::min(survey.distance(node, from), survey.distance(node, to)) < 0.02 * length) {
            score -= joint.helper ? 0 : 0.05;
            continue;
        }
        const double aside = glm::length(across(joint.place - survey[from].place, bone / length)) / length;
        score -= (joint.hint.twist ? 0 : 0.35) + 8 * aside + (branches_of(survey, node) > 2 ? 1 : 0);
    }
    return score;
}

/// `slot` counts from the limb's upper joint.
double score_name(const Survey& survey, std::uint32_t node, int slot) {
    const Hint& hint = survey[node].hint;
    if (survey[node].helper || hint.control || hint.accessory || hint.twist) return -1;
    if (hint.marker) return slot == 2 ? 0 : -1;
    if (hint.may_be(Part::upper_arm + slot) || hint.may_be(Part::upper_leg + slot)) return 0.7;
    return hint.parts != 0 || hint.digit ? -0.4 : 0;
}

double score_stated(const Limb& limb, const Limbs& stated) {
    double score = 0;
    for (const Limb& known : {stated.arms[0], stated.arms[1], stated.legs[0], stated.legs[1]}) {
        for (const auto slot : {&Limb::upper, &Limb::lower, &Limb::end})
            score += known.*slot != no_index && known.*slot == limb.*slot ? stated_score : 0;
    }
    return score;
}

/// At once, or by way of a palm.
bool leads_to_fingers(const Survey& survey, const Limb& limb) {
    const Nodes& children = survey[limb.end].children;
    const bool has_palm = children.size() == 1 && survey.distance(limb.end, children[0]) < 0.3 * limb.lengths[1];
    return branches_of(survey, has_palm ? children[0] : limb.end) > 1;
}

double score_limb(const Survey& survey, const Limb& limb) {
    const SurveyedJoint& upper = survey[limb.upper];
    double score = 1.5 * std::log(limb.length()) + score_name(survey, limb.upper, 0);
    if (survey.has_flesh() && upper.flesh_below == 0) score -= 4;
    if (limb.lower == no_index) return score - 3;

    const double imbalance = std::log(limb.lengths[0] / limb.lengths[1]);
    score += score_name(survey, limb.lower, 1) + score_between(survey, limb.upper, limb.lower) - imbalance * imbalance;
    if (survey.has_flesh() && survey[limb.lower].flesh_below == 0) score -= 1;
    if (survey.has_motion() && !upper.animated && !survey[limb.lower].animated) score -= 0.3;
    if (limb.end == no_index) return score - 1.5;

    score += score_name(survey, limb.end, 2) + score_between(survey, limb.lower, limb.end);
    if (leads_to_fingers(survey, limb)) score += 0.5;
    // Skins are bound with their limbs nearly straight.
    const Vector middle = survey[limb.lower].place;
    if (survey.has_flesh())
        score -= 2 * ease(45 * degrees, 90 * degrees, angle_between(middle - upper.place, limb.tip - middle));
    const Nodes& beyond = survey[limb.end].children;
    if (beyond.size() == 1 && survey[beyond[0]].children.empty() && survey.is_marker(beyond[0])) return score;
    return score - std::clamp(1.5 * (survey[limb.end].reach / limb.length() - 0.6), 0.0, 2.0);
}

/// Short chains near the top of the tree, as the feet of a rig made for IK are.
Nodes loose_ends(const Survey& survey) {
    Nodes loose;
    for (std::uint32_t node = 0; node < survey.size(); ++node) {
        const SurveyedJoint& joint = survey[node];
        if (!joint.hint.control && !joint.hint.marker && joint.size <= 4 && joint.parent != no_index && !joint.holder)
            loose.push_back(node);
    }
    std::ranges::stable_sort(loose, {}, [&](std::uint32_t node) {
        const SurveyedJoint& joint = survey[node];
        return std::tuple(!joint.hint.may_be(Part::foot), joint.depth, joint.flesh == 0);
    });
    loose.resize(std::min(loose.size(), most_loose));
    return loose;
}

bool hangs_from_above(const Survey& survey, std::uint32_t end, std::uint32_t upper) {
    const std::uint32_t hook = survey[end].parent;
    return survey.within(survey[upper].parent, hook) && !survey.within(upper, end);
}

std::vector<Limb> limbs_from(const Survey& survey, std::uint32_t upper, const Nodes& loose, const Limbs& stated) {
    std::vector<Limb> limbs;
    const auto add = [&](std::uint32_t lower, std::uint32_t end) {
        Limb limb = make_limb(survey, upper, lower, end);
        const auto [shorter, longer] = std::minmax(limb.lengths[0], limb.lengths[1]);
        if (!(shorter > 0.25 * longer)) return;
        limb.score = score_limb(survey, limb) + score_stated(limb, stated);
        limbs.push_back(limb);
    };
    for (const std::uint32_t lower : nearby_below(survey, upper)) {
        for (const std::uint32_t end : nearby_below(survey, lower)) add(lower, end);
        if (!survey[lower].children.empty()) continue;
        if (survey[lower].flesh > 0) add(lower, no_index);
        const Vector bone = survey[lower].place - survey[upper].place;
        for (const std::uint32_t end : loose) {
            const Vector onward = survey[end].place - survey[lower].place;
            if (hangs_from_above(survey, end, upper) && survey[end].parent != survey[upper].parent &&
                cosine(bone, onward) > 0.7 && survey[end].reach < glm::length(bone))
                add(lower, end);
        }
    }
    // A limb of one bone has its joint at one end of its skin.
    const SurveyedJoint& joint = survey[upper];
    const bool named = joint.hint.may_be(Part::upper_arm) || joint.hint.may_be(Part::upper_leg);
    const bool long_stump = joint.children.empty() && glm::distance(joint.centre, joint.place) > 0.7 * joint.radius;
    if (limbs.empty() && joint.flesh > 0 && (named || long_stump)) add(no_index, no_index);
    keep_best(limbs, 4);
    return limbs;
}

/// A limb starts within a few joints of a fork.
Nodes likely_starts(const Survey& survey) {
    Nodes starts, from_fork(survey.size());
    for (std::uint32_t node = 0; node < survey.size(); ++node) {
        const SurveyedJoint& joint = survey[node];
        if (joint.parent == no_index || joint.holder || !std::isfinite(joint.reach)) continue;
        from_fork[node] = survey[joint.parent].children.size() > 1 ? 0 : from_fork[joint.parent] + !joint.helper;
        if (from_fork[node] <= 3) starts.push_back(node);
    }
    std::ranges::stable_sort(starts, std::greater(), [&](std::uint32_t node) {
        const Hint& hint = survey[node].hint;
        const bool named = !hint.control && (hint.may_be(Part::upper_arm) || hint.may_be(Part::upper_leg));
        return std::tuple(named, survey[node].flesh_below > 0, survey[node].reach);
    });
    starts.resize(std::min(starts.size(), most_starts));
    return starts;
}

/// The bones that lead from the fork to the limb, other than the first.
int bones_before(const Survey& survey, std::uint32_t fork, const Limb& limb) {
    int count = 0;
    for (std::uint32_t node = limb.upper; survey[node].parent != fork && count < 4; node = survey[node].parent)
        count += survey.distance(node, survey[node].parent) > 0.02 * limb.length() ? 1 : 0;
    return count;
}

double score_kind(const Survey& survey, const Limb& limb, Part upper, const LimbPair& stated) {
    double score = score_stated(limb, {.arms = stated});
    int slot = 0;
    for (const std::uint32_t node : {limb.upper, limb.lower, limb.end})
        score += node != no_index && survey[node].hint.may_be(upper + slot++) ? 0.15 : 0;
    return score;
}

std::optional<ScoredPair> pair_up(const Survey& survey, const Limb& a, const Limb& b, const Limbs& stated) {
    const double ratios[] = {a.lengths[0] / b.lengths[0], a.lengths[1] / b.lengths[1]};
    if (std::max(ratios[0], ratios[1]) > 1.4 || std::min(ratios[0], ratios[1]) < 1 / 1.4) return std::nullopt;
    if (survey.within(a.upper, b.upper) || survey.within(b.upper, a.upper)) return std::nullopt;
    ScoredPair pair{{a, b}, survey.fork(a.upper, b.upper)};
    if (pair.fork == no_index || (a.end == b.end && a.end != no_index)) return std::nullopt;

    const double width = survey.distance(a.upper, b.upper) / a.length();
    pair.score = a.score + b.score - 5 * (std::abs(std::log(ratios[0])) + std::abs(std::log(ratios[1])));
    pair.score -= 3 * ease(0.15, 0, width) + (survey[a.upper].depth != survey[b.upper].depth ? 0.5 : 0);
    if (const int side = survey[a.upper].hint.side; side >= 0)
        pair.score += side == survey[b.upper].hint.side ? -1 : 0.3;
    pair.as_arms = -3 * std::max(0.5 - width, 0.0);
    for (const Limb& limb : pair.limbs) {
        const int before = bones_before(survey, pair.fork, limb);
        pair.score -= (survey[survey[limb.upper].parent].flesh > 0 ? 1 : 0.4) * std::max(before - 1, 0);
        pair.as_legs += score_kind(survey, limb, Part::upper_leg, stated.legs) - (before > 0 ? 0.2 : 0);
        pair.as_arms += score_kind(survey, limb, Part::upper_arm, stated.arms);
    }
    return pair;
}

Vector span_of(const Survey& survey, const LimbPair& pair) {
    return survey[pair[0].upper].place - survey[pair[1].upper].place;
}

Vector heading_of(const Survey& survey, const Limb& limb) { return unit(limb.tip - survey[limb.upper].place); }

bool bears_a_head(const Survey& survey, const ScoredPair& arms, const Vector& trunk) {
    const Vector shoulders = middle_of(survey, arms.limbs);
    const Nodes nearby = nearby_below(survey, arms.fork);
    return std::ranges::any_of(nearby, [&](std::uint32_t node) {
        return !survey.within(arms.limbs[0].upper, node) && !survey.within(arms.limbs[1].upper, node) &&
               cosine(survey[node].place - shoulders, trunk) > 0.7;
    });
}

std::optional<double> score_body(const Survey& survey, const ScoredPair& arms, const ScoredPair& legs) {
    for (const Limb& arm : arms.limbs) {
        for (const Limb& leg : legs.limbs) {
            if (survey.within(arm.upper, leg.upper) || survey.within(leg.upper, arm.upper)) return std::nullopt;
        }
    }
    const std::uint32_t top = survey.fork(legs.fork, arms.fork);
    const Vector trunk = middle_of(survey, arms.limbs) - middle_of(survey, legs.limbs);
    const double leg = legs.limbs[0].length(), height = glm::length(trunk) / leg, arm = arms.limbs[0].length() / leg;
    if (top == no_index || height < 0.15 || height > 6 || arm < 0.2 || arm > 5) return std::nullopt;

    double score = arms.score + arms.as_arms + legs.score + legs.as_legs + 0.7 * unit(trunk).y;
    // The spine grows from the hips, so the arms part farther down the tree than the legs.
    const double rise = static_cast<double>(survey[arms.fork].depth) - survey[legs.fork].depth;
    score += 1.5 * std::clamp(rise, -1.0, 1.0) - 0.3 * std::min(survey[legs.fork].depth - survey[top].depth, 3U);
    for (const Limb& limb : legs.limbs) score -= 0.75 * glm::dot(heading_of(survey, limb), unit(trunk));
    score += 2 * std::abs(cosine(span_of(survey, arms.limbs), span_of(survey, legs.limbs)));
    score -= 3 * std::abs(cosine(span_of(survey, legs.limbs), trunk));
    return score + (bears_a_head(survey, arms, trunk) ? 1 : 0);
}

/// Where a hand is several palms side by side, the longest stands for it, so that both sides choose alike.
void choose_palm(const Survey& survey, Limb& limb) {
    if (limb.end == no_index || limb.lower == no_index) return;
    const auto length = [&](std::uint32_t palm) {
        return survey[palm].children.empty() ? 0 : survey.distance(palm, survey[palm].children[0]);
    };
    for (const std::uint32_t palm : survey[limb.lower].children) {
        const bool beside =
            survey.distance(palm, limb.end) < 0.02 * limb.lengths[1] && survey[limb.end].children.size() == 1;
        if (beside && survey[limb.end].parent == limb.lower && length(palm) > length(limb.end)) limb.end = palm;
    }
}

/// Where a limb ends in a mere marker, the hand or foot may be a joint at the same place that hangs from the root.
void adopt_loose_end(const Survey& survey, const Nodes& loose, Limb& limb) {
    if (limb.end == no_index || !survey[limb.end].children.empty() || survey[limb.end].flesh > 0) return;
    if (!survey.has_flesh() && !survey.is_marker(limb.end)) return;
    for (const std::uint32_t end : loose) {
        if (!hangs_from_above(survey, end, limb.upper) || survey.distance(end, limb.end) > 0.08 * limb.length())
            continue;
        limb.end = end;
        return;
    }
}

}  // namespace

Limb make_limb(const Survey& survey, std::uint32_t upper, std::uint32_t lower, std::uint32_t end) {
    Limb limb{upper, lower, end};
    const Vector start = survey[upper].place;
    const SurveyedJoint& last = survey[lower == no_index ? upper : lower];
    if (end != no_index) {
        limb.tip = survey[end].place;
    } else if (last.flesh > 0) {
        limb.tip = last.far_end;
    } else {
        limb.tip = last.children.empty() ? 2.0 * last.place - start : survey[last.children[0]].place;
    }
    const Vector middle = lower == no_index ? (start + limb.tip) / 2.0 : last.place;
    limb.lengths = {glm::distance(start, middle), glm::distance(middle, limb.tip)};
    return limb;
}

std::optional<Limbs> find_limbs(const Survey& survey, const Limbs& stated) {
    const Nodes loose = loose_ends(survey);
    std::vector<Limb> limbs;
    for (const std::uint32_t upper : likely_starts(survey)) {
        for (const Limb& limb : limbs_from(survey, upper, loose, stated)) limbs.push_back(limb);
    }
    keep_best(limbs, most_limbs);

    std::vector<ScoredPair> pairs;
    for (std::size_t a = 0; a < limbs.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            if (const std::optional<ScoredPair> pair = pair_up(survey, limbs[a], limbs[b], stated))
                pairs.push_back(*pair);
        }
    }
    // One pair of long legs has many readings, which must not crowd out a pair of short arms.
    keep_best(pairs, pairs.size());
    Nodes readings(survey.size());
    std::erase_if(pairs, [&](const ScoredPair& pair) {
        return std::min(++readings[pair.limbs[0].upper], ++readings[pair.limbs[1].upper]) > 3;
    });
    keep_best(pairs, most_pairs);

    std::optional<Limbs> best;
    double best_score = -HUGE_VAL;
    for (const ScoredPair& arms : pairs) {
        for (const ScoredPair& legs : pairs) {
            const double score = score_body(survey, arms, legs).value_or(-HUGE_VAL);
            if (!(score > best_score)) continue;
            best_score = score;
            best = {arms.limbs, legs.limbs};
        }
    }
    if (!best) return std::nullopt;
    if (glm::dot(span_of(survey, best->arms), span_of(survey, best->legs)) < 0) std::swap(best->arms[0], best->arms[1]);
    for (LimbPair* pair : {&best->arms, &best->legs}) {
        for (Limb& limb : *pair) adopt_loose_end(survey, loose, limb);
    }
    for (Limb& arm : best->arms) choose_palm(survey, arm);
    return best;
}

bool stands_upright(const Survey& survey, const Limbs& limbs) {
    const Vector trunk = unit(middle_of(survey, limbs.arms) - middle_of(survey, limbs.legs));
    if (std::abs(cosine(span_of(survey, limbs.legs), trunk)) > 0.5) return false;
    if (cosine(span_of(survey, limbs.legs), span_of(survey, limbs.arms)) < 0.3) return false;
    const Vector legs = (heading_of(survey, limbs.legs[0]) + heading_of(survey, limbs.legs[1])) / 2.0;
    const Vector arms = (heading_of(survey, limbs.arms[0]) + heading_of(survey, limbs.arms[1])) / 2.0;
    const bool has_spine =
        survey.fork(limbs.arms[0].upper, limbs.arms[1].upper) != survey.fork(limbs.legs[0].upper, limbs.legs[1].upper);
    // With little else to go by, only the file's own up tells a figure from a moth or a table.
    const bool sketchy = !has_spine || limbs.arms[0].lower == no_index || limbs.legs[0].lower == no_index;
    if (sketchy) return trunk.y > 0.9 && legs.y < -0.7;
    if (glm::dot(legs, trunk) < -0.7) return true;
    // It may be sitting or crouching, if its trunk is upright and its arms are not a second pair of legs.
    return trunk.y > 0.7 && (glm::dot(arms, legs) < 0.75 || legs.y < -0.7);
}

}  // namespace bunshin::bind
