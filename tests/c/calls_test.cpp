// Each call does what its C++ twin does.

#include <cstring>

#include "bunshin/hits.h"
#include "bunshin/skin.h"
#include "c/fixture.h"

namespace bunshin::test {
namespace {

using Calls = CTest;

template <class T>
bool same_bytes(const void* got, std::span<const T> want) {
    return want.empty() || std::memcmp(got, want.data(), want.size_bytes()) == 0;
}

template <class Got, class Want>
bool same_value(const Got& got, const Want& want) {
    return same_bytes(&got, std::span(&want, 1));
}

TEST_F(Calls, PlayAndTracks) {
    const bunshin_clone clone = spawn("walk");
    const CloneId id = id_of(clone);
    bunshin_play_def play = bunshin_default_play_def();
    play = {play.size, 0.3, 0.1, true, BUNSHIN_PLAYBACK_ONCE, 0, BUNSHIN_EASE_IN_OUT, BUNSHIN_BLEND_CROSS_FADE, 2};
    EXPECT_TRUE(ok(bunshin_clone_play(world, clone, clip("punch"), &play)));
    cpp.cross_fade(id, "punch", 0.3, {.playback = Playback::once, .speed = 2, .start = 0.1, .ease = Ease::in_out});

    bunshin_track_def track = bunshin_default_track_def();
    track = {track.size, 0.25, clip("run"), BUNSHIN_PLAYBACK_PING_PONG, 0, 0.5f, -1, true, true};
    EXPECT_TRUE(ok(bunshin_clone_set_track(world, clone, 5, &track)));
    cpp.set_track(id, 5, {"run", 0.5f, -1, 0.25, Playback::ping_pong, true, Priority::high});
    const bunshin_timing_def timing{sizeof timing, 0.05, 0.5, BUNSHIN_EASE_IN_OUT};
    EXPECT_TRUE(ok(bunshin_clone_set_track_weight(world, clone, 5, 1, &timing)));
    cpp.set_track_weight(id, 5, 1, {0.05, 0.5, Ease::in_out});
    EXPECT_TRUE(ok(bunshin_clone_set_track_speed(world, clone, 5, 3, nullptr)));
    cpp.set_track_speed(id, 5, 3);
    EXPECT_TRUE(ok(bunshin_clone_set_time_scale(world, clone, 2)));
    cpp.set_time_scale(id, 2);
    EXPECT_TRUE(ok(bunshin_world_step(world, 0.125)));
    cpp.step(0.125);
    EXPECT_EQ(hash(), cpp.state_hash());

    bunshin_event_info event;
    std::size_t count = 0;
    EXPECT_TRUE(ok(bunshin_world_get_events(world, nullptr, sizeof event, 0, &count)));
    ASSERT_EQ(count, 1u);
    EXPECT_TRUE(ok(bunshin_world_get_events(world, &event, sizeof event, 1, &count)));
    EXPECT_STREQ(event.name, "punch");
    EXPECT_EQ(event.kind, BUNSHIN_EVENT_FINISHED);
    EXPECT_EQ(event.fraction, cpp.events()[0].fraction);
    std::uint32_t current = 0;
    EXPECT_TRUE(ok(bunshin_clone_get_current_track(world, clone, 0, &current)));
    EXPECT_EQ(current, value_of(cpp.current_track(id)));
    EXPECT_TRUE(ok(bunshin_clone_get_track(world, clone, 5, &track, sizeof track)));
    EXPECT_EQ(track.position, value_of(cpp.track(id, 5)).position);
    EXPECT_EQ(track.clip, clip("run"));

    EXPECT_TRUE(ok(bunshin_clone_clear_track(world, clone, 5)));
    cpp.clear_track(id, 5);
    play = bunshin_default_play_def();
    play.fade = 0.2;
    play.blend = BUNSHIN_BLEND_INERTIAL;
    EXPECT_TRUE(ok(bunshin_clone_play(world, clone, clip("turn"), &play)));
    cpp.cross_fade(id, "turn", 0.2, {.blend = Blend::inertial});
    EXPECT_TRUE(ok(bunshin_clone_stop(world, clone, 0, 0.5)));
    cpp.stop(id, 0.5);
    EXPECT_EQ(hash(), cpp.state_hash());
}

TEST_F(Calls, PlacesJointsAndPoses) {
    const bunshin_clone clones[] = {spawn("walk"), spawn("punch", 2), spawn("crouch")};
    const std::uint32_t joints[] = {find(BUNSHIN_KIND_JOINT, "hand"), find(BUNSHIN_KIND_JOINT, "foot_l")};
    const bunshin_transform places[] = {{{1, 2, 3}, {0, 1, 0, 0}, {2, 2, 2}}, {{4, 5, 6}, {0, 0, 0, 1}, {1, 1, 1}}};
    EXPECT_TRUE(ok(bunshin_clones_set_transforms(world, clones, 2, places)));
    cpp.set_transform(id_of(clones[0]), {{1, 2, 3}, {0, 1, 0, 0}, {2, 2, 2}});
    cpp.set_position(id_of(clones[1]), {4, 5, 6});
    EXPECT_TRUE(ok(bunshin_clone_attach(world, clones[2], clones[1], joints[0], &places[1])));
    cpp.attach(id_of(clones[2]), id_of(clones[1]), "hand", {{4, 5, 6}});
    EXPECT_TRUE(refused(bunshin_clones_set_transforms(world, clones + 2, 1, places), BUNSHIN_INVALID_ARGUMENT, "[0]"));
    EXPECT_TRUE(ok(bunshin_clone_set_morph(world, clones[0], 0, 0.75f)));
    cpp.set_morph(id_of(clones[0]), 0, 0.75f);
    EXPECT_TRUE(ok(bunshin_clone_set_mesh_visible(world, clones[1], 1, false)));
    cpp.set_mesh_visible(id_of(clones[1]), 1, false);
    EXPECT_TRUE(ok(bunshin_world_step(world, 0.2)));
    cpp.step(0.2);
    EXPECT_EQ(hash(), cpp.state_hash());

    const bunshin_query_def query{sizeof query, BUNSHIN_SPACE_MODEL, 0.5f, false};
    bunshin_matrix got[6];
    EXPECT_TRUE(ok(bunshin_clone_get_joints(world, clones[1], joints, 2, &query, got)));
    const Mat3x4 hand = value_of(cpp.joint(id_of(clones[1]), "hand", {Space::model, 0.5f}));
    EXPECT_TRUE(same_value(got[0], hand));
    EXPECT_TRUE(ok(bunshin_clones_get_shown_joints(world, clones, 3, joints, 2, &query, got)));
    EXPECT_TRUE(near(std::bit_cast<Mat3x4>(got[2]), hand, 1e-3f));

    bunshin_pose_def pose = bunshin_default_pose_def();
    pose.fraction = 0.5f;
    EXPECT_TRUE(ok(bunshin_world_pose(world, &pose)));
    cpp.pose_with({.fraction = 0.5f, .bounds = false});
    const Crowd& want = cpp.crowds()[0];
    bunshin_crowd_info crowd;
    ASSERT_TRUE(ok(bunshin_world_get_crowd(world, 0, &crowd, sizeof crowd)));
    ASSERT_EQ(crowd.matrix_count, want.palettes().size());
    EXPECT_TRUE(same_bytes(crowd.palettes, want.palettes()));
    EXPECT_TRUE(same_bytes(crowd.clones, want.clones()));
    EXPECT_EQ(crowd.morph_weights[0], 0.75f);
    EXPECT_TRUE(refused(bunshin_world_get_crowd_matrices(world, 0, got, 2), BUNSHIN_INVALID_ARGUMENT, "room for 2"));
    EXPECT_TRUE(ok(bunshin_world_get_crowd_matrices(world, 0, got, 6)));
    EXPECT_TRUE(same_value(got[2], want.matrix(2)));
    std::vector<std::uint8_t> visible(3);
    EXPECT_TRUE(ok(bunshin_world_get_crowd_visibility(world, 0, 1, visible.data(), 3)));
    EXPECT_EQ(visible, (std::vector<std::uint8_t>{1, 0, 1}));
    bunshin_bounds bounds;
    EXPECT_TRUE(ok(bunshin_clone_get_bounds(world, clones[0], &bounds)));
    EXPECT_TRUE(same_value(bounds, value_of(cpp.bounds(id_of(clones[0])))));

    std::vector<bunshin_matrix> mine(figure()->palette_stride());
    pose.clones = &clones[1];
    pose.clone_count = 1;
    pose.into = mine.data();
    pose.into_count = mine.size();
    EXPECT_TRUE(ok(bunshin_world_pose(world, &pose)));
    const std::span palette = value_of(cpp.palette(id_of(clones[1])));
    for (std::size_t i = 0; i < palette.size(); ++i)
        EXPECT_TRUE(near(std::bit_cast<Mat3x4>(mine[i]), palette[i], 1e-5f));
}

TEST_F(Calls, MeshesForDrawing) {
    bunshin_model_info info;
    ASSERT_TRUE(ok(bunshin_model_get(model, &info, sizeof info)));
    EXPECT_EQ(info.fingerprint, figure()->fingerprint());
    EXPECT_EQ(info.joint_count, figure()->joints().size());
    bunshin_joint_info hand;
    ASSERT_TRUE(ok(bunshin_model_get_joint(model, find(BUNSHIN_KIND_JOINT, "hand"), &hand, sizeof hand)));
    EXPECT_EQ(hand.parent, find(BUNSHIN_KIND_JOINT, "forearm"));

    const Mesh& want = figure()->meshes()[0];
    bunshin_mesh_info mesh;
    ASSERT_TRUE(ok(bunshin_model_get_mesh(model, 0, &mesh, sizeof mesh)));
    ASSERT_EQ(mesh.vertex_count, want.positions.size());
    ASSERT_EQ(mesh.index_count, want.indices.size());
    EXPECT_TRUE(same_bytes(mesh.positions, std::span(want.positions)));
    EXPECT_TRUE(same_bytes(mesh.entries, std::span(want.entries)));
    EXPECT_TRUE(same_bytes(mesh.parts, std::span(want.parts)));

    const bunshin_clone clone = spawn("crouch");
    bunshin_skin_def job = bunshin_default_skin_def();
    EXPECT_TRUE(ok(bunshin_world_pose(world, nullptr)));
    EXPECT_TRUE(ok(bunshin_clone_get_palette(world, clone, &job.palette, &job.palette_count)));
    std::vector<bunshin_vec3> got(mesh.vertex_count);
    job.positions = got.data();
    job.vertex_count = got.size();
    EXPECT_TRUE(ok(bunshin_model_skin(model, 0, &job)));
    cpp.pose();
    std::vector<Vec3> skinned(got.size());
    EXPECT_TRUE(succeeds(skin(*figure(), 0, value_of(cpp.palette(id_of(clone))), {.positions = skinned})));
    EXPECT_TRUE(same_bytes<Vec3>(got.data(), skinned));
}

TEST_F(Calls, SnapshotsAsObjectsAndAsBytes) {
    spawn("walk");
    bunshin_snapshot *before = nullptr, *after = nullptr;
    bunshin_buffer* buffer = nullptr;
    ASSERT_TRUE(ok(bunshin_snapshot_create(&before)));
    ASSERT_TRUE(ok(bunshin_snapshot_create(&after)));
    EXPECT_TRUE(refused(bunshin_snapshot_write(before, &buffer), BUNSHIN_INVALID_ARGUMENT, "empty"));
    EXPECT_TRUE(ok(bunshin_world_save(world, before)));
    EXPECT_TRUE(ok(bunshin_world_step(world, tick)));
    EXPECT_TRUE(ok(bunshin_world_save(world, after)));
    EXPECT_TRUE(ok(bunshin_snapshot_compare(before, after, &buffer)));
    EXPECT_NE(spend(buffer), "");
    EXPECT_TRUE(ok(bunshin_world_restore(world, before)));
    EXPECT_EQ(hash(), cpp.state_hash());

    EXPECT_TRUE(ok(bunshin_snapshot_write(after, &buffer)));
    const std::string bytes = spend(buffer);
    EXPECT_TRUE(ok(bunshin_world_destroy(world)));
    EXPECT_TRUE(ok(bunshin_world_create(nullptr, &world)));
    EXPECT_NE(bunshin_world_restore_bytes(world, bytes.data(), bytes.size(), nullptr), BUNSHIN_OK);
    const bunshin_assets_def assets{sizeof assets, &model, 1};
    EXPECT_TRUE(ok(bunshin_world_restore_bytes(world, bytes.data(), bytes.size(), &assets)));
    cpp.step(tick);
    EXPECT_EQ(hash(), cpp.state_hash());
    EXPECT_TRUE(ok(bunshin_snapshot_destroy(before)));
    EXPECT_TRUE(ok(bunshin_snapshot_destroy(after)));
}

TEST_F(Calls, HitsPushesAndRays) {
    const bunshin_clone attacker = spawn("punch"), victim = spawn("stand", 0.8f);
    const bunshin_range swing{0, 0.4, "punch"};
    std::vector volumes(3, bunshin_default_volume_def());
    volumes[0].kind = BUNSHIN_VOLUME_ATTACK;
    volumes[0].joint = "hand";
    volumes[0].active = &swing;
    volumes[0].active_count = 1;
    volumes[1].joint = "hips";
    volumes[1].end_joint = "head";
    volumes[1].radius = volumes[2].radius = 0.5f;
    volumes[2].kind = BUNSHIN_VOLUME_PUSH;
    const bunshin_hit_rig_def def{sizeof def, volumes.data(), volumes.size()};
    const HitRigPtr want_rig =
        value_of(make_hit_rig(figure(), {{{.kind = VolumeKind::attack, .joint = "hand", .active = {{"punch", 0, 0.4}}},
                                          {.joint = "hips", .end_joint = "head", .radius = 0.5f},
                                          {.kind = VolumeKind::push, .radius = 0.5f}}}));

    bunshin_hit_rig* rig = nullptr;
    bunshin_hits* hits = nullptr;
    bunshin_hit_snapshot* before = nullptr;
    ASSERT_TRUE(ok(bunshin_hit_rig_create(model, &def, &rig)));
    ASSERT_TRUE(ok(bunshin_hits_create(&hits)));
    ASSERT_TRUE(ok(bunshin_hit_snapshot_create(&before)));
    Hits want;
    for (const bunshin_clone clone : {attacker, victim}) {
        EXPECT_TRUE(ok(bunshin_hits_add(hits, world, clone, rig, clone.slot + 1)));
        want.add(cpp, {id_of(clone), want_rig, clone.slot + 1});
    }
    const std::uint64_t first_hash = want.state_hash();
    EXPECT_TRUE(ok(bunshin_hits_save(hits, before)));
    EXPECT_TRUE(ok(bunshin_world_step(world, tick)));
    EXPECT_TRUE(ok(bunshin_hits_detect(hits, world, nullptr)));
    cpp.step(tick);
    want.detect(cpp);

    std::size_t count = 0;
    bunshin_hit_info hit;
    EXPECT_TRUE(ok(bunshin_hits_get_hits(hits, &hit, sizeof hit, 1, &count)));
    ASSERT_EQ(count, 1u);
    EXPECT_TRUE(same_value(hit, want.hits()[0]));
    bunshin_push_info push;
    EXPECT_TRUE(ok(bunshin_hits_get_pushes(hits, &push, sizeof push, 1, &count)));
    EXPECT_NEAR(push.depth, 0.2f, 1e-5f);
    bunshin_capsule way{{5, 1, 0}, {-5, 1, 0}, 0};
    bunshin_touch_info touch;
    EXPECT_TRUE(ok(bunshin_hits_cast(hits, world, &way, nullptr, &touch, sizeof touch)));
    EXPECT_EQ(id_of(touch.clone), id_of(victim));
    EXPECT_TRUE(ok(bunshin_hits_overlap(hits, world, &way, nullptr, &touch, sizeof touch, 1, &count)));
    EXPECT_EQ(count, 2u);
    way.to.x = 4;
    EXPECT_TRUE(ok(bunshin_hits_cast(hits, world, &way, nullptr, &touch, sizeof touch)));
    EXPECT_EQ(id_of(touch.clone), CloneId{});

    std::uint64_t state = 0;
    EXPECT_TRUE(ok(bunshin_hits_get_hash(hits, &state)));
    EXPECT_EQ(state, want.state_hash());
    EXPECT_TRUE(ok(bunshin_hits_restore(hits, before)));
    EXPECT_TRUE(ok(bunshin_hits_get_hash(hits, &state)));
    EXPECT_EQ(state, first_hash);
    EXPECT_TRUE(ok(bunshin_hit_rig_destroy(rig)));
    EXPECT_TRUE(ok(bunshin_hits_destroy(hits)));
    EXPECT_TRUE(ok(bunshin_hit_snapshot_destroy(before)));
}

}  // namespace
}  // namespace bunshin::test
