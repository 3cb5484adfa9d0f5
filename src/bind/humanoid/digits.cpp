// Fingers and toes.

#include "bind/humanoid/humanoid.h"

namespace bunshin::bind {
namespace {

constexpr std::size_t most_digits = 12;

struct Digit {
    Nodes joints;  ///< At most three, without a joint inside the palm or a marker at the tip.
    Nodes whole;   ///< With that joint, which a thumb keeps.
    Vector base{0}, tip{0};
    int named = -1;  ///< The finger that its name says.
};

/// `chain` runs from a fork to a tip.
std::optional<Digit> digit_from(const Survey& survey, Nodes chain, const Vector& wrist) {
    Digit digit{.tip = survey[chain.back()].place};
    const std::size_t whole = chain.size();
    std::erase_if(chain, [&](std::uint32_t node) { return survey[node].helper || survey.is_marker(node); });
    bool named = false;
    for (const std::uint32_t node : chain) {
        const Hint& hint = survey[node].hint;
        if (hint.control || hint.accessory || hint.twist) return std::nullopt;
        named = named || hint.digit;
        for (int finger = 0; finger < anatomy::finger_count; ++finger) {
            if (hint.may_be(anatomy::finger_part(finger, 0))) digit.named = finger;
        }
    }
    if (chain.empty() || (!named && whole < 2)) return std::nullopt;
    digit.whole = chain;
    // A first bone that starts at the wrist, or is long and starts near it, lies inside the palm.
    while (chain.size() > 1 && digit.named != 0) {
        const double first = survey.distance(chain[0], chain[1]), gap = glm::distance(survey[chain[0]].place, wrist);
        const bool long_bone = chain.size() > 3 && gap < 1.1 * first;
        if (!long_bone && gap > 0.25 * first && (!named || survey[chain[0]].hint.digit)) break;
        chain.erase(chain.begin());
    }
    chain.resize(std::min<std::size_t>(chain.size(), anatomy::finger_parts));
    digit.base = survey[chain[0]].place;
    digit.joints = std::move(chain);
    if (survey.has_flesh() && survey[digit.joints[0]].flesh_below == 0 && !named) return std::nullopt;
    return digit;
}

std::vector<Digit> digits_below(const Survey& survey, Nodes starts, const Vector& wrist) {
    std::vector<Digit> digits;
    for (std::size_t next = 0; next < starts.size() && next < 4 * most_digits; ++next) {
        Nodes chain = {starts[next]};
        while (survey[chain.back()].children.size() == 1 && chain.size() < 8)
            chain.push_back(survey[chain.back()].children[0]);
        const Nodes& children = survey[chain.back()].children;
        const auto leads_on = [&](std::uint32_t child) { return !survey[child].children.empty(); };
        if (std::ranges::any_of(children, leads_on) || (children.size() > 1 && chain.size() == 1)) {
            starts.insert(starts.end(), children.begin(), children.end());
        } else if (std::optional<Digit> digit = digit_from(survey, std::move(chain), wrist)) {
            if (digits.size() < most_digits) digits.push_back(*std::move(digit));
        }
    }
    return digits;
}

/// The thumb starts and ends nearest to the wrist, and the others count away from it.
void number_by_shape(std::vector<Digit>& digits, const Vector& wrist, const Vector& front) {
    const auto reach = [&](const Digit& digit) {
        return glm::distance(digit.base, wrist) + 0.3 * glm::distance(digit.tip, wrist);
    };
    std::ranges::stable_sort(digits, {}, reach);
    if (const auto thumb = std::ranges::find(digits, 0, &Digit::named); thumb != digits.end())
        std::iter_swap(digits.begin(), thumb);
    const bool has_thumb = digits[0].named == 0 || (digits.size() > 1 && reach(digits[0]) < 0.9 * reach(digits[1])) ||
                           digits.size() >= anatomy::finger_count;
    const std::span fingers = std::span(digits).subspan(has_thumb ? 1 : 0);
    Vector knuckles(0), row(0);
    for (const Digit& a : fingers) {
        knuckles += a.base / static_cast<double>(fingers.size());
        for (const Digit& b : fingers) row = glm::distance(a.base, b.base) > glm::length(row) ? a.base - b.base : row;
    }
    const Vector thumbward =
        has_thumb ? across(digits[0].base + digits[0].tip - 2.0 * knuckles, unit(knuckles - wrist)) : front;
    if (glm::dot(row, thumbward) > 0) row = -row;
    std::ranges::stable_sort(fingers, {}, [&](const Digit& digit) { return glm::dot(digit.base, row); });
    for (std::size_t i = 0; i < digits.size(); ++i) digits[i].named = static_cast<int>(i) + (has_thumb ? 0 : 1);
}

}  // namespace

void find_fingers(Figure& figure, int side) {
    const Survey& survey = figure.survey;
    const std::uint32_t hand = figure.roles(Part::hand, side), forearm = figure.roles(Part::lower_arm, side);
    if (hand == no_index) return;
    Nodes starts = survey[hand].children;
    // A hand may be several palms side by side.
    for (const std::uint32_t other : forearm == no_index ? Nodes() : survey[forearm].children) {
        if (other != hand && survey.distance(other, hand) < 0.02 * survey.distance(forearm, hand))
            starts.push_back(other);
    }
    std::vector<Digit> digits = digits_below(survey, starts, survey[hand].place);
    if (digits.empty()) return;
    // A lone chain is a finger only if it is called one, or as long as one.
    if (digits.size() == 1 && digits[0].joints.size() < 3 && !survey[digits[0].joints[0]].hint.digit) return;

    std::array<int, anatomy::finger_count> claims{};
    for (const Digit& digit : digits) {
        if (digit.named >= 0) ++claims[digit.named];
    }
    const auto named = std::ranges::count(claims, 1);
    if (named < 3 && named != std::ssize(digits)) number_by_shape(digits, survey[hand].place, figure.front);
    for (const Digit& digit : digits) {
        if (digit.named < 0 || digit.named >= anatomy::finger_count) continue;
        if (figure.roles(anatomy::finger_part(digit.named, 0), side) != no_index) continue;
        const Nodes& joints = digit.named == 0 && digit.whole.size() > 3 ? digit.whole : digit.joints;
        for (int part = 0; part < std::min<std::ptrdiff_t>(std::ssize(joints), anatomy::finger_parts); ++part)
            figure.roles(anatomy::finger_part(digit.named, part), side) = joints[part];
    }
}

void find_toes(Figure& figure, int side) {
    const Survey& survey = figure.survey;
    const std::uint32_t foot = figure.roles(Part::foot, side);
    if (foot == no_index) return;
    std::uint32_t toes = no_index;
    for (std::uint32_t node = foot; survey[node].depth < survey[foot].depth + 4;) {
        const Nodes& children = survey[node].children;
        if (children.empty()) break;
        node = *std::ranges::max_element(children, {}, [&](std::uint32_t child) {
            const SurveyedJoint& joint = survey[child];
            return std::tuple(joint.hint.may_be(Part::toes), joint.flesh_below > 0,
                              glm::dot(joint.place, figure.front) + joint.reach);
        });
        const SurveyedJoint& joint = survey[node];
        if (joint.helper || joint.hint.control || survey.distance(node, foot) == 0) continue;
        const bool named = joint.hint.may_be(Part::toes) && !joint.hint.marker;
        // A joint right under the ankle is a heel, if another lies beyond it.
        const bool is_heel = toes != no_index && cosine(survey[toes].place - survey[foot].place, figure.front) < 0.6;
        if (named || ((toes == no_index || is_heel) && !survey.is_marker(node))) toes = node;
        if (named) break;
    }
    if (figure.roles(Part::toes, side) == no_index) figure.roles(Part::toes, side) = toes;
}

}  // namespace bunshin::bind
