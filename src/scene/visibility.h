#pragma once

// Keyed visibility rides on morphs that have no shape, so it is cut, bound, blended and stored as they are. They must
// come after all other morphs.

#include <cstdint>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace bunshin::scene {

std::uint32_t add_visibility_morph(Scene& scene, const std::string& owner, bool shown);
/// The node's, which is added if it has none.
std::uint32_t visibility_morph_of(Scene& scene, std::uint32_t node);

/// Whether a curve, which shows from 0.5 up, ever differs from `shown` during the take. Most files key a constant.
bool changes_visibility(const Signal<double>& curve, bool shown, const Take& take);

/// Lets a curve show and hide a node, if it ever changes anything. The take's span must be set.
void key_visibility(Scene& scene, std::uint32_t node, const SignalPtr<double>& curve, Take& take);
/// A curve as the weight of such a morph.
SignalPtr<double> visibility_weight(const SignalPtr<double>& curve);

/// Its own and those of its nodes; none if something that is not keyed hides it.
std::vector<std::uint32_t> visibility_morphs_of(const Scene& scene, const Instance& instance);

}  // namespace bunshin::scene
