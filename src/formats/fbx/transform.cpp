#include "formats/fbx/transform.h"

#include <glm/gtc/quaternion.hpp>

namespace bunshin::fbx {
namespace {

using scene::Vector;

const Vector zero(0), one(1);

scene::Quaternion fixed_rotation(const Properties& model, std::string_view name) {
    return scene::from_euler(model.vector(name, zero) * scene::radians_per_degree, EulerOrder::xyz);
}

}  // namespace

Channel* LocalChannels::find(std::string_view property) {
    if (property == "Lcl Translation") return &translation;
    if (property == "Lcl Rotation") return &rotation;
    return property == "Lcl Scaling" ? &scale : nullptr;
}

LocalChannels read_channels(const Properties& model) {
    return {{model.vector("Lcl Translation", zero)},
            {model.vector("Lcl Rotation", zero)},
            {model.vector("Lcl Scaling", one)}};
}

Pivots::Pivots(const Properties& model, double metres) : metres_(metres) {
    if (model.flag("RotationActive", true) && !model.flag("RotationSpaceForLimitOnly", false)) {
        before_ = fixed_rotation(model, "PreRotation");
        after_ = glm::conjugate(fixed_rotation(model, "PostRotation"));
        const std::int64_t order = model.integer("RotationOrder", 0);
        if (order > 0 && order <= static_cast<int>(EulerOrder::zyx)) order_ = static_cast<EulerOrder>(order);
    }
    const Vector rotation_pivot = model.vector("RotationPivot", zero);
    scaling_pivot_ = model.vector("ScalingPivot", zero);
    outer_ = model.vector("RotationOffset", zero) + rotation_pivot;
    inner_ = model.vector("ScalingOffset", zero) + scaling_pivot_ - rotation_pivot;
    has_before_ = before_ != scene::Quaternion(1, 0, 0, 0);
    has_after_ = after_ != scene::Quaternion(1, 0, 0, 0);
    has_inner_ = inner_ != zero || scaling_pivot_ != zero;
}

scene::Trs Pivots::apply(const Vector& translation, const Vector& degrees, const Vector& scale) const {
    scene::Trs local{translation + outer_, scene::from_euler(degrees * scene::radians_per_degree, order_), scale};
    if (has_before_) local.rotation = before_ * local.rotation;
    if (has_after_) local.rotation = local.rotation * after_;
    if (has_inner_) local.translation += local.rotation * (inner_ - scale * scaling_pivot_);
    local.translation *= metres_;
    return local;
}

scene::Matrix geometric_transform(const Properties& model, double metres) {
    return scene::to_matrix({model.vector("GeometricTranslation", zero) * metres,
                             fixed_rotation(model, "GeometricRotation"), model.vector("GeometricScaling", one)});
}

}  // namespace bunshin::fbx
