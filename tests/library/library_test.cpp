#include "bunshin/library.h"

#include <chrono>
#include <future>
#include <latch>
#include <thread>

#include "bunshin/model_file.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/gltf_file.h"

namespace bunshin::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::byte> copy_of(std::string_view text) { return {bytes_of(text).begin(), bytes_of(text).end()}; }

const Texture* texture_of(const ModelPtr& model) { return model->materials()[0].texture.get(); }

class Loading : public testing::Test {
protected:
    ModelPtr load(const LoadOptions& options = {}) { return value_of(library.load(file, options)); }

    TempFolder folder;
    fs::path file = folder.write("slider.gltf", sliding_triangle("red.tga"));
    fs::path image = folder.write("red.tga", plain_tga(255));
    Library library;
};

TEST_F(Loading, GivesOneModelForOneSourceHoweverItIsSpelt) {
    const ModelPtr model = load();
    fs::create_directory(folder.path() / "sub");
    EXPECT_EQ(value_of(library.load(folder.path() / "sub" / ".." / "." / "slider.gltf")), model);
    EXPECT_EQ(value_of(library.load(fs::proximate(file))), model);
    EXPECT_EQ(model->name(), "slider");
}

TEST_F(Loading, KeepsAModelForEachSetOfOptionsAndSharesTheirTextures) {
    const LoadOptions loose{.bake = {.error_at_keys = 0.01}};
    const ModelPtr first = load(), second = load(loose);
    EXPECT_NE(first, second);
    EXPECT_EQ(load(), first);
    EXPECT_EQ(load(loose), second);
    EXPECT_EQ(texture_of(first), texture_of(second));
}

TEST_F(Loading, KeepsNothingAliveAndNeedNotOutliveItsModels) {
    ModelPtr model = load();
    const std::weak_ptr<const Model> weak_model = model;
    const std::weak_ptr<const Texture> weak_texture = model->materials()[0].texture;
    model.reset();
    EXPECT_TRUE(weak_model.expired());
    EXPECT_TRUE(weak_texture.expired());
    model = value_of(Library().load(file));
    EXPECT_EQ(texture_of(model)->pixels.at(0), 255);
}

TEST_F(Loading, StillKnowsHeldModelsAfterManyOthersHaveGone) {
    const ModelPtr held = load();
    for (int other = 1; other < 60; ++other) {
        const ModelPtr passing = value_of(library.load(folder.write("other.gltf", sliding_triangle("other.tga")),
                                                       {.scale = static_cast<double>(other)}));
        EXPECT_TRUE(succeeds(library.load_texture(folder.write("other.tga", plain_tga(other)))));
    }
    EXPECT_EQ(load(), held);
    EXPECT_EQ(value_of(library.load_texture(image)).get(), texture_of(held));
}

TEST_F(Loading, ReadsAgainWhatChangedEvenWithTheSameSizeAndTime) {
    const ModelPtr before = load();
    const fs::file_time_type written = fs::last_write_time(file);
    folder.write("slider.gltf", sliding_triangle("red.tga", 8));
    fs::last_write_time(file, written);
    const ModelPtr after = load();
    EXPECT_NE(after->fingerprint(), before->fingerprint());

    folder.write("red.tga", plain_tga(100));
    EXPECT_EQ(texture_of(load())->pixels.at(0), 100);
    EXPECT_EQ(texture_of(after)->pixels.at(0), 255);
}

TEST_F(Loading, KeepsAnOldFileThatIsOnlyTouchedButNotOneThatIsRewritten) {
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    const ModelPtr model = load();
    EXPECT_EQ(load(), model);
    folder.write("slider.gltf", sliding_triangle("red.tga"));
    EXPECT_EQ(load(), model);
    folder.write("slider.gltf", sliding_triangle("red.tga", 8));
    EXPECT_NE(load(), model);
    fs::remove(file);
    EXPECT_TRUE(fails_with(library.load(file), "no such file"));
}

TEST_F(Loading, ReadsAgainWhenAClipFileChanges) {
    const LoadOptions options{.clip_files = {folder.write("more.gltf", sliding_triangle())}};
    const ModelPtr model = load(options);
    EXPECT_EQ(model->clips().size(), 2u);
    EXPECT_EQ(load(options), model);
    folder.write("more.gltf", sliding_triangle("", 9));
    EXPECT_NE(load(options)->fingerprint(), model->fingerprint());
}

TEST_F(Loading, RepeatsItsWarningsUntilTheMissingImageAppears) {
    fs::remove(image);
    const Result<ModelPtr> first = library.load(file), second = library.load(file);
    EXPECT_EQ(value_of(first), value_of(second));
    ASSERT_EQ(first.warnings().size(), 1u);
    EXPECT_TRUE(first.warnings()[0].starts_with("slider.gltf: image 'red.tga'")) << first.warnings()[0];
    EXPECT_EQ(second.warnings(), first.warnings());

    folder.write("red.tga", plain_tga(255));
    const Result<ModelPtr> third = library.load(file);
    EXPECT_NE(texture_of(value_of(third)), nullptr);
    EXPECT_TRUE(third.warnings().empty());
}

TEST_F(Loading, GivesOneTextureForOneImageWhereverItComesFrom) {
    const ModelPtr model = load();
    const std::string embedded = sliding_triangle("data:image/x-tga;base64," + base64(plain_tga(255)));
    EXPECT_EQ(texture_of(value_of(library.load(bytes_of(embedded), "embedded"))), texture_of(model));
    EXPECT_EQ(value_of(library.load_texture(folder.write("copy.tga", plain_tga(255)))).get(), texture_of(model));
    EXPECT_NE(value_of(library.load_texture(folder.write("blue.tga", plain_tga(0, 0, 255)))).get(), texture_of(model));

    const ModelPtr baked = value_of(library.load(value_of(write_model(*model)), "baked"));
    EXPECT_EQ(texture_of(baked), texture_of(model));
    EXPECT_EQ(baked->fingerprint(), model->fingerprint());
}

TEST_F(Loading, FromMemoryAsksTheCallerForSideFiles) {
    const std::string text = sliding_triangle(R"(art\\my%20skin.tga)");
    std::uint8_t red = 10;
    const SideFileReader reader = [&](std::string_view path) {
        return path == "art/my skin.tga" ? std::optional(copy_of(plain_tga(red))) : std::nullopt;
    };
    const ModelPtr model = value_of(library.load(copy_of(text), "packed/hero.gltf", {}, reader));
    EXPECT_EQ(model->name(), "hero");
    EXPECT_EQ(value_of(library.load(copy_of(text), "packed/hero.gltf", {}, reader)), model);
    red = 20;
    EXPECT_EQ(texture_of(value_of(library.load(copy_of(text), "packed/hero.gltf", {}, reader)))->pixels.at(0), 20);
}

TEST_F(Loading, FromMemoryReadsNoFolderThatWasNotNamed) {
    const std::string text = read_file(file);
    EXPECT_EQ(texture_of(value_of(library.load(bytes_of(text), file.string()))), nullptr);
    EXPECT_NE(texture_of(value_of(library.load(bytes_of(text), "hero", {.search_folders = {folder.path()}}))), nullptr);
}

TEST_F(Loading, RecognisesTheFormatByContent) {
    EXPECT_EQ(value_of(library.load(folder.write("misnamed.FBX", sliding_triangle())))->clips()[0].name, "slide");
}

TEST_F(Loading, NamesTheFileAndTheCauseOfEachFailure) {
    const auto expect_error = [&](const fs::path& path, ErrorCode code, const std::string& cause) {
        const Result<ModelPtr> result = library.load(path);
        ASSERT_TRUE(fails_with(result, path.string() + ": " + cause));
        EXPECT_EQ(result.error().code, code) << cause;
    };
    expect_error(folder.path() / "none.glb", ErrorCode::not_found, "no such file");
    expect_error("", ErrorCode::not_found, "no such file");
    expect_error(folder.path(), ErrorCode::invalid_argument, "is a folder");
    expect_error(folder.write("empty.glb", ""), ErrorCode::bad_data, "the file is empty");
    expect_error(image, ErrorCode::unsupported, "not a model in a known format");
    expect_error(folder.write("cut.glb", triangle_file().glb("").substr(0, 50)), ErrorCode::bad_data, "truncated");
    expect_error(folder.write("lone.gltf",
                              triangle_file().text(
                                  R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])",
                                  "lost.bin")),
                 ErrorCode::not_found, "buffers[0] needs 'lost.bin'");
    EXPECT_TRUE(fails_with(library.load(file, {.scale = 0}), "scale is 0"));
    EXPECT_TRUE(fails_with(library.load(file, {.clip_files = {"absent.fbx"}}), "absent.fbx: no such file"));
}

TEST_F(Loading, LetsNoExceptionOut) {
    const std::string text = read_file(file);
    const SideFileReader no_memory = [](std::string_view) -> std::optional<std::vector<std::byte>> {
        throw std::bad_alloc();
    };
    const SideFileReader odd = [](std::string_view) -> std::optional<std::vector<std::byte>> { throw 7; };
    EXPECT_TRUE(fails_with(library.load(bytes_of(text), "hero", {}, no_memory), "hero: out of memory"));
    EXPECT_TRUE(fails_with(library.load(bytes_of(text), "hero", {}, odd), "threw"));
    EXPECT_TRUE(succeeds(library.load(bytes_of(text), "hero")));
}

TEST_F(Loading, GivesThreadsThatAskAtOnceOneModel) {
    constexpr int threads = 8;
    std::latch start(threads);
    std::vector<std::future<ModelPtr>> models;
    models.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) {
        models.push_back(std::async(std::launch::async, [&, thread] {
            start.arrive_and_wait();
            return load({.scale = 1.0 + thread % 2});
        }));
    }
    const ModelPtr first[] = {models[0].get(), models[1].get()};
    EXPECT_EQ(texture_of(first[0]), texture_of(first[1]));
    for (int thread = 2; thread < threads; ++thread) EXPECT_EQ(models[thread].get(), first[thread % 2]);
}

TEST_F(Loading, LetsOtherLoadsThroughWhileOneIsUnderWay) {
    ModelPtr meanwhile;
    const SideFileReader reader = [&](std::string_view) {
        std::thread([&] { meanwhile = load(); }).join();
        return std::nullopt;
    };
    EXPECT_TRUE(succeeds(library.load(bytes_of(read_file(file)), "slow", {}, reader)));
    EXPECT_NE(meanwhile, nullptr);
}

}  // namespace
}  // namespace bunshin::test
