#include "formats/gltf/draco.h"

#ifdef BUNSHIN_WITHOUT_DRACO

namespace bunshin::gltf {

Value draco_extension(const Value& primitive, const Document& document) {
    const Value extension = primitive.extension("KHR_draco_mesh_compression");
    if (!extension) return extension;
    const bool also_plain = bool(document.root["accessors"].item(primitive["attributes"]["POSITION"])["bufferView"]);
    return also_plain ? extension["none"] : extension;
}

DracoMesh::DracoMesh(const Value& extension, Document& document) : document_(document) {
    extension.fail("needs Draco, which this build leaves out (BUNSHIN_DRACO=OFF)", ErrorCode::unsupported);
}

std::vector<std::uint32_t> DracoMesh::indices() const { return {}; }

ArrayPtr DracoMesh::attribute(const Value& /*id*/, const Value& reference) const {
    return document_.accessors.array(reference);
}

}  // namespace bunshin::gltf

#else

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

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

/// Draco allocates whatever a stream's first two counts, of faces and of points, ask for, so they are checked here.
void check_counts(draco::DecoderBuffer buffer, const Value& extension, scene::Source& source) {
    constexpr std::size_t most_per_byte = 1024, bytes_per_item = 48;
    const auto size = static_cast<std::size_t>(buffer.remaining_size());
    draco::DracoHeader header{};
    bool sound = draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok();
    if (sound && (header.version_major != 2 || header.version_minor != 2)) {
        extension.fail("cannot be decoded: glTF takes only version 2.2 of Draco's bitstream", ErrorCode::unsupported);
    }
    buffer.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
    if (sound && (header.flags & METADATA_FLAG_MASK) != 0) {
        draco::GeometryMetadata metadata;
        sound = draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);
    }
    std::uint8_t traversal = 0;
    if (sound && header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) sound = buffer.Decode(&traversal);
    for (int index = 0; index < 2; ++index) {
        std::uint32_t count = 0;
        if (!sound || !draco::DecodeVarint(&count, &buffer)) extension.fail("cannot be decoded: its header is damaged");
        if (count / most_per_byte > size) {
            extension.fail(detail::concat("cannot hold ", count, " faces or points in ", size, " bytes"));
        }
        source.expand(count, bytes_per_item);
    }
}

}  // namespace

Value draco_extension(const Value& primitive, const Document& /*document*/) {
    return primitive.extension("KHR_draco_mesh_compression");
}

DracoMesh::DracoMesh(const Value& extension, Document& document) : document_(document) {
    const std::span<const std::byte> bytes = document.buffers.view(extension["bufferView"]).bytes;
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    check_counts(buffer, extension, document.source);
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("cannot be decoded: " + decoded.status().error_msg_string());
    mesh_ = std::move(decoded).value();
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

#endif
