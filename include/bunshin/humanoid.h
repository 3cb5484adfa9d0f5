#pragma once

// What retargeting finds in a skeleton, in `bunshin::import`. To retarget, LoadOptions alone will do.
// Any number of threads may call these at once.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/load_options.h"
#include "bunshin/model.h"
#include "bunshin/result.h"

namespace bunshin {

/// "root", "hips", "spine", ..., "left_upper_arm", ..., "right_little_3". Later releases may add to the end.
std::span<const std::string_view> humanoid_roles();

struct Humanoid {
    /// For each of `humanoid_roles()`: an index into Model::joints(), or `no_index`.
    std::vector<std::uint32_t> joints;
    /// How it stands, in Bunshin's own axes whatever the model's convention.
    Vec3 up{0, 1, 0}, front{0, 0, 1};
    /// Empty for a humanoid. Otherwise it says why the skeleton is not one, and `joints` has only the roles that were
    /// stated.
    std::string problem;
};

/// Uses any roles that the model's file or its map states, and finds the rest. Fails if the stated roles contradict the
/// skeleton.
Result<Humanoid> find_humanoid(const ModelPtr& model);

struct MotionMap {
    Humanoid humanoid;                 ///< Of the motion's file, as if it were loaded by itself.
    std::vector<std::uint32_t> clips;  ///< For each clip of that file: its index on the character, or `no_index`.
};

struct RigMap {
    Humanoid character;
    std::vector<MotionMap> motions;  ///< For each of RetargetOptions::files.
    std::string toml;                ///< All the roles as a file for RetargetOptions::map, for a user to correct.
};

/// The roles that loading the file with these options would use. It bakes nothing, and works on skeletons that are
/// refused.
Result<RigMap> find_rig_map(const std::filesystem::path& character, const LoadOptions& options = {});

}  // namespace bunshin
