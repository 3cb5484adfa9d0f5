#include "world/changes.h"

#include <algorithm>

#include "world/clock.h"
#include "world/tracks.h"

namespace bunshin::detail {
namespace {

auto changes_of(const Clone& clone) { return clone.state->changes.list(clone.header().changes); }

bool has_ended(const ChangeState& change) { return change.elapsed >= change.duration - time_slack; }

float between_ends(const ChangeState& change, double share) {
    return static_cast<float>(change.from + (double{change.to} - change.from) * std::clamp(share, 0.0, 1.0));
}

/// Over the last `seconds`, from the integral of the easing curve.
float mean_value(const ChangeState& change, double seconds) {
    const double a = (change.elapsed - seconds) / change.duration, b = change.elapsed / change.duration;
    if (change.ease == Ease::linear) return between_ends(change, (a + b) / 2);
    return between_ends(change, a * a + a * b + b * b - (a + b) * (a * a + b * b) / 2);
}

void begin(const Clone& clone, ChangeState& change) {
    for (ChangeState& other : changes_of(clone)) {
        const bool same = other.property == change.property && other.index == change.index;
        if (same && other.stage == ChangeState::running) other.stage = ChangeState::over;
    }
    change.elapsed = 0;
    change.stage = has_ended(change) ? ChangeState::over : ChangeState::running;
    if (change.property == ChangeProperty::position) {
        seek(clone, *clone.track(change.index), change.to);
    } else if (change.property == ChangeProperty::enabled) {
        clone.track(change.index)->set(TrackState::enabled, change.to != 0);
    } else {
        if (change.property == ChangeProperty::weight) clone.track(change.index)->set(TrackState::leaving, false);
        float& value = value_of(clone, change);
        change.from = value;
        if (change.stage == ChangeState::over) value = change.to;
    }
}

}  // namespace

float& value_of(const Clone& clone, const ChangeState& change) {
    switch (change.property) {
        case ChangeProperty::weight:
            return clone.track(change.index)->weight;
        case ChangeProperty::speed:
            return clone.track(change.index)->speed;
        case ChangeProperty::layer_weight:
            return clone.layers()[change.index].weight;
        case ChangeProperty::parameter:
            return clone.parameters()[change.index];
        default:
            return clone.details().priority_blend;
    }
}

float present_value(const ChangeState& change) {
    if (has_ended(change)) return change.to;
    const double t = change.elapsed / change.duration;
    return between_ends(change, change.ease == Ease::linear ? t : t * t * (3 - 2 * t));
}

bool is_of_track(ChangeProperty property) { return property <= ChangeProperty::enabled; }

void schedule(const Clone& clone, ChangeProperty property, std::uint32_t index, float value, const Timing& timing) {
    ChangeState change{.elapsed = -timing.delay,
                       .duration = static_cast<float>(timing.duration),
                       .to = value,
                       .tag = timing.tag,
                       .property = property,
                       .index = static_cast<std::uint8_t>(index),
                       .ease = timing.ease};
    Pool<ChangeState>& pool = clone.state->changes;
    if (timing.delay > 0 || timing.duration > 0) pool.make_room(1);
    if (timing.delay <= time_slack) {
        begin(clone, change);
        pool.erase_if(clone.header().changes, [](const ChangeState& each) { return each.stage == ChangeState::over; });
    }
    if (change.stage != ChangeState::over) pool.append(clone.header().changes, change);
}

bool matches(const ChangeState& change, const ChangeFilter& filter) {
    return (!filter.tag || *filter.tag == change.tag) && (!filter.property || *filter.property == change.property) &&
           (!filter.track || (is_of_track(change.property) && *filter.track == change.index));
}

void cancel_changes(const Clone& clone, const ChangeFilter& filter) {
    clone.state->changes.erase_if(clone.header().changes,
                                  [&](const ChangeState& change) { return matches(change, filter); });
}

std::span<WaitingChange> room_for_backlog(const Clone& clone, BacklogMemory& memory) {
    std::size_t waiting = 0;
    for (const ChangeState& change : changes_of(clone)) waiting += change.stage == ChangeState::waiting ? 1 : 0;
    return waiting > BacklogMemory::few ? memory.take(waiting) : std::span<WaitingChange>();
}

double time_to_next_change(const Clone& clone, const Backlog* backlog, double most) {
    double soonest = backlog != nullptr ? backlog->soonest(most) : most;
    for (const ChangeState& change : changes_of(clone)) {
        if (change.stage == ChangeState::waiting) soonest = std::min(soonest, -change.elapsed);
        if (change.stage == ChangeState::running) soonest = std::min(soonest, change.duration - change.elapsed);
    }
    return soonest < most - time_slack ? std::max(soonest, 0.0) : most;
}

void run_changes(const Clone& clone, Backlog* backlog, double seconds) {
    if (backlog != nullptr) backlog->run(seconds);
    for (ChangeState& change : changes_of(clone)) {
        change.elapsed += seconds;
        if (change.stage != ChangeState::running) continue;
        value_of(clone, change) =
            change.property == ChangeProperty::speed ? mean_value(change, seconds) : present_value(change);
    }
}

bool settle_changes(const Clone& clone, Backlog* backlog) {
    bool any_over = false, any_due = false;
    for (ChangeState& change : changes_of(clone)) {
        any_due = any_due || (change.stage == ChangeState::waiting && change.elapsed >= -time_slack);
        if (change.stage != ChangeState::running) continue;
        if (change.property == ChangeProperty::speed) value_of(clone, change) = present_value(change);
        if (!has_ended(change)) continue;
        change.stage = ChangeState::over;
        any_over = true;
    }
    if (backlog != nullptr) {
        const std::span<const WaitingChange> due = backlog->take_due();
        for (const WaitingChange& each : due) begin(clone, backlog->enlist(each.link));
        return any_over || !due.empty();
    }
    if (!any_due) return any_over;
    for (ChangeState& change : changes_of(clone)) {
        if (change.stage == ChangeState::waiting && change.elapsed >= -time_slack) begin(clone, change);
    }
    return true;
}

}  // namespace bunshin::detail
