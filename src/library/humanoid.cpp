#include "bunshin/humanoid.h"

#include "bind/retarget/retargeter.h"
#include "library/errors.h"
#include "library/import.h"
#include "library/unbake.h"

namespace bunshin {

std::span<const std::string_view> humanoid_roles() { return anatomy::role_names(); }

Result<Humanoid> find_humanoid(const ModelPtr& model) {
    if (!model) return Error{ErrorCode::invalid_argument, "find_humanoid needs a model"};
    return library::guarded(model->name(), [&]() -> Result<Humanoid> {
        return bind::to_humanoid(bind::find_figure(library::unbake(library::value_or_throw(in_convention(model, {})))));
    });
}

Result<RigMap> find_rig_map(const std::filesystem::path& character, const LoadOptions& options) {
    return library::guarded(library::path_text(character), [&]() -> Result<RigMap> {
        library::TextureCache textures;
        return library::Import(character, options, textures).rig_map();
    });
}

}  // namespace bunshin
