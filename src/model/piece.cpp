// A piece's skinning matrix is one of the body's times a constant. Where the constants of a vertex's joints agree, as
// they do if both were bound in one pose, the constant moves into the vertex, and the body's palette serves as it is.

#include "model/piece.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/float_mode.h"
#include "base/inline_math.h"
#include "base/text.h"
#include "model/pairing.h"
#include "model/piece_joints.h"

namespace bunshin {
namespace detail {
namespace {

/// What sharing may cost: of the body's diagonal in a position, as the baker's default bound, and in a unit normal.
constexpr float most_shift = 1e-4f, most_tilt = 0.01f;

/// At least the most that it lengthens a vector, and exactly that if it has no shear.
float greatest_stretch(const Mat3x4& matrix) {
    float most = 0;
    for (int i = 0; i < 3; ++i) {
        float sum = 0;
        for (int j = 0; j < 3; ++j) sum += std::abs(dot(inlined::column(matrix, i), inlined::column(matrix, j)));
        most = std::max(most, sum);
    }
    return std::sqrt(most);
}

/// One mesh of a piece, with the constant that leads from each influence to the body's palette.
struct BoundMesh {
    const Mesh& mesh;
    std::span<const std::uint32_t> influences;
    std::span<const PieceBind> binds;

    const PieceBind& bind(std::size_t influence) const { return binds[influences[influence]]; }

    Mat3x4 blended(std::size_t vertex) const {
        Mat3x4 sum{{{}, {}, {}}};
        for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
            for (int cell = 0; cell < 12; ++cell)
                sum.m[cell / 4][cell % 4] += mesh.weights[i] * bind(i).to_entry.m[cell / 4][cell % 4];
        }
        return sum;
    }

    bool mirrors(std::size_t vertex) const { return determinant(bind(vertex * mesh.influences).to_entry) < 0; }

    /// The farthest, in any pose, that the blended constant puts a point from where its joints' own do.
    float disagreement(std::size_t vertex, Vec3 point) const {
        const Vec3 mean = transform_point(blended(vertex), point);
        float sum = 0;
        for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i)
            sum += mesh.weights[i] * length(transform_point(bind(i).to_entry, point) - mean);
        return sum;
    }

    bool can_share(float size) const {
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const Vec3 point = mesh.positions[vertex];
            const float gain = greatest_stretch(bind(vertex * mesh.influences).to_entry);
            if (mirrors(vertex) != mirrors(0) || !(disagreement(vertex, point) <= most_shift * size) ||
                !(disagreement(vertex, point + mesh.normals[vertex] * size) <= most_tilt * size * gain)) {
                return false;
            }
        }
        return std::ranges::all_of(mesh.morph_targets, [&](const MorphTarget& target) {
            for (std::size_t i = 0; i < target.vertices.size(); ++i) {
                const std::uint32_t vertex = target.vertices[i];
                if (!(disagreement(vertex, mesh.positions[vertex] + target.positions[i]) <= most_shift * size))
                    return false;
            }
            return true;
        });
    }
};

/// Moves a vertex's directions, and its morphs' offsets of them, so that the vertex's own keep their length.
class VertexMove {
public:
    VertexMove(const BoundMesh& from, std::size_t vertex) : matrix_(from.blended(vertex)), inverse_(inverse(matrix_)) {
        const auto gain = [](Vec3 before, Vec3 after) {
            return length(after) > 0 ? length(before) / length(after) : 1;
        };
        normal_gain_ = gain(from.mesh.normals[vertex], normal(from.mesh.normals[vertex]));
        if (from.mesh.tangents.empty()) return;
        const Vec4 own = from.mesh.tangents[vertex];
        tangent_gain_ = gain({own.x, own.y, own.z}, tangent({own.x, own.y, own.z}));
    }

    const Mat3x4& matrix() const { return matrix_; }
    Vec3 tangent(Vec3 v) const { return transform_vector(matrix_, v) * tangent_gain_; }
    Vec3 normal(Vec3 v) const {
        const auto along = [&](int axis) { return dot(inlined::column(inverse_, axis), v); };
        return Vec3{along(0), along(1), along(2)} * normal_gain_;
    }

private:
    Mat3x4 matrix_, inverse_;
    float normal_gain_ = 1, tangent_gain_ = 1;
};

/// `out` is a copy of the mesh.
void move_to_body_space(const BoundMesh& from, Mesh& out) {
    const bool mirrored = !out.positions.empty() && from.mirrors(0);
    for (std::size_t vertex = 0; vertex < out.positions.size(); ++vertex) {
        const VertexMove move(from, vertex);
        out.positions[vertex] = transform_point(move.matrix(), out.positions[vertex]);
        out.normals[vertex] = move.normal(out.normals[vertex]);
        if (out.tangents.empty()) continue;
        const auto [x, y, z, sign] = out.tangents[vertex];
        const Vec3 tangent = move.tangent({x, y, z});
        out.tangents[vertex] = {tangent.x, tangent.y, tangent.z, mirrored ? -sign : sign};
    }
    for (MorphTarget& target : out.morph_targets) {
        for (std::size_t i = 0; i < target.vertices.size(); ++i) {
            const VertexMove move(from, target.vertices[i]);
            target.positions[i] = transform_vector(move.matrix(), target.positions[i]);
            if (!target.normals.empty()) target.normals[i] = move.normal(target.normals[i]);
            if (!target.tangents.empty()) target.tangents[i] = move.tangent(target.tangents[i]);
        }
    }
    for (std::size_t i = 0; mirrored && i < out.indices.size(); i += 3)
        std::swap(out.indices[i + 1], out.indices[i + 2]);
}

/// Replaces the body's palette with an entry for each bind, and gives each bind's.
std::vector<std::uint32_t> make_own_palette(std::span<const PieceBind> binds, Skeleton& skeleton, PieceData& out) {
    std::vector<std::pair<std::uint32_t, std::size_t>> order;
    order.reserve(binds.size());
    for (std::size_t bind = 0; bind < binds.size(); ++bind) order.emplace_back(binds[bind].entry, bind);
    std::sort(order.begin(), order.end());
    const std::vector<PaletteEntry> of_body = std::exchange(skeleton.palette, {});
    std::vector<std::uint32_t> entries(binds.size());
    for (const auto& [entry, bind] : order) {
        entries[bind] = static_cast<std::uint32_t>(out.derived.size());
        out.derived.push_back({entry, binds[bind].to_entry});
        skeleton.palette.push_back({of_body[entry].bone, of_body[entry].inverse_bind * binds[bind].to_entry});
    }
    return entries;
}

bool bones_scale(const Binding& binding) {
    return std::ranges::any_of(binding.steps[0], [](const BoundStep& step) {
        return step.lanes.scale != no_index || step.rest.scale != Vec3{1, 1, 1};
    });
}

float distance_to(const EntryBox& box, Vec3 point) {
    const Vec3 way = point - box.centre;
    return length({std::max(std::abs(way.x) - box.half.x, 0.0f), std::max(std::abs(way.y) - box.half.y, 0.0f),
                   std::max(std::abs(way.z) - box.half.z, 0.0f)});
}

/// A skinned vertex is a weighted mean of points, each no farther from the body's bounds than from its entry's box.
void measure_reach(const ModelData& body, PieceData& piece) {
    const std::vector<PaletteEntry>& palette = body.binding.rig->palette;
    std::vector<float> stretches;
    stretches.reserve(palette.size());
    for (const PaletteEntry& entry : palette) stretches.push_back(greatest_stretch(entry.inverse_bind));
    std::vector<std::optional<Bounds>> boxes(palette.size());
    float reach = 0, to_bone = 1;
    for (const Mesh& mesh : piece.model->meshes()) {
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            float outside = 0;
            for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
                const auto [entry, after] =
                    piece.derived.empty() ? DerivedEntry{mesh.entries[i]} : piece.derived[mesh.entries[i]];
                const Vec3 point = transform_point(after, mesh.positions[vertex]);
                boxes[entry] = merge(boxes[entry].value_or(Bounds{point, point}), {point, point});
                outside += mesh.weights[i] * stretches[entry] * distance_to(body.entry_boxes[0][entry], point);
                to_bone = std::max(to_bone, stretches[entry]);
            }
            reach = std::max(reach, outside);
        }
    }
    for (const std::optional<Bounds>& box : boxes)
        piece.boxes.push_back(box ? EntryBox{(box->min + box->max) * 0.5f, (box->max - box->min) * 0.5f} : EntryBox{});
    for (const DerivedEntry& each : piece.derived)
        piece.stretch = std::max(piece.stretch, greatest_stretch(each.after));
    piece.stretch *= to_bone;
    if (!bones_scale(body.binding)) piece.reach = reach;
}

Status check_entries(const ModelData& body, const ModelData& piece, std::span<const PieceBind> binds) {
    std::vector<std::string_view> bare;
    for (const PieceBind& bind : binds) {
        if (bind.entry == no_index) bare.push_back(body.joints[bind.joint].name);
    }
    if (bare.empty()) return {};
    std::sort(bare.begin(), bare.end());
    bare.erase(std::unique(bare.begin(), bare.end()), bare.end());
    return piece_misfit(body, piece,
                        concat("the body's palette has no entry for ", quote_list(bare), "; see with_room_for"));
}

Result<ModelPtr> make_fitted(const ModelData& body, const ModelData& piece, const PieceBinds& bound, PieceData& out) {
    const auto bound_mesh = [&](std::size_t mesh) {
        return BoundMesh{piece.meshes[mesh], bound.influences[mesh], bound.binds};
    };
    const float size = length(body.rest_bounds.max - body.rest_bounds.min);
    bool shares = true;
    for (std::size_t mesh = 0; shares && mesh < piece.meshes.size(); ++mesh) shares = bound_mesh(mesh).can_share(size);

    Skeleton skeleton = *body.binding.rig;
    const std::vector<std::uint32_t> own_entries =
        shares ? std::vector<std::uint32_t>{} : make_own_palette(bound.binds, skeleton, out);
    ModelData data{.name = piece.name,
                   .convention = piece.convention,
                   .joints = body.joints,
                   .placements = body.placements,
                   .meshes = piece.meshes,
                   .materials = piece.materials,
                   .morphs = piece.morphs};
    for (std::size_t index = 0; index < data.meshes.size(); ++index) {
        Mesh& mesh = data.meshes[index];
        mesh.joint = bound.mesh_joints[index];
        if (shares) move_to_body_space(bound_mesh(index), mesh);
        for (std::size_t i = 0; i < mesh.entries.size(); ++i) {
            const std::uint32_t bind = bound.influences[index][i];
            mesh.entries[i] = static_cast<std::uint16_t>(shares ? bound.binds[bind].entry : own_entries[bind]);
        }
    }
    const ClipTracks rest_pose;
    return seal_model(std::move(data), std::move(skeleton), {&rest_pose, 1});
}

}  // namespace

void PieceData::derive_palette(const Mat3x4* of_body, Mat3x4* out) const {
    for (const auto& [entry, after] : derived) *out++ = inlined::multiply(of_body[entry], after);
}

}  // namespace detail

Piece::Piece(std::unique_ptr<const detail::PieceData> data) : data_(std::move(data)) {}
Piece::~Piece() = default;

const ModelPtr& Piece::body() const { return data_->body; }
const ModelPtr& Piece::model() const { return data_->model; }
bool Piece::shares_palette() const { return data_->derived.empty(); }

Status Piece::palette(std::span<const Mat3x4> of_body, std::span<Mat3x4> out) const {
    const detail::DefaultFloats default_floats;
    if (of_body.size() < body()->palette_size() || out.size() < model()->palette_size()) {
        return Error{ErrorCode::invalid_argument,
                     detail::concat("the piece ", detail::quote(model()->name()), " needs ", body()->palette_size(),
                                    " matrices of the body and room for ", model()->palette_size(), ", not ",
                                    of_body.size(), " and ", out.size())};
    }
    if (shares_palette()) std::copy_n(of_body.data(), body()->palette_size(), out.data());
    data_->derive_palette(of_body.data(), out.data());
    return {};
}

Result<PiecePtr> fit_piece(const ModelPtr& body, const ModelPtr& piece, const PieceOptions& options) {
    const detail::DefaultFloats default_floats;
    const Result<detail::PieceBinds> bound = detail::bind_piece(body, piece, options);
    if (!bound) return bound.error();
    if (const Status found = detail::check_entries(body->data(), piece->data(), bound->binds); !found)
        return found.error();
    auto data = std::make_unique<detail::PieceData>();
    const Result<ModelPtr> fitted = detail::make_fitted(body->data(), piece->data(), *bound, *data);
    if (!fitted) return piece_misfit(body->data(), piece->data(), fitted.error().message);
    data->body = body;
    data->model = *fitted;
    data->body_morphs = pair_morphs(piece->data(), body->data());
    detail::measure_reach(body->data(), *data);
    return std::make_shared<const Piece>(std::move(data));
}

}  // namespace bunshin
