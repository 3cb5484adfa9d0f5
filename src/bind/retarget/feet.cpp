// Copied bones make a foot slide, because hips, thighs, shins and feet differ in proportion. A planted foot is made to
// move exactly as the motion's does, scaled: not at all on a clean clip, and with the ground on one that walks on the
// spot. So calling a frame planted that is not does no harm, and no threshold has to be exact. The whole take is known,
// so each footprint goes where it bends the leg least.

#include "bind/retarget/feet.h"

#include "bind/retarget/series.h"

namespace bunshin::bind {
namespace {

// In leg lengths, and those a second.
constexpr double planted_speed = 0.35, flat_speed = 0.25, touching = 0.06, clear_of_ground = 0.2;
constexpr double uneven_floor = 0.09, farthest_shift = 0.3, deepest_dip = 0.15;

/// One foot in one frame, at the character's size.
struct FootFrame {
    Vector leg{0};              ///< From the hip joint to the ankle, as copied.
    Quaternion turn = no_turn;  ///< Of the foot, likewise.
    double ankle_lift = 0;      ///< Likewise, over its height when the foot is flat.
    Vector gap{0};              ///< From that ankle to the motion's.
    Vector ball{0};             ///< From the motion's ankle to the ball of its foot.
    double lift = 0;            ///< Of the motion's foot, over the ground.
    double on_ball = 0;         ///< 0 if it pivots on its heel.
    bool planted = false;       ///< Its heel or its ball is still.
    bool flat = false;          ///< Both are.
};

using FootFrames = std::vector<FootFrame>;

double lift_of(const BodyLimb& leg, const Placed* pose) {
    return std::min(tip_of(leg, pose).y, pad_of(leg, pose).y - leg.pad.y) - leg.sole;
}

/// How the ground passes under a clip that plays on the spot; about zero for one that travels.
Vector ground_velocity(const Body& body, const Performance& performance) {
    std::vector<double> sideways, forward;
    for (std::size_t frame = 0; frame < performance.frames(); ++frame) {
        const Placed* pose = performance.pose(frame);
        const BodyLimb& leg = body.leg(lift_of(body.leg(left), pose) < lift_of(body.leg(right), pose) ? left : right);
        if (lift_of(leg, pose) > touching * body.size) continue;
        const Vector velocity = velocity_at(performance, frame, [&](const Placed* each) { return pad_of(leg, each); });
        sideways.push_back(velocity.x);
        forward.push_back(velocity.z);
    }
    return forward.empty() ? Vector(0) : Vector(quantile(sideways, 0.5), 0, quantile(forward, 0.5));
}

std::array<FootFrames, 2> watch_feet(const Body& ours, const Body& theirs, const Performance& performance,
                                     Poser& poser) {
    const double scale = ours.size / theirs.size;
    const Vector ground = ground_velocity(theirs, performance);
    std::array<FootFrames, 2> feet;
    for (std::size_t frame = 0; frame < performance.frames(); ++frame) {
        const Placed* source = performance.pose(frame);
        poser.copy(source, poser.scaled_seat(source), {});
        for (const int side : sides) {
            const BodyLimb &leg = ours.leg(side), &model = theirs.leg(side);
            const Vector ankle = tip_of(leg, poser.pose());
            FootFrame foot{.leg = ankle - poser.pose()[leg.upper].place,
                           .turn = leg.end == no_index ? no_turn : poser.pose()[leg.end].turn,
                           .ankle_lift = ankle.y - leg.sole,
                           .gap = tip_of(model, source) * scale - ankle,
                           .ball = (pad_of(model, source) - tip_of(model, source)) * scale,
                           .lift = lift_of(model, source) * scale};
            const bool low = foot.lift < touching * ours.size;
            const auto speed_of = [&](const auto& point) {
                const Vector velocity =
                    velocity_at(performance, frame, [&](const Placed* pose) { return point(model, pose); });
                return std::min(glm::length(velocity), low ? glm::length(velocity - ground) : HUGE_VAL) / theirs.size;
            };
            const double heel = speed_of(tip_of), ball = speed_of(pad_of);
            foot.planted = std::min(heel, ball) < planted_speed + (low ? 0.4 * glm::length(ground) / theirs.size : 0);
            foot.flat = std::max(heel, ball) < flat_speed;
            foot.on_ball = ease(0.3, 0.7, heel / (heel + ball + 1e-9));
            feet[side].push_back(foot);
        }
    }
    return feet;
}

/// A value for each frame. `fill(start, stop, values)` gives those of each run of frames that have the flag, widened by
/// `reach`. In between they ease from one run's last to the next one's first.
template <class T, class Fill>
std::vector<T> over_runs(const FootFrames& foot, bool FootFrame::*flag, std::size_t reach, const T& none,
                         const Fill& fill) {
    std::vector<double> flags(foot.size());
    std::ranges::transform(foot, flags.begin(), flag);
    flags = widened(flags, reach);
    std::vector<T> values(foot.size(), none);
    std::size_t gap = 0;  // the first frame after the run before
    for (std::size_t start = 0; start < foot.size(); ++start) {
        if (flags[start] == 0) continue;
        std::size_t stop = start + 1;
        while (stop < foot.size() && flags[stop] != 0) ++stop;
        fill(start, stop, values);
        for (std::size_t frame = gap; frame < start; ++frame) {
            const double share =
                ease(static_cast<double>(gap) - 1, static_cast<double>(start), static_cast<double>(frame));
            values[frame] = gap == 0 ? values[start] : values[gap - 1] * (1 - share) + values[start] * share;
        }
        start = gap = stop;
    }
    for (std::size_t frame = gap; gap > 0 && frame < foot.size(); ++frame) values[frame] = values[gap - 1];
    return values;
}

/// A capture's floor is seldom level, so each footprint that is near the ground is put on it.
void level_floor(FootFrames& foot, double size) {
    const std::vector<double> floor =
        over_runs(foot, &FootFrame::planted, 0, 0.0, [&](std::size_t start, std::size_t stop, auto& out) {
            std::vector<double> lifts;
            for (std::size_t frame = start; frame < stop; ++frame) lifts.push_back(foot[frame].lift);
            const double height = quantile(std::move(lifts), 0.3);
            std::fill_n(&out[start], stop - start,
                        height * ease(1.5 * uneven_floor * size, uneven_floor * size, std::abs(height)));
        });
    for (std::size_t frame = 0; frame < foot.size(); ++frame)
        foot[frame].lift = std::max(foot[frame].lift - floor[frame], 0.0);
}

/// A larger foot would slide by rocking as far as the motion's does while it stands, so it rocks that much less.
std::vector<Quaternion> steady_foot(const FootFrames& foot, const Vector& pad, const Vector& their_pad) {
    const auto ratio = [](double theirs, double ours) { return theirs < ours ? std::max(theirs / ours, 0.2) : 1.0; };
    const double rocking =
        std::min(ratio(glm::length(their_pad), glm::length(pad)), ratio(std::abs(their_pad.y), std::abs(pad.y)));
    std::vector<Quaternion> tilts =
        over_runs(foot, &FootFrame::flat, 0, no_turn, [&](std::size_t start, std::size_t stop, auto& out) {
            Quaternion mean(0, 0, 0, 0);
            for (std::size_t frame = start; frame < stop; ++frame)
                mean += foot[frame].turn * (glm::dot(mean, foot[frame].turn) < 0 ? -1.0 : 1.0);
            for (std::size_t frame = start; frame < stop; ++frame) {
                const Quaternion tilt = glm::normalize(mean) * undo(foot[frame].turn);
                // A slow turn or a slow rise on the toes is meant, and is only followed a little late.
                const double share =
                    std::min(1 - rocking, 8 * degrees / (2 * std::acos(std::min(std::abs(tilt.w), 1.0)) + 1e-9));
                out[frame] = scene::slerp(no_turn, tilt, share);
            }
        });
    for (Quaternion& tilt : tilts) tilt = glm::normalize(tilt);
    return tilts;
}

/// How far to move the ankle in each frame.
std::vector<Vector> hold_foot(const FootFrames& foot, const BodyLimb& leg, std::size_t reach) {
    const double size = leg.length();
    const auto ball_gap = [&](const FootFrame& each) { return each.gap + each.ball - each.turn * leg.pad; };
    std::vector<Vector> shifts =
        over_runs(foot, &FootFrame::planted, reach, Vector(0), [&](std::size_t start, std::size_t stop, auto& out) {
            Vector sum(0);
            for (std::size_t frame = start + 1; frame < stop; ++frame) {
                const FootFrame &now = foot[frame], &before = foot[frame - 1];
                out[frame] =
                    out[frame - 1] + glm::mix(now.gap - before.gap, ball_gap(now) - ball_gap(before), now.on_ball);
                sum += out[frame];
            }
            for (std::size_t frame = start; frame < stop; ++frame) {
                const Vector shift = out[frame] - sum / static_cast<double>(stop - start);
                out[frame] = unit(shift) * std::min(glm::length(shift), farthest_shift * size);
            }
        });
    for (std::size_t frame = 0; frame < foot.size(); ++frame) {
        const FootFrame& now = foot[frame];
        const double lift = now.ankle_lift + std::min((now.turn * leg.pad).y - leg.pad.y, 0.0);
        shifts[frame].y =
            glm::mix(shifts[frame].y, now.lift - lift, ease(clear_of_ground * size, touching * size, now.lift));
    }
    return shifts;
}

/// How far the hip joint has to rise for the moved ankle to be this far from it; nothing for a leg that is not under
/// it.
std::optional<double> rise_for(const FootFrame& foot, const Vector& shift, double length) {
    const Vector leg = foot.leg + shift;
    const double room = length * length - leg.x * leg.x - leg.z * leg.z;
    return -leg.y > 0.5 * length && room > 0 ? std::optional(leg.y + std::sqrt(room)) : std::nullopt;
}

/// The hips move so that the standing legs keep their bend, the straightest most, since its knee would pop. They dip
/// where a leg would not reach.
void carry_hips(const Body& body, const std::array<FootFrames, 2>& feet, const Performance& performance,
                std::vector<Footwork>& plan) {
    std::vector<double> sums(plan.size()), weights(plan.size()), dips(plan.size());
    for (std::size_t frame = 0; frame < plan.size(); ++frame) {
        for (const int side : sides) {
            const FootFrame& foot = feet[side][frame];
            const Vector& shift = plan[frame].ankles[side];
            const double length = glm::length(foot.leg), slack = std::max(1 - length / body.leg(side).length(), 0.0);
            const double bearing = ease(clear_of_ground * body.size, 0, foot.lift) * (foot.planted ? 1 : 0.3) + 1e-3;
            const double weight = bearing / std::sqrt(slack + 0.002);
            sums[frame] += weight * rise_for(foot, shift, length).value_or(shift.y);
            weights[frame] += weight;
        }
    }
    const std::size_t reach = performance.frames_in(0.03);
    sums = smoothed(std::move(sums), reach);
    weights = smoothed(std::move(weights), reach);
    for (std::size_t frame = 0; frame < plan.size(); ++frame) {
        const double rise = plan[frame].rise = sums[frame] / weights[frame];
        for (const int side : sides) {
            const FootFrame& foot = feet[side][frame];
            if (!foot.planted || body.leg(side).lower == no_index) continue;
            const double longest = std::max(glm::length(foot.leg), 0.999 * body.leg(side).length());
            const double dip = rise - rise_for(foot, plan[frame].ankles[side], longest).value_or(rise);
            dips[frame] = std::max(dips[frame], std::min(dip, deepest_dip * body.size));
        }
    }
    dips = smoothed(widened(dips, 2 * reach), reach);
    for (std::size_t frame = 0; frame < plan.size(); ++frame) plan[frame].rise -= dips[frame];
}

bool loops(const std::array<FootFrames, 2>& feet, double size) {
    return feet[left].size() > 2 && std::ranges::all_of(feet, [&](const FootFrames& foot) {
               return glm::distance(foot.front().leg, foot.back().leg) +
                          std::abs(foot.front().lift - foot.back().lift) <
                      0.01 * size;
           });
}

}  // namespace

std::vector<Footwork> plan_footwork(const Body& ours, const Body& theirs, const Performance& performance,
                                    Poser& poser) {
    std::array<FootFrames, 2> feet = watch_feet(ours, theirs, performance, poser);
    // A loop is planned as the middle one of three laps, so that a footprint may span its ends.
    const std::size_t lap = loops(feet, ours.size) ? performance.frames() - 1 : 0;
    for (FootFrames& foot : feet) {
        foot.reserve(foot.size() + 2 * lap);
        for (std::size_t frame = 1; frame <= 2 * lap; ++frame) foot.push_back(foot[frame]);
    }
    std::vector<Footwork> plan(feet[left].size());
    for (const int side : sides) {
        FootFrames& foot = feet[side];
        if (!theirs.figure.survey.has_flesh()) level_floor(foot, ours.size);
        const std::vector<Quaternion> tilts =
            steady_foot(foot, ours.leg(side).pad, theirs.leg(side).pad * (ours.size / theirs.size));
        for (std::size_t frame = 0; frame < plan.size(); ++frame) {
            plan[frame].tilts[side] = tilts[frame];
            foot[frame].turn = tilts[frame] * foot[frame].turn;
        }
        const std::vector<Vector> shifts = hold_foot(foot, ours.leg(side), performance.frames_in(0.03));
        for (std::size_t frame = 0; frame < plan.size(); ++frame) plan[frame].ankles[side] = shifts[frame];
    }
    carry_hips(ours, feet, performance, plan);
    if (lap == 0) return plan;

    plan.erase(plan.begin(), plan.begin() + static_cast<std::ptrdiff_t>(lap));
    plan.resize(lap + 1);
    const Footwork first = plan.front(), last = plan.back();
    for (std::size_t frame = 0; frame <= lap; ++frame) {
        const double share = static_cast<double>(frame) / static_cast<double>(lap);
        plan[frame].rise -= (last.rise - first.rise) * share;
        for (const int side : sides) plan[frame].ankles[side] -= (last.ankles[side] - first.ankles[side]) * share;
    }
    return plan;
}

}  // namespace bunshin::bind
