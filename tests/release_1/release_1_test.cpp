// Saved games and replays of release 1 depend on every one of these bits.

#include "bunshin/library.h"
#include "release_1/scenes.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/threads.h"

namespace bunshin::test {
namespace {

struct FrozenSource {
    std::string model, format;
};

class Release1 : public testing::TestWithParam<FrozenSource> {
protected:
    static ModelPtr load() {
#ifdef BUNSHIN_HAS_IMPORT
        if (GetParam().format == "glb") return value_of(Library().load(frozen_file(GetParam().model + ".glb")));
#endif
        return frozen_model(GetParam().model);
    }

    static testing::AssertionResult pinned(const Pins& pins, const std::string& scene) {
        return same_as_release_1(pins, GetParam().model + "_" + scene);
    }

    /// The ids are those of a stage that is set today.
    Cast restore_stored(World& world) const {
        must(world.restore(bytes_of(frozen_text(GetParam().model + ".snapshot")), assets.all()));
        World other;
        return set_stage(other, assets);
    }

    const FrozenAssets assets{load()};
};

TEST_P(Release1, FingerprintsAreTheSame) { EXPECT_TRUE(pinned(identify(assets), "fingerprints")); }

TEST_P(Release1, ASavedGamePlaysOn) {
    World world;
    const Cast cast = restore_stored(world);
    EXPECT_TRUE(pinned(play_on(world, cast), "world"));
}

TEST_P(Release1, TheSameCallsGiveTheSavedGame) {
    World stored, world({.simd = Simd::scalar});
    restore_stored(stored);
    const Cast cast = set_stage(world, assets);
    EXPECT_EQ(world.save().first_difference(stored.save()), std::nullopt);
    EXPECT_TRUE(pinned(play_on(world, cast), "world"));
}

TEST_P(Release1, ThreadsPosingAndSavingChangeNothing) {
    World world({.executor = plain_threads(3), .simd = Simd::avx2});
    const Cast cast = restore_stored(world);
    const auto disturb = [&](World& each) {
        each.pose();
        if (each.tick() % 3 != 0) return;
        const std::vector<std::byte> saved = each.save().to_bytes();
        must(each.step(0.3));
        must(each.restore(saved));
    };
    EXPECT_TRUE(pinned(play_on(world, cast, disturb), "world"));
}

TEST_P(Release1, HitsAreTheSame) { EXPECT_TRUE(pinned(run_melee(assets), "hits")); }

TEST_P(Release1, BulletsAreTheSame) {
    EXPECT_TRUE(pinned(run_barrage(assets), "bullets"));
    EXPECT_TRUE(pinned(run_barrage(assets, {plain_threads(2), Simd::scalar}), "bullets"));
}

TEST_P(Release1, AMatchIsTheSame) { EXPECT_TRUE(pinned(run_match(assets.model), "match")); }

const FrozenSource frozen_sources[] = {
    {"walker", "bunshin"},
    {"stretcher", "bunshin"},
#ifdef BUNSHIN_HAS_IMPORT
    {"walker", "glb"},
    {"stretcher", "glb"},
#endif
};

INSTANTIATE_TEST_SUITE_P(, Release1, testing::ValuesIn(frozen_sources),
                         [](const auto& each) { return each.param.model + "_" + each.param.format; });

}  // namespace
}  // namespace bunshin::test
