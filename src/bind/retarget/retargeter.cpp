#include "bind/retarget/retargeter.h"

#include "base/text.h"
#include "bind/bind.h"
#include "bind/names.h"
#include "bind/retarget/mirror.h"
#include "bind/retarget/transfer.h"
#include "scene/steps.h"

namespace bunshin::bind {
namespace {

using scene::ImportError;

void state_choices(const RetargetOptions& options, std::string_view file, scene::Scene& scene) {
    for (const RoleChoice& choice : options.roles) {
        if (!detail::equal_ignoring_case(choice.motion, file)) continue;
        const std::optional<Role> role = anatomy::find_role(choice.role);
        const Result<std::uint32_t> joint =
            role ? find_joint(scene, choice.joint, file.empty() ? "the character" : "the motion")
                 : detail::unknown_name("role", choice.role, "a humanoid", anatomy::role_names());
        if (!joint) throw ImportError(joint.error().message, joint.error().code);
        scene.roles.push_back({role.value_or(0), *joint});
    }
}

void require_humanoid(const Figure& figure, std::string_view who, std::string_view table) {
    if (figure.problem.empty()) return;
    throw ImportError(detail::concat(who, " is not a humanoid: ", figure.problem, ". Name their joints under ", table,
                                     " in a map, or pair a creature's joints under [[chains]], and pass it with --map "
                                     "(RetargetOptions::map); 'bunshin map' writes one to start from"),
                      ErrorCode::unsupported);
}

/// Unless a map says otherwise, a creature's hips are where its chains meet.
Body creature_body(const scene::Scene& scene, Figure figure, const Nodes& starts, const AxesChoice& axes) {
    std::uint32_t& hips = figure.roles(Part::hips);
    if (hips == no_index) {
        hips = starts[0];
        for (const std::uint32_t start : starts) hips = figure.survey.fork(hips, start);
    }
    if (hips == no_index)
        throw ImportError("the chains have no joint in common: name the hips in the map", ErrorCode::invalid_argument);
    return {scene, std::move(figure), BodyPlan::creature, axes};
}

Nodes starts_of(std::span<const ChainPair> chains, Nodes ChainPair::*side) {
    Nodes starts;
    for (const ChainPair& chain : chains) starts.push_back((chain.*side)[0]);
    return starts;
}

void require_skeleton(const scene::Scene& motion) {
    const auto is_bare = [](const scene::Take& take) { return !take.channels.empty() || !take.parts.empty(); };
    if (std::ranges::none_of(motion.takes, is_bare)) return;
    throw ImportError("it has curves but no skeleton: convert its own rig with --anim first, and retarget the result",
                      ErrorCode::unsupported);
}

bool moves_a_limb(const Body& body, std::span<const scene::Take* const> takes) {
    const bool moves_anything =
        std::ranges::any_of(takes, [](const scene::Take* take) { return !take->nodes.empty(); });
    return !moves_anything || std::ranges::any_of(body.figure.roles.joints, [&](std::uint32_t node) {
        return node != no_index && body.figure.survey[node].animated;
    });
}

/// Between keys, a joint that hangs from the root cuts the corner that the rest of its limb swings round. Steps this
/// short keep that under half a percent of the limb.
double longest_step(const Body& character) {
    for (std::uint32_t node = 0; node < character.joints.size(); ++node) {
        const std::uint32_t carrier = character.joints[node].carrier, parent = character.nodes[node].parent;
        if (carrier != parent && character.nodes[carrier].parent != parent) return 0.2;
    }
    return HUGE_VAL;
}

/// Morphs go by name.
std::vector<scene::MorphMotion> morphs_of(const scene::Take& take, const scene::Partners& partners, std::size_t count) {
    std::vector<scene::SignalPtr<double>> weights(count);
    for (const scene::MorphMotion& motion : take.morphs) weights[motion.morph] = motion.weight;
    std::vector<scene::MorphMotion> motions;
    for (std::uint32_t morph = 0; morph < partners.size(); ++morph) {
        if (partners[morph] != no_index && weights[partners[morph]])
            motions.push_back({morph, weights[partners[morph]]});
    }
    return motions;
}

}  // namespace

Humanoid to_humanoid(const Figure& figure) {
    return {{figure.roles.joints.begin(), figure.roles.joints.end()},
            scene::narrow(figure.up),
            scene::narrow(figure.front),
            figure.problem};
}

Retargeter::Retargeter(scene::Scene& character, const RetargetOptions& options, MapFile map)
    : character_(character),
      options_(options),
      map_(std::move(map)),
      axes_(map_.state_character(character)),
      next_clip_(static_cast<std::uint32_t>(character.takes.size())) {
    state_choices(options, "", character);
    if (!options.map.empty() || !options.roles.empty()) figure();  // so that a wrong role is refused
}

const Figure& Retargeter::figure() {
    if (!figure_) figure_ = find_figure(character_);
    return *figure_;
}

const Body& Retargeter::humanoid_body() {
    require_humanoid(figure(), "the character", "[character]");
    if (!body_) body_.emplace(character_, figure(), BodyPlan::humanoid, axes_);
    return *body_;
}

AxesChoice Retargeter::state_motion(scene::Scene& motion, const std::string& file) const {
    const AxesChoice axes = map_.state_motion(motion, file);
    state_choices(options_, file, motion);
    return axes;
}

void Retargeter::add_motion(scene::Scene motion, const std::string& file, scene::Source& source) {
    const std::vector<const scene::Take*> takes = scene::takes_with_keys(motion);
    require_skeleton(motion);
    const AxesChoice axes = state_motion(motion, file);
    Figure found = find_figure(motion);
    const std::vector<ChainPair> chains = map_.chains(character_, motion, file);

    std::optional<Body> creature;
    if (!chains.empty() && (!figure().problem.empty() || !found.problem.empty()))
        creature.emplace(creature_body(character_, figure(), starts_of(chains, &ChainPair::ours), axes_));
    const Body& ours = creature ? *creature : humanoid_body();
    if (!creature) require_humanoid(found, "it", "[[motions]]");
    Body theirs = creature ? creature_body(motion, std::move(found), starts_of(chains, &ChainPair::theirs), axes)
                           : Body(motion, std::move(found), BodyPlan::humanoid, axes);
    if (!creature && !moves_a_limb(theirs, takes))
        source.warnings.add(
            "its clips move no joint of its skeleton; if they move a control rig, bake that onto the skeleton");

    const Nodes namesakes = scene::match_nodes(character_, motion);
    if (!creature) borrow_reference_pose(theirs, ours, namesakes);
    const std::vector<Performance> performances = perform(theirs, takes, axes, longest_step(ours), source);
    const Transfer transfer(ours, theirs, pair_joints(ours, theirs, chains, namesakes), performances, options_);
    const scene::Partners morphs = scene::match_morphs(character_, motion);
    std::vector<std::string> names = scene::name_takes(character_, takes, source.name);
    for (std::size_t i = 0; i < takes.size(); ++i) {
        character_.takes.push_back({.name = std::move(names[i]),
                                    .start = takes[i]->start,
                                    .duration = takes[i]->duration,
                                    .frame_rate = performances[i].rate,
                                    .baked = true,
                                    .keyed = true,
                                    .nodes = transfer.motions(performances[i], source),
                                    .morphs = morphs_of(*takes[i], morphs, motion.morphs.size()),
                                    .extras = takes[i]->extras,
                                    .face = takes[i]->face});
        scene::keep_steps(character_.takes.back(), source.options.limits);
    }
}

void Retargeter::add_mirrors(std::span<const ClipMirror> mirrors, scene::Warnings& warnings) {
    if (mirrors.empty()) return;
    std::optional<Body> creature;
    if (!figure().problem.empty() && (map_.has_chains("") || figure().roles(Part::hips) != no_index))
        creature.emplace(creature_body(character_, figure(), map_.chain_starts(character_), axes_));
    const Mirror mirror(creature ? *creature : humanoid_body(), character_.morphs);
    if (const std::vector<std::string_view> roles = mirror.lopsided_roles(); !roles.empty())
        warnings.add("these roles are not mirrored, as the two sides are built differently: " +
                     detail::quote_list(roles));
    for (const ClipMirror& wanted : mirrors) {
        const scene::Take& original = scene::find_take(character_, wanted.source, "cannot mirror");
        scene::Take take = mirror.reflect(original);
        take.name = wanted.name.empty() ? original.name + "_mirrored" : wanted.name;
        if (std::ranges::find(character_.takes, take.name, &scene::Take::name) != character_.takes.end())
            throw ImportError("cannot mirror: a clip named " + detail::quote(take.name) + " exists",
                              ErrorCode::invalid_argument);
        character_.takes.push_back(std::move(take));
    }
}

void Retargeter::describe_motion(scene::Scene motion, const std::string& file, scene::Source& source) {
    const std::vector<const scene::Take*> takes = scene::takes_with_keys(motion);
    const AxesChoice axes = state_motion(motion, file);
    const Figure found = find_figure(motion);
    MotionMap& map = described_.emplace_back(MotionMap{to_humanoid(found), Nodes(motion.takes.size(), no_index)});
    for (const scene::Take* take : takes) map.clips[take - motion.takes.data()] = next_clip_++;
    described_text_ += detail::concat("\n[[motions]]\nfile = ", toml_text(file), '\n', roles_text(motion, found, axes));
    if (!found.problem.empty()) return;
    Body body(motion, found, BodyPlan::humanoid, axes);
    perform(body, takes, axes, HUGE_VAL, source);
    map.humanoid.up = scene::narrow(body.frame * y_axis);
    map.humanoid.front = scene::narrow(body.frame * z_axis);
}

RigMap Retargeter::rig_map() {
    const std::string_view heading =
        "# Roles for --map. Keep the lines that you change: whatever is left out is found again.\n"
        "# A joint is its name, or \"#\" and its index in 'bunshin info --joints'; \"\" says that there is none.\n"
        "\n[character]\n";
    return {to_humanoid(figure()), described_,
            detail::concat(heading, roles_text(character_, figure(), axes_), described_text_, map_.chains_text())};
}

}  // namespace bunshin::bind
