#pragma once

// One model on show, alone or as a crowd: what `bunshin render` and `bunshin view` have in common.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "bunshin/render.h"
#include "bunshin/world.h"
#include "viewer/hike.h"

namespace bunshin::app {

inline constexpr std::uint32_t max_clones = 1'000'000;
/// Up to this many clones are all kept in the picture.
inline constexpr std::uint32_t small_crowd = 16;

/// Who is on show and what they do. Clips, materials, meshes and morphs are indices into the model.
struct Cast {
    std::uint32_t clones = 1;
    /// With `no_index`, one clone holds the stored pose and those of a crowd each pick a clip of `mix`.
    std::uint32_t clip = no_index;
    std::vector<std::uint32_t> mix;        ///< Empty for every clip that moves.
    std::map<std::uint32_t, float> blend;  ///< Clips that play in step with `clip`, which takes the weight left over.
    std::set<std::uint32_t> tinted;        ///< Materials that each clone has in a colour of its own.
    std::set<std::uint32_t> toggled;       ///< Meshes that show if the model hides them, and the reverse.
    std::map<std::uint32_t, float> morphs, expressions;
    std::optional<Vec3> look_at;
    bool springs = true;
    bool operator==(const Cast&) const = default;
};

/// Debug lines, drawn on the first clone; bounds on all.
struct Overlays {
    bool skeleton = false, axes = false, bounds = false;
    std::uint32_t joint = no_index;  ///< Picked out.
};

/// Everything that the command line can say about a picture.
struct Show {
    Cast cast;
    double time = 0;
    Axis up = Axis::plus_y;
    Stage stage;
    Overlays overlays;
    std::optional<float> yaw, pitch;  ///< In place of the automatic ones.
    float zoom = 1;
    float field_of_view = 0.6f;
};

/// Calls throw cli::Failure where the World refuses them.
class Exhibit {
public:
    /// `up` is the model's own axis that should point at the sky: +Y, +Z or -Z.
    Exhibit(ModelPtr model, const WorldOptions& options, Axis up = Axis::plus_y);

    const Model& model() const { return *model_; }
    const Cast& cast() const { return cast_; }
    void set_cast(const Cast& cast);

    /// The first clone's place in its clip. The others are each ahead of it by their own amount.
    double time() const { return time_; }
    double duration() const;
    void seek(double time);
    /// The same, with the springs run up to then: from the clip's start, or on from the last such call.
    void swing_to(double time);
    void step(double seconds);
    void pose();

    /// The first clone's, as last posed.
    std::span<const float> morph_weights() const;
    Transform joint(std::uint32_t index) const;
    /// Tight around the first clone, or its skeleton if no mesh shows, at a moment of its clip.
    Bounds bounds_at(double time);
    /// Likewise over the whole clip. `travelling` leaves out how far it moves along the ground.
    Bounds clip_bounds(bool travelling = false);
    /// Loosely around the first clone, as last posed.
    Bounds rough_bounds();

    /// Shows all of `bounds` or, of a crowd, the first rows with the field behind them.
    OrbitCamera frame(const Show& show, const Bounds& bounds, float aspect) const;
    /// Puts the ground under the clip's lowest point.
    void find_ground();
    Status draw(Renderer& renderer, const OrbitCamera& orbit, float aspect, const Show& show);
    /// Other clones of the model, which have been posed, on this exhibit's ground.
    Status draw_others(Renderer& renderer, const OrbitCamera& orbit, float aspect, const Show& show, const World& world,
                       CloneId lead);
    /// Of a clone at the origin.
    Transform upright() const { return {{}, upright_}; }
    const DrawList& list() const { return list_; }
    float size() const { return size_; }

private:
    /// On hills a humanoid's feet find the ground, and a crowd of them walks.
    void set_hills(float hills);
    std::uint32_t clip_of(std::uint32_t index) const;
    bool walking() const { return hike_ && hike_->walking(); }
    void play(std::uint32_t index);
    void dress(std::uint32_t index);
    void make_faces();
    void weigh_springs(std::span<const CloneId> clones, float weight);
    /// Where a clone stands, relative to the first.
    Transform place(std::uint32_t index) const;
    Transform upright_place(std::uint32_t index) const;
    bool shows_a_mesh() const;
    void find_joints(std::size_t index = 0);
    void draw_overlays(const Overlays& overlays);
    /// With ground, haze and shadows scaled to the model.
    Stage fitted(Stage stage, const OrbitCamera& orbit) const;

    ModelPtr model_;
    World world_;
    Quat upright_;
    Cast cast_{.clones = 0};
    std::vector<CloneId> clones_;
    std::vector<std::uint32_t> moving_clips_;
    std::optional<Hike> hike_;
    double time_ = 0;
    double walked_ = 0;  ///< The same, but not wrapped.
    std::optional<double> swung_to_;
    double unposed_ = 0;  ///< Seconds since the last pose.
    float size_ = 1;      ///< The longest side of the stored pose.
    float spacing_ = 1;   ///< Between the rows of a crowd.
    Vec3 centre_{};
    Ground ground_{};  ///< Its height, tiles and hills.
    std::vector<std::uint32_t> joint_indices_;
    std::vector<Mat3x4> joints_;
    DrawList list_;
    DebugDraw lines_;
};

}  // namespace bunshin::app
