#pragma once

#include <string>

#include "control/checks.h"
#include "control/controller_data.h"

namespace bunshin::detail {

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

    std::uint32_t clip(const std::string& name) { return find("clip", name, model.name, model.clips); }
    /// The name must be new among `items`.
    template <class Items>
    void new_name(std::string_view kind, const std::string& name, const Items& items) {
        bool taken = false;
        for (const auto& item : items) taken = taken || item.name == name;
        if (taken || name.empty()) fail_name(kind, name);
    }

    const ControllerDef& def;
    ControllerData& rules;
    const ModelData& model;

private:
    void fail_name(std::string_view kind, const std::string& name);
    std::string path_;
};

/// "layers[1]", behind `above` and a dot if there is one.
std::string element(std::string_view above, std::string_view list, std::size_t index);

/// After the parameters: clips with their events, then blend spaces, then the stored pose.
void compile_motions(Compiler& compiler);
/// After the motions.
void compile_layers(Compiler& compiler);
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
