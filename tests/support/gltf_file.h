#pragma once

// Small glTF files and images made in code.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bunshin::test {

template <class T>
std::string raw(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string base64(std::string_view bytes);

/// Collects a buffer with its views and accessors, which are numbered from 0 as they are added.
/// `more` and `body` are JSON members without the braces around them.
class GltfFile {
public:
    int view(std::string_view bytes, std::string_view more = "");
    int accessor(std::string_view members);
    /// An accessor on a view of its own.
    int floats(const std::vector<float>& values, std::string_view type);
    int integers(std::string_view bytes, int component_type, std::string_view type, std::string_view more = "");

    const std::string& buffer() const { return buffer_; }
    /// A .gltf whose buffer is at `uri`, or else inside it.
    std::string text(std::string_view body, std::string_view uri = "") const;
    std::string glb(std::string_view body) const;

private:
    std::string json(std::string_view body, const std::string& uri_member) const;

    std::string buffer_;
    std::vector<std::string> views_, accessors_;
};

/// Accessor 0 is the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
GltfFile triangle_file();

/// A .gltf in which node "slider" holds that triangle, and clip "slide" moves it `distance` along x in 2 seconds.
/// Its material has the image at `image_uri`, if there is one.
std::string sliding_triangle(std::string_view image_uri = "", float distance = 4);

/// A TGA of 2 x 2 pixels in one colour.
std::string plain_tga(std::uint8_t red, std::uint8_t green = 0, std::uint8_t blue = 0, std::uint8_t alpha = 255);

}  // namespace bunshin::test
