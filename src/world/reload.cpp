#include "bunshin/reload.h"

#include <algorithm>

#include "base/text.h"
#include "world/migration.h"
#include "world/state_bytes.h"
#include "world/validate.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

void keep_shown_goals(const ControllerData& old, std::span<const GoalValue> values, const ControllerData& rules,
                      Shown& shown) {
    for (const NamedGoal& goal : rules.goals) {
        const auto before = std::ranges::find(old.goals, goal.name, &NamedGoal::name);
        if (goal.simulated || before == old.goals.end() || before->simulated || before->kind != goal.kind) continue;
        for (std::size_t row = 0; row < shown.flags.size(); ++row) {
            shown.goals[row * rules.shown.values + goal.value] = values[row * old.shown.values + before->value];
        }
    }
}

/// `next_of` gives the controller that a group's should become, or null.
template <class NextOf>
Result<ReloadReport> move_groups(Entry& entry, WorldData& world, const NextOf& next_of) {
    struct Before {
        ControllerPtr controller;
        std::vector<GoalValue> shown_goals;
    };
    std::vector<Move> moves;
    std::vector<Before> befores;
    for (std::uint32_t index = 0; index < world.state.groups.size(); ++index) {
        const ControllerPtr& old = world.state.groups[index].controller;
        if (!old) continue;
        const Result<ControllerPtr> next = next_of(old);
        if (!next) return entry.refuse(next.error());
        if (!*next) continue;
        moves.push_back({index, *next, legend_of(old->data())});
        befores.push_back({old, {world.shown[index].goals.begin(), world.shown[index].goals.end()}});
    }
    if (moves.empty()) return ReloadReport{};
    State state;
    copy_state(world.state, state);
    state.simd = world.state.simd;
    Result<ReloadReport> report = migrate(state, moves);
    if (!report) return entry.refuse(report.error());
    world.make_room_to_adopt(state);
    world.adopt(state);
    for (std::size_t i = 0; i < moves.size(); ++i) {
        keep_shown_goals(befores[i].controller->data(), befores[i].shown_goals, moves[i].to->data(),
                         world.shown[moves[i].group]);
    }
    return report;
}

/// The controller at hand that is most like a group's own, which is not.
Result<ControllerPtr> successor_of(const Group& group, const Orphan& orphan, std::span<const ControllerPtr> at_hand) {
    ControllerPtr best;
    std::ptrdiff_t best_score = 0;
    bool tied = false, has_model = false;
    for (const ControllerPtr& each : at_hand) {
        const ControllerData& rules = each->data();
        if (rules.model->name() != orphan.model || rules.bare != group.layers.empty()) continue;
        has_model = true;
        if (!orphan.legend && !has_shape_of(group, rules)) continue;
        const std::ptrdiff_t score = orphan.legend ? likeness(*orphan.legend, legend_of(rules)) : 0;
        if (!best || score > best_score) {
            std::tie(best, best_score, tied) = std::tuple(each, score, false);
        } else if (score == best_score && each->fingerprint() != best->fingerprint()) {
            tied = true;
        }
    }
    if (best && !tied) return best;
    const std::string what =
        concat("the snapshot's ", group.layers.empty() ? "model " : "controller for ", quote(orphan.model));
    if (tied)
        return Error{ErrorCode::invalid_argument,
                     concat(what, " has changed, and several at hand are as like it; pass only one")};
    if (!has_model) return Error{ErrorCode::not_found, concat(what, " is not at hand in any version")};
    return Error{
        ErrorCode::unsupported,
        concat(what, " had ", group.parameters.size() / group.size(), " parameters and triggers and ",
               group.layers.size() / group.size(), " layers, and none at hand has as many of those, of goals and ",
               "of root motion. It was saved without names: restore it with its old controller, and then call ",
               "replace_controller")};
}

}  // namespace

Result<ReloadReport> replace_controller(World& world, const ControllerPtr& old, const ControllerPtr& next) {
    Entry entry(world.data());
    if (!old || !next) return entry.refuse({ErrorCode::invalid_argument, "replacing a controller needs two"});
    return move_groups(entry, world.data(), [&](const ControllerPtr& each) -> Result<ControllerPtr> {
        const ControllerData &a = each->data(), &b = old->data();
        // Clones of controllers that define nothing share a group.
        const bool same =
            each == old || (a.bare && b.bare && a.model == b.model && a.shown_fingerprint == b.shown_fingerprint);
        return same ? next : ControllerPtr();
    });
}

Result<ReloadReport> replace_model(World& world, const ModelPtr& old, const ModelPtr& next) {
    Entry entry(world.data());
    if (!old || !next) return entry.refuse({ErrorCode::invalid_argument, "replacing a model needs two"});
    return move_groups(entry, world.data(), [&](const ControllerPtr& each) -> Result<ControllerPtr> {
        if (each->model() != old) return ControllerPtr();
        Result<ControllerPtr> made = make_controller(next, each->def());
        if (made) return made;
        return Error{made.error().code, concat("a controller does not fit the new model: ", made.error().message)};
    });
}

std::vector<std::byte> save_by_name(const World& world) { return write_state(world.data().state, Names::included); }

Result<ReloadReport> restore_by_name(World& world, std::span<const std::byte> bytes, const SnapshotAssets& assets) {
    WorldData& data = world.data();
    Entry entry(data);
    std::vector<Orphan> orphans;
    Result<State> state = read_state(bytes, assets, data.state, &orphans);
    if (!state) return entry.refuse(state.error());

    // What was given comes before what the world uses. A controller that the bytes have unchanged is nobody's
    // successor.
    std::array<std::vector<ControllerPtr>, 2> at_hand{assets.controllers};
    for (const ModelPtr& model : assets.models) {
        if (model) at_hand[0].push_back(*make_controller(model, {}));
    }
    for (const Group& group : data.state.groups) at_hand[1].push_back(group.controller);
    for (std::vector<ControllerPtr>& some : at_hand) {
        std::erase(some, nullptr);
        for (std::size_t i = some.size(); i-- > 0;) some.push_back(*make_controller(some[i]->model(), {}));
        std::erase_if(some, [&](const ControllerPtr& each) {
            return std::ranges::any_of(state->groups, [&](const Group& group) {
                return group.controller && group.controller->fingerprint() == each->fingerprint();
            });
        });
    }
    std::vector<Move> moves;
    for (Orphan& orphan : orphans) {
        const Group& group = state->groups[orphan.group];
        Result<ControllerPtr> next = successor_of(group, orphan, at_hand[0]);
        if (!next && next.error().code == ErrorCode::not_found) next = successor_of(group, orphan, at_hand[1]);
        if (!next) return entry.refuse(next.error());
        moves.push_back({orphan.group, *next, std::move(orphan.legend)});
    }
    state->simd = data.state.simd;
    Result<ReloadReport> report = migrate(*state, moves);
    if (!report) return entry.refuse(report.error());
    data.make_room_to_adopt(*state);
    data.adopt(*state);
    return report;
}

}  // namespace bunshin
