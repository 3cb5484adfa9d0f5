#pragma once

// Models made in code, for tests that need no importer.

#include <cstdint>
#include <string>
#include <vector>

#include "bunshin/model.h"
#include "clips/tracks.h"

namespace bunshin::test {

/// Seeded numbers that are the same on every platform.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}
    /// In [0, 1).
    float unit();
    float between(float low, float high) { return low + (high - low) * unit(); }
    std::uint32_t below(std::uint32_t count) { return static_cast<std::uint32_t>(unit() * static_cast<float>(count)); }
    Vec3 vector(float reach);
    /// Turned by up to `radians`.
    Quat rotation(float radians = 3.14159f);

private:
    std::uint64_t state_;
};

/// One joint's local transform on each frame of a clip. Channels that stay at the rest pose get no track.
struct JointFrames {
    std::uint32_t joint = 0;
    std::vector<Transform> frames;
};

struct RigClip {
    std::string name;
    float duration = 1;
    std::vector<JointFrames> joints;  ///< All with the same number of frames, spread evenly over the duration.
    std::vector<detail::SparseTrack> sparse;
};

/// Every joint is a movable bone with its own palette entry, bound in the rest pose. Where no joint's rest pose is
/// turned or scaled and no clip scales, the rigid kernel applies.
struct Rig {
    std::string name = "rig";
    std::vector<Joint> joints;
    std::vector<RigClip> clips;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<Morph> morphs;
};

ModelPtr build(const Rig& rig);

/// The same keys in the compact encoding.
ModelPtr compacted(const ModelPtr& model, std::size_t working_bytes = std::size_t{1} << 20);

/// The farthest that two models with the same meshes put a vertex from each other, each in one of its clips.
float farthest_apart(const Model& a, std::uint32_t a_clip, const Model& b, std::uint32_t b_clip, float seconds);

struct RandomRigOptions {
    std::uint32_t joints = 24, clips = 3;
    bool scaled = false;  ///< Turned and scaled rest poses, and animated uneven scale.
    bool sparse = false;  ///< Some tracks as sparse keys, with steps.
};

/// Joints "joint0"..., clips "clip0"..., and a mix of animated, held and untouched channels.
Rig random_rig(std::uint64_t seed, const RandomRigOptions& options = {});

/// Triangles on random vertices, with normals and tangents, weighted to the first `entries` of a palette. Material 0.
Mesh random_mesh(std::uint64_t seed, std::uint32_t vertices, std::uint32_t entries, std::uint32_t influences);

}  // namespace bunshin::test
