#include "formats/maya/graph.h"

#include <algorithm>

#include "scene/authored.h"
#include "scene/extras.h"

namespace bunshin::maya {
namespace {

constexpr std::string_view matrix_part = "a number of a matrix";

scene::Vector read_quaternion_as_angles(Words& words) {
    const scene::Vector axis = read_vector(words, matrix_part);
    return scene::to_euler(glm::normalize(scene::Quaternion(words.number(matrix_part), axis)), EulerOrder::xyz);
}

scene::Matrix read_matrix_parts(Words& words) {
    scene::AuthoredTransform parts;
    parts.scale.value = read_vector(words, matrix_part);
    parts.rotate.value = read_vector(words, matrix_part);
    parts.order = rotate_order(words.number(matrix_part));
    for (scene::Triple* triple : {&parts.translate, &parts.shear, &parts.scale_pivot, &parts.scale_shift,
                                  &parts.rotate_pivot, &parts.rotate_shift}) {
        triple->value = read_vector(words, matrix_part);
    }
    parts.axis.value = read_quaternion_as_angles(words);
    parts.orient.value = read_quaternion_as_angles(words);
    const scene::Vector inverse_parent_scale = read_vector(words, matrix_part);
    const bool compensates = words.number(matrix_part) != 0;
    for (int axis = 0; compensates && axis < 3; ++axis) {
        if (inverse_parent_scale[axis] != 0) parts.cancelled_scale.value[axis] = 1 / inverse_parent_scale[axis];
    }
    return parts.matrix();
}

void read_added(const Node& node, const AddedAttribute& added, scene::Extras& extras) {
    const Setting* setting = node.last(parse_attribute(added.short_name).name);
    if (setting == nullptr) setting = node.last(parse_attribute(added.name).name);
    if (added.type == "string") {
        if (setting != nullptr) extras[added.name] = Words(setting->values).text("a string");
        return;
    }
    constexpr std::string_view kinds[] = {"bool", "byte", "short", "long", "enum", "float", "double"};
    if (std::ranges::none_of(kinds, [&](std::string_view kind) { return added.type.starts_with(kind); }) ||
        added.type.ends_with("Array")) {
        return;
    }
    std::vector<double> numbers;
    if (setting != nullptr) {
        for (Words words = setting->values; !words.done();) numbers.push_back(words.number("a number"));
    }
    const bool compound = added.type.ends_with('2') || added.type.ends_with('3');
    const double number = numbers.empty() ? added.usual.value_or(0) : numbers[0];
    if (numbers.size() > 1) {
        extras[added.name] = std::move(numbers);
    } else if (added.type == "bool") {
        extras[added.name] = number != 0;
    } else if (!compound) {
        extras[added.name] = number;
    }
}

}  // namespace

const std::vector<Setting>& Node::all(std::string_view attribute) const {
    static const std::vector<Setting> none;
    const auto found = settings.find(attribute);
    return found == settings.end() ? none : found->second;
}

const Setting* Node::last(std::string_view attribute) const {
    const std::vector<Setting>& found = all(attribute);
    return found.empty() ? nullptr : &found.back();
}

double Node::number(std::string_view attribute, double otherwise) const {
    const Setting* setting = last(attribute);
    return setting != nullptr ? Words(setting->values).number("a number") : otherwise;
}

std::string Node::text(std::string_view attribute) const {
    const Setting* setting = last(attribute);
    return setting != nullptr ? Words(setting->values).text("a string") : std::string();
}

std::optional<double> Node::stored(const Attribute& attribute) const {
    const std::vector<Setting>& found = all(attribute.name);
    for (auto setting = found.rbegin(); setting != found.rend(); ++setting) {
        if (setting->index != attribute.index) continue;
        Words words = setting->values;
        if (setting->component == Attribute::whole) {
            for (int skipped = 0; skipped < attribute.component; ++skipped) words.next();
        } else if (setting->component != attribute.component) {
            continue;
        }
        return words.number("a number");
    }
    return std::nullopt;
}

scene::Matrix Node::matrix(std::string_view attribute) const {
    const Setting* setting = last(attribute);
    return setting != nullptr ? read_matrix(setting->values) : scene::Matrix(1);
}

const Plug* Node::input(const Attribute& attribute) const {
    const auto found = inputs.find(attribute);
    return found == inputs.end() ? nullptr : &found->second;
}

const Node* Node::source(std::string_view attribute) const {
    const Plug* plug = input({std::string(attribute)});
    return plug != nullptr ? plug->node : nullptr;
}

std::string added_attributes(const Node& node) {
    scene::Extras extras;
    for (const AddedAttribute& added : node.added) {
        try {
            if (!added.is_part) read_added(node, added, extras);
        } catch (const scene::ImportError&) {
            extras[added.name] = std::string();  // its value is not of its type, and the model is whole without it
        }
    }
    return scene::to_json(extras);
}

scene::Matrix read_matrix(Words words) {
    scene::Matrix matrix(1);
    if (words.accept("\"xform\"")) {
        matrix = read_matrix_parts(words);
    } else {
        for (int column = 0; column < 4; ++column) {
            matrix[column] = {read_vector(words, matrix_part), column == 3 ? 1 : 0};
            words.number(matrix_part);
        }
    }
    matrix[3] = {scene::Vector(matrix[3]) * centimetre, 1};
    return matrix;
}

EulerOrder rotate_order(double number) {
    constexpr EulerOrder orders[] = {EulerOrder::xyz, EulerOrder::yzx, EulerOrder::zxy,
                                     EulerOrder::xzy, EulerOrder::yxz, EulerOrder::zyx};
    return orders[number >= 0 && number < 6 ? static_cast<int>(number) : 0];
}

}  // namespace bunshin::maya
