#include <algorithm>

#include "base/text.h"
#include "bunshin/controller.h"
#include "bunshin/convert.h"
#include "bunshin/library.h"
#include "support/figure.h"
#include "support/gltf_file.h"
#include "support/text_scenes.h"

namespace bunshin::test {
namespace {

using namespace std::string_literals;
using Names = std::vector<std::string>;

Result<ModelPtr> load_text(std::string_view bytes, std::string encoding = "") {
    return Library().load(bytes_of(bytes), "file", {.encoding = std::move(encoding)});
}

Names names_in(std::string_view bytes, std::string encoding = "") {
    const ModelPtr model = value_of(load_text(bytes, std::move(encoding)));
    Names names;
    for (const Joint& joint : model->joints()) names.push_back(joint.name);
    return names;
}

std::string warnings_of(const Result<ModelPtr>& model) {
    std::string all;
    for (const std::string& warning : model.warnings()) all += warning + '\n';
    return all;
}

std::string x_of(const Names& names) {
    std::string text = "xof 0303txt 0032\n";
    for (const std::string& name : names) text += "Frame " + name + " { }\n";
    return text;
}

std::string binary_x_of(const Names& names) {
    std::string bytes = "xof 0303bin 0032";
    for (const std::string& name : names)
        bytes += "\1\0\5\0\0\0Frame\1\0"s + static_cast<char>(name.size()) + "\0\0\0"s + name + "\12\0\13\0"s;
    return bytes;
}

std::string maya_of(const Names& names, const std::string& codeset = "") {
    std::string text = "//Maya ASCII 2018 scene\n" + (codeset.empty() ? "" : "//Codeset: " + codeset + "\n");
    for (const std::string& name : names) text += "createNode joint -n \"" + name + "\";\n";
    return text;
}

std::string fbx_of(const Names& names) {
    std::string text = "FBXHeaderExtension: { FBXVersion: 7400 }\nObjects: {\n";
    for (std::size_t i = 0; i < names.size(); ++i)
        text += detail::concat("Model: ", i + 1, ", \"Model::", names[i], "\", \"Null\" { }\n");
    return text + "}\nConnections: { }\n";
}

std::string bvh_of(const Names& names) {
    std::string text = "HIERARCHY\n";
    for (const std::string& name : names) text += "ROOT " + name + "\n{ OFFSET 0 0 0 }\n";
    return text;
}

std::string xsi_of(const Names& names) {
    std::string text = "xsi 0101txt 0032\n";
    for (const std::string& name : names) text += "Frame " + name + " { }\n";
    return text;
}

std::string gltf_of(const Names& names) {
    std::string nodes;
    for (const std::string& name : names) nodes += (nodes.empty() ? "" : ",") + R"({"name":")"s + name + "\"}";
    return R"({"asset":{"version":"2.0"},"nodes":[)" + nodes + "]}";
}

std::vector<std::string> in_every_format(const Names& names) {
    return {x_of(names),   binary_x_of(names), maya_of(names), fbx_of(names),
            bvh_of(names), xsi_of(names),      gltf_of(names)};
}

/// ASCII text as UTF-16 or UTF-32.
std::string widened(std::string_view text, std::size_t width, bool big_endian, bool marked) {
    std::string bytes;
    const auto add = [&](unsigned code) {
        for (std::size_t i = 0; i < width; ++i)
            bytes += static_cast<char>(code >> 8 * (big_endian ? width - 1 - i : i));
    };
    if (marked) add(0xFEFF);
    for (const char letter : text) add(static_cast<unsigned char>(letter));
    return bytes;
}

std::vector<std::string> as_people_save_it(const std::string& text) {
    return {widened(text, 2, false, true),
            widened(text, 2, true, true),
            widened(text, 2, false, false),
            widened(text + "\x1A", 2, true, false),
            widened(text, 4, false, true),
            widened(text, 4, true, false),
            text + "\x1A",
            text + "\x1A\r\n",
            text + "\0\0\0"s,
            replaced(text, " ", "\u00A0"),
            replaced(text, " ", "\u00A0 "),
            replaced(text, "\n", "\u202F\n\u3000\u00A0")};
}

TEST(Text, AFileHasOneEncoding) {
    const std::pair<Names, Names> cases[] = {
        {{"\x93\xAA", "L\x98r", "\xE8\xF2"}, {"頭", "L腕", "頸"}},
        {{"\x83\x7B\x81\x5B\x83\x93", "\x83\x5C"}, {"ボーン", "ソ"}},  // with a brace and a backslash in them
        {{"\xBE\xDD\xC0\xB0"}, {"ｾﾝﾀｰ"}},
        {{"\x8Cil", "\xE9paule"}, {"Œil", "épaule"}},
        {{"\xE4\xF6\xFC\xDF"}, {"äöüß"}},
        {{"t\xEAte"}, {"tête"}},
        {{"Bob\x92s",
          "mu\xF1"
          "eca"},
         {"Bob’s", "muñeca"}},
        {{"\xC3\xEE\xEB\xEE\xE2\xE0", "\xD1\xEF\xE8\xED\xE0"}, {"Голова", "Спина"}},
        {{"右腕",
          "Gl\xFC"
          "ck"},
         {"右腕", "Glück"}},
    };
    for (const auto& [stored, names] : cases) {
        for (const std::string& file : in_every_format(stored)) {
            EXPECT_EQ(names_in(file), names) << file;
            EXPECT_TRUE(has(warnings_of(load_text(file)), "which is a guess; --encoding"));
        }
    }
    EXPECT_TRUE(has(warnings_of(load_text(x_of({"\x93\xAA"}))), "read as Shift-JIS"));
    EXPECT_EQ(warnings_of(load_text(x_of({"頭"}))), "");
}

TEST(Text, TheOptionNamesAnEncodingThatNoGuessWouldFind) {
    for (const std::string& file : in_every_format({"\xD7\xF3\xCA\xD6"})) {
        for (const char* name : {"GBK", "936"}) EXPECT_EQ(names_in(file, name), Names{"左手"}) << file;
        EXPECT_EQ(warnings_of(load_text(file, "GBK")).find("guess"), std::string::npos);
    }
    EXPECT_EQ(names_in(x_of({"\xCD\xB7"}), "GBK"), Names{"头"});  // valid UTF-8 too
    EXPECT_EQ(names_in("\xEF\xBB\xBF" + x_of({"é"}), "GBK"), Names{"é"});
    EXPECT_EQ(names_in(gltf_of({"é"}), "GBK"), Names{"é"});
    EXPECT_TRUE(has(warnings_of(load_text(x_of({"caf\xE9"}), "UTF-8")), "U+FFFD"));
    for (const char* name : {"klingon", "UTF-16"})
        EXPECT_TRUE(fails_with(load_text(x_of({"a"}), name), "the option encoding is"));
}

TEST(Text, MayaDeclaresItsEncoding) {
    EXPECT_EQ(names_in(maya_of({"L\x98r"}, "932")), Names{"L腕"});
    EXPECT_EQ(names_in(maya_of({"\x8Cil"}, "1252"), "Shift-JIS"), Names{"Œil"});
    EXPECT_EQ(names_in(maya_of({"\xCD\xB7"}, "936")), Names{"头"});
    EXPECT_EQ(names_in(maya_of({"g\xB3owa"}, "1250")), Names{"głowa"});
    EXPECT_EQ(warnings_of(load_text(maya_of({"L\x98r"}, "932"))), "");

    // Saved again by an editor, which leaves the comment as it was.
    EXPECT_EQ(names_in(widened(maya_of({"\xE9"}, "932"), 2, false, true)), Names{"é"});
    for (const char* codeset : {"932", "1252", "runes"}) {
        EXPECT_EQ(names_in(maya_of({"右腕"}, codeset)), Names{"右腕"});
        EXPECT_TRUE(has(warnings_of(load_text(maya_of({"右腕"}, codeset))), "declares the encoding"));
    }
}

TEST(Text, EveryFormatGivesTheCleanFilesModel) {
    for (const char* seed : {"anim/small.anim", "bvh/small.bvh", "fbx_ascii/skinned.fbx", "fbx_ascii/legacy.fbx",
                             "gltf/skinned.gltf", "maya/small.ma", "x/small.x", "xsi/small.xsi"}) {
        std::string text = read_file(project_file("tests/fuzz/seeds") / seed) + "\n \n";
        std::erase_if(text, [](unsigned char byte) { return byte >= 0x80; });
        const Result<ModelPtr> clean = load_text(text);
        int variant = 0;
        for (const std::string& saved : as_people_save_it(text)) {
            SCOPED_TRACE(detail::concat(seed, ' ', variant++));
            const Result<ModelPtr> model = load_text(saved);
            ASSERT_TRUE(succeeds(model));
            EXPECT_EQ((*model)->fingerprint(), value_of(clean)->fingerprint());
            EXPECT_EQ(warnings_of(model), warnings_of(clean));
        }
    }
}

TEST(Text, SoDoesToml) {
    const std::string text = read_file(project_file("tests/release_1/files/controller.toml"));
    const ModelPtr model = value_of(Library().load(project_file("tests/release_1/files/walker.bunshin")));
    const ControllerPtr clean = value_of(read_controller(model, text));
    for (const std::string& saved : as_people_save_it(text))
        EXPECT_EQ(value_of(read_controller(model, saved))->fingerprint(), clean->fingerprint());
}

TEST(Text, ANoBreakSpaceHidesNoUnit) {
    for (const char* space : {"\u00A0", "\u00A0 ", "\xA0", "\u3000"}) {
        const std::string unit = replaced("currentUnit -l meter;\n", " ", space);
        const ModelPtr model = value_of(load_text(maya_of({}) + unit + R"(createNode joint; setAttr ".tx" 2;)"));
        EXPECT_EQ(model->joints()[0].rest.position.x, 2) << unit;
    }
    EXPECT_TRUE(has(warnings_of(load_text(maya_of({"a"}) + "\x1A"
                                                           "currentUnit -l meter;")),
                    "stray byte 0x1A"));
}

TEST(Text, NamesKeepTheirOwnSpaces) {
    EXPECT_EQ(names_in(gltf_of({"a\\\"\u00A0b", "c\u202Fd"})), (Names{"a\"\u00A0b", "c\u202Fd"}));
    EXPECT_EQ(names_in(fbx_of({"a\u00A0b"})), Names{"a\u00A0b"});
    EXPECT_EQ(names_in(bvh_of({"左\u3000腕"})), Names{"左\u3000腕"});
}

TEST(Text, TexturesAreFoundInAnotherCaseOrUnicodeForm) {
    const auto red_of = [](const std::string& asked, const Names& on_disk) {
        const TempFolder folder;
        for (std::size_t i = 0; i < on_disk.size(); ++i)
            folder.write(std::u8string(on_disk[i].begin(), on_disk[i].end()),
                         plain_tga(static_cast<std::uint8_t>(i + 1)));
        const ModelPtr model = value_of(Library().load(folder.write("m.gltf", sliding_triangle(asked))));
        const TexturePtr& texture = model->materials()[0].texture;
        return texture ? texture->pixels[0] : 0;
    };
    EXPECT_EQ(red_of("\u30DC\u30C7\u30A3.tga", {"\u30DB\u3099\u30C6\u3099\u30A3.tga"}), 1);
    EXPECT_EQ(red_of("A\u0308rmel/\u041A.tga", {"\u00E4rmel/\u043A.TGA"}), 1);
    EXPECT_EQ(red_of("C:/art/skin\uFF11.tga", {"skin1.tga", "skin\uFF11.tga"}), 2);
    EXPECT_EQ(red_of("\u00C4.tga", {"a.tga"}), 0);
}

#ifdef __linux__
TEST(Text, ANameOnDiskMayBeInTheModelsEncoding) {
    const TempFolder folder;
    folder.write("L\x98r.tga", plain_tga(7));
    const std::string text = replaced(sliding_triangle("L\x98r.tga"), "slider", "\x93\xAA");
    const ModelPtr model = value_of(Library().load(folder.write("m.gltf", text)));
    ASSERT_TRUE(model->materials()[0].texture);
    EXPECT_EQ(model->materials()[0].texture->name, "L腕.tga");
}
#endif

}  // namespace
}  // namespace bunshin::test
