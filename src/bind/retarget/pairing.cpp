#include "bind/retarget/pairing.h"

namespace bunshin::bind {
namespace {

using Kind = Drive::Kind;

/// Where the middle of each joint's bone lies along the chain, from 0 to 1. The last bone ends at `tip`, if there is
/// one.
std::vector<double> shares_along(const Body& body, const Nodes& chain, std::uint32_t tip) {
    std::vector<double> shares;
    double total = 0, bone = 0;
    for (std::size_t i = 0; i < chain.size(); ++i) {
        const std::uint32_t next = i + 1 < chain.size() ? chain[i + 1] : tip;
        if (next != no_index) bone = glm::distance(body.joints[chain[i]].place, body.joints[next].place);
        bone = std::max(bone, 1e-6 * body.size);
        shares.push_back(total + bone / 2);
        total += bone;
    }
    for (double& share : shares) share /= total;
    return shares;
}

/// The joints inside a bone, such as those that share out its twist.
Nodes joints_inside(const Body& body, std::uint32_t from, std::uint32_t to) {
    if (to == no_index) return {};
    Nodes inside = body.figure.survey.path(from, to);
    std::erase_if(inside, [&](std::uint32_t node) { return node == to || body.nodes[node].helper; });
    return inside;
}

bool bears(const Body& body, std::uint32_t node, Part part) {
    return body.figure.survey.within(body.figure.roles(part), node);
}

class Pairer {
public:
    Pairer(const Body& ours, const Body& theirs)
        : ours_(ours), theirs_(theirs), partners_(ours.joints.size(), no_index), taken_(theirs.joints.size()) {
        pairing_.drives.resize(ours.joints.size());
        pairing_.scale = ours.size / theirs.size;
        same_build_ = is_same_build();
    }

    Pairing pair(std::span<const ChainPair> chains, const Nodes& namesakes) && {
        follow(ours_.hips(), theirs_.hips());
        if (!ours_.limbs.empty()) pair_humanoid();
        for (const ChainPair& chain : chains) {
            const auto tip = [](const Body& body, const Nodes& joints) {
                const Nodes& children = body.figure.survey[joints.back()].children;
                return children.empty() ? no_index : children[0];
            };
            spread(chain.ours, tip(ours_, chain.ours), chain.theirs, tip(theirs_, chain.theirs));
        }
        pair_the_rest(namesakes);
        for (std::uint32_t limb = 0; limb < ours_.limbs.size(); ++limb) share_twist(limb);
        list_in_order();
        return std::move(pairing_);
    }

private:
    bool is_same_build() const {
        if (ours_.limbs.empty() || ours_.spine.size() != theirs_.spine.size()) return false;
        for (std::size_t limb = 0; limb < ours_.limbs.size(); ++limb) {
            const BodyLimb &a = ours_.limbs[limb], &b = theirs_.limbs[limb];
            const double gaps[] = {a.lengths[0] - b.lengths[0] * pairing_.scale,
                                   a.lengths[1] - b.lengths[1] * pairing_.scale,
                                   glm::length(ours_.joints[a.upper].offset) -
                                       glm::length(theirs_.joints[b.upper].offset) * pairing_.scale};
            if (std::ranges::any_of(gaps, [&](double gap) { return std::abs(gap) > 0.005 * ours_.size; })) return false;
        }
        return true;
    }

    void note(std::uint32_t node, std::uint32_t partner, const Drive& drive) {
        pairing_.drives[node] = drive;
        partners_[node] = partner;
        taken_[partner] = true;
    }

    void follow(std::uint32_t node, std::uint32_t partner) {
        if (node != no_index && partner != no_index) note(node, partner, {Kind::blend, partner, partner});
    }

    /// Each joint takes the other chain's turn at the same share of its length.
    void spread(const Nodes& ours, std::uint32_t our_tip, const Nodes& theirs, std::uint32_t their_tip) {
        const std::vector<double> wanted = shares_along(ours_, ours, our_tip),
                                  known = shares_along(theirs_, theirs, their_tip);
        for (const std::uint32_t node : theirs) taken_[node] = true;
        for (std::size_t i = 0; i < ours.size(); ++i) {
            const auto next = static_cast<std::size_t>(std::ranges::lower_bound(known, wanted[i]) - known.begin());
            if (ours.size() == theirs.size()) {
                follow(ours[i], theirs[i]);
            } else if (next == 0 || next == known.size()) {
                follow(ours[i], next == 0 ? theirs.front() : theirs.back());
            } else {
                const double share = (wanted[i] - known[next - 1]) / (known[next] - known[next - 1]);
                note(ours[i], theirs[next], {Kind::blend, theirs[next - 1], theirs[next], share});
            }
        }
    }

    void pair_trunk() {
        // A joint of the spine that bears the thighs, or of the neck that bears the arms, would drag them along.
        const auto with = [&](std::uint32_t first, Nodes chain, Part borne, bool is_ours) {
            if (is_ours && !same_build_)
                std::erase_if(chain, [&](std::uint32_t node) { return bears(ours_, node, borne); });
            chain.insert(chain.begin(), first);
            return chain;
        };
        const auto top = [](const Body& body) {
            return body.neck.empty() ? body.figure.roles(Part::head) : body.neck[0];
        };
        const std::uint32_t our_head = ours_.figure.roles(Part::head), their_head = theirs_.figure.roles(Part::head);
        Nodes our_neck = with(ours_.chest(), ours_.neck, Part::upper_arm, true);
        Nodes their_neck = with(theirs_.chest(), theirs_.neck, Part::upper_arm, false);
        if (our_head != no_index) our_neck.push_back(our_head);
        if (their_head != no_index) their_neck.push_back(their_head);
        spread(our_neck, no_index, their_neck, no_index);
        follow(our_head, their_neck.back());

        const Nodes our_spine = with(ours_.hips(), ours_.spine, Part::upper_leg, true);
        spread(our_spine, top(ours_), with(theirs_.hips(), theirs_.spine, Part::upper_leg, false), top(theirs_));
        pairing_.drives[ours_.chest()] = {};
        follow(our_spine.back(), theirs_.chest());
        follow(ours_.hips(), theirs_.hips());
    }

    /// A finger that the motion lacks, as a mitten does, follows the nearest that it has.
    void pair_fingers(int side) {
        for (int finger = 0; finger < anatomy::finger_count; ++finger) {
            const auto has = [&](int each) {
                return theirs_.figure.roles(anatomy::finger_part(each, 0), side) != no_index;
            };
            int leader = finger;
            while (leader > 1 && !has(leader)) --leader;
            while (leader > 0 && leader + 1 < anatomy::finger_count && !has(leader)) ++leader;
            for (int part = 0; part < anatomy::finger_parts; ++part) {
                follow(ours_.figure.roles(anatomy::finger_part(finger, part), side),
                       theirs_.figure.roles(anatomy::finger_part(leader, part), side));
            }
        }
    }

    void pair_humanoid() {
        pair_trunk();
        for (const int side : sides) {
            for (const Part part : {Part::jaw, Part::eye, Part::collar, Part::hand, Part::foot, Part::toes})
                follow(ours_.figure.roles(part, side), theirs_.figure.roles(part, side));
            pair_fingers(side);
        }
        for (std::uint32_t limb = 0; limb < ours_.limbs.size(); ++limb) {
            const BodyLimb &a = ours_.limbs[limb], &b = theirs_.limbs[limb];
            note(a.upper, b.upper, {Kind::limb, limb, 0});
            if (a.lower != no_index) note(a.lower, b.lower != no_index ? b.lower : b.upper, {Kind::limb, limb, 1});
        }
        for (const std::uint32_t node : theirs_.figure.roles.joints) {
            if (node != no_index) taken_[node] = true;
        }
    }

    std::uint32_t real_parent(const Body& body, std::uint32_t node) const {
        node = body.joints[node].carrier;
        while (node != no_index && body.nodes[node].helper) node = body.joints[node].carrier;
        return node;
    }

    /// Hair, tails, sockets and twist joints that both have: by name, or by place where the builds are the same.
    void pair_the_rest(const Nodes& namesakes) {
        for (const std::uint32_t node : ours_.order) {
            const std::uint32_t parent = real_parent(ours_, node);
            if (partners_[node] != no_index || parent == no_index || partners_[parent] == no_index) continue;
            if (ours_.nodes[node].helper || ours_.figure.survey[node].holder) continue;
            if (pairing_.drives[parent].kind != Kind::relative && !same_build_ && bears_a_role(node)) continue;
            std::uint32_t partner = no_index;
            if (same_build_) {
                Nodes free = first_few(theirs_.figure.survey[partners_[parent]].children);
                std::erase_if(free, [&](std::uint32_t each) { return taken_[each]; });
                if (std::ranges::find(free, namesakes[node]) != free.end()) free = {namesakes[node]};
                partner = joint_at(theirs_, free, Vector(pairing_.scale), ours_.joints[node].offset, 0.01 * ours_.size);
            }
            if (partner == no_index) partner = namesakes[node];
            if (partner == no_index || taken_[partner] || real_parent(theirs_, partner) != partners_[parent]) continue;
            // A joint that the motion never moves, on another build, has nothing to say.
            const SurveyedJoint& theirs = theirs_.figure.survey[partner];
            if (same_build_ || theirs.animated || !theirs.children.empty())
                note(node, partner,
                     {Kind::relative, partners_[parent], partner, bears_a_role(node) ? 0 : pairing_.scale});
        }
    }

    bool bears_a_role(std::uint32_t node) const {
        return std::ranges::any_of(ours_.figure.roles.joints,
                                   [&](std::uint32_t joint) { return ours_.figure.survey.within(joint, node); });
    }

    /// The unpaired joints that lie along a bone and move skin, each with how far along it is.
    std::vector<std::pair<std::uint32_t, double>> twist_joints(const BodyLimb& limb, int bone) const {
        const Survey& survey = ours_.figure.survey;
        const std::uint32_t from = bone == 0 ? limb.upper : limb.lower, to = bone == 0 ? limb.lower : limb.end;
        std::vector<std::pair<std::uint32_t, double>> found;
        if (from == no_index || to == no_index) return found;
        for (std::uint32_t node = from + 1; node < survey.size(); ++node) {
            if (!survey.within(node, from) || survey.within(node, to) || survey[node].depth > survey[from].depth + 4)
                continue;
            if (survey[node].helper || survey[node].holder || ours_.joints[node].carrier != survey[node].parent)
                continue;
            if (pairing_.drives[node].kind != Kind::none || (survey[node].flesh == 0 && !survey[node].hint.twist))
                continue;
            const Vector offset = (ours_.reference_place(node) - ours_.reference_place(from)) / limb.lengths[bone];
            const double along = glm::dot(offset, limb.axis);
            if (glm::length(across(offset, limb.axis)) < 0.1 && along > -0.05 && along < 1.05)
                found.emplace_back(node, along);
        }
        return found;
    }

    /// Skin collapses where one joint takes a whole twist. So the shoulder's twist builds up along the upper arm, and
    /// the wrist's along the forearm, over whatever joints the character has there.
    void share_twist(std::uint32_t index) {
        const BodyLimb &limb = ours_.limbs[index], &other = theirs_.limbs[index];
        const Nodes ours = joints_inside(ours_, limb.upper, limb.lower),
                    theirs = joints_inside(theirs_, other.upper, other.lower);
        const bool paired = !ours.empty() && pairing_.drives[ours[0]].kind == Kind::relative;
        pairing_.uppers[index] = paired || theirs.empty() ? other.upper : theirs.back();
        for (const std::uint32_t bone : {0U, 1U}) {
            const auto joints = twist_joints(limb, static_cast<int>(bone));
            for (const auto& [node, along] : joints) {
                const bool in_line = bone == 0 && ours_.figure.survey.within(limb.lower, node);
                pairing_.drives[node] = {Kind::limb, index, bone, in_line ? 0 : bone == 0 ? along - 1 : along};
                if (in_line) pairing_.drives[limb.upper].share = -0.5;
            }
            if (bone == 1 && index < 2 && joints.empty() && !same_build_ && limb.lower != no_index &&
                !has_paired_child(limb.lower))
                pairing_.drives[limb.lower].share = 0.5;
        }
    }

    bool has_paired_child(std::uint32_t node) const {
        return std::ranges::any_of(ours_.figure.survey[node].children,
                                   [&](std::uint32_t child) { return pairing_.drives[child].kind == Kind::relative; });
    }

    /// Whatever stands between a driven joint and the top of the tree has to be posed too.
    void list_in_order() {
        Nodes waiting;
        for (std::uint32_t node = 0; node < ours_.joints.size(); ++node) {
            Kind& kind = pairing_.drives[node].kind;
            if (kind == Kind::none && ours_.joints[node].carrier != ours_.nodes[node].parent) kind = Kind::carried;
            if (kind != Kind::none) waiting.push_back(node);
        }
        for (const BodyLimb& limb : ours_.limbs) {
            if (limb.end == no_index || pairing_.drives[limb.end].kind != Kind::none) continue;
            pairing_.drives[limb.end].kind = Kind::carried;
            waiting.push_back(limb.end);
        }
        for (std::size_t next = 0; next < waiting.size(); ++next) {
            for (const std::uint32_t above : {ours_.joints[waiting[next]].carrier, ours_.nodes[waiting[next]].parent}) {
                if (above == no_index || pairing_.drives[above].kind != Kind::none) continue;
                pairing_.drives[above].kind = Kind::carried;
                waiting.push_back(above);
            }
        }
        for (const std::uint32_t node : ours_.order) {
            if (pairing_.drives[node].kind != Kind::none) pairing_.order.push_back(node);
        }
    }

    const Body &ours_, &theirs_;
    Pairing pairing_;
    Nodes partners_;
    std::vector<bool> taken_;
    bool same_build_ = false;  ///< One skeleton at two sizes, which takes the motion exactly as it is.
};

}  // namespace

std::uint32_t joint_at(const Body& body, std::span<const std::uint32_t> candidates, const Vector& scale,
                       const Vector& offset, double tolerance) {
    std::uint32_t nearest = no_index;
    for (const std::uint32_t node : candidates) {
        const double gap = glm::distance(body.joints[node].offset * scale, offset);
        if (gap >= tolerance) continue;
        tolerance = gap - 1e-6 * tolerance;  // of joints at one place, the first
        nearest = node;
    }
    return nearest;
}

Pairing pair_joints(const Body& ours, const Body& theirs, std::span<const ChainPair> chains, const Nodes& namesakes) {
    return Pairer(ours, theirs).pair(chains, namesakes);
}

}  // namespace bunshin::bind
