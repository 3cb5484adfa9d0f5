#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "bunshin/convention.h"

namespace bunshin {

/// A file that exceeds one of these is refused at once, with the limit's name.
struct Limits {
    std::size_t file_bytes = std::size_t{1} << 30;
    std::size_t expanded_bytes = std::size_t{2} << 30;  ///< Once inflated, decoded or baked.
    std::uint32_t nodes = 65535;
    std::uint32_t nesting = 1024;
    /// This never refuses a file. A model keeps unpacked copies of the compact clips that it plays, up to this size.
    /// The rest are decoded each time, which is slower and gives the same bits.
    std::size_t working_bytes = std::size_t{16} << 20;
    bool operator==(const Limits&) const = default;
};

/// A thing that a joint will hold, such as a sword.
struct Prop {
    std::string joint;
    double metres = 0;  ///< How far it reaches from the joint, in any direction.
    bool operator==(const Prop&) const = default;
};

struct BakeOptions {
    /// How far the skin may be from the source's, as a share of the pose's bounding diagonal.
    double error_at_keys = 0.0001;
    double error_between_keys = 0.0005;
    /// Joints that code will move although no clip does and no skin uses them. Other such joints are folded away, and
    /// cannot be moved.
    std::vector<std::string> movable_joints;
    /// Keeps each vertex's heaviest influences and renormalises them; a warning gives the error. 0 keeps all.
    std::uint32_t max_influences = 0;
    /// Stores the clips in the compact encoding, within the same bounds. See docs/clip-sets.md.
    bool compact = false;
    /// Makes a clip set: compact clips and the joints, with no meshes. The bounds still hold for the source's meshes.
    bool clips_only = false;
    /// Reads a VRM file's springs, and makes their joints and its eyes movable. That can change the fingerprint.
    bool springs = false;
    /// The error bounds also hold out to where these reach.
    std::vector<Prop> props{};
    bool operator==(const BakeOptions&) const = default;
};

/// A new clip made from a stretch of another.
struct ClipCut {
    std::string name;
    std::string source;          ///< The clip to cut from; empty for the first.
    double start = 0, stop = 0;  ///< Seconds from its start.
    bool operator==(const ClipCut&) const = default;
};

/// A new clip that is another with left and right exchanged.
struct ClipMirror {
    std::string name;    ///< Empty for the source's name and "_mirrored".
    std::string source;  ///< Empty for the first clip.
    bool operator==(const ClipMirror&) const = default;
};

/// Corrects one role, as a line of a map does.
struct RoleChoice {
    std::string role;    ///< Such as "left_hand".
    std::string joint;   ///< Its name, or "#" and its index. Empty says that no joint has the role.
    std::string motion;  ///< The name of a motion's file, without the folder; empty for the character.
    bool operator==(const RoleChoice&) const = default;
};

/// Clips that were made for other skeletons. See docs/retargeting.md.
struct RetargetOptions {
    /// Files whose clips are moved onto this humanoid.
    std::vector<std::filesystem::path> files;
    /// A TOML file that corrects roles, or pairs the joints of creatures. Humanoids seldom need one.
    std::filesystem::path map;
    /// These overrule the map.
    std::vector<RoleChoice> roles;
    /// Bends the legs so that feet which are planted in the motion stay planted, and on the ground.
    bool plant_feet = true;
    /// Bends the arms so that hands which meet in the motion still do, as on a two-handed grip.
    bool keep_hands_together = false;
    bool operator==(const RetargetOptions&) const = default;
};

struct LoadOptions {
    /// Files whose clips are appended, bound by joint name.
    std::vector<std::filesystem::path> clip_files;
    /// Appended after those.
    std::vector<ClipCut> cuts;
    /// Side files are read only from the model's own folder and from these.
    std::vector<std::filesystem::path> search_folders;
    /// The axes and unit that the model comes out in.
    Convention convention{};
    /// For .x files: replaces AnimTicksPerSecond unless 0.
    double ticks_per_second = 0;
    /// For the formats that have no unit (.x, dotXSI, BVH): metres in one of the file's units.
    double scale = 1;
    BakeOptions bake{};
    Limits limits{};
    /// Its clips are appended after those of `clip_files`, and before the cuts.
    RetargetOptions retarget{};
    /// Appended after the cuts.
    std::vector<ClipMirror> mirrors{};
    /// Stored clip sets, which `with_clips` adds last. The models of one Library share each.
    std::vector<std::filesystem::path> clip_sets{};
    /// The text encoding of files that declare none, such as "Shift-JIS", "GBK" or "1251". If it is empty, text that is
    /// not UTF-8 gets a guess and a warning.
    std::string encoding{};
    bool operator==(const LoadOptions&) const = default;
};

}  // namespace bunshin
