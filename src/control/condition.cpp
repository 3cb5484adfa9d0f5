#include "control/condition.h"

#include <cmath>
#include <limits>
#include <optional>

namespace bunshin::detail {
namespace {

constexpr float unbounded = std::numeric_limits<float>::infinity();

bool compares(float left, Comparison comparison, float right) {
    switch (comparison) {
        case Comparison::less_equal:
            return left <= right;
        case Comparison::greater_equal:
            return left >= right;
        case Comparison::equal:
            return left == right;
        case Comparison::less:
            return left < right;
        case Comparison::greater:
            return left > right;
        default:
            return left != right;
    }
}

std::optional<Guard> find_guard(const Term& term, std::uint32_t first_trigger) {
    if (term.kind == Term::flag && term.index >= first_trigger) {
        return Guard{std::numeric_limits<float>::min(), unbounded, term.index};
    }
    if (term.kind == Term::compare && term.right.parameter == no_index && term.comparison != Comparison::unequal) {
        const float number = term.right.number;
        const bool below = compares(0, term.comparison, 1), above = compares(1, term.comparison, 0);
        // Parameters often rest right on the number, so a strict bound leaves that out.
        const bool strict = !compares(0, term.comparison, 0);
        const float edge = strict ? std::nextafter(number, above ? unbounded : -unbounded) : number;
        return Guard{below ? -unbounded : edge, above ? unbounded : edge, term.left.parameter};
    }
    std::optional<Guard> best;
    for (const Term* part = term.first(); term.kind == Term::all && part != term.next(); part = part->next()) {
        const std::optional<Guard> guard = find_guard(*part, first_trigger);
        if (guard && (!best || (guard->parameter >= first_trigger && best->parameter < first_trigger))) best = guard;
    }
    return best;
}

}  // namespace

bool holds(const Term& term, const Facts& facts) {
    switch (term.kind) {
        case Term::flag:
            return facts.parameters[term.index] != 0;
        case Term::compare:
            return compares(term.left.value(facts.parameters), term.comparison, term.right.value(facts.parameters));
        case Term::window:
            return facts.in_window(facts.clone, term.index);
        case Term::negation:
            return !holds(*term.first(), facts);
        default:
            break;
    }
    const bool decisive = term.kind == Term::any;
    for (const Term* part = term.first(); part != term.next(); part = part->next()) {
        if (holds(*part, facts) == decisive) return decisive;
    }
    return !decisive;
}

Guard guard_of(const Condition& condition, std::uint32_t first_trigger) {
    return find_guard(condition.front(), first_trigger).value_or(Guard{-unbounded, unbounded, 0});
}

}  // namespace bunshin::detail
