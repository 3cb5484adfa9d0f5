#include "formats/xsi/models.h"

#include <algorithm>

#include "base/text.h"

namespace bunshin::xsi {
namespace {

using detail::concat;
using scene::AuthoredTransform;
using scene::Matrix;
using scene::Vector;

constexpr std::string_view transform_part = "a number of a transform";

Matrix read_matrix(const Block& block, const Units& units) {
    Values values(block);
    Matrix matrix(1);
    for (int column = 0; column < 4; ++column) {
        matrix[column] = {values.vector(transform_part) * (column == 3 ? units.length : 1), column == 3 ? 1 : 0};
        values.number(transform_part);
    }
    return matrix;
}

/// Scale, rotation and translation; or, in the later blocks, the other way round.
AuthoredTransform read_srt(Values& values, const Units& units, bool scale_first) {
    const Vector first = values.vector(transform_part), angles = values.vector(transform_part);
    const Vector last = values.vector(transform_part);
    AuthoredTransform transform;
    transform.scale.value = scale_first ? first : last;
    transform.rotate.value = angles * units.angle;
    transform.translate.value = (scale_first ? last : first) * units.length;
    return transform;
}

AuthoredTransform read_srt(const Block& block, const Units& units, bool scale_first) {
    Values values(block);
    return read_srt(values, units, scale_first);
}

/// The channels that give the matrix, shear included.
AuthoredTransform from_matrix(const Matrix& matrix) {
    const scene::Trs parts = scene::decompose(matrix);
    AuthoredTransform transform;
    transform.translate.value = parts.translation;
    if (scene::decompose_exactly(matrix).sheared) {
        // Gram-Schmidt: the matrix is a rotation times an upper triangle, which is a shear times a scale.
        const Vector x = glm::normalize(Vector(matrix[0]));
        const Vector z = glm::normalize(glm::cross(x, Vector(matrix[1])));
        const glm::dmat3 turn(x, glm::cross(z, x), z);
        const glm::dmat3 upper = glm::transpose(turn) * glm::dmat3(matrix);
        if (std::abs(glm::determinant(upper)) > 1e-30) {
            transform.rotate.value = scene::to_euler(scene::decompose(Matrix(turn)).rotation, EulerOrder::xyz);
            transform.scale.value = {upper[0][0], upper[1][1], upper[2][2]};
            transform.shear.value = {upper[1][0] / upper[1][1], upper[2][0] / upper[2][2], upper[2][1] / upper[2][2]};
            return transform;
        }
    }
    transform.rotate.value = scene::to_euler(parts.rotation, EulerOrder::xyz);
    transform.scale.value = parts.scale;
    return transform;
}

EulerOrder read_order(Values& values) {
    constexpr std::string_view names[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};  // as in EulerOrder
    const std::string_view name = values.text("a rotation order");
    const auto* found = std::find(std::begin(names), std::end(names), name.empty() ? "XYZ" : name);
    if (found == std::end(names)) values.fail(concat(detail::quote(name), " is not a rotation order"));
    return static_cast<EulerOrder>(found - names);
}

void read_xsi_transform(const Block& block, const Units& units, Model& model, scene::Warnings& warnings) {
    Values values(block);
    AuthoredTransform& transform = model.transform;
    transform.translate.value = values.vector(transform_part) * units.length;
    transform.rotate.value = values.vector(transform_part) * units.angle;
    transform.order = read_order(values);
    transform.scale.value = values.vector(transform_part);
    model.scales_by_axis = values.number("the flag for hierarchical scaling") != 0;
    if (values.left() == 0) return;

    const auto is_plain = [](const AuthoredTransform& part) {
        return part.rotate.value == Vector(0) && (part.scale.value == Vector(1) || part.scale.value == Vector(0));
    };
    const Vector shear = values.vector(transform_part);
    const AuthoredTransform pivot = read_srt(values, units, false), compensation = read_srt(values, units, false);
    transform.rotate_pivot.value = transform.scale_pivot.value = pivot.translate.value;
    transform.rotate_shift.value = compensation.translate.value;

    // Files have the neutral pose's scale first, and the documentation has it last. A scale is never all zeros.
    const bool scale_first = Values(values).vector(transform_part) != Vector(0);
    const AuthoredTransform neutral = read_srt(values, units, scale_first);
    if (neutral.scale.value != Vector(0)) transform.offset = neutral.matrix();
    const Vector neutral_shear = values.vector(transform_part);

    const std::string name = detail::quote(model.block->name);
    if (shear != Vector(0) || neutral_shear != Vector(0) || !is_plain(pivot) || !is_plain(compensation)) {
        warnings.add(
            concat(name, " has shear, or a pivot that turns or scales; that part of its transform is left out"));
    }
    if (pivot.translate.value != Vector(0) || compensation.translate.value != Vector(0) ||
        transform.offset != Matrix(1)) {
        warnings.add(concat(
            name, " has a pivot or a neutral pose, which dotXSI leaves open to interpretation: check its motion"));
    }
}

/// A 1.x base pose is relative to the parent's. Later ones are in world space.
void read_transforms(Model& model, const Matrix& parent_base, const Units& units, scene::Warnings& warnings) {
    std::optional<Matrix> base_world;
    for (const Block* child : model.block->children) {
        const bool is_base = child->name.starts_with("BASEPOSE");
        if (child->type == "FrameTransformMatrix") model.transform = from_matrix(read_matrix(*child, units));
        if (child->type == "SI_Transform" && !is_base) model.transform = read_srt(*child, units, true);
        if (child->type == "XSI_Transform") read_xsi_transform(*child, units, model, warnings);
        if (child->type == "SI_FrameBasePoseMatrix") base_world = parent_base * read_matrix(*child, units);
        if (child->type == "SI_Transform" && is_base) base_world = read_srt(*child, units, true).matrix();
        if (child->type == "XSI_BasePose") base_world = read_srt(*child, units, false).matrix();
        if (child->type == "XSI_Polymatricks" || child->child("XSI_Polymatricks") != nullptr) {
            warnings.add("XSI_Polymatricks stacks and their curves are left out; each node's XSI_Transform is used");
        }
    }
    model.base_world = base_world.value_or(parent_base * model.transform.matrix());
}

std::string_view without_prefix(std::string_view name) {
    return name.starts_with("MDL-") || name.starts_with("frm-") ? name.substr(4) : name;
}

std::string_view object_name(std::string_view name) { return without_prefix(name.substr(name.rfind('.') + 1)); }

}  // namespace

Units read_units(const Block& file, scene::Source& source) {
    Units units{source.options.scale};
    if (const Block* angle = file.child("SI_Angle"); angle != nullptr && Values(*angle).number("0 or 1") == 1) {
        units.angle = 1;
    }
    if (const Block* timing = file.child("SI_Scene")) {
        Values values(*timing);
        const bool in_seconds = values.text("FRAMES or SECONDS") == "SECONDS";
        const double rate = values.vector("the scene's start, end and frame rate").z;
        if (rate >= 1e-3 && rate <= 1e6) {
            units.frame_rate = rate;
        } else {
            source.warnings.add(concat("the frame rate is ", rate, "; 30 is used instead"));
        }
        units.time = in_seconds ? 1 : 1 / units.frame_rate;
    }
    if (const Block* system = file.child("SI_CoordinateSystem")) {
        Values values(*system);
        constexpr std::string_view what = "a number of the coordinate system";
        if (values.vector(what) != Vector(1, 0, 1) || values.vector(what) != Vector(0, 2, 5)) {
            source.warnings.add(
                "the coordinate system is not Softimage's usual one; the numbers are taken as they stand");
        }
    }
    return units;
}

Models::Models(const Block& file, const Units& units, scene::Source& source) {
    std::vector<std::pair<const Block*, std::uint32_t>> pending;
    const auto push_children = [&](const Block& block, std::uint32_t index) {
        for (auto child = block.children.rbegin(); child != block.children.rend(); ++child) {
            if ((*child)->type == "Frame" || (*child)->type == "SI_Model") pending.emplace_back(*child, index);
        }
    };
    for (push_children(file, no_index); !pending.empty();) {
        const auto [block, parent] = pending.back();
        pending.pop_back();
        source.check_nodes(list.size() + 1);
        const auto index = static_cast<std::uint32_t>(list.size());
        Model model{block, parent, index + 1};
        read_transforms(model, parent == no_index ? Matrix(1) : list[parent].base_world, units, source.warnings);
        list.push_back(std::move(model));
        by_name_[block->name].push_back(index);
        by_bare_name_[without_prefix(block->name)].push_back(index);
        by_object_name_[object_name(block->name)].push_back(index);
        push_children(*block, index);
    }
    for (auto model = list.rbegin(); model != list.rend(); ++model) {
        if (model->parent != no_index) list[model->parent].end = std::max(list[model->parent].end, model->end);
    }
}

std::optional<std::uint32_t> Models::find(std::string_view name, std::uint32_t scope) const {
    const std::pair<const decltype(by_name_)*, std::string_view> tries[] = {
        {&by_name_, name}, {&by_bare_name_, without_prefix(name)}, {&by_object_name_, object_name(name)}};
    std::optional<std::uint32_t> anywhere;
    for (const auto& [table, key] : tries) {
        const auto found = table->find(key);
        if (found == table->end()) continue;
        if (!anywhere) anywhere = found->second.front();
        const auto inside = std::lower_bound(found->second.begin(), found->second.end(), scope);
        if (inside != found->second.end() && *inside < list[scope].end) return *inside;
    }
    return anywhere;
}

}  // namespace bunshin::xsi
