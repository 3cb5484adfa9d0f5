#include "bind/retarget/transfer.h"

#include "bind/retarget/feet.h"
#include "bind/retarget/frame_signal.h"
#include "bind/retarget/series.h"

namespace bunshin::bind {
namespace {

/// A joint's local transforms as they are gathered.
struct JointKeys {
    std::uint32_t node = 0;
    LocalFrame frame;
    bool travels = false;  ///< Otherwise it keeps its stored translation exactly.
    std::vector<Quaternion> rotations;
    std::vector<Vector> translations;
};

void add_key(const Body& body, const Placed* pose, JointKeys& keys) {
    const std::uint32_t parent = body.nodes[keys.node].parent;
    const Placed above = parent == no_index ? Placed{.place = body.to_body(Vector(0))} : pose[parent];
    Quaternion rotation =
        glm::normalize(keys.frame.before * undo(above.turn) * pose[keys.node].turn * keys.frame.after);
    const Quaternion& before = keys.rotations.empty() ? body.nodes[keys.node].local.rotation : keys.rotations.back();
    keys.rotations.push_back(glm::dot(rotation, before) < 0 ? -rotation : rotation);
    if (keys.travels)
        keys.translations.push_back(keys.frame.to_parent * (undo(above.turn) * (pose[keys.node].place - above.place)));
}

/// When the motion's joints that have a role, or that carry one, jump.
std::vector<double> steps_of_body(const Body& body, const Performance& performance) {
    std::vector<double> steps;
    for (const auto& [node, times] : performance.steps) {
        const auto is_carried = [&, above = node](std::uint32_t joint) {
            return body.figure.survey.within(joint, above);
        };
        if (std::ranges::any_of(body.figure.roles.joints, is_carried))
            steps.insert(steps.end(), times.begin(), times.end());
    }
    std::ranges::sort(steps);
    steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
    return steps;
}

/// Those, and the steps of the joints that it follows.
std::vector<double> steps_for(const Drive& drive, const Performance& performance, std::vector<double> steps) {
    if (drive.kind != Drive::Kind::blend && drive.kind != Drive::Kind::relative) return steps;
    for (const std::uint32_t node : {drive.from, drive.to}) {
        if (const auto own = performance.steps.find(node); own != performance.steps.end())
            steps.insert(steps.end(), own->second.begin(), own->second.end());
    }
    return steps;
}

/// Leaves one key where they differ by no more than noise, and says whether that is the stored value.
template <class T>
bool reduce(std::vector<T>& keys, const T& stored, double noise) {
    const auto stay_at = [&](const T& value) {
        return std::ranges::all_of(
            keys, [&](const T& each) { return glm::dot(each - value, each - value) <= noise * noise; });
    };
    const bool as_stored = stay_at(stored);
    if (as_stored || stay_at(keys[0])) keys = std::vector<T>{as_stored ? stored : keys[0]};
    return as_stored;
}

}  // namespace

Transfer::Transfer(const Body& ours, const Body& theirs, Pairing pairing, std::span<const Performance> performances,
                   const RetargetOptions& options)
    : ours_(ours),
      theirs_(theirs),
      pairing_(std::move(pairing)),
      plants_feet_(options.plant_feet && !ours.limbs.empty()),
      joins_hands_(options.keep_hands_together && !ours.limbs.empty()) {
    const std::uint32_t root = theirs.figure.roles(Part::root);
    if (root == no_index) return;
    has_root_ = theirs.figure.survey[root].hint.may_be(Part::root);
    for (const Performance& performance : performances) {
        const Placed& first = performance.pose(0)[root];
        for (std::size_t frame = 1; frame < performance.frames() && !has_root_; ++frame) {
            const Placed& now = performance.pose(frame)[root];
            has_root_ = glm::distance(now.place, first.place) > 1e-3 * theirs.size ||
                        std::abs(glm::dot(now.turn, first.turn)) < 0.9999;
        }
    }
}

std::vector<Placed> Transfer::root_path(const Performance& performance, const std::vector<Vector>& seats) const {
    std::vector<Placed> path(performance.frames());
    if (has_root_) {
        const std::uint32_t root = theirs_.figure.roles(Part::root);
        const Vector stored = theirs_.to_body(theirs_.joints[root].place);
        for (std::size_t frame = 0; frame < path.size(); ++frame) {
            const Placed& now = performance.pose(frame)[root];
            path[frame] = {turn_about(y_axis, twist_of(now.turn, y_axis)), (now.place - stored) * pairing_.scale};
        }
        return path;
    }
    // The hips have all the travel. The root gets it without their sway, so that a game can take root motion from it.
    const Vector travel = across(seats.back() - seats.front(), y_axis);
    if (glm::length(travel) < 0.5 * ours_.size) return path;
    const auto share = [&](std::size_t frame) { return performance.times[frame] / performance.times.back(); };
    std::vector<Vector> detours;
    detours.reserve(path.size());
    for (std::size_t frame = 0; frame < path.size(); ++frame)
        detours.push_back(across(seats[frame], y_axis) - travel * share(frame));
    detours = smoothed(std::move(detours), performance.frames_in(0.4));
    for (std::size_t frame = 0; frame < path.size(); ++frame)
        path[frame].place =
            travel * share(frame) + detours[frame] - glm::mix(detours.front(), detours.back(), share(frame));
    return path;
}

std::vector<scene::NodeMotion> Transfer::motions(const Performance& performance, scene::Source& source) const {
    source.expand(performance.frames(), pairing_.order.size() * sizeof(Placed));
    Poser poser(ours_, theirs_, pairing_, joins_hands_);
    std::vector<Vector> seats;
    seats.reserve(performance.frames());
    for (std::size_t frame = 0; frame < performance.frames(); ++frame)
        seats.push_back(poser.scaled_seat(performance.pose(frame)));
    // A capture starts wherever its performer stood.
    const bool is_capture = !has_root_ && !theirs_.limbs.empty() && !theirs_.figure.survey.has_flesh();
    if (const Vector start = across(seats[0], y_axis); is_capture && glm::length(start) > 0.5 * ours_.size) {
        for (Vector& seat : seats) seat -= start;
    }
    const std::vector<Placed> roots = root_path(performance, seats);
    const std::vector<Footwork> plan =
        plants_feet_ ? plan_footwork(ours_, theirs_, performance, poser) : std::vector<Footwork>(seats.size());

    std::vector<JointKeys> joints;
    for (const std::uint32_t node : pairing_.order) {
        const Drive& drive = pairing_.drives[node];
        const bool travels = node == ours_.hips() || node == ours_.figure.roles(Part::root) ||
                             ours_.joints[node].carrier != ours_.nodes[node].parent ||
                             drive.kind == Drive::Kind::relative;
        joints.push_back({node, ours_.local_frame(node), travels});
        joints.back().rotations.reserve(seats.size());
    }
    for (std::size_t frame = 0; frame < performance.frames(); ++frame) {
        const Vector rise = y_axis * plan[frame].rise;
        poser.copy(performance.pose(frame), seats[frame] + rise, roots[frame]);
        for (const int side : sides) {
            if (!plants_feet_) break;
            poser.reach(2 + side, tip_of(ours_.leg(side), poser.pose()) - rise + plan[frame].ankles[side]);
            poser.tilt_foot(side, plan[frame].tilts[side]);
        }
        if (joins_hands_) poser.keep_hands_together();
        poser.settle();
        for (JointKeys& keys : joints) add_key(ours_, poser.pose(), keys);
    }

    const std::vector<double> steps = steps_of_body(theirs_, performance);
    std::vector<scene::NodeMotion> motions;
    for (JointKeys& keys : joints) {
        constexpr double noise = 1e-6;
        const Trs& stored = ours_.nodes[keys.node].local;
        const bool stays =
            reduce(keys.translations, stored.translation, noise * glm::length(keys.frame.to_parent[0]) * ours_.size);
        if (reduce(keys.rotations, stored.rotation, noise) && stays) continue;
        motions.push_back(
            {keys.node, make_frame_signal(performance, std::move(keys.translations), std::move(keys.rotations),
                                          stored.scale, steps_for(pairing_.drives[keys.node], performance, steps))});
    }
    return motions;
}

}  // namespace bunshin::bind
