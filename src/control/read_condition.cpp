//     either   = both { "or" both }
//     both     = single { "and" single }
//     single   = "not" single | "(" either ")" | name | operand comparison operand
//     operand  = name | number
//
// A name is a run of letters other than spaces and signs, or anything in single quotes.

#include <algorithm>
#include <cmath>

#include "base/read_float.h"
#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

constexpr std::string_view blanks = " \t\r\n", word_ends = " \t\r\n()<>=!&|'";

std::string_view trimmed(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    return text;
}

std::optional<Comparison> comparison_at(std::string_view text) {
    const auto found =
        std::ranges::find_if(comparison_signs, [&](std::string_view sign) { return text.starts_with(sign); });
    if (found == comparison_signs.end()) return std::nullopt;
    return static_cast<Comparison>(found - comparison_signs.begin());
}

std::string_view sign_of(Comparison comparison) { return comparison_signs[static_cast<std::size_t>(comparison)]; }

std::uint32_t parameter_named(const ControllerData& rules, std::string_view name) {
    const auto found = std::ranges::find(rules.parameters, name, &ParameterDef::name);
    return found == rules.parameters.end() ? no_index : static_cast<std::uint32_t>(found - rules.parameters.begin());
}

/// A text that is just a name, or a name against a number, needs no quotes, whatever words and signs the name has.
std::optional<Term> read_plain(const ControllerData& rules, std::string_view text) {
    const std::size_t sign = std::min(text.find_first_of("<>=!"), text.size());
    const std::uint32_t parameter = parameter_named(rules, trimmed(text.substr(0, sign)));
    if (parameter == no_index) return std::nullopt;
    if (sign == text.size()) return Term{.kind = Term::flag, .index = parameter};
    const std::optional<Comparison> comparison = comparison_at(text.substr(sign));
    if (!comparison || parameter >= rules.first_waiting) return std::nullopt;
    const std::optional<float> number = read_float(trimmed(text.substr(sign + sign_of(*comparison).size())));
    if (!number || !(std::abs(*number) <= largest)) return std::nullopt;
    return Term{.kind = Term::compare, .comparison = *comparison, .left = {parameter}, .right = {no_index, *number}};
}

class ConditionReader {
public:
    ConditionReader(Compiler& compiler, std::string_view text, Condition& terms)
        : c_(compiler), text_(text), left_(text), terms_(terms) {}

    void read() {
        either(0);
        if (!rest().empty()) expected(concat("'and', 'or' or its end", sign_hint()));
    }

private:
    struct Word {
        std::string_view text;
        bool quoted = false;
    };

    std::string_view rest() {
        left_.remove_prefix(std::min(left_.find_first_not_of(blanks), left_.size()));
        return left_;
    }
    std::string_view next_word() { return rest().substr(0, rest().find_first_of(word_ends)); }

    /// A keyword or a bracket.
    bool take(std::string_view token) {
        const bool found = !c_.failed() && (token.size() == 1 ? rest().starts_with(token) : next_word() == token);
        if (found) left_.remove_prefix(token.size());
        return found;
    }

    std::string sign_hint() {
        return rest().starts_with('=') ? concat("; the comparisons are ", quote_list(comparison_signs)) : "";
    }

    void expected(std::string_view what) {
        const std::string place = rest().empty() ? " ends" : concat(" has ", quote(rest()));
        c_.fail(concat("the condition ", quote(text_), place, " where it needs ", what));
    }

    template <class Part>
    void join(Term::Kind kind, std::string_view keyword, const Part& part) {
        const std::size_t start = terms_.size();
        part();
        if (!take(keyword)) return;
        do part();
        while (take(keyword));
        wrap(kind, start);
    }

    void wrap(Term::Kind kind, std::size_t start) {
        const auto size = static_cast<std::uint32_t>(terms_.size() - start + 1);
        terms_.insert(terms_.begin() + static_cast<std::ptrdiff_t>(start), {.kind = kind, .size = size});
    }

    void either(std::size_t depth) {
        join(Term::any, "or", [&] { join(Term::all, "and", [&] { single(depth); }); });
    }

    void single(std::size_t depth) {
        const std::size_t start = terms_.size();
        if (depth > max_condition_nesting) {
            c_.fail({ErrorCode::limit_exceeded,
                     concat("a condition nests brackets and 'not' at most ", max_condition_nesting, " deep")});
        } else if (take("not")) {
            single(depth + 1);
            wrap(Term::negation, start);
        } else if (take("(")) {
            either(depth + 1);
            if (!take(")")) expected(concat("'and', 'or' or ')'", sign_hint()));
        } else {
            test();
        }
    }

    void test() {
        const Word first = word("a parameter, a trigger, a window, a number, 'not' or '('");
        const std::optional<Comparison> comparison = comparison_at(rest());
        if (c_.failed()) return;
        if (!comparison) return flag(first.text);
        left_.remove_prefix(sign_of(*comparison).size());
        const Operand left = operand(first), right = operand(word("a parameter or a number"));
        if (left.parameter == no_index && right.parameter == no_index) {
            c_.fail(concat("the condition ", quote(text_), " compares two numbers; one must be a parameter"));
        }
        terms_.push_back({.kind = Term::compare, .comparison = *comparison, .left = left, .right = right});
    }

    Word word(std::string_view what) {
        if (rest().starts_with('\'')) {
            const std::size_t end = left_.find('\'', 1);
            const Word name{left_.substr(1, end - 1), true};
            left_.remove_prefix(end == std::string_view::npos ? left_.size() : end + 1);
            if (end == std::string_view::npos) expected("a closing quote");
            return name;
        }
        const std::string_view text = next_word();
        if (text.empty() || text == "and" || text == "or" || text == "not") expected(what);
        left_.remove_prefix(text.size());
        return {text};
    }

    void flag(std::string_view name) {
        const std::uint32_t parameter = parameter_named(c_.rules, name), window = c_.windows.find(name);
        if (parameter != no_index) return terms_.push_back({.kind = Term::flag, .index = parameter});
        if (window != no_index) return terms_.push_back({.kind = Term::window, .index = window});
        std::vector<std::string_view> names;
        names.reserve(c_.rules.parameters.size() + c_.rules.windows.size());
        for (const ParameterDef& each : c_.rules.parameters) names.emplace_back(each.name);
        for (const NamedWindow& each : c_.rules.windows) names.emplace_back(each.name);
        c_.fail(unknown_name(c_.rules.windows.empty() ? "parameter or trigger" : "parameter, trigger or window", name,
                             "the controller", names));
    }

    Operand operand(const Word& word) {
        const std::uint32_t parameter = parameter_named(c_.rules, word.text);
        if (parameter < c_.rules.first_waiting) return {parameter};
        if (parameter != no_index || c_.windows.find(word.text) != no_index) {
            c_.fail(concat(quote(word.text), " has no number to compare; write it alone, or after 'not'"));
        }
        const std::optional<float> number = word.quoted ? std::nullopt : read_float(word.text);
        if (!number) c_.find("parameter or trigger", word.text, "the controller", c_.rules.parameters);
        c_.number("number in a condition", number.value_or(0));
        return {no_index, number.value_or(0)};
    }

    Compiler& c_;
    const std::string_view text_;
    std::string_view left_;
    Condition& terms_;
};

}  // namespace

Condition read_condition(Compiler& compiler, std::span<const std::string> texts, const std::string& path) {
    Condition terms(1);
    for (std::size_t i = 0; i < texts.size() && !compiler.failed(); ++i) {
        compiler.at(element(path, "when", i));
        if (const std::optional<Term> plain = read_plain(compiler.rules, texts[i])) {
            terms.push_back(*plain);
        } else if (texts[i].size() > max_condition_length) {
            compiler.fail({ErrorCode::limit_exceeded,
                           concat("a condition has at most ", max_condition_length, " bytes, not ", texts[i].size())});
        } else {
            ConditionReader(compiler, texts[i], terms).read();
        }
    }
    terms[0].size = static_cast<std::uint32_t>(terms.size());
    return terms;
}

}  // namespace bunshin::detail
