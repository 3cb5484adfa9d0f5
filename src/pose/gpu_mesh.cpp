#include "bunshin/gpu_mesh.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/float_mode.h"
#include "base/text.h"
#include "pose/chain.h"

namespace bunshin {
namespace {

using namespace detail;

/// Float weights are multiples of one part in this, so every partial sum of them is exact.
constexpr std::uint32_t float_parts = 1u << 24;
constexpr std::uint32_t byte_parts = 255;
/// A triangle is offered to this many of the latest draws, which keeps the time linear.
constexpr std::size_t open_draws = 32;
constexpr std::uint32_t moments_per_clip = 32;

using Shares = std::array<std::uint32_t, 4>;

/// A vertex's heaviest influences.
struct Kept {
    std::uint32_t count = 0;
    std::array<std::uint16_t, 4> entries{};
    Shares fine{}, bytes{};
};

/// Whole numbers in proportion to the weights that sum to `total`: what rounding down leaves goes to the largest rests.
Shares apportion(std::span<const float> weights, std::uint32_t total) {
    double sum = 0;
    for (const float weight : weights) sum += weight;
    Shares shares{};
    std::array<double, 4> rests{-1, -1, -1, -1};
    std::uint32_t left = total;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double exact = weights[i] / sum * total;
        shares[i] = static_cast<std::uint32_t>(exact);
        rests[i] = exact - shares[i];
        left -= shares[i];
    }
    for (; left > 0; --left) {
        const auto largest = std::max_element(rests.begin(), rests.end());
        ++shares[largest - rests.begin()];
        *largest = -1;
    }
    return shares;
}

Kept keep_heaviest(const Mesh& mesh, std::size_t vertex, std::uint32_t most) {
    const std::size_t first = vertex * mesh.influences;
    Kept kept{.count = 1, .fine = {float_parts}, .bytes = {byte_parts}};
    while (kept.count < std::min(most, mesh.influences) && mesh.weights[first + kept.count] > 0) ++kept.count;
    std::copy_n(&mesh.entries[first], kept.count, kept.entries.begin());
    if (mesh.weights[first] > 0) {
        kept.fine = apportion({&mesh.weights[first], kept.count}, float_parts);
        kept.bytes = apportion({&mesh.weights[first], kept.count}, byte_parts);
    }
    return kept;
}

/// A draw while it is gathered.
struct Group {
    std::vector<std::uint16_t> entries;  // sorted
    std::vector<std::uint32_t> corners;

    std::size_t missing(std::span<const std::uint16_t> needed) const {
        return static_cast<std::size_t>(std::count_if(needed.begin(), needed.end(), [&](std::uint16_t entry) {
            return !std::binary_search(entries.begin(), entries.end(), entry);
        }));
    }

    void add(std::span<const std::uint16_t> needed) {
        for (const std::uint16_t entry : needed) {
            const auto place = std::lower_bound(entries.begin(), entries.end(), entry);
            if (place == entries.end() || *place != entry) entries.insert(place, entry);
        }
    }
};

/// Gives each triangle to the draw that it adds the fewest matrices to.
Result<std::vector<Group>> group_triangles(std::span<const std::uint32_t> corners, std::span<const Kept> kept,
                                           std::size_t room) {
    std::vector<Group> groups;
    Group triangle;
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        triangle.entries.clear();
        for (const std::uint32_t vertex : corners.subspan(first, 3))
            triangle.add({kept[vertex].entries.data(), kept[vertex].count});
        if (triangle.entries.size() > room) {
            return Error{ErrorCode::limit_exceeded,
                         concat("a triangle needs ", triangle.entries.size(), " matrices, but max_palette is ", room)};
        }
        Group* best = nullptr;
        std::size_t fewest = room + 1;
        for (Group& group : std::span(groups).last(std::min(groups.size(), open_draws))) {
            const std::size_t missing = group.missing(triangle.entries);
            if (missing >= fewest || group.entries.size() + missing > room) continue;
            best = &group;
            fewest = missing;
        }
        if (best == nullptr) best = &groups.emplace_back();
        best->add(triangle.entries);
        best->corners.insert(best->corners.end(), &corners[first], &corners[first] + 3);
    }
    return groups;
}

void add_vertex(GpuMesh& out, std::uint32_t source, const Kept& kept, std::span<const std::uint16_t> entries) {
    std::uint32_t joints = 0;
    std::uint32_t bytes = 0;
    for (std::uint32_t i = 0; i < kept.count; ++i) {
        const auto slot = std::lower_bound(entries.begin(), entries.end(), kept.entries[i]) - entries.begin();
        joints |= static_cast<std::uint32_t>(slot) << (8 * i);
        bytes |= kept.bytes[i] << (8 * i);
    }
    const auto weight = [&](std::size_t i) { return static_cast<float>(kept.fine[i]) / float_parts; };
    out.sources.push_back(source);
    out.joints.push_back(joints);
    out.weights.push_back({weight(0), weight(1), weight(2), weight(3)});
    out.byte_weights.push_back(bytes);
}

/// `copies` holds each source vertex's latest copy.
void add_draw(GpuMesh& out, const Group& group, std::uint32_t material, std::span<const Kept> kept,
              std::span<std::uint32_t> copies) {
    const auto first_vertex = static_cast<std::uint32_t>(out.sources.size());
    const auto first_index = static_cast<std::uint32_t>(out.indices.size());
    for (const std::uint32_t source : group.corners) {
        if (copies[source] == no_index || copies[source] < first_vertex) {
            copies[source] = static_cast<std::uint32_t>(out.sources.size());
            add_vertex(out, source, kept[source], group.entries);
        }
        out.indices.push_back(copies[source]);
    }
    out.draws.push_back({material, first_index, static_cast<std::uint32_t>(group.corners.size()), first_vertex,
                         static_cast<std::uint32_t>(out.sources.size()) - first_vertex, group.entries});
}

void measure_pose(const Mesh& mesh, std::span<const Kept> kept, std::span<const Mat3x4> palette, GpuMesh& out) {
    for (std::size_t vertex = 0; vertex < kept.size(); ++vertex) {
        if (mesh.influences == 1 || mesh.weights[vertex * mesh.influences + 1] == 0) continue;
        Vec3 fine;
        Vec3 coarse;
        for (std::uint32_t i = 0; i < mesh.influences; ++i) {
            const std::size_t at = vertex * mesh.influences + i;
            if (mesh.weights[at] == 0) break;
            const Vec3 place = transform_point(palette[mesh.entries[at]], mesh.positions[vertex]);
            const bool is_kept = i < kept[vertex].count;
            fine = fine +
                   place * ((is_kept ? static_cast<float>(kept[vertex].fine[i]) / float_parts : 0) - mesh.weights[at]);
            coarse = coarse + place * ((is_kept ? static_cast<float>(kept[vertex].bytes[i]) / byte_parts : 0) -
                                       mesh.weights[at]);
        }
        out.error = std::max(out.error, length(fine));
        out.byte_error = std::max(out.byte_error, length(coarse));
    }
}

void measure(const Binding& binding, const Mesh& mesh, std::span<const Kept> kept, GpuMesh& out) {
    std::vector<Mat3x4> bones(binding.rig->bones.size());
    std::vector<Mat3x4> palette;
    for (std::uint32_t clip = 0; clip < binding.set->clips.size(); ++clip) {
        const float duration = binding.set->clips[clip].duration;
        const std::uint32_t moments = duration > 0 ? moments_per_clip : 1;
        for (std::uint32_t moment = 0; moment < moments; ++moment) {
            const Sample sample{clip, duration * static_cast<float>(moment) / (moments_per_clip - 1)};
            Chains(binding, {.base = {&sample, 1}}).all(bones);
            palette.clear();
            for (const PaletteEntry& entry : binding.rig->palette)
                palette.push_back(bones[entry.bone] * entry.inverse_bind);
            measure_pose(mesh, kept, palette, out);
        }
    }
}

}  // namespace

Result<GpuMesh> make_gpu_mesh(const Model& model, std::uint32_t mesh, const GpuMeshOptions& options) {
    const DefaultFloats default_floats;
    if (mesh >= model.meshes().size()) {
        return Error{ErrorCode::not_found,
                     concat("no mesh ", mesh, " in ", quote(model.name()), "; it has ", model.meshes().size())};
    }
    if (options.max_influences < 1 || options.max_influences > 4 || options.max_palette < 1 ||
        options.max_palette > 256) {
        return Error{ErrorCode::invalid_argument, "max_influences must be from 1 to 4, and max_palette from 1 to 256"};
    }
    const Mesh& source = model.meshes()[mesh];
    std::vector<Kept> kept(source.positions.size());
    for (std::size_t vertex = 0; vertex < kept.size(); ++vertex)
        kept[vertex] = keep_heaviest(source, vertex, options.max_influences);

    GpuMesh out;
    std::vector<std::uint32_t> copies(kept.size(), no_index);
    for (const MeshPart& part : source.parts) {
        const Result<std::vector<Group>> groups = group_triangles(
            std::span(source.indices).subspan(part.first_index, part.index_count), kept, options.max_palette);
        if (!groups)
            return Error{groups.error().code, concat("mesh ", quote(source.name), ": ", groups.error().message)};
        for (const Group& group : *groups) add_draw(out, group, part.material, kept, copies);
    }
    measure(model.data().binding, source, kept, out);
    if (source.dual_quaternion.empty()) return out;
    return {std::move(out),
            {concat("mesh ", quote(source.name), " is meant for dual-quaternion skinning; see Mesh::dual_quaternion")}};
}

}  // namespace bunshin
