#include "world/legend.h"

#include <algorithm>

#include "base/hash.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

template <class Items>
LegendList names_in(const Items& items) {
    LegendList list;
    list.reserve(items.size());
    for (const auto& item : items) list.push_back({item.name});
    return list;
}

std::uint64_t hash_of_play(const ControllerData& rules, const MachineState& state) {
    std::uint64_t hash = hash_values(std::array{state.speed}, static_cast<std::uint64_t>(state.playback));
    const auto add = [&](std::string_view name) { hash = hash_values(name, hash + 1); };
    if (state.motion != no_index) add(rules.motions[state.motion].name);
    for (const MotionChoice& choice : state.choices) add(rules.motions[choice.motion].name);
    if (state.speed_parameter != no_index) add(rules.parameters[state.speed_parameter].name);
    return hash;
}

std::ptrdiff_t likeness_of_lists(const LegendList& a, const LegendList& b) {
    const std::ptrdiff_t shared = std::ssize(a) - std::ranges::count(match_names(a, b), no_index);
    return 4 * shared - std::ssize(a) - std::ssize(b);
}

void write_list(ByteWriter& writer, const LegendList& list) {
    writer.write(std::uint64_t{list.size()});
    for (const LegendEntry& entry : list) {
        write_name(writer, entry.name);
        writer.write(entry.number);
        writer.write(entry.kind);
        writer.write(entry.link);
    }
}

LegendList read_list(ByteReader& reader) {
    LegendList list(reader.read_count(3 * sizeof(std::uint64_t)));
    for (LegendEntry& entry : list) {
        entry.name = read_name(reader);
        reader.read(entry.number);
        reader.read(entry.kind);
        reader.read(entry.link);
    }
    return list;
}

}  // namespace

Legend legend_of(const ControllerData& rules) {
    const ModelData& model = rules.model->data();
    Legend legend{.model = rules.model->fingerprint()};
    for (std::size_t i = 0; i < rules.rest_motion(); ++i) {
        const Motion& motion = rules.motions[i];
        legend.of[Legend::motions].push_back({std::string(motion.name), rules.lengths[i], motion.space ? 1u : 0u});
    }
    for (std::size_t i = 0; i < rules.parameters.size(); ++i) {
        const Legend::ParameterKind kind = i < rules.first_trigger   ? Legend::number
                                           : i < rules.first_waiting ? Legend::trigger
                                                                     : Legend::waiting_trigger;
        legend.of[Legend::parameters].push_back({rules.parameters[i].name, rules.parameters[i].value, kind});
    }
    for (const Layer& layer : rules.layers) {
        legend.of[Legend::layers].push_back({layer.name, layer.weight, 0, layer.machine.first_time});
        LegendList& states = legend.states.emplace_back();
        for (const MachineState& state : layer.machine.states) {
            states.push_back({state.name, static_cast<double>(state.depth), hash_of_play(rules, state), state.parent});
        }
    }
    for (const NamedGoal& goal : rules.goals) {
        if (goal.simulated) {
            legend.of[Legend::goals].push_back({goal.name, 0, static_cast<std::uint64_t>(goal.kind), goal.value});
        }
    }
    for (const auto& [name, warp] : rules.windows) {
        if (warp != no_index) legend.of[Legend::warps].push_back({name, 0, 0, warp});
    }
    legend.of[Legend::joints] = names_in(model.joints);
    legend.of[Legend::materials] = names_in(model.materials);
    legend.of[Legend::meshes] = names_in(model.meshes);
    legend.of[Legend::morphs] = names_in(model.morphs);
    return legend;
}

std::vector<std::uint32_t> match_names(const LegendList& from, const LegendList& to) {
    NameIndex index;
    for (std::uint32_t i = 0; i < to.size(); ++i) index.add(to[i].name, i);
    std::vector<std::uint32_t> matches(from.size());
    // Joints and meshes may share a name, or have none.
    for (std::uint32_t i = 0; i < from.size(); ++i) {
        matches[i] = i < to.size() && to[i].name == from[i].name ? i : index.find(from[i].name);
    }
    return matches;
}

std::ptrdiff_t likeness(const Legend& a, const Legend& b) {
    const auto all_states = [](const Legend& legend) {
        LegendList all;
        for (const LegendList& some : legend.states) all.insert(all.end(), some.begin(), some.end());
        return all;
    };
    std::ptrdiff_t sum = likeness_of_lists(all_states(a), all_states(b));
    for (const Legend::List list : {Legend::motions, Legend::parameters, Legend::layers}) {
        sum += likeness_of_lists(a.of[list], b.of[list]);
    }
    return sum;
}

void write_name(ByteWriter& writer, std::string_view name) {
    writer.write(std::vector<char>(name.begin(), name.end()));
}

std::string read_name(ByteReader& reader) {
    std::vector<char> letters;
    reader.read(letters);
    return {letters.begin(), letters.end()};
}

void write_legend(ByteWriter& writer, const Legend& legend) {
    writer.write(legend.model);
    for (const LegendList& list : legend.of) write_list(writer, list);
    for (const LegendList& list : legend.states) write_list(writer, list);
}

Legend read_legend(ByteReader& reader) {
    Legend legend;
    reader.read(legend.model);
    for (LegendList& list : legend.of) list = read_list(reader);
    legend.states.resize(legend.of[Legend::layers].size());
    for (LegendList& list : legend.states) list = read_list(reader);
    return legend;
}

}  // namespace bunshin::detail
