#pragma once

// Which nodes move which vertices. A slot is one of an instance's skin joints or, after them, its own node.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "bake/geometry.h"
#include "bake/job.h"

namespace bunshin::bake {

struct Influence {
    std::uint32_t slot = 0;
    float weight = 0;
};

/// Merges equal slots, keeps the heaviest `limit` unless that is 0, sorts them heaviest first and makes their sum 1.
void tidy(std::vector<Influence>& influences, std::uint32_t limit = 0);

/// A geometry's tidied influences.
struct Weights {
    std::vector<std::uint32_t> vertices;  ///< Those that triangles use, rising.
    std::vector<std::uint32_t> starts;    ///< For each vertex of the geometry and one more: its range in `influences`.
    std::vector<Influence> influences;

    std::span<const Influence> of(std::uint32_t vertex) const {
        return std::span(influences).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
    }
};

struct Slot {
    std::uint32_t node = 0;
    Matrix to_node{1};  ///< From the geometry's space.
    Box box;            ///< In that space, around the vertices that it moves, however they are morphed. May be empty.
};

struct Skin {
    const scene::Instance* instance = nullptr;
    const scene::Geometry* geometry = nullptr;
    std::shared_ptr<const Weights> weights;
    std::vector<Slot> slots;

    bool dual_quaternion() const;
    /// Where linear skinning puts a point that has these influences, given each node's world matrix.
    Vector place(const Vector& point, std::span<const Influence> influences, std::span<const Matrix> worlds) const;
};

/// One for each instance, with boxes still empty.
std::vector<Skin> make_skins(Job& job);

struct WeightRange {
    float low = 0, high = 0;
};

/// Fills in the slots' boxes, given the weights that each of the scene's morphs takes.
void bound_slots(Skin& skin, std::span<const WeightRange> morph_ranges);

/// Warns of the meshes that lost influences to `max_influences`, with how far that moves their vertices.
void report_cut_influences(Job& job, std::span<const Skin> skins, double size);

}  // namespace bunshin::bake
