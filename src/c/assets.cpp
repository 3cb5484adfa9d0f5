// Models and controllers: making them without the importer, and finding names in them.

#include "bunshin/clip_set.h"
#include "bunshin/model_file.h"
#include "c/handles.h"
#include "c/structs.h"

using namespace bunshin;
using namespace bunshin::c;

namespace {

Result<std::uint32_t> find_in(const Model& model, std::uint32_t kind, std::string_view name) {
    switch (kind) {
        case BUNSHIN_KIND_CLIP:
            return model.find_clip(name);
        case BUNSHIN_KIND_JOINT:
            return model.find_joint(name);
        case BUNSHIN_KIND_MESH:
            return model.find_mesh(name);
        case BUNSHIN_KIND_MATERIAL:
            return model.find_material(name);
        case BUNSHIN_KIND_MORPH:
            return model.find_morph(name);
        default:
            refuse("kind", "is none that a model has");
    }
}

Result<std::uint32_t> find_in(const Controller& controller, std::uint32_t kind, std::string_view name) {
    switch (kind) {
        case BUNSHIN_KIND_CLIP:
            return controller.find_clip(name);
        case BUNSHIN_KIND_PARAMETER:
            return controller.find_parameter(name);
        case BUNSHIN_KIND_LAYER:
            return controller.find_layer(name);
        case BUNSHIN_KIND_GOAL:
            return controller.find_goal(name);
        case BUNSHIN_KIND_WINDOW:
            return controller.find_window(name);
        default:
            refuse("kind", "is none that a controller has");
    }
}

}  // namespace

bunshin_status bunshin_model_read(const void* bytes, size_t size, const bunshin_limits_def* def,
                                  bunshin_model** model) {
    return guard([&] { give(read_model(need_bytes(bytes, size), to_limits(def)), need(model, "model")); });
}

bunshin_status bunshin_model_write(const bunshin_model* model, bunshin_buffer** bytes) {
    return guard([&] {
        bunshin_buffer*& out = need(bytes, "bytes");
        out = make_buffer(take(write_model(*object(model))));
    });
}

bunshin_status bunshin_model_with_clips(const bunshin_model* model, const bunshin_model* set,
                                        const bunshin_limits_def* def, bunshin_model** joined,
                                        bunshin_buffer** warnings) {
    return guard(
        [&] { give(with_clips(object(model), object(set), to_limits(def)), need(joined, "joined"), warnings); });
}

bunshin_status bunshin_model_in_convention(const bunshin_model* model, const bunshin_convention* convention,
                                           bunshin_model** restated) {
    return guard([&] {
        give(in_convention(object(model), to_convention(need(convention, "convention"))), need(restated, "restated"));
    });
}

bunshin_status bunshin_model_destroy(bunshin_model* model) { return destroy(model); }

bunshin_status bunshin_model_find(const bunshin_model* model, uint32_t kind, const char* name, uint32_t* index) {
    return guard([&] { need(index, "index") = take(find_in(*object(model), kind, need_text(name, "name"))); });
}

bunshin_status bunshin_controller_read(const bunshin_model* model, const char* toml, size_t size, const char* name,
                                       bunshin_controller** controller, bunshin_buffer** warnings) {
    return guard([&] {
        const std::string_view text(need_array(toml, size, "toml").data(), size);
        give(read_controller(object(model), text, name != nullptr ? name : "controller"),
             need(controller, "controller"), warnings);
    });
}

bunshin_status bunshin_controller_find(const bunshin_controller* controller, uint32_t kind, const char* name,
                                       uint32_t* index) {
    return guard([&] { need(index, "index") = take(find_in(*object(controller), kind, need_text(name, "name"))); });
}

bunshin_status bunshin_controller_destroy(bunshin_controller* controller) { return destroy(controller); }
