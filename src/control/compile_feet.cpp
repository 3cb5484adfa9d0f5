#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "control/compiler.h"
#include "pose/chain.h"

namespace bunshin::detail {
namespace {

constexpr float contacts_a_second = 60;
constexpr float most_contacts = 1 << 16;
// A toe is planted while it is low and moves with the ground. These are in lengths of the leg, and those a second.
constexpr float planted_height = 0.06f, highest_ground = 0.15f, planted_speed = 0.17f;
/// A faster gait slips more, by this share of the ground's speed.
constexpr float planted_slip = 0.3f;

float median_of(std::vector<float>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// Each flag becomes that of most of the five around it.
std::vector<bool> without_flicker(const std::vector<bool>& flags) {
    std::vector<bool> clean(flags.size());
    for (std::size_t i = 0; i < flags.size(); ++i) {
        const std::size_t first = i < 2 ? 0 : i - 2, end = std::min(i + 3, flags.size());
        std::size_t set = 0;
        for (std::size_t near = first; near < end; ++near) set += flags[near] ? 1 : 0;
        clean[i] = 2 * set > end - first;
    }
    return clean;
}

std::vector<bool> find_contacts(const ModelData& model, std::uint32_t clip, std::uint32_t toe, const LegRules& leg,
                                Vec3 up) {
    const float duration = model.binding.set->clips[clip].duration;
    const auto intervals =
        static_cast<std::size_t>(std::clamp(std::round(duration * contacts_a_second), 1.0f, most_contacts));
    const float seconds = duration / static_cast<float>(intervals);
    std::vector<Vec3> places;
    float lowest = HUGE_VALF;
    for (std::size_t i = 0; i <= intervals; ++i) {
        const Sample sample{clip, std::min(seconds * static_cast<float>(i), duration), 1};
        places.push_back(position_of(joint_matrix(model, {.base = {&sample, 1}}, toe)));
        lowest = std::min(lowest, dot(places.back(), up));
    }
    const float ceiling = std::min(lowest + planted_height * leg.length, leg.toe_height + highest_ground * leg.length);
    const auto velocity = [&](std::size_t i) {
        const std::size_t from = std::min(i, intervals - 1);
        return seconds > 0 ? (places[from + 1] - places[from]) * (1 / seconds) : Vec3{};
    };

    // A clip that plays on the spot has a ground that runs backwards, as the toe does where it is lowest.
    std::vector<float> along[3];
    for (std::size_t i = 0; i <= intervals; ++i) {
        if (!(dot(places[i], up) <= std::min(lowest + planted_height / 3 * leg.length, ceiling))) continue;
        const Vec3 v = velocity(i) - up * dot(velocity(i), up);
        if (!std::isfinite(dot(v, v))) continue;
        along[0].push_back(v.x), along[1].push_back(v.y), along[2].push_back(v.z);
    }
    std::vector<bool> planted(intervals + 1);
    if (along[0].empty()) return planted;
    const Vec3 ground{median_of(along[0]), median_of(along[1]), median_of(along[2])};
    const float fastest = planted_speed * leg.length + planted_slip * length(ground);
    for (std::size_t i = 0; i <= intervals; ++i)
        planted[i] = dot(places[i], up) <= ceiling && length(velocity(i) - ground) <= fastest;
    return without_flicker(planted);
}

std::uint32_t find_toe(Compiler& c, const FootDef& def, std::uint32_t ankle) {
    const std::vector<Joint>& joints = c.model.joints;
    if (def.toe.empty()) {
        const auto child = std::ranges::find(joints, ankle, &Joint::parent);
        return child != joints.end() ? static_cast<std::uint32_t>(child - joints.begin()) : ankle;
    }
    const std::uint32_t toe = c.find("joint", def.toe, c.model.name, joints);
    if (!c.failed() && toe != ankle && !is_below(c.model, toe, ankle)) {
        c.fail(concat("joint ", quote(def.toe), " is not below ", quote(def.ankle)));
    }
    return toe;
}

void add_leg(Compiler& c, const FootDef& def, const std::string& path, FeetRules& feet) {
    const ModelData& model = c.model;
    c.at(path + ".ankle").movable_joint(model, def.ankle);
    const LimbJoints limb = find_limb(c, model, def.ankle, if_named(def.knee), if_named(def.hip));
    const std::uint32_t toe = find_toe(c.at(path + ".toe"), def, limb.end);
    if (c.failed()) return;
    const Sample rest{model.binding.set->rest_clip(), 0, 1};
    const auto place = [&](std::uint32_t joint) {
        return position_of(joint_matrix(model, {.base = {&rest, 1}}, joint));
    };
    LegRules leg{length(place(limb.middle) - place(limb.upper)) + length(place(limb.end) - place(limb.middle)),
                 dot(place(limb.end), feet.up), dot(place(toe), feet.up), model.placements[limb.end].bone};
    if (!(leg.length > 0)) c.at(path).fail(concat("the leg of ", quote(def.ankle), " has no length"));
    for (std::uint32_t clip = 0; clip < model.binding.set->clips.size() && feet.hold; ++clip) {
        leg.contacts.push_back(find_contacts(model, clip, toe, leg, feet.up));
    }
    feet.legs.push_back(std::move(leg));
    feet.joints.insert(feet.joints.end(), {limb.upper, limb.end, toe});
    GoalShape shape = hinged_reach(model, limb);
    shape.relative = true;
    c.rules.shown.steps.push_back({shape, c.rules.shown.values++});
}

std::uint32_t find_pelvis(Compiler& c, const FeetDef& def, const FeetRules& feet) {
    const auto carries_all = [&](std::uint32_t joint) {
        for (std::size_t i = 0; i < feet.joints.size(); i += FeetRules::joints_a_leg) {
            if (!is_below(c.model, feet.joints[i], joint)) return false;
        }
        return true;
    };
    std::uint32_t pelvis = def.pelvis.empty() ? feet.joints[0] : c.movable_joint(c.model, def.pelvis);
    while (def.pelvis.empty() && pelvis != no_index && !(carries_all(pelvis) && c.model.placements[pelvis].movable)) {
        pelvis = c.model.joints[pelvis].parent;
    }
    if (pelvis == no_index || !carries_all(pelvis))
        c.fail("the pelvis must be a movable joint that is above every leg");
    return pelvis;
}

}  // namespace

void compile_feet(Compiler& c) {
    const FeetDef& def = *c.def.feet;
    FeetRules feet{.up = direction_of(c.model.convention.up),
                   .hold = def.hold,
                   .max_step = def.max_step,
                   .steepest = sin_cos(def.max_slope)};
    c.at("feet.max_step").number("largest step", def.max_step, 0, 2);
    c.at("feet.max_slope").number("largest slope", def.max_slope, 0, 1.5);
    if (!def.weight.empty())
        feet.weight = c.at("feet.weight").find("parameter", def.weight, "the controller", c.rules.parameters);
    if (def.legs.empty() || def.legs.size() > max_legs)
        c.at("feet.legs").fail(concat("feet need from 1 to ", max_legs, " legs"));
    GoalList& shown = c.rules.shown;
    shown.steps.push_back({{.kind = GoalShape::shift}, shown.values++});
    for (std::size_t i = 0; i < def.legs.size() && !c.failed(); ++i)
        add_leg(c, def.legs[i], element("feet", "legs", i), feet);
    if (c.failed()) return;
    const std::uint32_t pelvis = find_pelvis(c.at("feet.pelvis"), def, feet);
    if (c.failed()) return;
    shown.steps[0].shape.bone = c.model.placements[pelvis].bone;
    c.rules.feet = std::move(feet);
}

}  // namespace bunshin::detail
