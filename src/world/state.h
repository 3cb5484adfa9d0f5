#pragma once

// The whole simulation, as arrays of plain records that have no padding: to save it is to copy them, and to hash it is
// to hash their bytes. What every clone needs lies in dense rows, and all else in pools.

#include <array>
#include <cstdint>
#include <memory>

#include "base/aligned.h"
#include "bunshin/clone.h"
#include "bunshin/executor.h"
#include "pose/goal.h"
#include "world/pool.h"
#include "world/row_records.h"

namespace bunshin::detail {

struct TrackState {
    enum Flag : std::uint8_t {
        used = 1,
        enabled = 2,
        high = 4,
        leaving = 8,     ///< Fading out: it fires no events, and goes once it has no weight.
        fresh = 16,      ///< Not moved since it was placed, so an event right at its position is still to come.
        completed = 32,  ///< Has wrapped or reached its end since it was placed.
    };

    double position = 0;
    float speed = 0;
    float weight = 0;
    float previous_weight = 0;  ///< When the last step began.
    float advance = 0;          ///< How far the last step moved it.
    std::uint32_t motion = 0;   ///< In ControllerData::motions.
    std::uint8_t number = 0, layer = 0;
    Playback playback = Playback::loop;
    std::uint8_t flags = 0;

    bool operator==(const TrackState&) const = default;
    bool is(Flag flag) const { return (flags & flag) != 0; }
    void set(Flag flag, bool on) { flags = static_cast<std::uint8_t>(on ? flags | flag : flags & ~flag); }
};

/// Tracks 0 and 1, in one cache line.
using TrackPair = std::array<TrackState, 2>;

/// The rest of what stepping and posing read of every clone.
struct Header {
    float time_scale = 1;
    Link tracks = 0, changes = 0, constraints = 0;
};

/// What a frame of a plain clone never touches.
struct Details {
    Vec3 previous_position{};  ///< When the last step began; valid only if `moved_tick` is the present one.
    Quat previous_rotation{};
    std::uint32_t moved_tick = 0;
    float priority_blend = 1;
    Link materials = 0, settings = 0, attachments = 0;
};

struct LayerState {
    double time = 0;  ///< In the state.
    float weight = 1, previous_weight = 1;
    std::uint32_t state = 0;
    std::uint32_t dice = 0;  ///< For the next random choice; 0 in a layer that has none.
};

struct RootState {
    Vec3 position{};  ///< The travel of the last step.
    Quat rotation{};
    std::uint32_t mode = 0;  ///< A RootMotion.
};

/// Where a window that warps should end.
struct WarpState {
    static constexpr std::uint32_t set = 1, turns = 2, begun = 4;

    Vec3 position{};
    Quat rotation{};
    std::uint32_t flags = 0;
};

struct ExtraTrack {
    TrackState track;
    Link next = 0;
    std::uint32_t unused = 0;
};

struct ChangeState {
    enum Stage : std::uint8_t { waiting, running, over };

    double elapsed = 0;  ///< Negative while it waits.
    float duration = 0;
    float from = 0, to = 0;
    std::uint32_t tag = 0;
    ChangeProperty property = ChangeProperty::weight;
    std::uint8_t index = 0;
    Ease ease = Ease::linear;
    Stage stage = waiting;
    Link next = 0;
};

struct Constraint {
    enum Kind : std::uint16_t { pose, reach, aim };
    enum Flag : std::uint16_t { has_position = 1, has_rotation = 2, has_scale = 4, has_pole = 8, in_world = 16 };

    Kind kind = pose;
    std::uint16_t flags = 0;
    std::uint32_t joint = 0, middle = 0, upper = 0;
    float weight = 0, max_angle = 0;
    Vec3 point{};   ///< The position or the target.
    Vec3 vector{};  ///< The scale, the pole, or the aiming direction in the bone's space.
    Quat rotation{};
    Link next = 0;
};

struct OwnMaterial {
    std::uint32_t material = 0;
    Link texture = 0;  ///< In State::textures, or `no_index` for the model's.
    Color diffuse{}, ambient{}, specular{}, emissive{};
    Link next = 0;
};

struct Setting {
    enum Kind : std::uint32_t { morph_weight, mesh_visible };

    Kind kind = morph_weight;
    std::uint32_t index = 0;
    float value = 0;
    Link next = 0;
};

/// Both clones have one. An attached clone's transform is its offset from the joint.
struct Attachment {
    /// Leaves out the joint's scale.
    static constexpr std::uint32_t unscaled = 1u << 31;
    std::uint32_t other_slot = 0;
    std::uint32_t socket = no_index;  ///< In the child's, the parent's joint, plus `unscaled`.
    Link next = 0;

    bool leads_to_parent() const { return socket != no_index; }
    std::uint32_t joint() const { return socket & ~unscaled; }
    bool drops_scale() const { return leads_to_parent() && (socket & unscaled) != 0; }
};

/// The two Attachments of a clone that rides on another. They follow from the lists, so they are neither hashed nor
/// stored.
struct Mount {
    Link own = 0, parents = 0;
};

/// A clone that is in an inertial transition. Its floats are the offsets of an InertiaLayout.
struct InertiaState {
    std::uint32_t row = 0;
    float elapsed = 0;
    float advance = 0;   ///< Of that, in the last step.
    float duration = 0;  ///< Until the last offset ends.
};

/// A clone that is posed from outside. Its first floats are the values of a RagdollPlan.
struct RagdollState {
    std::uint32_t row = 0;
    std::uint32_t ragdoll = 0;
    float weight = 0;
};

/// A free slot has `no_index` for a group, the next free slot for a row, and the generation of its next clone.
struct Slot {
    std::uint32_t generation = 1;
    std::uint32_t group = no_index, row = no_index;
};

/// The clones of one controller, a row each. Without clones it has no controller, and waits to be used again.
struct Group {
    ControllerPtr controller;
    OwnedVector<TrackPair> tracks;
    OwnedVector<Header> headers;
    OwnedVector<Transform> transforms;
    OwnedVector<Details> details;
    OwnedVector<CloneId> ids;
    // As many for each row as the controller needs, which may be none.
    OwnedVector<float> parameters;
    OwnedVector<LayerState> layers;
    OwnedVector<RootState> roots;
    OwnedVector<GoalValue> goals;
    /// For each state that is around a layer's, how long the clone had been in it when it entered that one.
    OwnedVector<double> machine_times;
    OwnedVector<WarpState> warps;

    RowRecords<InertiaState> inertias;
    RowRecords<RagdollState> ragdolls;

    /// False only while no track plays once, which spares a step the search for those. Neither hashed nor stored.
    bool may_play_once = true;

    std::size_t size() const { return ids.size(); }
};

struct Counters {
    double time = 0;
    std::uint64_t tick = 0;
    std::uint32_t clones = 0;
    std::uint32_t free_slot = no_index;
};

struct State : OwnedObject {
    Counters counters;
    OwnedVector<Slot> slots;
    OwnedVector<Group> groups;
    Pool<ExtraTrack> tracks;
    Pool<ChangeState> changes;
    Pool<Constraint> constraints;
    Pool<OwnMaterial> materials;
    Pool<Setting> settings;
    Pool<Attachment> attachments;
    OwnedVector<TexturePtr> textures;  ///< Null where `texture_users` is 0.
    OwnedVector<std::uint32_t> texture_users;
    OwnedVector<Mount> mounts;  ///< By slot, as far as any has been attached.

    // These two are the world's own, and are never copied.
    Simd simd = Simd::scalar;         ///< For simulated arithmetic in lanes, which has the same bits with any.
    OwnedVector<float> switch_poses;  ///< Room for a SwitchPoses.
};

static_assert(sizeof(TrackState) == 32 && sizeof(Header) == 16 && sizeof(Details) == 48 && sizeof(LayerState) == 24 &&
                  sizeof(RootState) == 32 && sizeof(ExtraTrack) == 40 && sizeof(ChangeState) == 32 &&
                  sizeof(Constraint) == 68 && sizeof(OwnMaterial) == 76 && sizeof(Counters) == 24 &&
                  sizeof(GoalValue) == 48 && sizeof(WarpState) == 32,
              "a record has changed: keep it free of padding, and raise the version of the snapshot's byte form");

/// Of the byte form. A new column goes last, under a new version; while it is empty, it changes no hash.
inline constexpr std::uint32_t newest_state_version = 2;

/// Calls `visit` with the same array of each of the groups, for every array that the version has.
template <class Visit, class... Groups>
void for_each_column_of(std::uint32_t version, const Visit& visit, Groups&... groups) {
    visit(groups.tracks...);
    visit(groups.headers...);
    visit(groups.transforms...);
    visit(groups.details...);
    visit(groups.ids...);
    visit(groups.parameters...);
    visit(groups.layers...);
    visit(groups.roots...);
    if (version < 2) return;
    visit(groups.goals...);
    visit(groups.machine_times...);
    visit(groups.warps...);
}

template <class Visit, class... Groups>
void for_each_column(const Visit& visit, Groups&... groups) {
    for_each_column_of(newest_state_version, visit, groups...);
}

template <class Visit, class... Groups>
void for_each_row_records(const Visit& visit, Groups&... groups) {
    visit(groups.inertias...);
    visit(groups.ragdolls...);
}

template <class Visit, class... States>
void for_each_pool(const Visit& visit, States&... states) {
    visit(states.tracks...);
    visit(states.changes...);
    visit(states.constraints...);
    visit(states.materials...);
    visit(states.settings...);
    visit(states.attachments...);
}

/// Adds a new clone's values to the columns whose width depends on the controller.
void add_controller_records(Group& group, const ControllerData& rules);

/// So that `copy_state` allocates nothing. It adds empty groups to `to`, and changes nothing else.
void make_room_to_copy_state(const State& from, State& to);
/// Reuses the memory of `to`, which may keep more empty groups than `from` has.
void copy_state(const State& from, State& to);
std::uint64_t hash_state(const State& state);
std::size_t state_bytes(const State& state);

}  // namespace bunshin::detail
