#include "bake/bake.h"
#include "bind/bind.h"
#include "library/errors.h"
#include "library/import.h"
#include "scene/from_def.h"

namespace bunshin {

Result<ModelPtr> make_model(const SceneDef& scene, const LoadOptions& options) {
    return library::guarded("scene " + detail::quote(scene.name), [&]() -> Result<ModelPtr> {
        library::check_options(options);
        scene::Source source{.options = options};
        if (!options.clip_files.empty())
            source.warnings.add("clip files are left out: they can be added only to a file");
        scene::Scene checked = scene::from_def(scene, source);
        scene::cut_clips(checked, options.cuts);
        const ModelPtr model = bake::bake(checked, scene.name, options, source.warnings);
        return {library::value_or_throw(in_convention(model, options.convention)), source.warnings.list()};
    });
}

}  // namespace bunshin
