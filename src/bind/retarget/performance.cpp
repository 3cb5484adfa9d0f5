#include "bind/retarget/performance.h"

#include "base/text.h"
#include "scene/fit_keys.h"
#include "scene/frame_rate.h"
#include "scene/steps.h"

namespace bunshin::bind {
namespace {

/// Feet are held at frames, so with fewer than this they would wander in between.
constexpr double least_frame_rate = 23, most_frame_rate = 125;

double rate_for(const scene::Take& take, const Limits& limits) {
    double rate = take.frame_rate;
    if (!(rate > 0)) {
        scene::KeyTimes times{.repeats_left = scene::most_made_keys(limits)};
        for (const scene::NodeMotion& motion : take.nodes)
            motion.local->list_keys(take.start, take.start + take.duration, times);
        std::erase_if(times.keys, [](double time) { return !std::isfinite(time); });
        rate = scene::infer_frame_rate(std::move(times.keys), take.start);
    }
    return rate * std::ceil(least_frame_rate / rate);
}

/// Each joint's rotation and place in the world. Matrices are needed only below a scale that is uneven or mirrors.
class Composer {
public:
    explicit Composer(const std::vector<scene::Node>& nodes)
        : nodes_(nodes), scales_(nodes.size()), worlds_(nodes.size()) {}

    void compose(const std::vector<Trs>& locals, Placed* pose) {
        for (std::size_t node = 0; node < locals.size(); ++node) {
            const Trs& local = locals[node];
            const std::uint32_t parent = nodes_[node].parent;
            const Placed above = parent == no_index ? Placed() : pose[parent];
            const double scale = parent == no_index ? 1 : scales_[parent];
            const bool even =
                local.scale.x > 0 && glm::distance(local.scale, Vector(local.scale.x)) < 1e-5 * local.scale.x;
            scales_[node] = even ? scale * local.scale.x : 0;
            if (scales_[node] > 0) {
                pose[node] = {glm::normalize(above.turn * local.rotation),
                              above.place + above.turn * local.translation * scale};
                continue;
            }
            worlds_[node] = (scale > 0 ? scene::to_matrix({above.place, above.turn, Vector(scale)}) : worlds_[parent]) *
                            scene::to_matrix(local);
            pose[node] = {rotation_of(worlds_[node]), Vector(worlds_[node][3])};
        }
    }

private:
    const std::vector<scene::Node>& nodes_;
    std::vector<double> scales_;  ///< 0 where `worlds_` holds the joint.
    std::vector<Matrix> worlds_;
};

/// A frame's time on the signals, or that of a step which is meant to be on the frame and is rounded to just after it.
double time_to_sample(const Performance& performance, std::uint32_t node, double offset) {
    const double time = performance.take->start + offset;
    const auto steps = performance.steps.find(node);
    if (steps == performance.steps.end()) return time;
    const auto step = std::ranges::lower_bound(steps->second, time);
    return step != steps->second.end() && *step <= time + scene::time_resolution(offset) ? *step : time;
}

/// Still in the world's axes.
Performance sample_in_world(const Body& body, const scene::Take& take, double rate, scene::Source& source) {
    Performance performance{.take = &take, .rate = rate, .joints = body.joints.size()};
    const double last = std::ceil(take.duration * performance.rate - 0.01);
    const auto frames = static_cast<std::size_t>(last > 0 ? std::min(last, 1e15) : take.duration > 0) + 1;
    source.expand(frames, performance.joints * sizeof(Placed));
    performance.poses.resize(frames * performance.joints);

    std::vector<Trs> locals;
    std::vector<Quaternion> from_reference;
    for (std::uint32_t node = 0; node < performance.joints; ++node) {
        locals.push_back(body.nodes[node].local);
        from_reference.push_back(undo(body.joints[node].straighten * rotation_of(body.figure.pose.worlds[node])));
    }
    for (const scene::NodeMotion& motion : take.nodes) {
        std::vector<double> steps = scene::find_steps(*motion.local, take, source.options.limits);
        if (!steps.empty()) performance.steps[motion.node] = std::move(steps);
    }
    Composer composer(body.nodes);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const double time = frame + 1 == frames ? take.duration : static_cast<double>(frame) / performance.rate;
        performance.times.push_back(time);
        for (const scene::NodeMotion& motion : take.nodes)
            locals[motion.node] = motion.local->at(time_to_sample(performance, motion.node, time));
        Placed* pose = performance.pose(frame);
        composer.compose(locals, pose);
        for (std::uint32_t node = 0; node < performance.joints; ++node) {
            pose[node].turn *= from_reference[node];
            if (std::isfinite(glm::dot(pose[node].place, pose[node].place) + pose[node].turn.w)) continue;
            throw scene::ImportError(detail::concat("clip ", detail::quote(take.name), ": the transform of node ",
                                                    detail::quote(body.nodes[node].name), " at ", time,
                                                    " s is not a finite number"));
        }
    }
    return performance;
}

/// How many frames each needs to become, so that no limb turns more than this between two.
double subdivisions(const Body& body, const Performance& performance, double radians) {
    double least = 1;
    for (std::size_t frame = 1; frame < performance.frames(); ++frame) {
        for (const BodyLimb& limb : body.limbs) {
            const std::uint32_t joint = limb.lower != no_index ? limb.lower : limb.upper;
            for (const std::uint32_t node : {joint, limb.upper})
                least = std::min(least, std::abs(glm::dot(performance.pose(frame)[node].turn,
                                                          performance.pose(frame - 1)[node].turn)));
        }
    }
    return std::clamp(std::ceil(2 * std::acos(least) / radians), 1.0,
                      std::max(std::floor(most_frame_rate / performance.rate), 1.0));
}

template <class Visit>
void for_each_frame(std::span<Performance> performances, const Visit& visit) {
    for (Performance& performance : performances) {
        for (std::size_t frame = 0; frame < performance.frames(); ++frame) visit(performance, frame);
    }
}

/// A capture's frames may stand along another axis than its rest pose. A swimmer's do too, but stay over the ground.
Vector find_up(const Body& body, std::span<Performance> performances) {
    Vector along(0), lowest_foot(HUGE_VAL);
    double count = 0, lowest = HUGE_VAL;
    for_each_frame(performances, [&](const Performance& performance, std::size_t frame) {
        const Placed* pose = performance.pose(frame);
        const Vector shoulders = (pose[body.limbs[left].upper].place + pose[body.limbs[right].upper].place) / 2.0;
        const Vector feet = (tip_of(body.leg(left), pose) + tip_of(body.leg(right), pose)) / 2.0;
        along += unit(shoulders - feet);
        count += 1;
        lowest_foot = glm::min(lowest_foot, feet * nearest_axis(shoulders - feet));
        for (const BodyLimb& limb : body.limbs) lowest = std::min(lowest, tip_of(limb, pose).y);
    });
    const Vector axis = nearest_axis(along), rest = body.figure.up;
    if (rest != y_axis) return glm::dot(along, rest) > along.y ? rest : y_axis;
    const bool stands =
        glm::dot(along, axis) > 0.9 * count && std::abs(glm::dot(lowest_foot, glm::abs(axis))) < 0.25 * body.size;
    return stands && lowest < -0.15 * body.size && axis.y == 0 ? axis : y_axis;
}

struct Footing {
    double height;
    Vector up;  ///< In the foot's own reference axes.
};

/// The frames in which a foot is likeliest to be flat on the ground: it is the lower one, low, and hardly turning.
std::vector<Footing> find_footings(const Body& body, int side, std::span<Performance> performances) {
    const BodyLimb &leg = body.leg(side), &other = body.leg(1 - side);
    std::vector<Footing> footings;
    for_each_frame(performances, [&](const Performance& performance, std::size_t frame) {
        const Placed* pose = performance.pose(frame);
        const Vector ankle = tip_of(leg, pose);
        const Vector up = leg.end == no_index ? y_axis : undo(pose[leg.end].turn) * y_axis;
        const Vector rising = velocity_at(performance, frame, [&](const Placed* each) { return tip_of(leg, each); });
        const Vector rolling = velocity_at(
            performance, frame, [&](const Placed* each) { return unit(pad_of(leg, each) - tip_of(leg, each)); });
        const bool bears_weight = ankle.y < tip_of(other, pose).y + 0.05 * body.size && up.y > 0.6 &&
                                  seat_of(body, pose).y > ankle.y + 0.4 * body.size;
        if (bears_weight && std::abs(rising.y) < 0.12 * body.size && glm::length(rolling) < 0.8)
            footings.push_back({ankle.y, up});
    });
    std::ranges::stable_sort(footings, {}, &Footing::height);
    footings.resize((footings.size() + 1) / 2);
    return footings;
}

/// Makes the foot's turn zero when it is flat.
void level_foot(const Body& body, int side, const Vector& up, std::span<Performance> performances) {
    const Quaternion tilt = swing(y_axis, up);
    Nodes below;
    for (std::uint32_t node = 0; node < body.joints.size(); ++node) {
        if (body.figure.survey.within(node, body.leg(side).end)) below.push_back(node);
    }
    for_each_frame(performances, [&](Performance& performance, std::size_t frame) {
        for (const std::uint32_t node : below) performance.pose(frame)[node].turn *= tilt;
    });
}

void find_ground(Body& body, std::span<Performance> performances) {
    double lowest = HUGE_VAL;
    for_each_frame(performances, [&](const Performance& performance, std::size_t frame) {
        for (const int side : sides) lowest = std::min(lowest, tip_of(body.leg(side), performance.pose(frame)).y);
    });
    for (const int side : sides) {
        BodyLimb& leg = body.limbs[2 + side];
        const std::vector<Footing> footings = find_footings(body, side, performances);
        const double height = footings.empty() ? lowest : footings[footings.size() / 2].height;
        // Well above a known ground the feet are on something else, or in the air.
        if (body.grounded && (footings.empty() || height > leg.sole + 0.15 * body.size ||
                              std::abs(height - leg.sole) < 0.01 * body.size))
            continue;
        leg.sole = footings.empty() ? std::min(lowest, 0.12 * body.size) : height;
        Vector up(0);
        for (const Footing& footing : footings) up += footing.up;
        if (body.grounded || body.level_feet || footings.empty() || leg.end == no_index) continue;
        level_foot(body, side, up, performances);
        leg.pad = swing(up, y_axis) * leg.pad;
    }
}

}  // namespace

double quantile(std::vector<double> values, double share) {
    const auto chosen = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), chosen, values.end());
    return *chosen;
}

std::vector<Performance> perform(Body& body, std::span<const scene::Take* const> takes, const AxesChoice& axes,
                                 double longest_step, scene::Source& source) {
    std::vector<Performance> performances;
    for (const scene::Take* take : takes) {
        Performance& performance =
            performances.emplace_back(sample_in_world(body, *take, rate_for(*take, source.options.limits), source));
        if (const double parts = std::isfinite(longest_step) ? subdivisions(body, performance, longest_step) : 1;
            parts > 1)
            performance = sample_in_world(body, *take, performance.rate * parts, source);
    }
    const bool bare = !body.limbs.empty() && !body.figure.survey.has_flesh();
    if (!axes.up && !body.limbs.empty() && (bare || body.figure.up != y_axis)) {
        if (const Vector up = find_up(body, performances); up != body.figure.up) {
            body.frame = facing(up, axes.front.value_or(swing(body.figure.up, up) * body.figure.front));
            body.origin = Vector(0);
        }
    }
    for (Performance& performance : performances) {
        if (body.frame == no_turn && body.origin == Vector(0)) break;
        for (Placed& joint : performance.poses) joint = {undo(body.frame) * joint.turn, body.to_body(joint.place)};
    }
    if (bare) find_ground(body, performances);
    return performances;
}

}  // namespace bunshin::bind
