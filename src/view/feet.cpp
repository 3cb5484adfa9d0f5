// Each foot is solved in the world, here, and handed to the kernels as a shown goal that is relative to the animated
// pose. Nothing reads the outcome back, so it cannot feed on itself, and a goal that is a few frames old does no harm.

#include "bunshin/feet.h"

#include <algorithm>
#include <cmath>

#include "base/float_mode.h"
#include "base/text.h"
#include "world/poser.h"
#include "world/shown_view.h"

namespace bunshin {

using namespace detail;

namespace {

using inlined::add;
using inlined::scaled;
using inlined::subtract;

// In lengths of the leg.
constexpr float let_go_distance = 0.22f;  ///< Of the animated toe from its pin.
constexpr float jump_distance = 1.5f;     ///< Of the toe in one frame, beyond which nothing is smoothed.
constexpr float least_slack = 0.017f;     ///< By which a leg stops short of straight.
constexpr float landing_lift = 0.06f;     ///< Below which a toe can be on the ground.
constexpr float level_lift = 0.4f;        ///< From which a foot in the air no longer follows the slope.

// In seconds.
constexpr float release_half_life = 0.1f, step_half_life = 0.04f, slope_half_life = 0.04f;

/// How much of everything that is smoothed a frame leaves.
struct Decay {
    float seconds = 0;
    float rate = 0, release = 1;  ///< Of a critically damped spring.
    float step = 1, slope = 1;

    Decay() = default;
    explicit Decay(float frame)
        : seconds(frame),
          rate(2 * 0.693147f / release_half_life),
          release(std::exp(-rate * frame)),
          step(std::exp2(-frame / step_half_life)),
          slope(std::exp2(-frame / slope_half_life)) {}
};

/// One leg as the clips have it, in the world, and its state once it has been pinned or let go.
struct ProbedLeg {
    Vec3 hip, ankle;
    float length, ankle_lift, toe_lift;  ///< The lifts are above their heights in the stored pose.
    FootState state;
};

struct ProbedClone {
    CloneId id;
    const ControllerData* rules;
    std::size_t legs;
    Mat3x4 to_world;
};

Vec3 along_ground(Vec3 v, Vec3 up) { return subtract(v, scaled(up, inlined::dot(v, up))); }

Vec3 unit(Vec3 v) { return scaled(v, 1 / inlined::length(v)); }

float contact_in(std::span<const Sample> samples, const LegRules& leg, const PackedSet& set) {
    float sum = 0;
    for (const Sample& sample : samples) {
        const std::vector<bool>& planted = leg.contacts[sample.clip];
        const float duration = set.clips[sample.clip].duration, last = static_cast<float>(planted.size() - 1);
        const float place = duration > 0 ? std::min(sample.time / duration * last + 0.5f, last) : 0;
        if (planted[static_cast<std::size_t>(place)]) sum += sample.weight;
    }
    return sum;
}

bool has_contact(const Recipe& recipe, const LegRules& leg, const PackedSet& set) {
    float contact = contact_in(recipe.base, leg, set);
    for (const PoseLayer& layer : recipe.layers) {
        const float share = layer.weight * (layer.mask != nullptr ? layer.mask->bones[leg.ankle_bone] : 1);
        if (!layer.additive && share > 0) contact += (contact_in(layer.samples, leg, set) - contact) * share;
    }
    return contact > 0.5f;
}

/// Pins the toe where it is shown when a contact starts. Once it is let go, it eases back to where the clips have it.
void follow_toe(FootState& foot, Vec3 toe, bool contact, float leg, Vec3 up, const Decay& decay) {
    const Vec3 moved = subtract(toe, foot.toe);
    if (!foot.known || !(inlined::length(moved) <= jump_distance * leg)) foot = {};
    const Vec3 held = subtract(foot.offset, along_ground(moved, up));
    foot.pinned = foot.pinned && contact && inlined::length(held) <= let_go_distance * leg;
    if (foot.pinned) {
        // A rollback can move the toe at any speed, which must not fling it when it is let go.
        const Vec3 speed = decay.seconds > 0 ? scaled(subtract(held, foot.offset), 1 / decay.seconds) : foot.speed;
        foot.speed = scaled(speed, leg / std::max(inlined::length(speed), leg));
        foot.offset = held;
    } else {
        const Vec3 push = scaled(add(foot.speed, scaled(foot.offset, decay.rate)), decay.seconds);
        foot.offset = scaled(add(foot.offset, push), decay.release);
        foot.speed = scaled(subtract(foot.speed, scaled(push, decay.rate)), decay.release);
        foot.pinned = contact && !foot.contact;
    }
    foot.contact = contact;
    foot.toe = toe;
}

/// The shortest turn from `up` to a normal that does not point down.
Quat tilt_to(Vec3 up, Vec3 normal) {
    const Vec3 axis = inlined::cross(up, normal);
    return inlined::normalize({axis.x, axis.y, axis.z, inlined::length(normal) + inlined::dot(up, normal)});
}

/// One clone's legs on the ground.
class Stance {
public:
    Stance(const FeetRules& rules, const Mat3x4& to_world, const Decay& decay)
        : rules_(rules), up_(rules.up), floor_(inlined::dot(inlined::column(to_world, 3), up_)), decay_(decay) {}

    /// `ground` is under the heel, then under the toe. `before` is where the toe was shown a frame ago.
    void place(ProbedLeg& leg, const GroundSample* ground, Vec3 before) {
        FootState& foot = leg.state;
        follow_ground(leg, ground, before);
        const float lift = std::max(std::min(leg.ankle_lift, leg.toe_lift), 0.0f);
        const float nearness = std::max(1 - lift / (level_lift * leg.length), 0.0f);
        const Quat tilt = tilt_to(up_, inlined::lerp(up_, foot.normal, nearness));
        // The foot tilts about the point of the floor that is under its toe.
        const Vec3 pivot = add(foot.toe, scaled(up_, floor_ - inlined::dot(foot.toe, up_)));
        const float rise = foot.height + foot.lag - floor_;
        const Vec3 ankle =
            add(add(add(pivot, foot.offset), scaled(up_, rise)), inlined::rotate(tilt, subtract(leg.ankle, pivot)));

        const float longest = std::max(inlined::length(subtract(leg.ankle, leg.hip)), (1 - least_slack) * leg.length);
        const Vec3 way = subtract(ankle, leg.hip), aside = along_ground(way, up_);
        const float reachable =
            inlined::dot(way, up_) + std::sqrt(std::max(longest * longest - inlined::dot(aside, aside), 0.0f));
        // The pelvis goes with the lowest foot, and lower still where the leg would fall short, but not by a crouch.
        const float wanted = std::clamp(reachable, rise - let_go_distance / 2 * leg.length, rise);
        shift_ = legs_.empty() ? wanted : std::min(shift_, wanted);
        legs_.push_back({&leg, ankle, tilt, longest});
    }

    /// Writes the pelvis's value, then each leg's.
    void write(const Mat3x4& to_world, float weight, GoalValue* values) const {
        const Mat3x4 to_model = inverse(to_world);
        const float handedness = inlined::determinant(to_world) < 0 ? -1 : 1;
        const Vec3 shift = scaled(up_, shift_);
        values[0] = {inlined::transform_vector(to_model, shift), weight};
        for (const Placed& each : legs_) {
            const Vec3 way = subtract(each.ankle, add(each.leg->hip, shift));
            const Vec3 reached = scaled(way, each.longest / std::max(inlined::length(way), each.longest));
            const Vec3 offset = subtract(add(each.leg->hip, reached), each.leg->ankle);
            const Vec3 axis{each.tilt.x, each.tilt.y, each.tilt.z}, inside = inlined::transform_vector(to_model, axis);
            const float square = inlined::dot(inside, inside);
            const Vec3 v = scaled(inside, square > 0 ? handedness * std::sqrt(inlined::dot(axis, axis) / square) : 0);
            *++values = {inlined::transform_vector(to_model, offset),
                         weight,
                         {},
                         GoalValue::has_rotation,
                         {v.x, v.y, v.z, each.tilt.w}};
        }
    }

private:
    struct Placed {
        const ProbedLeg* leg;
        Vec3 ankle;
        Quat tilt;
        float longest;
    };

    /// Of unit length, and no steeper than the rules allow.
    Vec3 slope_of(Vec3 normal) const {
        const float rise = inlined::dot(normal, up_);
        if (!(rise > 1e-12f)) return up_;
        normal = unit(normal);
        if (inlined::dot(normal, up_) >= rules_.steepest.cos) return normal;
        const Vec3 aside = along_ground(normal, up_);
        return aside == Vec3{} ? up_ : add(scaled(up_, rules_.steepest.cos), scaled(unit(aside), rules_.steepest.sin));
    }

    /// How much a plane climbs along a way.
    float climb(Vec3 normal, Vec3 way) const {
        return -inlined::dot(normal, along_ground(way, up_)) / inlined::dot(normal, up_);
    }

    /// A slope is followed at once. Only a step in the ground's height is smoothed.
    void follow_ground(ProbedLeg& leg, const GroundSample* ground, Vec3 before) const {
        FootState& foot = leg.state;
        const float most = rules_.max_step * leg.length;
        const bool heel = std::abs(ground[0].height - floor_) <= most,
                   toe = std::abs(ground[1].height - floor_) <= most;
        const Vec3 slope =
            heel || toe ? unit(add(slope_of(ground[heel ? 0 : 1].normal), slope_of(ground[toe ? 1 : 0].normal))) : up_;
        // It rests on whichever of the two is higher, less what the clips have lifted that one by.
        const float lift = std::min(leg.ankle_lift, leg.toe_lift);
        const float on_heel =
            ground[0].height + climb(slope, subtract(foot.toe, leg.ankle)) - (toe ? leg.ankle_lift - lift : 0);
        const float on_toe = ground[1].height - (heel ? leg.toe_lift - lift : 0);
        const float height = heel && toe ? std::max(on_heel, on_toe) : heel ? on_heel : toe ? on_toe : floor_;
        if (foot.known) {
            const float expected =
                foot.height +
                (foot.grounded ? climb(foot.slope, subtract(add(foot.toe, foot.offset), before)) : floor_ - foot.floor);
            foot.lag = std::clamp((foot.lag + expected - height) * decay_.step, -most, most);
        }
        foot.normal = foot.known ? unit(inlined::lerp(slope, foot.normal, decay_.slope)) : slope;
        foot.slope = slope;
        foot.height = height;
        foot.floor = floor_;
        foot.grounded = heel || toe;
        foot.pinned = foot.pinned && foot.grounded;
        foot.known = true;
    }

    const FeetRules& rules_;
    Vec3 up_;
    float floor_;
    const Decay& decay_;
    float shift_ = 0;
    FixedList<Placed, max_legs> legs_;
};

}  // namespace

struct FootPlanter::State {
    const WorldData* world = nullptr;  ///< Of the last probe, until it is planted.
    Decay decay;
    std::vector<ProbedClone> clones;
    std::vector<ProbedLeg> legs;
    std::vector<Vec3> points;

    std::vector<std::vector<CloneId>> by_group;
    std::vector<Mat3x4> joints;
    RecipeParts parts;

    Status begin(const WorldData& probed, double seconds, float fraction) {
        Checks checks;
        checks.number("frame's length", seconds, 0);
        checks.number("fraction", fraction, 0, 1);
        if (checks.failed()) return checks.error();
        world = &probed;
        decay = Decay(static_cast<float>(seconds));
        clones.clear();
        legs.clear();
        points.clear();
        return {};
    }

    /// The clones are of one group.
    void probe(WorldData& data, std::span<const CloneId> ids, float fraction) {
        const ControllerData* rules = ids.empty() ? nullptr : CloneView::at(data.state, ids[0].slot).rules;
        if (rules == nullptr || !rules->feet) return;
        const std::size_t count = rules->feet->joints.size();
        if (joints.size() < ids.size() * count) joints.resize(ids.size() * count);
        find_joints(data, ids, rules->feet->joints, joints.data(), fraction, GoalSet::simulated);
        for (std::size_t i = 0; i < ids.size(); ++i)
            probe_clone(CloneView::at(data.state, ids[i].slot), &joints[i * count], fraction);
    }

    void probe_clone(const CloneView& clone, const Mat3x4* joint, float fraction) {
        const FeetRules& rules = *clone.rules->feet;
        const Mat3x4 to_world = world_matrix(clone, fraction);
        const float scale = inlined::length(inlined::transform_vector(to_world, rules.up));
        if (!std::isnormal(inlined::determinant(to_world))) return;
        clones.push_back({clone.id(), clone.rules, rules.legs.size(), to_world});
        Recipe recipe;
        if (rules.hold) describe_rows(clone, {&clone.row, 1}, fraction, {GoalSet::root}, &parts, &recipe);
        const FootState* state = &world->shown_of(clone.id()).feet[clone.row * rules.legs.size()];
        for (const LegRules& each : rules.legs) {
            const Vec3 hip = inlined::column(*joint++, 3), ankle = inlined::column(*joint++, 3),
                       toe = inlined::column(*joint++, 3);
            ProbedLeg& leg = legs.emplace_back();
            leg.hip = inlined::transform_point(to_world, hip);
            leg.ankle = inlined::transform_point(to_world, ankle);
            leg.length = each.length * scale;
            leg.ankle_lift = (inlined::dot(ankle, rules.up) - each.ankle_height) * scale;
            leg.toe_lift = (inlined::dot(toe, rules.up) - each.toe_height) * scale;
            leg.state = *state++;
            // In an inertial transition a foot may still be in the air although the new clip has it planted.
            const bool lands =
                recipe.inertia == nullptr || leg.state.contact || leg.toe_lift < landing_lift * leg.length;
            const bool contact = rules.hold && lands && has_contact(recipe, each, *clone.model().binding.set);
            follow_toe(leg.state, inlined::transform_point(to_world, toe), contact, leg.length, rules.up, decay);
            points.push_back(add(leg.ankle, leg.state.offset));
            points.push_back(add(leg.state.toe, leg.state.offset));
        }
    }

    void plant(WorldData& data, const GroundSample* ground) {
        ProbedLeg* leg = legs.data();
        for (const auto& [id, rules, count, to_world] : clones) {
            // It may have gone since the probe.
            if (data.alive(id) && CloneView::at(data.state, id.slot).rules == rules) {
                const CloneView clone = CloneView::at(data.state, id.slot);
                Shown& shown = data.shown_of(id);
                FootState* states = &shown.feet[clone.row * count];
                Stance stance(*rules->feet, to_world, decay);
                for (std::size_t i = 0; i < count; ++i) {
                    stance.place(leg[i], ground + 2 * i, add(states[i].toe, states[i].offset));
                    states[i] = leg[i].state;
                }
                const std::uint32_t parameter = rules->feet->weight;
                const float weight = parameter == no_index ? 1 : std::clamp(clone.parameters()[parameter], 0.0f, 1.0f);
                stance.write(to_world, weight, &shown.goals[std::size_t{clone.row} * rules->shown.values]);
            }
            leg += count;
            ground += 2 * count;
        }
    }
};

FootPlanter::FootPlanter() : state_(std::make_unique<State>()) {}
FootPlanter::FootPlanter(FootPlanter&& other) noexcept = default;
FootPlanter& FootPlanter::operator=(FootPlanter&& other) noexcept = default;
FootPlanter::~FootPlanter() = default;

Result<std::span<const Vec3>> FootPlanter::probe(World& world, double seconds, float fraction) {
    const DefaultFloats default_floats;
    WorldData& data = world.data();
    if (const Status status = state_->begin(data, seconds, fraction); !status) return status.error();
    for (const Group& group : data.state.groups) state_->probe(data, group.ids, fraction);
    return std::span<const Vec3>(state_->points);
}

Result<std::span<const Vec3>> FootPlanter::probe(World& world, std::span<const CloneId> clones, double seconds,
                                                 float fraction) {
    const DefaultFloats default_floats;
    WorldData& data = world.data();
    std::vector<std::vector<CloneId>>& by_group = state_->by_group;
    by_group.resize(std::max(by_group.size(), data.state.groups.size()));
    for (std::vector<CloneId>& ids : by_group) ids.clear();
    for (const CloneId id : clones) {
        if (!data.alive(id)) return stale_id(data, id);
        by_group[data.state.slots[id.slot].group].push_back(id);
    }
    if (const Status status = state_->begin(data, seconds, fraction); !status) return status.error();
    for (const std::vector<CloneId>& ids : by_group) state_->probe(data, ids, fraction);
    return std::span<const Vec3>(state_->points);
}

Status FootPlanter::plant(World& world, std::span<const GroundSample> ground) {
    const DefaultFloats default_floats;
    State& state = *state_;
    if (state.world != &world.data())
        return Error{ErrorCode::invalid_argument, "each plant needs a probe of the same world before it"};
    Checks checks;
    if (ground.size() != state.points.size()) {
        checks.fail(concat("the probe's ", state.points.size(), " points need as many samples of the ground, not ",
                           ground.size()));
    }
    for (std::size_t i = 0; i < ground.size() && !checks.failed(); ++i) {
        checks.number("ground's height", ground[i].height);
        checks.vector("ground's normal", ground[i].normal);
        if (checks.failed()) return Error{checks.error().code, concat("at index ", i, ": ", checks.error().message)};
    }
    if (checks.failed()) return checks.error();
    state.plant(world.data(), ground.data());
    state.world = nullptr;
    return {};
}

}  // namespace bunshin
