#include "bunshin/model_file.h"

#include <cstddef>
#include <cstring>
#include <tuple>

#include "base/hash.h"
#include "bunshin/skin.h"
#include "model/file_header.h"
#include "pose/chain.h"
#include "pose/query.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

using Bytes = std::vector<std::byte>;

/// Baked from a scene made in code: three scaled and turned joints with a socket, a morphed dual-quaternion skin, a
/// hidden blade, and clips with every kind of track. It must load for ever, so it is never written again.
std::filesystem::path version_1() { return project_file("tests/model/version_1.bunshin"); }

Bytes version_1_bytes() {
    const std::string file = read_file(version_1());
    return {bytes_of(file).begin(), bytes_of(file).end()};
}

/// Gives the header the size and checksum of the body as it now is.
Bytes resealed(Bytes file) {
    const auto body = std::span(file).subspan(sizeof(detail::FileHeader));
    const detail::FileHeader header{.body_size = static_cast<std::uint32_t>(body.size()),
                                    .checksum = detail::hash_bytes(body, detail::file_version)};
    std::memcpy(file.data(), &header, sizeof header);
    return file;
}

std::vector<Vec3> skinned(const Model& model, const detail::Recipe& recipe, std::uint32_t mesh) {
    const detail::Binding& binding = model.data().binding;
    std::vector<Mat3x4> palette;
    palette.reserve(binding.rig->palette.size());
    for (const detail::PaletteEntry& entry : binding.rig->palette) {
        palette.push_back(detail::bone_matrix(binding, recipe, entry.bone) * entry.inverse_bind);
    }
    std::vector<float> weights(model.morphs().size());
    detail::morph_weights(model.data(), recipe, weights);
    std::vector<Vec3> positions(model.meshes()[mesh].positions.size());
    EXPECT_TRUE(succeeds(skin(model, mesh, palette, {.positions = positions}, {.morph_weights = weights})));
    return positions;
}

TEST(ModelFile, Version1PosesAsItsSceneDid) {
    struct Expected {
        std::uint32_t clip;
        float time;
        Vec3 socket, morphed_vertex;  // from the scene's exact evaluator
    };
    const Expected poses[] = {
        {0, 0.05f, {-0.2499f, 5.7105f, -0.8004f}, {-0.3251f, 7.9034f, 0.5984f}},
        {0, 0.10f, {-0.3898f, 5.8485f, -0.7022f}, {-0.5397f, 8.9579f, 1.1995f}},
        {1, 0.09f, {-0.1507f, 5.5415f, -0.8765f}, {0.0722f, 7.9110f, 0.2891f}},
        {1, 0.15f, {-0.3898f, 5.8485f, -0.7022f}, {-0.6233f, 8.4065f, 1.0578f}},
        {2, 0.00f, {1.2318f, 5.3883f, 0.1689f}, {0.5962f, 7.3123f, 1.0913f}},
    };
    const ModelPtr model = value_of(read_model(version_1()));
    const std::uint32_t socket = value_of(model->find_joint("socket"));
    const std::uint32_t vertex = model->meshes()[0].morph_targets[0].vertices[0];
    for (const Expected& pose : poses) {
        const detail::Sample sample{pose.clip, pose.time};
        const detail::Recipe recipe{.base = {&sample, 1}};
        EXPECT_TRUE(near(position_of(detail::joint_matrix(model->data(), recipe, socket)), pose.socket, 6e-4f));
        EXPECT_TRUE(near(skinned(*model, recipe, 0)[vertex], pose.morphed_vertex, 6e-4f));
    }
    for (std::uint32_t joint = 0; joint < socket; ++joint) {
        const detail::JointPlacement& placement = model->data().placements[joint];
        ASSERT_TRUE(placement.movable);
        EXPECT_TRUE(near(to_matrix(to_bone_local(placement, model->joints()[joint].rest)),
                         to_matrix(model->data().binding.rig->bones[placement.bone].rest), 1e-6f));
    }
}

void expect_version_1_materials(const Model& model) {
    const Material& material = model.materials()[value_of(model.find_material("fancy"))];
    EXPECT_EQ((std::vector{material.diffuse, material.ambient, material.specular, material.emissive}),
              (std::vector<Color>{{.1f, .2f, .3f, .4f}, {.5f, .6f, .7f, 1}, {.8f, .7f, .6f, 1}, {.3f, .2f, .1f, 1}}));
    EXPECT_EQ(std::tie(material.shininess, material.uv_set, material.wrap_u, material.wrap_v),
              std::tuple(40.0f, 1u, TextureWrap::clamp, TextureWrap::mirror));
    EXPECT_EQ(
        std::tie(material.smooth, material.alpha_mode, material.alpha_cutoff, material.double_sided, material.unlit),
        std::tuple(false, AlphaMode::mask, 0.25f, true, true));
    EXPECT_EQ(material.texture->width, 2u);
    EXPECT_EQ(material.texture->pixels, (std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6, 7, 8}));
    EXPECT_EQ(material.normal_texture->name, "bumps");
    EXPECT_EQ(material.emissive_texture, material.texture);
    EXPECT_EQ(model.materials()[0].texture, nullptr);
}

void expect_version_1_meshes(const Model& model) {
    const Mesh& mesh = model.meshes()[0];
    EXPECT_EQ(std::tie(mesh.name, mesh.joint, mesh.visible, mesh.influences), std::tuple("skin", 1u, true, 2u));
    EXPECT_EQ(mesh.normals[0], (Vec3{0, 0, 1}));
    EXPECT_EQ(mesh.tangents[0], (Vec4{1, 0, 0, -1}));
    EXPECT_EQ(mesh.uv_sets[1][0], (Vec2{0.25f, 0.75f}));
    EXPECT_EQ(mesh.colors[0], (Color{.1f, .2f, .3f, .4f}));
    EXPECT_EQ(mesh.uv_sets[0][mesh.indices[7]].x, 7);
    EXPECT_EQ(std::tie(mesh.parts[0].first_index, mesh.parts[0].index_count, mesh.parts[0].material),
              std::tuple(0u, 3u, 1u));
    EXPECT_EQ(mesh.dual_quaternion[0], 0.5f);
    const MorphTarget& target = mesh.morph_targets[0];
    EXPECT_EQ(model.morphs()[target.morph].name, "smile");
    EXPECT_EQ(target.ramp.size(), 3u);
    EXPECT_EQ((std::vector{target.positions[0], target.normals[0], target.tangents[0]}),
              (std::vector<Vec3>{{0, .5f, .25f}, {.5f, 0, 0}, {0, .5f, 0}}));
    EXPECT_FALSE(model.meshes()[value_of(model.find_mesh("blade"))].visible);
}

TEST(ModelFile, EveryFieldOfVersion1IsReadAndWrittenAgain) {
    const ModelPtr stored = value_of(read_model(version_1()));
    const ModelPtr rewritten = value_of(read_model(value_of(write_model(*stored))));
    EXPECT_EQ(rewritten->fingerprint(), stored->fingerprint());
    for (const ModelPtr& model : {stored, rewritten}) {
        expect_version_1_materials(*model);
        expect_version_1_meshes(*model);
        const Clip& clip = model->clips()[0];
        EXPECT_EQ(std::tie(model->name(), clip.name, clip.duration, clip.frame_rate, clip.moves),
                  std::tuple("model", "wave", 0.2f, 20.0f, true));
        EXPECT_NEAR(clip.error_at_keys, 3.369e-5, 1e-8);
        EXPECT_NEAR(clip.error_between_keys, 4.953e-5, 1e-8);
    }
}

TEST(ModelFile, Version1KeepsItsConvention) {
    const ModelPtr model = value_of(read_model(project_file("tests/model/version_1_convention.bunshin")));
    EXPECT_EQ(model->convention(), (Convention{Handedness::left, Axis::plus_z, Axis::plus_x, 0.01}));
    const detail::Sample sample{0, 0.05f};
    const Mat3x4 socket =
        detail::joint_matrix(model->data(), {.base = {&sample, 1}}, value_of(model->find_joint("socket")));
    EXPECT_TRUE(near(position_of(socket), {-80.04f, 24.99f, 571.05f}, 0.06f));
}

TEST(ModelFile, RandomRigsComeBackTheSameAndGiveTheSameBytes) {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        Rig rig = random_rig(seed, {.scaled = seed % 2 == 0, .sparse = seed % 3 == 0});
        rig.meshes = {random_mesh(seed, 30, 24, 4)};
        rig.materials = {{}};
        const ModelPtr model = build(rig);
        const Bytes file = value_of(write_model(*model));
        const ModelPtr loaded = value_of(read_model(file));
        EXPECT_EQ(loaded->fingerprint(), model->fingerprint());
        EXPECT_EQ(loaded->data().binding.rigid, model->data().binding.rigid);
        const detail::Sample sample{1, 0.3f};
        EXPECT_EQ(skinned(*loaded, {.base = {&sample, 1}}, 0), skinned(*model, {.base = {&sample, 1}}, 0));
        EXPECT_TRUE(value_of(write_model(*loaded)) == file);
    }
}

TEST(ModelFile, MemoryNeedsNoAlignment) {
    Bytes shifted = version_1_bytes();
    shifted.insert(shifted.begin(), std::byte{0});
    EXPECT_FALSE(is_model_file(shifted));
    EXPECT_TRUE(succeeds(read_model(std::span(shifted).subspan(1))));
}

TEST(ModelFile, ANewerVersionIsRefusedByNumber) {
    Bytes file = version_1_bytes();
    file[offsetof(detail::FileHeader, version)] = std::byte{42};
    EXPECT_TRUE(is_model_file(file));
    EXPECT_TRUE(fails_with(read_model(file), "version 42"));
    EXPECT_EQ(read_model(file).error().code, ErrorCode::unsupported);
}

TEST(ModelFile, ErrorsNameTheFileAndTheCause) {
    const TempFolder folder;
    EXPECT_EQ(read_model(folder.path() / "none.bunshin").error().code, ErrorCode::not_found);
    EXPECT_TRUE(fails_with(read_model(folder.write("a.bunshin", "")), "a.bunshin: the file is empty"));
    EXPECT_TRUE(fails_with(read_model(folder.write("b.bunshin", "glTF")), "b.bunshin: it is not a .bunshin file"));
    EXPECT_FALSE(read_model(folder.path()));
    EXPECT_TRUE(fails_with(read_model(version_1(), {.file_bytes = 100}), "limits.file_bytes"));
    EXPECT_TRUE(fails_with(read_model(version_1(), {.expanded_bytes = 100}), "limits.expanded_bytes"));
    EXPECT_TRUE(fails_with(read_model(version_1(), {.nodes = 3}), "limits.nodes"));
}

TEST(ModelFile, EveryCutAndEveryChangedByteIsRefused) {
    const Bytes file = version_1_bytes();
    for (std::size_t at = 0; at < file.size(); ++at) {
        ASSERT_FALSE(read_model(Bytes(file.data(), file.data() + at))) << at;
        Bytes changed = file;
        changed[at] ^= std::byte{1};
        ASSERT_FALSE(read_model(changed)) << at;
    }
}

TEST(ModelFile, DamageBehindARightChecksumIsRefusedOrHarmless) {
    const Bytes file = version_1_bytes();
    std::size_t refused = 0;
    const auto load_and_pose = [&](Bytes damaged) {
        const Result<ModelPtr> model = read_model(resealed(std::move(damaged)), {.expanded_bytes = 1 << 18});
        refused += model ? 0 : 1;
        for (std::uint32_t clip = 0; model && clip <= (*model)->clips().size(); ++clip) {
            const detail::Sample sample{clip, (*model)->data().binding.set->clips[clip].duration};
            for (std::uint32_t mesh = 0; mesh < (*model)->meshes().size(); ++mesh)
                skinned(**model, {.base = {&sample, 1}}, mesh);
        }
    };
    for (std::size_t at = sizeof(detail::FileHeader); at < file.size(); ++at) {
        load_and_pose(Bytes(file.data(), file.data() + at));
        for (const std::byte flip : {std::byte{0x04}, std::byte{0xFF}}) {
            Bytes changed = file;
            changed[at] ^= flip;
            load_and_pose(std::move(changed));
        }
    }
    EXPECT_GT(refused, file.size());
}

}  // namespace
}  // namespace bunshin::test
