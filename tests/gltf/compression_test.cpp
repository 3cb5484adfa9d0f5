#ifndef BUNSHIN_WITHOUT_DRACO
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#endif
#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "formats/gltf/container.h"
#include "formats/gltf/meshopt.h"
#include "gltf/reading.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

using detail::concat;

template <class T>
std::string encode_attributes(const std::vector<T>& numbers, std::size_t stride) {
    const std::size_t count = numbers.size() * sizeof(T) / stride;
    std::vector<unsigned char> out(meshopt_encodeVertexBufferBound(count, stride));
    out.resize(meshopt_encodeVertexBuffer(out.data(), out.size(), numbers.data(), count, stride));
    return raw(out);
}

/// `members` are those of the extension's object.
template <class T>
std::vector<T> decode(std::string_view compressed, std::string_view members) {
    scene::Source source;
    const gltf::Json json(concat('{', members, '}'), source);
    const std::vector<std::byte> bytes = gltf::decode_meshopt(json.root(), bytes_of(compressed), source);
    std::vector<T> numbers(bytes.size() / sizeof(T));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return numbers;
}

TEST(GltfMeshopt, NeedsNoFallbackBuffer) {
    const std::string vertices = encode_attributes<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, 12);
    const unsigned corners[] = {0, 1, 2};
    std::vector<unsigned char> indices(meshopt_encodeIndexBufferBound(3, 3));
    indices.resize(meshopt_encodeIndexBuffer(indices.data(), indices.size(), corners, 3));
    const std::string data = vertices + raw(indices);
    const std::string file = concat(R"({"asset":{"version":"2.0"},"extensionsRequired":["EXT_meshopt_compression"],
        "buffers":[{"byteLength":44},{"byteLength":)",
                                    data.size(), R"(,"uri":"data:;base64,)", base64(data), R"("}],
        "bufferViews":[
          {"buffer":0,"byteLength":36,"extensions":{"EXT_meshopt_compression":
            {"buffer":1,"mode":"ATTRIBUTES","count":3,"byteStride":12,"byteLength":)",
                                    vertices.size(), R"(}}},
          {"buffer":0,"byteLength":6,"byteOffset":36,"extensions":{"KHR_meshopt_compression":
            {"buffer":1,"mode":"TRIANGLES","count":3,"byteStride":2,"byteOffset":)",
                                    vertices.size(), R"(,"byteLength":)", indices.size(), R"(}}}],
        "accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3},
                     {"bufferView":1,"componentType":5123,"type":"SCALAR","count":3}],
        "nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}]})");
    EXPECT_TRUE(all_near(vertices_at(read_gltf(file)), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
}

TEST(GltfMeshopt, AppliesEachFilter) {
    const std::string one = R"("mode":"ATTRIBUTES","count":1,)";
    EXPECT_EQ(decode<float>(encode_attributes<std::uint32_t>({0xFF000003}, 4),
                            one + R"("byteStride":4,"filter":"EXPONENTIAL")"),
              std::vector<float>{1.5f});
    EXPECT_EQ(decode<std::int8_t>(encode_attributes<std::int8_t>({0, 0, 127, 5}, 4),
                                  one + R"("byteStride":4,"filter":"OCTAHEDRAL")"),
              (std::vector<std::int8_t>{0, 0, 127, 5}));
    EXPECT_EQ(decode<std::int16_t>(encode_attributes<std::int16_t>({0, 0, 0, 32767}, 8),
                                   one + R"("byteStride":8,"filter":"QUATERNION")"),
              (std::vector<std::int16_t>{0, 0, 0, 32767}));
    // Four bits: luma 5, orange 2, green -3, and full alpha.
    EXPECT_EQ(decode<std::uint8_t>(encode_attributes<std::int8_t>({5, 2, -3, 15}, 4),
                                   one + R"("byteStride":4,"filter":"COLOR")"),
              (std::vector<std::uint8_t>{10 * 17, 2 * 17, 6 * 17, 255}));
}

TEST(GltfMeshopt, RefusesArgumentsThatTheCodecDoesNotTake) {
    const std::string data = encode_attributes<float>({1, 2, 3}, 12);
    for (const char* members :
         {R"("mode":"ATTRIBUTES","count":1,"byteStride":6)", R"("mode":"TRIANGLES","count":4,"byteStride":2)",
          R"("mode":"INDICES","count":3,"byteStride":1)", R"("mode":"ATTRIBUTES","count":99999999,"byteStride":12)",
          R"("mode":"ATTRIBUTES","count":1,"byteStride":12,"filter":"QUATERNION")"}) {
        EXPECT_THROW(decode<char>(data, members), scene::ImportError) << members;
    }
}

TEST(GltfMeshopt, ReadsVersion1OfTheAttributeCodec) {
    std::vector<std::uint32_t> words;
    for (std::uint32_t i = 0; i < 40; ++i) {
        words.insert(words.end(),
                     {i % 7 == 0 ? 200 : i >> 2, i * 300, (i * 2654435761u >> 24 & 15) << 14, i * i * 37 & 255});
    }
    // Those words as meshoptimizer 1.3 encodes them at level 3, which here uses all three kinds of difference.
    const std::string uri =
        "data:;base64,"
        "oamnmqsEktFwAnF0AnV2gLyA8Hl6e34ZAAJ/ggBYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWF"
        "hYWFhYWFhYWFgVKqqqqqqqqqqqqgAAKg4mLyYuEmLyDw9i4SYuNi4SYuNi4SYAAAAAAErejQaa0T1W"
        "6oESpsUxYvZ1HrK5JW79aSq+rRl68V02yqENhuVRQgAAAADIAAAAAAAAAAAAAAAAAAAAAAEiAA==";
    const std::string encoded = raw(gltf::decode_data_uri(uri).value());
    const std::string members = R"("mode":"ATTRIBUTES","count":40,"byteStride":16)";
    EXPECT_EQ(decode<std::uint32_t>(encoded, members), words);
    for (std::size_t size = 0; size < encoded.size(); ++size) {
        EXPECT_THROW(decode<char>(encoded.substr(0, size), members), scene::ImportError) << size;
    }
}

std::string draco_file(std::string_view compressed) {
    GltfFile file;
    file.view(compressed);
    file.accessor(R"("componentType":5126,"type":"VEC3","count":3)");
    file.accessor(R"("componentType":5121,"type":"VEC3","count":3,"normalized":true)");
    return file.text(R"("extensionsRequired":["KHR_draco_mesh_compression"],"nodes":[{"mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"COLOR_0":1},
            "extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0,"COLOR_0":1}}}}]}])");
}

#ifdef BUNSHIN_WITHOUT_DRACO

TEST(GltfDraco, ThatWasLeftOutIsNamedUnlessTheVerticesAreAlsoThere) {
    EXPECT_TRUE(refused(draco_file("DRACO"), "BUNSHIN_DRACO"));
    const scene::Scene scene = read_gltf(triangle_file().text(R"("nodes":[{"mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},
            "extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}}]}])"));
    EXPECT_EQ(scene.geometries.at(0).positions.size(), 3u);
}

#else

std::string draco_triangle() {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int colors = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    const float corners[3][3] = {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}};
    const std::uint8_t color[3] = {255, 51, 0};
    builder.SetAttributeValuesForFace(positions, draco::FaceIndex(0), corners[0], corners[1], corners[2]);
    builder.SetAttributeValuesForFace(colors, draco::FaceIndex(0), color, color, color);
    draco::EncoderBuffer buffer;
    EXPECT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    return {buffer.data(), buffer.size()};
}

TEST(GltfDraco, GivesAttributesAsTheirAccessorsDescribeThem) {
    const scene::Geometry geometry = read_gltf(draco_file(draco_triangle())).geometries.at(0);
    const std::vector<Vec3> corners = {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}};
    EXPECT_TRUE(std::ranges::is_permutation(geometry.positions, corners));
    EXPECT_EQ(geometry.normals.at(0), (Vec3{0, 0, 1}));
    EXPECT_EQ(geometry.colors.at(0), (Color{1, 0.2f, 0, 1}));
}

TEST(GltfDraco, RefusesACountFarBeyondItsSize) {
    const std::string hundred_million = "\x80\xC2\xD7\x2F";
    EXPECT_TRUE(refused(draco_file(draco_triangle().replace(13, 1, hundred_million)), "cannot hold 100000000"));
}

TEST(GltfDraco, RefusesDataThatIsCutShort) {
    const std::string whole = draco_triangle();
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_TRUE(refused(draco_file(whole.substr(0, size)), "KHR_draco_mesh_compression cannot be decoded")) << size;
    }
}

#endif

}  // namespace
}  // namespace bunshin::test
