#include "bind/retarget/mirror.h"

#include <glm/gtc/quaternion.hpp>
#include <map>

#include "bind/retarget/pairing.h"
#include "scene/keys.h"

namespace bunshin::bind {
namespace {

const Vector reflection(-1, 1, 1);

Role opposite(Role role) { return anatomy::role_of(anatomy::part_of(role), 1 - anatomy::side_of(role)); }

}  // namespace

Mirror::Mirror(const Body& body, std::span<const Morph> morphs) : body_(body), partners_(body.joints.size(), no_index) {
    pair_roles();
    const Survey& survey = body.figure.survey;
    for (std::uint32_t node = 0; node < partners_.size(); ++node) {
        if (partners_[node] != no_index && partners_[node] >= node)
            pair_children(survey[node].children, survey[partners_[node]].children, partners_[node] == node);
    }
    // Morphs of one name, such as those of a face and its lashes, pair in order.
    std::map<std::string, Nodes> by_name;
    for (std::uint32_t morph = 0; morph < morphs.size(); ++morph)
        by_name[sided_words(morphs[morph].name, false)].push_back(morph);
    for (std::uint32_t morph = 0; morph < morphs.size(); ++morph) {
        const Nodes &own = by_name[sided_words(morphs[morph].name, false)],
                    &other = by_name[sided_words(morphs[morph].name, true)];
        morph_partners_.push_back(own.size() == other.size() ? other[std::ranges::lower_bound(own, morph) - own.begin()]
                                                             : morph);
    }
}

void Mirror::pair(std::uint32_t a, std::uint32_t b) {
    partners_[a] = b;
    partners_[b] = a;
}

/// Two joints can exchange local transforms only if their parents do.
void Mirror::pair_roles() {
    const auto& joints = body_.figure.roles.joints;
    for (Role role = 0; role < anatomy::role_count; ++role) {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
        std::uint32_t a = joints[role], b = joints[opposite(role)];
        for (; a != no_index && b != no_index && partners_[a] == no_index && partners_[b] == no_index;
             a = body_.nodes[a].parent, b = body_.nodes[b].parent) {
            pairs.emplace_back(a, b);
        }
        if (a == no_index ? b != no_index : b == no_index || partners_[a] != b) continue;
        for (const auto& [first, second] : pairs) pair(first, second);
    }
}

void Mirror::pair_children(const Nodes& ours, const Nodes& theirs, bool central) {
    std::map<std::string, std::uint32_t> by_name;
    for (const std::uint32_t node : theirs) by_name.try_emplace(sided_words(body_.nodes[node].name, true), node);
    for (const std::uint32_t node : ours) {
        const auto named = by_name.find(sided_words(body_.nodes[node].name, false));
        if (body_.figure.survey[node].hint.side < 0 || named == by_name.end()) continue;
        if (partners_[node] == no_index && partners_[named->second] == no_index) pair(node, named->second);
    }
    for (const std::uint32_t node : ours) {
        if (partners_[node] != no_index) continue;
        const Vector& offset = body_.joints[node].offset;
        const double tolerance = 0.1 * glm::length(offset) + 0.002 * body_.size;
        if (central && 2 * std::abs(offset.x) < tolerance) {
            pair(node, node);
            continue;
        }
        Nodes free = first_few(theirs);
        std::erase_if(free, [&](std::uint32_t each) { return partners_[each] != no_index; });
        if (const std::uint32_t other = joint_at(body_, free, reflection, offset, tolerance); other != no_index)
            pair(node, other);
    }
}

scene::SignalPtr<Trs> Mirror::reflect(std::uint32_t node, scene::SignalPtr<Trs> partner_motion) const {
    const std::uint32_t partner = partners_[node], parent = body_.nodes[node].parent;
    const LocalFrame to = body_.local_frame(node), from = body_.local_frame(partner);
    const Trs &own = body_.nodes[node].local, &other = body_.nodes[partner].local;
    // A reflection in x acts on a rotation as half a turn about x does.
    const Quaternion half_turn(0, x_axis);
    const Quaternion before = to.before * half_turn * undo(from.before),
                     after = undo(from.after) * undo(half_turn) * to.after;
    const glm::dmat3 across_middle =
        to.to_parent * glm::dmat3(scene::to_matrix({.scale = reflection})) * glm::inverse(from.to_parent);

    // Inside the body a bone keeps its own length. Outside it, a place is mirrored in the body's middle plane.
    Vector shift = own.translation - across_middle * other.translation;
    if (parent == no_index) {
        shift = body_.origin - across_middle * body_.origin;
    } else if (!body_.figure.survey.within(parent, body_.hips()) && partners_[parent] == parent) {
        shift = Vector(0);
    }
    std::array<int, 3> axes{};
    for (const int axis : {0, 1, 2})
        axes[axis] = static_cast<int>(std::abs(glm::dot(nearest_axis(glm::mat3_cast(after)[axis]), Vector(0, 1, 2))));

    return scene::map_signal(std::move(partner_motion), [=](const Trs& local) {
        Trs mirrored{across_middle * local.translation + shift, before * local.rotation * after, own.scale};
        for (const int axis : {0, 1, 2}) {
            if (other.scale[axes[axis]] != 0) mirrored.scale[axis] *= local.scale[axes[axis]] / other.scale[axes[axis]];
        }
        return mirrored;
    });
}

scene::Take Mirror::reflect(const scene::Take& take) const {
    scene::Take mirrored{.start = take.start,
                         .duration = take.duration,
                         .frame_rate = take.frame_rate,
                         .baked = take.baked,
                         .keyed = true};
    std::vector<scene::SignalPtr<Trs>> motions(partners_.size());
    for (const scene::NodeMotion& motion : take.nodes) motions[motion.node] = motion.local;
    for (std::uint32_t node = 0; node < partners_.size(); ++node) {
        const std::uint32_t partner = partners_[node];
        if (partner == no_index) {
            if (motions[node]) mirrored.nodes.push_back({node, motions[node]});
            continue;
        }
        // A joint that the take leaves alone still shows its stored pose, which may be lopsided.
        const Trs& stored = body_.nodes[node].local;
        scene::SignalPtr<Trs> motion =
            reflect(node, motions[partner] ? motions[partner] : scene::combine(body_.nodes[partner].local, {}, {}, {}));
        const Trs first = motion->at(take.start);
        const bool as_stored =
            std::abs(glm::dot(first.rotation, stored.rotation)) > 1 - 1e-12 &&
            glm::distance(first.translation, stored.translation) <= 1e-6 * glm::length(stored.translation);
        if (motions[partner] || !as_stored) mirrored.nodes.push_back({node, std::move(motion)});
    }
    for (const scene::MorphMotion& motion : take.morphs)
        mirrored.morphs.push_back({morph_partners_[motion.morph], motion.weight});
    return mirrored;
}

std::vector<std::string_view> Mirror::lopsided_roles() const {
    std::vector<std::string_view> names;
    const auto& joints = body_.figure.roles.joints;
    for (Role role = 0; role < anatomy::role_count; ++role) {
        if (joints[role] != no_index && joints[opposite(role)] != no_index &&
            partners_[joints[role]] != joints[opposite(role)])
            names.push_back(anatomy::role_names()[role]);
    }
    return names;
}

}  // namespace bunshin::bind
