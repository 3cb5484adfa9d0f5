// Finds why a command fails by lifting one rule at a time from the step that was not reached.

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/text.h"
#include "play/commands/steps.h"

namespace bunshin {
namespace {

using namespace detail;

constexpr std::uint32_t unlimited = std::numeric_limits<std::uint32_t>::max() - 1;

/// The first moment at which an attempt got furthest.
struct Furthest {
    std::uint32_t steps = 0, age = 0;
    std::size_t tick = 0;
    Keys now = 0, before = 0;
    std::array<std::uint32_t, key_count> ticks{};

    KeyState keys() const { return {now, before, ticks}; }
};

class Explainer {
public:
    Explainer(std::span<const TickInput> inputs, Socd socd) : inputs_(inputs), socd_(socd) {}

    Furthest run(const Sequence& sequence) const {
        InputHistory history(socd_);
        std::array<std::uint32_t, key_count> ticks{};
        std::vector<std::uint32_t> progress(sequence.steps.size() * words_per_step);
        Furthest furthest;
        for (std::size_t tick = 1; tick <= inputs_.size(); ++tick) {
            const KeyState keys = advance_keys(history, ticks, inputs_[tick - 1]);
            const Reached reached = advance(sequence, keys, progress);
            if (reached.steps > furthest.steps)
                furthest = {reached.steps, reached.age, tick, keys.now, keys.before, ticks};
        }
        return furthest;
    }

    CommandFailure explain(Sequence sequence, const Furthest& got) const {
        std::size_t last = got.steps;  // held steps are tested together with the next
        while (sequence.steps[last].edge == Edge::hold && last + 1 < sequence.steps.size()) ++last;
        sequence.steps.resize(last + 1);

        for (std::size_t held = got.steps; held < last; ++held) {
            Sequence without = sequence;
            without.steps.erase(without.steps.begin() + held, without.steps.begin() + last);
            const Furthest then = run(without);
            if (then.steps < without.steps.size() || matches(sequence.steps[held], then.keys(), unlimited)) continue;
            return failure(sequence.steps[held],
                           concat(keys_of(sequence.steps[held]), " was not held on tick ", then.tick, ", when ",
                                  step_text(sequence.steps[last]), " came"));
        }
        return failure(sequence.steps[last], reason(sequence, got));
    }

private:
    static CommandFailure failure(const Step& step, std::string reason) {
        return {step.number, step_text(step), std::move(reason)};
    }

    static std::string keys_of(const Step& step) { return step_text({.parts = step.parts}); }

    std::string reason(Sequence sequence, const Furthest& got) const {
        Step& step = sequence.steps.back();
        const std::string keys = keys_of(step);
        Keys all = 0;
        for (const Keys part : step.parts) all |= part;
        Furthest then;
        const auto passes = [&] { return (then = run(sequence)).steps == sequence.steps.size(); };

        const std::uint32_t time = std::exchange(sequence.time, unlimited);
        if (passes()) {
            return concat("it came on tick ", then.tick, ", ", then.age, " ticks after the first step on tick ",
                          then.tick - then.age, ", and the time allows ", time);
        }
        if (const std::uint32_t charge = std::exchange(step.charge, 0); charge > 0 && passes()) {
            return concat("by tick ", then.tick, ", ", keys, " had been held for only ", then.keys().longest(all),
                          " of the ", charge, " ticks of its charge");
        }
        if (std::exchange(step.to_neutral, false) && passes()) {
            return concat("the stick did not pass through neutral when ", keys, " was released on tick ", then.tick);
        }
        if (std::exchange(step.strict, false) && passes()) {
            return concat("another press or release came between the step before and this one, on tick ", then.tick);
        }
        sequence.chord_limit = unlimited;
        if (passes()) {
            return concat("on tick ", then.tick, ", one of its buttons had been down for ",
                          then.keys().longest(all & then.now), " ticks, and they must go down within ", chord_ticks);
        }
        const std::string after = got.steps > 0 ? concat(" after the step before, on tick ", got.tick) : "";
        if (step.edge == Edge::press && (got.now & all) != 0 && step.parts.size() == 1) {
            return concat(keys, " was already held, and was not pressed anew", after);
        }
        return concat(keys, " was never ",
                      step.edge == Edge::press  ? "pressed"
                      : step.edge == Edge::hold ? "held"
                                                : "released",
                      after);
    }

    std::span<const TickInput> inputs_;
    Socd socd_;
};

}  // namespace

std::optional<CommandFailure> explain_failure(const CommandList& commands, std::uint32_t command,
                                              std::span<const TickInput> inputs, Socd socd) {
    const Explainer explainer(inputs, socd);
    const Sequence* best = nullptr;
    Furthest best_got;
    for (const Sequence& sequence : commands.data().sequences) {
        if (sequence.command != command || sequence.steps.empty()) continue;
        const Furthest got = explainer.run(sequence);
        if (got.steps == sequence.steps.size()) return std::nullopt;
        if (best == nullptr || got.steps > best_got.steps) {
            best = &sequence;
            best_got = got;
        }
    }
    if (best == nullptr) return CommandFailure{.reason = "the command has no steps"};
    return explainer.explain(*best, best_got);
}

}  // namespace bunshin
