#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "bake/bake.h"
#include "fbx/fbx_text.h"
#include "formats/fbx/reader.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

using namespace std::string_literals;

/// Writes records as they are opened and closed.
class BinaryWriter {
public:
    BinaryWriter(std::uint32_t version, bool big_endian, bool deflated)
        : wide_(version >= 7500), big_endian_(big_endian), deflated_(deflated) {
        bytes_ = "Kaydara FBX Binary  \0\x1A"s + static_cast<char>(big_endian) + raw(version);
    }

    template <class T>
    std::string raw(T number) const {
        std::string bytes(reinterpret_cast<const char*>(&number), sizeof(T));
        if (big_endian_ != (std::endian::native == std::endian::big)) std::reverse(bytes.begin(), bytes.end());
        return bytes;
    }
    std::string text(const std::string& letters) const { return 'S' + raw<std::uint32_t>(letters.size()) + letters; }
    std::string id(std::int64_t number) const { return 'L' + raw(number); }

    template <class T>
    std::string array(char type, const std::vector<T>& values, std::uint32_t extra_claimed = 0) const {
        std::string data;
        for (const T value : values) data += raw(value);
        if (deflated_) {
            uLongf size = compressBound(data.size());
            std::string stream(size, '\0');
            compress(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
                     data.size());
            data = stream.substr(0, size);
        }
        return type + raw<std::uint32_t>(values.size() + extra_claimed) + raw<std::uint32_t>(deflated_) +
               raw<std::uint32_t>(data.size()) + data;
    }

    void leaf(const std::string& name, const std::vector<std::string>& values) {
        open(name, values);
        end_record();
    }

    void open(const std::string& name, const std::vector<std::string>& values = {}) {
        std::string payload;
        for (const std::string& value : values) payload += value;
        starts_.push_back(bytes_.size());
        bytes_ +=
            word(0) + word(values.size()) + word(payload.size()) + static_cast<char>(name.size()) + name + payload;
    }

    void close() {
        bytes_ += null_record();
        end_record();
    }

    std::string finish() const { return bytes_ + null_record(); }

private:
    std::string word(std::size_t number) const {
        return wide_ ? raw<std::uint64_t>(number) : raw<std::uint32_t>(number);
    }
    std::string null_record() const { return std::string(wide_ ? 25 : 13, '\0'); }

    void end_record() {
        bytes_.replace(starts_.back(), word(0).size(), word(bytes_.size()));
        starts_.pop_back();
    }

    bool wide_, big_endian_, deflated_;
    std::string bytes_;
    std::vector<std::size_t> starts_;
};

/// A triangle in centimetres, 300 along z, that moves 200 along x in a second. Each kind of number occurs.
std::string moving_triangle(BinaryWriter out, const std::string& vertices = "") {
    out.open("Objects");
    out.open("Model", {out.id(1), out.text("a::b\0\1Model"s), out.text("Mesh")});
    out.open("Properties70");
    out.leaf("P", {out.text("Lcl Translation"), out.text(""), out.text(""), out.text("A"), 'F' + out.raw(0.0f),
                   'D' + out.raw(0.0), 'Y' + out.raw<std::int16_t>(300)});
    out.leaf("P", {out.text("Show"), out.text("bool"), out.text(""), out.text(""), "C\1"});
    out.close();
    out.close();
    out.open("Geometry", {out.id(2), out.text("\0\1Geometry"s), out.text("Mesh")});
    out.leaf("Vertices", {vertices.empty() ? out.array<double>('d', {0, 0, 0, 100, 0, 0, 0, 100, 0}) : vertices});
    out.leaf("PolygonVertexIndex", {out.array<std::int64_t>('l', {0, 1, -3})});
    out.close();
    out.leaf("AnimationStack", {out.id(3), out.text("slide\0\1AnimStack"s), out.text("")});
    out.leaf("AnimationLayer", {out.id(4), out.text(""), out.text("")});
    out.leaf("AnimationCurveNode", {out.id(5), out.text(""), out.text("")});
    out.open("AnimationCurve", {out.id(6), out.text(""), out.text("")});
    out.leaf("KeyTime", {out.array<std::int64_t>('l', {0, ticks_per_second})});
    out.leaf("KeyValueFloat", {out.array<float>('f', {0, 200})});
    out.leaf("KeyAttrFlags", {out.array<std::int32_t>('i', {user_keys})});
    out.leaf("KeyAttrDataFloat", {out.array<float>('f', {200, 200, 0, 0})});
    out.leaf("KeyAttrRefCount", {out.array<std::uint8_t>('c', {2})});
    out.close();
    out.close();
    out.open("Connections");
    for (const auto& [child, parent] : {std::pair(1, 0), {2, 1}, {4, 3}, {5, 4}})
        out.leaf("C", {out.text("OO"), out.id(child), 'I' + out.raw(parent)});
    out.leaf("C", {out.text("OP"), out.id(5), out.id(1), out.text("Lcl Translation")});
    out.leaf("C", {out.text("OP"), out.id(6), out.id(5), out.text("d|X")});
    out.close();
    return out.finish();
}

std::string skinned_text() {
    FbxText file;
    const int bone = file.model("bone", 0, property("Lcl Scaling", "2,1,1"));
    const int tip = file.model("tip", bone, property("InheritType", "2") + property("Lcl Rotation", "0,0,30"));
    file.cluster(file.skin(file.mesh(file.model("body", 0))), tip, "0,1,2", "1,1,1", {0, 0, 0});
    file.take("go", 0, 0.1);
    file.animate(bone, "Lcl Translation", "X", {{0, 0.1}, {0, 1}, user_keys});
    return file.text();
}

TEST(FbxBinary, ReadsEachWidthByteOrderAndEncoding) {
    for (int variant = 0; variant < 8; ++variant) {
        SCOPED_TRACE(variant);
        const std::string file = moving_triangle({variant & 1 ? 7500u : 7400u, (variant & 2) != 0, (variant & 4) != 0});
        EXPECT_TRUE(fbx::recognises(bytes_of(file)));
        const Loaded loaded = read_fbx(file);
        EXPECT_EQ(loaded.warnings, "");
        EXPECT_EQ(loaded.scene.nodes.at(0).name, "a::b");
        EXPECT_EQ(loaded.scene.takes.at(0).name, "slide");
        EXPECT_TRUE(near(loaded.vertices(0.25).at(2), {0.5, 1, 3}));
    }
}

TEST(FbxBinary, RefusesOldVersionsByNumber) {
    EXPECT_TRUE(has(refusal(moving_triangle({6000, false, false})), "version 6000 is too old"));
}

TEST(FbxBinary, RefusesACountBeyondItsBytesBeforeAllocating) {
    for (const bool deflated : {false, true}) {
        const BinaryWriter out(7400, false, deflated);
        const std::string file = moving_triangle(out, out.array<double>('d', {1, 2, 3}, 4000000000));
        EXPECT_TRUE(
            has(refusal(file), concat("byte ", file.find("Vertices"), ": 'Vertices' claims 4000000003 elements")));
    }
}

TEST(FbxBinary, RefusesAStreamOfTheWrongSizeAndAnInflateBomb) {
    const BinaryWriter out(7400, false, true);
    EXPECT_TRUE(
        has(refusal(moving_triangle(out, out.array<double>('d', {1, 2, 3}, 3))), "compressed array that is damaged"));
    const std::string bomb = moving_triangle(out, out.array('d', std::vector<double>(30000)));
    EXPECT_TRUE(has(refusal(bomb, {.limits = {.expanded_bytes = 100000}}), "expanded_bytes"));
}

TEST(FbxBinary, RepairsNumbersThatAreNotFinite) {
    const BinaryWriter out(7400, false, false);
    const Loaded loaded = read_fbx(moving_triangle(out, out.array<double>('d', {0, 0, 0, 100, NAN, 0, 0, 100, 1e300})));
    EXPECT_TRUE(has(loaded.warnings, "'Vertices' holds a number that is not finite"));
    EXPECT_TRUE(near(loaded.vertices().at(1), {1, 0, 3}));
    EXPECT_TRUE(near(loaded.vertices().at(2), {0, 1, 3}));
}

TEST(FbxBinary, EveryCutIsRefusedWithItsOffset) {
    const std::string file = moving_triangle({7400, false, true});
    for (std::size_t size = 18; size < file.size(); ++size)
        ASSERT_TRUE(has(refusal(file.substr(0, size)), "byte ")) << size;
}

TEST(FbxAscii, EveryCutIsRefusedOrWarnedOf) {
    const std::string file = skinned_text();
    const std::size_t last_list = file.find("Connections:") + "Connections:"s.size();
    for (std::size_t size = 0; size < file.size() - 1; ++size) {
        if (size >= last_list && size <= last_list + 2) continue;  // Whole, with an empty list of connections.
        const std::string message = refusal(file.substr(0, size));
        ASSERT_TRUE(has(message.empty() ? read_fbx(file.substr(0, size)).warnings : message, "line ")) << size;
    }
}

TEST(FbxContainer, WhatSurvivesAChangedByteBakesOrIsRefused) {
    for (const std::string& file : {moving_triangle({7500, false, false}), skinned_text()}) {
        std::size_t baked = 0, refused = 0;
        for (std::size_t at = 0; at < file.size(); ++at) {
            for (const int flip : {0x01, 0x80}) {
                std::string changed = file;
                changed[at] = static_cast<char>(changed[at] ^ flip);
                try {
                    scene::Scene scene = read_fbx(changed).scene;
                    for (scene::Take& take : scene.takes) take.duration = std::min(take.duration, 0.1);
                    scene::Warnings warnings;
                    baked += bake::bake(scene, "changed", {}, warnings) != nullptr;
                } catch (const scene::ImportError&) {
                    ++refused;
                }
            }
        }
        EXPECT_GT(baked, 100u);
        EXPECT_GT(refused, 100u);
    }
}

TEST(FbxAscii, AcceptsAByteOrderMarkAndAnyLineEnding) {
    for (const std::string ending : {"\r\n", "\r"}) {
        std::string file = "\xEF\xBB\xBF";
        for (const char letter : skinned_text()) file += letter == '\n' ? ending : std::string(1, letter);
        EXPECT_TRUE(fbx::recognises(bytes_of(file)));
        EXPECT_EQ(read_fbx(file).vertices(0.05), read_fbx(skinned_text()).vertices(0.05));
    }
    EXPECT_FALSE(fbx::recognises(bytes_of("; a comment\nxof 0303txt")));
}

TEST(FbxAscii, ReadsWrappedListsCommentsEscapesAndLargeIds) {
    const Loaded loaded = read_fbx(R"(FBXHeaderExtension: { FBXVersion: 7400 }
        Objects: {
            Model: 18446744073709551615, "Model::a;{&quot;b&quot;}: )"
                                   "\xE9"
                                   R"(", "Mesh" { }
            Geometry: 9007199254740993, "Geometry::", "Mesh" {
                Vertices: *9 { a: 0,0,0  ; "a comment: {
                    ,+1e2,0,0,
                    0,100.,-1.#IND }
                PolygonVertexIndex: 0,1,-3
            }
            Geometry: 9007199254740992, "Geometry::", "Mesh" { }
        }
        Connections: { C: "OO",9007199254740993,18446744073709551615 })");
    EXPECT_EQ(loaded.scene.nodes.at(0).name, "a;{\"b\"}: \xC3\xA9");
    EXPECT_TRUE(near(loaded.vertices().at(1), {1, 0, 0}));
    EXPECT_TRUE(near(loaded.vertices().at(2), {0, 1, 0}));
    EXPECT_TRUE(has(loaded.warnings, "line 5: 'Vertices' holds a number that is not finite"));
}

TEST(FbxAscii, ErrorsGiveTheLine) {
    const std::string head = "FBXHeaderExtension: { FBXVersion: 6100 }\nObjects: {\n";
    const std::string mesh = head + "Model: \"Model::m\", \"Mesh\" {\n";
    EXPECT_EQ(refusal(head + "}\n}"), "line 4: '}' closes nothing");
    EXPECT_EQ(refusal(head + "Model: \"open\n}"), "line 3: a string is never closed");
    EXPECT_EQ(refusal(head + "}\nstray"), "line 4: expected a name and a colon");
    EXPECT_EQ(refusal(mesh + "Vertices: 0,x1,0\n}}"), "line 4: 'Vertices' has 'x1' where a number belongs");
    EXPECT_EQ(refusal(mesh + "Vertices: 0,0,0\nPolygonVertexIndex: 0,7,-1}}"),
              "line 5: 'PolygonVertexIndex' uses vertex 7 of a mesh that has 1");
    EXPECT_TRUE(has(refusal("FBXHeaderExtension: { FBXVersion: 5800 }"), "version 5800 is too old"));
}

TEST(FbxContainer, HonoursTheLimits) {
    std::string deep;
    for (int level = 0; level < 100000; ++level) deep += "A: {";
    EXPECT_TRUE(has(refusal(deep), "1024 levels of nesting"));
    EXPECT_TRUE(has(refusal(moving_triangle({7400, false, false}), {.limits = {.nesting = 2}}), "2 levels of nesting"));
    EXPECT_TRUE(has(refusal(skinned_text(), {.limits = {.nodes = 3}}), "3 nodes"));
}

}  // namespace
}  // namespace bunshin::test
