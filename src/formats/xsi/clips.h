#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/xsi/curves.h"

namespace bunshin::xsi {

struct Clip {
    std::string name;
    KeyRange range;
    std::map<std::uint32_t, scene::AuthoredTransform> transforms;  ///< Of the models that it moves.
    std::vector<scene::MorphMotion> morphs;
    std::map<std::uint32_t, scene::SignalPtr<double>> visibility;  ///< By model.
    KeyRange visibility_range;
};

/// First the nodes' own curves, which may be none; then each further AnimationSet, and each action of each mixer.
std::vector<Clip> read_clips(const Block& file, const Models& models, const Units& units, scene::Source& source);

/// Rewrites the stored and the animated transforms, so that plain matrix products give hierarchical scaling.
void apply_hierarchical_scaling(Models& models, std::vector<Clip>& clips, scene::Source& source);

}  // namespace bunshin::xsi
