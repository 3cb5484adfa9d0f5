#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>

#include "base/text.h"

namespace bunshin::gltf {
namespace {

Component component_of(const draco::PointAttribute& attribute, const Value& id) {
    constexpr std::pair<draco::DataType, Component> types[] = {
        {draco::DT_INT8, Component::int8},      {draco::DT_UINT8, Component::uint8},
        {draco::DT_INT16, Component::int16},    {draco::DT_UINT16, Component::uint16},
        {draco::DT_INT32, Component::int32},    {draco::DT_UINT32, Component::uint32},
        {draco::DT_FLOAT32, Component::float32}};
    for (const auto& [type, component] : types) {
        if (attribute.data_type() == type) return component;
    }
    id.fail("has a type of number that glTF does not");
}

}  // namespace

DracoMesh::DracoMesh(const Value& extension, Document& document) : document_(document) {
    const std::span<const std::byte> bytes = document.buffers.view(extension["bufferView"]).bytes;
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("cannot be decoded: " + decoded.status().error_msg_string());
    mesh_ = std::move(decoded).value();
    document.source.expand(mesh_->num_faces(), 3 * sizeof(std::uint32_t));
}

std::vector<std::uint32_t> DracoMesh::indices() const {
    std::vector<std::uint32_t> corners;
    corners.reserve(std::size_t{3} * mesh_->num_faces());
    for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
        for (const draco::PointIndex& point : mesh_->face(face)) corners.push_back(point.value());
    }
    return corners;
}

ArrayPtr DracoMesh::attribute(const Value& id, const Value& reference) const {
    const draco::PointAttribute* attribute = mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
    if (attribute == nullptr || attribute->num_components() == 0) id.fail("is not an attribute of the Draco mesh");
    const Component component = component_of(*attribute, id);
    const bool normalized = document_.root["accessors"].item(reference)["normalized"].flag(false);

    auto array = std::make_shared<Array>();
    array->width = attribute->num_components();
    document_.source.expand(mesh_->num_points(), array->width * sizeof(float));
    array->numbers.reserve(array->width * mesh_->num_points());
    for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
        const bool mapped = attribute->is_mapping_identity() || point.value() < attribute->indices_map_size();
        if (!mapped || attribute->mapped_index(point).value() >= attribute->size()) {
            id.fail(detail::concat("has no value for vertex ", point.value()));
        }
        const auto* element = reinterpret_cast<const std::byte*>(attribute->GetAddressOfMappedIndex(point));
        for (std::size_t index = 0; index < array->width; ++index) {
            array->numbers.push_back(read_number(element + index * size_of(component), component, normalized));
        }
    }
    repair_numbers(*array, reference.whole(), document_.source.warnings);
    return array;
}

}  // namespace bunshin::gltf
