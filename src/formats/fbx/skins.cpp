#include "formats/fbx/skins.h"

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "formats/fbx/arrays.h"

namespace bunshin::fbx {
namespace {

scene::Matrix read_matrix(Record record, double metres) {
    const std::vector<double> numbers = read_array<double>(record);
    if (numbers.size() != 16) record.fail(detail::concat("has ", numbers.size(), " numbers, where a matrix has 16"));
    scene::Matrix matrix(1);
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) matrix[column][row] = numbers[4 * column + row] * (column == 3 ? metres : 1);
    }
    return matrix;
}

scene::Matrix read_inverse_bind(Record cluster, double metres) {
    if (const Record transform = cluster["Transform"]) return read_matrix(transform, metres);
    cluster.warn("has no Transform; its mesh is taken to have been bound at the origin");
    const scene::Matrix link =
        cluster["TransformLink"] ? read_matrix(cluster["TransformLink"], metres) : scene::Matrix(1);
    return glm::determinant(link) != 0 ? glm::inverse(link) : scene::Matrix(1);
}

/// Calls `visit` with each point that a deformer lists, and its number in `array`.
template <class Visit>
void for_each_weight(Record deformer, std::string_view array, std::size_t points, const Visit& visit) {
    const std::vector<std::int32_t> indices = read_array<std::int32_t>(deformer["Indexes"]);
    const std::vector<double> weights = read_array<double>(deformer[array]);
    bool stray = indices.size() != weights.size();
    for (std::size_t i = 0; i < std::min(indices.size(), weights.size()); ++i) {
        const auto point = static_cast<std::uint32_t>(indices[i]);
        if (point < points) visit(point, static_cast<float>(weights[i]));
        stray = stray || point >= points;
    }
    if (stray) deformer.warn("has weights that belong to no vertex of its mesh; they are left out");
}

void read_skinning_type(Record skin, scene::PolygonMesh& mesh) {
    const std::string_view type = skin["SkinningType"].text();
    if (type != "DualQuaternion" && type != "Blend") return;
    std::vector<float>& shares = mesh.dual_quaternion;
    shares.assign(mesh.points.values.size(), type == "Blend" ? 0.0f : 1.0f);
    if (type != "Blend") return;
    for_each_weight(skin, "BlendWeights", shares.size(),
                    [&](std::uint32_t point, float share) { shares[point] = std::clamp(share, 0.0f, 1.0f); });
    if (std::all_of(shares.begin(), shares.end(), [](float share) { return share == 0; })) shares.clear();
}

}  // namespace

std::vector<scene::SkinJoint> read_skin(const File& file, const Hierarchy& hierarchy, const Object& owner,
                                        scene::PolygonMesh& mesh) {
    const std::vector<const Object*> skins = owner.children_of(Kind::skin);
    if (skins.empty()) return {};
    if (skins.size() > 1) owner.record.warn("has several skins; all but the first are left out");

    std::vector<scene::SkinJoint> joints;
    for (const Object* cluster : skins.front()->children_of(Kind::cluster)) {
        const Record record = cluster->record;
        const Object* const bone = cluster->child(Kind::model);
        if (!bone) {
            if (record["Weights"]) record.warn("is a cluster without a bone; its weights are left out");
            continue;
        }
        if (joints.size() > std::numeric_limits<std::uint16_t>::max())
            skins.front()->record.fail("has too many clusters");
        const std::size_t before = mesh.weights.size();
        for_each_weight(record, "Weights", mesh.points.values.size(), [&](std::uint32_t point, float weight) {
            if (weight != 0) mesh.weights.push_back({point, static_cast<std::uint16_t>(joints.size()), weight});
        });
        if (mesh.weights.size() == before) continue;
        if (record["Mode"].text() == "Additive")
            record.warn("is an additive cluster, which is read as an ordinary one");
        joints.push_back({hierarchy.node_of(*bone), read_inverse_bind(record, file.settings.metres)});
    }
    if (!joints.empty()) read_skinning_type(skins.front()->record, mesh);
    return joints;
}

}  // namespace bunshin::fbx
