#include "bind/bind.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "base/text.h"
#include "bind/channels.h"
#include "bind/frames.h"
#include "bind/helpers.h"
#include "bind/motion.h"
#include "bind/names.h"
#include "scene/keys.h"
#include "scene/visibility.h"

namespace bunshin::scene {
namespace {

using detail::concat;
using detail::quote;
using detail::quote_list;
using Names = std::vector<std::string_view>;

bool has_motion(const Take& take) { return !take.nodes.empty() || !take.morphs.empty() || !take.channels.empty(); }

/// The names of those `things` that are not bound, and whose index passes `matters`.
template <class Thing, class Matters>
Names unbound_names(const std::vector<Thing>& things, const std::vector<bool>& bound, const Matters& matters) {
    Names names;
    for (std::size_t i = 0; i < things.size(); ++i) {
        if (!bound[i] && !things[i].name.empty() && matters(i)) names.push_back(things[i].name);
    }
    return names;
}

std::vector<bool> which_occur(const Partners& partners, std::size_t count) {
    std::vector<bool> occurs(count);
    for (const std::uint32_t partner : partners) {
        if (partner != no_index) occurs[partner] = true;
    }
    return occurs;
}

Names joints_without_motion(const Scene& character, const Partners& nodes) {
    std::vector<bool> bound(nodes.size()), skinned(nodes.size());
    std::transform(nodes.begin(), nodes.end(), bound.begin(),
                   [](std::uint32_t partner) { return partner != no_index; });
    bool has_skin = false;
    for (const Instance& instance : character.instances) {
        for (const SkinJoint& joint : instance.skin) skinned[joint.node] = has_skin = true;
    }
    return unbound_names(character.nodes, bound,
                         [&](std::size_t node) { return has_skin ? skinned[node] : !character.nodes[node].helper; });
}

/// Lists what is left over on either side, and throws if that is everything.
void report_unbound(const Scene& character, const Scene& clips, const Partners& nodes, const Partners& morphs,
                    Warnings& warnings) {
    std::vector<bool> moving_nodes(clips.nodes.size()), moving_morphs(clips.morphs.size());
    for (const Take& take : clips.takes) {
        for (const NodeMotion& motion : take.nodes) moving_nodes[motion.node] = true;
        for (const NodeChannels& channels : take.channels) moving_nodes[channels.node] = true;
        for (const MorphMotion& motion : take.morphs) moving_morphs[motion.morph] = true;
    }
    for (std::size_t node = 0; node < clips.nodes.size(); ++node) {
        if (const std::uint32_t parent = clips.nodes[node].parent; parent != no_index && moving_nodes[parent])
            moving_nodes[node] = true;
    }
    const bool only_poses = std::none_of(clips.takes.begin(), clips.takes.end(), has_motion);
    const auto moves_any = [&](const Partners& partners, const std::vector<bool>& moving) {
        return std::any_of(partners.begin(), partners.end(),
                           [&](std::uint32_t each) { return each != no_index && (only_poses || moving[each]); });
    };

    std::vector<bool> settled = which_occur(nodes, clips.nodes.size());
    for (const Instance& instance : clips.instances)
        settled[instance.node] = settled[instance.node] || !moving_nodes[instance.node];
    const Names strangers =
        unbound_names(clips.nodes, settled, [&](std::size_t node) { return !clips.nodes[node].helper; });
    const Names strange_morphs = unbound_names(clips.morphs, which_occur(morphs, clips.morphs.size()),
                                               [&](std::size_t morph) { return moving_morphs[morph]; });
    const Names idle = joints_without_motion(character, nodes);
    if (!moves_any(nodes, moving_nodes) && !moves_any(morphs, moving_morphs)) {
        throw ImportError(
            concat("nothing that it moves matches the model by name: it has ",
                   quote_list(strangers.empty() ? strange_morphs : strangers), ", and the model has ", quote_list(idle),
                   "; for a motion made on another skeleton, use --retarget (LoadOptions::retarget)"),
            ErrorCode::not_found);
    }
    if (!strangers.empty())
        warnings.add("these joints are not bound, as the model lacks them: " + quote_list(strangers));
    if (!strange_morphs.empty())
        warnings.add("these morphs are not bound, as the model lacks them: " + quote_list(strange_morphs));
    if (!idle.empty())
        warnings.add("these joints of the model are not in the file, and keep their pose: " + quote_list(idle));
}

/// Channels go through the character's rig.
std::vector<NodeMotion> bind_channels(const Scene& character, const Take& take, const Partners& nodes,
                                      std::size_t clip_nodes, Warnings& warnings) {
    std::vector<const NodeChannels*> by_node(clip_nodes);
    for (const NodeChannels& channels : take.channels) by_node[channels.node] = &channels;
    std::vector<NodeChannels> bound;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node] == no_index || !by_node[nodes[node]]) continue;
        bound.push_back(*by_node[nodes[node]]);
        bound.back().node = node;
    }
    if (character.rig) return character.rig->animate(bound);
    warnings.add(
        "the model's file has no joint orients or rotate orders, so they are inferred: check the result, or "
        "use a Maya or FBX rig");
    return animate_without_rig(character, bound, take.start);
}

/// Parts replace those of a node's whole local matrix, so a helper that holds its shear is set aside.
std::vector<NodeMotion> bind_parts(const Scene& character, const Take& take, const Partners& nodes,
                                   std::size_t clip_nodes) {
    std::vector<const NodeParts*> by_node(clip_nodes);
    for (const NodeParts& parts : take.parts) by_node[parts.node] = &parts;
    std::vector<NodeMotion> motions;
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        const NodeParts* parts = nodes[index] == no_index ? nullptr : by_node[nodes[index]];
        if (!parts) continue;
        const Node& node = character.nodes[index];
        Trs still = node.local;
        if (node.parent != no_index && character.nodes[node.parent].name == node.name + " (shear)") {
            still = decompose(to_matrix(character.nodes[node.parent].local) * to_matrix(still));
            motions.push_back({node.parent, combine(Trs{}, {}, {}, {})});
        }
        motions.push_back({index, combine(still, parts->translation, parts->rotation, parts->scale)});
    }
    return motions;
}

std::vector<MorphMotion> bind_morphs(const Scene& character, const Scene& clips, const Take& take,
                                     const Partners& morphs) {
    std::vector<SignalPtr<double>> weights(clips.morphs.size());
    for (const MorphMotion& motion : take.morphs) weights[motion.morph] = motion.weight;
    std::vector<MorphMotion> motions;
    for (std::uint32_t morph = 0; morph < morphs.size(); ++morph) {
        if (morphs[morph] == no_index) continue;
        const float stored = clips.morphs[morphs[morph]].rest_weight;
        if (const SignalPtr<double>& weight = weights[morphs[morph]]) {
            motions.push_back({morph, weight});
        } else if (stored != character.morphs[morph].rest_weight) {
            motions.push_back({morph, make_signal(Keys<double>{.times = {take.start}, .values = {stored}})});
        }
    }
    return motions;
}

/// A clip may show and hide a node that the character's own file never does.
void adopt_visibility(Scene& character, const Scene& clips, const Partners& nodes, Partners& morphs) {
    const std::vector<bool> paired = which_occur(morphs, clips.morphs.size());
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        const std::uint32_t theirs = nodes[node] == no_index ? no_index : clips.nodes[nodes[node]].visibility_morph;
        if (theirs == no_index || paired[theirs]) continue;
        const std::uint32_t ours = visibility_morph_of(character, node);
        morphs.resize(character.morphs.size(), no_index);
        morphs[ours] = theirs;
    }
}

}  // namespace

std::vector<const Take*> takes_with_keys(const Scene& clips) {
    std::vector<const Take*> takes;
    for (const Take& take : clips.takes) {
        if (take.keyed || has_motion(take)) takes.push_back(&take);
    }
    if (takes.empty()) throw ImportError("it has no animation", ErrorCode::not_found);
    return takes;
}

std::vector<std::string> name_takes(const Scene& character, std::span<const Take* const> takes,
                                    std::string_view file_stem) {
    std::set<std::string, std::less<>> taken;
    for (const Take& take : character.takes) taken.insert(take.name);
    std::vector<std::string> names;
    for (const Take* take : takes) {
        std::string name = take->name;
        if (is_generic_take_name(name) || taken.contains(name)) {
            name = file_stem;
            if (takes.size() > 1)
                name += is_generic_take_name(take->name) ? concat('_', names.size() + 1) : '_' + take->name;
        }
        const std::string wanted = name;
        for (int copy = 2; !taken.insert(name).second; ++copy) name = concat(wanted, '_', copy);
        names.push_back(std::move(name));
    }
    return names;
}

const Take& find_take(const Scene& scene, std::string_view name, std::string_view purpose) {
    Names names;
    for (const Take& take : scene.takes) {
        if (name.empty() || take.name == name) return take;
        names.push_back(take.name);
    }
    const std::string cause =
        names.empty() ? "the model has no clips" : detail::unknown_name("clip", name, "the model", names).message;
    throw ImportError(concat(purpose, ": ", cause), ErrorCode::not_found);
}

Partners bind_clips(Scene& character, const Scene& clips, std::string_view file_stem, const Limits& limits,
                    Warnings& warnings) {
    const std::vector<const Take*> takes = takes_with_keys(clips);
    Partners nodes = match_nodes(character, clips);
    Partners morphs = match_morphs(character, clips);
    adopt_visibility(character, clips, nodes, morphs);
    report_unbound(character, clips, nodes, morphs, warnings);

    std::optional<MotionBinder> binder;
    if (std::any_of(takes.begin(), takes.end(),
                    [](const Take* take) { return take->channels.empty() && take->parts.empty(); })) {
        add_missing_helpers(character, clips, nodes);
        binder.emplace(character, clips, nodes, fit_frames(character, clips, nodes, warnings), limits);
    }
    std::vector<std::string> names = name_takes(character, takes, file_stem);
    for (std::size_t i = 0; i < takes.size(); ++i) {
        const Take& take = *takes[i];
        Take bound = take;
        bound.name = std::move(names[i]);
        if (!take.channels.empty()) {
            bound.nodes = bind_channels(character, take, nodes, clips.nodes.size(), warnings);
        } else {
            bound.nodes =
                take.parts.empty() ? binder->bind(take) : bind_parts(character, take, nodes, clips.nodes.size());
        }
        bound.parts.clear();
        bound.morphs = bind_morphs(character, clips, take, morphs);
        bound.channels.clear();
        character.takes.push_back(std::move(bound));
    }
    return nodes;
}

void cut_clips(Scene& scene, std::span<const ClipCut> cuts) {
    for (const ClipCut& cut : cuts) {
        const auto refuse = [&](const auto&... cause) {
            throw ImportError(concat("cannot cut ", quote(cut.name), ": ", cause...), ErrorCode::invalid_argument);
        };
        Take take = find_take(scene, cut.source, "cannot cut " + quote(cut.name));
        constexpr double typed_precision = 1e-3;
        if (!(cut.start >= 0 && cut.start <= cut.stop && cut.stop <= take.duration + typed_precision)) {
            refuse(cut.start, " s to ", cut.stop, " s is not a stretch of ", quote(take.name), ", which lasts ",
                   take.duration, " s");
        }
        if (cut.name.empty()) refuse("it needs a name");
        const auto same_name = [&](const Take& other) { return other.name == cut.name; };
        if (std::any_of(scene.takes.begin(), scene.takes.end(), same_name)) refuse("a clip of that name exists");

        // A time typed to three decimals stands for the frame that it rounds from.
        const auto on_frame = [&](double seconds) {
            const double frame =
                take.frame_rate > 0 ? std::round(seconds * take.frame_rate) / take.frame_rate : seconds;
            return std::min(std::abs(frame - seconds) < typed_precision ? frame : seconds, take.duration);
        };
        const double start = on_frame(cut.start), stop = on_frame(cut.stop);
        take.name = cut.name;
        take.start += start;
        take.duration = stop - start;
        scene.takes.push_back(std::move(take));
    }
}

}  // namespace bunshin::scene
