#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "cli/environment.h"
#include "cli/files.h"
#include "cli/json.h"
#include "cli/report.h"
#include "program/run_program.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/gltf_file.h"

namespace bunshin::test {
namespace {

namespace fs = std::filesystem;
using cli::Json;
using cli::json_text;
using Words = std::vector<std::string>;

/// Whether the program ends with this status, no output and one line that has this in it.
testing::AssertionResult stops(const Words& arguments, int status, const std::string& part,
                               const Words& environment = {}) {
    const Outcome outcome = run_program(arguments, environment);
    if (outcome.status == status && outcome.out.empty() && std::ranges::count(outcome.err, '\n') == 1) {
        return has(outcome.err, part);
    }
    return testing::AssertionFailure() << "status " << outcome.status << ", with: " << outcome.out << outcome.err;
}

class Commands : public testing::Test {
protected:
    std::string place(const std::string& name) const { return (folder.path() / cli::utf8_path(name)).string(); }

    TempFolder folder;
    std::string model = folder.write("slider.gltf", sliding_triangle()).string();
};

TEST(JsonText, IsAlwaysValid) {
    const Json json = Json::object({{"n", -3}, {"x", 0.1f}, {"nan", NAN}, {"yes", true}, {"at", Vec3{1, 2.5f, 0}}});
    EXPECT_EQ(json_text(json), R"({"n":-3,"x":0.1,"nan":null,"yes":true,"at":[1,2.5,0]})");
    EXPECT_EQ(json_text({1.0 / 3, 1e30f, -INFINITY, 2.0}), "[0.3333333333333333,1e+30,null,2]");
    EXPECT_EQ(json_text(Words{}), "[]");
    EXPECT_EQ(json_text("\"\\\n\x1B\x7F\xC2\x9B 分😀"), R"("\"\\\n\u001b\u007f\u009b 分😀")");
    EXPECT_EQ(json_text("\xFF|\xC0\xAF|\xED\xA0\x80|\xE5"), "\"\uFFFD|\uFFFD\uFFFD|\uFFFD\uFFFD\uFFFD|\uFFFD\"");
}

TEST(TerminalText, SpellsOutWhatATerminalWouldObey) {
    EXPECT_EQ(cli::printable("a\x1B[2J\r\xC2\x9B\xFF \xE5\x88\x86"), "a\\x1b[2J\\x0d\\xc2\\x9b\\xff \xE5\x88\x86");
}

TEST(Assets, ThatAreMissingAreAFailure) { EXPECT_THROW(cli::find_asset("no such asset"), cli::Failure); }

TEST_F(Commands, GiveHelpAndAVersion) {
    EXPECT_TRUE(run_program({"--version"}).out.starts_with("bunshin "));
    const Outcome help = run_program({"--help"});
    EXPECT_EQ(help.status, 0);
    for (const char* command : {"info", "pose", "convert"}) {
        EXPECT_TRUE(has(help.out, command));
        EXPECT_TRUE(has(run_program({command, "--help"}).out, std::string("Examples:\n  bunshin ") + command));
    }
}

TEST_F(Commands, RefuseWrongUsageWithStatus2) {
    EXPECT_TRUE(stops({"dance"}, 2, "dance"));
    EXPECT_TRUE(stops({"info"}, 2, "FILE is required"));
    EXPECT_TRUE(stops({"info", model, model}, 2, "bunshin info --help"));
    EXPECT_TRUE(stops({"info", model, "--colour"}, 2, "--colour"));
    EXPECT_TRUE(stops({"info", model, "--anim"}, 2, "--anim"));
    EXPECT_TRUE(stops({"pose", model, "--time", "1"}, 2, "--clip"));
    for (const char* time : {"nan", "inf", "1s", "1,5"}) {
        EXPECT_TRUE(stops({"pose", model, "--clip", "0", "--time", time}, 2, "--time"));
    }
    for (const char* count : {"-1", "1.5", "4294967296"}) {
        EXPECT_TRUE(stops({"info", model, "--max-influences", count}, 2, "--max-influences"));
    }
    for (const char* cut : {"a", "=0..1", "a=1", "a=2..1", "a=x..1"}) {
        EXPECT_TRUE(stops({"info", model, "--cut", cut}, 2, "--cut"));
    }
    for (const char* prop : {"a", "=1", "a=", "a=-1"}) EXPECT_TRUE(stops({"info", model, "--prop", prop}, 2, "--prop"));
    EXPECT_TRUE(stops({"info", model, "--scale", "0"}, 2, "not above 0"));
    EXPECT_TRUE(stops({"info", model}, 2, "BUNSHIN_SIMD", {"BUNSHIN_SIMD=mmx"}));
}

TEST_F(Commands, RefuseBadInputWithStatus1) {
    EXPECT_TRUE(stops({"info", place("none.glb"), "--json"}, 1, "none.glb: no such file"));
    EXPECT_TRUE(stops({"info", folder.write("empty.glb", "").string()}, 1, "empty.glb: the file is empty"));
    EXPECT_TRUE(
        stops({"pose", folder.write("cut.gltf", sliding_triangle().substr(0, 99)).string()}, 1, "cut.gltf: JSON"));
    EXPECT_TRUE(stops({"info", model, "--max-file-bytes", "9"}, 1, "file_bytes"));
    EXPECT_TRUE(stops({"info", model, "--prop", "a=b=1"}, 1, "no joint named 'a=b'"));
    EXPECT_TRUE(stops({"pose", model, "--clip", "glide"}, 1, "'slide'"));
    EXPECT_TRUE(stops({"pose", model, "--clip", "1"}, 1, "0 to 0"));
}

TEST_F(Commands, KeepControlCharactersOfFilesOffTheTerminal) {
    std::string text = sliding_triangle(R"(\u001b]0;x\u0007.png)");
    text.replace(text.find("slider"), 6, R"(\u001b[2J\u009b)");
#ifdef _WIN32
    const std::string file = folder.write(u8"evil\u009B.gltf", text).string();  // a name there cannot hold ESC
#else
    const std::string file = folder.write("evil\x1B.gltf", text).string();
#endif
    for (const Words& words : {Words{"info", file, "--joints"},
                               {"info", file, "--json"},
                               {"pose", file},
                               {"pose", file, "--clip", "x"},
                               {"convert", file, "-o", place("out/")}}) {
        const Outcome outcome = run_program(words);
        EXPECT_TRUE(has(outcome.err, "warning"));
        EXPECT_EQ((outcome.out + outcome.err).find_first_of("\x1B\x07\x9B"), std::string::npos) << words[0];
    }
}

TEST_F(Commands, InfoListsClipsFromEverySourceInOrder) {
    const std::string clips = folder.write("glide.gltf", sliding_triangle("", 8)).string();
    const Outcome outcome = run_program({"info", "--anim", clips, model, "--cut", "half=slide:0.5..1.5", "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(json_field(outcome.out, "triangles"), "1");
    EXPECT_EQ(json_field(outcome.out, "warnings"), "[]");
    EXPECT_EQ(json_field(outcome.out, "duration"), "2");
    EXPECT_GT(std::stoi(json_field(outcome.out, "bytes")), 0);
    EXPECT_LT(std::stod(json_field(outcome.out, "error")), 0.0005);
    const std::size_t half = outcome.out.find(R"("name":"half","duration":1,)");
    EXPECT_NE(half, std::string::npos);
    EXPECT_LT(outcome.out.find(R"("name":"slide")"), outcome.out.find(R"("name":"glide")"));
    EXPECT_LT(outcome.out.find(R"("name":"glide")"), half);
    EXPECT_TRUE(has(run_program({"info", model}).out, "%  slide\n"));
}

TEST_F(Commands, PoseClampsTimeOnEveryInstructionSet) {
    const auto expect_at = [&](double x, Words words, const std::string& simd) {
        words.insert(words.begin(), {"pose", model, "--json"});
        const std::string json = run_program(words, {"BUNSHIN_SIMD=" + simd}).out;
        EXPECT_NEAR(std::stod(json_field(json, "position").substr(1)), x, 1e-3) << simd;
        EXPECT_NEAR(std::stod(json_field(json, "positions").substr(2)), x, 1e-3) << simd;
    };
    for (const char* simd : {"scalar", "avx2", "avx512", "neon"})
        expect_at(1, {"--clip", "slide", "--time", "0.5"}, simd);
    expect_at(0, {}, "");
    expect_at(4, {"--clip", "0", "--time", "2"}, "");
    expect_at(4, {"--clip", "0", "--time", "1e30"}, "");
    expect_at(0, {"--clip", "0", "--time", "-3"}, "");
}

TEST_F(Commands, ConvertWritesOneFileQuietly) {
    const Outcome outcome = run_program({"convert", model, "-o", place("slider.bunshin")});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out + outcome.err, "");
    EXPECT_EQ(run_program({"pose", place("slider.bunshin"), "--json"}).out, run_program({"pose", model, "--json"}).out);
    EXPECT_TRUE(stops({"convert", model, "-o", place("slider.obj")}, 2, ".glb"));
    EXPECT_TRUE(stops({"convert", model, "-o", place("a.x"), "--format", "glb"}, 2, "--format"));
    EXPECT_TRUE(stops({"convert", model, "-o", place("a/"), "--format", "obj"}, 2, "bunshin|glb|x"));
    EXPECT_TRUE(stops({"convert", place("none.fbx"), "-o", place("a.x")}, 1, "none.fbx: no such file"));
}

TEST_F(Commands, TakeAndPrintPathsInJapaneseAndWithSpaces) {
    folder.write(u8"忍者 の 里/肌 色.tga", plain_tga(7));
    const std::string source = folder.write(u8"忍者 の 里/分身 ソ.gltf", sliding_triangle("肌 色.tga")).string();
    const Outcome converted = run_program({"convert", source, "-o", place("出力 表/"), "--cut", "歩く=slide:0..1"});
    ASSERT_EQ(converted.status, 0) << converted.err;
    EXPECT_TRUE(has(converted.err, "分身 ソ.bunshin\n"));
    EXPECT_FALSE(has(converted.err, "warning"));
    EXPECT_TRUE(has(run_program({"info", place("出力 表/分身 ソ.bunshin")}).out, "歩く\n"));
    EXPECT_TRUE(stops({"info", place("無い 物.glb")}, 1, "無い 物.glb: no such file"));
}

TEST_F(Commands, ConvertCarriesOnPastABadFile) {
    const Outcome outcome = run_program({"convert", model, folder.write("bad.fbx", "nonsense").string(),
                                         folder.write("last.gltf", sliding_triangle()).string(), "-o", place("new/out"),
                                         "--format", "glb", "--threads", "2", "--json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(json_field(outcome.out, "failed"), "1");
    EXPECT_TRUE(has(outcome.err, "[3/3]"));
    EXPECT_TRUE(has(outcome.err, "bad.fbx: not a model"));
    EXPECT_TRUE(fs::exists(place("new/out/slider.glb")) && fs::exists(place("new/out/last.glb")));
    EXPECT_FALSE(fs::exists(place("new/out/bad.glb")));
}

TEST_F(Commands, ConvertRefusesClashingNamesBeforeWritingAnything) {
    const std::string namesake = folder.write("other/Slider.glb", sliding_triangle()).string();
    EXPECT_TRUE(stops({"convert", model, namesake, "-o", place("out")}, 2, "would both be written"));
    EXPECT_TRUE(stops({"convert", model, namesake, "-o", place("out.glb")}, 2, "need a folder"));
    EXPECT_FALSE(fs::exists(place("out")));
}

}  // namespace
}  // namespace bunshin::test
