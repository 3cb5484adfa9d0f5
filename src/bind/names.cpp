#include "bind/names.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/namesakes.h"
#include "scene/encoding.h"

namespace bunshin::scene {
namespace {

constexpr std::string_view separators = " _-.", digits = "0123456789";

enum class Spelling : std::uint8_t { exact, without_namespace, loose, without_shared_prefix };

std::string_view after_last(std::string_view name, std::string_view marks) {
    return name.substr(name.find_last_of(marks) + 1);
}

/// In lower case and without separators. Formats that forbid a colon leave Mixamo's namespace joined to the name.
std::string loosely(std::string_view name) {
    std::string loose = fold_name(name);
    if (constexpr std::string_view mixamo = "mixamorig"; loose.starts_with(mixamo)) {
        loose.erase(0, loose.find_first_not_of(digits, mixamo.size()));
    }
    std::erase_if(loose, [](char letter) { return separators.find(letter) != std::string_view::npos; });
    return loose;
}

/// The things of one side, in the order in which those of one name are paired.
class Side {
public:
    void add(std::uint32_t index, std::string_view name) {
        if (!name.empty()) entries_.push_back({index, name});
    }

    /// Those that are not `taken`, by their names so spelled.
    std::map<std::string, std::vector<std::uint32_t>> group(Spelling spelling, const std::vector<bool>& taken) const {
        const std::string_view prefix = spelling == Spelling::without_shared_prefix ? shared_prefix() : "";
        std::map<std::string, std::vector<std::uint32_t>> groups;
        for (const Entry& entry : entries_) {
            if (taken[entry.index]) continue;
            std::string_view name = spelling == Spelling::exact ? entry.name : after_last(entry.name, ":|");
            if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
            groups[spelling >= Spelling::loose ? loosely(name) : std::string(name)].push_back(entry.index);
        }
        groups.erase("");
        return groups;
    }

private:
    /// A first word that most names have, such as "Character1_" or "Bip01 ".
    std::string_view shared_prefix() const {
        std::map<std::string_view, std::size_t> counts;
        for (const Entry& entry : entries_) {
            const std::string_view name = after_last(entry.name, ":|");
            const std::string_view word = name.substr(0, name.find_first_of(separators) + 1);
            if (++counts[word] > std::max<std::size_t>(entries_.size() / 2, 1)) return word;
        }
        return {};
    }

    struct Entry {
        std::uint32_t index;
        std::string_view name;
    };
    std::vector<Entry> entries_;
};

/// Calls `matched` with each two groups whose names match.
template <class Matched>
void match(const Side& ours, const Side& theirs, std::size_t their_count, bool share, Partners& partners,
           const Matched& matched) {
    std::vector<bool> our_taken(partners.size()), their_taken(their_count);
    for (const Spelling spelling :
         {Spelling::exact, Spelling::without_namespace, Spelling::loose, Spelling::without_shared_prefix}) {
        const auto their_groups = theirs.group(spelling, their_taken);
        for (const auto& [name, group] : ours.group(spelling, our_taken)) {
            const auto found = their_groups.find(name);
            if (found == their_groups.end()) continue;
            const std::vector<std::uint32_t>& others = found->second;
            matched(group, others);
            for (std::size_t i = 0; i < group.size() && (share || i < others.size()); ++i) {
                partners[group[i]] = others[std::min(i, others.size() - 1)];
                our_taken[group[i]] = true;
                their_taken[partners[group[i]]] = !share;
            }
        }
    }
}

/// A bone and a mesh may share a name, and a clip file may have only the bone: nodes without a mesh go first. Two files
/// need not have the same helpers, so those are nobody's parents.
std::vector<detail::Namesake> hierarchy_of(const Scene& scene) {
    static_assert(detail::no_namesake == no_index);
    std::vector<detail::Namesake> joints;
    joints.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        const bool on_helper = node.parent != no_index && scene.nodes[node.parent].helper;
        joints.push_back({on_helper ? joints[node.parent].parent : node.parent});
    }
    for (const Instance& instance : scene.instances) joints[instance.node].late = true;
    return joints;
}

Side side_of_nodes(const Scene& scene, std::span<const detail::Namesake> joints, bool helpers) {
    Side side;
    for (const bool late : {false, true}) {
        for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
            if (scene.nodes[node].helper == helpers && joints[node].late == late)
                side.add(node, scene.nodes[node].name);
        }
    }
    return side;
}

/// Maya puts the deformer's name first: "blendShape1.smile".
Side side_of_morphs(const Scene& scene, bool with_deformer) {
    Side side;
    for (std::uint32_t morph = 0; morph < scene.morphs.size(); ++morph) {
        const std::string_view name = scene.morphs[morph].name;
        const std::string_view last = after_last(name, ".");
        const bool numbered_copy = last.find_first_not_of(digits) == std::string_view::npos;
        side.add(morph, with_deformer || numbered_copy ? name : last);
    }
    return side;
}

}  // namespace

Partners match_nodes(const Scene& character, const Scene& clips) {
    Partners partners(character.nodes.size(), no_index);
    std::vector<detail::Namesake> ours = hierarchy_of(character), theirs = hierarchy_of(clips);
    std::uint32_t names = 0;
    const auto give_name = [&](const Partners& our_group, const Partners& their_group) {
        // A node that was left over under a stricter spelling brings its number along.
        std::uint32_t name = names++;
        for (const std::uint32_t node : our_group) name = std::min(name, ours[node].name);
        for (const std::uint32_t node : their_group) name = std::min(name, theirs[node].name);
        for (const std::uint32_t node : our_group) ours[node].name = name;
        for (const std::uint32_t node : their_group) theirs[node].name = name;
    };
    for (const bool helpers : {false, true}) {
        match(side_of_nodes(character, ours, helpers), side_of_nodes(clips, theirs, helpers), clips.nodes.size(), false,
              partners, give_name);
    }
    detail::pair_by_parents(ours, theirs, partners);
    return partners;
}

Partners match_morphs(const Scene& character, const Scene& clips) {
    Partners partners(character.morphs.size(), no_index);
    // The second, stricter round overrules the first.
    for (const bool with_deformer : {false, true}) {
        match(side_of_morphs(character, with_deformer), side_of_morphs(clips, with_deformer), clips.morphs.size(), true,
              partners, [](const Partners&, const Partners&) {});
    }
    return partners;
}

bool is_generic_take_name(std::string_view name) {
    static constexpr std::string_view generic[] = {
        "",          "take",   "defaulttake",  "unrealtake",     "default", "scene", "anim",  "animation",
        "animstack", "action", "animationset", "armatureaction", "motion",  "clip",  "layer", "baselayer"};
    // Blender joins the names of an object, an action and a layer with bars.
    const auto is_generic = [](std::string_view part) {
        std::string word = loosely(part);
        word.erase(word.find_last_not_of(digits) + 1);
        return word == "mixamocom" || word == "armature" ||
               std::find(std::begin(generic), std::end(generic), word) != std::end(generic);
    };
    name.remove_prefix(name.find('|') + 1);
    for (std::size_t bar = 0; (bar = name.find('|')) != std::string_view::npos; name.remove_prefix(bar + 1)) {
        if (!is_generic(name.substr(0, bar))) return false;
    }
    return is_generic(name);
}

}  // namespace bunshin::scene
