#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "control/checks.h"
#include "control/controller_data.h"

namespace bunshin::detail {

/// Finds names without a search. It does not copy them.
class NameIndex {
public:
    /// False if it has the name already.
    bool add(std::string_view name, std::uint32_t index) { return indices_.try_emplace(name, index).second; }
    std::uint32_t find(std::string_view name) const {
        const auto found = indices_.find(name);
        return found != indices_.end() ? found->second : no_index;
    }

private:
    std::unordered_map<std::string_view, std::uint32_t> indices_;
};

/// A ControllerDef on its way to ControllerData. It keeps the first mistake, and the path of the field that has it.
class Compiler : public Checks {
public:
    Compiler(const ControllerDef& source, ControllerData& target)
        : def(source), rules(target), model(target.model->data()) {}

    /// Says which field the checks that follow are about.
    Compiler& at(std::string path) {
        if (!failed()) path_ = std::move(path);
        return *this;
    }
    const std::string& path() const { return path_; }

    std::uint32_t clip(const std::string& name);
    /// A clip or a blend space.
    std::uint32_t motion(const std::string& name);
    /// Not a trigger.
    std::uint32_t parameter(const std::string& name);
    /// The name must be new among `items`.
    template <class Items>
    void new_name(std::string_view kind, const std::string& name, const Items& items) {
        bool taken = false;
        for (const auto& item : items) taken = taken || item.name == name;
        if (taken || name.empty()) fail_name(kind, name);
    }
    void new_name(std::string_view kind, const std::string& name, std::uint32_t index, NameIndex& names) {
        if (name.empty() || !names.add(name, index)) fail_name(kind, name);
    }

    const ControllerDef& def;
    ControllerData& rules;
    const ModelData& model;
    NameIndex motions, events, windows;

private:
    void fail_name(std::string_view kind, const std::string& name);
    std::string path_;
};

/// "layers[1]", behind `above` and a dot if there is one.
std::string element(std::string_view above, std::string_view list, std::size_t index);

/// A time this little past a clip's end is at its end: a duration is a float, and is often written rounded.
inline constexpr double end_slack = 1e-4;
inline double snap_to_end(double time, double duration) {
    return time > duration && time <= duration + end_slack ? duration : time;
}

/// Adds the cues' names to a sorted list.
void add_names(std::span<const Cue> cues, std::vector<std::uint32_t>& names);

// These follow the parameters and root motion, in this order.

/// Names the clips, the blend spaces and the stored pose, and gives the clips their events.
void compile_motions(Compiler& compiler);
void compile_spaces(Compiler& compiler);
void compile_windows(Compiler& compiler);
/// It calls `compile_machine`, which calls `read_condition`.
void compile_layers(Compiler& compiler);
void compile_machine(Compiler& compiler, const LayerDef& def, const std::string& path, Machine& machine);
/// `path` is the transition's.
Condition read_condition(Compiler& compiler, std::span<const std::string> texts, const std::string& path);

/// After the parameters and root motion. It calls `compile_feet`.
void compile_goals(Compiler& compiler);
void compile_feet(Compiler& compiler);
/// After root motion. It also lays out the offsets of inertial transitions.
void compile_ragdolls(Compiler& compiler);
void compile_springs(Compiler& compiler);

/// `path` is that of what has the mask.
Mask read_mask(Compiler& compiler, std::span<const MaskEntry> entries, const std::string& path);

/// A name that may be left out.
inline Ref if_named(const std::string& name) { return name.empty() ? Ref() : Ref(name); }

}  // namespace bunshin::detail
