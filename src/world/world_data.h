#pragma once

#include <cstdint>
#include <vector>

#include "bunshin/world.h"
#include "control/checks.h"
#include "pose/palettes.h"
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
    std::vector<Event> events;
    std::vector<std::uint32_t> rows;
};

struct StepBuffers {
    struct Order {
        float fraction = 0;
        std::uint32_t slot = 0;
        std::size_t index = 0;
    };
    std::vector<BlockResult> results;
    std::vector<Event> unsorted;
    std::vector<Order> order;
};

/// Clones that go to the kernels in one call.
inline constexpr std::size_t pose_run = 4 * pose_batch;

struct alignas(cache_line) PoseWorker {
    PoseScratch scratch;
    std::array<Recipe, pose_run> recipes;
    std::array<Mat3x4*, pose_run> targets{};
    std::array<std::uint32_t, pose_run> rows{};
    std::array<PoseOutput, pose_run> outputs;
    std::vector<RecipeParts> parts = std::vector<RecipeParts>(pose_run);
    AlignedVector<Mat3x4> staging;  ///< For a caller whose memory is not aligned.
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
    Mat3x4* first_palette = nullptr;  ///< When all rows are posed.
    // For each level of detail.
    std::array<std::vector<PoseTarget>, detail_levels> listed;
    std::array<std::vector<Socket>, detail_levels> sockets;
};

struct PoseBuffers {
    std::vector<PoseWorker> workers;
    std::vector<GroupWork> groups;
    std::vector<std::uint32_t> begun;  ///< Those of `groups` that are.
};

struct WorldData {
    WorldOptions options;
    State state;
    std::vector<Crowd> crowds;
    std::vector<Shown> shown, spare_shown;  ///< For each group.
    // Of the last pose.
    float shown_fraction = 1;
    bool keeps_previous = false;
    std::vector<Event> events;
    std::vector<ControllerPtr> named_by_events;  ///< Those of groups that have emptied since the step.
    std::uint32_t last_spawned_group = 0;

    std::vector<Block> blocks;
    StepBuffers step_buffers;
    PoseBuffers pose_buffers;

    bool alive(CloneId id) const {
        return id.slot < state.slots.size() && state.slots[id.slot].generation == id.generation &&
               state.slots[id.slot].group != no_index;
    }
    Shown& shown_of(CloneId id) { return shown[state.slots[id.slot].group]; }
    const Shown& shown_of(CloneId id) const { return shown[state.slots[id.slot].group]; }
    /// After a group has been filled, emptied or restored.
    void list_crowds();
    void add_blocks(std::uint32_t group, std::size_t count, std::size_t block_size, std::uint32_t level = 0);
};

Error stale_id(const WorldData& world, CloneId id);

/// The checks of a call about one clone, and that clone, unless they have failed.
class Call : public Checks {
public:
    Call(WorldData& world, CloneId id) {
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
