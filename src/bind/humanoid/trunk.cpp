// What lies between and above the limbs.

#include "bind/humanoid/humanoid.h"

namespace bunshin::bind {
namespace {

class TrunkFinder {
public:
    explicit TrunkFinder(Figure& figure) : survey_(figure.survey), roles_(figure.roles), up_(figure.up) {
        const auto middle = [&](Part part) { return (place(roles_(part, left)) + place(roles_(part, right))) / 2.0; };
        hips_ = middle(Part::upper_leg);
        shoulders_ = middle(Part::upper_arm);
        arm_fork_ = survey_.fork(roles_(Part::upper_arm, left), roles_(Part::upper_arm, right));
        leg_fork_ = survey_.fork(roles_(Part::upper_leg, left), roles_(Part::upper_leg, right));
        armature_ = top_ = survey_.fork(leg_fork_, arm_fork_);
        while (armature_ != no_index && survey_[armature_].parent != no_index) armature_ = survey_[armature_].parent;
        leg_ = make_limb(survey_, roles_(Part::upper_leg), roles_(Part::lower_leg), roles_(Part::foot)).length();
    }

    void find() {
        offer(Part::head, find_head());
        const std::uint32_t head = roles_(Part::head);
        offer(Part::hips, find_hips(head != no_index ? head : arm_fork_));
        if (roles_(Part::hips) == no_index) return;
        offer(Part::root, find_root());
        label_spine();
        for (const int side : sides) offer(Part::collar, find_collar(side), side);
        find_face();
    }

private:
    const Vector& place(std::uint32_t node) const { return survey_[node].place; }
    bool is_free(std::uint32_t node) const { return std::ranges::find(roles_.joints, node) == roles_.joints.end(); }

    void offer(Part part, std::uint32_t node, int side = left) {
        if (roles_(part, side) == no_index && is_free(node)) roles_(part, side) = node;
    }

    bool is_named(std::uint32_t node, Part part) const {
        const Hint& hint = survey_[node].hint;
        return hint.may_be(part) && !hint.control && !hint.marker && !hint.accessory && !survey_[node].holder;
    }

    /// Over the trunk's upper end, and no part of a limb or of what bears one.
    bool may_be_head(std::uint32_t node) const {
        // A skin's joints may hang beside the controls that bear its limbs.
        const bool belongs = survey_.within(node, top_) || (survey_[node].in_skin && survey_.within(node, armature_));
        if (!belongs || survey_[node].helper || survey_[node].holder) return false;
        for (const int side : sides) {
            for (const std::uint32_t limb : {roles_(Part::upper_arm, side), roles_(Part::upper_leg, side)}) {
                if (survey_.within(node, limb) || survey_.within(limb, node)) return false;
            }
        }
        const Vector trunk = shoulders_ - hips_;
        const Vector span = place(roles_(Part::upper_arm, left)) - place(roles_(Part::upper_arm, right));
        return glm::dot(place(node) - hips_, trunk) > 0.7 * glm::dot(trunk, trunk) &&
               std::abs(glm::dot(place(node) - shoulders_, span)) < 0.35 * glm::dot(span, span);
    }

    double bulk_of(std::uint32_t node) const { return std::sqrt(survey_[node].flesh) * survey_[node].radius; }

    std::uint32_t find_head() const {
        std::uint32_t bulkiest = no_index;
        double most = 0;
        for (std::uint32_t node = 0; node < survey_.size(); ++node) {
            if (!may_be_head(node)) continue;
            const SurveyedJoint& joint = survey_[node];
            if (is_named(node, Part::head) && (joint.flesh_below > 0 || !survey_.has_flesh())) return node;
            const double bulk = bulk_of(node);
            if (bulk <= most || joint.hint.accessory || glm::dot(joint.centre - shoulders_, up_) <= 0) continue;
            most = bulk;
            bulkiest = node;
        }
        if (bulkiest == no_index) return climb_to_head();
        // A head's joint lies at the foot of its skin. One that does not, that shares its parent's place, or that ends
        // a long chain is a crown or a hat, if its parent has skin enough to be the head.
        while (may_be_head(survey_[bulkiest].parent) && bulk_of(survey_[bulkiest].parent) > 0.4 * most) {
            const SurveyedJoint& joint = survey_[bulkiest];
            const bool at_foot = glm::dot(joint.centre - joint.place, up_) > 0.15 * joint.radius;
            const bool own_place = survey_.distance(bulkiest, joint.parent) > 0.1 * joint.radius;
            if (at_foot && own_place && !(joint.children.empty() && may_be_head(survey_[joint.parent].parent))) break;
            bulkiest = joint.parent;
        }
        // Hair and a face may have more skin than the head that they hang from.
        for (std::uint32_t node = bulkiest; node != no_index && may_be_head(node); node = survey_[node].parent) {
            if (survey_[node].children.size() > 2) bulkiest = node;
        }
        return bulkiest;
    }

    /// With no skin to go by: the last joint of the chain that rises from the chest.
    std::uint32_t climb_to_head() const {
        std::uint32_t head = no_index;
        int climbed = 0;
        for (std::uint32_t node = arm_fork_; node != no_index; ++climbed) {
            if (climbed > 1 && survey_[node].children.size() > 1) break;
            std::uint32_t next = no_index;
            double highest = -HUGE_VAL;
            for (const std::uint32_t child : survey_[node].children) {
                const SurveyedJoint& joint = survey_[child];
                const Vector onward = joint.children.empty() ? joint.place : place(joint.children[0]);
                const bool hangs =
                    joint.children.size() == 1 && cosine(onward - joint.place, shoulders_ - hips_) < -0.3;
                const double height = glm::dot(onward, up_);
                const bool is_crown = joint.children.empty() && climbed > 0 &&
                                      glm::dot(place(node) - shoulders_, up_) > 0.1 * leg_ &&
                                      survey_.distance(node, child) > 0.16 * leg_;
                if (!may_be_head(child) || hangs || is_crown || height <= highest || survey_.is_marker(child)) continue;
                highest = height;
                next = child;
            }
            node = next;
            if (next != no_index) head = next;
        }
        return head;
    }

    std::uint32_t find_hips(std::uint32_t summit) const {
        const std::uint32_t fork = survey_.fork(top_, summit);
        if (fork == no_index) return no_index;
        const auto gap = [&](std::uint32_t node) { return glm::distance(place(node), hips_); };
        std::uint32_t hips = fork;
        // Where limbs and spine all hang from a root on the ground, the hips are where the spine starts.
        if (const Nodes spine = survey_.path(fork, summit); gap(fork) > 0.6 * leg_ && spine.size() > 2) {
            const std::uint32_t nearest = *std::ranges::min_element(spine, {}, gap);
            if (gap(nearest) < 0.5 * gap(fork)) return nearest;
        }
        // Some rigs hang the thighs from the first joint of the spine.
        for (std::uint32_t node = fork; node != no_index && gap(node) <= gap(fork) + 1e-3 * leg_;
             node = survey_[node].parent) {
            const bool moves_skin = survey_[node].flesh > 0 || !survey_.has_flesh();
            const bool nearer =
                !survey_[node].helper && moves_skin && !is_named(hips, Part::hips) && gap(node) < 0.5 * gap(hips);
            if (nearer || is_named(node, Part::hips)) hips = node;
        }
        return hips;
    }

    /// The nearest joint above the hips that stands on the ground.
    std::uint32_t find_root() const {
        std::uint32_t found = no_index;
        for (std::uint32_t node = survey_[roles_(Part::hips)].parent; node != no_index; node = survey_[node].parent) {
            if (survey_[node].helper || glm::dot(hips_ - place(node), up_) < 0.5 * leg_) continue;
            if (is_named(node, Part::root)) return node;
            if (found == no_index) found = node;
        }
        return found;
    }

    void label_spine() {
        const std::uint32_t head = roles_(Part::head), summit = head != no_index ? head : arm_fork_;
        if (!survey_.within(summit, roles_(Part::hips))) return;
        Nodes chain = survey_.path(roles_(Part::hips), summit);
        std::erase_if(chain, [&](std::uint32_t node) {
            return node == head || survey_[node].helper ||
                   (survey_.within(leg_fork_, node) && is_named(node, Part::hips));
        });
        auto neck = std::ranges::find(chain, roles_(Part::neck));
        if (neck == chain.end())
            neck = std::ranges::find_if(chain, [&](std::uint32_t node) { return is_named(node, Part::neck); });
        if (neck == chain.end() && head != no_index) {
            // The first joint past the chest, or one that bears the collar bones from above the shoulders.
            const bool on_chain = survey_.within(head, arm_fork_) && arm_fork_ != top_;
            neck = std::ranges::find_if(chain, [&](std::uint32_t node) {
                const double rise = glm::dot(place(node) - shoulders_, unit(shoulders_ - hips_));
                if (!on_chain) return rise > 0;
                return node == arm_fork_ ? node == chain.back() && chain.size() > 1 && rise > 0.02 * leg_
                                         : survey_.within(node, arm_fork_);
            });
        }
        if (neck != chain.end()) offer(Part::neck, *neck);
        chain.erase(neck, chain.end());
        if (!chain.empty()) offer(Part::spine, chain.front());
        if (chain.size() > 2) offer(Part::upper_chest, chain.back());
        if (chain.size() > 1) offer(Part::chest, chain[chain.size() / 2]);
    }

    std::uint32_t find_collar(int side) const {
        const std::uint32_t arm = roles_(Part::upper_arm, side);
        const double width = glm::distance(place(arm), shoulders_);
        // One that moves skin may hang beside the arm, and not above it.
        for (std::uint32_t node = 0; node < survey_.size(); ++node) {
            const SurveyedJoint& joint = survey_[node];
            if (is_named(node, Part::collar) && joint.flesh > 0 && survey_.within(node, armature_) &&
                !survey_.within(node, arm) && glm::distance(joint.centre, place(arm)) < width &&
                glm::distance(joint.place, shoulders_) < 0.8 * width)
                return node;
        }
        std::uint32_t found = no_index;
        for (const std::uint32_t node : survey_.path(arm_fork_, arm)) {
            if (node == arm || survey_[node].helper || survey_.within(roles_(Part::head), node)) continue;
            if (survey_[node].hint.may_be(Part::collar)) return node;
            if (found == no_index && survey_.distance(node, arm) < 2 * width) found = node;
        }
        return found;
    }

    /// Only names can tell these from the rest of a face.
    void find_face() {
        const Vector leftward = place(roles_(Part::upper_arm, left)) - place(roles_(Part::upper_arm, right));
        const std::uint32_t head = roles_(Part::head);
        for (std::uint32_t node = 0; node < survey_.size(); ++node) {
            if (!survey_.within(node, head) || survey_[node].depth > survey_[head].depth + 2) continue;
            if (is_named(node, Part::jaw)) offer(Part::jaw, node);
            if (is_named(node, Part::eye) && survey_[node].hint.side >= 0)
                offer(Part::eye, node, glm::dot(place(node) - place(head), leftward) > 0 ? left : right);
        }
    }

    const Survey& survey_;
    Roles& roles_;
    Vector up_, hips_{0}, shoulders_{0};
    std::uint32_t arm_fork_ = no_index, leg_fork_ = no_index, top_ = no_index, armature_ = no_index;
    double leg_ = 0;
};

}  // namespace

void find_trunk(Figure& figure) { TrunkFinder(figure).find(); }

}  // namespace bunshin::bind
