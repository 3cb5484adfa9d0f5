#include "support/gltf_file.h"

#include "base/text.h"

namespace bunshin::test {
namespace {

using detail::concat;

std::size_t width_of(std::string_view type) { return type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0'; }

std::string after_comma(std::string_view members) { return members.empty() ? "" : concat(',', members); }

std::string list(std::string_view name, const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text += concat(text.empty() ? "{" : ",\n{", item, '}');
    return concat(",\n\"", name, "\":[", text, ']');
}

std::string padded(std::string bytes, char padding) {
    bytes.resize((bytes.size() + 3) / 4 * 4, padding);
    return bytes;
}

std::string word(std::size_t value) { return raw<std::uint32_t>({static_cast<std::uint32_t>(value)}); }

}  // namespace

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
        const auto at = [&](std::size_t index) { return index < bytes.size() ? bytes[index] & 0xFF : 0; };
        text += digits[(at(bit / 8) << 8 | at(bit / 8 + 1)) >> (10 - bit % 8) & 63];
    }
    return padded(text, '=');
}

int GltfFile::view(std::string_view bytes, std::string_view more) {
    views_.push_back(
        concat(R"("buffer":0,"byteOffset":)", buffer_.size(), R"(,"byteLength":)", bytes.size(), after_comma(more)));
    buffer_ = padded(concat(buffer_, bytes), 0);
    return static_cast<int>(views_.size()) - 1;
}

int GltfFile::accessor(std::string_view members) {
    accessors_.emplace_back(members);
    return static_cast<int>(accessors_.size()) - 1;
}

int GltfFile::floats(const std::vector<float>& values, std::string_view type) {
    return integers(raw(values), 5126, type);
}

int GltfFile::integers(std::string_view bytes, int component_type, std::string_view type, std::string_view more) {
    const std::size_t size = component_type <= 5121 ? 1 : component_type <= 5123 ? 2 : 4;
    return accessor(concat(R"("bufferView":)", view(bytes), R"(,"componentType":)", component_type, R"(,"type":")",
                           type, R"(","count":)", bytes.size() / size / width_of(type), after_comma(more)));
}

std::string GltfFile::json(std::string_view body, const std::string& uri_member) const {
    return concat(R"({"asset":{"version":"2.0"})",
                  list("buffers", {concat(R"("byteLength":)", buffer_.size(), uri_member)}),
                  list("bufferViews", views_), list("accessors", accessors_), after_comma(body), '}');
}

std::string GltfFile::text(std::string_view body, std::string_view uri) const {
    const std::string place =
        uri.empty() ? "data:application/octet-stream;base64," + base64(buffer_) : std::string(uri);
    return json(body, concat(R"(,"uri":")", place, '"'));
}

std::string GltfFile::glb(std::string_view body) const {
    const std::string text = padded(json(body, ""), ' ');
    const std::string chunks = word(text.size()) + "JSON" + text + word(buffer_.size()) + padded("BIN", 0) + buffer_;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

GltfFile triangle_file() {
    GltfFile file;
    file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3");
    return file;
}

std::string sliding_triangle(std::string_view image_uri, float distance) {
    GltfFile file = triangle_file();
    file.floats({0, 0, 1, 0, 0, 1}, "VEC2");
    file.floats({0, 2}, "SCALAR");
    file.floats({0, 0, 0, distance, 0, 0}, "VEC3");
    const std::string paint = image_uri.empty()
                                  ? R"("materials":[{}])"
                                  : concat(R"("materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
                                              "textures":[{"source":0}], "images":[{"uri":")",
                                           image_uri, "\"}]");
    return file.text(paint + R"(,
        "nodes":[{"name":"slider","mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
        "animations":[{"name":"slide","samplers":[{"input":2,"output":3}],
                       "channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}])");
}

std::string plain_tga(std::uint8_t red, std::uint8_t green, std::uint8_t blue, std::uint8_t alpha) {
    const std::string pixel = raw<std::uint8_t>({blue, green, red, alpha});
    return raw<std::uint8_t>({0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 8}) + pixel + pixel + pixel + pixel;
}

}  // namespace bunshin::test
