#include "bunshin/convert.h"

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <csignal>

#include "bunshin/library.h"
#include "bunshin/skin.h"
#include "bunshin/world.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/gltf_file.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

namespace fs = std::filesystem;

/// Around the skinned vertices.
Bounds posed_bounds(const ModelPtr& model, Ref clip, double seconds) {
    World world;
    const CloneId clone = value_of(world.spawn({.model = model, .clip = clip, .start = seconds}));
    world.pose();
    std::optional<Bounds> box;
    for (std::uint32_t mesh = 0; mesh < model->meshes().size(); ++mesh) {
        std::vector<Vec3> positions(model->meshes()[mesh].positions.size());
        EXPECT_TRUE(succeeds(skin(*model, mesh, value_of(world.palette(clone)), {.positions = positions})));
        for (const Vec3 point : positions) box = merge(box.value_or(Bounds{point, point}), {point, point});
    }
    return box.value();
}

class Converting : public testing::Test {
protected:
    std::size_t files_in(const fs::path& place) const {
        return std::distance(fs::directory_iterator(place), fs::directory_iterator());
    }

    TempFolder folder, out;
    fs::path source = folder.write("slider.gltf", sliding_triangle("red.tga"));
    fs::path image = folder.write("red.tga", plain_tga(200));
};

TEST_F(Converting, KeepsMotionAndTexturesInEachFormatAlsoFromABakedFile) {
    ASSERT_TRUE(succeeds(convert(source, folder.path() / "baked.bunshin")));
    for (const fs::path& from : {source, folder.path() / "baked.bunshin"}) {
        for (const char* name : {"a b.bunshin", "a b.GLB", "a b.x"}) {
            const TempFolder elsewhere;
            ASSERT_TRUE(succeeds(convert(from, elsewhere.path() / name)));
            const ModelPtr model = value_of(Library().load(elsewhere.path() / name));
            EXPECT_TRUE(near(posed_bounds(model, "slide", 0.5).max, {2, 1, 0}, 1e-3f)) << from << " to " << name;
            ASSERT_NE(model->materials()[0].texture, nullptr) << from << " to " << name;
            EXPECT_EQ(model->materials()[0].texture->pixels[0], 200);
        }
    }
}

TEST_F(Converting, ABakedCharacterGoesBackToGlbWithTheSamePoses) {
    ASSERT_TRUE(succeeds(convert(project_file("assets/ninja.glb"), out.path() / "ninja.bunshin")));
    ASSERT_TRUE(succeeds(convert(out.path() / "ninja.bunshin", out.path() / "ninja.glb")));
    const ModelPtr baked = value_of(Library().load(out.path() / "ninja.bunshin"));
    const ModelPtr again = value_of(Library().load(out.path() / "ninja.glb"));
    ASSERT_EQ(again->clips().size(), baked->clips().size());
    for (std::uint32_t clip = 0; clip < baked->clips().size(); ++clip) {
        const double seconds = baked->clips()[clip].duration * 0.4;
        const Bounds got = posed_bounds(again, clip, seconds), want = posed_bounds(baked, clip, seconds);
        EXPECT_TRUE(near(got.min, want.min, 2e-3f) && near(got.max, want.max, 2e-3f)) << baked->clips()[clip].name;
    }
}

TEST_F(Converting, ABakedModelTakesMoreClips) {
    ASSERT_TRUE(succeeds(convert(source, out.path() / "baked.bunshin")));
    const ModelPtr model = value_of(Library().load(out.path() / "baked.bunshin", {.cuts = {{"late", "slide", 1, 2}}}));
    EXPECT_TRUE(near(posed_bounds(model, "late", 0.5).max, {4, 1, 0}, 1e-3f));
}

TEST_F(Converting, MakesUpNoUvSetsForAMaterialThatNamesAFarOne) {
    const auto texture = std::make_shared<Texture>(Texture{"dot", 1, 1, {1, 2, 3, 255}});
    const ModelPtr model = build({.joints = {{"root"}},
                                  .meshes = {random_mesh(1, 6, 1, 1)},
                                  .materials = {{.texture = texture, .uv_set = 100000}}});
    const Status status = convert(*model, folder.path() / "far.glb");
    ASSERT_EQ(status.warnings().size(), 1u);
    EXPECT_TRUE(has(status.warnings()[0], "UV set 100000"));
    EXPECT_LT(file_size(folder.path() / "far.glb"), 10000u);
}

TEST_F(Converting, GivesTheSameBytesEveryTime) {
    for (const char* name : {"out.bunshin", "out.glb", "out.x"}) {
        ASSERT_TRUE(succeeds(convert(source, out.path() / name)));
        const std::string first = read_file(out.path() / name);
        ASSERT_TRUE(succeeds(convert(source, out.path() / name)));
        EXPECT_EQ(read_file(out.path() / name), first);
    }
    EXPECT_EQ(files_in(out.path()), 4u) << "those, and the image of the .x file";
}

TEST_F(Converting, LeavesAnExistingFileAloneWhenTheInputIsBad) {
    const fs::path kept = out.write("kept.glb", "precious");
    EXPECT_TRUE(fails_with(convert(image, kept), "not a model"));
    EXPECT_EQ(read_file(kept), "precious");
    EXPECT_EQ(files_in(out.path()), 1u);
}

#ifndef _WIN32  // it cannot limit the size of files
TEST_F(Converting, LeavesAnExistingFileAloneWhenThereIsNoRoom) {
    const fs::path kept = out.write("kept.x", "precious");
    rlimit before{};
    ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
    const rlimit small{200, before.rlim_max};  // enough for the image, but not for the model
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
    const Status status = convert(source, kept);
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(fails_with(status, "cannot write " + kept.string()));
    EXPECT_EQ(read_file(kept), "precious");
    EXPECT_EQ(files_in(out.path()), 1u);
}
#endif

TEST_F(Converting, RefusesDestinationsThatCannotBe) {
    EXPECT_TRUE(fails_with(convert(source, out.path() / "out.fbx"), "not .bunshin, .glb or .x"));
    EXPECT_TRUE(fails_with(convert(source, out.path() / "absent" / "out.glb"), "cannot write"));
    fs::create_directory(out.path() / "folder.glb");
    EXPECT_TRUE(fails_with(convert(source, out.path() / "folder.glb"), "not a regular file"));
    const fs::path only_copy = out.write("only.glb", sliding_triangle());
    EXPECT_TRUE(fails_with(convert(only_copy, out.path() / "." / "only.glb"), "being read"));
    EXPECT_TRUE(fails_with(convert(source, only_copy, {.clip_files = {only_copy}}), "being read"));
}

}  // namespace
}  // namespace bunshin::test
