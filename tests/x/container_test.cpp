#include <cmath>

#include "formats/x/reader.h"
#include "support/files.h"
#include "x/samples.h"

namespace bunshin::test {
namespace {

std::vector<std::string> all_encodings() {
    return {x_arm, to_binary(x_arm), to_binary(x_arm, true), to_mszip(x_arm, 300), to_mszip(to_binary(x_arm), 300)};
}

void expect_the_arm(const XFile& file) {
    EXPECT_TRUE(same_points(file.vertices(), {{0, 0, -2}, {0, 1, -2}, {1, 1, -2}, {1, 0, -2}}));
    // The key turns +X into the file's +Z, which is our -Z.
    EXPECT_TRUE(same_points(file.vertices(0, 1), {{0, 0, -2}, {0, 1, -2}, {0, 1, -3}, {0, 0, -3}}));
    ASSERT_EQ(file.scene.images.size(), 1u);
    EXPECT_EQ(file.scene.images[0].path, "art/cloth.bmp");
    EXPECT_EQ(file.scene.takes[0].name, "swing");
    EXPECT_EQ(file.scene.takes[0].duration, 1);
}

std::string replaced_everywhere(std::string_view text, char from, std::string_view to) {
    std::string out;
    for (const char letter : text) out += letter == from ? std::string(to) : std::string(1, letter);
    return out;
}

/// Whatever a damaged file gives must be safe to pose.
void expect_sound_or_refused(std::string_view bytes) {
    try {
        const XFile file = read_x(bytes);
        for (const scene::Vector& vertex : file.vertices(file.scene.takes.empty() ? -1 : 0, 0.5)) {
            ASSERT_TRUE(std::isfinite(vertex.x + vertex.y + vertex.z));
        }
    } catch (const scene::ImportError& error) {
        ASSERT_STRNE(error.what(), "");
    }
}

TEST(Container, EveryEncodingGivesTheSameScene) {
    for (const std::string& bytes : all_encodings()) {
        SCOPED_TRACE(bytes.substr(0, 16));
        EXPECT_TRUE(x::recognises(bytes_of(bytes)));
        const XFile file = read_x(bytes);
        expect_the_arm(file);
        EXPECT_TRUE(file.warnings.empty()) << file.warnings[0];
    }
    EXPECT_FALSE(x::recognises(bytes_of("xsi 0300txt 0032")));
    EXPECT_FALSE(x::recognises({}));
}

TEST(Container, TextMayBeSavedByAnyEditor) {
    expect_the_arm(read_x("\xEF\xBB\xBF" + x_arm));
    expect_the_arm(read_x("\r\n" + x_arm + std::string("\x1A\0", 2)));
    expect_the_arm(read_x(replaced_everywhere(x_arm, '\n', "\r\n\r\n")));
    expect_the_arm(read_x(replaced_everywhere(x_arm, '\n', " // { \" caf\xE9\r")));
    expect_the_arm(read_x(replaced_everywhere(x_arm, '\n', "# } \x95\x5C\n")));
    expect_the_arm(read_x(replaced_everywhere(x_arm, ' ', "\t")));
    expect_the_arm(read_x("xof 0302txt 0064" + x_arm.substr(16)));
}

TEST(Container, SeparatorsAndLetterCaseDoNotMatter) {
    expect_the_arm(read_x(replaced_everywhere(x_arm, ',', ";")));
    expect_the_arm(read_x(replaced_everywhere(x_arm, ';', ";;,")));
    expect_the_arm(read_x(replaced(replaced(x_arm, "TextureFilename", "TextureFileName"), "Frame arm", "FRAME arm")));
    EXPECT_TRUE(same_points(read_x("xof 0303txt 0032Frame{Mesh{3;0;0;0;,+1e0;0;0;,0;.5;0;;1;3;0,1,2;;}}").vertices(),
                            {{0, 0, 0}, {1, 0, 0}, {0, 0.5, 0}}));
}

TEST(Container, BinaryStringsMayEndInA32BitToken) {
    expect_the_arm(read_x(replaced(to_binary(x_arm), std::string(".bmp\x14\0", 6), std::string(".bmp\x14\0\0\0", 8))));
}

TEST(Container, BracesAreRepairedWithAWarning) {
    const XFile surplus = read_x(replaced(x_arm, "AnimationSet", "}\nAnimationSet"));
    expect_the_arm(surplus);
    EXPECT_TRUE(surplus.warns("line 20: a '}' closes nothing"));
    const XFile missing = read_x(x_arm.substr(0, x_arm.rfind('}')));
    expect_the_arm(missing);
    EXPECT_TRUE(missing.warns("line 20: AnimationSet 'swing' lacks its closing '}'"));
}

TEST(Container, UnknownObjectsAreSkippedAndNamed) {
    const XFile file =
        read_x(replaced(x_arm, "Frame arm", "Extra e { \"}\"; odd words; <x; Inner { 1; } // }\n } Frame arm"));
    expect_the_arm(file);
    EXPECT_EQ(file.warnings, std::vector<std::string>{"objects of type 'Extra' are left out"});
}

TEST(Container, NamesKeepWhatExportersPutInThem) {
    const std::pair<std::string, std::string> names[] = {
        {"Bip01-L.Foot", "Bip01-L.Foot"},
        {"01", "01"},
        {"3ds_root", "3ds_root"},
        {"Bip01 L Hand", "Bip01 L Hand"},
        {"Box #25", "Box #25"},
        {"Box_#25", "Box_#25"},
        {"caf\xE9", "café"},
        {"右腕", "右腕"},
        {"\x83\x7B\x81\x5B\x83\x93", "ボーン"},
        {"\x83\x7D\x83\x93\x83\x67", "マント"},
    };
    const std::string form = x_header + "Frame NAME{}AnimationSet{Animation{{NAME}AnimationKey{2;1;0;3;1,2,3;;;}}}";
    for (const auto& [spelling, name] : names) {
        const XFile file = read_x(replaced(replaced(form, "NAME", spelling), "NAME", spelling));
        EXPECT_TRUE(same_points({file.position(name, 0)}, {{1, 2, -3}})) << name;
    }
}

TEST(Container, PathsComeOutAsUtf8WithForwardSlashes) {
    const auto path_of = [](std::string_view spelling) {
        return read_x(replaced(x_arm, R"(art\\cloth.bmp)", spelling)).scene.images.at(0).path;
    };
    // The second byte of the file name's first character is a backslash.
    EXPECT_EQ(path_of("tex\\\x95\x5C\x8F\xEE.bmp"), "tex/表情.bmp");
    EXPECT_EQ(path_of("C:\\Gr\xFCn\\skin.tga"), "C:/Grün/skin.tga");
    EXPECT_TRUE(read_x(replaced(x_arm, R"(art\\cloth.bmp)", "")).scene.images.empty());
}

TEST(Container, NumbersThatAreNotFiniteBecomeZero) {
    for (const char* spelling : {"-1.#IND00", "1.#QNAN0", "1.#INF00", "nan", "-inf", "1e999", "1e39"}) {
        const XFile file = read_x(replaced(x_arm, "4; 0.0;", std::string("4; ") + spelling + ";"));
        expect_the_arm(file);
        EXPECT_TRUE(file.warns("line 9: Mesh 'square' has numbers that are not finite")) << spelling;
    }
}

TEST(Container, ErrorsNameThePlace) {
    EXPECT_TRUE(is_refused("xof 0303", "byte 8: the header is cut short"));
    EXPECT_TRUE(is_refused("xof 0400txt 0032", "byte 4: the version is '0400'"));
    EXPECT_TRUE(is_refused("xof 0303zip 0032", "byte 8: the encoding is 'zip '"));
    EXPECT_TRUE(is_refused("xof 0303bin 0016", "byte 12: the float size is '0016'"));
    EXPECT_TRUE(is_refused(x_header, "no Frame, no Mesh"));
    EXPECT_TRUE(is_refused(x_header + "\r\nFrame { \"open", "line 3: a string has no closing quote"));
    EXPECT_TRUE(is_refused(replaced(x_arm, "1; 4;0,1", "1; 4;O,1"), "line 11: 'O' is neither a value"));
    EXPECT_TRUE(is_refused(x_arm.substr(0, x_arm.find("MeshNormals")), "line 9: Mesh 'square' is cut short"));
    EXPECT_TRUE(is_refused(std::string("xof 0303bin 0032\x63\0", 18), "byte 16: unknown token 99"));
    EXPECT_TRUE(is_refused(std::string("xof 0303bin 0032\x07\0\xFF\xFF\xFF\xFF", 22), "byte 16: a token needs"));
    const std::string packed = to_mszip(x_arm, 300);
    EXPECT_TRUE(is_refused(replaced(packed, "CK", "XX"), "byte 20: a compressed block lacks"));
    EXPECT_TRUE(is_refused(replaced(packed, packed.substr(24, 3), "CK\x07"), "byte 20: a compressed block is damaged"));
    EXPECT_TRUE(is_refused(to_mszip(x_header + "Mesh { 9; }", 300), "line 2 of the inflated file: Mesh announces 9"));
}

TEST(Container, LimitsAreNamed) {
    std::string deep = x_header;
    for (int i = 0; i < 2000; ++i) deep += "Frame {";
    EXPECT_TRUE(is_refused(deep, "1024 levels of nesting"));
    LoadOptions options;
    options.limits.expanded_bytes = 100'000;
    EXPECT_TRUE(is_refused(to_mszip(x_arm + std::string(200'000, ' '), 32768), "expanded_bytes", options));

    std::string doubling = x_header + "Frame f0 {}";
    for (int i = 0; i < 40; ++i) {
        const std::string reference = "{f" + std::to_string(i) + "}";
        doubling.append("Frame f" + std::to_string(i + 1) + "{").append(reference).append(reference).append("}");
    }
    EXPECT_TRUE(is_refused(doubling, "65535 nodes"));
}

TEST(Container, SurvivesACutAtEveryLength) {
    for (const std::string& bytes : all_encodings()) {
        for (std::size_t size = 0; size < bytes.size(); ++size) expect_sound_or_refused(bytes.substr(0, size));
    }
    const std::string packed = to_mszip(x_arm, 300);
    for (std::size_t size = 0; size < packed.size(); ++size) EXPECT_TRUE(is_refused(packed.substr(0, size), "byte "));
}

TEST(Container, SurvivesAChangeOfEveryByte) {
    for (const std::string& bytes : all_encodings()) {
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            for (const int flipped : {0x01, 0x08, 0xFF}) {
                std::string changed = bytes;
                changed[at] = static_cast<char>(changed[at] ^ flipped);
                expect_sound_or_refused(changed);
            }
        }
    }
}

}  // namespace
}  // namespace bunshin::test
