// Both notations, to steps and back to text.

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.h"
#include "play/commands/steps.h"

namespace bunshin::detail {
namespace {

constexpr std::array<std::string_view, 9> stick_names = {"DB", "D", "DF", "B", "N", "F", "UB", "U", "UF"};
constexpr Keys punches = button_key('x') | button_key('y') | button_key('z');
constexpr Keys kicks = button_key('a') | button_key('b') | button_key('c');
constexpr std::size_t max_steps = 256;

struct NamedKeys {
    std::string_view name;
    Keys keys;
};

constexpr NamedKeys numpad_buttons[] = {
    {"LP", button_key('x')}, {"MP", button_key('y')}, {"HP", button_key('z')}, {"LK", button_key('a')},
    {"MK", button_key('b')}, {"HK", button_key('c')}, {"P", punches},          {"K", kicks}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

class Parser {
public:
    Parser(std::string_view text, std::uint32_t charge) : charge_(charge) {
        std::copy_if(text.begin(), text.end(), std::back_inserter(letters_),
                     [](char c) { return c != ' ' && c != '\t'; });
        rest_ = letters_;
    }

    Result<std::vector<Step>> parse() {
        const bool numpad = rest_.find_first_of(",~/$>") == std::string_view::npos &&
                            rest_.find_first_of("0123456789[]PK") != std::string_view::npos;
        while (!rest_.empty()) {
            if (++number_ > max_steps)
                return Error{ErrorCode::limit_exceeded, concat("more than ", max_steps, " steps")};
            if (numpad ? !numpad_step() : !mugen_step()) {
                return Error{ErrorCode::bad_data, concat("step ", number_, ": expected ", expected_, ", but found ",
                                                         rest_.empty() ? "the end" : quote(rest_))};
            }
        }
        if (numpad) relax_first_direction();
        return with_double_taps();
    }

private:
    bool take(std::string_view word) {
        if (!rest_.starts_with(word)) return false;
        rest_.remove_prefix(word.size());
        return true;
    }

    bool fail(std::string_view expected) {
        expected_ = expected;
        return false;
    }

    Keys take_button() {
        for (const NamedKeys& button : numpad_buttons) {
            if (take(button.name)) return button.keys;
        }
        const Keys key = rest_.empty() ? 0 : button_key(rest_[0]);
        if (key != 0) rest_.remove_prefix(1);
        return key;
    }

    Keys take_mugen_key() {
        const bool wide = take("$");
        for (const int digit : {1, 3, 7, 9, 2, 4, 5, 6, 8}) {
            if (take(stick_names[digit - 1])) return wide ? wide_key(digit) : stick_key(digit);
        }
        return take_button();
    }

    void take_prefix(Step& step) {
        if (take("/")) {
            step.edge = Edge::hold;
        } else if (take("~")) {
            step.edge = Edge::release;
        } else {
            return;
        }
        for (step.charge = 0; !rest_.empty() && is_digit(rest_[0]); rest_.remove_prefix(1)) {
            step.charge = std::min(step.charge * 10 + (rest_[0] - '0'), 100'000'000u);
        }
    }

    /// A direction joined to buttons, as in "$F+x", becomes two steps: the direction held, then the buttons.
    bool mugen_step() {
        Step direction{.number = number_}, buttons{.number = number_};
        const bool strict = take(">");
        do {
            Step prefix;
            take_prefix(prefix);
            Keys part = 0;
            do {
                const Keys key = take_mugen_key();
                if (key == 0) return fail("a direction (B DB D DF F UF U UB N) or a button (a b c x y z s d w m)");
                part |= key;
            } while (take("|"));
            Step& step = (part & direction_keys) != 0 ? direction : buttons;
            if (step.parts.empty()) {
                step.edge = prefix.edge;
                step.charge = prefix.charge;
            }
            step.parts.push_back(part);
        } while (take("+"));
        if (!buttons.parts.empty() && direction.edge == Edge::press) direction.edge = Edge::hold;
        (direction.parts.empty() ? buttons : direction).strict = strict;
        for (const Step* step : {&direction, &buttons}) {
            if (!step->parts.empty()) steps_.push_back(*step);
        }
        return rest_.empty() || take(",") || fail("',' or '+'");
    }

    bool numpad_step() {
        Step step{.edge = take("[") ? Edge::hold : take("]") ? Edge::release : Edge::press, .number = number_};
        const std::string_view closing = step.edge == Edge::hold ? "]" : step.edge == Edge::release ? "[" : "";
        if (!rest_.empty() && rest_[0] >= '1' && rest_[0] <= '9') {
            const int digit = rest_[0] - '0';
            rest_.remove_prefix(1);
            step.parts.push_back(step.edge == Edge::hold ? wide_key(digit) : stick_key(digit));
            if (step.edge == Edge::hold && rest_.size() > 1 && is_digit(rest_[1])) {
                step.edge = Edge::release;
                step.charge = charge_;
            }
            take("+");
        } else {
            do {
                step.parts.push_back(take_button());
                if (step.parts.back() == 0) return fail("a digit from 1 to 9 or a button (P K a b c x y z s)");
            } while (take("+"));
        }
        steps_.push_back(step);
        return take(closing) || fail(closing == "]" ? "']'" : "'['");
    }

    /// Numpad's first direction may have been held for any time: "236P" starts as "~D", and "2P" as "/D".
    void relax_first_direction() {
        if (steps_.size() < 2 || steps_[0].edge != Edge::press || !steps_[0].is_direction()) return;
        if (!steps_[1].is_direction()) {
            steps_[0].edge = Edge::hold;
        } else if (steps_[1].parts != steps_[0].parts && steps_[1].parts[0] != stick_key(5)) {
            steps_[0].edge = Edge::release;
        }
    }

    /// "F, F" is "F, >~F, >F", by way of neutral.
    std::vector<Step> with_double_taps() const {
        std::vector<Step> steps;
        for (Step step : steps_) {
            const auto repeats = [&](std::size_t back, Edge edge) {
                return steps.size() >= back && steps[steps.size() - back].parts == step.parts &&
                       steps[steps.size() - back].edge == edge;
            };
            if (step.is_direction() && step.edge == Edge::press && step.parts[0] != stick_key(5)) {
                if (repeats(1, Edge::press)) {
                    step.strict = true;
                    steps.push_back(
                        {.parts = step.parts, .edge = Edge::release, .strict = true, .number = step.number});
                }
                if (step.strict && repeats(1, Edge::release) && steps.back().strict && repeats(2, Edge::press)) {
                    steps.back().to_neutral = true;
                }
            }
            steps.push_back(std::move(step));
        }
        return steps;
    }

    std::string letters_;
    std::string_view rest_, expected_;
    std::uint32_t charge_, number_ = 0;
    std::vector<Step> steps_;
};

}  // namespace

Result<std::vector<Step>> parse_steps(std::string_view text, std::uint32_t charge) {
    return Parser(text, charge).parse();
}

std::string keys_text(Keys keys) {
    if (keys == 0) return "a button that [Remap] disables";
    std::string text;
    for (; keys != 0; keys &= keys - 1) {
        const auto key = static_cast<std::uint32_t>(std::countr_zero(keys));
        if (!text.empty()) text += '|';
        text += key >= first_button_key ? concat(button_letters[key - first_button_key])
                : key >= first_wide_key ? concat('$', stick_names[(key - first_wide_key) * 2 + 1])
                                        : concat(stick_names[key]);
    }
    return text;
}

std::string step_text(const Step& step) {
    std::string text = concat(step.strict ? ">" : "", step.edge == Edge::hold      ? "/"
                                                      : step.edge == Edge::release ? "~"
                                                                                   : "");
    if (step.charge > 0) append(text, step.charge);
    for (const Keys& part : step.parts) text += concat(&part == step.parts.data() ? "" : "+", keys_text(part));
    return text;
}

}  // namespace bunshin::detail
