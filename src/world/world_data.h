#pragma once

#include <cstdint>

#include "base/float_mode.h"
#include "bunshin/world.h"
#include "control/checks.h"
#include "pose/palettes.h"
#include "world/backlog.h"
#include "world/clone_view.h"
#include "world/describe.h"
#include "world/shown.h"

namespace bunshin::detail {

/// Rows of one group that one thread takes at a time.
struct Block {
    std::uint32_t group = 0, begin = 0, end = 0;
    std::uint32_t level = 0;  ///< Of detail, for posing.
};

/// What stepping a block leaves for the calling thread.
struct BlockResult {
    OwnedVector<Event> events;
    OwnedVector<std::uint32_t> rows;
    // Known before the step.
    std::size_t most_events = 0;
    bool plays_once = false;
};

struct StepBuffers {
    struct Order {
        float fraction = 0;
        std::uint32_t slot = 0;
        std::size_t index = 0;
        const Event* event = nullptr;
    };
    OwnedVector<BlockResult> results;
    OwnedVector<Event> unsorted;  ///< Those of the calling thread, which come before the blocks'.
    OwnedVector<Order> order;
    BacklogMemory backlogs;
};

/// Clones that go to the kernels in one call.
inline constexpr std::size_t pose_run = 4 * pose_batch;

struct alignas(cache_line) PoseWorker {
    PoseScratch scratch;
    std::array<Recipe, pose_run> recipes;
    std::array<Mat3x4*, pose_run> targets{};
    std::array<std::uint32_t, pose_run> rows{};
    std::array<PoseOutput, pose_run> outputs;
    std::array<SpringRun, pose_run> springs;
    OwnedVector<RecipeParts> parts = OwnedVector<RecipeParts>(pose_run);
    OwnedVector<Mat3x4> staging;  ///< For a caller whose memory is not aligned.
};

/// A clone of a list, and where its palette goes or, in a query, its joints.
struct PoseTarget {
    std::uint32_t row = 0;
    bool repeated = false;
    Mat3x4* palette = nullptr;
};

/// What one call poses of one group.
struct GroupWork {
    bool begun = false;
    std::size_t wanted = 0;           ///< How many of a list's clones are its.
    Mat3x4* first_palette = nullptr;  ///< When all rows are posed.
    // For each level of detail.
    std::array<OwnedVector<PoseTarget>, detail_levels> listed;
    std::array<OwnedVector<Socket>, detail_levels> sockets;
};

struct PoseBuffers {
    OwnedVector<PoseWorker> workers;
    OwnedVector<GroupWork> groups;
    OwnedVector<std::uint32_t> begun;  ///< Those of `groups` that are.
};

struct WorldData : OwnedObject {
    WorldOptions options;
    State state;
    OwnedVector<Crowd> crowds;
    OwnedVector<Shown> shown, spare_shown;  ///< For each group.
    // Of the last pose.
    float shown_fraction = 1;
    bool keeps_previous = false;
    double shown_time = 0;
    double last_step = 0;           ///< The length of the last in which time passed. It is only for what is shown.
    bool springs_restored = false;  ///< Whether there was a restore since the last pose, for which they still wait.
    Vec3 wind{};
    OwnedVector<Event> events;
    OwnedVector<ControllerPtr> named_by_events;  ///< Those of groups that have emptied since the step.
    std::uint32_t last_spawned_group = 0;
    Group new_row;  ///< Where `spawn` prepares one.

    OwnedVector<Block> blocks;
    StepBuffers step_buffers;
    PoseBuffers pose_buffers;

    bool alive(CloneId id) const {
        return id.slot < state.slots.size() && state.slots[id.slot].generation == id.generation &&
               state.slots[id.slot].group != no_index;
    }
    Shown& shown_of(CloneId id) { return shown[state.slots[id.slot].group]; }
    const Shown& shown_of(CloneId id) const { return shown[state.slots[id.slot].group]; }
    /// Before the state gets that many groups.
    void make_room_for_groups(std::size_t count);
    /// The two halves of a restore. The first changes nothing, and the second, right after it, cannot fail.
    void make_room_to_adopt(const State& next);
    void adopt(const State& next);
    /// After a group has been filled, emptied or restored.
    void list_crowds();
    void add_blocks(std::uint32_t group, std::size_t count, std::size_t block_size, std::uint32_t level = 0);
};

Error stale_id(const WorldData& world, CloneId id);
/// A parameter or a trigger, whichever is asked for.
std::uint32_t find_parameter(Checks& checks, const ControllerData& rules, const Ref& ref, bool trigger);

/// Every call on a World that can fail starts with one of these, or with a Call. It holds the default floating-point
/// mode, and in the end reports the first check that failed to WorldOptions::on_refusal.
class Entry : public Checks {
public:
    explicit Entry(const WorldData& world, CloneId id = {}, const char* name = BUNSHIN_CALLER)
        : world_(world), id_(id), name_(name) {}
    ~Entry() {
        if (failed()) [[unlikely]]
            report();
    }

    /// For returning an error that no check has found.
    Error refuse(Error error) {
        fail(error);
        return error;
    }

private:
    void report() const;

    DefaultFloats default_floats_;
    const WorldData& world_;
    CloneId id_;
    const char* name_;
};

/// The checks of a call about one clone, and that clone, unless they have failed.
class Call : public Entry {
public:
    Call(WorldData& world, CloneId id, const char* name = BUNSHIN_CALLER) : Entry(world, id, name) {
        if (world.alive(id)) {
            clone = Clone::at(world.state, id.slot);
        } else {
            fail(stale_id(world, id));
        }
    }

    std::uint32_t joint(const Ref& ref) { return in_model("joint", ref, &ModelData::joints); }
    std::uint32_t movable_joint(const Ref& ref) { return failed() ? 0 : Checks::movable_joint(clone.model(), ref); }
    std::uint32_t mesh(const Ref& ref) { return in_model("mesh", ref, &ModelData::meshes); }
    std::uint32_t material(const Ref& ref) { return in_model("material", ref, &ModelData::materials); }
    std::uint32_t morph(const Ref& ref) { return in_model("morph", ref, &ModelData::morphs); }
    std::uint32_t motion(const Ref& ref, Playback playback);
    std::uint32_t layer(const Ref& ref);
    /// One that has a state machine.
    std::uint32_t machine_layer(const Ref& ref);
    /// A parameter or a trigger, whichever is asked for.
    std::uint32_t parameter(const Ref& ref, bool trigger = false);
    void track_number(std::uint32_t number);
    /// One that is in use.
    TrackState* track(std::uint32_t number);
    void timing(const Timing& timing);

    Clone clone;

private:
    template <class Items>
    std::uint32_t in_model(std::string_view kind, const Ref& ref, Items ModelData::*items) {
        return failed() ? 0 : find(kind, ref, clone.model().name, clone.model().*items);
    }
};

}  // namespace bunshin::detail
