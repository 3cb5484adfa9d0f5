#pragma once

#include <map>

#include "formats/maya/drivers.h"
#include "scene/authored.h"

namespace bunshin::maya {

/// Reads the channels of transforms and joints.
class Transforms {
public:
    Transforms(const Graph& graph, Drivers& drivers);

    scene::AuthoredTransform read(const Node& node);

private:
    void collect_bind_matrices(const Node& node);
    std::optional<scene::Matrix> bind_local(const Node& node) const;

    const Graph& graph_;
    Drivers& drivers_;
    std::map<const Node*, scene::Matrix> bind_worlds_, bind_locals_;
};

/// Whether the node is a joint that undoes the scale of its parent.
bool compensates_parent(const Node& node);

}  // namespace bunshin::maya
