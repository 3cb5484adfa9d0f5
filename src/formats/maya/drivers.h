#pragma once

// Finds what drives an attribute, by following its connections upstream to a curve.

#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "formats/maya/curves.h"
#include "formats/maya/graph.h"

namespace bunshin::maya {

struct Driver {
    std::optional<double> value;  ///< In the stored pose, in metres or radians; nothing if the file has none.
    scene::SignalPtr<double> curve;
    bool varies = false;        ///< The curve's keys differ.
    bool needs_baking = false;  ///< Only Maya can work out the value.
};

class Drivers {
public:
    Drivers(const Graph& graph, scene::Warnings& warnings);

    /// `unit` is the size of the unit that the attribute's stored values are in.
    Driver find(const Node& node, const Attribute& attribute, double unit);
    /// Records that `cause` moves `node` in a way that only Maya can evaluate.
    void needs_baking(const Node& node, const Node& cause);
    /// One warning that names all of those.
    void report() const;

    /// Of every curve that is connected to something.
    const scene::KeyRange& range() const { return range_; }

private:
    struct Curve {
        scene::SignalPtr<double> signal;
        bool varies = false;
    };

    const Graph& graph_;
    scene::Warnings& warnings_;
    std::map<const Node*, Curve> curves_;
    scene::KeyRange range_;
    std::set<std::string_view> unbaked_, causes_;
};

}  // namespace bunshin::maya
