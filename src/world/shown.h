#pragma once

// What only a picture needs of a group's clones, by row. None of it is in snapshots or the hash, and nothing simulated
// reads it.

#include <cstdint>
#include <span>

#include "world/clone_view.h"

namespace bunshin::detail {

/// What a FootPlanter remembers of one foot, in the world.
struct FootState {
    bool known = false;  ///< Whether there was a frame before.
    bool contact = false, pinned = false, grounded = false;
    Vec3 toe{};              ///< Where the clips had it.
    Vec3 offset{}, speed{};  ///< From there to where it is shown, along the ground.
    Vec3 normal{};           ///< Of the ground, smoothed.
    Vec3 slope{};            ///< The same as it was found.
    float floor = 0;         ///< The height of the clone.
    float height = 0;        ///< Of the ground that the foot should stand on.
    float lag = 0;           ///< What is left of the steps in that height.
};

/// Where a clone's springs are in time, and what the game has set for them.
struct SpringClock {
    double time = 0;  ///< Of the world, when they were last shown.
    float phase = 0;  ///< The share of a step that had passed by then.
    float weight = 1;
    Vec3 wind{};
    enum : std::uint16_t { forgotten, running, restored } start = forgotten;
    bool moved = false;  ///< Whether the clone had been moved in that tick by then.
};

struct Shown {
    enum Flag : std::uint16_t {
        // These four tell of poses since the clone was spawned or restored.
        posed = 1,
        has_palette = 2,  ///< In `palettes`, though a later one may have gone outside.
        has_bounds = 4,
        has_sockets = 8,
        // These two say where the last pose went, and outlast a restore.
        inside = 16,
        outside = 32,
        has_previous = 64,  ///< A palette in the same kind of memory, and morph weights.
        has_matrix = 128,
        carries = 256,  ///< Something is or was attached to it.
        listed = 512,
    };

    // Every row has these.
    OwnedVector<std::uint16_t> flags;
    OwnedVector<GoalValue> goals;
    OwnedVector<FootState> feet;
    OwnedVector<SpringClock> spring_clocks;
    OwnedVector<float> spring_memory;

    // These grow when a pose needs them, and the flags say which rows are filled.
    OwnedVector<Mat3x4> palettes, previous_palettes;
    OwnedVector<const Mat3x4*> addresses, previous_addresses;  ///< Of palettes that went outside. Never read through.
    OwnedVector<float> morph_weights, previous_morph_weights;
    OwnedVector<Mat3x4> matrices, previous_matrices;  ///< To the world.
    OwnedVector<Bounds> bounds;                       ///< In model space.
    OwnedVector<Mat3x4> sockets;                      ///< For each of `socket_joints`, in model space.

    OwnedVector<std::uint32_t> socket_joints;  ///< All that any of the clones has had something attached to.

    bool has(std::size_t row, Flag flag) const { return (flags[row] & flag) != 0; }

    /// New rows have nothing.
    void resize(const ControllerData& rules, std::size_t rows);
    /// So that growing to that many rows allocates nothing.
    void make_room(const ControllerData& rules, std::size_t rows);
    /// Follows a group whose last row has taken the place of another.
    void remove(const ControllerData& rules, std::uint32_t row);
    /// The goals, feet and springs of a clone of the same controller.
    void copy_goals(const ControllerData& rules, std::uint32_t row, const Shown& from, std::uint32_t from_row);
    /// After an attachment to that joint.
    void carry(std::uint32_t row, std::uint32_t joint);
    /// After a teleport: nothing leads from the old place to the new one.
    void jump(const ControllerData& rules, std::uint32_t row);
};

/// Calls `visit` with the same array of each of the groups, for the arrays that every row has.
template <class Visit, class... Groups>
void for_each_shown_column(const Visit& visit, Groups&... groups) {
    visit(groups.flags...);
    visit(groups.goals...);
    visit(groups.feet...);
    visit(groups.spring_clocks...);
    visit(groups.spring_memory...);
}

/// Takes all the memory that `follow_restore` needs, and fills `spare` for it. `shown` has both states' groups.
void prepare_restore(const State& from, const State& to, OwnedVector<Shown>& shown, OwnedVector<Shown>& spare);
/// Makes the rows follow their clones from one state to another, for each group.
void follow_restore(const State& from, const State& to, OwnedVector<Shown>& shown, const OwnedVector<Shown>& spare);

}  // namespace bunshin::detail
