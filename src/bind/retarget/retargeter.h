#pragma once

// Clips from other skeletons, and mirrored ones. See docs/retargeting.md.

#include "bind/retarget/map_file.h"
#include "bunshin/humanoid.h"
#include "scene/source.h"

namespace bunshin::bind {

/// Adds takes to one character. Everything here throws ImportError.
class Retargeter {
public:
    /// Adds the roles that the map and the options state to the character's, which must keep its nodes while this
    /// lives.
    Retargeter(scene::Scene& character, const RetargetOptions& options, MapFile map);

    /// Appends the takes of the scene that was read from `source`. `file` is that file's name, without its folder.
    void add_motion(scene::Scene motion, const std::string& file, scene::Source& source);
    /// Appends a take for each.
    void add_mirrors(std::span<const ClipMirror> mirrors, scene::Warnings& warnings);

    /// In place of `add_motion`, and for any skeleton: notes what is found in it, for `rig_map`.
    void describe_motion(scene::Scene motion, const std::string& file, scene::Source& source);
    RigMap rig_map();

private:
    const Figure& figure();
    AxesChoice state_motion(scene::Scene& motion, const std::string& file) const;
    const Body& humanoid_body();

    scene::Scene& character_;
    const RetargetOptions& options_;
    MapFile map_;
    AxesChoice axes_;
    std::optional<Figure> figure_;
    std::optional<Body> body_;
    std::vector<MotionMap> described_;
    std::string described_text_;
    std::uint32_t next_clip_ = 0;
};

Humanoid to_humanoid(const Figure& figure);

}  // namespace bunshin::bind
