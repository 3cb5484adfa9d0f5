#include "model/skin_blocks.h"

#include <algorithm>
#include <span>

#include "clips/binding.h"

namespace bunshin::detail {

std::size_t SkinBlocks::bytes() const {
    return std::span(first_entry).size_bytes() + std::span(entries).size_bytes() + std::span(weights).size_bytes() +
           std::span(vertices).size_bytes();
}

SkinBlocks make_skin_blocks(const Mesh& mesh) {
    SkinBlocks blocks;
    const std::size_t count = mesh.positions.size();
    blocks.vertices.resize(round_up(count, block_lanes) * 6);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const std::size_t lane = vertex % block_lanes;
        if (lane == 0) blocks.first_entry.push_back(static_cast<std::uint32_t>(blocks.entries.size()));

        const Vec3 p = mesh.positions[vertex];
        const Vec3 n = mesh.normals[vertex];
        std::size_t at = (vertex - lane) * 6 + lane;
        for (const float value : {p.x, p.y, p.z, n.x, n.y, n.z}) {
            blocks.vertices[at] = value;
            at += block_lanes;
        }

        for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
            if (mesh.weights[i] == 0 && i != vertex * mesh.influences) continue;  // so no block is without entries
            const auto found =
                std::find(blocks.entries.begin() + blocks.first_entry.back(), blocks.entries.end(), mesh.entries[i]);
            const auto slot = static_cast<std::size_t>(found - blocks.entries.begin());
            if (slot == blocks.entries.size()) {
                blocks.entries.push_back(mesh.entries[i]);
                blocks.weights.resize(blocks.entries.size() * block_lanes);
            }
            blocks.weights[slot * block_lanes + lane] += mesh.weights[i];
        }
    }
    blocks.first_entry.push_back(static_cast<std::uint32_t>(blocks.entries.size()));
    return blocks;
}

}  // namespace bunshin::detail
