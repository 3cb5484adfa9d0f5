#pragma once

#include <cstddef>
#include <string_view>

#include "base/text.h"
#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::bake {

/// What every stage of one bake is given. The scene has been validated.
struct Job {
    const scene::Scene& scene;
    const LoadOptions& options;
    scene::Warnings& warnings;
    double claimed_bytes = 0;

    bool compact() const { return options.bake.compact || options.bake.clips_only; }

    /// Counts memory that is about to be taken for the named clip or mesh; throws once that passes the limit.
    void claim(double bytes, std::string_view kind, std::string_view name) {
        claimed_bytes += bytes;
        if (claimed_bytes <= static_cast<double>(options.limits.expanded_bytes)) return;
        throw scene::ImportError(detail::concat(kind, ' ', detail::quote(name), ": baking it would pass the limit of ",
                                                options.limits.expanded_bytes, " bytes (limits.expanded_bytes)"),
                                 ErrorCode::limit_exceeded);
    }
};

}  // namespace bunshin::bake
