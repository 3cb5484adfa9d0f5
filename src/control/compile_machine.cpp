#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

std::string cause_of(const TransitionDef& def) {
    std::string cause;
    const auto add = [&](const auto&... parts) { cause += concat(cause.empty() ? "" : ", ", parts...); };
    for (const std::string& text : def.when) add(plain_line(text));
    if (def.after > 0) add("after ", def.after, " s");
    if (def.at_end) add("at the end");
    return cause.empty() ? "at once" : cause;
}

class MachineCompiler {
public:
    MachineCompiler(Compiler& compiler, const LayerDef& def, Machine& machine)
        : c_(compiler), layer_(def), machine_(machine) {}

    void run(const std::string& path) {
        lists_.push_back({&layer_.transitions, no_index, path});
        add_states(layer_.states, no_index, 0, path);
        for (const auto& [transitions, owner, above] : lists_) {
            for (std::size_t i = 0; i < transitions->size() && !c_.failed(); ++i) {
                add_transition((*transitions)[i], owner, element(above, "transitions", i));
            }
        }
    }

private:
    /// The transitions of one machine. They wait until all states have their names.
    struct List {
        const std::vector<TransitionDef>* transitions;
        std::uint32_t owner;
        std::string path;
    };

    void add_states(const std::vector<StateDef>& defs, std::uint32_t parent, std::uint32_t depth,
                    const std::string& above) {
        for (std::size_t i = 0; i < defs.size() && !c_.failed(); ++i) {
            const StateDef& def = defs[i];
            const std::string path = element(above, "states", i);
            const auto index = static_cast<std::uint32_t>(machine_.states.size());
            if (depth > max_machine_depth) {
                return c_.at(path).fail({ErrorCode::limit_exceeded,
                                         concat("machines nest within states at most ", max_machine_depth, " deep")});
            }
            c_.at(path + ".name").new_name("state", def.name, index, names_);
            machine_.states.push_back({.parent = parent, .depth = depth, .name = def.name});
            machine_.depth = std::max(machine_.depth, depth);
            if (def.states.empty()) {
                fill_state(def, path, machine_.states.back());
            } else {
                check_plays_nothing(def, path);
                lists_.push_back({&def.transitions, index, path});
                add_states(def.states, index, depth + 1, path);
            }
            machine_.states[index].end = static_cast<std::uint32_t>(machine_.states.size());
        }
    }

    void check_plays_nothing(const StateDef& def, const std::string& path) {
        if (def.clip.empty() && def.random.empty() && def.speed == 1 && def.speed_parameter.empty() &&
            def.playback == Playback::loop) {
            return;
        }
        c_.at(path).fail(concat("state ", quote(def.name), " holds a machine, so it takes only 'name', 'states' and ",
                                "'transitions'; the states within it say what plays"));
    }

    std::uint32_t motion(const std::string& name, const StateDef& def, const std::string& path) {
        const std::uint32_t index = c_.motion(name);
        if (!c_.failed() && def.playback == Playback::ping_pong && c_.rules.motions[index].space) {
            c_.at(path + ".playback")
                .fail(concat("blend space ", quote(name), " cannot play ping-pong; the choices are 'loop' and 'once'"));
        }
        return index;
    }

    void fill_state(const StateDef& def, const std::string& path, MachineState& state) {
        if (!def.transitions.empty()) {
            c_.at(path + ".transitions")
                .fail(concat("state ", quote(def.name), " has transitions but no states; one that leaves it belongs ",
                             "beside it, with 'from'"));
        }
        c_.at(path + ".speed").number("speed", def.speed);
        state.speed = def.speed;
        state.playback = def.playback;
        c_.rules.fastest_state = std::max<double>(c_.rules.fastest_state, std::abs(def.speed));
        if (!def.speed_parameter.empty()) {
            state.speed_parameter = c_.at(path + ".speed_parameter").parameter(def.speed_parameter);
            machine_.follows_speeds = true;
            std::vector<std::uint32_t>& followed = c_.rules.speed_parameters;
            if (std::ranges::count(followed, state.speed_parameter) == 0) followed.push_back(state.speed_parameter);
        }
        if (!def.clip.empty()) {
            if (!def.random.empty()) c_.at(path + ".random").fail("a state takes 'clip' or 'random', but not both");
            c_.at(path + ".clip");
            state.motion = motion(def.clip, def, path);
        }
        double total = 0;
        for (std::size_t i = 0; i < def.random.size(); ++i) {
            c_.at(element(path, "random", i)).number("weight of a choice", def.random[i].weight, 0);
            total += def.random[i].weight;
            state.choices.push_back({motion(def.random[i].clip, def, path), total});
            machine_.has_choices = true;
        }
        if (!def.random.empty() && total == 0) c_.at(path + ".random").fail("one choice needs a weight above 0");
    }

    std::uint32_t state(const std::string& name, std::string path) {
        const std::uint32_t index = names_.find(name);
        c_.at(std::move(path));
        return index != no_index ? index : c_.find("state", name, layer_.name, machine_.states);
    }

    void add_transition(const TransitionDef& def, std::uint32_t owner, const std::string& path) {
        const std::uint32_t from = def.from.empty() ? owner : state(def.from, path + ".from");
        if (!c_.failed() && !machine_.within(from, owner)) {
            const MachineState& around = machine_.states[owner];
            c_.find("state", def.from, around.name, std::span(machine_.states).subspan(owner, around.end - owner));
        }
        const Entrance entrance{state(def.to, path + ".to"), def.fade, def.ease, def.blend, def.in_phase};
        c_.at(path + ".after").number("time to wait", def.after, 0);
        c_.at(path + ".fade").number("fade's length", def.fade, 0);
        Condition condition = read_condition(c_, def.when, path);
        if (c_.failed()) return;
        const auto index = static_cast<std::uint32_t>(machine_.transitions.size());
        std::vector<Exit>& exits = from == no_index ? machine_.exits : machine_.states[from].exits;
        exits.push_back({guard_of(condition, c_.rules.first_trigger), index});
        machine_.transitions.push_back(
            {entrance, from, def.from.empty(), def.at_end, def.after, std::move(condition), cause_of(def)});
        c_.rules.has_machines = true;
        c_.rules.has_inertial_transitions |= def.blend == Blend::inertial;
        c_.rules.keeps_phase |= def.in_phase;
    }

    Compiler& c_;
    const LayerDef& layer_;
    Machine& machine_;
    NameIndex names_;
    std::vector<List> lists_;
};

}  // namespace

void compile_machine(Compiler& compiler, const LayerDef& def, const std::string& path, Machine& machine) {
    MachineCompiler(compiler, def, machine).run(path);
    machine.first_time = compiler.rules.machine_times;
    compiler.rules.machine_times += machine.depth;
}

}  // namespace bunshin::detail
