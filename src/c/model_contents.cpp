// What a model holds, for a renderer.

#include "bunshin/skin.h"
#include "c/handles.h"
#include "c/structs.h"

using namespace bunshin;
using namespace bunshin::c;

namespace {

template <class Items>
std::uint32_t count_of(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
}

}  // namespace

bunshin_status bunshin_model_get(const bunshin_model* model, bunshin_model_info* info, size_t info_size) {
    return guard([&] {
        const Model& own = *object(model);
        write_info({.fingerprint = own.fingerprint(),
                    .key = &own,
                    .name = own.name().c_str(),
                    .copyright = own.copyright().c_str(),
                    .extras = own.extras().c_str(),
                    .joint_count = count_of(own.joints()),
                    .clip_count = count_of(own.clips()),
                    .mesh_count = count_of(own.meshes()),
                    .material_count = count_of(own.materials()),
                    .morph_count = count_of(own.morphs()),
                    .palette_size = own.palette_size(),
                    .palette_stride = own.palette_stride(),
                    .bounds = twin(own.bounds())},
                   info, info_size);
    });
}

bunshin_status bunshin_model_get_joint(const bunshin_model* model, uint32_t joint, bunshin_joint_info* info,
                                       size_t info_size) {
    return guard([&] {
        const Joint& own = item(object(model)->joints(), joint, "joint");
        write_info({own.name.c_str(), own.extras.c_str(), own.parent, twin(own.rest)}, info, info_size);
    });
}

bunshin_status bunshin_model_get_clip(const bunshin_model* model, uint32_t clip, bunshin_clip_info* info,
                                      size_t info_size) {
    return guard([&] {
        const Clip& own = item(object(model)->clips(), clip, "clip");
        write_info({own.name.c_str(), own.extras.c_str(), own.duration, own.frame_rate, own.moves}, info, info_size);
    });
}

bunshin_status bunshin_model_get_morph(const bunshin_model* model, uint32_t morph, bunshin_morph_info* info,
                                       size_t info_size) {
    return guard([&] {
        const Morph& own = item(object(model)->morphs(), morph, "morph");
        write_info({own.name.c_str(), own.rest_weight}, info, info_size);
    });
}

bunshin_status bunshin_model_get_mesh(const bunshin_model* model, uint32_t mesh, bunshin_mesh_info* info,
                                      size_t info_size) {
    return guard([&] {
        const Mesh& own = item(object(model)->meshes(), mesh, "mesh");
        write_info({.name = own.name.c_str(),
                    .extras = own.extras.c_str(),
                    .positions = twin_data(own.positions),
                    .normals = twin_data(own.normals),
                    .tangents = twin_data(own.tangents),
                    .colors = twin_data(own.colors),
                    .entries = data_or_null(own.entries),
                    .weights = data_or_null(own.weights),
                    .dual_quaternion = data_or_null(own.dual_quaternion),
                    .indices = data_or_null(own.indices),
                    .parts = twin_data(own.parts),
                    .vertex_count = count_of(own.positions),
                    .index_count = count_of(own.indices),
                    .part_count = count_of(own.parts),
                    .influences = own.influences,
                    .uv_set_count = count_of(own.uv_sets),
                    .morph_target_count = count_of(own.morph_targets),
                    .joint = own.joint,
                    .visible = own.visible,
                    .keyed_visibility = !own.visibility_morphs.empty()},
                   info, info_size);
    });
}

bunshin_status bunshin_model_get_uvs(const bunshin_model* model, uint32_t mesh, uint32_t uv_set,
                                     const bunshin_vec2** uvs) {
    return guard([&] {
        need(uvs, "uvs") = twin_data(item(item(object(model)->meshes(), mesh, "mesh").uv_sets, uv_set, "UV set"));
    });
}

bunshin_status bunshin_model_get_morph_target(const bunshin_model* model, uint32_t mesh, uint32_t target,
                                              bunshin_morph_target_info* info, size_t info_size) {
    return guard([&] {
        const MorphTarget& own =
            item(item(object(model)->meshes(), mesh, "mesh").morph_targets, target, "morph target");
        write_info({.vertices = data_or_null(own.vertices),
                    .positions = twin_data(own.positions),
                    .normals = twin_data(own.normals),
                    .tangents = twin_data(own.tangents),
                    .ramp = twin_data(own.ramp),
                    .vertex_count = count_of(own.vertices),
                    .ramp_count = count_of(own.ramp),
                    .morph = own.morph},
                   info, info_size);
    });
}

bunshin_status bunshin_model_get_material(const bunshin_model* model, uint32_t material, bunshin_material_info* info,
                                          size_t info_size) {
    return guard([&] {
        const Material& own = item(object(model)->materials(), material, "material");
        write_info({.name = own.name.c_str(),
                    .extras = own.extras.c_str(),
                    .diffuse = twin(own.diffuse),
                    .ambient = twin(own.ambient),
                    .specular = twin(own.specular),
                    .emissive = twin(own.emissive),
                    .shininess = own.shininess,
                    .metallic = own.metallic,
                    .roughness = own.roughness.value_or(-1),
                    .occlusion_strength = own.occlusion_strength,
                    .normal_scale = own.normal_scale,
                    .alpha_cutoff = own.alpha_cutoff,
                    .alpha_mode = static_cast<std::uint32_t>(own.alpha_mode),
                    .double_sided = own.double_sided,
                    .unlit = own.unlit},
                   info, info_size);
    });
}

bunshin_status bunshin_model_get_texture(const bunshin_model* model, uint32_t material, uint32_t slot,
                                         bunshin_texture_info* info, size_t info_size) {
    return guard([&] {
        const Material& own = item(object(model)->materials(), material, "material");
        const TextureSlot chosen = choice(slot, TextureSlot::occlusion, "slot");
        const TexturePtr& texture = own.map(chosen);
        const TextureSampling sampling = own.sampling(chosen);
        write_info({.name = texture ? texture->name.c_str() : "",
                    .pixels = texture ? data_or_null(texture->pixels) : nullptr,
                    .width = texture ? texture->width : 0,
                    .height = texture ? texture->height : 0,
                    .uv_set = sampling.uv_set,
                    .wrap_u = static_cast<std::uint32_t>(sampling.wrap_u),
                    .wrap_v = static_cast<std::uint32_t>(sampling.wrap_v),
                    .smooth = sampling.smooth,
                    .u_axis = twin(sampling.transform.u_axis),
                    .v_axis = twin(sampling.transform.v_axis),
                    .offset = twin(sampling.transform.offset)},
                   info, info_size);
    });
}

bunshin_status bunshin_model_skin(const bunshin_model* model, uint32_t mesh, const bunshin_skin_def* def) {
    return guard([&] {
        const bunshin_skin_def job = read_def(def);
        const auto output = [&](auto* values) { return twins(optional_array(values, job.vertex_count)); };
        check(skin(*object(model), mesh, need_twins(job.palette, job.palette_count, "palette"),
                   {output(job.positions), output(job.normals), output(job.tangents)},
                   {need_array(job.morph_weights, job.morph_count, "morph_weights"), job.exact_normals != 0}));
    });
}
