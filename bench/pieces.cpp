// What a modular piece adds to a frame with a draw list, as a share of a clone's plain frame. The cases take turns.

#include "bunshin/pieces.h"

#include <fmt/format.h>

#include "bench/workload.h"
#include "bunshin/draw_list.h"
#include "cli/environment.h"
#include "cli/report.h"
#include "model/model_data.h"
#include "support.h"

namespace bunshin::bench {
namespace {

using cli::check;
using cli::take;

constexpr std::size_t clones = 10000, pieces_each = 4, kinds = 12;
constexpr int warm_up_rounds = 3, rounds = 41;

/// The body's largest mesh in one material, as another model.
ModelPtr make_piece(const Model& body, bool morphed, bool bound_otherwise) {
    const detail::ModelData& whole = body.data();
    detail::ModelData data{.joints = whole.joints, .placements = whole.placements, .materials = {{}}};
    Mesh& mesh = data.meshes.emplace_back(
        std::ranges::max(whole.meshes, {}, [](const Mesh& each) { return each.positions.size(); }));
    mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size()), 0}};
    mesh.morph_targets.clear();
    if (morphed) data.morphs.resize(4);
    detail::Skeleton skeleton = *whole.binding.rig;
    for (std::size_t entry = 0; bound_otherwise && entry < skeleton.palette.size(); entry += 2)
        skeleton.palette[entry].inverse_bind.m[0][3] += 0.01f;
    const detail::ClipTracks rest_pose;
    return take(seal_model(std::move(data), std::move(skeleton), {&rest_pose, 1}));
}

struct Case {
    std::string name;
    Outfits outfits;
    std::vector<double> shares, times;
};

Case dressed(std::string name, const World& world, bool morphed, bool bound_otherwise) {
    const Crowd& crowd = world.crowds()[0];
    const ModelPtr model = make_piece(*crowd.model(), morphed, bound_otherwise);
    std::vector<PiecePtr> wardrobe(kinds);
    for (PiecePtr& piece : wardrobe) piece = take(fit_piece(crowd.model(), model));
    Case result{std::move(name)};
    Draws draws;
    for (const CloneId clone : crowd.clones()) {
        for (std::size_t place = 0; place < pieces_each; ++place) {
            const std::size_t kind = place + pieces_each * draws.below(kinds / pieces_each);
            check(result.outfits.wear(world, clone, wardrobe[kind]));
        }
    }
    return result;
}

void measure() {
    const ModelPtr body = bench_model();
    World world({.simd = cli::simd_cap()});
    spawn_blends(world, body, random_blends(*body, clones));
    std::vector<Case> cases = {dressed("a piece that shares the palette", world, false, false),
                               dressed("with four morphs", world, true, false),
                               dressed("the whole body, bound in another pose", world, false, true)};
    DrawList list;
    const auto time_list = [&](const Outfits* outfits) {
        check(world.pose_with({}));
        const double start = thread_nanoseconds();
        list.begin({.position = {0, 1, 20}});
        check(list.add(world, {.borrow_palettes = true, .outfits = outfits}));
        list.finish();
        return thread_nanoseconds() - start;
    };
    for (int round = -warm_up_rounds; round < rounds; ++round) {
        const double start = thread_nanoseconds();
        run_frame(world);
        const double plain = thread_nanoseconds() - start, undressed = time_list(nullptr);
        for (Case& each : cases) {
            const double added = (time_list(&each.outfits) - undressed) / pieces_each;
            if (round < 0) continue;
            each.times.push_back(added / clones);
            each.shares.push_back(added / plain);
        }
    }
    fmt::print("{} clones of {} in {} pieces each, with {}\n", clones, body->name(), pieces_each,
               simd_name(world.simd()));
    for (const Case& each : cases)
        fmt::print("  {:40} {:6.1f} ns a piece {:6.3f}\n", each.name, median(each.times), median(each.shares));
}

}  // namespace
}  // namespace bunshin::bench

int main() { bunshin::bench::measure(); }
