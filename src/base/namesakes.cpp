#include "base/namesakes.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace bunshin::detail {
namespace {

/// Joints of one name, in the order in which they are paired.
struct Queue {
    std::vector<std::uint32_t> joints;
    std::size_t next = 0;

    std::uint32_t first_free(const std::vector<std::uint32_t>& partners) {
        while (next < joints.size() && partners[joints[next]] != no_namesake) ++next;
        return next < joints.size() ? joints[next] : no_namesake;
    }
};

/// By a joint above them, and their name.
using Waiting = std::map<std::pair<std::uint32_t, std::uint32_t>, Queue>;

struct NamesakeSide {
    NamesakeSide(std::span<const Namesake> all, const std::map<std::uint32_t, bool>& repeats)
        : partners(all.size(), no_namesake) {
        std::vector<std::uint32_t> named_above, unique_above;
        for (const Namesake& joint : all) {
            const std::uint32_t parent = joint.parent, name = parent == no_namesake ? no_namesake : all[parent].name;
            const bool named = name != no_namesake, top = parent == no_namesake;
            named_above.push_back(top || named ? parent : named_above[parent]);
            unique_above.push_back(top || (named && !repeats.find(name)->second) ? parent : unique_above[parent]);
        }
        for (const bool late : {false, true}) {
            for (std::uint32_t joint = 0; joint < all.size(); ++joint) {
                const std::uint32_t name = all[joint].name;
                if (all[joint].late != late || name == no_namesake || !repeats.find(name)->second) continue;
                order.push_back(joint);
                by_parent[{named_above[joint], name}].joints.push_back(joint);
                by_ancestor[{unique_above[joint], name}].joints.push_back(joint);
                by_name[{no_namesake, name}].joints.push_back(joint);
            }
        }
    }

    std::vector<std::uint32_t> partners, order;
    Waiting by_parent, by_ancestor, by_name;
};

class NamesakePairer {
public:
    NamesakePairer(NamesakeSide& ours, NamesakeSide& theirs) : ours_(ours), theirs_(theirs) {}

    void pair(std::uint32_t our, std::uint32_t their) {
        ours_.partners[our] = their;
        theirs_.partners[their] = our;
        fresh_.push_back(our);
    }

    /// Pairs what waits below one of our joints with what waits below its partner.
    void pair_below(std::uint32_t our, Waiting NamesakeSide::*waiting) {
        Waiting &queues = ours_.*waiting, &others = theirs_.*waiting;
        for (auto each = queues.lower_bound({our, 0}); each != queues.end() && each->first.first == our; ++each) {
            const auto other = others.find({ours_.partners[our], each->first.second});
            while (other != others.end()) {
                const std::uint32_t a = each->second.first_free(ours_.partners);
                const std::uint32_t b = other->second.first_free(theirs_.partners);
                if (a == no_namesake || b == no_namesake) break;
                pair(a, b);
                if (waiting == &NamesakeSide::by_ancestor) descend();
            }
        }
    }

    /// Pairs the children of all new pairs, and theirs in turn.
    void descend() {
        while (!fresh_.empty()) {
            const std::uint32_t our = fresh_.back();
            fresh_.pop_back();
            pair_below(our, &NamesakeSide::by_parent);
        }
    }

private:
    NamesakeSide& ours_;
    NamesakeSide& theirs_;
    std::vector<std::uint32_t> fresh_;
};

/// For each name, whether either hierarchy has it more than once.
std::map<std::uint32_t, bool> find_repeats(std::span<const Namesake> ours, std::span<const Namesake> theirs) {
    std::map<std::uint32_t, bool> repeats;
    for (const std::span<const Namesake> side : {ours, theirs}) {
        std::map<std::uint32_t, std::uint32_t> counts;
        for (const Namesake& joint : side) repeats[joint.name] |= ++counts[joint.name] > 1;
    }
    return repeats;
}

}  // namespace

void pair_by_parents(std::span<const Namesake> ours, std::span<const Namesake> theirs,
                     std::span<std::uint32_t> partners) {
    const std::map<std::uint32_t, bool> repeats = find_repeats(ours, theirs);
    NamesakeSide our_side(ours, repeats), their_side(theirs, repeats);
    NamesakePairer pairer(our_side, their_side);
    std::vector<std::uint32_t> unique;
    for (std::uint32_t joint = 0; joint < ours.size(); ++joint) {
        if (partners[joint] == no_namesake || repeats.find(ours[joint].name)->second) continue;
        unique.push_back(joint);
        pairer.pair(joint, partners[joint]);
    }
    pairer.descend();
    for (const std::uint32_t joint : unique) pairer.pair_below(joint, &NamesakeSide::by_ancestor);

    for (const bool had_partner : {true, false}) {
        for (const std::uint32_t joint : our_side.order) {
            std::uint32_t partner = partners[joint];
            if (our_side.partners[joint] != no_namesake || (partner != no_namesake) != had_partner) continue;
            if (!had_partner || their_side.partners[partner] != no_namesake)
                partner = their_side.by_name[{no_namesake, ours[joint].name}].first_free(their_side.partners);
            if (partner == no_namesake) continue;
            pairer.pair(joint, partner);
            pairer.descend();
        }
    }
    std::copy(our_side.partners.begin(), our_side.partners.end(), partners.begin());
}

}  // namespace bunshin::detail
