#include "bind/humanoid/misfit.h"

#include "base/text.h"
#include "bind/humanoid/humanoid.h"
#include "scene/source.h"

namespace bunshin::bind {
namespace {

/// Less than this share of a bone's length does not show.
constexpr double visible_change = 0.05;

struct Change {
    Role role = 0;
    double share = 0;
};

/// The bone whose length differs most from the stored one at every moment, which squash and stretch does not.
Change lasting_change(const scene::Scene& character, const Roles& roles, std::span<const scene::Take> takes) {
    std::vector<std::pair<Role, Role>> bones;
    for (const int side : sides) {
        for (const Part part : {Part::upper_arm, Part::lower_arm, Part::upper_leg, Part::lower_leg})
            bones.emplace_back(anatomy::role_of(part, side), anatomy::role_of(part + 1, side));
    }
    for (const Part part : {Part::spine, Part::chest, Part::neck})
        bones.emplace_back(anatomy::role_of(part), anatomy::role_of(part + 1));
    std::erase_if(bones, [&](const auto& bone) {
        return roles.joints[bone.first] == no_index || roles.joints[bone.second] == no_index;
    });

    const scene::Pose stored = scene::evaluate(character);
    std::vector<double> least(bones.size(), HUGE_VAL);
    for (const scene::Take& take : takes.first(std::min<std::size_t>(takes.size(), 4))) {
        for (const double moment : {0.0, 0.37, 0.71}) {
            const scene::Pose pose = scene::evaluate(character, take, take.duration * moment);
            for (std::size_t bone = 0; bone < bones.size(); ++bone) {
                const std::uint32_t from = roles.joints[bones[bone].first], to = roles.joints[bones[bone].second];
                const double own = glm::distance(stored.worlds[from][3], stored.worlds[to][3]);
                const double share = own > 1e-9 ? glm::distance(pose.worlds[from][3], pose.worlds[to][3]) / own - 1 : 0;
                if (std::abs(share) < std::abs(least[bone])) least[bone] = share;
            }
        }
    }
    Change worst;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (std::isfinite(least[bone]) && std::abs(least[bone]) > std::abs(worst.share))
            worst = {bones[bone].first, least[bone]};
    }
    return worst;
}

}  // namespace

std::string describe_misfit(const scene::Scene& character, const scene::Partners& partners,
                            std::span<const scene::Take> takes) {
    Roles roles;
    try {
        const Figure figure = find_figure(character);
        if (!figure.problem.empty()) return "";
        roles = figure.roles;
    } catch (const scene::ImportError&) {
        return "";  // binding by name needs no roles, so wrong ones in the file do not stop it
    }
    std::vector<std::string_view> unbound;
    for (const int side : sides) {
        for (const Part part : {Part::upper_arm, Part::lower_arm, Part::upper_leg, Part::lower_leg}) {
            const std::uint32_t node = roles(part, side);
            if (node != no_index && partners[node] == no_index) unbound.push_back(character.nodes[node].name);
        }
    }
    constexpr std::string_view advice =
        ": for a motion made on another skeleton, use --retarget (LoadOptions::retarget)";
    if (!unbound.empty())
        return detail::concat("its clips leave the limbs at ", detail::quote_list(unbound), " unbound", advice);
    const Change change = lasting_change(character, roles, takes);
    if (std::abs(change.share) < visible_change) return "";
    return detail::concat("its clips change the model's bone lengths, and make ",
                          detail::quote(character.nodes[roles.joints[change.role]].name), ' ',
                          std::round(100 * std::abs(change.share)), change.share > 0 ? "% longer" : "% shorter",
                          advice);
}

}  // namespace bunshin::bind
