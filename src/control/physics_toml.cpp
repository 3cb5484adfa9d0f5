#include "control/physics_toml.h"

#include "base/text.h"

namespace bunshin::detail {
namespace {

ColliderDef read_collider(TomlTable& table) {
    const ColliderDef usual;
    return {.name = table.text("name"),
            .shape = table.choice("shape", {"sphere", "capsule", "plane"}, usual.shape),
            .joint = table.text("joint", ""),
            .position = table.vec3("position", usual.position),
            .end = table.vec3("end", usual.end),
            .normal = table.vec3("normal", usual.normal),
            .radius = static_cast<float>(table.number("radius", usual.radius)),
            .inside = table.boolean("inside", usual.inside)};
}

/// Each number is one for the chain, or a list with one for each joint.
SpringDef read_chain(TomlTable& table) {
    SpringDef def{.name = table.text("name", ""),
                  .joints = table.texts("joints"),
                  .tip = table.has("tip") ? std::optional(table.vec3("tip")) : std::nullopt,
                  .colliders = table.texts("colliders"),
                  .center = table.text("center", "")};
    SpringSettings usual;
    if (table.has("gravity_direction")) usual.gravity_direction = table.vec3("gravity_direction");
    def.settings.assign(def.joints.size(), usual);
    const auto read = [&](std::string_view key, float SpringSettings::*field) {
        const std::vector<double> values = table.numbers(key);
        if (values.size() > 1 && values.size() != def.joints.size())
            table.fail(key, concat(def.joints.size(), " joints need as many numbers, or one, not ", values.size()));
        for (std::size_t i = 0; !values.empty() && i < def.settings.size(); ++i)
            def.settings[i].*field = static_cast<float>(values[i % values.size()]);
    };
    read("stiffness", &SpringSettings::stiffness);
    read("drag", &SpringSettings::drag);
    read("gravity", &SpringSettings::gravity);
    read("wind", &SpringSettings::wind);
    read("radius", &SpringSettings::radius);
    read("max_angle", &SpringSettings::max_angle);
    return def;
}

}  // namespace

SpringsDef read_springs(TomlTable table) {
    SpringsDef def;
    for (TomlTable& each : table.tables("chains")) def.chains.push_back(read_chain(each));
    for (TomlTable& each : table.tables("colliders")) def.colliders.push_back(read_collider(each));
    return def;
}

std::vector<RagdollDef> read_ragdolls(TomlTable& root) {
    std::vector<RagdollDef> defs;
    for (TomlTable& table : root.tables("ragdolls")) {
        RagdollDef& def = defs.emplace_back();
        def.name = table.text("name");
        def.joints = table.texts("joints");
        for (TomlTable& entry : table.tables("mask"))
            def.mask.push_back({entry.text("name"), static_cast<float>(entry.number("weight", 1))});
        def.positions = table.boolean("positions", false);
    }
    return defs;
}

}  // namespace bunshin::detail
