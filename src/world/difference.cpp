#include "world/difference.h"

#include <algorithm>

#include "base/text.h"
#include "world/row_record_bytes.h"

namespace bunshin::detail {
namespace {

/// Walks two states side by side and keeps the first difference.
class Walk {
public:
    std::optional<std::string> found;

    void compare(const State& a, const State& b) {
        field("tick", a.counters.tick, b.counters.tick);
        field("time", a.counters.time, b.counters.time);
        field("count of clones", a.counters.clones, b.counters.clones);
        for (std::uint32_t slot = 0; slot < std::min(a.slots.size(), b.slots.size()) && !found; ++slot) {
            clone_ = concat("clone ", slot);
            const bool alive = a.slots[slot].group != no_index;
            field("generation", a.slots[slot].generation, b.slots[slot].generation);
            field("being alive", alive, b.slots[slot].group != no_index);
            if (alive && !found) compare(CloneView::at(a, slot), CloneView::at(b, slot));
        }
        clone_.clear();
        field("order in which clones or their parts came and went", hash_state(a), hash_state(b));
    }

private:
    template <class Value>
    void field(std::string_view name, const Value& a, const Value& b) {
        const std::span<const std::byte> x = std::as_bytes(std::span(&a, 1)), y = std::as_bytes(std::span(&b, 1));
        if (found || std::equal(x.begin(), x.end(), y.begin())) return;
        found = concat(clone_, part_.empty() ? "" : ", ", part_, clone_.empty() ? "" : ": ", name);
    }

    void compare(const CloneView& a, const CloneView& b) {
        field("model or controller", a.rules->fingerprint, b.rules->fingerprint);
        if (found) return;
        field("time scale", a.header().time_scale, b.header().time_scale);
        field("priority blend", a.details().priority_blend, b.details().priority_blend);
        for (std::size_t i = 0; i < a.rules->parameters.size(); ++i) {
            field(concat("parameter ", quote(a.rules->parameters[i].name)), a.parameters()[i], b.parameters()[i]);
        }
        for (std::size_t i = 0; i < a.layers().size(); ++i) {
            part(concat("layer ", quote(a.rules->layers[i].name)), a.layers()[i], b.layers()[i]);
        }
        for (std::uint32_t number = 0; number < max_tracks; ++number) {
            const TrackState *x = a.track(number), *y = b.track(number);
            if (x != nullptr || y != nullptr)
                part(concat("track ", number), x ? *x : TrackState{}, y ? *y : TrackState{});
        }
        for (std::size_t i = 0; i < a.machine_times().size(); ++i) {
            field("time in a state that holds a machine", a.machine_times()[i], b.machine_times()[i]);
        }
        for (const auto& [name, warp] : a.rules->windows) {
            if (warp != no_index) field(concat("target of window ", quote(name)), a.warps()[warp], b.warps()[warp]);
        }
        if (a.rules->root) part("root motion", a.root(), b.root());
        for (const NamedGoal& goal : a.rules->goals) {
            if (goal.simulated) field(concat("goal ", quote(goal.name)), a.goals()[goal.value], b.goals()[goal.value]);
        }
        const std::string_view record = row_records_difference(a, b);
        field(record, record.empty(), true);
        field("position", a.transform().position, b.transform().position);
        field("rotation", a.transform().rotation, b.transform().rotation);
        field("scale", a.transform().scale, b.transform().scale);
        field("previous position", a.details().previous_position, b.details().previous_position);
        field("previous rotation", a.details().previous_rotation, b.details().previous_rotation);
        field("tick of the last move", a.details().moved_tick, b.details().moved_tick);
        const State &x = *a.state, &y = *b.state;
        lists("change", x.changes.list(a.header().changes), y.changes.list(b.header().changes));
        lists("constraint", x.constraints.list(a.header().constraints), y.constraints.list(b.header().constraints));
        lists("attachment", x.attachments.list(a.details().attachments), y.attachments.list(b.details().attachments));
        lists("own material", x.materials.list(a.details().materials), y.materials.list(b.details().materials));
        lists("morph or mesh setting", x.settings.list(a.details().settings), y.settings.list(b.details().settings));
    }

    template <class Record>
    void part(std::string name, const Record& a, const Record& b) {
        part_ = std::move(name);
        compare(a, b);
        part_.clear();
    }

    template <class List>
    void lists(std::string_view name, List a, List b) {
        for (std::size_t i = 0; a != a.end() && b != b.end(); ++a, ++b) part(concat(name, ' ', i++), *a, *b);
        field(concat("count of ", name, 's'), a != a.end(), b != b.end());
    }

    void compare(const TrackState& a, const TrackState& b) {
        field("being in use", a.is(TrackState::used), b.is(TrackState::used));
        field("clip", a.motion, b.motion);
        field("layer", a.layer, b.layer);
        field("playback", a.playback, b.playback);
        field("speed", a.speed, b.speed);
        field("weight", a.weight, b.weight);
        field("position", a.position, b.position);
        field("flags", a.flags, b.flags);
        field("previous weight", a.previous_weight, b.previous_weight);
        field("advance", a.advance, b.advance);
    }

    void compare(const LayerState& a, const LayerState& b) {
        field("state", a.state, b.state);
        field("random choice", a.dice, b.dice);
        field("time in the state", a.time, b.time);
        field("weight", a.weight, b.weight);
        field("previous weight", a.previous_weight, b.previous_weight);
    }

    void compare(const RootState& a, const RootState& b) {
        field("mode", a.mode, b.mode);
        field("position", a.position, b.position);
        field("rotation", a.rotation, b.rotation);
    }

    void compare(const ChangeState& a, const ChangeState& b) {
        field("property", a.property, b.property);
        field("index", a.index, b.index);
        field("value", a.to, b.to);
        field("duration", a.duration, b.duration);
        field("ease", a.ease, b.ease);
        field("tag", a.tag, b.tag);
        field("time elapsed", a.elapsed, b.elapsed);
        field("first value", a.from, b.from);
    }

    void compare(const Constraint& a, const Constraint& b) {
        field("kind", std::array<std::uint16_t, 2>{a.kind, a.flags}, {b.kind, b.flags});
        field("joints", std::array{a.joint, a.middle, a.upper}, {b.joint, b.middle, b.upper});
        field("weight", a.weight, b.weight);
        field("largest angle", a.max_angle, b.max_angle);
        field("position or target", a.point, b.point);
        field("scale, pole or direction", a.vector, b.vector);
        field("rotation", a.rotation, b.rotation);
    }

    void compare(const Attachment& a, const Attachment& b) {
        field("other clone", a.other_slot, b.other_slot);
        field("joint", a.socket, b.socket);
    }

    void compare(const OwnMaterial& a, const OwnMaterial& b) {
        field("material", a.material, b.material);
        field("diffuse", a.diffuse, b.diffuse);
        field("ambient", a.ambient, b.ambient);
        field("specular", a.specular, b.specular);
        field("emissive", a.emissive, b.emissive);
        field("texture", a.texture, b.texture);
    }

    void compare(const Setting& a, const Setting& b) {
        field("kind", a.kind, b.kind);
        field("index", a.index, b.index);
        field("value", a.value, b.value);
    }

    std::string clone_, part_;
};

}  // namespace

std::optional<std::string> first_difference(const State& a, const State& b) {
    Walk walk;
    walk.compare(a, b);
    return walk.found;
}

}  // namespace bunshin::detail
