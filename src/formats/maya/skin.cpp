#include "formats/maya/skin.h"

#include <algorithm>
#include <limits>

#include "base/text.h"

namespace bunshin::maya {
namespace {

/// Calls `add(vertex, influence, weight)`. Old files set a run of one vertex's weights; new ones set a run of
/// vertices, each as a count and that many pairs.
template <class Add>
void for_each_weight(const Node& cluster, Add add) {
    for (const Setting& setting : cluster.all("wl.w")) {
        Words words = setting.values;
        if (setting.ends_in_array) {
            for (std::uint32_t influence = setting.index[1]; !words.done(); ++influence) {
                add(setting.index[0], influence, words.number("a weight"));
            }
        }
        for (std::uint32_t vertex = setting.index[0]; !words.done(); ++vertex) {
            for (std::uint32_t left = words.count("a count of weights"); left > 0; --left) {
                const std::uint32_t influence = words.count("an influence's index");
                add(vertex, influence, words.number("a weight"));
            }
        }
    }
}

std::vector<float> dual_quaternion_shares(const Node& cluster, std::size_t points) {
    const double method = cluster.number("skm", 0);
    if (method <= 0) return {};
    const bool blended = method == 2;
    std::vector<float> shares(points, blended ? 0.0f : 1.0f);
    for_each_element(cluster.all("bw"), [&](std::uint32_t point, Words& words) {
        const double share = std::clamp(words.number("a blend weight"), 0.0, 1.0);
        if (blended && point < points) shares[point] = static_cast<float>(share);
    });
    return shares;
}

}  // namespace

std::vector<scene::SkinJoint> read_skin(const Node& cluster, const Hierarchy& hierarchy, scene::PolygonMesh& mesh,
                                        scene::Warnings& warnings) {
    std::map<std::uint32_t, const Setting*> inverse_binds;
    for (const Setting& setting : cluster.all("pm")) inverse_binds[setting.index[0]] = &setting;
    const scene::Matrix mesh_at_bind = cluster.matrix("gm");

    std::vector<scene::SkinJoint> skin;
    std::map<std::uint32_t, std::uint16_t> slots;
    const auto slot_of = [&](std::uint32_t influence) -> std::optional<std::uint16_t> {
        if (const auto found = slots.find(influence); found != slots.end()) return found->second;
        const Plug* joint = cluster.input({"ma", {influence}});
        const auto node = hierarchy.nodes.find(joint != nullptr ? joint->node : nullptr);
        if (node == hierarchy.nodes.end() || skin.size() >= std::numeric_limits<std::uint16_t>::max())
            return std::nullopt;
        const auto bind = inverse_binds.find(influence);
        skin.push_back({node->second,
                        bind == inverse_binds.end() ? mesh_at_bind : read_matrix(bind->second->values) * mesh_at_bind});
        return slots[influence] = static_cast<std::uint16_t>(skin.size() - 1);
    };

    std::size_t dropped = 0;
    for_each_weight(cluster, [&](std::uint32_t point, std::uint32_t influence, double weight) {
        if (std::abs(weight) < 1e-9) return;
        const auto slot = weight > 0 && point < mesh.points.values.size() ? slot_of(influence) : std::nullopt;
        if (slot) mesh.weights.push_back({point, *slot, static_cast<float>(weight)});
        if (!slot) ++dropped;
    });
    if (dropped > 0) {
        warnings.add(
            detail::concat("skin ", detail::quote(cluster.name), ": ", dropped,
                           " weights are left out, being negative or for a joint or vertex that is not in the file"));
    }
    if (!skin.empty()) mesh.dual_quaternion = dual_quaternion_shares(cluster, mesh.points.values.size());
    return skin;
}

}  // namespace bunshin::maya
