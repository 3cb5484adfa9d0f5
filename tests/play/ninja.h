#pragma once

#include "bunshin/library.h"
#include "bunshin/model_file.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {

/// assets/ninja.glb or, in a build that has no importer, the host's baked copy of it.
inline const ModelPtr& ninja_model() {
#ifdef BUNSHIN_BAKED_NINJA
    static const ModelPtr model = value_of(read_model(BUNSHIN_BAKED_NINJA));
#else
    static const ModelPtr model = value_of(Library().load(project_file("assets/ninja.glb")));
#endif
    return model;
}

}  // namespace bunshin::test
