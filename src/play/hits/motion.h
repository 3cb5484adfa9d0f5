#pragma once

// Where a clone's volumes are during the last step. Each bone is evaluated when it is first needed, once a moment.

#include <array>
#include <bitset>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "play/hits/rig.h"
#include "pose/chain.h"
#include "world/describe.h"

namespace bunshin::detail {

/// A part of the step, in fractions. Both ends count.
struct Span {
    float start = 0, end = 1;
    bool laps = false;  ///< Whether a loop left its range and came round to it again.
};

/// When in the last step the clone's clock was inside the volume's ranges.
std::optional<Span> active_span(const CloneView& clone, const HitRigData& rig, const RigVolume& volume);

/// Around the clone's volumes of one kind all through the last step, from its clips alone.
Sphere territory_of(const CloneView& clone, const HitRigData& rig, VolumeKind kind);

/// One clone at one fraction of the step, in the world.
class Moment {
public:
    Moment() {}  // so that nothing large is zeroed
    Moment(const Moment&) = delete;

    /// `same_place` lends its world matrix.
    void begin(const CloneView& clone, const HitRigData& rig, float fraction, const Moment* same_place = nullptr);
    Vec3 origin(std::uint32_t node);
    Capsule place(const RigVolume& volume);
    float scale() const { return scale_; }

private:
    const Mat3x4& matrix(std::uint32_t node);
    Vec3 locate(const RigPoint& point);

    const HitRigData* rig_ = nullptr;

    Recipe recipe_;
    std::optional<Chains> chains_;
    Mat3x4 world_;
    float scale_ = 1;
    RecipeBuffer buffer_;
};

/// A volume's path is straight from one of these to the next.
struct Waypoint {
    float fraction = 0;
    Capsule capsule{};
};

/// One clone through the whole step or, for the overlap test, at its end.
class Mover {
public:
    void begin(const CloneView& clone, const HitRigData& rig, const DetectOptions& options);
    /// Appends the path, which has two waypoints or more.
    void trace(const RigVolume& volume, std::vector<Waypoint>& path);
    /// False if the volume stays clear of the sphere. It evaluates only as much of the chain as it takes to tell.
    bool may_enter(const RigVolume& volume, const Sphere& sphere);

private:
    /// The step has this many parts at the finest.
    static constexpr std::uint32_t finest = 256;

    Moment& at(std::uint32_t part);
    void subdivide(const RigVolume& volume, std::uint32_t first, std::uint32_t last, const Capsule& end,
                   std::vector<Waypoint>& path);
    const Sphere& wander(std::uint32_t node);

    CloneView clone_;
    const HitRigData* rig_ = nullptr;
    DetectOptions options_;
    std::uint32_t widest_ = finest / 2;  // the most parts between two waypoints
    std::vector<std::unique_ptr<Moment>> moments_;
    std::size_t moments_used_ = 0;
    std::bitset<finest + 1> begun_;
    std::array<Moment*, finest + 1> moment_at_{};
    std::bitset<max_rig_nodes> wander_known_;
    std::array<Sphere, max_rig_nodes> wanders_;
};

struct Meeting {
    float fraction = 0;
    Contact contact{};
};

/// The first touch of two volumes within a span.
std::optional<Meeting> first_meeting(std::span<const Waypoint> first, std::span<const Waypoint> second, Span span);

}  // namespace bunshin::detail
