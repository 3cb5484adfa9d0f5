#include "formats/gltf/buffers.h"

#include "base/text.h"
#include "formats/gltf/container.h"
#include "formats/gltf/meshopt.h"

namespace bunshin::gltf {

using detail::concat;

std::span<const std::byte> Buffers::load_buffer(const Value& buffer, std::uint32_t index) {
    const Value uri = buffer["uri"];
    if (!uri) {
        if (index != 0 || binary_chunk_.empty()) buffer.fail("has no uri, and is not a GLB's binary chunk");
        return binary_chunk_;
    }
    if (is_data_uri(uri.text())) {
        auto decoded = decode_data_uri(uri.text());
        if (!decoded) uri.fail("is not base64 data");
        return storage_.emplace_back(*std::move(decoded));
    }
    const std::string path = path_of_uri(uri.text());
    auto bytes = source_.read_side_file ? source_.read_side_file(path) : std::nullopt;
    if (!bytes) {
        buffer.fail(concat("needs ", detail::quote(path),
                           ", which is not in the model's folder; --search (search_folders) names others"),
                    ErrorCode::not_found);
    }
    source_.expand(bytes->size());
    return storage_.emplace_back(*std::move(bytes));
}

std::span<const std::byte> Buffers::buffer(const Value& reference) {
    const std::uint32_t index = reference.index(root_["buffers"].size());
    if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
    const Value buffer = root_["buffers"].at(index);
    const std::span<const std::byte> bytes = load_buffer(buffer, index);
    const std::size_t length = buffer["byteLength"].whole();
    if (bytes.size() < length) {
        const std::string uri = buffer["uri"].text("data:");
        buffer.fail(concat("is truncated: it promises ", length, " bytes, and ",
                           is_data_uri(uri) ? "its data" : detail::quote(uri), " has ", bytes.size()));
    }
    return buffers_[index] = bytes.first(length);
}

std::span<const std::byte> Buffers::range(const Value& owner) {
    const std::span<const std::byte> bytes = buffer(owner["buffer"]);
    const std::size_t offset = owner["byteOffset"].whole(0), length = owner["byteLength"].whole();
    if (offset + length > bytes.size()) {
        owner.fail(concat("ends at byte ", offset + length, " of a buffer that has ", bytes.size()));
    }
    return bytes.subspan(offset, length);
}

View Buffers::view(const Value& reference) {
    const std::uint32_t index = reference.index(root_["bufferViews"].size());
    if (const auto known = views_.find(index); known != views_.end()) return known->second;
    const Value view = root_["bufferViews"].at(index);
    const std::size_t stride = view["byteStride"].whole(0);
    if (stride > 256) view["byteStride"].fail("is above 256");

    Value compression = view.extension("KHR_meshopt_compression");
    if (!compression) compression = view.extension("EXT_meshopt_compression");
    if (!compression) return views_[index] = {range(view), stride};
    return views_[index] = {storage_.emplace_back(decode_meshopt(compression, range(compression), source_)), stride};
}

}  // namespace bunshin::gltf
