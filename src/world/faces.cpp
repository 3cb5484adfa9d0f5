// Expressions and gaze, as the morphs, materials and joints of clones.

#include <algorithm>

#include "base/face_mix.h"
#include "base/text.h"
#include "world/world_data.h"

namespace bunshin {
namespace {

using detail::Glance;

template <class T>
void sort_once_each(std::vector<T>& values) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// Sets the faces of one model's clones. The arguments have been checked.
class FaceSetter {
public:
    FaceSetter(World& world, const Model& model)
        : world_(world),
          model_(model),
          face_(face_of(model)),
          weights_(face_.expressions.size()),
          sums_(model.morphs().size()) {
        for (const Expression& expression : face_.expressions) {
            for (const ExpressionMorph& bind : expression.morphs) morphs_.push_back(bind.morph);
            for (const ExpressionColor& bind : expression.colors) colors_.emplace_back(bind.material, bind.emissive);
        }
        sort_once_each(morphs_);
        sort_once_each(colors_);
    }

    Status set(CloneId clone, std::span<const float> weights, const Vec3* target) {
        std::optional<Glance> glance;
        if (target != nullptr) {
            const Result<Mat3x4> head = world_.joint(clone, face_.gaze.head);
            if (!head) return head.error();
            glance = detail::glance_along(face_.gaze, transform_point(inverse(*head), *target) - face_.gaze.origin);
        }
        std::ranges::fill(weights_, 0.0f);
        std::ranges::copy(weights, weights_.begin());
        const Glance left = detail::mix_expressions(face_, glance, weights_);
        if (Status status = set_eyes(clone, glance ? &left : nullptr); !status) return status;
        if (Status status = set_morphs(clone); !status) return status;
        return set_colors(clone);
    }

private:
    Status set_eyes(CloneId clone, const Glance* glance) {
        const Gaze& gaze = face_.gaze;
        const std::span<const Joint> joints = model_.joints();
        for (const bool left : {true, false}) {
            const std::uint32_t eye = left ? gaze.left_eye : gaze.right_eye;
            if (gaze.kind != GazeKind::joints || eye == no_index) continue;
            if (glance == nullptr) {
                if (Status status = world_.release_joint(clone, eye); !status) return status;
                continue;
            }
            const Quat from_head = detail::head_to_parent(
                gaze, eye, [&](std::uint32_t joint) { return joints[joint].rest.rotation; },
                [&](std::uint32_t joint) { return joints[joint].parent; });
            const Quat rotation = detail::eye_rotation(gaze, left, *glance, from_head, joints[eye].rest.rotation);
            if (Status status = world_.set_joint(clone, eye, {.rotation = rotation}); !status) return status;
        }
        return {};
    }

    Status set_morphs(CloneId clone) {
        for (const std::uint32_t morph : morphs_) sums_[morph].reset();
        for (std::size_t index = 0; index < weights_.size(); ++index) {
            if (weights_[index] == 0) continue;
            for (const ExpressionMorph& bind : face_.expressions[index].morphs) {
                sums_[bind.morph] = sums_[bind.morph].value_or(0) + bind.weight * weights_[index];
            }
        }
        for (const std::uint32_t morph : morphs_) {
            Status status =
                sums_[morph] ? world_.set_morph(clone, morph, *sums_[morph]) : world_.release_morph(clone, morph);
            if (!status) return status;
        }
        return {};
    }

    Color mixed(std::uint32_t material, bool emissive) const {
        const Material& shared = model_.materials()[material];
        const Color from = emissive ? shared.emissive : shared.diffuse;
        Color sum = from;
        for (std::size_t index = 0; index < weights_.size(); ++index) {
            for (const ExpressionColor& bind : face_.expressions[index].colors) {
                if (bind.material != material || bind.emissive != emissive) continue;
                for (float Color::*part : {&Color::r, &Color::g, &Color::b, &Color::a}) {
                    sum.*part += (bind.color.*part - from.*part) * weights_[index];
                }
            }
        }
        return {std::max(sum.r, 0.0f), std::max(sum.g, 0.0f), std::max(sum.b, 0.0f), std::clamp(sum.a, 0.0f, 1.0f)};
    }

    /// A clone gets a material of its own only once a colour differs.
    Status set_colors(CloneId clone) {
        for (const auto& [material, emissive] : colors_) {
            const Result<Surface> now = world_.surface(clone, material);
            if (!now) return now.error();
            const Color color = mixed(material, emissive);
            if (color == (emissive ? now->emissive : now->diffuse)) continue;
            MaterialOverride change;
            (emissive ? change.emissive : change.diffuse) = color;
            if (Status status = world_.set_material(clone, material, change); !status) return status;
        }
        return {};
    }

    World& world_;
    const Model& model_;
    const Face& face_;
    std::vector<float> weights_;
    std::vector<std::optional<float>> sums_;
    std::vector<std::uint32_t> morphs_;
    std::vector<std::pair<std::uint32_t, bool>> colors_;
};

Status check_faces(const Model& model, std::size_t clones, const FaceValues& values) {
    using detail::concat;
    detail::Checks checks;
    const Face& face = face_of(model);
    const std::size_t count = face.expressions.size(), weights = values.weights.size();
    if (weights != 0 && weights != count && weights != count * clones) {
        checks.fail(concat(detail::quote(model.name()), " has ", count, " expressions, so ", clones, " clones need ",
                           count, " or ", count * clones, " weights, not ", weights));
    }
    if (values.targets.size() > 1 && values.targets.size() != clones) {
        checks.fail(concat(clones, " clones need one target or as many, not ", values.targets.size()));
    }
    if (!values.targets.empty() && face.gaze.kind == GazeKind::none) {
        checks.fail(concat(detail::quote(model.name()), " does not say how its eyes move, so it takes no targets"));
    }
    for (const std::uint32_t eye : {face.gaze.left_eye, face.gaze.right_eye}) {
        if (!values.targets.empty() && face.gaze.kind == GazeKind::joints && eye != no_index)
            checks.movable_joint(model.data(), eye);
    }
    for (const float weight : values.weights) checks.number("weight", weight, 0, 1);
    for (const Vec3 target : values.targets) checks.vector("target", target);
    return checks.failed() ? Status(checks.error()) : Status();
}

}  // namespace

Status set_faces(World& world, std::span<const CloneId> clones, const FaceValues& values) {
    ModelPtr model;
    for (const CloneId clone : clones) {
        const Result<ModelPtr> own = world.model(clone);
        if (!own) return own.error();
        if (model && model != *own) return Error{ErrorCode::invalid_argument, "the clones are not of one model"};
        model = *own;
    }
    if (!model) return {};
    if (Status status = check_faces(*model, clones.size(), values); !status) return status;

    FaceSetter setter(world, *model);
    const std::size_t count = face_of(*model).expressions.size();
    for (std::size_t index = 0; index < clones.size(); ++index) {
        const std::span<const float> weights =
            values.weights.size() > count ? values.weights.subspan(index * count, count) : values.weights;
        const Vec3* target = values.targets.empty() ? nullptr : &values.targets[values.targets.size() > 1 ? index : 0];
        if (Status status = setter.set(clones[index], weights, target); !status) return status;
    }
    return {};
}

}  // namespace bunshin
