#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "bunshin/allocator.h"
#include "bunshin/clone.h"
#include "bunshin/executor.h"
#include "bunshin/snapshot.h"

namespace bunshin {

namespace detail {
struct WorldData;
}

/// Is called for every call that a World refuses, just before that call returns the same error.
struct RefusalHook {
    /// `call` is the function's name, and `clone` is all zeros unless the call is about one. It runs on the caller's
    /// thread, so const calls may reach it from several at once.
    void (*report)(void* user, const char* call, CloneId clone, const Error& error) = nullptr;
    void* user = nullptr;
};

struct WorldOptions {
    Executor executor{};
    Simd simd = Simd::avx512;  ///< The widest instruction set that it may use.
    /// How many clones to make room for at once. A world grows past it.
    std::size_t capacity = 0;
    /// For all that the world and its snapshots hold. It must outlast them, and any world that restores one of those.
    Allocator allocator{};
    RefusalHook on_refusal{};
};

/// In bytes that are in use.
struct WorldMemory {
    std::size_t state = 0;     ///< The records of the simulation, which a Snapshot copies.
    std::size_t palettes = 0;  ///< With the morph weights.
};

/// The clones that share a model and a controller, side by side, for drawing in bulk. `index` counts along `clones()`
/// and is not checked. A Crowd and its spans last until the next spawn, clone, destroy, restore or pose.
class Crowd {
public:
    const ModelPtr& model() const;
    std::span<const CloneId> clones() const;

    /// From model space to the world, for drawing: at the fraction that was last posed, and for an attached clone on
    /// the joint as its parent was last posed.
    Mat3x4 matrix(std::size_t index) const;
    /// Whether `World::pose` has filled this clone's palette since it was spawned or restored.
    bool posed(std::size_t index) const;
    /// Clone i's palette starts at i * Model::palette_stride. The span reaches at least to the last posed clone.
    std::span<const Mat3x4> palettes() const;
    /// Likewise, one for each of the model's morphs.
    std::span<const float> morph_weights() const;

    /// What the clone showed before the last pose, if that had PoseOptions::keep_previous; otherwise what it shows now.
    Mat3x4 previous_matrix(std::size_t index) const;
    /// Likewise. Empty unless the clone is `posed`.
    std::span<const Mat3x4> previous_palette(std::size_t index) const;

    /// False if the clone has all its materials and meshes as the model has them.
    bool customised(std::size_t index) const;
    Surface surface(std::size_t index, std::uint32_t material) const;
    /// With keyed visibility as it was last posed.
    bool mesh_visible(std::size_t index, std::uint32_t mesh) const;

private:
    friend struct detail::WorldData;
    Crowd(const detail::WorldData* world, std::uint32_t group) : world_(world), group_(group) {}
    const detail::WorldData* world_;
    std::uint32_t group_;
};

/// Clones of any number of models. A frame is `step`, which runs the simulation, then `pose`, which makes palettes.
///
/// A call that fails changes nothing, also if std::bad_alloc ends it. Stale ids, unknown names and numbers that are not
/// finite are errors.
/// Once warm, a frame allocates nothing. Any number of threads may make const calls at once; others need the World
/// to themselves. The same calls give the same simulation, bit for bit, on every CPU, with any number of threads and in
/// any floating-point mode.
class World {
public:
    explicit World(const WorldOptions& options = {});
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    // Clones

    Result<CloneId> spawn(const CloneDef& def);
    /// A copy in mid-motion, independent from then on. It is not attached, and nothing is attached to it.
    Result<CloneId> clone(CloneId original);
    /// Clones that are attached to it stay where they are.
    Status destroy(CloneId clone);
    bool alive(CloneId clone) const;
    std::size_t size() const;
    Result<ModelPtr> model(CloneId clone) const;
    std::span<const Crowd> crowds() const;

    // The frame

    /// Advances clocks, fades, states and root motion, and gathers events. It poses nothing.
    Status step(double seconds);
    /// The last step's events, ordered by time and then by slot. They last until the next `step` or `restore`.
    std::span<const Event> events() const;
    std::uint64_t tick() const;
    double time() const;

    /// Fills the palettes and morph weights of all clones, or only of these; the others keep what they had.
    void pose();
    Status pose(std::span<const CloneId> clones);
    /// Writes palettes into your memory, end to end, each Model::palette_stride long: in the order of `crowds()`, or
    /// of `clones`. Fastest if `palettes` starts on a 64-byte boundary. The World keeps morph weights and bounds.
    Status pose_into(std::span<Mat3x4> palettes);
    Status pose_into(std::span<const CloneId> clones, std::span<Mat3x4> palettes);
    /// Does what `pose` or `pose_into` does. It can also pose between ticks, use fewer bones, or keep the previous
    /// pose.
    Status pose_with(const PoseOptions& options);
    /// The matrices that `pose_into` writes for all clones.
    std::size_t palette_matrices() const;

    /// As last posed, in model space. Like the next two, an error if the clone has not been posed since it was spawned
    /// or restored. Spans last until the next destroy, restore or pose.
    Result<std::span<const Mat3x4>> palette(CloneId clone) const;
    Result<std::span<const float>> morph_weights(CloneId clone) const;
    /// A box in world space around the last pose, whichever memory its palette was written to.
    Result<Bounds> bounds(CloneId clone) const;

    // Placement

    Result<Transform> transform(CloneId clone) const;
    /// From model space to the world. See JointQuery for `fraction`.
    Result<Mat3x4> matrix(CloneId clone, float fraction = 1) const;
    Status set_transform(CloneId clone, const Transform& transform);
    Status set_position(CloneId clone, Vec3 position);
    /// Like `set_transform`, but queries at a fraction of the step see no path from the old place.
    Status teleport(CloneId clone, const Transform& transform);
    /// By a motion in the clone's own space, such as `root_motion` gives.
    Status move(CloneId clone, const Transform& motion);
    /// The clone follows the joint, after any IK, and cannot be moved until it is detached.
    Status attach(CloneId clone, CloneId parent, Ref joint, const Transform& offset = {});
    Status attach(CloneId clone, CloneId parent, Ref joint, const Transform& offset, const AttachOptions& options);
    /// It stays where it is.
    Status detach(CloneId clone);

    // Playing

    /// Replaces all that the layer plays with a clip or a blend space.
    Status play(CloneId clone, Ref clip, const PlayOptions& options = {});
    /// The same, gradually, from whatever blend the layer shows now.
    Status cross_fade(CloneId clone, Ref clip, double seconds, const PlayOptions& options = {});
    /// Fades a layer out. The base layer fades to the stored pose.
    Status stop(CloneId clone, double seconds = 0, Ref layer = 0);
    /// The layer's heaviest track that is not fading out: after `play` or `cross_fade`, the one that it chose.
    Result<std::uint32_t> current_track(CloneId clone, Ref layer = 0) const;
    /// Multiplies all of the clone's time: clocks, fades and states. 0 freezes it.
    Status set_time_scale(CloneId clone, float scale);

    // Tracks, numbered below `max_tracks`

    /// Replaces the track, and cancels its changes.
    Status set_track(CloneId clone, std::uint32_t track, const Track& value);
    Status clear_track(CloneId clone, std::uint32_t track);
    /// The clip and the layer come back as indices.
    Result<Track> track(CloneId clone, std::uint32_t track) const;
    Status set_track_weight(CloneId clone, std::uint32_t track, float weight, const Timing& timing = {});
    Status set_track_speed(CloneId clone, std::uint32_t track, float speed, const Timing& timing = {});
    /// A seek: it passes no events and adds no root motion. Like the next, it takes a delay but no duration.
    Status set_track_position(CloneId clone, std::uint32_t track, double position, const Timing& timing = {});
    Status set_track_enabled(CloneId clone, std::uint32_t track, bool enabled, const Timing& timing = {});
    /// The share of the high tracks, from 0 to 1, in a layer that also has low ones. It starts at 1.
    Status set_priority_blend(CloneId clone, float blend, const Timing& timing = {});
    Result<float> priority_blend(CloneId clone) const;
    /// In the order in which they were made.
    Result<std::vector<Change>> changes(CloneId clone, const ChangeFilter& filter = {}) const;
    /// Each value stays at what it has reached so far.
    Status cancel_changes(CloneId clone, const ChangeFilter& filter = {});

    // For clones that have a Controller

    Status set_parameter(CloneId clone, Ref parameter, float value, const Timing& timing = {});
    Result<float> parameter(CloneId clone, Ref parameter) const;
    /// Holds for the clone's next step in which time passes or, as a TriggerDef, until it is spent or has waited
    /// enough.
    Status trigger(CloneId clone, Ref trigger);
    /// From 0 to 1, for any layer but the base.
    Status set_layer_weight(CloneId clone, Ref layer, float weight, const Timing& timing = {});
    Result<float> layer_weight(CloneId clone, Ref layer) const;
    /// The name of the state that a layer's machine is in: the innermost, where machines are within states.
    Result<std::string_view> state(CloneId clone, Ref layer = 0) const;
    /// Enters a state whatever the transitions say.
    Status set_state(CloneId clone, Ref state, double fade = 0, Ref layer = 0);
    /// It starts as RootMotion::apply.
    Status set_root_motion(CloneId clone, RootMotion mode);
    /// The travel of the last step, in the clone's own space as it was before.
    Result<Transform> root_motion(CloneId clone) const;

    // Joints. Queries need no `pose`: they evaluate only the chains that they need, from the simulation.

    Result<Mat3x4> joint(CloneId clone, Ref joint, const JointQuery& query = {}) const;
    /// Several at once, sharing the work. `out` has one matrix for each.
    Status joints(CloneId clone, std::span<const std::uint32_t> joints, std::span<Mat3x4> out,
                  const JointQuery& query = {}) const;
    /// The same joints of many clones, clone by clone, as `pose` would show them and at its speed. The bits may differ
    /// between peers and releases, so nothing simulated may depend on them.
    Status shown_joints(std::span<const CloneId> clones, std::span<const std::uint32_t> joints, std::span<Mat3x4> out,
                        const JointQuery& query = {});
    /// Feeds one of ControllerDef::goals. The values hold until they are set again.
    Status set_goals(std::span<const CloneId> clones, Ref goal, const GoalValues& values);
    /// These three hold until `release_joint`, and apply after the layers in the order in which they were first set.
    /// Setting the same kind on the same joint again replaces it.
    Status set_joint(CloneId clone, Ref joint, const JointPose& pose);
    Status reach(CloneId clone, Ref end, const Reach& reach);
    Status aim(CloneId clone, Ref joint, const Aim& aim);
    Status release_joint(CloneId clone, Ref joint);

    // Appearance

    /// Overrules the clips until `release_morph`.
    Status set_morph(CloneId clone, Ref morph, float weight);
    Status release_morph(CloneId clone, Ref morph);
    Status set_mesh_visible(CloneId clone, Ref mesh, bool visible);
    Result<bool> mesh_visible(CloneId clone, Ref mesh) const;
    /// Gives the clone its own copy of a material, if it has none yet, and changes that.
    Status set_material(CloneId clone, Ref material, const MaterialOverride& changes);
    Status reset_material(CloneId clone, Ref material);
    Result<Surface> surface(CloneId clone, Ref material) const;

    // Rollback

    Snapshot save() const;
    void save(Snapshot& into) const;
    /// Clones come back with their ids. Events are dropped, and no clone counts as posed. Shown goals stay.
    Status restore(const Snapshot& snapshot);
    /// From `Snapshot::to_bytes`. Refuses bytes that are damaged, or that use an asset which is not at hand.
    Status restore(std::span<const std::byte> bytes, const SnapshotAssets& assets = {});
    /// Of all that a Snapshot holds.
    std::uint64_t state_hash() const;

    WorldMemory memory() const;
    /// The instruction set that the kernels use.
    Simd simd() const;

    /// For Bunshin's own libraries.
    const detail::WorldData& data() const { return *data_; }
    detail::WorldData& data() { return *data_; }

private:
    std::unique_ptr<detail::WorldData> data_;
};

}  // namespace bunshin
