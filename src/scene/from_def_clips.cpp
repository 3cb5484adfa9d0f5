#include <algorithm>
#include <cmath>

#include "scene/from_def.h"
#include "scene/keys.h"

namespace bunshin::scene {
namespace {

using detail::quote;

bool is_finite(double number) { return std::isfinite(number); }

void add_times(const DefReader& reader, const std::vector<double>& times, Take& take) {
    if (times.empty()) reader.refuse("it has no times");
    if (!std::all_of(times.begin(), times.end(), is_finite) || times[0] < 0 ||
        !std::is_sorted(times.begin(), times.end())) {
        reader.refuse("its times must be finite, start at 0 or later, and never fall");
    }
    take.duration = std::max(take.duration, times.back());
}

void check_keys(const DefReader& reader, const NodeKeys& keys) {
    const std::size_t count = keys.times.size();
    reader.check_list(keys.positions, count, "positions");
    reader.check_list(keys.scales, count, "scales");
    reader.check_list(keys.rotations, count, "rotations");
    reader.check_list(keys.angles, count, "angles");
    reader.check_list(keys.matrices, count, "matrices");
    const auto is_rotation = [](Quat q) { return std::abs(glm::length(widen(q)) - 1) < 0.01; };
    if (!is_rotation(keys.orient) || !std::all_of(keys.rotations.begin(), keys.rotations.end(), is_rotation)) {
        reader.refuse("a rotation is not of unit length");
    }
    if (!keys.rotations.empty() && !keys.angles.empty()) reader.refuse("it has both rotations and angles");
    const bool has_parts = keys.positions.size() + keys.scales.size() + keys.rotations.size() + keys.angles.size() > 0;
    if (has_parts != keys.matrices.empty()) reader.refuse("it needs either matrices or the parts of a transform");
}

/// Null where there are no values.
template <class From, class Convert>
auto linear(const std::vector<double>& times, const std::vector<From>& values, const Convert& convert) {
    Keys<decltype(convert(values[0]))> keys;
    if (!values.empty()) keys.times = times;
    for (const From& value : values) keys.values.push_back(convert(value));
    return make_signal(std::move(keys));
}

SignalPtr<Trs> from_parts(const Conversion& conversion, const NodeKeys& keys, const Trs& stored) {
    SignalPtr<Quaternion> rotation =
        linear(keys.times, keys.rotations, [&](Quat q) { return widen(conversion.rotation(q)); });
    if (!keys.angles.empty()) {
        const auto turn = [conversion, order = keys.order, orient = widen(keys.orient)](const Vector& radians) {
            return glm::normalize(widen(conversion.rotation(narrow(orient * from_euler(radians, order)))));
        };
        rotation = map_signal(linear(keys.times, keys.angles, [](Vec3 radians) { return widen(radians); }), turn);
    }
    return combine(stored, linear(keys.times, keys.positions, [&](Vec3 v) { return widen(conversion.point(v)); }),
                   rotation, linear(keys.times, keys.scales, [&](Vec3 v) { return widen(conversion.scale(v)); }));
}

/// `motions` holds, for each node of the scene, its motion in this clip if that is known yet.
Matrix global_at(const Scene& scene, const std::vector<SignalPtr<Trs>>& motions, std::uint32_t node, double time) {
    Matrix global(1);
    for (; node != no_index; node = scene.nodes[node].parent) {
        global = to_matrix(motions[node] ? motions[node]->at(time) : scene.nodes[node].local) * global;
    }
    return global;
}

SignalPtr<Trs> from_matrices(DefReader& reader, const NodeKeys& keys, std::uint32_t parent,
                             const std::vector<SignalPtr<Trs>>& motions) {
    std::vector<Trs> locals;
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
        Matrix local = widen(reader.conversion.matrix(keys.matrices[key]));
        if (keys.space == MatrixSpace::global) {
            // The first of two keys at one time is the value just before the step, for the parent too.
            const bool before_step = key + 1 < keys.times.size() && keys.times[key + 1] == keys.times[key];
            const double time = before_step ? std::nextafter(keys.times[key], -HUGE_VAL) : keys.times[key];
            local = reader.inverse_of(global_at(reader.scene, motions, parent, time), "its parent's matrix") * local;
        }
        if (decompose_exactly(local).sheared)
            reader.source.warnings.add(reader.subject + ": the shear of its keys is left out");
        locals.push_back(decompose(local));
    }
    return combine({}, linear(keys.times, locals, [](const Trs& trs) { return trs.translation; }),
                   linear(keys.times, locals, [](const Trs& trs) { return trs.rotation; }),
                   linear(keys.times, locals, [](const Trs& trs) { return trs.scale; }));
}

void add_node_keys(DefReader& reader, const NodeKeys& keys, std::vector<SignalPtr<Trs>>& motions) {
    const std::vector<Node>& nodes = reader.scene.nodes;
    const std::uint32_t node = reader.nodes[keys.node];
    if (motions[node]) reader.refuse("it has two sets of keys");
    // A node with shear lies below a helper. Keys replace both, so they go to the helper and the node holds still.
    const bool sheared = nodes[node].parent != no_index && nodes[nodes[node].parent].helper;
    const std::uint32_t moved = sheared ? nodes[node].parent : node;
    const Trs stored =
        sheared ? decompose(to_matrix(nodes[moved].local) * to_matrix(nodes[node].local)) : nodes[node].local;
    if (sheared) motions[node] = combine(Trs{}, nullptr, nullptr, nullptr);
    if (sheared && keys.matrices.empty()) reader.source.warnings.add(reader.subject + ": its stored shear is left out");
    motions[moved] = keys.matrices.empty() ? from_parts(reader.conversion, keys, stored)
                                           : from_matrices(reader, keys, nodes[moved].parent, motions);
}

}  // namespace

void add_clip(DefReader& reader, const ClipDef& clip) {
    const std::string subject = reader.subject = "clip " + quote(clip.name);
    if (!(clip.frame_rate >= 0 && is_finite(clip.frame_rate))) reader.refuse("its frame rate is ", clip.frame_rate);
    Take take{.name = clip.name, .frame_rate = clip.frame_rate};

    std::vector<const NodeKeys*> parents_first;
    for (const NodeKeys& keys : clip.nodes) {
        reader.check_index(keys.node, reader.nodes.size(), "node");
        parents_first.push_back(&keys);
    }
    std::stable_sort(parents_first.begin(), parents_first.end(),
                     [](const NodeKeys* a, const NodeKeys* b) { return a->node < b->node; });
    for (const MorphKeys& keys : clip.morphs) reader.check_index(keys.morph, reader.def.morphs.size(), "morph");

    std::vector<SignalPtr<Trs>> motions(reader.scene.nodes.size());
    for (const NodeKeys* keys : parents_first) {
        reader.subject = subject + ", node " + quote(reader.def.nodes[keys->node].name);
        add_times(reader, keys->times, take);
        check_keys(reader, *keys);
        add_node_keys(reader, *keys, motions);
    }
    for (std::uint32_t node = 0; node < motions.size(); ++node) {
        if (motions[node]) take.nodes.push_back({node, motions[node]});
    }
    for (const MorphKeys& keys : clip.morphs) {
        reader.subject = subject + ", morph " + quote(reader.def.morphs[keys.morph].name);
        add_times(reader, keys.times, take);
        if (keys.weights.size() != keys.times.size() ||
            !std::all_of(keys.weights.begin(), keys.weights.end(), is_finite)) {
            reader.refuse("it needs a finite weight for each time");
        }
        take.morphs.push_back({keys.morph, make_signal(Keys<double>{.times = keys.times, .values = keys.weights})});
    }
    reader.scene.takes.push_back(std::move(take));
}

}  // namespace bunshin::scene
