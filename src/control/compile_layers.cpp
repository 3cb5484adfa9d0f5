#include <algorithm>

#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

void add_layer(Compiler& c, const LayerDef& def, const std::string& path) {
    c.at(path + ".name").new_name("layer", def.name, c.rules.layers);
    c.at(path + ".weight").number("layer's weight", def.weight, 0, 1);
    if (c.rules.layers.empty() && (!def.mask.empty() || def.additive || def.weight != 1)) {
        c.at(path).fail("the first layer is the base: it has no mask, a weight of 1, and is not additive");
    }
    Layer layer{.name = def.name, .weight = def.weight, .additive = def.additive};
    if (!def.mask.empty()) layer.mask = read_mask(c, def.mask, path);
    layer.reference.clip = c.model.binding.set->rest_clip();
    if (!def.reference.empty()) {
        layer.reference.clip = c.at(path + ".reference").clip(def.reference);
        if (!def.additive) c.fail("only an additive layer has a reference");
    }
    layer.reference.time = static_cast<float>(std::clamp(def.reference_time, -largest, largest));
    c.at(path + ".reference_time")
        .number("reference's time", layer.reference.time, 0, c.model.binding.set->clips[layer.reference.clip].duration);
    compile_machine(c, def, path, layer.machine);
    c.rules.layers.push_back(std::move(layer));
}

}  // namespace

Mask read_mask(Compiler& c, std::span<const MaskEntry> entries, const std::string& path) {
    const ModelData& model = c.model;
    std::vector<float> joints(model.joints.size()), morphs(model.morphs.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const MaskEntry& entry = entries[i];
        c.at(element(path, "mask", i)).number("mask's weight", entry.weight, 0, 1);
        const Result<std::uint32_t> top = c.rules.model->find_joint(entry.name);
        if (!top) {
            const Result<std::uint32_t> morph = c.rules.model->find_morph(entry.name);
            if (morph) morphs[*morph] = entry.weight;
            if (!morph) c.fail(top.error());
            continue;
        }
        std::vector<bool> below(joints.size());
        for (std::uint32_t joint = *top; joint < joints.size(); ++joint) {
            const std::uint32_t parent = model.joints[joint].parent;
            below[joint] = joint == *top || (parent != no_index && below[parent]);
            if (below[joint]) joints[joint] = entry.weight;
        }
    }
    std::vector<float> bones(model.bone_joints.size());
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (model.bone_joints[bone] != no_index) bones[bone] = joints[model.bone_joints[bone]];
    }
    return make_mask(model.binding, std::move(bones), std::move(morphs));
}

void compile_layers(Compiler& compiler) {
    const std::vector<LayerDef>& layers = compiler.def.layers;
    if (layers.empty()) compiler.rules.layers.push_back({.name = "base"});
    if (layers.size() > max_layers) {
        compiler.at(element("", "layers", max_layers))
            .fail({ErrorCode::limit_exceeded, concat("a controller has at most ", max_layers, " layers")});
    }
    for (std::size_t i = 0; i < layers.size() && !compiler.failed(); ++i) {
        add_layer(compiler, layers[i], element("", "layers", i));
    }
}

}  // namespace bunshin::detail
