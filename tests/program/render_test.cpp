#include <gtest/gtest.h>

#include "bunshin/library.h"
#include "program/run_program.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

class RenderCommand : public testing::Test {
protected:
    Outcome render(const std::string& name, std::vector<std::string> options,
                   const std::vector<std::string>& environment = {}) {
        options.insert(options.begin(),
                       {"render", project_file("assets/ninja.glb").string(), "-o", (folder.path() / name).string()});
        options.insert(options.end(), {"--size", "96x64", "--shadow", "none", "--samples", "1"});
        return run_program(options, environment);
    }
    std::string file(const std::string& name) const { return read_file(folder.path() / name); }

    TempFolder folder;
};

TEST_F(RenderCommand, GivesTheSamePictureForTheSameArguments) {
    ASSERT_EQ(render("a.png", {"--clones", "30", "--tint", "gi"}).status, 0);
    ASSERT_EQ(render("b.png", {"--clones", "30", "--tint", "gi"}).status, 0);
    ASSERT_EQ(render("c.png", {"--clones", "30"}).status, 0);
    EXPECT_TRUE(file("a.png") == file("b.png"));
    EXPECT_FALSE(file("a.png") == file("c.png"));
    const auto picture = value_of(Library().load_texture(folder.path() / "a.png"));
    EXPECT_EQ(std::pair(picture->width, picture->height), std::pair(96u, 64u));
}

TEST_F(RenderCommand, WritesNumberedFramesAndASheet) {
    ASSERT_EQ(render("run.png", {"--clip", "run", "--frames", "2"}).status, 0);
    EXPECT_FALSE(file("run_0000.png") == file("run_0001.png"));
    EXPECT_FALSE(exists(folder.path() / "run_0002.png"));
    ASSERT_EQ(render("sheet.png", {"--clip", "run", "--sheet", "2"}).status, 0);
    EXPECT_EQ(value_of(Library().load_texture(folder.path() / "sheet.png"))->width, 96u);
}

TEST_F(RenderCommand, SaysWhatIsWrong) {
    const auto refuses = [](const Outcome& outcome, int status, const char* words) {
        EXPECT_EQ(outcome.status, status) << words;
        EXPECT_NE(outcome.err.find(words), std::string::npos) << outcome.err;
    };
    refuses(render("a.png", {"--weights", "tail"}), 1, "'hips'");
    refuses(render("a.png", {"--sky", "nowhereXPos.png"}), 1, "nowhereXPos.png");
    refuses(render("missing/a.png", {}), 1, "cannot write");
    refuses(render("a.gif", {}), 2, ".png");
    refuses(render("a.png", {"--sun", "30"}), 2, "--sun");
#ifdef __linux__
    // This is how the system's EGL loader is told which drivers there are.
    refuses(render("a.png", {}, {"__EGL_VENDOR_LIBRARY_FILENAMES=" + (folder.path() / "none.json").string()}), 1,
            "no usable OpenGL");
    refuses(run_program({"view", project_file("assets/ninja.glb").string()}), 1, "no display");
#endif
    EXPECT_FALSE(exists(folder.path() / "a.png"));
}

}  // namespace
}  // namespace bunshin::test
