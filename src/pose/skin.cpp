#include "bunshin/skin.h"

#include <algorithm>

#include "base/float_mode.h"
#include "base/text.h"
#include "model/model_data.h"
#include "pose/skin_job.h"

namespace bunshin {
namespace {

using detail::concat;

Status check_call(const Model& model, std::uint32_t mesh, std::span<const Mat3x4> palette, const SkinOutput& output,
                  const SkinOptions& options) {
    const auto refuse = [&](const auto&... parts) {
        return Error{ErrorCode::invalid_argument, concat("skinning ", detail::quote(model.name()), ": ", parts...)};
    };
    if (mesh >= model.meshes().size()) return refuse("there is no mesh ", mesh, "; it has ", model.meshes().size());
    if (palette.size() < model.palette_size()) {
        return refuse("the palette has ", palette.size(), " matrices, not ", model.palette_size());
    }
    if (!options.morph_weights.empty() && options.morph_weights.size() != model.morphs().size()) {
        return refuse("there are ", options.morph_weights.size(), " weights for ", model.morphs().size(), " morphs");
    }
    const std::size_t count = model.meshes()[mesh].positions.size();
    for (const std::size_t size : {output.positions.size(), output.normals.size(), output.tangents.size()}) {
        if (size != 0 && size != count) return refuse("an output has room for ", size, " vertices, not ", count);
    }
    if (!output.tangents.empty() && model.meshes()[mesh].tangents.empty())
        return refuse("mesh ", mesh, " has no tangents");
    return {};
}

template <class T>
void add_offsets(std::span<T> values, const MorphTarget& target, const std::vector<Vec3>& offsets, float share) {
    for (std::size_t i = 0; !values.empty() && i < offsets.size(); ++i) {
        T& value = values[target.vertices[i]];
        value.x += offsets[i].x * share;
        value.y += offsets[i].y * share;
        value.z += offsets[i].z * share;
    }
}

/// If any morph target applies, fills the output with the morphed vertices and returns true.
bool morph(const Model& model, const Mesh& mesh, std::span<const float> weights, const SkinOutput& output) {
    bool morphed = false;
    for (const MorphTarget& target : mesh.morph_targets) {
        const float share =
            target.share(weights.empty() ? model.morphs()[target.morph].rest_weight : weights[target.morph]);
        if (share == 0) continue;
        if (!morphed) {
            std::copy_n(mesh.positions.begin(), output.positions.size(), output.positions.begin());
            std::copy_n(mesh.normals.begin(), output.normals.size(), output.normals.begin());
            std::copy_n(mesh.tangents.begin(), output.tangents.size(), output.tangents.begin());
            morphed = true;
        }
        add_offsets(output.positions, target, target.positions, share);
        add_offsets(output.normals, target, target.normals, share);
        add_offsets(output.tangents, target, target.tangents, share);
    }
    return morphed;
}

}  // namespace

Status skin(const Model& model, std::uint32_t mesh, std::span<const Mat3x4> palette, const SkinOutput& output,
            const SkinOptions& options) {
    const detail::DefaultFloats default_floats;
    if (Status usable = check_call(model, mesh, palette, output, options); !usable) return usable;
    const Mesh& source = model.meshes()[mesh];
    const detail::SkinJob job{&source,
                              &model.data().skin_blocks[mesh],
                              palette.data(),
                              output,
                              morph(model, source, options.morph_weights, output),
                              options.exact_normals};
    if (source.dual_quaternion.empty()) {
        detail::skin_linearly(job, best_simd(options.simd));
    } else {
        detail::skin_plainly(job);
    }
    return {};
}

}  // namespace bunshin
