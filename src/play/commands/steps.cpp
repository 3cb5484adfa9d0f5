// A younger attempt can do all that an older one can, so each step remembers only the youngest that has reached it.
// That makes matching one pass over the steps a tick, with no limit on how far back a command may reach.

#include "play/commands/steps.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace bunshin::detail {
namespace {

Keys true_keys(PadBits held) {
    const bool level = (held & (pad::up | pad::down)) == 0;
    const bool centred = (held & (pad::left | pad::right)) == 0;
    Keys keys = Keys{held} / pad::a << first_button_key & ((1u << key_count) - 1);
    for (int digit = 1; digit <= 9; ++digit) {
        const PadBits needed = stick_bits(digit);
        if ((held & needed) != needed) continue;
        if (digit % 2 == 0) keys |= wide_key(digit);
        if ((level || digit <= 3 || digit >= 7) && (centred || digit % 3 != 2)) keys |= stick_key(digit);
    }
    return keys;
}

bool may_share_tick(const Step& first, const Step& second) {
    if (!first.is_direction()) return false;
    if (first.edge == Edge::release) return !(second.is_direction() && second.edge == Edge::release);
    return !second.is_direction() && second.edge == Edge::press;
}

std::uint32_t younger(std::uint32_t a, std::uint32_t b) { return a == 0 ? b : b == 0 ? a : std::min(a, b); }

}  // namespace

std::uint32_t KeyState::shortest(Keys keys) const {
    std::uint32_t least = std::numeric_limits<std::uint32_t>::max();
    for (; keys != 0; keys &= keys - 1) least = std::min(least, ticks[std::countr_zero(keys)]);
    return least;
}

std::uint32_t KeyState::longest(Keys keys) const {
    std::uint32_t most = 0;
    for (; keys != 0; keys &= keys - 1) most = std::max(most, ticks[std::countr_zero(keys)]);
    return most;
}

KeyState advance_keys(InputHistory& history, std::span<std::uint32_t> ticks, const TickInput& input) {
    const Keys before = true_keys(history.runs()[0].held);
    history.push(input);
    const Keys now = true_keys(history.runs()[0].held);
    for (Keys keys = now; keys != 0; keys &= keys - 1) {
        const int key = std::countr_zero(keys);
        ticks[key] = (before >> key & 1) != 0 ? std::max(ticks[key], ticks[key] + 1) : 1;
    }
    return {now, before, ticks};
}

bool matches(const Step& step, const KeyState& keys, std::uint32_t chord_limit) {
    const Keys held = step.edge == Edge::release ? keys.before : keys.now;
    const Keys changed = step.edge == Edge::hold ? held : held & (keys.now ^ keys.before);
    bool any_changed = false;
    for (const Keys part : step.parts) {
        if ((part & held) == 0 || keys.longest(part & held) < step.charge) return false;
        const bool chord = step.edge == Edge::press && step.parts.size() > 1 && !step.is_direction();
        if (chord && keys.shortest(part & held) > chord_limit) return false;
        any_changed = any_changed || (part & changed) != 0;
    }
    return any_changed && (!step.to_neutral || (keys.now & stick_key(5)) != 0);
}

Reached advance(const Sequence& sequence, const KeyState& keys, std::span<std::uint32_t> progress) {
    for (std::uint32_t& word : progress) word = word != 0 && word <= sequence.time ? word + 1 : 0;

    Reached reached;
    const Step* previous = nullptr;
    std::uint32_t earlier = 1, undisturbed = 1, just_now = 0;  // the attempts that have reached `previous`
    bool holds_met = true, strict = false;
    for (std::uint32_t index = 0; index < sequence.steps.size(); ++index) {
        const Step& step = sequence.steps[index];
        holds_met = holds_met && matches(step, keys, sequence.chord_limit);
        strict = strict || step.strict;
        if (step.edge == Edge::hold && index + 1 < sequence.steps.size()) continue;

        std::uint32_t attempt = strict ? undisturbed : earlier;
        if (previous != nullptr && may_share_tick(*previous, step)) attempt = younger(attempt, just_now);
        just_now = holds_met ? attempt : 0;
        if (just_now != 0) reached = {index + 1, just_now - 1};

        std::uint32_t* words = &progress[index * words_per_step];
        earlier = words[0];
        undisturbed = words[1];
        words[0] = younger(earlier, just_now);
        words[1] = younger(keys.now == keys.before ? undisturbed : 0, just_now);
        previous = &step;
        holds_met = true;
        strict = false;
    }
    return reached;
}

}  // namespace bunshin::detail
