#include "bake/validate.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/text.h"
#include "scene/source.h"

namespace bunshin::bake {
namespace {

using detail::concat;
using detail::quote;
using scene::ImportError;

/// The checks on one part of a scene, which its errors name.
class Checks {
public:
    Checks(std::string_view kind, std::string_view name) : kind_(kind), name_(name) {}

    template <class... Parts>
    void require(bool condition, const Parts&... cause) const {
        if (!condition) throw ImportError(concat(kind_, ' ', quote(name_), ": ", cause...));
    }
    void index(std::size_t value, std::size_t count, std::string_view what) const {
        require(value < count, "it refers to ", what, ' ', value, ", but there are ", count);
    }
    void optional_index(std::uint32_t value, std::size_t count, std::string_view what) const {
        if (value != no_index) index(value, count, what);
    }
    void size(std::size_t got, std::size_t want, std::string_view what) const {
        require(got == want, "it has ", got, ' ', what, " where ", want, " are needed");
    }
    void optional_size(std::size_t got, std::size_t want, std::string_view what) const {
        if (got != 0) size(got, want, what);
    }
    void number(bool is_usable, std::string_view what) const {
        require(is_usable, what, " is not a finite number of a usable size");
    }
    void points(const std::vector<Vec3>& values, std::string_view what) const {
        const auto fine = [](Vec3 v) { return usable(v.x) && usable(v.y) && usable(v.z); };
        number(std::all_of(values.begin(), values.end(), fine), what);
    }
    void matrix(const scene::Matrix& value, std::string_view what) const {
        for (int column = 0; column < 4; ++column) number(usable(scene::Vector(value[column])), what);
    }

private:
    std::string_view kind_, name_;
};

void check_options(const BakeOptions& options) {
    for (const double bound : {options.error_at_keys, options.error_between_keys}) {
        if (!(bound > 0 && bound <= 1)) {
            throw ImportError(concat("an error bound must be above 0 and at most 1, not ", bound),
                              ErrorCode::invalid_argument);
        }
    }
    for (const auto& [joint, metres] : options.props) {
        if (metres >= 0 && usable(metres)) continue;
        throw ImportError(concat("props: the reach from ", quote(joint), " must be a length, not ", metres),
                          ErrorCode::invalid_argument);
    }
}

void check_nodes(const scene::Scene& scene, const Limits& limits) {
    if (scene.nodes.size() > limits.nodes) {
        throw ImportError(concat(scene.nodes.size(), " nodes pass the limit of ", limits.nodes, " (limits.nodes)"),
                          ErrorCode::limit_exceeded);
    }
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const scene::Node& node = scene.nodes[index];
        const Checks checks("node", node.name);
        checks.require(node.parent == no_index || node.parent < index, "its parent does not come before it");
        checks.number(usable(node.local), "its transform");
        checks.require(std::abs(glm::length(node.local.rotation) - 1) < 1e-3, "its rotation is not of unit length");
    }
}

void check_morph_target(const Checks& checks, const MorphTarget& target, std::size_t vertex_count) {
    for (const std::uint32_t vertex : target.vertices) checks.index(vertex, vertex_count, "vertex");
    checks.size(target.positions.size(), target.vertices.size(), "morph offsets");
    checks.optional_size(target.normals.size(), target.vertices.size(), "morph normals");
    checks.optional_size(target.tangents.size(), target.vertices.size(), "morph tangents");
    checks.points(target.positions, "a morph offset");
    for (std::size_t i = 0; i < target.ramp.size(); ++i) {
        checks.number(usable(target.ramp[i].x) && usable(target.ramp[i].y), "an in-between weight");
        checks.require(i == 0 || target.ramp[i - 1].x <= target.ramp[i].x, "its in-between weights do not rise");
    }
}

void check_geometry(const Checks& checks, const scene::Geometry& geometry) {
    const std::size_t count = geometry.positions.size();
    checks.points(geometry.positions, "a position");
    checks.optional_size(geometry.normals.size(), count, "normals");
    checks.optional_size(geometry.tangents.size(), count, "tangents");
    checks.optional_size(geometry.colors.size(), count, "colours");
    checks.optional_size(geometry.dual_quaternion.size(), count, "dual-quaternion shares");
    for (const auto& uvs : geometry.uv_sets) checks.size(uvs.size(), count, "texture coordinates");
    for (const VertexAttribute& attribute : geometry.attributes)
        checks.size(attribute.values.size(), count * attribute.width, "numbers of an attribute");
    checks.size(geometry.joints.size(), count * geometry.influences, "joint indices");
    checks.size(geometry.weights.size(), count * geometry.influences, "weights");

    checks.require(geometry.indices.size() % 3 == 0, "its indices do not make whole triangles");
    if (!geometry.indices.empty()) {
        checks.index(*std::max_element(geometry.indices.begin(), geometry.indices.end()), count, "vertex");
    }
    std::size_t covered = 0;
    for (const MeshPart& part : geometry.parts) {
        checks.require(part.first_index % 3 == 0 && part.index_count % 3 == 0 &&
                           std::size_t{part.first_index} + part.index_count <= geometry.indices.size(),
                       "a part is not a run of its triangles");
        covered += part.index_count;
    }
    checks.size(covered, geometry.indices.size(), "indices in its parts");
    for (const MorphTarget& target : geometry.morph_targets) check_morph_target(checks, target, count);
}

void check_instances(const scene::Scene& scene) {
    std::vector<bool> checked(scene.geometries.size());
    for (const scene::Instance& instance : scene.instances) {
        const Checks checks("mesh", instance.name);
        checks.index(instance.node, scene.nodes.size(), "node");
        checks.index(instance.geometry, scene.geometries.size(), "geometry");
        const scene::Geometry& geometry = scene.geometries[instance.geometry];
        if (!checked[instance.geometry]) check_geometry(checks, geometry);
        checked[instance.geometry] = true;

        checks.matrix(instance.offset, "its offset");
        for (const scene::SkinJoint& joint : instance.skin) {
            checks.index(joint.node, scene.nodes.size(), "node");
            checks.matrix(joint.inverse_bind, "an inverse bind matrix");
        }
        for (std::size_t i = 0; i < geometry.joints.size() && !instance.skin.empty(); ++i) {
            if (geometry.weights[i] > 0) checks.index(geometry.joints[i], instance.skin.size(), "skin joint");
        }
        for (const std::uint32_t surface : instance.surfaces) {
            checks.optional_index(surface, scene.surfaces.size(), "material");
        }
        for (const std::uint32_t morph : instance.morphs) checks.index(morph, scene.morphs.size(), "morph");
        for (const MorphTarget& target : geometry.morph_targets) {
            checks.index(target.morph, instance.morphs.size(), "morph");
        }
    }
}

void check_take(const scene::Scene& scene, const scene::Take& take) {
    const Checks checks("clip", take.name);
    checks.number(usable(take.start), "its start");
    checks.number(usable(take.duration), "its duration");
    checks.number(usable(take.frame_rate), "its frame rate");
    checks.require(take.duration >= 0 && take.frame_rate >= 0, "its duration or frame rate is negative");
    for (const scene::NodeMotion& motion : take.nodes) {
        checks.index(motion.node, scene.nodes.size(), "node");
        checks.require(motion.local != nullptr, "a node's motion has no signal");
    }
    for (const scene::MorphMotion& motion : take.morphs) {
        checks.index(motion.morph, scene.morphs.size(), "morph");
        checks.require(motion.weight != nullptr, "a morph's motion has no signal");
    }
}

}  // namespace

bool usable(double number) { return std::abs(number) < 1e18; }

bool usable(const scene::Vector& vector) { return usable(vector.x) && usable(vector.y) && usable(vector.z); }

bool usable(const scene::Trs& trs) {
    const double square = glm::dot(trs.rotation, trs.rotation);
    return usable(trs.translation) && usable(trs.scale) && usable(square) && square > 0;
}

void validate(const scene::Scene& scene, const LoadOptions& options) {
    check_options(options.bake);
    check_nodes(scene, options.limits);
    check_instances(scene);
    for (const scene::Surface& surface : scene.surfaces) {
        for (const auto image : scene::surface_images) {
            Checks("material", surface.material.name).optional_index(surface.*image, scene.images.size(), "image");
        }
    }
    for (const Morph& morph : scene.morphs) Checks("morph", morph.name).number(usable(morph.rest_weight), "its weight");
    for (const scene::Take& take : scene.takes) check_take(scene, take);
}

}  // namespace bunshin::bake
