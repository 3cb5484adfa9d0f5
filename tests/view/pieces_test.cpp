#include "bunshin/pieces.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bunshin/clip_set.h"
#include "bunshin/draw_list.h"
#include "bunshin/library.h"
#include "bunshin/model_file.h"
#include "bunshin/scene.h"
#include "bunshin/skin.h"
#include "model/model_data.h"
#include "support/allocations.h"
#include "support/figure.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

enum TailorJoint : std::uint32_t { hips, chest, neck, skull, shoulder, elbow, wrist, holder };

/// A skeleton whose joints all have axes of their own, and a node for a mesh.
SceneDef tailors_skeleton(const std::string& name) {
    Random random(7);
    SceneDef scene{.name = name, .materials = {{.name = "cloth"}}};
    const auto add = [&](const char* joint, std::uint32_t parent, Vec3 place) {
        scene.nodes.push_back({joint, parent, to_matrix({place, random.rotation()}), MatrixSpace::global});
    };
    add("hips", no_index, {0, 1, 0});
    add("chest", hips, {0, 1.3f, 0});
    add("neck", chest, {0, 1.6f, 0});
    add("skull", neck, {0, 1.7f, 0});
    add("shoulder", chest, {0.2f, 1.5f, 0});
    add("elbow", shoulder, {0.5f, 1.5f, 0});
    add("wrist", elbow, {0.8f, 1.5f, 0});
    scene.nodes.push_back({name + "_mesh", no_index, {}, MatrixSpace::global});
    return scene;
}

/// Triangles around these joints, each vertex weighted to two of them.
SceneDef garment(const std::string& name, const std::vector<std::uint32_t>& joints, float reach = 0.25f) {
    Random random(joints[0]);
    SceneDef scene = tailors_skeleton(name);
    MeshDef mesh{.name = name, .node = holder, .materials = {0}, .skin = {.nodes = joints}};
    for (std::uint32_t point = 0; point < 24; ++point) {
        const std::size_t first = point % joints.size();
        mesh.points.push_back(position_of(scene.nodes[joints[first]].matrix) + random.vector(reach));
        mesh.corners.push_back(point);
        mesh.skin.weights.resize(mesh.points.size() * joints.size());
        mesh.skin.weights[point * joints.size() + first] += 0.7f;
        mesh.skin.weights[point * joints.size() + (first + 1) % joints.size()] += 0.3f;
    }
    scene.meshes = {mesh};
    return scene;
}

SceneDef with_a_dance(SceneDef scene) {
    Random random(3);
    ClipDef& clip = scene.clips.emplace_back(ClipDef{"dance", 30});
    for (std::uint32_t joint = hips; joint <= wrist; ++joint) {
        const Quat start = random.rotation();
        clip.nodes.push_back({.node = joint, .times = {0, 1}, .rotations = {start, start * random.rotation(1)}});
    }
    return scene;
}

SceneDef with_a_morph(SceneDef scene, const std::string& name, Vec3 offset) {
    MeshDef& mesh = scene.meshes[0];
    mesh.shapes.push_back({static_cast<std::uint32_t>(scene.morphs.size()), std::vector(mesh.points.size(), offset)});
    scene.morphs.push_back({name});
    return scene;
}

/// The same garment, as if it had been bound with the elbow bent.
SceneDef bound_bent(SceneDef scene) {
    SkinDef& skin = scene.meshes[0].skin;
    for (const std::uint32_t node : skin.nodes)
        skin.bind_matrices.push_back(scene.nodes[node].matrix *
                                     to_matrix({{}, axis_angle(z_axis, node == elbow ? 1 : 0)}));
    return scene;
}

const ModelPtr& whole_body() {
    static const ModelPtr model = value_of(
        make_model(with_a_morph(with_a_dance(garment("body", {hips, chest, neck, skull, shoulder, elbow, wrist}, 0.1f)),
                                "grin", {0, 0, 0.1f})));
    return model;
}

PiecePtr fitted(const SceneDef& scene, const ModelPtr& body = whole_body()) {
    return value_of(fit_piece(body, value_of(make_model(scene))));
}

float farthest_from_any(std::span<const Vec3> points, std::span<const Vec3> others) {
    float farthest = 0;
    for (const Vec3 point : points) {
        float nearest = HUGE_VALF;
        for (const Vec3 other : others) nearest = std::min(nearest, length(point - other));
        farthest = std::max(farthest, nearest);
    }
    return farthest;
}

class Pieces : public testing::Test {
protected:
    CloneId dress(const std::vector<PiecePtr>& pieces, Vec3 place = {2, 0, 0}) {
        const CloneId clone = value_of(
            world.spawn({.model = pieces[0]->body(), .transform = {place, axis_angle(y_axis, 1)}, .clip = "dance"}));
        for (const PiecePtr& piece : pieces) EXPECT_TRUE(succeeds(outfits.wear(world, clone, piece)));
        return clone;
    }

    void draw(DrawOptions options = {}, const Camera& camera = {.position = {0, 1, 50}}) {
        options.outfits = &outfits;
        list.begin(camera);
        EXPECT_TRUE(succeeds(list.add(world, options)));
        list.finish();
    }

    void show(const PoseOptions& pose = {}, const DrawOptions& options = {}) {
        EXPECT_TRUE(succeeds(world.step(0.2)));
        EXPECT_TRUE(succeeds(world.pose_with(pose)));
        draw(options);
    }

    std::vector<DrawInstance> instances_of(const PiecePtr& piece) const {
        std::vector<DrawInstance> found;
        for (const DrawBatch& batch : list.batches()) {
            const auto all = list.instances().subspan(batch.first_instance, batch.instance_count);
            if (batch.model == piece->model()) found.insert(found.end(), all.begin(), all.end());
        }
        return found;
    }

    /// The first wearer's vertices in the world, as a renderer finds them.
    std::vector<Vec3> drawn(const PiecePtr& piece, bool before = false) const {
        std::vector<Mat3x4> matrices(list.palettes().begin(), list.palettes().end());
        for (const std::span<const Mat3x4> part : list.borrowed_palettes())
            matrices.insert(matrices.end(), part.begin(), part.end());
        const std::uint32_t index = instances_of(piece).at(0).object;
        const DrawObject& object = list.objects()[index];
        const DrawPrevious pose =
            before ? list.previous()[index] : DrawPrevious{object.transform, object.first_matrix, object.first_morph};
        const Model& model = *piece->model();
        std::vector<Vec3> points(model.meshes()[0].positions.size());
        EXPECT_TRUE(succeeds(skin(model, 0, std::span(matrices).subspan(pose.first_matrix), {points},
                                  {list.morph_weights().subspan(pose.first_morph, model.morphs().size())})));
        for (Vec3& point : points) {
            point = transform_point(pose.transform, point);
            EXPECT_TRUE(before || merge(object.bounds, {point, point}) == object.bounds) << model.name();
        }
        return points;
    }

    /// The scene's own sum of weight * joint * inverse bind * point, with the clone's joints.
    void expect_on(CloneId clone, const SceneDef& scene, const PiecePtr& piece, Vec3 morphed = {}) const {
        const MeshDef& mesh = scene.meshes[0];
        const SkinDef& skin = mesh.skin;
        std::vector<Vec3> wanted(mesh.points.size());
        for (std::size_t i = 0; i < skin.nodes.size(); ++i) {
            const NodeDef& node = scene.nodes[skin.nodes[i]];
            const Mat3x4 matrix = value_of(world.joint(clone, node.name.substr(node.name.find(':') + 1))) *
                                  inverse(skin.bind_matrices.empty() ? node.matrix : skin.bind_matrices[i]);
            for (std::size_t point = 0; point < wanted.size(); ++point) {
                wanted[point] = wanted[point] + transform_point(matrix, mesh.points[point] + morphed) *
                                                    skin.weights[point * skin.nodes.size() + i];
            }
        }
        const std::vector<Vec3> got = drawn(piece);
        EXPECT_LT(std::max(farthest_from_any(got, wanted), farthest_from_any(wanted, got)), 1e-3f) << scene.name;
    }

    World world;
    Outfits outfits;
    DrawList list;
};

TEST_F(Pieces, FollowIkAndScaledJointsWithTheirOwnBindsFromAnyMemory) {
    SceneDef sleeve = garment("sleeve", {shoulder, elbow, wrist});
    for (NodeDef& node : sleeve.nodes) node.name = "rig:" + node.name;
    const SceneDef bent = bound_bent(garment("bent", {shoulder, elbow, wrist}));
    const PiecePtr shared = fitted(sleeve), own = fitted(bent);
    EXPECT_TRUE(shared->shares_palette());
    EXPECT_FALSE(own->shares_palette());
    const CloneId clone = dress({own, shared});
    std::vector<Mat3x4> memory(world.palette_matrices());
    for (int edits = 0; edits < 3; ++edits) {
        if (edits == 1) world.reach(clone, "wrist", {.target = {2, 1.4f, 0.4f}});
        if (edits == 2) world.set_joint(clone, "elbow", {.scale = Vec3{4, 4, 4}});
        for (int way = 0; way < 3; ++way) {
            way < 2 ? show({}, {.borrow_palettes = way == 1}) : show({.into = memory}, {.posed_into = memory});
            expect_on(clone, sleeve, shared);
            expect_on(clone, bent, own);
            EXPECT_EQ(list.objects().size(), 2u) << "a piece that shares the palette shares the object";
        }
    }
    std::vector<Mat3x4> palette(own->model()->palette_size());
    ASSERT_TRUE(succeeds(own->palette(memory, palette)));
    EXPECT_TRUE(std::ranges::equal(palette, list.palettes()));
    EXPECT_TRUE(fails_with(own->palette(memory, {}), "room for 3"));
}

TEST_F(Pieces, HaveThePreviousPoseOfTheirClone) {
    const SceneDef glove = with_a_morph(garment("glove", {wrist}), "grin", {0.1f, 0, 0});
    const std::vector<PiecePtr> pieces = {fitted(glove), fitted(bound_bent(garment("bent", {shoulder, elbow}))),
                                          fitted(garment("vest", {hips, chest}))};
    const CloneId clone = dress(pieces);
    for (const bool borrow : {false, true}) {
        show({.keep_previous = true}, {.borrow_palettes = borrow});
        const std::vector<std::vector<Vec3>> before = {drawn(pieces[0]), drawn(pieces[1]), drawn(pieces[2])};
        world.set_morph(clone, "grin", borrow ? 0 : 1);
        world.move(clone, {x_axis});
        show({.keep_previous = true}, {.borrow_palettes = borrow});
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            EXPECT_TRUE(drawn(pieces[i], true) == before[i]) << i;
            EXPECT_FALSE(drawn(pieces[i]) == before[i]) << i;
        }
    }
}

TEST_F(Pieces, ASecondSkinStaysOnTheFirstAtEveryLevelOfDetail) {
    const ModelPtr ninja = value_of(Library().load(project_file("assets/ninja.glb")));
    const PiecePtr twin = value_of(fit_piece(ninja, ninja));
    const CloneId clone = value_of(world.spawn({.model = ninja, .clip = "run_forward_root", .start = 0.3}));
    ASSERT_TRUE(succeeds(outfits.wear(world, clone, twin)));
    std::vector<Vec3> finer, own(ninja->meshes()[0].positions.size());
    for (const PoseDetail detail : {PoseDetail::full, PoseDetail::low}) {
        ASSERT_TRUE(succeeds(world.pose_with({.detail = detail})));
        draw();
        ASSERT_TRUE(succeeds(skin(*ninja, 0, value_of(world.palette(clone)), {own})));
        const std::vector<Vec3> worn = drawn(twin);
        EXPECT_TRUE(std::ranges::equal(worn, own, [](Vec3 a, Vec3 b) { return length(a - b) < 1e-5f; }));
        EXPECT_FALSE(own == std::exchange(finer, own));
    }
}

TEST_F(Pieces, AHeadGoesOnABodyThatHasNoneAndItsFaceMoves) {
    const ModelPtr headless = value_of(make_model(with_a_dance(garment("trunk", {hips, chest}))));
    const SceneDef face = with_a_morph(garment("head", {chest, neck, skull}), "grin", {0, 0, 2});
    const ModelPtr head = value_of(make_model(face));
    EXPECT_TRUE(fails_with(fit_piece(headless, head), "no entry for 'neck' and 'skull'; see with_room_for"));
    const ModelPtr roomy = value_of(with_room_for(headless, head));
    EXPECT_EQ(value_of(with_room_for(roomy, head)), roomy);
    EXPECT_TRUE(roomy->data().binding.rigid);
    EXPECT_EQ(farthest_apart(*headless, 0, *roomy, 0, 0.4f), 0);

    const ModelPtr set = value_of(make_model(with_a_dance(tailors_skeleton("moves")), {.bake = {.clips_only = true}}));
    const ModelPtr on_a_set = value_of(with_clips(value_of(make_model(garment("trunk", {hips, chest}))), set));
    for (const ModelPtr& body : {roomy, value_of(read_model(value_of(write_model(*roomy)))),
                                 value_of(with_clips(roomy, set)), value_of(with_room_for(on_a_set, head))}) {
        const PiecePtr piece = value_of(fit_piece(body, head));
        EXPECT_TRUE(piece->shares_palette());
        const CloneId clone = dress({piece});
        show({.detail = PoseDetail::low});
        expect_on(clone, face, piece);
        ASSERT_TRUE(succeeds(world.set_morph(clone, "grin", 0.5f)));
        show();
        expect_on(clone, face, piece, {0, 0, 1});
        ASSERT_TRUE(succeeds(outfits.set_morph(clone, piece, "grin", -1)));
        show();
        expect_on(clone, face, piece, {0, 0, -2});
    }
}

TEST_F(Pieces, RigidMeshesFollowTheirNodesInAnyUnitEvenMirrored) {
    const SceneDef wanted = garment("pad", {elbow});
    for (const Vec3 scale : {Vec3{1, 1, 1}, Vec3{-2, 1, 1}}) {
        SceneDef pad = wanted;
        for (NodeDef& node : pad.nodes) node.matrix = node.matrix * to_matrix({.scale = {0.01f, 0.01f, 0.01f}});
        pad.nodes[holder] = {"pad", elbow, to_matrix({.scale = scale}), MatrixSpace::global};
        pad.meshes[0].skin = {};
        for (Vec3& point : pad.meshes[0].points) point.x /= scale.x;
        const PiecePtr piece = fitted(pad);
        const CloneId clone = dress({piece});
        show();
        expect_on(clone, wanted, piece);
        const Mesh& mesh = piece->model()->meshes()[0];
        const auto corner = [&](int i) { return mesh.positions[mesh.indices[i]]; };
        EXPECT_TRUE(
            near(normalize(cross(corner(1) - corner(0), corner(2) - corner(0))), mesh.normals[mesh.indices[0]], 1e-3f));
    }
}

TEST_F(Pieces, HaveLooksOfTheirOwnOnEachClone) {
    const PiecePtr vest = fitted(garment("vest", {hips, chest}));
    const CloneId plain = dress({vest}), red = dress({vest}), bare = dress({vest});
    ASSERT_TRUE(succeeds(outfits.set_material(red, vest, "cloth", {.diffuse = Color{1, 0, 0, 1}})));
    ASSERT_TRUE(succeeds(outfits.set_mesh_visible(bare, vest, "vest", false)));
    ASSERT_TRUE(succeeds(world.set_mesh_visible(plain, "body", false)));
    const Outfits earlier = outfits;
    ASSERT_TRUE(succeeds(outfits.set_material(red, vest, "cloth", {.diffuse = Color{0, 1, 0, 1}})));
    outfits = earlier;
    show();
    const std::vector<DrawInstance> worn = instances_of(vest);
    ASSERT_EQ(worn.size(), 2u);
    EXPECT_EQ(list.materials()[worn[0].material].diffuse, Color{});
    EXPECT_EQ(list.materials()[worn[1].material].diffuse, (Color{1, 0, 0, 1}));

    ASSERT_TRUE(succeeds(outfits.wear(world, bare, vest)));
    draw();
    EXPECT_EQ(instances_of(vest).size(), 3u);
    const std::size_t before = allocations().count;
    draw();
    EXPECT_EQ(allocations().count, before);

    EXPECT_TRUE(fails_with(outfits.set_material(red, vest, "silk", {}), "'cloth'"));
    EXPECT_TRUE(fails_with(outfits.set_material(red, vest, 0, {.alpha = 2}), "alpha"));
    outfits.take_off(red, vest);
    EXPECT_TRUE(fails_with(outfits.set_mesh_visible(red, vest, 0, true), "does not wear 'vest'"));
}

TEST_F(Pieces, TheirKeyedVisibilityFollowsItsMorph) {
    Rig rig = figure_rig();
    rig.meshes.resize(1);
    rig.meshes[0].visibility_morphs = {1};
    rig.morphs.push_back({.name = "visor", .rest_weight = 1, .visibility = true});
    const PiecePtr visor = value_of(fit_piece(figure(), build(rig)));
    const CloneId clone = value_of(world.spawn({.model = figure()}));
    ASSERT_TRUE(succeeds(outfits.wear(world, clone, visor)));
    show();
    EXPECT_EQ(instances_of(visor).size(), 1u);
    ASSERT_TRUE(succeeds(outfits.set_morph(clone, visor, "visor", 0)));
    show();
    EXPECT_TRUE(instances_of(visor).empty());
    ASSERT_TRUE(succeeds(outfits.set_mesh_visible(clone, visor, 0, true)));
    show();
    EXPECT_TRUE(instances_of(visor).empty());
}

TEST_F(Pieces, AreKeptWhereOnlyTheyAreInView) {
    const PiecePtr banner = fitted(garment("banner", {chest}, 6));
    const CloneId clone = dress({banner}, {});
    show();
    const Vec3 tip = std::ranges::max(drawn(banner), {}, &Vec3::x);
    const Camera narrow{.position = tip + Vec3{0, 0, 2}, .target = tip, .field_of_view = 0.1f};
    draw({}, narrow);
    EXPECT_EQ(instances_of(banner).size(), 1u);
    outfits.take_off(clone);
    draw({}, narrow);
    EXPECT_TRUE(list.objects().empty());
}

TEST_F(Pieces, ComeBackWithTheirCloneAndDoNotPassToTheNextInItsSlot) {
    const SceneDef scene = garment("vest", {hips, chest});
    const PiecePtr vest = fitted(scene);
    PiecePtr hat = fitted(garment("hat", {skull}));
    const CloneId first = dress({vest});
    const Snapshot start = world.save();
    ASSERT_TRUE(succeeds(world.destroy(first)));
    EXPECT_TRUE(fails_with(outfits.wear(world, first, hat), "destroyed"));
    const CloneId second = dress({hat});
    ASSERT_EQ(second.slot, first.slot);
    show();
    EXPECT_TRUE(instances_of(vest).empty());
    EXPECT_EQ(instances_of(hat).size(), 1u);

    ASSERT_TRUE(succeeds(world.restore(start)));
    EXPECT_EQ(outfits.pieces(first), std::vector{vest});
    show();
    expect_on(first, scene, vest);
    EXPECT_TRUE(instances_of(hat).empty());

    outfits.take_off(second);
    EXPECT_EQ(hat.use_count(), 1);
    for (CloneId clone = first; clone.generation < first.generation + 4; clone = dress({hat})) world.destroy(clone);
    EXPECT_EQ(vest.use_count(), 1) << "a slot forgets";
}

TEST_F(Pieces, WhatDoesNotFitIsNamed) {
    SceneDef braid = garment("braid", {neck, skull});
    braid.nodes[skull].name = "tress";
    const ModelPtr hair = value_of(make_model(braid));
    EXPECT_TRUE(fails_with(fit_piece(whole_body(), hair), "the body lacks the joints 'tress'; see"));
    const PiecePtr stiff = value_of(fit_piece(whole_body(), hair, {.stiff_extra_joints = true}));
    const CloneId clone = dress({stiff});
    show();
    braid.meshes[0].skin.nodes = {neck, neck};
    expect_on(clone, braid, stiff);

    EXPECT_TRUE(
        fails_with(fit_piece(whole_body(), build(Rig{.joints = {{"wing"}}, .meshes = {random_mesh(1, 3, 1, 1)}}),
                             {.stiff_extra_joints = true}),
                   "lacks the joints 'wing'"));
    SceneDef turned = garment("turned", {shoulder, elbow});
    for (NodeDef& node : turned.nodes) node.matrix = to_matrix({position_of(node.matrix), axis_angle(y_axis, 3)});
    EXPECT_TRUE(
        fails_with(fit_piece(whole_body(), value_of(make_model(turned))), "other axes; see 'shoulder' and 'elbow'"));
    EXPECT_TRUE(fails_with(fit_piece(whole_body(), value_of(make_model(tailors_skeleton("bones")))), "no mesh"));
    EXPECT_TRUE(fails_with(fit_piece(whole_body(), value_of(in_convention(hair, {.metres_per_unit = 0.01}))), "units"));
    EXPECT_TRUE(fails_with(fit_piece(nullptr, hair), "no body"));
    EXPECT_TRUE(fails_with(outfits.wear(world, value_of(world.spawn({.model = hair})), stiff), "another model"));
    EXPECT_TRUE(fails_with(outfits.wear(world, clone, nullptr), "no piece"));
}

}  // namespace
}  // namespace bunshin::test
