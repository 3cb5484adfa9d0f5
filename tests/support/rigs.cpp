#include "support/rigs.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "bunshin/pose.h"
#include "bunshin/skin.h"
#include "model/model_data.h"
#include "support/expect.h"

namespace bunshin::test {
namespace {

template <class T, class Track>
void add_track(const JointFrames& joint, T Transform::*channel, const T& rest, std::vector<Track>& tracks) {
    std::vector<T> values;
    values.reserve(joint.frames.size());
    for (const Transform& frame : joint.frames) values.push_back(frame.*channel);
    if (std::count(values.begin(), values.end(), values[0]) == std::ssize(values)) values.resize(1);
    if (values.size() > 1 || values[0] != rest) tracks.push_back(detail::quantise(joint.joint, values));
}

detail::ClipTracks tracks_of(const Rig& rig, const RigClip& clip) {
    detail::ClipTracks tracks{.duration = clip.duration, .sparse = clip.sparse};
    for (const JointFrames& joint : clip.joints) {
        tracks.frame_count = std::max(tracks.frame_count, static_cast<std::uint32_t>(joint.frames.size()));
        const Transform& rest = rig.joints[joint.joint].rest;
        add_track(joint, &Transform::rotation, rest.rotation, tracks.rotations);
        add_track(joint, &Transform::position, rest.position, tracks.translations);
        add_track(joint, &Transform::scale, rest.scale, tracks.scales);
    }
    tracks.rate = clip.duration > 0 ? static_cast<float>(tracks.frame_count - 1) / clip.duration : 0;
    return tracks;
}

detail::SparseTrack random_sparse(Random& random, detail::Channel channel, std::uint32_t joint, float duration) {
    const float step = random.between(0.3f, 0.6f) * duration;
    detail::SparseTrack track{channel, joint, {0.1f * duration, step, step, 0.9f * duration}, {}};
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        const Quat q = random.rotation(1.2f);
        const float values[] = {q.x, q.y, q.z, q.w};
        track.values.insert(track.values.end(), values, values + width(channel));
    }
    return track;
}

RigClip random_clip(Random& random, const Rig& rig, const RandomRigOptions& options) {
    RigClip clip{"clip" + std::to_string(rig.clips.size()), random.between(0.5f, 2)};
    const std::uint32_t frame_count = 2 + random.below(20);
    for (std::uint32_t joint = 0; joint < options.joints; ++joint) {
        if (joint % 7 == 6) continue;
        if (options.sparse && random.below(5) == 0) {
            const bool turns = random.below(2) == 0;
            clip.sparse.push_back(random_sparse(
                random, turns ? detail::Channel::rotation : detail::Channel::translation, joint, clip.duration));
            continue;
        }
        Transform local = rig.joints[joint].rest;
        local.rotation = random.rotation();
        if (joint % 5 == 1) local.position = random.vector(0.3f);
        JointFrames frames{joint, {}};
        for (std::uint32_t frame = 0; frame < frame_count; ++frame) {
            if (joint % 3 != 2) local.rotation = normalize(local.rotation * random.rotation(0.5f));
            if (joint % 4 == 0) local.position = local.position + random.vector(0.05f);
            if (options.scaled && joint % 3 == 1) local.scale = Vec3{1, 1, 1} + random.vector(0.2f);
            frames.frames.push_back(local);
        }
        clip.joints.push_back(frames);
    }
    return clip;
}

std::vector<Vec3> posed_vertices(const Model& model, std::uint32_t clip, float seconds) {
    std::vector<Transform> locals(model.joints().size());
    std::vector<Mat3x4> matrices(locals.size()), palette(model.palette_size());
    bool posed = sample(model, clip, seconds, locals) && to_model_space(model, locals, matrices) &&
                 to_palette(model, matrices, palette);
    std::vector<Vec3> all;
    for (std::uint32_t mesh = 0; mesh < model.meshes().size(); ++mesh) {
        std::vector<Vec3> positions(model.meshes()[mesh].positions.size());
        posed = posed && skin(model, mesh, palette, {.positions = positions});
        all.insert(all.end(), positions.begin(), positions.end());
    }
    if (!posed || all.empty()) throw std::runtime_error("the model has no such clip, or no vertices");
    return all;
}

}  // namespace

ModelPtr compacted(const ModelPtr& model, std::size_t working_bytes) {
    const detail::Binding& binding = model->data().binding;
    std::vector<detail::ClipTracks> clips;
    clips.reserve(binding.set->clips.size());
    for (std::uint32_t clip = 0; clip < binding.set->clips.size(); ++clip) clips.push_back(unpack(*binding.set, clip));
    return value_of(seal_model(model->data(), *binding.rig, clips, {.compact = true, .working_bytes = working_bytes}));
}

float farthest_apart(const Model& a, std::uint32_t a_clip, const Model& b, std::uint32_t b_clip, float seconds) {
    const std::vector<Vec3> of_a = posed_vertices(a, a_clip, seconds), of_b = posed_vertices(b, b_clip, seconds);
    float most = 0;
    for (std::size_t i = 0; i < of_a.size(); ++i) most = std::max(most, length(of_a[i] - of_b.at(i)));
    return most;
}

float Random::unit() {
    state_ = state_ * 6364136223846793005u + 1442695040888963407u;
    return static_cast<float>(state_ >> 40) / (1 << 24);
}

Vec3 Random::vector(float reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }

Quat Random::rotation(float radians) {
    const Vec3 axis = vector(1);
    return axis_angle(axis, between(-radians, radians));
}

ModelPtr build(const Rig& rig) {
    detail::ModelData data{
        .name = rig.name, .joints = rig.joints, .meshes = rig.meshes, .materials = rig.materials, .morphs = rig.morphs};
    if (data.materials.empty()) data.materials.push_back({.name = "plain"});
    detail::Skeleton skeleton;
    std::vector<Mat3x4> binds;
    for (std::uint32_t index = 0; index < rig.joints.size(); ++index) {
        const Joint& joint = rig.joints[index];
        binds.push_back((joint.parent == no_index ? Mat3x4{} : binds[joint.parent]) * to_matrix(joint.rest));
        skeleton.bones.push_back({joint.parent, joint.rest});
        skeleton.palette.push_back({index, inverse(binds.back())});
        data.placements.push_back({.bone = index, .movable = true});
    }
    std::vector<detail::ClipTracks> clips;
    for (const RigClip& clip : rig.clips) {
        clips.push_back(tracks_of(rig, clip));
        data.clips.push_back({.name = clip.name, .frame_rate = clips.back().rate, .moves = clip.duration > 0});
    }
    clips.emplace_back();
    const Result<ModelPtr> model = detail::seal_model(std::move(data), skeleton, clips);
    if (!model) throw std::runtime_error(model.error().message);
    return *model;
}

Rig random_rig(std::uint64_t seed, const RandomRigOptions& options) {
    Random random(seed);
    Rig rig;
    for (std::uint32_t index = 0; index < options.joints; ++index) {
        Joint joint{"joint" + std::to_string(index), index - 1, {.position = random.vector(0.3f)}};
        if (index > 0 && random.below(3) == 0) joint.parent = random.below(index);
        if (options.scaled) {
            joint.rest.rotation = random.rotation();
            joint.rest.scale = Vec3{1, 1, 1} + random.vector(0.1f);
        }
        rig.joints.push_back(joint);
    }
    while (rig.clips.size() < options.clips) rig.clips.push_back(random_clip(random, rig, options));
    return rig;
}

Mesh random_mesh(std::uint64_t seed, std::uint32_t vertices, std::uint32_t entries, std::uint32_t influences) {
    Random random(seed);
    Mesh mesh{.name = "mesh", .influences = influences};
    for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
        mesh.positions.push_back(random.vector(1));
        mesh.normals.push_back(normalize(random.vector(1)));
        const Vec3 tangent = normalize(cross(mesh.normals.back(), random.vector(1)));
        mesh.tangents.push_back({tangent.x, tangent.y, tangent.z, vertex % 2 == 0 ? 1.0f : -1.0f});
        if (vertex % 3 == 2) mesh.indices.insert(mesh.indices.end(), {vertex - 2, vertex - 1, vertex});
        const std::uint32_t used = 1 + random.below(influences);
        float left = 1;
        for (std::uint32_t i = 0; i < influences; ++i) {
            mesh.entries.push_back(static_cast<std::uint16_t>(random.below(entries)));
            mesh.weights.push_back(i + 1 < used ? left * random.between(0.6f, 0.8f) : left);
            left -= mesh.weights.back();
        }
    }
    mesh.parts.push_back({0, static_cast<std::uint32_t>(mesh.indices.size()), 0});
    return mesh;
}

}  // namespace bunshin::test
