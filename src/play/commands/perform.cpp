#include <algorithm>
#include <bit>

#include "play/commands/steps.h"

namespace bunshin {
namespace {

using namespace detail;

constexpr PadBits stick = pad::up | pad::down | pad::left | pad::right;

/// The first key of each part.
PadBits bits_of(const Step& step) {
    PadBits bits = 0;
    for (const Keys part : step.parts) {
        const auto key = static_cast<std::uint32_t>(std::countr_zero(part));
        if (part == 0) continue;
        bits |= key >= first_button_key
                    ? pad::a << (key - first_button_key)
                    : stick_bits(static_cast<int>(key >= first_wide_key ? (key - first_wide_key + 1) * 2 : key + 1));
    }
    return bits;
}

}  // namespace

std::vector<PadBits> perform(const CommandList& commands, std::uint32_t command) {
    const std::vector<Sequence>& sequences = commands.data().sequences;
    const auto sequence = std::find_if(sequences.begin(), sequences.end(), [&](const Sequence& each) {
        return each.command == command && !each.steps.empty();
    });
    std::vector<PadBits> inputs;
    if (sequence == sequences.end()) return inputs;
    PadBits held = 0;
    bool pending = false;  // `held` has a change that no tick shows yet
    for (const Step& step : sequence->steps) {
        const PadBits bits = bits_of(step);
        const PadBits changed = step.is_direction() ? stick : bits;
        const bool was_true = !inputs.empty() && (inputs.back() & changed) == bits;
        // The release of a direction needs no tick of its own before a press.
        const bool shares_tick = pending && (inputs.back() & ~held & ~stick) == 0 && (held & changed) != bits;
        if (step.edge == Edge::press ? was_true || (pending && !shares_tick) : pending) {
            inputs.push_back(step.edge == Edge::press ? held & ~changed : held);
        }
        held = (held & ~changed) | bits;
        const bool needs_tick = step.edge != Edge::release || inputs.empty() || (inputs.back() & changed) != bits;
        inputs.insert(inputs.end(), std::max<std::uint32_t>(std::min(step.charge, 0xFFFFu), needs_tick ? 1 : 0), held);
        pending = step.edge == Edge::release;
        if (pending) held &= ~changed;
    }
    if (pending) inputs.push_back(held);
    return inputs;
}

}  // namespace bunshin
