#include "model/joint_keys.h"

#include <map>

#include "base/namesakes.h"

namespace bunshin::detail {

void align_keys(std::span<const Joint> set, std::span<JointKey> set_keys, std::span<const Joint> model,
                std::span<const JointKey> model_keys) {
    std::map<JointKey, std::uint32_t> in_model;
    std::map<std::string_view, std::uint32_t> counts;
    for (std::uint32_t joint = 0; joint < model.size(); ++joint) {
        in_model[model_keys[joint]] = joint;
        ++counts[model_keys[joint].first];
    }
    const auto find = [&](const JointKey& key) {
        const auto found = in_model.find(key);
        return found == in_model.end() ? no_namesake : found->second;
    };
    // A name's number is the model's first joint of that name, which is also the first to be paired.
    std::vector<Namesake> ours, theirs;
    std::vector<std::uint32_t> partners;
    std::vector<bool> shared(model.size());
    for (std::uint32_t joint = 0; joint < set.size(); ++joint) {
        const auto& [name, count] = set_keys[joint];
        ours.push_back({set[joint].parent, find({name, 0}), count > 0});
        partners.push_back(find(set_keys[joint]));
        if (ours.back().name != no_namesake) shared[ours.back().name] = true;
    }
    for (std::uint32_t joint = 0; joint < model.size(); ++joint) {
        const std::uint32_t name = find({model_keys[joint].first, 0});
        theirs.push_back({model[joint].parent, shared[name] ? name : no_namesake, model_keys[joint].second > 0});
    }
    pair_by_parents(ours, theirs, partners);
    for (std::uint32_t joint = 0; joint < set.size(); ++joint) {
        JointKey& key = set_keys[joint];
        if (ours[joint].name == no_namesake) continue;
        key.second = partners[joint] != no_namesake ? model_keys[partners[joint]].second : counts[key.first]++;
    }
}

}  // namespace bunshin::detail
