#include "model/pairing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/text.h"
#include "model/joint_keys.h"

namespace bunshin::detail {
namespace {

/// Exporters' noise in a scale that is meant to be even.
constexpr float most_unevenness = 2e-4f;
/// Two sets of one skeleton differ by no more than this, in radians, in the joints that never move.
constexpr float most_disagreement = 2e-3f;
/// The cosine of 45 degrees: a bone that points farther from the set's, in its parent's axes, has other axes.
constexpr float least_alignment = 0.7071f;

/// Meshes often have their bones' names, so joints that move are counted first.
template <class Moves>
std::vector<JointKey> keys_of(std::span<const Joint> joints, const Moves& moves) {
    std::vector<JointKey> keys(joints.size());
    std::map<std::string_view, std::uint32_t> counts;
    for (const bool moving : {true, false}) {
        for (std::uint32_t joint = 0; joint < joints.size(); ++joint) {
            const std::string_view whole = joints[joint].name, name = whole.substr(whole.find_last_of(":|") + 1);
            if (moves(joint) == moving) keys[joint] = {name, counts[name]++};
        }
    }
    return keys;
}

bool is_moved(const ModelData& set, std::uint32_t joint) {
    return set.binding.set->lanes[set.placements[joint].bone] != BoneLanes{};
}

/// For each joint, the nearest one above it that passes the test.
template <class Test>
std::vector<std::uint32_t> nearest_above(std::span<const Joint> joints, const Test& test) {
    std::vector<std::uint32_t> above;
    above.reserve(joints.size());
    for (const Joint& joint : joints)
        above.push_back(joint.parent == no_index || test(joint.parent) ? joint.parent : above[joint.parent]);
    return above;
}

Vec3 up_of(const Convention& convention) {
    const auto axis = static_cast<int>(convention.up);
    const float sign = axis % 2 == 0 ? 1 : -1;
    return {axis / 2 == 0 ? sign : 0, axis / 2 == 1 ? sign : 0, axis / 2 == 2 ? sign : 0};
}

/// A joint that both the set and the model have.
struct Shared {
    std::uint32_t driver = 0;
    std::uint32_t parent = no_index;  ///< Among these.
    Vec3 in_set{}, in_model{};        ///< From that parent, with both in the set's rest pose.
    float height = 0, peak = 0;       ///< In the set: its own, and the greatest from the top down to it.
    float own_height = 0;             ///< In the model's stored pose.
    Vec3 up{};                        ///< In the axes of its keys.
};

class Pairer {
public:
    Pairer(const ModelData& model, std::span<const ModelPtr> sets)
        : model_(model), sets_(sets), model_frames_(rest_frames(model.joints)), up_(up_of(model.convention)) {}

    Result<Pairing> pair() {
        const auto model_keys = keys_of(model_.joints, [&](auto j) { return model_.placements[j].movable; });
        for (const ModelPtr& set : sets_) add_drivers(set->data(), model_keys);
        pairing_.driver_of = drivers_for(model_keys);
        for (std::uint32_t joint = 0; joint < model_.joints.size(); ++joint) {
            if (pairing_.driver_of[joint] != no_index) pairing_.drivers[pairing_.driver_of[joint]].joint = joint;
        }
        model_above_ = nearest_above(model_.joints, [&](auto j) { return pairing_.driver_of[j] != no_index; });
        placed_.resize(pairing_.drivers.size());
        for (std::size_t set = 0; set < sets_.size(); ++set) {
            if (const Status fits = add_set(sets_[set]->data(), drivers_for(set_keys_[set])); !fits)
                return fits.error();
        }
        if (lacking_.empty()) return std::move(pairing_);
        return {std::move(pairing_),
                {concat("the clip set ", quote(sets_.back()->name()), " moves joints that ", quote(model_.name),
                        " lacks: ", quote_list(lacking_))}};
    }

private:
    void add_drivers(const ModelData& set, std::span<const JointKey> model_keys) {
        set_keys_.push_back(keys_of(set.joints, [&](std::uint32_t joint) { return is_moved(set, joint); }));
        align_keys(set.joints, set_keys_.back(), model_.joints, model_keys);
        for (const std::uint32_t joint : set.bone_joints) {
            if (joint == no_index || !is_moved(set, joint)) continue;
            const auto next = static_cast<std::uint32_t>(pairing_.drivers.size());
            if (by_key_.try_emplace(set_keys_.back()[joint], next).second)
                pairing_.drivers.push_back({set.joints[joint].name});
        }
    }

    std::vector<std::uint32_t> drivers_for(std::span<const JointKey> keys) const {
        std::vector<std::uint32_t> drivers;
        drivers.reserve(keys.size());
        for (const JointKey& key : keys) {
            const auto found = by_key_.find(key);
            drivers.push_back(found == by_key_.end() ? no_index : found->second);
        }
        return drivers;
    }

    Error misfit(std::string_view cause, std::span<const std::string_view> joints) const {
        return {ErrorCode::invalid_argument, concat("the clip set ", quote(sets_.back()->name()), " does not fit ",
                                                    quote(model_.name), ": ", cause, quote_list(joints))};
    }

    /// Returns the joints that stand otherwise than in an earlier set.
    std::vector<std::string_view> place_drivers(const ModelData& set, std::span<const std::uint32_t> drivers,
                                                std::span<const Transform> frames, PairedSet& paired) {
        const std::vector<std::uint32_t> above =
            nearest_above(set.joints, [&](auto j) { return drivers[j] != no_index; });
        const auto frame_of = [&](std::uint32_t joint) { return joint == no_index ? Transform{} : frames[joint]; };
        std::vector<std::string_view> differing;
        for (std::uint32_t joint = 0; joint < set.joints.size(); ++joint) {
            if (drivers[joint] == no_index) continue;
            const Transform lead = seen_from(frame_of(above[joint]), frame_of(set.joints[joint].parent));
            const Vec3 origin = rotate(conjugate(lead.rotation), lead.position);
            paired.joints[drivers[joint]] = {joint, origin, lead.scale.x};
            const std::uint32_t parent = above[joint] == no_index ? no_index : drivers[above[joint]];
            Driver& driver = pairing_.drivers[drivers[joint]];
            if (!placed_[drivers[joint]]) {
                const Transform& rest = set.joints[joint].rest;
                driver = {driver.name,
                          parent,
                          driver.joint,
                          lead.rotation,
                          {origin + rest.position * lead.scale.x, normalize(rest.rotation)}};
                placed_[drivers[joint]] = true;
            } else if (driver.parent != parent ||
                       !is_slight(conjugate(driver.lead) * lead.rotation, most_disagreement)) {
                differing.push_back(driver.name);
            }
        }
        return differing;
    }

    Status add_set(const ModelData& set, std::span<const std::uint32_t> drivers) {
        PairedSet& paired = pairing_.sets.emplace_back(PairedSet{std::vector<SetJoint>(pairing_.drivers.size())});
        const std::vector<Transform> frames = rest_frames(set.joints);
        if (const auto differing = place_drivers(set, drivers, frames, paired); !differing.empty())
            return misfit("an earlier set has other parents for ", differing);

        const auto partner = [&](std::uint32_t joint) {
            return joint == no_index || drivers[joint] == no_index ? no_index : pairing_.drivers[drivers[joint]].joint;
        };
        const std::vector<std::uint32_t> above =
            nearest_above(set.joints, [&](auto j) { return partner(j) != no_index; });
        std::vector<Shared> shared;
        std::vector<std::uint32_t> places(set.joints.size());
        std::vector<std::string_view> misplaced;
        lacking_.clear();
        for (std::uint32_t joint = 0; joint < set.joints.size(); ++joint) {
            const std::uint32_t own = partner(joint), top = above[joint];
            if (own == no_index && is_moved(set, joint)) lacking_.push_back(set.joints[joint].name);
            if (own == no_index) continue;
            if (model_above_[own] != partner(top)) misplaced.push_back(set.joints[joint].name);
            places[joint] = static_cast<std::uint32_t>(shared.size());
            const float height = dot(frames[joint].position, up_);
            Shared each{.driver = drivers[joint], .height = height, .peak = height};
            each.own_height = dot(model_frames_[own].position, up_);
            const std::uint32_t parent = set.joints[joint].parent;
            each.up = parent == no_index ? up_ : rotate(conjugate(frames[parent].rotation), up_);
            if (top != no_index) {
                each.parent = places[top];
                each.in_set = frames[joint].position - frames[top].position;
                each.in_model =
                    rotate(frames[top].rotation, seen_from(model_frames_[partner(top)], model_frames_[own]).position);
                each.peak = std::max(height, shared[each.parent].peak);
            }
            shared.push_back(each);
        }
        const auto bones = static_cast<std::size_t>(std::ranges::count_if(model_.placements, &JointPlacement::movable));
        if (shared.size() < lacking_.size() && 2 * shared.size() <= bones) return misfit("the model lacks ", lacking_);
        if (!misplaced.empty()) return misfit("the model has other parents for ", misplaced);
        find_stride(shared, paired);
        return check_axes(shared, paired);
    }

    /// A leg is the longest drop to one of the lowest joints, and the hips are the first joint that is well above it.
    void find_stride(std::span<const Shared> shared, PairedSet& paired) const {
        float low = HUGE_VALF, high = -HUGE_VALF, in_set = 0, in_model = 0;
        for (const Shared& each : shared) {
            low = std::min(low, each.height), high = std::max(high, each.height);
            in_set += length(each.in_set), in_model += length(each.in_model);
        }
        if (in_set > 0 && in_model > 0) paired.stride = in_model / in_set;
        const Shared* foot = nullptr;
        float drop = 0.1f * (high - low);
        for (const Shared& each : shared) {
            if (each.height > low + 0.25f * (high - low) || each.peak - each.height <= drop) continue;
            foot = &each;
            drop = each.peak - each.height;
        }
        if (foot == nullptr) return;
        const Shared* hips = foot;
        float own_drop = 0, own_leg = 0;
        for (const Shared* at = foot; at->parent != no_index; at = &shared[at->parent]) {
            own_drop -= dot(at->in_model, up_);
            if (shared[at->parent].height - foot->height <= drop / 2) continue;
            hips = &shared[at->parent];
            own_leg = own_drop;
        }
        if (!(own_leg > 0)) return;
        paired.stride = own_leg / (hips->height - foot->height);
        for (std::uint32_t driver = hips->driver; driver != no_index; driver = pairing_.drivers[driver].parent)
            paired.joints[driver].travels = true;
        // A greater difference means that a stored pose does not stand on the ground.
        const float lift = thicker_sole(shared, drop, paired.stride);
        Vec3& origin = paired.joints[hips->driver].origin;
        if (std::abs(lift) < 0.1f * own_leg) origin = origin + hips->up * (lift / paired.stride);
    }

    /// How much higher the model's feet have their lowest joint than the set's, at the model's size.
    static float thicker_sole(std::span<const Shared> shared, float drop, float stride) {
        float in_set = HUGE_VALF, in_model = HUGE_VALF;
        for (const Shared& each : shared) {
            if (each.peak - each.height <= drop / 2) continue;
            in_set = std::min(in_set, each.height), in_model = std::min(in_model, each.own_height);
        }
        return in_model - stride * in_set;
    }

    /// Builds differ in a few bones, and other axes in most.
    Status check_axes(std::span<const Shared> shared, const PairedSet& paired) const {
        std::vector<std::string_view> askew;
        std::size_t bones = 0;
        for (const Shared& each : shared) {
            const float lengths = length(each.in_set) * length(each.in_model);
            if (paired.joints[each.driver].travels || !(lengths > 0)) continue;
            ++bones;
            if (points_elsewhere(each.in_set, each.in_model)) askew.push_back(pairing_.drivers[each.driver].name);
        }
        if (askew.size() < 3 || 3 * askew.size() < bones) return {};
        return misfit("its joints have other axes, so the clips need retargeting; see ", askew);
    }

    const ModelData& model_;
    std::span<const ModelPtr> sets_;
    std::vector<Transform> model_frames_;
    Vec3 up_;
    std::vector<std::uint32_t> model_above_;
    std::vector<std::vector<JointKey>> set_keys_;
    std::map<JointKey, std::uint32_t> by_key_;
    std::vector<bool> placed_;
    std::vector<std::string_view> lacking_;
    Pairing pairing_;
};

}  // namespace

std::vector<std::uint32_t> pair_by_name(const ModelData& from, const ModelData& to) {
    const auto keys = [](const ModelData& model) {
        return keys_of(model.joints, [&](std::uint32_t joint) { return model.placements[joint].movable; });
    };
    std::map<JointKey, std::uint32_t> joints;
    for (const JointKey& key : keys(to)) joints.emplace(key, static_cast<std::uint32_t>(joints.size()));
    std::vector<std::uint32_t> partners;
    for (const JointKey& key : keys(from)) {
        const auto found = joints.find(key);
        partners.push_back(found == joints.end() || key.first.empty() ? no_index : found->second);
    }
    return partners;
}

std::vector<std::uint32_t> pair_morphs(const ModelData& from, const ModelData& to) {
    std::multimap<std::string_view, std::uint32_t> unpaired;
    for (std::uint32_t morph = 0; morph < to.morphs.size(); ++morph) unpaired.emplace(to.morphs[morph].name, morph);
    std::vector<std::uint32_t> partners;
    for (const Morph& morph : from.morphs) {
        const auto found = unpaired.lower_bound(morph.name);
        const bool paired = found != unpaired.end() && found->first == morph.name;
        partners.push_back(paired ? found->second : no_index);
        if (paired) unpaired.erase(found);
    }
    return partners;
}

bool points_elsewhere(Vec3 a, Vec3 b) { return dot(a, b) < least_alignment * length(a) * length(b); }

bool is_even(Vec3 scale) {
    const float size = std::abs(scale.x);
    return size > 1e-9f && std::max(std::abs(scale.y - scale.x), std::abs(scale.z - scale.x)) <= most_unevenness * size;
}

std::vector<Transform> rest_frames(std::span<const Joint> joints) {
    std::vector<Transform> frames;
    frames.reserve(joints.size());
    for (const auto& [name, parent, rest, extras] : joints) {
        const Transform above = parent == no_index ? Transform{} : frames[parent];
        frames.push_back({above.position + rotate(above.rotation, rest.position * above.scale.x),
                          normalize(above.rotation * rest.rotation),
                          above.scale * (is_even(rest.scale) ? rest.scale.x : 1)});
    }
    return frames;
}

Transform seen_from(const Transform& from, const Transform& frame) {
    const Quat back = conjugate(from.rotation);
    return {rotate(back, frame.position - from.position), normalize(back * frame.rotation), frame.scale};
}

bool is_slight(Quat rotation, float radians) { return 2 * length({rotation.x, rotation.y, rotation.z}) <= radians; }

bool is_clip_set(const ModelData& model) {
    if (model.binding.set->sources.size() != 1) return false;
    for (std::uint32_t joint = 0; joint < model.joints.size(); ++joint) {
        const JointPlacement& placement = model.placements[joint];
        if (!placement.movable || model.bone_joints[placement.bone] != joint || placement.before != Transform{} ||
            placement.after != Quat{} || placement.scale_factor != Vec3{1, 1, 1}) {
            return false;
        }
    }
    for (std::size_t bone = 0; bone < model.bone_joints.size(); ++bone) {
        if (model.bone_joints[bone] == no_index && model.binding.set->lanes[bone] != BoneLanes{}) return false;
    }
    return true;
}

Result<Pairing> pair_joints(const ModelData& model, std::span<const ModelPtr> sets) {
    return Pairer(model, sets).pair();
}

}  // namespace bunshin::detail
