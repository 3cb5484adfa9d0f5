#include <algorithm>
#include <map>

#include "base/model_parts.h"
#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

/// They bound a step's work, which is the product.
constexpr std::size_t max_spring_joints = 4096, max_colliders = 1024;

/// A joint that swings, before the systems are laid out.
struct Swinging {
    SpringNode node;
    std::uint32_t center = no_index;  ///< A joint.
};

struct PlacedCollider {
    SpringCollider collider;
    std::uint32_t bone = no_index;
};

class SpringCompiler {
public:
    explicit SpringCompiler(Compiler& compiler) : c_(compiler), model_(compiler.model) {}

    /// A chain may name the colliders of an earlier definition too.
    void add(const SpringsDef& def, const std::string& path) {
        for (std::size_t i = 0; i < def.colliders.size() && !c_.failed(); ++i)
            add_collider(def.colliders[i], element(path, "colliders", i));
        for (std::size_t i = 0; i < def.chains.size() && !c_.failed(); ++i)
            add_chain(def.chains[i], element(path, "chains", i));
    }

    SpringPlan lay_out() const {
        SpringPlan plan{.memory = 12, .jump = length(model_.rest_bounds.max - model_.rest_bounds.min)};
        std::vector<std::uint32_t> centers;
        for (const auto& [bone, each] : swinging_) {
            if (std::ranges::find(centers, each.center) == centers.end()) centers.push_back(each.center);
        }
        std::size_t rows = 0;
        for (const std::uint32_t center : centers) {
            const SpringSystem& system = plan.systems.emplace_back(system_for(center, plan.memory));
            rows = std::max(rows, 12 * (2 * system.frames.size() + system.nodes.size()) + 7 * system.colliders.size());
        }
        plan.memory = static_cast<std::uint32_t>(round_up(plan.memory, 4));
        plan.work_rows = static_cast<std::uint32_t>(plan.memory + rows);
        return plan;
    }

    bool empty() const { return swinging_.empty(); }

private:
    static Ref joint_ref(const std::string& name) {
        const std::uint32_t index = referenced_joint(name);
        return index != no_index ? Ref(index) : Ref(name);
    }
    std::uint32_t any_joint(const std::string& name) {
        return name.empty() ? no_index : c_.find("joint", joint_ref(name), model_.name, model_.joints);
    }

    void add_collider(const ColliderDef& def, const std::string& path) {
        if (colliders_.size() == max_colliders)
            c_.at(path).fail({ErrorCode::limit_exceeded, concat("springs have at most ", max_colliders, " colliders")});
        const std::uint32_t joint = c_.at(path + ".joint").failed() ? 0 : any_joint(def.joint);
        c_.at(path + ".shape").number("collider's shape", static_cast<double>(def.shape), 0, 2);
        c_.at(path + ".position").vector("collider's position", def.position);
        c_.at(path + ".end").vector("capsule's end", def.end);
        c_.at(path + ".radius").number("collider's radius", def.radius, 0);
        const bool plane = def.shape == ColliderShape::plane;
        const Vec3 direction =
            plane ? c_.at(path + ".normal").direction("plane's normal", def.normal) : def.end - def.position;
        if (c_.failed()) return;
        const JointPlacement placement = joint != no_index ? model_.placements[joint] : JointPlacement{};
        named_[def.name].push_back(static_cast<std::uint32_t>(colliders_.size()));
        colliders_.push_back({{def.shape, def.inside, 0, transform_point(placement.offset, def.position),
                               transform_vector(placement.offset, direction), def.radius},
                              placement.bone});
    }

    std::vector<std::uint32_t> colliders_of(const SpringDef& def) {
        std::vector<std::uint32_t> found;
        for (const std::string& name : def.colliders) {
            if (const auto each = named_.find(name); each != named_.end()) {
                for (const std::uint32_t index : each->second) {
                    if (std::ranges::find(found, index) == found.end()) found.push_back(index);
                }
                continue;
            }
            std::vector<std::string_view> names;
            names.reserve(named_.size());
            for (const auto& each : named_) names.emplace_back(each.first);
            c_.fail(not_among("collider", name, "the springs", names));
            break;
        }
        return found;
    }

    void add_chain(const SpringDef& def, const std::string& path) {
        if (def.joints.empty()) c_.at(path + ".joints").fail("a chain needs at least one joint");
        if (swinging_.size() + def.joints.size() > max_spring_joints)
            c_.at(path).fail(
                {ErrorCode::limit_exceeded, concat("springs have at most ", max_spring_joints, " joints")});
        if (def.settings.size() > 1 && def.settings.size() != def.joints.size()) {
            c_.at(path).fail(
                concat(def.joints.size(), " joints need as many settings, one or none, not ", def.settings.size()));
        }
        c_.at(path + ".tip").vector("chain's tip", def.tip.value_or(Vec3{}));
        c_.at(path + ".center");
        const std::uint32_t center = any_joint(def.center);
        c_.at(path + ".colliders");
        const std::vector<std::uint32_t> colliders = colliders_of(def);
        std::vector<std::uint32_t> joints;
        for (std::size_t i = 0; i < def.joints.size() && !c_.failed(); ++i) {
            joints.push_back(c_.at(element(path, "joints", i)).movable_joint(model_, joint_ref(def.joints[i])));
            if (!c_.failed() && i > 0 && !is_below(model_, joints[i], joints[i - 1]))
                c_.fail(concat("joint ", quote(def.joints[i]), " is not below ", quote(def.joints[i - 1])));
        }
        for (std::size_t i = 0; i < joints.size() && !c_.failed(); ++i) {
            const JointPlacement& placement = model_.placements[joints[i]];
            SpringNode node =
                settings_of(def.settings.empty() ? SpringSettings{} : def.settings[i % def.settings.size()], path);
            node.bone = placement.bone;
            node.colliders.assign(colliders.begin(), colliders.end());
            node.tip = transform_point(placement.offset, i + 1 < joints.size() ? place_in(joints[i], joints[i + 1])
                                                         : def.tip             ? *def.tip
                                                                               : usual_tip(joints[i]));
            if (!swinging_.emplace(placement.bone, Swinging{std::move(node), center}).second)
                c_.at(element(path, "joints", i)).fail(concat("joint ", quote(def.joints[i]), " already swings"));
        }
    }

    SpringNode settings_of(const SpringSettings& settings, const std::string& path) {
        c_.at(path + ".stiffness").number("stiffness", settings.stiffness, 0);
        c_.at(path + ".drag").number("drag", settings.drag, 0, 1);
        c_.at(path + ".gravity").number("gravity", settings.gravity);
        c_.at(path + ".wind").number("share of the wind", settings.wind);
        c_.at(path + ".radius").number("tip's radius", settings.radius, 0);
        c_.at(path + ".max_angle").number("largest angle", settings.max_angle, 0);
        const Vec3 down = settings.gravity_direction.value_or(-direction_of(model_.convention.up));
        c_.at(path + ".gravity_direction").vector("gravity's direction", down);
        const auto for_a_step = static_cast<float>(1 / (model_.convention.metres_per_unit * spring_rate));
        return {.limited = settings.max_angle < pi,
                .stiffness = settings.stiffness * for_a_step,
                .wind = settings.wind * for_a_step,
                .gravity = normalize(down) * (settings.gravity * for_a_step),
                .kept = 1 - settings.drag,
                .radius = settings.radius,
                .limit = sin_cos(c_.failed() ? 0 : std::min(settings.max_angle, pi))};
    }

    /// Where a joint lies in the space of one above it, in the stored pose.
    Vec3 place_in(std::uint32_t above, std::uint32_t joint) const {
        Vec3 place;
        for (; joint != above; joint = model_.joints[joint].parent)
            place = transform_point(to_matrix(model_.joints[joint].rest), place);
        return place;
    }

    Vec3 usual_tip(std::uint32_t joint) const {
        const auto child = std::ranges::find(model_.joints, joint, &Joint::parent);
        if (child != model_.joints.end()) return child->rest.position;
        const Transform& rest = model_.joints[joint].rest;
        return transform_vector(inverse(to_matrix(rest)), rest.position);
    }

    /// The bones of a centre's joints and those between them, each with its depth among these.
    std::map<std::uint32_t, std::uint32_t> depths_for(std::uint32_t center) const {
        const std::vector<Bone>& bones = model_.binding.rig->bones;
        std::map<std::uint32_t, std::uint32_t> depths;
        for (const auto& [bone, each] : swinging_) {
            if (each.center != center) continue;
            std::vector<std::uint32_t> way{bone};
            std::uint32_t above = bones[bone].parent;
            for (; above != no_index && !depths.contains(above); above = bones[above].parent) way.push_back(above);
            if (above == no_index) way.resize(1);
            std::uint32_t depth = above != no_index ? depths[above] + 1 : 0;
            for (; !way.empty(); way.pop_back()) depths[way.back()] = depth++;
        }
        return depths;
    }

    SpringSystem system_for(std::uint32_t center, std::uint32_t& memory) const {
        SpringSystem system;
        const auto frame_of = [&](std::uint32_t bone) {
            const auto known = std::ranges::find(system.frames, bone);
            const auto index = static_cast<std::uint32_t>(known - system.frames.begin());
            if (known == system.frames.end()) system.frames.push_back(bone);
            return index;
        };
        if (center != no_index) system.center = frame_of(model_.placements[center].bone);
        std::vector<std::pair<std::uint32_t, std::uint32_t>> by_depth;
        for (const auto& [bone, depth] : depths_for(center)) by_depth.emplace_back(depth, bone);
        std::ranges::sort(by_depth);
        std::map<std::uint32_t, std::uint32_t> node_of, collider_of;
        for (const auto& [depth, bone] : by_depth) {
            const auto own = swinging_.find(bone);
            const bool swings = own != swinging_.end() && own->second.center == center;
            SpringNode node = swings ? own->second.node : SpringNode{.bone = bone};
            if (swings) node.memory = std::exchange(memory, memory + 6);
            const std::uint32_t above = model_.binding.rig->bones[bone].parent;
            node.parent = depth == 0 ? no_index : node_of[above];
            node.anchor = depth == 0 ? frame_of(above) : system.nodes[node.parent].anchor;
            if (depth != 0) system.nodes[node.parent].carries = true;
            for (std::uint32_t& index : node.colliders) {
                const auto [place, is_new] = collider_of.emplace(index, system.colliders.size());
                if (is_new)
                    system.colliders.emplace_back(colliders_[index].collider).frame = frame_of(colliders_[index].bone);
                index = place->second;
            }
            node_of[bone] = static_cast<std::uint32_t>(system.nodes.size());
            system.nodes.push_back(std::move(node));
        }
        const auto frames = static_cast<std::uint32_t>(system.frames.size());
        for (SpringNode& node : system.nodes)
            node.parent = node.parent == no_index ? node.anchor : frames + node.parent;
        system.memory = std::exchange(memory, memory + 12 * frames);
        return system;
    }

    Compiler& c_;
    const ModelData& model_;
    std::map<std::uint32_t, Swinging> swinging_;  ///< By bone.
    std::vector<PlacedCollider> colliders_;
    std::map<std::string, std::vector<std::uint32_t>> named_;
};

}  // namespace

void compile_springs(Compiler& c) {
    if (c.model.springs == SpringsDef{} && c.def.springs == SpringsDef{}) return;
    // Compiling takes temporary memory, and a failure to get that must not leave a world's allocator in force.
    const HeapScope scope(Allocator{});
    // A clone with no controller cannot fail, so springs that a model could not run are left out.
    ControllerData unused{.model = c.rules.model};
    Compiler trial(c.def, unused);
    SpringCompiler(trial).add(c.model.springs, "");
    SpringCompiler springs(c);
    if (!trial.failed()) springs.add(c.model.springs, "");
    springs.add(c.def.springs, "springs");
    if (!c.failed() && !springs.empty()) c.rules.springs = springs.lay_out();
}

}  // namespace bunshin::detail
