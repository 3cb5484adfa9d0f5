#pragma once

// Two files of one skeleton may give a joint different axes and a different unit. This works out how they differ.

#include <vector>

#include "bind/names.h"
#include "scene/source.h"

namespace bunshin::scene {

/// A bound node's world is to be `world * its partner's world * joints[node]`. Each only turns and scales evenly.
struct Frames {
    Matrix world{1};
    std::vector<Matrix> joints;
};

Frames fit_frames(const Scene& character, const Scene& clips, const Partners& partners, Warnings& warnings);

}  // namespace bunshin::scene
