#pragma once

// What a transition asks of a clone's parameters, triggers and windows.

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "bunshin/model.h"

namespace bunshin::detail {

/// Of one text in TransitionDef::when: its bytes, and its brackets and `not`s within each other.
inline constexpr std::size_t max_condition_length = 1000, max_condition_nesting = 16;

enum class Comparison : std::uint8_t { less_equal, greater_equal, equal, unequal, less, greater };
/// In the same order, which has each before any that it begins with.
inline constexpr std::array<std::string_view, 6> comparison_signs{"<=", ">=", "==", "!=", "<", ">"};

/// A parameter, or else a number.
struct Operand {
    std::uint32_t parameter = no_index;
    float number = 0;

    float value(const float* parameters) const { return parameter != no_index ? parameters[parameter] : number; }
};

/// A node of a condition's tree. Its parts follow it in the same array.
struct Term {
    enum Kind : std::uint8_t { all, any, negation, compare, flag, window };

    Kind kind = all;
    Comparison comparison = Comparison::unequal;
    std::uint32_t size = 1;   ///< With its parts.
    std::uint32_t index = 0;  ///< Of a window; or of a flag, which is a trigger or a parameter that must not be 0.
    Operand left, right;

    /// The parts run from `first()` to `next()`.
    const Term* first() const { return this + 1; }
    const Term* next() const { return this + size; }
};

/// The root is an `all`.
using Condition = std::vector<Term>;

/// What is so for one clone.
struct Facts {
    const float* parameters = nullptr;
    bool (*in_window)(const void* clone, std::uint32_t window) = nullptr;
    const void* clone = nullptr;
};

bool holds(const Term& term, const Facts& facts);

/// Calls `visit` with the index of each flag by which a term holds. Of alternatives, the first that holds counts.
template <class Visit>
void for_each_deciding_flag(const Term& term, const Facts& facts, const Visit& visit) {
    if (term.kind == Term::flag) visit(term.index);
    if (term.kind != Term::all && term.kind != Term::any) return;
    for (const Term* part = term.first(); part != term.next(); part = part->next()) {
        if (term.kind == Term::any && !holds(*part, facts)) continue;
        for_each_deciding_flag(*part, facts, visit);
        if (term.kind == Term::any) return;
    }
}

/// A range that one parameter must lie in for a condition to hold. Most steps need look no further.
struct Guard {
    float least = 0, most = 0;
    std::uint32_t parameter = 0;
};

/// One that lets everything through if the condition has none. Triggers make the best, being seldom set.
Guard guard_of(const Condition& condition, std::uint32_t first_trigger);

}  // namespace bunshin::detail
